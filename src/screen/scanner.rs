//! Screenshots as the input of any command.

use std::sync::Arc;

use super::{SeenBoard, Skin, decode};
use crate::analysis::Options;
use crate::error::Result;
use crate::formats::{Reading, Scanner, lost};

/// Reads with the built-in skins, and gives each picture the whole of these limits.
pub(crate) fn scanner(limits: &Options) -> Arc<dyn Scanner> {
    Arc::new(BuiltInScanner(limits.clone()))
}

#[derive(Debug)]
struct BuiltInScanner(Options);

impl Scanner for BuiltInScanner {
    fn scan(&self, bytes: &[u8]) -> Result<Reading> {
        let limits = self.0.start();
        let budget = limits.budget();
        let position =
            SeenBoard::find(&decode(bytes, &budget)?, &Skin::built_in()?, &budget)?.position(None)?;
        let time_spent = limits.started.map(|start| start.elapsed()).unwrap_or_default();
        Ok(Reading { time_spent, ..lost::before_the_loss(position) })
    }
}
