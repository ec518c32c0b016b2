//! A key press, such as `F2` or `ctrl+r`.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub(crate) const RETURN: u32 = 0xff0d;
pub(crate) const ESCAPE: u32 = 0xff1b;
pub(crate) const F1: u32 = 0xffbe;

/// One key, and the modifiers that are held for it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct KeyPress {
    pub name: String,
    /// X keysyms, in the order in which they go down.
    pub symbols: Vec<u32>,
}

impl FromStr for KeyPress {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let symbols =
            name.to_ascii_lowercase().split('+').map(keysym).collect::<Option<_>>().ok_or(format!(
                "{name:?} is not a key: use a letter, a digit, F1 to F12, Escape, Return or space, \
             after any of ctrl+, alt+ and shift+"
            ))?;
        Ok(Self { name: name.to_owned(), symbols })
    }
}

fn keysym(name: &str) -> Option<u32> {
    Some(match name.as_bytes() {
        b"ctrl" => 0xffe3,
        b"alt" => 0xffe9,
        b"shift" => 0xffe1,
        b"escape" => ESCAPE,
        b"return" => RETURN,
        b"space" => 0x20,
        &[symbol] if symbol.is_ascii_alphanumeric() => symbol.into(),
        _ => F1 - 1 + name.strip_prefix('f')?.parse::<u32>().ok().filter(|n| (1..=12).contains(n))?,
    })
}

impl TryFrom<String> for KeyPress {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

impl From<KeyPress> for String {
    fn from(key: KeyPress) -> Self {
        key.name
    }
}
