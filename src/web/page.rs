//! What the analyser asks beyond the package's functions: drawings, and answers in words.

use std::cell::RefCell;
use std::path::Path;

use image::RgbImage;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};
use serde_json::json;
use strum::VariantArray;

use super::Reply;
use super::arguments::Arguments;
use super::input::Input;
use crate::formats::{self, Board, Format, WriteOptions, jsonl, lost};
use crate::play::{Advice, AdviceOptions, Reason};
use crate::proof::Explanation;
use crate::render::advice::{self, AdviceReport};
use crate::render::html::{self, Proofs};
use crate::render::svg::{self, Drawing};
use crate::render::{derivation, json, terminal};
use crate::request::options::{ASSUME, taken};
use crate::screen::{SeenBoard, Skin};
use crate::{
    Analysis, Arithmetic, Assumption, Cell, Error, Estimation, Flags, Options, Position, Result, Scope,
    Status, Tile, analyze, play,
};

/// What decides an analysis, among the options that the page changes.
type AnalysisKey = (Position, Flags, Scope, Estimation);

thread_local! {
    /// The last analysis. Selecting a cell must not count a hard board again.
    static LATEST: RefCell<Option<(AnalysisKey, Analysis)>> = const { RefCell::new(None) };
}

fn analysis_of(position: &Position, options: &Options) -> Result<Analysis> {
    let key = (position.clone(), options.flags, options.scope, options.estimate);
    let kept = LATEST.take().filter(|(latest, _)| *latest == key);
    let analysis = kept.map_or_else(|| analyze(position, options), |(_, analysis)| Ok(analysis))?;
    LATEST.set(Some((key, analysis.clone())));
    Ok(analysis)
}

fn chosen_cell(arguments: &mut Arguments) -> Result<Cell> {
    arguments.parsed("cell")?.ok_or_else(|| Error::Invalid("name a cell".into()))
}

/// The first board of a file, as a record of JSON Lines, and the cells of it that could not be read.
pub fn open(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let (file, mut options) = (arguments.take::<String>("file")?, arguments.reading()?);
    options.format = options.format.or_else(|| Format::of_path(Path::new(&file?)));
    let (_, board, more) = input.first(&options)?;
    if more {
        input.notes.push("this is the first of several boards".into());
    }
    opened(board, &[])
}

/// As [`open`], for the RGBA pixels of a screenshot. The browser decodes it, which keeps the decoders out of the module.
pub fn scan(input: Input, mut arguments: Arguments) -> Result<Reply> {
    let (width, height) = arguments.take("size")?.unwrap_or_default();
    let colours = input.bytes.as_chunks().0.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]);
    let picture = RgbImage::from_raw(width, height, colours.collect());
    let picture = picture.ok_or_else(|| Error::Invalid("the pixels do not fill the picture".into()))?;
    let skins = Skin::built_in()?;
    let mut seen = SeenBoard::find(&picture, &skins, &arguments.engine()?.budget())?;
    // A few cells that could not be told are left hidden, for the user to fill in. More are an error.
    let unsure = if seen.rows().is_some() { seen.unsure() } else { Vec::new() };
    let unsure: Vec<usize> = unsure.into_iter().map(|cell| seen.grid.index(cell)).collect();
    unsure.iter().for_each(|&index| seen.tiles[index] = Some(Tile::Hidden));
    let reading = lost::before_the_loss(seen.position(None)?);
    input.notes.extend(reading.notes);
    opened(reading.board, &unsure)
}

fn opened(board: Board, unsure: &[usize]) -> Result<Reply> {
    let position = board.into_position()?;
    svg::check_size(&position)?;
    if position.density().is_some() {
        let why =
            "this board has a density, and the page takes a total or none: remove it, or use the command";
        return Err(Error::Invalid(why.into()));
    }
    Ok(format!("[{},{unsure:?}]", jsonl::to_line("board", &position)).into())
}

