//! How much a state must remember of each clue.
//!
//! A partial sum that few layouts have is seldom part of a live state. So a clue does not count for the number of its
//! sums, but for their entropy (Rényi's, of order a half, which lies between that number and Shannon's). The chances of
//! the sums come from belief propagation. They steer only the plan, and every platform rounds them alike.

use super::boundary::Touch;
use super::cost::sums;
use crate::deduce::{Component, Demand, Network, Term};
use crate::problem::{NONE, Segment};

/// Entropies are whole numbers, so that their sums do not depend on the order. This many make a bit.
pub(super) const BIT: i32 = 256;
/// A clue is *tabled* if it asks for one sum, below `SUMS`, of no more than `GROUPS` groups, as an ordinary one does.
const SUMS: usize = 9;
const GROUPS: usize = 8;
const MOST_ROUNDS: usize = 16;
/// Beliefs have settled when no round moves one by more than this.
const SETTLED: f32 = 0.02;
/// No belief falls below this, so that a product of some cannot underflow.
const LEAST_BELIEF: f32 = 1e-4;

/// By sum, or by the mines of a group from its fewest.
type Chances = [f32; SUMS];
const CERTAINLY_ZERO: Chances = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];

/// Those of one component. The groups of a tabled clue take one bit each of its room, so [`Touch::inside`] says which of
/// them a set holds.
#[derive(Debug)]
pub(super) struct Entropies<'a> {
    demands: &'a [Demand],
    first_clue: usize,
    /// By clue, from the component's first: its room, and its place in `table` or [`NONE`].
    clues: Vec<[u32; 2]>,
    table: Vec<i16>,
    /// By group, from the component's first.
    runs: Vec<Segment>,
    touches: Vec<Touch>,
}

/// A group's part in a tabled clue.
#[derive(Clone, Copy, Default)]
struct Link {
    group: usize,
    /// What the group adds with its fewest mines, and with each one more.
    amounts: (i32, i32),
    choices: usize,
    /// What the clue believes of the group.
    message: Chances,
}

impl<'a> Entropies<'a> {
    /// Without beliefs, each clue is taken alone.
    pub fn new(network: &'a Network, component: &Component, has_beliefs: bool) -> Self {
        let (first_clue, demands) = (component.clues.start, &network.demands[..]);
        let terms =
            || component.groups.clone().flat_map(|it| network.terms(it).iter().map(move |&term| (it, term)));
        let mut counts = vec![0; component.clues.len()];
        terms().for_each(|(_, term)| counts[term.clue as usize - first_clue] += 1);
        let (mut clues, mut members, mut links, mut entries) = (Vec::new(), Vec::new(), 0, 0);
        for (demand, count) in demands[component.clues.clone()].iter().zip(counts) {
            let is_tabled = demand.is_exact() && (demand.most as usize) < SUMS && count <= GROUPS;
            clues.push(if is_tabled { [(1 << count) - 1, entries] } else { [demand.room, NONE] });
            members.push(Segment::between(links, links));
            if is_tabled {
                (links, entries) = (links + count, entries + (1 << count));
            }
        }
        let (mut links, mut runs, mut touches) = (vec![Link::default(); links], Vec::new(), Vec::new());
        for group in component.groups.clone() {
            let start = touches.len();
            for &term in network.terms(group) {
                let ([room, place], members) =
                    (clues[term.clue as usize - first_clue], &mut members[term.clue as usize - first_clue]);
                let mut inside = network.groups[group].share(term);
                if place != NONE {
                    links[members.range().end] = Link::new(network, component, group, term);
                    (inside, members.len) = (1 << members.len, members.len + 1);
                }
                touches.extend((inside < room).then_some(Touch { clue: term.clue, inside }));
            }
            runs.push(Segment::between(start, touches.len()));
        }
        let tabled = members.iter().zip(&demands[first_clue..]).filter(|(members, _)| members.len > 0);
        let tabled = Vec::from_iter(tabled.map(|(members, demand)| (members.range(), demand.most as usize)));
        let mut beliefs = vec![[1.0; SUMS]; component.groups.len()];
        for _ in (0..MOST_ROUNDS).filter(|_| has_beliefs) {
            let moves = tabled.iter().map(|(run, sum)| update(&mut links[run.clone()], *sum, &mut beliefs));
            if moves.fold(0.0, f32::max) < SETTLED {
                break;
            }
        }
        let (mut table, mut subsets) = (Vec::with_capacity(entries as usize), [[0.0; 1 << GROUPS]; SUMS]);
        for (run, sum) in tabled {
            tabulate(&links[run], &beliefs, &mut subsets[..=sum], &mut table);
        }
        Self { demands, first_clue, clues, table, runs, touches }
    }

