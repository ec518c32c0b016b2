use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const CELLS: usize = 10;

/// A few clues that some layout fits.
fn planted(seed: u64) -> Problem {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (mut problem, layout) = (Problem::blank(CELLS, Prior::Uniform), random.random::<u32>());
    for _ in 0..6 {
        let cells: Vec<usize> = (0..CELLS).filter(|_| random.random_ratio(2, 5)).collect();
        problem.push_clue(cells.clone(), cells.iter().filter(|&cell| layout >> cell & 1 == 1).count());
    }
    problem
}

/// Each clue's open cells, in order, and what it needs of them.
fn open_clues(system: &System) -> Vec<(Vec<usize>, i32)> {
    let clue = |clue| {
        let mut cells: Vec<usize> = system.members(clue).iter().map(|&it| system.cell(it)).collect();
        cells.sort_unstable();
        (cells, system.need(clue))
    };
    system.clues().map(clue).collect()
}

fn layouts(values: &[Value], clues: &[(Vec<usize>, i32)]) -> Vec<u32> {
    let fits = |&layout: &u32| {
        let is_mine = |cell: usize| layout >> cell & 1 == 1;
        (0..CELLS).all(|cell| values[cell].known().is_none_or(|mine| mine == is_mine(cell)))
            && clues
                .iter()
                .all(|(cells, need)| cells.iter().filter(|&&it| is_mine(it)).count() as i32 == *need)
    };
    (0..1 << CELLS).filter(fits).collect()
}

#[test]
fn propagation_and_pairs_keep_the_layouts() {
    for problem in (0..100).map(planted) {
        let clue = |clue| (problem.unknown_cells(clue).collect(), problem.mines_needed(clue) as i32);
        let stated: Vec<_> = (0..problem.clue_count()).map(clue).collect();
        let mut system = System::default();
        system.load(&problem).and_then(|()| system.simplify_pairs()).unwrap();
        assert_eq!(layouts(&system.values, &open_clues(&system)), layouts(&problem.values, &stated));
    }
}

#[test]
fn undoing_restores_the_system_even_after_a_contradiction() {
    let mut contradictions = 0;
    for problem in (0..100).map(planted) {
        let mut system = System::default();
        system.load(&problem).unwrap();
        let (before, depth) = ((system.values.clone(), open_clues(&system)), system.depth());
        for (cell, mine) in (0..CELLS).flat_map(|cell| [(cell, false), (cell, true)]) {
            let Some(variable) = system.variable(cell) else { continue };
            system.assign(variable, Value::given(mine));
            contradictions += usize::from(system.propagate(Value::single).is_err());
            system.undo_to(depth);
            assert_eq!((system.values.clone(), open_clues(&system)), before);
        }
    }
    assert!(contradictions > 20, "{contradictions}");
}

#[test]
fn cells_under_the_same_clues_are_a_group_and_unlinked_clues_are_components() {
    let mut problem = Problem::blank(CELLS, Prior::Uniform);
    [(0..4, 2), (7..9, 1), (2..6, 1)].into_iter().for_each(|(cells, mines)| problem.push_clue(cells, mines));
    let (mut grouper, mut network) = (crate::deduce::Grouper::default(), crate::deduce::Network::default());
    grouper.group(&problem, (&[], false), &mut network).unwrap();
    assert_eq!(Vec::from_iter(network.groups.iter().map(|it| it.size)), [2; 4]);
    assert_eq!(Vec::from_iter(network.components.iter().map(|it| it.groups.clone())), [0..3, 3..4]);
    assert_eq!(
        [0, 1, 2].map(|group| (network.groups[group].fewest, network.groups[group].most)),
        [(0, 2), (0, 1), (0, 1)]
    );
    assert_eq!(Links::components(&[0, 1, 2], |clue| problem.unknown_cells(clue)), [vec![0, 2], vec![1]]);
}

#[test]
fn a_core_prefers_early_clues_whatever_the_stride() {
    let cores: [&[usize]; 3] = [&[1, 30], &[0, 7, 8, 21], &[2, 9, 21]];
    for stride in [1, 5, usize::MAX] {
        let mut clues: Vec<usize> = (0..40).collect();
        let refuted =
            |kept: &[usize]| Ok::<_, ()>(cores.iter().any(|core| core.iter().all(|it| kept.contains(it))));
        minimise(&mut clues, stride, refuted).unwrap();
        assert_eq!(clues, cores[1]);
    }
}

#[test]
fn a_problem_refuses_cells_that_it_does_not_have() {
    let mut problem = Problem::new(3, Prior::Uniform).unwrap();
    assert!(problem.add_clue([0, 3], 1).unwrap_err().to_string().contains("no cell 3"));
    assert!(problem.add_clue([1, 1], 1).unwrap_err().to_string().contains("twice"));
    assert!(problem.give(9, true).is_err() && problem.clue_count() == 0);
}
