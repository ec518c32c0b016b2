//! Places where a picture repeats at the same distance across and down.

use std::ops::RangeInclusive;

use super::edges::{Edges, REACH};

/// Windows are `BLOCKS` blocks of `BLOCK` pixels on a side, and start at every block.
const BLOCK: usize = 16;
const BLOCKS: usize = 4;
pub(super) const WINDOW: usize = BLOCK * BLOCKS;
/// The cell sizes that are sought at one scale. Larger cells are found in a halved picture.
const PITCHES: RangeInclusive<usize> = 10..=23;
/// Steps are capped, so that faint grid lines weigh as much as black digits.
const STRONG_STEP: u8 = 24;
const LEAST_CORRELATION: f32 = 0.35;

/// A window that may lie on a board.
pub(super) struct Seed {
    corner: [usize; 2],
    pub pitch: [f32; 2],
    score: f32,
}

impl Seed {
    /// The grid line of an axis that is nearest to the window's middle.
    pub fn line(&self, edges: &Edges, axis: usize) -> f32 {
        let (start, other) = (self.corner[axis], self.corner[1 - axis]);
        let steps: Vec<f32> =
            (start..start + WINDOW).map(|at| edges.long_step(axis, at, other..other + WINDOW)).collect();
        let pitch = self.pitch[axis];
        let support = |line: usize| -> f32 {
            let near = |at: usize| {
                let cells = (at as f32 + 0.5 - line as f32) / pitch;
                (1.0 - ((cells - cells.round()) / (1.25 * REACH)).powi(2)).max(0.0)
            };
            steps.iter().enumerate().map(|(at, step)| step * near(at)).sum()
        };
        let half = (pitch / 2.0).ceil() as usize;
        let lines = (WINDOW / 2 - half..WINDOW / 2 + half).map(|line| (line, support(line)));
        (start + lines.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |best| best.0)) as f32
    }

    pub fn middle(&self) -> [f32; 2] {
        self.corner.map(|start| (start + WINDOW / 2) as f32)
    }
}

/// Every window that repeats, the most regular first.
pub(super) fn find(edges: &Edges) -> Vec<Seed> {
    let bands = [0, 1].map(|axis| band_profiles(edges, axis));
    let starts = |axis: usize| 0..(edges.size(axis) / BLOCK + 1).saturating_sub(BLOCKS);
    let blocks = starts(1).take_while(|_| edges.has_time()).flat_map(|y| starts(0).map(move |x| [x, y]));
    let mut seeds: Vec<Seed> = blocks.filter_map(|block| seed_at(&bands, block)).collect();
    seeds.sort_by(|a, b| b.score.total_cmp(&a.score));
    seeds
}

/// For each band one block wide, the sum of its steps at each coordinate of `axis`.
fn band_profiles(edges: &Edges, axis: usize) -> Vec<Vec<u16>> {
    let profile = |band: usize| {
        let along = (band * BLOCK..(band + 1) * BLOCK).step_by(2);
        let sum = |at| {
            along.clone().map(|along| u16::from(edges.step(axis, at, along).min(STRONG_STEP))).sum::<u16>()
        };
        (0..edges.size(axis)).map(sum).collect()
    };
    (0..edges.size(1 - axis) / BLOCK).take_while(|_| edges.has_time()).map(profile).collect()
}

fn seed_at(bands: &[Vec<Vec<u16>>; 2], block: [usize; 2]) -> Option<Seed> {
    let repeat = |axis: usize| {
        let mut profile = [0.0; WINDOW];
        for band in &bands[axis][block[1 - axis]..][..BLOCKS] {
            for (sum, &step) in profile.iter_mut().zip(&band[block[axis] * BLOCK..]) {
                *sum += f32::from(step);
            }
        }
        period(&profile)
    };
    let ((across, first), (down, second)) = (repeat(0)?, repeat(1)?);
    let is_square = across.max(down) < 1.25 * across.min(down);
    is_square.then(|| Seed {
        corner: block.map(|b| b * BLOCK),
        pitch: [across, down],
        score: first.min(second),
    })
}

/// The shortest distance at which a profile repeats well, and its correlation there.
fn period(profile: &[f32; WINDOW]) -> Option<(f32, f32)> {
    const LEAST_SPREAD: f32 = 16.0;
    let mut smooth: Vec<f32> = profile.windows(3).map(|p| (p[0] + 2.0 * p[1] + p[2]) / 4.0).collect();
    let mean = smooth.iter().sum::<f32>() / smooth.len() as f32;
    smooth.iter_mut().for_each(|value| *value -= mean);
    let covariance = |lag: usize| {
        smooth.iter().zip(&smooth[lag..]).map(|(a, b)| a * b).sum::<f32>() / (smooth.len() - lag) as f32
    };
    let variance = covariance(0);
    if variance < LEAST_SPREAD.powi(2) {
        return None;
    }
    let correlations: Vec<f32> =
        (PITCHES.start() - 1..=PITCHES.end() + 1).map(|lag| covariance(lag) / variance).collect();
    let peaks = || correlations.windows(3).zip(PITCHES).filter(|(c, _)| c[1] > c[0] && c[1] >= c[2]);
    let best = peaks().map(|(c, _)| c[1]).fold(0.0, f32::max);
    let (c, lag) = peaks().find(|(c, _)| c[1] >= LEAST_CORRELATION.max(0.8 * best))?;
    Some((lag as f32 + (c[2] - c[0]) / (2.0 * (2.0 * c[1] - c[0] - c[2])), c[1]))
}
