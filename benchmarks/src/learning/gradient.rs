//! The model's weights, as fitting sees them.

use std::array::from_fn;

use mineproof::play::tuning::{Activity, Branch, Model, OUTPUT, SECOND, WeightRow, dot};

/// A model that scales every prior alike, and so scores a guess by the chance of surviving two clicks.
pub fn unfitted() -> Model {
    Model(Box::new(from_fn(|_| from_fn(|_| 0.0))))
}

/// What `src/play/best/weights.txt` would hold for this model.
pub fn text(model: &Model) -> String {
    model.0.iter().map(|row| row.map(|weight| format!("{weight:.5}")).join(" ") + "\n").collect()
}

/// Adds `factor` times the gradient of a branch's value to `gradient`.
pub fn add(model: &Model, branch: &Branch, activity: &Activity, factor: f32, gradient: &mut Model) {
    let (Some(features), (first, second, output)) = (&branch.features, activity) else {
        return;
    };
    let slope = factor * branch.prior * output * (1.0 - output);
    add_multiple(&mut gradient.0[OUTPUT], second, slope);
    gradient.0[OUTPUT + 1][0] += slope;
    let upper: WeightRow = from_fn(|unit| slope * model.0[OUTPUT][unit] * steepness(second[unit]));
    add_outer_product(&mut gradient.0[SECOND..OUTPUT], first, &upper);
    let lower = from_fn(|unit| dot(&model.0[SECOND + unit], &upper) * steepness(first[unit]));
    add_outer_product(&mut gradient.0[..SECOND], features, &lower);
}

/// A unit's derivative, from its output.
fn steepness(output: f32) -> f32 {
    output * output / (output * output + 0.25)
}

fn add_multiple(sums: &mut WeightRow, row: &WeightRow, factor: f32) {
    sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * factor);
}

fn add_outer_product(rows: &mut [WeightRow], inputs: &[f32], slopes: &WeightRow) {
    for (row, &input) in rows.iter_mut().zip(inputs) {
        add_multiple(row, slopes, input);
    }
    add_multiple(&mut rows[inputs.len()], slopes, 1.0);
}
