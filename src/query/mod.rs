//! The questions that a count answers. Each takes a circuit, and gives something that adds up over slices.

mod branches;
mod list;
mod marginals;
mod sample;
mod subtotal;
mod table;
mod totals;
mod walk;

pub(crate) use branches::{Branch, Branches, Surroundings, ln_binomial};
pub(crate) use list::List;
pub(crate) use marginals::{Marginals, Tally};
pub(crate) use sample::{Urn, choose};
pub(crate) use subtotal::Subtotal;
pub(crate) use table::Table;
pub(crate) use totals::{Polynomial, Totals};

use crate::budget::Limit;
use crate::circuit::Circuit;
use crate::context::Context;
use crate::deduce::{Mark, Network};
use crate::eval::{self, FloatBuffers, Job, Product, Sums, Wanted, Ways, Weight};
use crate::plan::{Cut, Plan};
use crate::problem::{Problem, Value};

/// A problem or one slice of it, whose clues some layout fits, with its circuit.
pub(crate) struct Piece<'a> {
    pub problem: &'a Problem,
    pub network: &'a mut Network,
    pub plan: &'a Plan,
    pub circuit: &'a mut Circuit,
    pub floats: &'a mut FloatBuffers,
}

/// A question holds its own answer, which each piece adds to. If no layout fits the clues, there is no piece.
pub(crate) trait Question {
    /// The cells that it must be able to tell from their groups.
    fn marks(&self) -> &[Mark] {
        &[]
    }

    /// A cut that makes the question cheaper, whether or not the whole would fit.
    fn cut(&self, _: &Network, _: &Plan) -> Option<Cut> {
        None
    }

    /// Hears that the pieces will be slices of this network.
    fn expect_slices(&mut self, _: &Network) -> Result<(), Limit> {
        Ok(())
    }

    /// After [`Limit::Memory`] the piece is cut, so nothing of it may have been added.
    fn ask(&mut self, piece: &mut Piece, context: Context) -> Result<(), Limit>;
}

impl Piece<'_> {
    /// Evaluates the circuit by the priors or, unless it `is_weighted`, with every layout weighing one. `None` if no layout
    /// has the total.
    pub fn evaluate(
        &mut self,
        wanted: Wanted,
        is_weighted: bool,
        context: Context,
    ) -> Result<Option<Sums>, Limit> {
        if self.circuit.mines().is_empty() {
            return Ok(None);
        }
        let ways = Ways::new(self.network, is_weighted, context.budget)?;
        let mut sums = eval::evaluate(&Job::new(&ways, self.circuit, wanted), self.floats, context)?;
        if let (Some(sums), true) = (&mut sums, is_weighted) {
            self.weigh_known_cells(&mut sums.common);
        }
        Ok(sums)
    }

    /// Slices differ in which cells they know without counting, so every cell that was not given weighs in.
    fn weigh_known_cells(&self, Product(factors): &mut Product) {
        let Network { values, domains, .. } = &*self.network;
        let is_deduced =
            |value: Value| !matches!(value, Value::Unknown | Value::GivenSafe | Value::GivenMine);
        let mut own = [0; 2];
        for cell in self.problem.cells_with_priors().filter(|&cell| is_deduced(values[cell])) {
            let mines = domains.of(cell, values[cell]).least() as usize;
            factors.push((Weight::Exact(self.problem.cell_prior(cell)[mines].clone()), 1));
            own[mines.min(1)] += 1;
        }
        for (mines, weight) in self.problem.prior.odds().into_iter().flatten().enumerate() {
            let cells =
                values.iter().filter(|&&value| is_deduced(value) && value.is_mine() == (mines > 0)).count();
            factors.push((Weight::Exact(weight), (cells - own[mines]) as u32));
        }
    }
}
