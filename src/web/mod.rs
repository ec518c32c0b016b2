//! The face that JavaScript sees: a request as JSON with a board as bytes, and a reply of the same two parts.
//!
//! `wasm/` exports it, `package/` is the npm package around that, and `page/` is the analyser.

mod arguments;
mod commands;
mod input;
mod page;

use std::cell::RefCell;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use self::arguments::Arguments;
use self::input::{Input, Shape};
use crate::{Error, Monitor, Result};

thread_local! {
    static MONITOR: RefCell<Arc<Monitor>> = RefCell::default();
}

/// What JavaScript gets back.
#[derive(Debug, Default)]
pub struct Reply {
    /// `{"value": ..., "notes": [...]}`, or `{"error": "..."}`.
    pub json: String,
    /// A file that was written, or the numbers of cells as little-endian doubles.
    pub bytes: Vec<u8>,
}

impl Reply {
    fn of(value: &impl serde::Serialize) -> Self {
        crate::render::json::line(value).into()
    }
}

impl From<String> for Reply {
    fn from(json: String) -> Self {
        Self { json, bytes: Vec::new() }
    }
}

#[derive(Deserialize)]
struct Call {
    command: String,
    options: serde_json::Map<String, serde_json::Value>,
    /// Present if the board is an array of cells, and not a file.
    shape: Option<Shape>,
}

/// The monitor of the request that is being answered.
pub fn monitor() -> Arc<Monitor> {
    MONITOR.with_borrow(Arc::clone)
}

type Answerer = fn(Input, Arguments) -> Result<Reply>;

/// Answers one request of the package's. What is wrong with it is part of the reply.
pub fn answer(request: &[u8], board: &[u8]) -> Reply {
    reply(request, board, |name| match name {
        "analyze" => Some(commands::analyze),
        "probabilities" => Some(commands::probabilities),
        "solve" => Some(commands::solve),
        "explain" => Some(commands::explain),
        "advise" => Some(commands::advise),
        "query" => Some(commands::query),
        "certifyCount" => Some(commands::certify_count),
        "verify" => Some(commands::verify),
        "convert" => Some(commands::convert),
        _ => None,
    })
}

/// As [`answer`], for the page. A module exports only one of the two, so that the linker drops what the other needs.
pub fn answer_page(request: &[u8], board: &[u8]) -> Reply {
    reply(request, board, |name| match name {
        "open" => Some(page::open),
        "scan" => Some(page::scan),
        "draw" => Some(page::draw),
        "inspect" => Some(page::inspect),
        "numbers" => Some(page::numbers),
        "bestMove" => Some(page::best_move),
        "given" => Some(page::given),
        "svg" => Some(page::svg),
        "formats" => Some(page::formats),
        "convert" => Some(commands::convert),
        _ => None,
    })
}

/// A message with the command's flags spelt as options.
fn in_options(message: &str) -> String {
    crate::request::options::respelt(message, |row| format!("the option {}", arguments::camel_case(row)))
}

fn reply(request: &[u8], bytes: &[u8], named: fn(&str) -> Option<Answerer>) -> Reply {
    MONITOR.take();
    let mut notes = Vec::new();
    let request = serde_json::from_slice(request).map_err(|error| Error::Invalid(error.to_string()));
    let answered = request.and_then(|Call { command, options, shape }| {
        let run = named(&command).ok_or_else(|| Error::Invalid(format!("there is no command {command}")))?;
        run(Input { bytes, shape, notes: &mut notes }, Arguments::new(options))
    });
    match answered {
        Ok(Reply { json, bytes }) => Reply {
            json: format!(
                r#"{{"value":{json},"notes":{}}}"#,
                json!(Vec::from_iter(notes.iter().map(|it| in_options(it))))
            ),
            bytes,
        },
        Err(error) => Reply::of(&json!({ "error": in_options(&error.to_string()) })),
    }
}