    /// The boundary of the component's group with this index.
    pub fn of_group(&self, index: usize) -> &[Touch] {
        &self.touches[self.runs[index].range()]
    }

    #[inline]
    pub fn room(&self, clue: u32) -> u32 {
        self.clues[clue as usize - self.first_clue][0]
    }

    #[inline]
    pub fn is_tabled(&self, clue: u32) -> bool {
        self.clues[clue as usize - self.first_clue][1] != NONE
    }

    /// The entropy of a clue's partial sum.
    #[inline]
    pub fn of(&self, Touch { clue, inside }: Touch) -> i32 {
        match self.clues[clue as usize - self.first_clue] {
            [_, NONE] => of_count(sums(self.demands[clue as usize], inside).into()),
            [_, place] => self.table[(place + inside) as usize].into(),
        }
    }
}

impl Link {
    fn new(network: &Network, component: &Component, index: usize, term: Term) -> Self {
        let group = &network.groups[index];
        let choices = ((group.most + 1).saturating_sub(group.fewest) as usize).min(SUMS);
        let first = if choices > 0 { group.amount(term, group.fewest) as i32 } else { 0 };
        Self {
            group: index - component.groups.start,
            amounts: (first, term.weight),
            choices,
            message: [1.0; SUMS],
        }
    }

    /// What the group adds with each of its choices, unless that is too much for any tabled clue.
    #[inline]
    fn amounts(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (first, step) = self.amounts;
        (0..self.choices).map(move |at| (at, (first + step * at as i32) as usize)).filter(|it| it.1 < SUMS)
    }

    /// What the group's other clues believe of it.
    #[inline]
    fn hint(&self, beliefs: &[Chances]) -> Chances {
        let mut hint = [0.0; SUMS];
        (0..self.choices).for_each(|at| hint[at] = beliefs[self.group][at] / self.message[at]);
        self.normalised(hint)
    }

    #[inline]
    fn normalised(&self, mut chances: Chances) -> Chances {
        let own = &mut chances[..self.choices];
        let scale = 1.0 / own.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        own.iter_mut().for_each(|chance| *chance = (*chance * scale).max(LEAST_BELIEF));
        chances
    }

    /// The chances of a sum, once this group is added to it.
    #[inline]
    fn added(&self, sum: &Chances, hint: &Chances, most: usize) -> Chances {
        let mut out = [0.0; SUMS];
        for (choice, amount) in self.amounts() {
            (amount..most + 1).for_each(|to| out[to] += hint[choice] * sum[to - amount]);
        }
        out
    }
}

/// Renews a clue's messages, and returns the furthest that one moved.
fn update(links: &mut [Link], sum: usize, beliefs: &mut [Chances]) -> f32 {
    let (mut hints, mut before) = ([[0.0; SUMS]; GROUPS], [CERTAINLY_ZERO; GROUPS + 1]);
    for (at, link) in links.iter().enumerate() {
        hints[at] = link.hint(beliefs);
        before[at + 1] = link.added(&before[at], &hints[at], sum);
    }
    let (mut after, mut moved) = (CERTAINLY_ZERO, 0.0f32);
    for (at, link) in links.iter_mut().enumerate().rev() {
        let mut message = [0.0; SUMS];
        for (choice, amount) in link.amounts().filter(|it| it.1 <= sum) {
            message[choice] = (0..=sum - amount).map(|it| before[at][it] * after[sum - amount - it]).sum();
        }
        let message = link.normalised(message);
        for choice in 0..link.choices {
            moved = moved.max((message[choice] - link.message[choice]).abs());
            beliefs[link.group][choice] = hints[at][choice] * message[choice];
        }
        (link.message, after) = (message, link.added(&after, &hints[at], sum));
    }
    moved
}

