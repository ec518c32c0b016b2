//! Certifying a subject's count, and checking a certificate of either kind, on every face.

use super::{Stated, Subject};
use crate::Options;
use crate::error::{Error, Result};
use crate::proof::{self, Certificate, CountCertificate, Counted, PuzzleCertificate};
use crate::render::puzzle::Whole;
use crate::render::verification::VerificationReport;
#[cfg(feature = "cli")]
use crate::{Arithmetic, Limit, analysis::conclude, request::Answer};

impl Stated {
    pub fn counted(&self) -> Counted<'_> {
        match self {
            Self::Board(position) => position.into(),
            Self::Problem(named) => (&named.problem).into(),
        }
    }

    /// The exact analysis, and from the same count its certificate.
    #[cfg(feature = "cli")]
    pub fn certify(
        self,
        options: &Options,
    ) -> Result<(Answer, std::result::Result<CountCertificate, Limit>)> {
        let options = &Options { arithmetic: Arithmetic::Exact, ..options.start() };
        let compiled = self.compile(options)?;
        Ok(match self {
            Self::Board(position) => {
                let certificate = proof::certify_compiled(Some(&position), &compiled)?;
                let analysis = conclude(&position, compiled.solution, options, &options.budget())?;
                (Answer::of_board(position, analysis, options), certificate)
            }
            Self::Problem(named) => {
                let certificate = proof::certify_compiled(None, &compiled)?;
                (Answer::Problem(named, compiled), certificate)
            }
        })
    }

    /// Checks the certificate that `text` is. `secret` is as in [`proof::verify_count_with`].
    pub fn verify(
        &self,
        name: &str,
        text: &str,
        options: &Options,
        secret: &[u8],
    ) -> Result<VerificationReport> {
        if CountCertificate::is_named_by(text) {
            let certificate = CountCertificate::from_json(text)?;
            return Ok(VerificationReport::of_count(
                name,
                proof::verify_count_with(self.counted(), &certificate, options, secret),
            ));
        }
        match (Certificate::from_json(text)?, self) {
            (certificate, Self::Board(position)) => {
                Ok(VerificationReport::of_cells(name, proof::verify_within(position, &certificate, options)))
            }
            _ => Err(Error::Invalid(
                "it certifies the forced cells of a board, and a problem has no grid".into(),
            )),
        }
    }
}

impl Whole {
    /// Whether the certificate that `text` is goes to [`Self::verify`], and not to [`Stated::verify`].
    pub fn is_checked_as_puzzle(&self, text: &str) -> bool {
        PuzzleCertificate::is_marked(text) || self.grid().is_none() && !CountCertificate::is_named_by(text)
    }

    /// What is counted of it: the problem, or the position that a player sees.
    pub fn subject(self) -> Result<Subject> {
        match self {
            Self::Problem(named) => Ok(Subject::Problem(named)),
            board => board.position().map(Subject::Board),
        }
    }
}
