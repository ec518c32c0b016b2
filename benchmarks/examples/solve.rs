//! Whether a layout needs a guess, beside ms_toollib's test, on the same layouts in the same run.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use mineproof::lab::generate::{Family, Generator};
use mineproof::puzzle::{self, Detail, Models, Puzzle, SolveOptions};
use mineproof::{Cell, Layout, Model};

#[derive(Parser)]
struct Args {
    /// How many random expert layouts to take; a tenth as many no-guess ones follow
    #[arg(long, default_value_t = 10_000)]
    count: u64,
}

fn solves((layout, click): &(Layout, Cell), models: Models, detail: Detail) -> Result<bool> {
    let mut options = SolveOptions::default();
    (options.models, options.detail) = (models, detail);
    let outcome = puzzle::solve(&Puzzle::of_layout(layout, *click)?, &options)?;
    ensure!(outcome.limit.is_none(), "a limit was reached");
    Ok(outcome.solved)
}

/// The number of each cell, with -1 for a mine.
fn numbers(layout: &Layout) -> Vec<Vec<i32>> {
    let grid = layout.grid();
    let mine = |cell: Cell| layout.mines()[cell.row * grid.width() + cell.col];
    let number =
        |cell| if mine(cell) { -1 } else { grid.neighbours_of(cell).filter(|&it| mine(it)).count() as i32 };
    Vec::from_iter(grid.cells().map(number)).chunks(grid.width()).map(Vec::from).collect()
}

fn main() -> Result<()> {
    let (count, mut out) = (Args::parse().count, io::stdout());
    let generator = Generator::new(Family::NoGuess, "expert".parse()?, 1);
    let no_guess =
        |number| generator.item(number)?.and_then(|it| it.layout.zip(it.click)).context("no layout");
    let random: Vec<(Layout, Cell)> = (0..count).map(dealt).collect::<Result<_>>()?;
    for (kind, games) in
        [("random", random), ("no-guess", (0..count / 10).map(no_guess).collect::<Result<_>>()?)]
    {
        let boards = Vec::from_iter(games.iter().map(|game| numbers(&game.0)));
        writeln!(out, "{} {kind} layouts", games.len())?;
        let mut timed = |name: &str, solve: &dyn Fn(usize) -> Result<bool>| -> Result<Vec<bool>> {
            let start = Instant::now();
            let verdicts: Vec<bool> = (0..games.len()).map(solve).collect::<Result<_>>()?;
            let each = start.elapsed().as_secs_f64() * 1e6 / games.len() as f64;
            writeln!(
                out,
                "  {name}: {each:.0} µs each, {} solved",
                verdicts.iter().filter(|&&it| it).count()
            )?;
            Ok(verdicts)
        };
        let (all, clues) = (Models::default(), Models::from_iter([Model::Three]));
        let theirs = timed("ms_toollib", &|at| {
            Ok(ms_toollib::is_solvable(&boards[at], games[at].1.row, games[at].1.col))
        })?;
        let ours = timed("solve", &|at| solves(&games[at], all, Detail::Steps))?;
        ensure!(ours == timed("solve --no-work", &|at| solves(&games[at], all, Detail::Verdict))?);
        let by_clues = timed("solve --no-work --models 3", &|at| solves(&games[at], clues, Detail::Verdict))?;
        let mut differences = BTreeMap::<_, usize>::new();
        for at in (0..games.len()).filter(|&at| ours[at] != theirs[at]) {
            let cause = match (ours[at], by_clues[at]) {
                (false, _) => "solved only by ms_toollib",
                (true, false) => "needs the total, which ms_toollib does not use",
                (true, true) => "needs no total, and ms_toollib gives up",
            };
            *differences.entry(cause).or_default() += 1;
        }
        differences.iter().try_for_each(|(cause, count)| writeln!(out, "  {count} differ: {cause}"))?;
    }
    Ok(())
}

/// A layout from a uniform deal in which (3,3) opens an area.
fn dealt(number: u64) -> Result<(Layout, Cell)> {
    let (generator, click) = (Generator::new(Family::Scatter, "expert".parse()?, number), Cell::new(3, 3));
    let mut layouts = (0..).filter_map(|item| generator.item(item).ok()??.layout);
    Ok((layouts.find(|layout| numbers(layout)[click.row][click.col] == 0).context("no layout")?, click))
}
