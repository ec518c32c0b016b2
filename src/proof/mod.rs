//! Why a cell is forced, and proofs that anyone can check.
//!
//! ```
//! use mineproof::{Grid, Options, Position, Tile::{Hidden as H, Open}, proof};
//!
//! let tiles = vec![H, H, H, Open(1), Open(2), H, Open(0), Open(1), H];
//! let position = Position::new(Grid::new(3, 3)?, tiles, None)?;
//!
//! let explanation = proof::explain(&position, &Options::default())?;
//! assert!(explanation.to_string().contains("(3) - (1) - (2) gives c = 0"));
//!
//! let certificate = proof::certify(&position, &Options::default())?;
//! assert_eq!(proof::verify(&position, &certificate)?.safe, [(0, 2).into()]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cases;
mod certificate;
mod certify;
mod certify_count;
mod count_certificate;
mod counting;
mod deduction;
pub(crate) mod drat;
mod explanation;
pub(crate) mod export;
mod knowledge;
mod layouts;
mod local;
mod odds;
mod search;
mod total;
mod verify;

pub use certificate::{Certificate, Verdict};
pub use certify::certify;
pub(crate) use certify_count::certify_compiled;
pub use certify_count::certify_count;
pub use count_certificate::{CountCertificate, Counted};
pub(crate) use deduction::{Case, Method};
pub(crate) use explanation::ANALYSIS_SHARE;
pub use explanation::{Explanation, Rule, Step, explain, explain_cell};
pub(crate) use knowledge::Knowledge;
pub(crate) use odds::{Odds, OddsTable, Weighting};
pub use verify::counts::{VerifiedCount, verify_count, verify_count_with};
pub use verify::puzzle::PuzzleCertificate;
pub(crate) use verify::puzzle::PuzzleClaim;
pub use verify::{Rejection, Verified, verify, verify_within};
