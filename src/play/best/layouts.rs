//! Listing the layouts of an endgame, or of a region that is cut off from the rest.

use super::counted::CountedPosition;
use crate::budget::Budget;
use crate::memory::reserve;
use crate::problem::NONE;

/// The search takes no more cells than this, since it may recurse once for each.
pub(super) const MOST_CELLS: usize = 1024;
/// Nor more than this, where work is rationed.
const MOST_RATIONED_CELLS: usize = 256;
/// Listing gives up after this many steps for each layout allowed, in case most lead nowhere.
const STEPS_PER_LAYOUT: usize = 64;
/// Larger regions are not worth trying on their own.
const MOST_SEALED_CELLS: usize = 48;

/// Equally likely layouts of some cells.
#[derive(Debug)]
pub(super) struct Layouts {
    pub cells: Vec<usize>,
    /// A row for each layout, with an entry for each cell.
    pub mines: Vec<bool>,
}

impl Layouts {
    pub fn count(&self) -> usize {
        self.mines.len() / self.cells.len()
    }

    /// The position's hidden cells that bear on the game, safe ones included.
    pub fn cells_of(counted: &CountedPosition) -> impl Iterator<Item = usize> {
        let telling = counted.safe.iter().copied().filter(|&cell| counted.rooms[cell].undecided > 0);
        counted.undecided().chain(telling)
    }

    /// Every layout of those, if there are at most `most`. With no `budget`, the steps are rationed.
    pub fn of_position(counted: &CountedPosition, most: usize, budget: Option<&Budget>) -> Option<Self> {
        let total = counted.mines.map_or(Total::Any, Total::Exactly);
        Lister::list(counted, Self::cells_of(counted).collect(), total, most, budget)
    }

    /// The first region that can be played out on its own: no clue and no number can ever link it
    /// to the other cells, and its clues fix how many mines it has.
    pub fn of_sealed_region(counted: &CountedPosition, most: usize) -> Option<Self> {
        let mut seen = vec![false; counted.risks.len()];
        counted.frontier.iter().find_map(|&start| {
            let mut region = Vec::from_iter((!std::mem::replace(&mut seen[start], true)).then_some(start));
            let (mut visited, mut is_sealed) = (0, true);
            while let Some(&cell) = region.get(visited) {
                visited += 1;
                is_sealed &= counted.rooms[cell].interior == 0;
                let clues = counted.around.of(cell).filter(|&other| counted.risks[other].is_nan());
                let linked = clues.chain([cell]).flat_map(|centre| counted.around.of(centre));
                let linked = linked.filter(|&other| counted.places[other] != NONE);
                region.extend(linked.filter(|&other| !std::mem::replace(&mut seen[other], true)));
            }
            let is_candidate = is_sealed && (1..=MOST_SEALED_CELLS).contains(&region.len());
            is_candidate.then(|| Lister::list(counted, region, Total::Same, most, None)).flatten()
        })
    }
}

#[derive(Clone, Copy)]
enum Total {
    Any,
    Exactly(usize),
    /// Listing fails unless every layout has as many mines as the first.
    Same,
}

struct Lister<'a> {
    layouts: Layouts,
    /// By cell: its clues. The first cells are undecided, and the rest safe.
    clues_of: Vec<Vec<usize>>,
    /// By clue: the mines and the empty cells that it still needs.
    needs: Vec<[usize; 2]>,
    row: Vec<bool>,
    total: Total,
    most: usize,
    steps_left: usize,
    /// If there is one, it takes the place of the limit on steps.
    budget: Option<&'a Budget>,
}

impl<'a> Lister<'a> {
    fn list(
        counted: &CountedPosition,
        mut cells: Vec<usize>,
        total: Total,
        most: usize,
        budget: Option<&'a Budget>,
    ) -> Option<Layouts> {
        if cells.is_empty() || budget.is_none() && cells.len() > MOST_RATIONED_CELLS {
            return None;
        }
        // Clue by clue, so that dead ends show early.
        let clues_of = |cell: usize| {
            let clues = counted.all_clues().enumerate();
            clues.filter(move |(_, (places, _))| places.contains(&counted.places[cell])).map(|(clue, _)| clue)
        };
        cells.sort_by_cached_key(|&cell| {
            (!counted.is_undecided(cell), clues_of(cell).next().unwrap_or(usize::MAX))
        });
        let undecided = cells.iter().filter(|&&cell| counted.is_undecided(cell));
        let mut needs: Vec<_> =
            counted.all_clues().map(|(places, mines)| [places.len() - mines, mines]).collect();
        let mut clues_of: Vec<Vec<usize>> = undecided.map(|&cell| clues_of(cell).collect()).collect();
        if let Total::Exactly(mines) = total {
            needs.push([clues_of.len() - mines, mines]);
            clues_of.iter_mut().for_each(|clues| clues.push(needs.len() - 1));
        }
        let (row, layouts) = (vec![false; cells.len()], Layouts { cells, mines: Vec::new() });
        let steps_left = budget.map_or_else(|| (most + 1) * STEPS_PER_LAYOUT.max(row.len()), |_| 0);
        let mut lister = Self { layouts, clues_of, needs, row, total, most, steps_left, budget };
        lister.fill(0)?;
        Some(lister.layouts)
    }

    fn fill(&mut self, at: usize) -> Option<()> {
        self.steps_left =
            self.steps_left.checked_sub(1).or_else(|| self.budget?.check().ok().map(|()| 1 << 16))?;
        if at == self.clues_of.len() {
            let mines = |row: &[bool]| row.iter().filter(|&&mine| mine).count();
            let first =
                self.layouts.mines.get(..self.row.len()).filter(|_| matches!(self.total, Total::Same));
            let varies = first.is_some_and(|first| mines(first) != mines(&self.row));
            reserve(&mut self.layouts.mines, self.row.len()).ok()?;
            self.layouts.mines.extend(&self.row);
            return (!varies && self.layouts.mines.len() <= self.most * self.row.len()).then_some(());
        }
        for value in 0..2 {
            if self.clues_of[at].iter().all(|&clue| self.needs[clue][value] > 0) {
                self.row[at] = value == 1;
                self.clues_of[at].iter().for_each(|&clue| self.needs[clue][value] -= 1);
                self.fill(at + 1)?;
                self.clues_of[at].iter().for_each(|&clue| self.needs[clue][value] += 1);
            }
        }
        Some(())
    }
}
