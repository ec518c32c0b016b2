//! Where positions come from: files, folders, links and standard input.

mod documents;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, bail};

use super::exit::{Exit, tell};
use super::stdout::{ClosedPipe, stop_if_closed};
use crate::error::{Error, Result};
pub use crate::formats::Item;
use crate::formats::file::is_problem_file;
use crate::formats::source::{self, Entries};
use crate::formats::{self, Format, ReadOptions, folder};
use crate::render::puzzle::Whole;
use crate::request::{Settings, Subject};
use crate::{Options, Position};

pub type Subjects = Box<dyn Iterator<Item = SubjectItem> + Send>;

const STDIN: &str = "-";
/// The keys that end what is typed at a terminal.
pub const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

/// The inputs of a command.
#[derive(clap::Args, Clone, Default)]
#[command(about = None, long_about = None)]
pub struct InputArgs {
    /// Files, folders, screenshots, links, game IDs, or - for standard input (the default)
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
}

/// As an [`Item`], for a command that takes problems and rules too.
#[derive(Clone)]
pub struct SubjectItem {
    pub name: String,
    pub subject: Result<Subject>,
    /// How much of the time limit its reading took.
    pub time_spent: Duration,
}

impl From<Item> for SubjectItem {
    fn from(Item { name, position, time_spent }: Item) -> Self {
        Self { name, subject: Subject::of(position), time_spent }
    }
}

impl InputArgs {
    pub fn of(input: &Path) -> Self {
        Self { inputs: vec![input.to_owned()] }
    }

    /// Every position, in order, read only when it is asked for.
    pub fn items(&self, settings: &Settings) -> impl Iterator<Item = Item> + Send + use<> {
        self.entries(settings).map(Item::of)
    }

    /// Every board, with layouts left as they are. What a reader notes is told here.
    pub fn entries(&self, settings: &Settings) -> Entries {
        self.read(settings.read.clone(), false)
    }

    /// Every board, problem or request of rules. One that can have no use for some of the settings is an error.
    pub fn subjects(&self, settings: &Settings) -> Subjects {
        let found = match settings.read.format {
            Some(Format::Problem) => documents::problems(&self.inputs),
            Some(Format::Rules) => documents::rules(&self.inputs),
            _ => Box::new(self.read(settings.read.clone(), true).map(Item::of).map(SubjectItem::from)),
        };
        let settings = settings.clone();
        Box::new(
            found.map(move |it| SubjectItem {
                subject: it.subject.and_then(|it| it.checked(&settings)),
                ..it
            }),
        )
    }

    /// As [`Self::subjects`], with layouts left as they are. Each has its name, and the time that its reading took.
    pub fn wholes(
        &self,
        settings: &Settings,
    ) -> Box<dyn Iterator<Item = (String, Result<Whole>, Duration)> + Send> {
        if matches!(settings.read.format, Some(Format::Problem | Format::Rules)) {
            let whole = |it: SubjectItem| {
                (it.name, it.subject.and_then(Subject::stated).map(Whole::from), it.time_spent)
            };
            return Box::new(self.subjects(settings).map(whole));
        }
        let settings = settings.clone();
        Box::new(self.read(settings.read.clone(), true).map(move |entry| {
            let spent = entry.reading.as_ref().map_or(Duration::ZERO, |reading| reading.time_spent);
            (entry.name, Whole::of(entry.reading, &settings), spent)
        }))
    }

    /// As [`Self::single_subject`], with a layout left as it is.
    pub fn single_whole(
        &self,
        settings: &Settings,
        options: &Options,
    ) -> anyhow::Result<(String, Whole, Options)> {
        only(self.wholes(settings), |whole| whole.grid().map_or("problem", |_| "position"), options)
    }

    /// The name and subject of an input that must hold exactly one, and `options` with the time that is left.
    pub fn single_subject(
        &self,
        settings: &Settings,
        options: &Options,
    ) -> anyhow::Result<(String, Subject, Options)> {
        let what = |subject: &Subject| match subject {
            Subject::Board(_) => "position",
            Subject::Problem(_) => "problem",
            Subject::Rules(_) => "request",
        };
        only(self.subjects(settings).map(|it| (it.name, it.subject, it.time_spent)), what, options)
    }

