//! Checks the certificate of a count.
//!
//! The checker draws a prime p, and for each cell a number r. It counts the layouts once, modulo p, in *dual numbers*:
//! a + b e, where e squared is 0. A cell with a mine weighs 1 + r e, so a layout weighs 1 + e times the sum of its mines'
//! r, and all of them together must weigh `layouts` + e times the sum of r times `with_mine`.
//!
//! Suppose that a claim is off by d. It passes only if p divides d, or if that cell's r is the one number in p that
//! makes up for it. Few primes of this size divide a number as small as d, and there are over 2^55 to draw from.

mod circuit;
mod field;
mod order;
mod statement;
mod tables;

use std::fmt;
use std::hash::{BuildHasher, RandomState};

use num_bigint::BigUint;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

use self::circuit::{Circuit, sums_of};
use self::field::{Dual, Field};
use self::order::Cut;
pub(in crate::proof) use self::statement::{Rule, Statement};
use super::{Check, Rejection, reject, same_position};
use crate::Options;
use crate::board::{Position, Tile};
use crate::budget::{Budget, Limit};
use crate::proof::certificate::Subject;
use crate::proof::count_certificate::{CountCertificate, Counted, WithMine};

/// Primes are drawn until a false claim's chance of passing is at most 2 to the minus this.
const LEAST_BITS: u32 = 51;
/// There are more than 2^55 primes from 2^61 to 2^62.
const PRIME_CHOICE_BITS: u32 = 55;
/// A check that would take more slices than this, or has no more memory than this, is stopped by the memory limit.
const MOST_SLICES: u128 = 1 << 16;
const LEAST_BYTES: usize = 1 << 20;

/// What the valid certificate of a count establishes: this number of layouts, and each cell's number in the file.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct VerifiedCount {
    /// The number of layouts that fit.
    pub layouts: BigUint,
    /// Had any claim been false, its chance of passing was at most 2 to the minus this, which is over 50.
    pub error_bits: u32,
    /// Whether the position has flags, and they were taken to be mines.
    pub trusts_flags: bool,
    /// Whether the position has flags, and they were taken to be ordinary hidden cells.
    pub ignores_flags: bool,
    /// Whether the position has a mine total, and it was set aside.
    pub ignores_total: bool,
}

/// Checks the certificate of a count against a position or a problem, with code that shares no counting with the engine.
/// Of `options`, only the limits and the monitor are used.
///
/// Its random numbers come from the operating system. Where there is none, use [`verify_count_with`].
///
/// # Errors
/// If the certificate is about something else, a claim is false, or a limit stops the check.
pub fn verify_count<'a>(
    subject: impl Into<Counted<'a>>,
    certificate: &CountCertificate,
    options: &Options,
) -> Result<VerifiedCount, Rejection> {
    verify_count_with(subject, certificate, options, &[])
}

