//! 50/50s: cells whose mines can swap places without changing any number that can ever be seen.
//!
//! Of two layouts that differ by such a swap, no player wins more than one. So a 50/50 that is
//! certain is best taken at once.

use super::counted::CountedPosition;
use crate::analysis::{Options, Scope};
use crate::board::Position;
use crate::context::Arithmetic;
use crate::error::Result;
use crate::problem::Problem;

/// Cells that are mines together (1), and cells that are mines exactly when those are not (-1).
type Chain = Vec<(usize, i32)>;

fn is_half(counted: &CountedPosition, cell: usize) -> bool {
    (counted.risks[cell] - 0.5).abs() < 1e-6
}

/// Sets of cells that are certain to form a 50/50, whatever is opened elsewhere. Only those that clues
/// of two cells hold together are found, which takes no count.
pub(super) fn unavoidable(counted: &CountedPosition) -> Vec<Vec<usize>> {
    let mut links: Vec<[usize; 2]> = counted
        .all_clues()
        .filter(|&(places, mines)| {
            places.len() == 2 && mines == 1 && is_half(counted, counted.frontier[places[0] as usize])
        })
        .map(|(places, _)| [0, 1].map(|at| counted.frontier[places[at] as usize]))
        .collect();
    let mut found = Vec::new();
    while let Some([first, second]) = links.pop() {
        // Linked cells alternate, so each is on the side of the first (1) or of the second (-1).
        let mut chain = vec![(first, 1), (second, -1)];
        let mut visited = 0;
        while let Some(&(cell, side)) = chain.get(visited) {
            visited += 1;
            for link in links.extract_if(.., |link| link.contains(&cell)) {
                let other = link[0] + link[1] - cell;
                if chain.iter().all(|&(known, _)| known != other) {
                    chain.push((other, -side));
                }
            }
        }
        found.extend(if_unseen(counted, chain));
    }
    found
}

/// Those, and the 50/50s that only the total or larger clues hold together. Each suspect cell is counted
/// as a mine and as safe; what is then forced both ways is its chain.
pub(super) fn all(
    position: &Position,
    counted: &CountedPosition,
    limits: &Options,
) -> Result<Vec<Vec<usize>>> {
    const MOST_SUSPECTS: usize = 16;
    let options = Options { scope: Scope::Probabilities, arithmetic: Arithmetic::Float, ..limits.clone() };
    // A neighbour is blind to the swap only if it takes part, or touches a cell that swaps the other way.
    let may_be_blind = |witness: usize| {
        counted.risks[witness] == 1.0
            || is_half(counted, witness)
            || counted.around.of(witness).filter(|&other| is_half(counted, other)).count() >= 2
    };
    let is_suspect = |&cell: &usize| is_half(counted, cell) && counted.around.of(cell).all(may_be_blind);
    let mut found = unavoidable(counted);
    let mut suspects: Vec<usize> = counted.undecided().filter(is_suspect).collect();
    suspects.retain(|cell| !found.iter().any(|cells| cells.contains(cell)));
    for _ in 0..MOST_SUSPECTS {
        let Some(cell) = suspects.pop().filter(|_| options.budget().check().is_ok()) else { break };
        let forced_if = |mine: bool| -> Result<Vec<(usize, bool)>> {
            let mut problem = Problem::of(position, &options)?;
            problem.give(cell, mine)?;
            let compiled = problem.compile(&options)?;
            Ok(compiled
                .forced()
                .filter(|forced| counted.is_undecided(forced.0))
                .map(|(cell, mines)| (cell, mines > 0))
                .collect())
        };
        let (if_mine, if_safe) = (forced_if(true)?, forced_if(false)?);
        let linked =
            if_mine.into_iter().filter(|&(other, mine)| if_safe.binary_search(&(other, !mine)).is_ok());
        let chain: Chain =
            linked.chain([(cell, true)]).map(|(other, mine)| (other, if mine { 1 } else { -1 })).collect();
        suspects.retain(|&other| chain.iter().all(|link| link.0 != other));
        found.extend(if_unseen(counted, chain));
    }
    Ok(found)
}

/// The chain's cells in order, if neither the total nor a number on any other cell can show its swap.
fn if_unseen(counted: &CountedPosition, mut chain: Chain) -> Option<Vec<usize>> {
    chain.sort_unstable();
    let side = |cell: usize| chain.binary_search_by_key(&cell, |link| link.0).map_or(0, |at| chain[at].1);
    let sees_no_swap = |witness: usize| {
        counted.risks[witness] == 1.0
            || side(witness) != 0
            || counted.around.of(witness).map(side).sum::<i32>() == 0
    };
    let is_unseen = chain.iter().map(|link| link.1).sum::<i32>() == 0
        && chain.iter().flat_map(|link| counted.around.of(link.0)).all(sees_no_swap);
    is_unseen.then(|| chain.iter().map(|link| link.0).collect())
}
