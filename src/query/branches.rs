//! Every answer to "how many of these cells are mines?", each with all its probabilities, from one circuit.
//!
//! The question becomes a clue with slack: the asked cells, and as many spare ones, hold that many
//! mines between them. A second set of spare cells mirrors the first, which keeps the total the
//! same. Each lane of a vector of floats then admits one value of the slack, so one evaluation
//! gives the weight and the probabilities of eight answers. It serves play, so it is for small
//! counts, and its floats carry no error bound.

use std::array::from_fn;

use super::{Piece, Question};
use crate::budget::Limit;
use crate::context::Context;
use crate::deduce::Network;
use crate::eval::{
    Count, Filling, Job, Lanes, Meter, Numbers, PLAIN_WEIGHT, Passes, Ring, Wanted, Ways, Window, binomial,
};
use crate::problem::{Prior, Problem, Value};

const LANES: usize = 8;
/// Counts over this many cells cannot overflow.
const MOST_CELLS: usize = 900;

/// What a problem leaves out.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Surroundings {
    /// Further cells under no clue, which the problem's total covers too.
    pub interior: u32,
    /// Weights are numbers of layouts divided by e to this power.
    pub scale: f64,
}

/// One possible answer.
#[derive(Debug)]
pub(crate) struct Branch {
    pub mines: usize,
    pub weight: f64,
    /// By cell of the problem, given this answer; exactly 0 where no layout has a mine.
    pub risks: Vec<f64>,
    pub interior_risk: f64,
}

/// The question, with its buffers.
#[derive(Debug, Default)]
pub(crate) struct Branches {
    around: Surroundings,
    /// The first spare cell and the number of asked cells, unless only the weight is wanted.
    slack: Option<(usize, usize)>,
    pub found: Vec<Branch>,
    lanes: Numbers<[f64; LANES]>,
    floats: Numbers<[f64; 1]>,
}

/// The natural logarithm of `C(n, k)`, the same on every platform.
pub(crate) fn ln_binomial(n: usize, k: usize) -> f64 {
    let ln_factorial = |n: usize| libm::lgamma(n as f64 + 1.0);
    ln_factorial(n) - ln_factorial(k) - ln_factorial(n - k)
}

impl Branches {
    /// Puts the question into a problem with a total, unless that is too large. At most eight cells are `asked`; with
    /// `None`, the one branch has only the weight of the problem.
    pub fn pose(
        &mut self,
        problem: &mut Problem,
        asked: Option<&[usize]>,
        around: Surroundings,
    ) -> Option<()> {
        (self.around, self.slack) = (around, asked.map(|asked| (problem.cell_count(), asked.len())));
        self.found.clear();
        if let (Some(asked), Some((spare, size))) = (asked, self.slack) {
            problem.values.resize(spare + 2 * size, Value::Unknown);
            problem.push_clue(asked.iter().copied().chain(spare..spare + size), size);
            problem.push_clue(spare..spare + 2 * size, size);
            problem.prior = Prior::Total(problem.prior.total()? + size);
        }
        (problem.cell_count() <= MOST_CELLS).then_some(())
    }

    fn push(
        &mut self,
        network: &Network,
        spare: usize,
        (mines, ways): (usize, f64),
        result: impl Fn(usize) -> f64,
    ) {
        let share = |at: usize| result(at + 1) / (result(at) + result(at + 1));
        let interior_risk = if network.interior + self.around.interior > 0 { share(1) } else { 0.0 };
        let risk = |value: &Value| value.known().map_or(interior_risk, |mine| u8::from(mine).into());
        let mut risks = Vec::from_iter(network.values.iter().map(risk));
        network.cells.iter().for_each(|&(cell, group)| risks[cell as usize] = share(3 + 2 * group as usize));
        risks.truncate(spare);
        self.found.push(Branch { mines, weight: result(0) / (ways * ways), risks, interior_risk });
    }
}

impl Question for Branches {
    /// Looking ahead is not worth that much time.
    fn expect_slices(&mut self, _: &Network) -> Result<(), Limit> {
        Err(Limit::Memory)
    }

    fn ask(
        &mut self,
        Piece { network, circuit, .. }: &mut Piece,
        Context { budget, .. }: Context,
    ) -> Result<(), Limit> {
        budget.require(circuit.bytes_with(size_of::<[f64; LANES]>()))?;
        let Some(left) = network.total.and_then(|it| (it as u32).checked_sub(network.known_mines)) else {
            return Ok(());
        };
        let window = Window::new(circuit.mines(), left, network.interior + self.around.interior);
        let Some(most) = window.inside().next() else { return Ok(()) };
        let first = libm::exp(ln_binomial(window.interior as usize, most as usize) - self.around.scale);
        let weights = Vec::from_iter(window.shares(1.0, most).into_iter().map(|share| share * first));
        if !weights.iter().all(|&weight| weight > PLAIN_WEIGHT && weight.is_finite()) {
            return Err(Limit::Method);
        }
        let (ways, meter) = (Ways::new(network, false, budget)?, Meter::new(budget, false, 0));
        let wanted = if self.slack.is_some() { Wanted::Shares } else { Wanted::Weights };
        let job = Job { network, circuit, ways: &ways, nodes: circuit.all_nodes(), window, wanted };
        let Some((spare, size)) = self.slack else {
            let [weight] = job.run(
                (&Lanes::<1>, &meter),
                (weights.iter().map(|&it| [it]).collect(), 0),
                &mut self.floats,
            )?[0];
            self.found.push(Branch { mines: 0, weight, risks: Vec::new(), interior_risk: 0.0 });
            return Ok(());
        };
        let slack = network.cells.iter().find(|it| it.0 as usize == spare).map(|it| it.1 as usize);
        // Deduction may have settled the spare cells, all alike.
        let (least, most) = match network.values.get(spare).and_then(|value| value.known()) {
            Some(mine) => (usize::from(mine) * size, usize::from(mine) * size),
            None => (0, size),
        };
        let (ring, passes) =
            (&Lanes::<LANES>, Passes::<_, false>::new(&Lanes::<LANES>, circuit, &job.nodes, &meter));
        let rows = job.rows(ring, &job.window, weights.iter().map(|&it| [it; LANES]).collect());
        for last in (least..=most).rev().step_by(LANES) {
            // Each lane has `last - lane` mines of slack.
            let lift = |count: Count, it: Filling| match ring.lift(count) {
                all if Some(it.group) == slack => {
                    from_fn(|lane| if it.mines as usize + lane == last { all[lane] } else { 0.0 })
                }
                all => all,
            };
            job.up(&passes, &lift, &mut self.lanes.values)?;
            let results = job.results(&passes, (&rows, 0), &lift, &mut self.lanes)?;
            for lane in (0..LANES.min(last - least + 1)).filter(|&lane| results[0][lane] > 0.0) {
                let ways = binomial::small(size as u32, (last - lane) as u32).into();
                self.push(network, spare, (size + lane - last, ways), |at| results[at][lane]);
            }
        }
        Ok(())
    }
}
