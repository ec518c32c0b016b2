//! A rigorous bound on the error of a count in floats.
//!
//! Every result is a sum of positive terms. If no term has been through more than n roundings,
//! the sum is within a factor `1 +/- n u / (1 - n u)` of the truth, where u is 2^-53.

use crate::circuit::{Circuit, NodeKind};

const UNIT: f64 = f64::EPSILON / 2.0;

/// The most roundings that any term of a marginal goes through in the two passes.
///
/// A term is a product over the whole tree, so the roundings of the upward pass add up over all
/// nodes. Those of the downward pass add up along one path.
pub(super) fn roundings(
    circuit: &Circuit,
    length: impl Fn(usize) -> u32,
    below: &mut Vec<(f64, f64)>,
) -> f64 {
    // By node: its longest polynomial, and the most roundings on a path down from it.
    below.clear();
    let mut upward = 0.0;
    for node in &circuit.nodes {
        let (mut longest, mut most_pairs) = (0, 0);
        for state in node.states.range() {
            longest = longest.max(length(state));
            most_pairs = most_pairs.max(circuit.pair_starts[state + 1] - circuit.pair_starts[state]);
        }
        let path = match node.kind {
            // A leaf's weight is rounded twice as it is read, and once for each factor of the fugacity.
            NodeKind::Leaf { first, .. } => {
                upward += f64::from(2 + circuit.fillings[(first + node.states.len - 1) as usize]);
                f64::from(node.states.len + 2)
            }
            NodeKind::Join(children) => {
                let [(left_len, left_path), (right_len, right_path)] = children.map(|it| below[it as usize]);
                let [left, right] = children.map(|it| f64::from(circuit.nodes[it as usize].states.len));
                let overlap = left_len.min(right_len);
                upward += f64::from(most_pairs) * overlap;
                // A state is in at most one pair with each state of its sibling.
                (left_path + right * overlap).max(right_path + left * overlap) + left_len.max(right_len) + 3.0
            }
        };
        below.push((longest.into(), path));
    }
    upward + below.last().map_or(0.0, |&(root_len, path)| root_len + path)
}

/// The relative error of so many roundings.
pub(super) fn relative(roundings: f64) -> f64 {
    roundings * UNIT / (1.0 - roundings * UNIT).max(0.0)
}

/// How far `a / (a + b)` can be from the truth, where `a` and `b` have been through `roundings`
/// roundings, and trimming has lost at most the share `lost` of their sum.
pub(super) fn error_bound(roundings: f64, lost: f64) -> f64 {
    let relative = relative(roundings);
    // The ratio p moves by at most 2 p (1 - p) times the relative error. The last factor covers
    // the rounding of this very formula.
    (relative / (2.0 * (1.0 - relative).max(0.0)) + 3.0 * UNIT + lost) * 1.001
}
