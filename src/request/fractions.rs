//! Every cell's fraction on a board, which can be far longer than the rest of a report.

use serde::{Serialize, Serializer};

use crate::budget::Budget;
use crate::render::decimal;
use crate::{Analysis, Limit, Options};

/// About what it takes to put a byte in a long line of JSON, and print it.
const NANOSECONDS_A_BYTE: f64 = 4.0;

/// Each distinct fraction is reduced and written out once.
pub(crate) struct FractionGrid {
    texts: Vec<String>,
    text_of: Vec<Option<u32>>,
    width: usize,
}

impl FractionGrid {
    pub(super) fn new(analysis: &Analysis, budget: &Budget) -> Result<Self, Limit> {
        let certain = |&probability: &f64| (!probability.is_nan()).then_some(u32::from(probability == 1.0));
        let mut text_of: Vec<_> = analysis.probabilities().unwrap_or_default().iter().map(certain).collect();
        let mut texts = vec!["0".to_owned(), "1".to_owned()];
        let mut bytes = 0;
        for region in analysis.regions() {
            region.iter().for_each(|&cell| text_of[cell] = Some(texts.len() as u32));
            let fraction = analysis.fraction(analysis.grid().cell(region[0])).unwrap_or_default();
            let [numerator, denominator] =
                [fraction.numer(), fraction.denom()].map(|it| decimal(it.magnitude()));
            texts.push(format!("{numerator}/{denominator}"));
            // Every cell repeats its fraction, so on a large board the line can be terabytes long. The output is
            // no table, and so a lower memory limit than the usual one does not shorten it.
            bytes += region.len() as u64 * (numerator.len() + denominator.len()) as u64;
            if bytes > budget.memory.max(Options::DEFAULT_MEBIBYTES << 20) as u64 {
                return Err(Limit::Memory);
            }
            budget.check_time_for(bytes as f64 * NANOSECONDS_A_BYTE)?;
        }
        Ok(Self { texts, text_of, width: analysis.grid().width() })
    }
}

impl Serialize for FractionGrid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = |index: &Option<u32>| index.map(|index| &self.texts[index as usize]);
        serializer
            .collect_seq(self.text_of.chunks(self.width).map(|row| row.iter().map(text).collect::<Vec<_>>()))
    }
}
