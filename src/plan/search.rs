//! Looking for a better tree for an expensive component.
//!
//! Annealing mends a tree's details but rarely its overall shape, and a fresh greedy tree with random
//! handicaps does the opposite. Each round tries both, with twice the effort of the one before.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::cost::{Cost, CostModel};
use super::greedy::{Greedy, Style};
use super::price::{MOVE_NANOSECONDS, repeats};
use super::tree::Tree;
use crate::budget::Limit;
use crate::context::Context;
use crate::deduce::Network;
use crate::threads;

/// The share of a short count's estimated time that the search may take. A longer one gets less.
const PLANNING_SHARE: f64 = 0.2;
pub(crate) const MOST_MOVES: f64 = 4e7;
/// A greedy tree takes about as long as this many moves for each group.
const GREEDY_MOVES: usize = 3;
/// So many greedy trees are grown side by side, which bounds their memory.
const TREES_AT_ONCE: usize = 32;
/// Rounds gain less and less, so a plan that still needs so many bytes after the first few will never fit anywhere.
const HOPELESS_BYTES: f64 = 2e13;
/// Nor will one end in time that, a few rounds later, is still priced at so many times the limit.
const HOPELESS_WORK: f64 = 100.0;

/// The moves that a plan of this cost is worth. The estimates of long counts run ever higher.
pub(crate) fn moves_worth(Cost { work, .. }: Cost, network: &Network, context: Context) -> f64 {
    let work = work * repeats(network.capacity, context.arithmetic);
    (PLANNING_SHARE * work.min(60.0 * work.sqrt() * work.sqrt().sqrt()) / MOVE_NANOSECONDS).min(MOST_MOVES)
}

/// Improves `best` for as long as that can pay, and for at most so many moves. A limit leaves the best tree so far.
pub(super) fn improve(
    model: &CostModel,
    best: &mut Tree,
    most_moves: f64,
    context: Context,
) -> Result<(), Limit> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(context.seed);
    let (mut spent, mut passes) = (0.0, 8);
    while spent < most_moves {
        let mut own = Xoshiro256PlusPlus::seed_from_u64(random.next_u64());
        let mend = || best.anneal(model, passes, &mut own, context.budget);
        let restart = || restart(model, passes, &mut random, context);
        let (mended, restarted) = threads::join(context.parallel, mend, restart);
        let (rival, restart_moves) = restarted?;
        let moves = (mended? + restart_moves) as f64;
        if rival.cost().score < best.cost().score {
            *best = rival;
        }
        (spent, passes) = (spent + moves, 2 * passes);
        let is_hopeless = passes > 200 && best.cost().bytes > HOPELESS_BYTES
            || passes > 1000 && best.cost().work > HOPELESS_WORK * context.most_nanoseconds;
        if is_hopeless
            || spent + 2.0 * moves > moves_worth(best.cost(), model.network, context).min(most_moves)
        {
            break;
        }
    }
    Ok(())
}

/// The best of some greedy trees, briefly annealed, and the moves that this was worth.
fn restart(
    model: &CostModel,
    passes: usize,
    random: &mut Xoshiro256PlusPlus,
    Context { budget, parallel, .. }: Context,
) -> Result<(Tree, usize), Limit> {
    let (trees, component) = (2 + passes / 32, model.component);
    let mut spreads = [0.3, 1.0, 0.1, 2.0].into_iter().cycle().take(trees).peekable();
    let (mut best, mut least) = (Vec::new(), f64::INFINITY);
    while spreads.peek().is_some() {
        // The handicaps are drawn in turn, so that the trees are the same on any number of threads.
        let handicaps = spreads.by_ref().take(TREES_AT_ONCE).map(|spread| {
            let handicap = |_| 1.0 + spread * f64::from(random.next_u32()) / f64::from(u32::MAX);
            component.clues.clone().map(handicap).collect()
        });
        let grow = |handicaps| {
            let (mut greedy, mut joins) = (Greedy::default(), Vec::new());
            (greedy.style, greedy.handicaps) = (Style::Fronts, handicaps);
            let score = greedy.plan(model, &mut joins, budget)?.score;
            budget.check().map(|()| (score, joins))
        };
        for (score, joins) in threads::try_map(parallel, handicaps, grow)? {
            if score < least || best.is_empty() {
                (least, best) = (score, joins);
            }
        }
    }
    let mut tree = Tree::new(model, &best);
    let moves = tree.anneal(model, passes, random, budget)?;
    Ok((tree, moves + trees * GREEDY_MOVES * component.groups.len()))
}
