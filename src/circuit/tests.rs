use super::key::{Gate, Key};
use super::slots::Slots;
use super::{Builder, Circuit};
use crate::budget::{Budget, Limit};
use crate::context::Context;
use crate::plan::boundary::Touch;
use crate::plan::{MOST_MOVES, place_of_tree};
use crate::problem::{Prior, Problem};
use crate::solve::Counter;
use crate::solve::tests::problems::{add_lattice, lattice};

fn planned(problem: &Problem, seed: u64) -> Counter {
    let (mut counter, budget) = (Counter::default(), Budget::untimed(1 << 30));
    let context = Context { seed, ..Context::exact(&budget) };
    assert_eq!(counter.sketch(problem, &[], None, context), Ok(true));
    counter.refine(MOST_MOVES, context).map(|()| counter).unwrap()
}

/// The circuit, and the pairs that were found on the way to it.
fn built(
    Counter { network, plan, .. }: &Counter,
    parallel: bool,
    memory: usize,
) -> Result<(Circuit, usize), Limit> {
    let (mut builder, mut circuit, budget) =
        (Builder::default(), Circuit::default(), &Budget::untimed(memory));
    assert!(builder.build(
        network,
        plan,
        &mut circuit,
        Context { parallel, ..Context::exact(budget) },
        &mut |_| Ok(())
    )?);
    Ok((circuit, builder.progress.found))
}

#[test]
fn a_plan_is_a_tree_over_each_component() {
    for (side, seed) in [(3, 0), (7, 1), (11, 2), (13, 3)] {
        let Counter { network, plan, .. } = planned(&lattice(side, seed), seed);
        for (index, component) in network.components.iter().enumerate() {
            let (leaves, joins) = (component.groups.len() as u32, plan.tree(&network, index));
            assert!((leaves..).zip(joins).all(|(node, join)| join.iter().all(|&child| child < node)));
            let mut children = joins.concat();
            children.sort_unstable();
            assert_eq!(children, Vec::from_iter(0..2 * leaves - 2));
        }
    }
}

#[test]
fn a_plan_for_a_lattice_is_about_as_wide_as_a_row_of_clues() {
    let Counter { network, plan, .. } = planned(&lattice(13, 0), 0);
    let width = plan.full_cost(&network).width;
    assert!((4..=9).contains(&width), "{width}");
}

#[test]
fn a_gate_passes_exactly_the_sums_that_its_clues_allow() {
    let mut problem = Problem::blank(12, Prior::Uniform);
    [(0..8, 3), (4..12, 5)].into_iter().for_each(|(cells, mines)| problem.push_clue(cells, mines));
    let (Counter { network, plan, .. }, mut slots) = (planned(&problem, 0), Slots::default());
    slots.assign(&network, &network.components[0], &plan.joins);
    // The first clue closes on 3 mines. The second has two cells to come, so it needs from 3 to 5 by now.
    let gate = Gate::new(&network, &slots, &[Touch { clue: 0, inside: 8 }, Touch { clue: 1, inside: 6 }]);
    let key = |first: u64, second: u64| [first << slots.place(0).1 | second << slots.place(1).1];
    let keys = || (0..=3).flat_map(|first| (0..=5).map(move |second| (first, second)));
    for ((a, b), (c, d)) in keys().flat_map(|left| keys().map(move |right| (left, right))) {
        let (joined, fits) = gate.join(&key(a, b), &key(c, d));
        assert_eq!(fits, a + c == 3 && (3..=5).contains(&(b + d)));
        assert!(!fits || joined == key(0, b + d));
        assert!(!fits || gate.wanted(&key(a, b)).hash(32) == gate.offer(&key(c, d)).hash(32));
    }
}

#[test]
fn building_stops_at_the_memory_limit() {
    let counter = planned(&lattice(13, 0), 0);
    assert_eq!(built(&counter, false, counter.plan.cost.bytes as usize / 20).err(), Some(Limit::Memory));
}

#[test]
fn waiting_tables_turn_away_dead_pairs_and_no_others() {
    for seed in 0..2 {
        let mut counter = planned(&lattice(21, seed), seed);
        let (circuit, found) = built(&counter, false, 1 << 30).unwrap();
        // The same trees with their subtrees in the other order, so that other tables wait.
        for (index, component) in counter.network.components.iter().enumerate() {
            let place = place_of_tree(&counter.network, index);
            let (leaves, joins) = (component.groups.len() as u32, &mut counter.plan.joins[place]);
            let (mut pending, mut order) = (vec![2 * leaves - 2], Vec::new());
            while let Some(node) = pending.pop() {
                let Some(&[a, b]) = node.checked_sub(leaves).map(|it| &joins[it as usize]) else { continue };
                order.insert(0, node);
                pending.extend([a.max(b), a.min(b)]);
            }
            let number =
                |node: u32| order.iter().position(|&it| it == node).map_or(node, |at| leaves + at as u32);
            let renumbered =
                Vec::from_iter(order.iter().map(|node| joins[(node - leaves) as usize].map(number)));
            joins.copy_from_slice(&renumbered);
        }
        let (other, more) = built(&counter, false, 1 << 30).unwrap();
        assert_eq!((circuit.pairs.len(), circuit.state_count()), (other.pairs.len(), other.state_count()));
        assert_ne!(found, more);
    }
}

#[test]
fn a_large_circuit_is_pruned_alike_on_any_number_of_threads_and_gives_back_the_room() {
    // The clue on 2,000 more cells needs so many bits that the keys take more than one word.
    let mut problem = Problem::blank(21 * 21 + 2000, Prior::Uniform);
    add_lattice(&mut problem, 21, 0);
    problem.push_clue(21 * 21 - 1..21 * 21 + 2000, 1000);
    for counter in [lattice(21, 0), problem].map(|problem| planned(&problem, 0)) {
        let [(one, found), (many, _)] =
            [false, true].map(|parallel| built(&counter, parallel, 1 << 30).unwrap());
        assert!(one.state_count() > 1 << 16 && one.pairs.len() < found, "{}", one.state_count());
        assert!(one.pairs == many.pairs && one.pair_starts == many.pair_starts);
        assert_eq!(one.pairs.capacity(), one.pairs.len());
    }
}
