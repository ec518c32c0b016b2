//! What the command, Python and JavaScript share: the options of a request, its subject, and its report.
//!
//! A face fills in [`Settings`] from the table in [`options`], and reads a [`Subject`]. The subject's [`Answer`], or
//! a [`Question`] about it, then gives a [`Report`].

mod answer;
mod certificate;
mod fractions;
mod labels;
pub(crate) mod options;
mod question;
mod report;
mod settings;
mod subject;
mod text;
mod whole;

pub(crate) use answer::{Answer, Style};
pub(crate) use labels::Labels;
pub(crate) use question::Question;
#[cfg(feature = "python")]
pub(crate) use report::{ConstraintConflict, stats_json};
pub(crate) use report::{Ending, Report};
pub(crate) use settings::Settings;
pub(crate) use subject::{Stated, Subject, assuming, contradiction};
