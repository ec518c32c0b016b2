//! `mineproof stone`.

use std::io::{self, BufWriter, IsTerminal, Write};

use serde::Serialize;

use super::exit::{CommandResult, Exit, tell};
use super::input::END_OF_INPUT;
use super::options::LimitArgs;
use super::stdout;
use crate::formats::{stream, text};
use crate::stone::{self, Game};
use crate::{Limit, Options};

/// The first player's chance in the stone-drawing game
///
/// Two players draw in turn from a bag; a white stone is kept, a black one goes back, and whoever
/// draws the last white stone wins. With no arguments, standard input holds a count and then that
/// many WHITE BLACK pairs, and each is answered to six decimals.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// White stones, up to 1000000
    #[arg(requires = "black")]
    white: Option<u64>,
    /// Black stones, up to 1000000
    black: Option<u64>,
    /// Print one JSON object a case, with the whole fraction
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Serialize)]
struct StoneJson {
    schema: u8,
    white: u64,
    black: u64,
    fraction: Option<String>,
    decimal: String,
    /// What kept the fraction out.
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<Limit>,
}

pub fn run(args: Args) -> CommandResult {
    let mut out = BufWriter::new(stdout::out());
    let (mut exit, options) = (Exit::Done, args.limits.engine.clone());
    if let Some((white, black)) = args.white.zip(args.black) {
        let game = Game::new(white, black)?;
        writeln!(out, "{}", if args.json { json(game, &options, &mut exit)? } else { for_a_person(game) })?;
    } else {
        if io::stdin().is_terminal() {
            tell(format_args!(
                "reading a count, then WHITE BLACK pairs, from the keyboard; end them with {END_OF_INPUT}"
            ));
        }
        for case in stone::batch(&text::decode(&stream::whole(io::stdin())?))? {
            match case {
                Ok(game) => writeln!(
                    out,
                    "{}",
                    if args.json { json(game, &options, &mut exit)? } else { game.decimal() }
                )?,
                Err(error) => {
                    out.flush()?;
                    tell(error);
                    exit = Exit::Bad;
                }
            }
        }
    }
    out.flush()?;
    Ok(exit)
}

fn json(game: Game, options: &Options, exit: &mut Exit) -> serde_json::Result<String> {
    let (white, black) = (game.white(), game.black());
    let fraction = game.fraction_within(&options.budget()).inspect_err(|_| *exit = Exit::Limit.max(*exit));
    serde_json::to_string(&StoneJson {
        schema: 1,
        white,
        black,
        limit: fraction.as_ref().err().copied(),
        fraction: fraction.ok(),
        decimal: game.decimal(),
    })
}

fn for_a_person(game: Game) -> String {
    const READABLE: u64 = 1_000_000_000_000;
    let exact = if game.ways_up_to(READABLE).is_some() { game.fraction() } else { game.formula() };
    format!("{} (exactly {exact})", game.decimal())
}
