//! `mineproof drive`.

use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;

use super::exit::{CommandResult, Exit, tell};
use super::options::LimitArgs;
use super::stdout::{is_closed, out};
use crate::drive::{Driver, Interruption, NativeWindow, Summary};
use crate::render::json::SCHEMA;
use crate::screen::{KeyPress, NewGame, Skin};

static INTERRUPT: AtomicBool = AtomicBool::new(false);

/// Play a running game, on Windows or an X11 display
///
/// It reads the board from the game's window, chooses and clicks until the game ends. To stop it, press
/// Ctrl-C or move the mouse (on Windows, onto the board). It also stops if the window closes, leaves the
/// screen or is covered.
#[derive(clap::Args)]
#[command(mut_arg("time-limit", |limit| limit.default_value("10")))]
pub struct Args {
    /// The game's window: its title or class, a part of either, or its id
    #[arg(long, value_name = "TITLE", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    window: String,
    /// The number of mines on the whole board
    #[arg(long, value_name = "N")]
    mines: usize,
    /// How many games to play, the one on the screen included
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Only say what would be clicked next
    #[arg(long)]
    dry_run: bool,
    /// Print one JSON object for each game, and one for the summary
    #[arg(long)]
    json: bool,
    /// Read with this skin alone: a built-in name or a file
    #[arg(long, value_name = "NAME|FILE")]
    skin: Option<PathBuf>,
    /// The key that starts a new game, such as F2 or ctrl+n, in place of the skin's own way
    #[arg(long, value_name = "KEY")]
    new_game: Option<KeyPress>,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args) -> CommandResult {
    let mut skins = Skin::choice(args.skin.as_deref())?;
    if let Some(key) = &args.new_game {
        skins.iter_mut().for_each(|skin| skin.habits.new_game = Some(NewGame::Key(key.clone())));
    }
    ctrlc::set_handler(|| INTERRUPT.store(true, Ordering::Relaxed))?;
    let mut summary = Summary::default();
    let exit = match drive(&args, &skins, &mut summary).map_err(anyhow::Error::downcast::<Interruption>) {
        Ok(()) => Exit::Done,
        Err(Err(other)) => return Err(other),
        Err(Ok(stop)) => {
            tell(format_args!("stopped: {stop}"));
            (summary.stopped, summary.error) = (Some(stop.kind()), Some(stop.to_string()));
            match stop {
                Interruption::Inconsistent(_) => Exit::Finding,
                Interruption::Interrupted | Interruption::MouseMoved | Interruption::Limit(_) => Exit::Limit,
                _ => Exit::Bad,
            }
        }
    };
    if summary.games > 0 || args.json && (!args.dry_run || summary.stopped.is_some()) {
        print(&summary, args.json)?;
    }
    Ok(exit.max(if summary.losses_on_safe > 0 { Exit::Finding } else { Exit::Done }))
}

fn drive(args: &Args, skins: &[Skin], summary: &mut Summary) -> anyhow::Result<()> {
    let mut window = NativeWindow::find(&args.window)?;
    let mut driver = Driver::new(&mut window, skins, args.mines, args.limits.engine.clone(), &INTERRUPT)?;
    if args.dry_run {
        let clicks = driver.plan()?;
        if clicks.is_empty() {
            tell("the game is over, so a new one would be started");
        }
        return clicks.iter().try_for_each(|click| print(click, args.json));
    }
    for _ in (0..args.games).take_while(|_| !is_closed()) {
        let game = driver.play()?;
        summary.add(&game);
        print(&game, args.json)?;
    }
    Ok(())
}

fn print(item: &(impl Display + Serialize), json: bool) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Line<T> {
        schema: u32,
        #[serde(flatten)]
        item: T,
    }
    let line = if json { serde_json::to_string(&Line { schema: SCHEMA, item })? } else { item.to_string() };
    Ok(writeln!(out(), "{line}")?)
}