    /// As [`Self::single_subject`], for a command that needs a board.
    pub fn single(
        &self,
        settings: &Settings,
        options: &Options,
    ) -> anyhow::Result<(String, Position, Options)> {
        only(self.items(settings).map(|it| (it.name, it.position, it.time_spent)), |_| "position", options)
    }

    /// Ends the command with `so_far` if nobody reads its output and its input is a stream, which may
    /// never end. Files are read to their end, so that the exit status speaks for all of them.
    pub fn stop_if_unread(&self, so_far: Exit) -> std::result::Result<(), ClosedPipe> {
        static IS_STREAM: OnceLock<bool> = OnceLock::new();
        let is_stream =
            |input: &PathBuf| input == STDIN || input.exists() && !input.is_file() && !input.is_dir();
        let decide = || {
            let is_stream = or_stdin(&self.inputs).iter().any(is_stream);
            if !is_stream && io::stderr().is_terminal() {
                tell("the output was closed; the input is still read to its end, for the exit status");
            }
            is_stream
        };
        stop_if_closed(so_far)
            .or_else(|closed| if *IS_STREAM.get_or_init(decide) { Err(closed) } else { Ok(()) })
    }

    fn read(&self, options: ReadOptions, takes_problems: bool) -> Entries {
        let entries =
            or_stdin(&self.inputs).into_iter().flat_map(move |it| open(&it, &options, takes_problems));
        Box::new(entries.inspect(|entry| {
            for note in entry.reading.iter().flat_map(|reading| &reading.notes) {
                tell(format_args!("{}: {note}", entry.name));
            }
        }))
    }
}

fn or_stdin(inputs: &[PathBuf]) -> Vec<PathBuf> {
    if inputs.is_empty() { vec![STDIN.into()] } else { inputs.to_vec() }
}

fn only<T>(
    mut items: impl Iterator<Item = (String, Result<T>, Duration)>,
    what: impl Fn(&T) -> &'static str,
    options: &Options,
) -> anyhow::Result<(String, T, Options)> {
    let (name, read, time_spent) = items.next().context("the input holds no position")?;
    let read = read.with_context(|| name.clone())?;
    if let Some((second, ..)) = items.next() {
        bail!("this command takes one {}, but {second} follows {name}", what(&read));
    }
    Ok((name, read, options.after(time_spent)))
}

fn open(input: &Path, options: &ReadOptions, takes_problems: bool) -> Entries {
    if input == STDIN {
        if io::stdin().is_terminal() {
            tell(format_args!("reading a board from the keyboard; end it with {END_OF_INPUT}"));
        }
        Box::new(formats::read(io::stdin(), "stdin", options))
    } else if input.is_dir() {
        open_folder(input, options.clone(), takes_problems)
    } else {
        crate::formats::file::argument(input, options)
    }
}

fn open_folder(path: &Path, options: ReadOptions, takes_problems: bool) -> Entries {
    const NAMED: usize = 5;
    let folder::Listing { mut boards, mut skipped } = folder::list(path, &options);
    if takes_problems && options.format.is_none() {
        let may_hold = |it: Format| it.is_level() || matches!(it, Format::Json | Format::Jsonl);
        boards.extend(
            skipped
                .extract_if(.., |file| Format::of_path(file).is_some_and(may_hold) && is_problem_file(file)),
        );
        boards.sort();
    }
    if !skipped.is_empty() {
        let name = |file: &PathBuf| file.strip_prefix(path).unwrap_or(file).display().to_string();
        let mut names = skipped.iter().take(NAMED).map(name).collect::<Vec<_>>().join(", ");
        if skipped.len() > NAMED {
            names += &format!(" and {} more", skipped.len() - NAMED);
        }
        tell(format_args!("{}: skipped, as not positions: {names}", path.display()));
    }
    if boards.is_empty() {
        let why = "this folder holds no positions (text files and tables are read with --legend or --from)";
        return source::one(path.display().to_string(), Err(Error::Invalid(why.into())));
    }
    Box::new(boards.into_iter().flat_map(move |file| crate::formats::file::argument(&file, &options)))
}
