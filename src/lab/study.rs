//! Analyses as CSV: a row for each position, for a data frame or a spreadsheet.

use serde::Serialize;

use super::bench::csv::inert;
use super::hardness::{ByModel, Cores};
use crate::request::{Answer, Report};
use crate::{Limit, Options, Tile};

/// The names of the fields of [`Row`].
pub(crate) const HEADER: &str = "name,status,limit,width,height,mines,cells,clues,arithmetic,layouts,log_layouts,log_weight,\
    error,forced,forced_1,forced_2,forced_3,forced_total,largest_core,components,plan_width,states,elapsed_ms\n";

/// What is not known is left empty.
#[derive(Default, Serialize)]
pub(crate) struct Row {
    name: String,
    status: &'static str,
    limit: Option<Limit>,
    width: Option<usize>,
    height: Option<usize>,
    mines: Option<usize>,
    cells: Option<usize>,
    clues: Option<usize>,
    arithmetic: Option<&'static str>,
    layouts: Option<String>,
    log_layouts: Option<f64>,
    log_weight: Option<f64>,
    error: Option<f64>,
    forced: Option<usize>,
    forced_by_model: [Option<usize>; 4],
    largest_core: Option<usize>,
    components: Option<usize>,
    plan_width: Option<usize>,
    states: Option<usize>,
    elapsed_ms: Option<f64>,
}

impl Row {
    /// For an input that could not be read or analysed.
    pub fn failed(name: &str) -> Self {
        Self { name: inert(name), status: "error", ..Self::default() }
    }

    /// The cores are sought in what is left of the limits.
    pub fn of(name: &str, answer: &Answer, report: &Report, options: &Options) -> Self {
        let stats = report.stats.as_ref().filter(|stats| stats.states > 0);
        let mut row = Self {
            name: inert(name),
            status: report.status.unwrap_or_default(),
            limit: report.limit,
            width: report.width,
            height: report.height,
            mines: report.mines.flatten(),
            arithmetic: report.arithmetic.flatten(),
            layouts: report.layouts.clone().flatten(),
            log_layouts: report.log_layouts,
            log_weight: report.log_weight,
            error: report.error_bound.or(report.estimated_error),
            components: stats.map(|it| it.components),
            plan_width: stats.map(|it| it.width),
            states: stats.map(|it| it.states),
            elapsed_ms: report.elapsed_ms,
            ..Self::default()
        };
        let may_fit = row.status != "inconsistent";
        match answer {
            Answer::Board(position, analysis) => {
                let clues = position.tiles().iter().filter(|tile| matches!(tile, Tile::Open(_))).count();
                (row.cells, row.clues) = (Some(position.tiles().len()), Some(clues));
                if may_fit {
                    let ByModel { one, two, three, total } = ByModel::of(analysis);
                    (row.forced, row.forced_by_model) =
                        (Some(analysis.forced().len()), [one, two, three, total].map(Some));
                    let cores =
                        Cores::new(position, analysis, options.flags, &options.budget()).sizes(analysis);
                    row.limit = row.limit.or(cores.as_ref().err().copied());
                    row.largest_core = cores.ok().map(|sizes| sizes.into_iter().max().unwrap_or(0));
                }
            }
            Answer::Problem(named, compiled) => {
                (row.cells, row.clues) = (Some(named.problem.cell_count()), Some(named.problem.clue_count()));
                row.forced = may_fit.then(|| compiled.forced().count());
            }
            _ => {}
        }
        row
    }

    pub fn is_stopped(&self) -> bool {
        self.limit.is_some()
    }

    /// With its line ending.
    pub fn line(&self) -> String {
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        writer.serialize(self).expect("a row is plain data");
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
    }
}