/// As [`verify_count`], with bytes that the certificate's author cannot know mixed into the random numbers.
///
/// # Errors
/// As [`verify_count`].
pub fn verify_count_with<'a>(
    subject: impl Into<Counted<'a>>,
    certificate: &CountCertificate,
    options: &Options,
    secret: &[u8],
) -> Result<VerifiedCount, Rejection> {
    let (subject, budget) = (subject.into(), &options.budget());
    let (mut statement, claims) = read(subject, certificate, budget)?;
    let CountCertificate { layouts, joins, .. } = certificate;
    let numbers = || claims.iter().copied().chain([layouts.as_str()]);
    let is_number = |text: &str| {
        text == "0" || text.starts_with(|it| it != '0') && text.bytes().all(|it| it.is_ascii_digit())
    };
    if !numbers().all(is_number) {
        return reject("a count is not a whole number in decimal, with no sign and no leading zero");
    }
    if let Some(cell) = joins.iter().flatten().find(|&&cell| cell as usize >= claims.len()) {
        return reject(format!("joins names cell {cell}, and there are only {}", claims.len()));
    }

    let may_fit = statement.simplify(layouts, &claims, budget)?;
    let bits =
        statement.values.iter().map(|it| u64::from(it.count_ones().next_power_of_two().ilog2())).sum::<u64>();
    let most_digits = bits * 31 / 100 + 1;
    if numbers().any(|number| number.len() as u64 > most_digits) {
        return reject("a count is more than the number of ways to fill the cells");
    }
    // No true count has more digits either, and 18 digits hold at most one of the primes.
    let bits_a_round = PRIME_CHOICE_BITS - (most_digits / 18 + 1).next_power_of_two().ilog2();
    let rounds = LEAST_BITS.div_ceil(bits_a_round);

    // A `RandomState` is keyed by the operating system, so that nobody can foresee its hashes.
    let keys = RandomState::new();
    let mut random = ChaCha20Rng::from_seed(std::array::from_fn(|at| keys.hash_one((secret, at)) as u8));
    let trial = |_| {
        let field = Field::random(&mut random);
        Trial { field, weights: claims.iter().map(|_| field.any(&mut random)).collect(), found: [0; 2] }
    };
    let mut trials = Vec::from_iter((0..rounds).map(trial));
    if may_fit {
        add(&mut trials, (&statement, joins), 1, budget)?;
    }
    for Trial { field, weights, found } in trials {
        let mut claimed = [field.of_decimal(layouts), 0];
        for (claim, weight) in claims.iter().zip(weights) {
            budget.check()?;
            claimed[1] = field.add(claimed[1], field.mul(weight, field.of_decimal(claim)));
        }
        if found[0] != claimed[0] {
            return reject("layouts is not the number of layouts that fit");
        } else if found[1] != claimed[1] {
            return reject("layouts is right, but some number in with_mine is not");
        }
    }
    let (has_flags, has_total) = match subject {
        Counted::Position(it) => (it.tiles().contains(&Tile::Flag), it.mines().is_some()),
        Counted::Problem(_) => (false, false),
    };
    let (flags, total) = certificate.assumes.map_or((true, true), |it| (it.flags, it.total));
    Ok(VerifiedCount {
        layouts: layouts.parse().expect("it is all digits"),
        error_bits: rounds * bits_a_round,
        trusts_flags: has_flags && flags,
        ignores_flags: has_flags && !flags,
        ignores_total: has_total && !total,
    })
}

/// What is to be counted, and the claim about each cell.
fn read<'a>(
    subject: Counted,
    certificate: &'a CountCertificate,
    budget: &Budget,
) -> Check<(Statement, Vec<&'a str>)> {
    match (subject, &certificate.position, certificate.assumes, &certificate.with_mine) {
        (Counted::Position(position), Some(certified), Some(assumes), WithMine::Grid(rows)) => {
            same_position(&Subject::of(position), certified)?;
            Ok((Statement::of_position(position, assumes, budget)?, claims_on(position, rows)?))
        }
        (Counted::Problem(problem), None, None, WithMine::List(claims))
            if claims.len() == problem.cell_count() =>
        {
            Ok((Statement::of_problem(problem), claims.iter().map(String::as_str).collect()))
        }
        (Counted::Position(_), ..) => reject(
            "the certificate is not for a board: that takes position, assumes, and with_mine as a grid",
        ),
        (Counted::Problem(problem), ..) => {
            reject(format!("the certificate is not for a problem with {} cells", problem.cell_count()))
        }
    }
}

fn claims_on<'a>(position: &Position, rows: &'a [Vec<Option<String>>]) -> Check<Vec<&'a str>> {
    let grid = position.grid();
    if rows.len() != grid.height() || rows.iter().any(|row| row.len() != grid.width()) {
        return reject("with_mine is not the shape of the board");
    }
    let claim = |(claim, tile): (&'a Option<String>, &Tile)| match (claim, matches!(tile, Tile::Open(_))) {
        (None, true) => Ok("0"),
        (Some(claim), false) => Ok(claim.as_str()),
        _ => reject("with_mine must be null on the open cells, and only there"),
    };
    rows.iter().flatten().zip(position.tiles()).map(claim).collect()
}

/// A prime, the number r of each cell, and the weight of the layouts that have been counted with those.
struct Trial {
    field: Field,
    weights: Vec<u64>,
    found: Dual,
}

