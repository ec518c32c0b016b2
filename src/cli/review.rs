//! `mineproof review`.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::iter;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use super::answer::{Printer, Printout, answer_in_order};
use super::exit::{CommandResult, Exit};
use super::input::InputArgs;
use super::options::OptionArgs;
use crate::error::Error;
use crate::formats::save::{self, Content, Destinations};
use crate::formats::{GameEntries, GameEntry, folder, read_games};
use crate::play::{Effort, ReviewOptions, review};
use crate::render::review::{self as render, Film, ReviewReport};
use crate::request::options::{THREADS, taken};

/// Grade every click of a game, and say why it was lost
///
/// A game is a replay (AVF, RMV, MVF, EVF or RAWVF) or a line that `simulate --record` wrote.
#[derive(clap::Args)]
#[command(mut_arg("time-limit", |limit| limit.help("Time allowed for each game; inf for no limit")))]
pub struct Args {
    /// Replays, files of recorded games, folders of those, or - for standard input
    #[arg(value_name = "GAME", default_value = "-")]
    inputs: Vec<PathBuf>,
    /// Print one JSON object a game
    #[arg(long)]
    json: bool,
    /// Write a page that steps through the games on the heat map
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Review only the recorded game with this number
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// Leave out the winning chances of guesses, which take most of the time
    #[arg(long, conflicts_with = "effort")]
    no_chances: bool,
    /// From 0 to 10; each step doubles the layouts of the endgames that are solved exactly
    #[arg(long, value_name = "N", default_value_t = Effort::REVIEW)]
    effort: Effort,
    #[command(flatten)]
    settings: OptionArgs<{ taken::LIMITS | THREADS }>,
}

pub fn run(args: Args) -> CommandResult {
    Destinations::sparing(&args.inputs).claim(Content::Report, &args.html)?;
    let options = ReviewOptions {
        analysis: args.settings.engine.clone(),
        chances: (!args.no_chances).then_some(args.effort),
        heat_maps: args.html.is_some(),
    };
    let is_chosen = |entry: &GameEntry| {
        args.game.is_none() || entry.record.as_ref().map_or(true, |record| record.game() == args.game)
    };
    let input = InputArgs { inputs: args.inputs.clone() };
    let mut page_cells = 0;
    let games = args.inputs.iter().flat_map(|input| open(input)).filter(is_chosen).map(|entry| {
        let for_page = entry.record.as_ref().ok().filter(|_| options.heat_maps);
        for_page.map_or(Ok(()), |record| render::check_size(record, &mut page_cells)).map(|()| entry)
    });
    let (mut printer, mut films, mut count) = (Printer::new(args.json), Vec::new(), 0);
    answer_in_order(
        games,
        args.settings.thread_count(),
        |entry| entry.map(|entry| answer(&entry, &options, args.json)),
        |answer| {
            let (printout, film) = answer?;
            count += 1;
            films.extend(film);
            // The page needs every game, whether or not anybody still reads the text.
            if options.heat_maps { printer.print(printout) } else { printer.print_for(&input, printout) }
        },
    )?;
    match args.game {
        Some(game) if count == 0 => bail!("the input has no game {game}"),
        _ => ensure!(count > 0, "the input has no games"),
    }
    if let Some(path) = args.html.as_ref().filter(|_| !films.is_empty()) {
        save::replace(path, render::page(&films))?;
    }
    Ok(printer.exit)
}

fn answer(entry: &GameEntry, options: &ReviewOptions, json: bool) -> (Printout, Option<Film>) {
    let reviewed =
        entry.record.as_ref().map_err(Clone::clone).and_then(|record| Ok((record, review(record, options)?)));
    match reviewed {
        Ok((record, review)) => {
            let report = ReviewReport { name: &entry.name, record, review: &review };
            let text = if json { report.json() } else { report.to_string() };
            let exit = if review.limit.is_some() { Exit::Limit } else { Exit::Done };
            (Printout { text, complaint: None, exit }, options.heat_maps.then(|| report.film()))
        }
        Err(error) => (Printout::failure(&entry.name, &error.into(), json), None),
    }
}

fn open(input: &Path) -> GameEntries {
    let name = crate::formats::file::name_of(input);
    let failure = |why: String| -> GameEntries {
        Box::new(iter::once(GameEntry { name: name.clone(), record: Err(Error::Invalid(why)) }))
    };
    match input.to_str() {
        Some("-") if io::stdin().is_terminal() => {
            failure("name a replay or a file of games, or pipe one in".into())
        }
        Some("-") => read_games(io::stdin(), "stdin"),
        _ if input.is_dir() => match folder::games(input) {
            files if files.is_empty() => failure("this folder holds no replays and no recorded games".into()),
            files => Box::new(files.into_iter().flat_map(|file| open(&file))),
        },
        _ => File::open(input).map_or_else(|why| failure(why.to_string()), |file| read_games(file, &name)),
    }
}
