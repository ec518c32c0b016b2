//! English that messages and reports share.

use std::fmt::Display;

/// "1 row", "2 rows".
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