pub fn draw(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let options = arguments.analysis()?;
    let (_, position) = input.position(arguments)?;
    svg::check_size(&position)?;
    // The user may be asking again after a limit.
    LATEST.take();
    let analysis = analysis_of(&position, &options)?;
    let (status, limit, _) = json::status(analysis.status());
    let drawing = json::line(&Drawing::new(&position, &analysis)?);
    let notes = [
        terminal::counting(&analysis).or(analysis.estimate_note()),
        limit.map(|limit| format!("{limit} stopped the work")),
        analysis.no_estimate().map(|cause| format!("there is no estimate: {cause}")),
    ];
    let facts = json!({
        "status": status,
        "finding": derivation::finding(&analysis),
        "notes": notes.iter().flatten().collect::<Vec<_>>(),
    });
    Ok(format!(r#"{{"drawing":{drawing},"facts":{facts}}}"#).into())
}

/// A cell's chance and its proof. With no cell, only why the position is impossible, if it is.
pub fn inspect(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let (cell, options) = (arguments.parsed::<Cell>("cell")?, arguments.analysis()?);
    let (_, position) = input.position(arguments)?;
    let index = cell.map(|cell| position.grid().checked_index(cell)).transpose()?;
    let analysis = analysis_of(&position, &options)?;
    let chance = cell.and_then(|cell| html::chance(&analysis, cell, u64::MAX));
    let forced = cell.filter(|&cell| analysis.forced().iter().any(|forced| forced.cell == cell));
    let has_proof = forced.is_some() || matches!(analysis.status(), Status::Inconsistent(_));
    let explanation =
        has_proof.then(|| Explanation::new(&position, &options, analysis, forced)).transpose()?;
    Ok(Reply::of(&json!({
        "chance": chance,
        "counts": index.and_then(|index| html::counted_by(&position, index)),
        "proofs": explanation.as_ref().map(Proofs::new),
    })))
}

/// Each number that a cell may show, and then a mine, with its chance.
pub fn numbers(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let (cell, options) = (chosen_cell(&mut arguments)?, arguments.options(taken::COUNTING | ASSUME)?);
    let chances = play::numbers(&input.position(arguments)?.1, cell, &options)?
        .map_err(|limit| Error::Invalid(format!("{limit} stopped the count of numbers")))?;
    let risk = BigRational::one() - chances.iter().sum::<BigRational>();
    let named = chances.iter().enumerate().map(|(number, chance)| (number.to_string(), chance));
    let possible = named.chain([("mine".into(), &risk)]).filter(|(_, chance)| !chance.is_zero());
    let outcome = |(value, chance): (String, &BigRational)| {
        let (probability, chance) = (chance.to_f64(), advice::chance(chance));
        json!({ "value": value, "probability": probability, "chance": chance })
    };
    Ok(Reply::of(&possible.map(outcome).collect::<Vec<_>>()))
}

pub fn best_move(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let options = arguments.advice()?;
    let (name, position) = input.position(arguments)?;
    let advice = play::advise(&position, &options)?;
    let Some((cell, reason)) = advice.best else { return Ok(Reply::of(&())) };
    let estimate_in = |advice: &Advice| advice.candidates.iter().find(|it| it.cell == cell)?.estimate;
    let mut estimate = estimate_in(&advice);
    // A safe move has no rivals, so it is valued only if it is asked about.
    if reason == Reason::Safe && advice.win.is_none() && *advice.analysis.status() == Status::Ok {
        estimate = estimate_in(&play::advise(&position, &AdviceOptions { moves: vec![cell], ..options })?);
    }
    let report = AdviceReport { name: &name, advice: &advice, moves: &[], numbers: None };
    Ok(Reply::of(&json!({
        "cell": position.grid().index(cell),
        "risk": (reason != Reason::Safe).then(|| report.risk_text(cell)),
        "reason": report.why(reason),
        "win": advice.win.as_ref().map(advice::chance),
        "estimate": estimate.map(|chance| format!("{:.0}%", 100.0 * chance)),
    })))
}

/// The probability of what is supposed.
pub fn given(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let options = Options { arithmetic: Arithmetic::Exact, ..arguments.engine()? };
    let assumptions: Vec<Assumption> = arguments.list("assume")?;
    let given = input.position(arguments)?.1.compile(&options)?.assume(&assumptions)?.given();
    let given = given.map_err(|limit| Error::Invalid(format!("{limit} stopped the count of this chance")))?;
    Ok(Reply::of(&advice::chance(&given)))
}

/// The picture of the position, with the proof of a forced cell lit.
pub fn svg(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let (cell, options) = (arguments.parsed::<Cell>("cell")?, arguments.analysis()?);
    let (_, position) = input.position(arguments)?;
    let analysis = analysis_of(&position, &options)?;
    Ok(Reply::of(&match cell.filter(|&cell| analysis.forced().iter().any(|forced| forced.cell == cell)) {
        Some(cell) => Explanation::new(&position, &options, analysis, Some(cell))?.to_svg()?,
        None => analysis.to_svg(&position)?,
    }))
}

/// The formats that can hold the position.
pub fn formats(mut input: Input, arguments: Arguments) -> Result<Reply> {
    let board = Board::Position(input.position(arguments)?.1);
    let options = WriteOptions { legend: "toollib".parse()?, name: String::new() };
    let able = Format::VARIANTS.iter().filter(|&&format| formats::write(&board, format, &options).is_ok());
    let entry = |format: &Format| {
        let (name, extension) = (format.to_string(), format.extension());
        json!({ "name": name, "extension": extension, "takesLegend": format.takes_legend() })
    };
    Ok(Reply::of(&able.map(entry).collect::<Vec<_>>()))
}
