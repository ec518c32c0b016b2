//! Drawing layouts where there is no count, each with an importance weight.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{components, estimate};
use crate::board::Grid;
use crate::deduce::{Facts, Halt};
use crate::estimate::{EstimateOptions, NoEstimate, Proposal};
use crate::options::Options;
use crate::problem::Problem;

pub(crate) struct WeightedSampler {
    /// With every cell that was proved.
    problem: Problem,
    /// The others, in the proposal's order.
    cells: Vec<usize>,
    proposal: Proposal,
}

impl WeightedSampler {
    /// For a position on `grid` whose layouts are equally likely. `None` if no layout fits.
    pub fn new(problem: &Problem, grid: Grid, options: &Options) -> Result<Option<Self>, NoEstimate> {
        let (mut facts, budget) = (Facts::of(problem), &options.budget());
        match facts.prove_all(&budget.keeping_back(|left| left / 2)) {
            Err(Halt::Contradiction | Halt::RefutedTotal) => return Ok(None),
            _ if facts.is_consistent() => {}
            Err(Halt::Limit(limit)) => return Err(limit.into()),
            Ok(()) => return Err(NoEstimate::NoLayout),
        }
        let rest = components::simplified(&facts.problem).map_err(|_| NoEstimate::NoLayout)?;
        let ((local, cells), mut problem) = (estimate::placed(&rest, grid), facts.problem);
        problem.values = rest.values;
        let mines = problem.values.iter().filter(|value| value.is_mine()).count();
        let aim = EstimateOptions { target: options.estimate_error, parallel: options.parallel, budget };
        let proposal = Proposal::new(&local, problem.prior.total().map(|total| total - mines), aim)?;
        // Later draws have no limit, so a first one must show that they come in time.
        let (sampler, mut random) = (Self { problem, cells, proposal }, ChaCha8Rng::seed_from_u64(0));
        while sampler.try_draw(&mut random).is_none() {
            budget.check()?;
        }
        Ok(Some(sampler))
    }

    /// The mines on every cell, and the logarithm of their weight: one over the chance of a try giving them.
    pub fn try_draw(&self, random: &mut impl Rng) -> Option<(Vec<bool>, f64)> {
        let (drawn, log_weight) = self.proposal.try_draw(random)?;
        let mut mines = Vec::from_iter(self.problem.values.iter().map(|value| value.is_mine()));
        self.cells.iter().zip(drawn).for_each(|(&cell, mine)| mines[cell] = mine);
        self.problem.is_fitted_by(&mines).then_some((mines, log_weight))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Estimation, Position, analyze};

    /// The variables `BOARD` and `DRAWS` choose a wide board and a longer run.
    #[test]
    fn importance_sampling_agrees_with_the_estimate() {
        let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/data/lattice.mine");
        let text = std::fs::read_to_string(std::env::var("BOARD").unwrap_or(sample.into())).unwrap();
        let draws = std::env::var("DRAWS").map_or(300, |draws| draws.parse().unwrap());
        let position: Position = text.parse().unwrap();
        let options = Options {
            estimate: Estimation::Always,
            estimate_error: 1.0 / draws as f64,
            ..Options::default()
        };
        for position in [position.clone().with_mines(None), position] {
            let found = analyze(&position, &options).unwrap();
            let (estimated, stated) = (found.log_layouts().unwrap(), found.estimated_error().unwrap());
            let problem = Problem::of(&position, &options).unwrap();
            let sampler = WeightedSampler::new(&problem, position.grid(), &options).unwrap().unwrap();
            let random = &mut ChaCha8Rng::seed_from_u64(1);
            let weights = Vec::from_iter(
                (0..draws).filter_map(|_| Some((sampler.try_draw(random)?.1 - estimated).exp())),
            );
            let moment = |power| weights.iter().map(|it| it.powi(power)).sum::<f64>() / draws as f64;
            let (gap, noise) =
                (moment(1).ln(), ((moment(2) / moment(1).powi(2) - 1.0) / draws as f64).sqrt());
            println!(
                "total {:?}: estimated {estimated:.6}, sampled {:.6} +/- {noise:.1e}",
                position.mines(),
                estimated + gap
            );
            assert!(noise < if position.mines().is_some() { 0.5 } else { 0.02 });
            assert!(gap.abs() <= stated + 4.0 * noise);
        }
    }
}
