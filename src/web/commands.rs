//! The package's functions, which answer as the commands of the same names do.

use super::Reply;
use super::arguments::Arguments;
use super::input::Input;
use crate::formats::{self, Format, WriteOptions};
use crate::render::advice::AdviceReport;
use crate::render::json::{self, AnalysisJson};
use crate::render::query::{QueryReport, contradiction_json};
use crate::request::{Labels, Question};
use crate::{
    Analysis, Arithmetic, Assumption, Cell, Error, Forced, Options, Position, Result, Scope, Status, play,
    proof,
};

/// Answers for the position with the option `assume` written on it, unless that contradicts its tiles.
fn as_assumed(
    input: &mut Input,
    mut arguments: Arguments,
    options: &Options,
    answer: impl FnOnce(&str, Position, &mut Vec<String>) -> Result<Reply>,
) -> Result<Reply> {
    let assumptions: Vec<Assumption> = arguments.list("assume")?;
    let (name, position) = input.position(arguments)?;
    let assumed =
        if assumptions.is_empty() { Ok(position) } else { position.assuming(&assumptions, options)? };
    match assumed {
        Ok(position) => answer(&name, position, input.notes),
        Err(cell) => Ok(contradiction_json(&name, cell).into()),
    }
}

pub fn analyze(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let mut options = arguments.analysis()?;
    let fractions = arguments.flag("fractions")?;
    options.stats = arguments.flag("stats")?;
    if fractions && options.arithmetic == Arithmetic::Auto {
        options.arithmetic = Arithmetic::Exact;
    }
    as_assumed(&mut input, arguments, &options, |name, position, notes| {
        let density = options.density_of(&position).map(ToString::to_string);
        let position = if density.is_some() { position.with_mines(None) } else { position };
        let analysis = crate::analyze(&position, &options)?;
        let mut report = AnalysisJson::new(name, &position, &analysis);
        report.density = density;
        if fractions && let Err(limit) = report.add_fractions(&analysis, &options.budget()) {
            notes.push(format!("{limit} stopped the fractions"));
        }
        Ok(Reply { bytes: cell_bytes(&analysis), ..Reply::of(&report.without_cells()) })
    })
}

/// Doubles: the probabilities if there are any, and then the row, column, value and model of each forced cell.
/// Writing and parsing these as JSON would take longer than the analysis of a played board.
fn cell_bytes(analysis: &Analysis) -> Vec<u8> {
    let mut numbers = analysis.probabilities().unwrap_or_default().to_vec();
    for &Forced { cell, mine, model } in analysis.forced() {
        numbers.extend_from_slice(&[
            cell.row as f64,
            cell.col as f64,
            u8::from(mine).into(),
            (model as u8).into(),
        ]);
    }
    doubles(&numbers)
}

fn doubles(numbers: &[f64]) -> Vec<u8> {
    numbers.iter().map(|number| number.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

/// The counter alone, with the probabilities as bytes.
pub fn probabilities(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let arithmetic = arguments.choice("arithmetic")?.unwrap_or_default();
    let options = Options { scope: Scope::Probabilities, arithmetic, ..arguments.engine()? };
    let analysis = crate::analyze(&input.position(arguments)?.1, &options)?;
    let (status, limit, _) = json::status(analysis.status());
    let head = (status, limit, analysis.error_bound());
    Ok(Reply { bytes: doubles(analysis.probabilities().unwrap_or_default()), ..Reply::of(&head) })
}

pub fn explain(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let cell: Option<Cell> = arguments.parsed("cell")?;
    // Which cells are forced never rests on a float, so only one cell's table is worth an exact count.
    let usual = if cell.is_some() { Arithmetic::Auto } else { Arithmetic::Float };
    let options =
        Options { arithmetic: arguments.choice("arithmetic")?.unwrap_or(usual), ..arguments.engine()? };
    as_assumed(&mut input, arguments, &options, |name, position, _| {
        let explanation = match cell {
            Some(cell) => proof::explain_cell(&position, cell, &options)?,
            None => proof::explain(&position, &options)?,
        };
        Ok(explanation.to_json(name).into())
    })
}

pub fn advise(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let options = arguments.advice()?;
    let asked = arguments.switch("numbers", None, |cell| cell.parse::<Cell>().map(Some))?;
    as_assumed(&mut input, arguments, &options.analysis, |name, position, notes| {
        let advice = play::advise(&position, &options)?;
        let mut report = AdviceReport { name, advice: &advice, moves: &options.moves, numbers: None };
        let asked = asked.and_then(|cell| cell.or(advice.best.map(|(cell, _)| cell)));
        match (asked, advice.analysis.status()) {
            (Some(cell), Status::Ok) => match play::numbers(&position, cell, &options.analysis)? {
                Ok(chances) => report.numbers = Some((cell, chances)),
                Err(limit) => notes.push(format!("{limit} stopped the count of numbers")),
            },
            (Some(_), Status::Estimated(_)) => {
                notes.push("numbers need a count, and this is an estimate".into())
            }
            _ => {}
        }
        Ok(report.json().into())
    })
}

pub fn query(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let options = Options { arithmetic: Arithmetic::Exact, ..arguments.engine()? };
    let question = match (arguments.take("joint")?, arguments.take("minesIn")?, arguments.count("list")?) {
        (Some(cells), None, None) => Question::Joint(cells),
        (None, Some(cells), None) => Question::MinesIn(cells),
        (None, None, Some(most)) => Question::List(most),
        _ => return Err(Error::Invalid("ask one question: joint, minesIn or list".into())),
    };
    let assumptions: Vec<String> = arguments.list("assume")?;
    let (name, position) = input.position(arguments)?;
    let labels = Labels::Grid(position.grid());
    question.cells(labels)?;
    let answer = question.ask(&position.compile(&options)?, labels, &assumptions)?;
    Ok(QueryReport::new(&name, labels, answer, &options.budget()).json().into())
}

/// The file is the reply's bytes, and its value says whether they are text.
pub fn convert(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let to: Format =
        arguments.parsed("to")?.ok_or_else(|| Error::Invalid("name the format to write".into()))?;
    let (name, to_legend) = (arguments.take::<String>("name")?, arguments.parsed("toLegend")?);
    let reading = arguments.reading()?;
    arguments.finish()?;
    let (own_name, board) = input.board(&reading)?;
    let legend = to_legend.or(reading.legend).unwrap_or_default();
    let written = formats::write(&board, to, &WriteOptions { legend, name: name.unwrap_or(own_name) })?;
    if !written.losses.is_empty() {
        input.notes.push(format!("{to} loses {}", written.losses.join("; ")));
    }
    Ok(Reply { bytes: written.bytes, ..Reply::of(&!matches!(to, Format::Npy | Format::Mbf)) })
}
