//! What the command, Python and JavaScript share: how a request is worded.

mod question;

pub(crate) use question::{Labels, QueryAnswer, QueryResult, Question};
