//! `mineproof scan`.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use image::{ImageFormat, RgbImage};

use super::answer::Printout;
use super::exit::{CommandResult, Exit, tell};
use super::input::InputArgs;
use super::options::LimitArgs;
use super::stdout::out;
use crate::analysis::{Analysis, Flags, Options, Status, analyze};
use crate::board::{Position, Tile};
use crate::formats::save::{self, Content, Destinations};
use crate::formats::{lost, mine, source, stream};
use crate::render::json;
use crate::render::terminal::printable;
use crate::request::Settings;
use crate::screen::{self, ScanJson, SeenBoard, Skin, Stage};

/// Read the position in a screenshot, and print it as .mine text
///
/// The board is found by itself, at any place and size. The built-in skins are classic (Windows),
/// sgt-mines, xdemineur, gnome-mines, google and winemine; --learn adds another. An unsure cell is named
/// and printed as ? (status 2), and an impossible reading comes with its conflict (status 1).
#[derive(clap::Args)]
pub struct Args {
    /// A PNG or JPEG file, or - for standard input
    #[arg(default_value = "-")]
    screenshot: PathBuf,
    /// The number of mines on the whole board, flags included
    #[arg(long, value_name = "N")]
    mines: Option<usize>,
    /// Read with this skin alone: a built-in name or a file
    #[arg(long, value_name = "NAME|FILE")]
    skin: Option<PathBuf>,
    /// Whether the check for a conflict takes flags as mines
    #[arg(long, value_enum, default_value = "trust")]
    flags: Flags,
    /// Write the picture with the reading and the probabilities drawn over it (.png or .jpg)
    #[arg(long, value_name = "FILE")]
    overlay: Option<PathBuf>,
    /// Print one JSON object, which is also a JSON Lines position
    #[arg(long)]
    json: bool,
    /// Learn from the position that the screenshot shows, making or extending the --skin file
    #[arg(long, value_name = "POSITION", requires = "skin", conflicts_with_all = ["overlay", "json", "flags"])]
    learn: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args) -> CommandResult {
    let name = match args.screenshot.to_str() {
        Some("-") => "stdin".to_owned(),
        _ => crate::formats::file::name_of(&args.screenshot),
    };
    let printout = scan(&args, &name).unwrap_or_else(|error| Printout::failure(&name, &error, args.json));
    out().write_all(printout.text.as_bytes())?;
    printout.complaint.inspect(|complaint| tell(complaint));
    Ok(printout.exit)
}

fn scan(args: &Args, name: &str) -> anyhow::Result<Printout> {
    let skin_to_write = args.skin.iter().filter(|_| args.learn.is_some());
    Destinations::sparing(args.learn.iter().chain([&args.screenshot]))
        .claim(Content::Picture, &args.overlay)?
        .claim(Content::Skin, skin_to_write)?;
    let bytes = load(&args.screenshot)?;
    let options = Options { flags: args.flags, ..args.limits.engine.clone() };
    if let (Some(truth), Some(file)) = (&args.learn, &args.skin) {
        return learn(&bytes, truth, file, options);
    }
    // The clock starts only now, as a pipe may have waited for somebody to take the screenshot.
    let options = options.start();
    let (skins, budget) = (Skin::choice(args.skin.as_deref())?, options.budget());
    let picture = screen::decode(&bytes, &budget)?;
    let board = SeenBoard::find(&picture, &skins, &budget)?;
    let position = board.position(args.mines);
    // The mines that a loss shows are kept for this, as they make it a stricter check of the reading.
    let check = position.as_ref().ok().map(|position| analyze(position, &options)).transpose()?;
    if let Some(path) = &args.overlay {
        let odds = match &position {
            Ok(shown) if Stage::of(shown) == Stage::Lost && check.as_ref().is_some_and(is_possible) => {
                Some(analyze(&lost::before_the_loss(shown.clone()).board.into_position()?, &options)?)
            }
            _ => None,
        };
        save_picture(&screen::overlay(&picture, &board, odds.as_ref().or(check.as_ref())), path)?;
    }
    let status = check.as_ref().map(Analysis::status);
    let text = match (&position, board.rows()) {
        _ if args.json => json::line(&ScanJson::new(name, &board, args.mines, &position, status)),
        (_, None) => String::new(),
        (_, Some(rows)) => {
            let comment = board.tiles.contains(&Some(Tile::Mine)).then(|| lost::COMMENT.to_owned());
            let lines = [mine::header(board.grid, args.mines)].into_iter().chain(rows).chain(comment);
            lines.map(|line| line + "\n").collect()
        }
    };
    let remark = position.map_or_else(|why| Some(why.to_string()), |position| remark(&position, status));
    let complaint = remark.map(|remark| printable(&format!("{name}: {remark}")));
    Ok(Printout { text, complaint, exit: status.map_or(Exit::Bad, Exit::from) })
}

fn is_possible(analysis: &Analysis) -> bool {
    !matches!(analysis.status(), Status::Inconsistent(_))
}

fn save_picture(picture: &RgbImage, path: &Path) -> anyhow::Result<()> {
    let mut bytes = io::Cursor::new(Vec::new());
    let encoded = ImageFormat::from_path(path).and_then(|format| picture.write_to(&mut bytes, format));
    encoded.with_context(|| format!("cannot write {}", path.display()))?;
    Ok(save::replace(path, bytes.into_inner())?)
}

/// What the position alone does not say.
fn remark(position: &Position, status: Option<&Status>) -> Option<String> {
    Some(match (status, Stage::of(position)) {
        (Some(Status::Inconsistent(conflict)), _) => format!("the board as read is impossible: {conflict}"),
        (Some(Status::Partial(_)), _) => "a limit was reached before the reading was fully checked".into(),
        (_, Stage::Won) => "the game is won".into(),
        (_, Stage::Lost) => "the game is lost, and each I is a mine that the player never saw".into(),
        (_, Stage::Playing) => return None,
    })
}

fn load(path: &Path) -> anyhow::Result<Vec<u8>> {
    Ok(match path.to_str() {
        Some("-") if io::stdin().is_terminal() => bail!("name a screenshot, or pipe one in"),
        Some("-") => stream::whole(io::stdin())?,
        _ => stream::whole(File::open(path)?)?,
    })
}

fn learn(screenshot: &[u8], truth: &Path, file: &Path, options: Options) -> anyhow::Result<Printout> {
    let mut settings = Settings::default();
    settings.read.scanner = Some(screen::scanner(&options));
    let lesson = source::only(InputArgs::of(truth).entries(&settings));
    let lesson = lesson.with_context(|| truth.display().to_string())?;
    // A `?` that was left in would be read as hidden, and teach the skin to misread that cell's digit.
    ensure!(
        lesson.notes.is_empty(),
        "a lesson must give every cell as it is shown: 0 to 8, H, F or I, with no line `{}`",
        lost::COMMENT
    );
    let truth = lesson.board.into_position()?;
    let budget = options.budget();
    let skin =
        screen::learn(Skin::in_file_or_new(file)?, &screen::decode(screenshot, &budget)?, &truth, &budget)?;
    save::replace(file, skin.to_json())?;
    let missing: Vec<String> = skin.missing().into_iter().map(|tile| mine::symbol(tile).into()).collect();
    let missing = if missing.is_empty() { "nothing".into() } else { missing.join(" ") };
    let remark = format!("{}: learnt; still to be learnt: {missing}", file.display());
    Ok(Printout { text: String::new(), complaint: Some(remark), exit: Exit::Done })
}