/// Appends a clue's entropy for each subset of its groups. `subsets` has a row for each sum up to the clue's own, in which
/// to work out each subset's chance of that sum.
fn tabulate(links: &[Link], beliefs: &[Chances], subsets: &mut [[f32; 1 << GROUPS]], table: &mut Vec<i16>) {
    subsets.iter_mut().zip(CERTAINLY_ZERO).for_each(|(row, chance)| row[0] = chance);
    for (at, link) in links.iter().enumerate() {
        let (hint, known) = (link.hint(beliefs), 1 << at);
        for sum in 0..subsets.len() {
            subsets[sum][known..2 * known].fill(0.0);
            for (choice, amount) in link.amounts().filter(|it| it.1 <= sum) {
                (0..known)
                    .for_each(|it| subsets[sum][known + it] += hint[choice] * subsets[sum - amount][it]);
            }
        }
    }
    // The groups outside a subset make up the rest of the sum, so theirs has the same entropy.
    let (count, start) = (1 << links.len(), table.len());
    let of_subset = |subset: usize| {
        let chances = subsets
            .iter()
            .zip(subsets.iter().rev())
            .map(|(own, rest)| own[subset] * rest[count - 1 - subset]);
        let (roots, all) = chances.fold((0.0, 0.0), |(roots, all), it: f32| (roots + it.sqrt(), all + it));
        of_count(f64::from(roots * roots / all.max(f32::MIN_POSITIVE)).max(1.0)) as i16
    };
    table.extend((0..count / 2).map(of_subset));
    table.extend_from_within(start..);
    table[start + count / 2..].reverse();
}

/// The entropy of so many equally likely cases, to within a hundredth of a bit.
#[inline]
pub(super) fn of_count(count: f64) -> i32 {
    let (whole, part) = (
        (count.to_bits() >> 52) as i32 - 1023,
        f64::from_bits(count.to_bits() << 12 >> 12 | 1023 << 52) - 1.0,
    );
    (f64::from(BIT) * (f64::from(whole) + part + 0.346 * part * (1.0 - part))) as i32
}

/// The inverse of [`of_count`]. It stops growing at 2^330, so that sums of its values stay finite.
#[inline]
pub(super) fn count(entropy: i32) -> f64 {
    let entropy = entropy.clamp(0, 330 * BIT);
    let part = f64::from(entropy % BIT) / f64::from(BIT);
    f64::from_bits((1023 + (entropy / BIT) as u64) << 52) * (1.0 + part * (0.657 + 0.343 * part))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::deduce::Grouper;
    use crate::problem::{Prior, Problem};

    #[test]
    fn counts_come_back_from_their_entropies() {
        for cases in (1..2000).map(|it| f64::from(it).powi(3)) {
            assert!((f64::from(of_count(cases)) / f64::from(BIT) - cases.log2()).abs() < 0.012);
            assert!((count(of_count(cases)) / cases - 1.0).abs() < 0.012);
        }
    }

    #[test]
    fn beliefs_are_exact_where_the_clues_form_no_loop() {
        let mut problem = Problem::new(8, Prior::Uniform).unwrap();
        [&[0, 1, 2][..], &[0, 3, 4], &[0, 5, 6], &[6, 7]]
            .iter()
            .for_each(|it| problem.push_clue(it.iter().copied(), 1));
        let mut network = Network::default();
        Grouper::default().group(&problem, (&[], false), &mut network).unwrap();
        let shared = network.classes()[0] as usize;
        let bits = |has_beliefs| {
            let entropies = Entropies::new(&network, &network.components[0], has_beliefs);
            f64::from(entropies.of(entropies.of_group(shared)[0])) / f64::from(BIT)
        };
        // The groups have one filling with a mine on cell 0, and two with none.
        let exact = 2.0 * ((1.0f64 / 3.0).sqrt() + (2.0f64 / 3.0).sqrt()).log2();
        assert!((bits(false) - 1.0).abs() < 0.012 && (bits(true) - exact).abs() < 0.012, "{}", bits(true));
    }
}