/// Adds the layouts of a statement to each trial, in slices if its tables do not fit. It is one of about so many `slices`.
fn add(
    trials: &mut [Trial],
    (statement, hint): (&Statement, &[[u32; 2]]),
    slices: u128,
    budget: &Budget,
) -> Result<(), Limit> {
    match tables::circuits(statement, hint, budget) {
        Err(Limit::Memory) if budget.memory > LEAST_BYTES => {}
        circuits => {
            let Some(circuits) = circuits? else { return Ok(()) };
            return trials.iter_mut().try_for_each(|Trial { field, weights, found }| {
                let more = count(statement, &circuits, *field, weights, budget)?;
                *found = [0, 1].map(|part| field.add(found[part], more[part]));
                Ok(())
            });
        }
    }
    let cut = Cut::best(statement, hint, budget)?.filter(|it| slices * it.slices() <= MOST_SLICES);
    let cut = cut.ok_or(Limit::Memory)?;
    cut.rules().try_for_each(|rule| {
        let mut slice = statement.clone();
        slice.rules.push(rule);
        let may_fit = slice.simplify("", &[], budget)?;
        if may_fit { add(trials, (&slice, hint), slices * cut.slices(), budget) } else { Ok(()) }
    })
}

/// Bit k is set if some layout has k mines, whatever the statement's total. Unless it is `by_mines`, it is only zero or not.
pub(super) fn totals(mut statement: Statement, by_mines: bool, budget: &Budget) -> Result<BigUint, Limit> {
    if !statement.simplify("", &[], budget)? {
        return Ok(BigUint::ZERO);
    }
    let circuits = tables::circuits(&statement, &order::narrowest_first(&statement, budget)?, budget)?;
    let (true, Some(circuits)) = (by_mines, &circuits) else { return Ok(circuits.is_some().into()) };
    circuits.iter().flat_map(Circuit::cells).for_each(|cell| statement.values[cell] = 1);
    // Any other cell is known, or is under no rule and holds one mine or none.
    let [least, most] =
        [u64::trailing_zeros, u64::ilog2].map(|end| statement.values.iter().map(|&it| end(it)).sum::<u32>());
    let others = (BigUint::from(2u8) << most) - (BigUint::from(1u8) << least);
    circuits.iter().try_fold(others, |all, circuit| Ok(sums_of(&all, &circuit.totals(budget)?)))
}

/// The weight of all layouts. Each part gives a polynomial in x, whose powers are its mines; with no total, x is 1.
fn count(
    statement: &Statement,
    circuits: &[Circuit],
    field: Field,
    weights: &[u64],
    budget: &Budget,
) -> Result<Dual, Limit> {
    let mut is_free = Vec::from_iter(statement.values.iter().map(|values| values.count_ones() > 1));
    let (mut mines, mut known) = (0, [field.of(1), 0]);
    for (&values, &weight) in
        statement.values.iter().zip(weights).filter(|it| it.0.count_ones() == 1 && *it.0 > 1)
    {
        (mines, known[1]) = (mines + values.ilog2() as usize, field.add(known[1], weight));
    }
    let mut product = vec![known];
    for circuit in circuits {
        circuit.cells().for_each(|cell| is_free[cell] = false);
        let (least, terms) = circuit.polynomial(field, weights, statement.total.is_some(), budget)?;
        let mut next = vec![[0; 2]; product.len() + terms.len() - 1];
        for (shift, &term) in terms.iter().enumerate() {
            budget.check()?;
            next[shift..]
                .iter_mut()
                .zip(&product)
                .for_each(|(sum, &it)| *sum = field.add_product(*sum, it, term));
        }
        (mines, product) = (mines + least, next);
    }

    // Of the C(n, k) ways to put k mines on the n cells under no rule, each cell has a mine in the share k / n.
    let free = || weights.iter().zip(&is_free).filter(|it| *it.1).map(|it| *it.0);
    let (cells, weight) = (free().count(), free().fold(0, |sum, it| field.add(sum, it)));
    let (inverses, mut ways, mut sum) = (field.inverses(cells + 1), field.of(1), [0; 2]);
    for placed in 0..=cells {
        let at = statement.total.map_or(Some(0), |total| total.checked_sub(mines + placed));
        if let Some(&rest) = at.and_then(|at| product.get(at)) {
            let share = field.mul(field.of(placed as u64), inverses[cells]);
            sum = field.add_product(sum, rest, [ways, field.mul(field.mul(ways, share), weight)]);
        }
        ways = field.mul(field.mul(ways, field.of((cells - placed) as u64)), inverses[placed + 1]);
    }
    Ok(sum)
}

impl fmt::Display for VerifiedCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { layouts, error_bits, .. } = self;
        write!(f, "{}, and each cell's share", crate::wording::counted(layouts, "layout"))?;
        write!(f, "; a false claim passes with a chance of at most 2^-{error_bits}")?;
        super::write_notes(f, [self.trusts_flags, self.ignores_flags, self.ignores_total])
    }
}
