//! Reading bytes and lines within the stated limits.

use std::io::{self, BufRead, BufReader, Read};

use serde::de::{DeserializeOwned, IgnoredAny};

use super::text::{Line, decode, invalid, is_remark, is_space, json_error, quote, syntax, without_remarks};
use super::{MAX_FILE_BYTES, MAX_LINE_BYTES, Reading, total};
use crate::error::{Error, Result};

/// All of `input`, up to [`MAX_FILE_BYTES`].
pub(crate) fn whole(input: impl Read) -> Result<Vec<u8>> {
    up_to(input, MAX_FILE_BYTES)
}

/// All of `input`, if it has at most `limit` bytes.
pub(crate) fn up_to(input: impl Read, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|why| invalid(why.to_string()))?;
    if bytes.len() > limit { Err(past_limit(limit)) } else { Ok(bytes) }
}

pub(super) fn too_large() -> Error {
    past_limit(MAX_FILE_BYTES)
}

pub(super) fn past_limit(bytes: usize) -> Error {
    invalid(format!("the input is past the limit of {} MiB", bytes >> 20))
}

/// `input` as UTF-8, from UTF-16 if a byte-order mark says so.
pub(crate) fn utf8(input: impl Read) -> impl BufRead {
    #[cfg(feature = "utf16")]
    let input =
        encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    BufReader::new(input)
}

/// A stream in which every line ends with LF, whether it had that, CRLF or CR.
#[derive(Debug)]
struct LineFeeds<R> {
    input: R,
    after_return: bool,
}

impl<R: BufRead> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Only now is the byte after a CR asked for, so that its line did not wait for it.
        if std::mem::take(&mut self.after_return) && self.input.fill_buf()?.starts_with(b"\n") {
            self.input.consume(1);
        }
        let ready = self.input.fill_buf()?;
        let mut ready = &ready[..ready.len().min(buffer.len())];
        let count = ready.skip_until(b'\r')?;
        self.input.read_exact(&mut buffer[..count])?;
        if let Some(last @ b'\r') = buffer[..count].last_mut() {
            (*last, self.after_return) = (b'\n', true);
        }
        Ok(count)
    }
}

/// The lines of a stream that are neither blank nor remarks, with their numbers. It never waits
/// for more than the line that it is about to yield.
#[derive(Debug)]
pub(super) struct Lines<R> {
    input: BufReader<LineFeeds<R>>,
    number: usize,
    state: LinePlace,
    /// The first remark that could give a total.
    total_remark: Option<String>,
    /// Whether a board has been let through with no total, so that such a remark comes too late.
    has_gone_without: bool,
}

#[derive(Debug, PartialEq)]
enum LinePlace {
    AtLineStart,
    InLongLine,
    Ended,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input: BufReader::new(LineFeeds { input, after_return: false }),
            number: 0,
            state: LinePlace::AtLineStart,
            total_remark: None,
            has_gone_without: false,
        }
    }

    /// The board of the latest line, in doubt if it has no total and a remark could be giving it one.
    pub fn heeding_remarks(&mut self, reading: Reading) -> Reading {
        self.has_gone_without |= self.total_remark.is_none() && total::lacks_total(&reading);
        total::doubting(reading, self.total_remark.as_deref())
    }

    /// All that has not been yielded, as it is.
    pub fn rest(&mut self) -> Result<Vec<u8>> {
        self.state = LinePlace::Ended;
        whole(&mut self.input)
    }

    fn read(&mut self) -> io::Result<Vec<u8>> {
        if self.state == LinePlace::InLongLine
            && self.input.by_ref().take(MAX_FILE_BYTES as u64).skip_until(b'\n')? == MAX_FILE_BYTES
        {
            return Err(io::Error::other("this line does not end, so the rest is not read"));
        }
        self.number += 1;
        let mut line = Vec::new();
        self.input.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)?;
        self.state = match line.last() {
            None => LinePlace::Ended,
            Some(&last) if last != b'\n' && line.len() > MAX_LINE_BYTES => LinePlace::InLongLine,
            Some(_) => LinePlace::AtLineStart,
        };
        Ok(line)
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = (usize, Result<String>);

    fn next(&mut self) -> Option<Self::Item> {
        while self.state != LinePlace::Ended {
            let why = match self.read() {
                Ok(_) if self.state == LinePlace::InLongLine => {
                    format!("this line is past the limit of {} MiB", MAX_LINE_BYTES >> 20)
                }
                Ok(line) => {
                    let line = String::from_utf8_lossy(&line);
                    let line = line.trim_matches(is_space);
                    if !line.is_empty() && !is_remark(line) {
                        return Some((self.number, Ok(line.to_owned())));
                    }
                    let remark = total::in_remark(Line { number: self.number, text: line });
                    let is_late = remark.is_some() && std::mem::take(&mut self.has_gone_without);
                    self.total_remark = self.total_remark.take().or(remark);
                    if !is_late {
                        continue;
                    }
                    format!(
                        "{} could be the total of a board above it: give --mines N, or remove it",
                        quote(line)
                    )
                }
                Err(error) => {
                    self.state = LinePlace::Ended;
                    error.to_string()
                }
            };
            return Some((self.number, Err(syntax(self.number, None, why))));
        }
        None
    }
}

/// The JSON documents of an input: one a line, each yielded as it arrives, unless the first spans lines.
pub(crate) fn documents<T: DeserializeOwned + Send + 'static>(
    input: impl BufRead + Send + 'static,
) -> Box<dyn Iterator<Item = Result<T>> + Send> {
    let mut lines = Lines::new(input);
    let first = lines.next();
    if let Some((number, Ok(start))) = &first
        && serde_json::from_str::<IgnoredAny>(start).is_err_and(|error| error.is_eof())
    {
        return match lines.rest() {
            Ok(rest) => Box::new(spanning(format!("{start}\n{}", without_remarks(&decode(&rest))), *number)),
            Err(error) => Box::new(std::iter::once(Err(error))),
        };
    }
    Box::new(
        first
            .into_iter()
            .chain(lines)
            .map(|(number, line)| serde_json::from_str(&line?).map_err(|error| json_error(&error, number))),
    )
}

fn spanning<T: DeserializeOwned + Send + 'static>(
    text: String,
    first_line: usize,
) -> impl Iterator<Item = Result<T>> {
    let values = serde_json::Deserializer::from_reader(io::Cursor::new(text)).into_iter();
    values.map(move |value| value.map_err(|error| json_error(&error, first_line)))
}
