//! Listing the layouts of an endgame.

use super::counted::CountedPosition;
use crate::budget::Limit;

/// The position's hidden cells that bear on the game. The undecided ones come first, and clue by clue, so that
/// dead ends show early in the listing.
pub(super) fn cells_in_play(counted: &CountedPosition) -> Vec<usize> {
    let mut cells = Vec::from_iter(counted.undecided());
    cells.sort_by_cached_key(|&cell| clues_of(counted, cell).next().unwrap_or(usize::MAX));
    cells.extend(counted.safe.iter().filter(|&&cell| counted.rooms[cell].undecided > 0));
    cells
}

fn clues_of(counted: &CountedPosition, cell: usize) -> impl Iterator<Item = usize> {
    let clues = counted.all_clues().enumerate();
    clues.filter(move |(_, (places, _))| places.contains(&counted.places[cell])).map(|(clue, _)| clue)
}

/// Calls `step` at each step of the listing, with the places in `cells` of the mines if it has come to a layout.
pub(super) fn list(counted: &CountedPosition, cells: &[usize], step: &mut Step) -> Result<(), Limit> {
    let (cells, mut needs) = (&cells[..counted.undecided_count()], Vec::new());
    needs.extend(counted.all_clues().map(|(places, mines)| [places.len() - mines, mines]));
    let total = counted.mines.map(|_| needs.len());
    needs.extend(counted.mines.map(|mines| [cells.len() - mines, mines]));
    let clues = Vec::from_iter(cells.iter().map(|&cell| clues_of(counted, cell).chain(total).collect()));
    fill(&clues, 0, &mut needs, &mut Vec::new(), step)
}

type Step<'a> = dyn FnMut(Option<&[usize]>) -> Result<(), Limit> + 'a;

/// `clues` are by cell. `needs` has, by clue, the empty cells and the mines that it still needs.
fn fill(
    clues: &[Vec<usize>],
    at: usize,
    needs: &mut [[usize; 2]],
    mines: &mut Vec<usize>,
    step: &mut Step,
) -> Result<(), Limit> {
    let Some(own) = clues.get(at) else { return step(Some(mines)) };
    step(None)?;
    for value in 0..2 {
        if own.iter().all(|&clue| needs[clue][value] > 0) {
            mines.extend((value == 1).then_some(at));
            own.iter().for_each(|&clue| needs[clue][value] -= 1);
            fill(clues, at + 1, needs, mines, step)?;
            own.iter().for_each(|&clue| needs[clue][value] += 1);
            mines.truncate(mines.len() - value);
        }
    }
    Ok(())
}
