//! The one cost model: the time and the memory that tables of given sizes take. The planner prices its estimates with
//! it, a forecast its extrapolations, and an evaluation the circuit that was built. Times are nanoseconds on one thread.

use crate::context::{Arithmetic, Context};

/// What it takes to try a move in the search for a plan, to find a pair, and to plan and join a group whatever its tables.
pub(super) const MOVE_NANOSECONDS: f64 = 300.0;
pub(super) const PAIR_NANOSECONDS: f64 = 60.0;
pub(super) const GROUP_NANOSECONDS: f64 = 1500.0;
/// A circuit's bytes for each pair and each state; and at the peak of building, for each pair that is found.
pub(super) const PAIR_BYTES: f64 = 8.0;
pub(super) const STATE_BYTES: f64 = 16.0;
pub(super) const BUILDING_BYTES: f64 = 12.0;
/// `auto` is exact for so long: as a rule, and at most.
const EXACT_NANOSECONDS: [f64; 2] = [2e9, 3e10];
/// Between the two, it is exact for so long for each pair, since floats too must build the circuit.
const EXACT_PAIR_NANOSECONDS: f64 = 600.0;
/// Fractions of more bits than this are read by nobody, so the longer they are, the less they are waited for.
const READABLE_BITS: f64 = 1000.0;
/// Points need primes that are one more than a multiple of their order. Up to so many points in all, there are
/// several times as many such primes as are needed.
const MOST_POINTS: f64 = 1e5;

/// The time and the bytes of a join, with the lengths of the polynomials of its children and its own.
#[inline]
pub(super) fn of_join(pairs: f64, states: f64, [left, right, length]: [f64; 3]) -> (f64, f64) {
    let nanoseconds = pairs * (30.0 + 0.6 * left * right) + states * (20.0 + 3.0 * length);
    (nanoseconds, pairs * PAIR_BYTES + states * (STATE_BYTES + 8.0 * length))
}

/// How many times the work that a plan is priced at will be done. Exact numbers grow with the mines that groups can hold,
/// until `auto` turns to floats.
pub(super) fn repeats(capacity: u32, arithmetic: Arithmetic) -> f64 {
    match arithmetic {
        Arithmetic::Float => 1.0,
        Arithmetic::Auto if capacity > 20_000 => 1.0,
        _ => (1.0 + f64::from(capacity) / 300.0).min(16.0),
    }
}

/// About what it takes to make a binomial of this many bits, or to write it in decimal.
pub(crate) fn large_number_nanoseconds(bits: f64) -> f64 {
    let words = bits / 64.0;
    80.0 * words * words.sqrt()
}

/// What a state holds while a circuit is evaluated. The methods trade time against memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    /// A polynomial of integers of up to four words.
    Words,
    /// A polynomial modulo so many primes at a time.
    Residues(usize),
    /// Its values at so many points at a time, each modulo a prime.
    Points(usize),
    /// A polynomial of floats, without its far tails.
    Bands,
    /// Its values at four complex points at a time, in floats.
    Circle,
}

impl Method {
    pub const EXACT: [Self; 5] =
        [Self::Words, Self::Residues(8), Self::Residues(2), Self::Points(16), Self::Points(8)];
    /// Each prime is worth more than this many bits.
    pub const PRIME_BITS: f64 = 27.9;
}

/// The sizes that an evaluation's time and memory depend on. They are floats, because a forecast makes them up.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Workload {
    pub nodes: f64,
    pub states: f64,
    pub pairs: f64,
    /// The polynomials' coefficients, with room for those of the widest join again.
    pub coefficients: f64,
    pub products: f64,
    /// The points needed for each prime, and the numbers of mines that the total leaves possible for the circuit.
    pub order: f64,
    pub window: f64,
    /// How many integers it yields, and their size.
    pub results: f64,
    pub bits: f64,
}

impl Workload {
    pub fn primes(&self) -> f64 {
        (self.bits / Method::PRIME_BITS).ceil().max(1.0)
    }

    /// How many times the method goes up and down the circuit.
    pub fn passes(&self, method: Method) -> f64 {
        match method {
            Method::Words | Method::Bands => 1.0,
            Method::Residues(lanes) => (self.primes() / lanes as f64).ceil(),
            Method::Points(lanes) => (self.primes() * self.order / lanes as f64).ceil(),
            // Far totals may be mistaken for near ones, which on a wide board spares a third of the points.
            Method::Circle => ((self.order.min(12.0 + 0.5 * (self.order + self.window)) + 1.0) / 8.0).ceil(),
        }
    }

    /// The bytes of the circuit, which points need sorted both ways; and of the results, each of which is held as residues
    /// and as an integer.
    pub fn shared_bytes(&self, method: Method) -> f64 {
        let results = (self.results + self.window) * (self.bits * 0.28 + 64.0);
        let uses = PAIR_BYTES * (self.pairs + self.states) + 100.0 * self.nodes;
        let besides = match method {
            Method::Bands => 0.0,
            Method::Circle => uses + 128.0 * self.results * self.passes(method),
            Method::Points(_) => uses + results,
            _ => results,
        };
        PAIR_BYTES * self.pairs + STATE_BYTES * self.states + besides
    }

    /// The bytes that each thread needs for its numbers.
    pub fn bytes(&self, method: Method) -> f64 {
        match method {
            Method::Words => self.coefficients * 8.0 * (self.bits / 64.0).ceil().max(1.0),
            Method::Residues(lanes) => self.coefficients * 4.0 * lanes as f64,
            Method::Points(lanes) => self.states * 4.0 * lanes as f64,
            Method::Circle => self.states * 64.0,
            Method::Bands => 28.0 * self.states + 8.0 * self.coefficients.min(40.0 * self.states),
        }
    }

    /// It is infinite for a method that cannot do the work.
    pub fn nanoseconds(&self, method: Method) -> f64 {
        let polynomials = 40.0 * self.pairs + 5.0 * self.products;
        // Sorting the pairs costs about as much as two passes.
        let at_points = |lanes: usize| {
            let each =
                (3.0 + lanes as f64 / 3.0) * (self.pairs + self.states) + 300.0 * (self.nodes + self.window);
            (self.passes(method) + 2.0) * each
        };
        let passes = match method {
            Method::Bands => return 30.0 * self.pairs + 1.6 * self.products.min(150.0 * self.pairs),
            Method::Circle => return at_points(16),
            Method::Words if self.bits > 256.0 => f64::INFINITY,
            Method::Words => (self.bits / 128.0).clamp(0.3, 0.6) * polynomials,
            Method::Residues(_) => self.passes(method) * polynomials,
            Method::Points(_) if self.primes() * self.order > MOST_POINTS => f64::INFINITY,
            Method::Points(lanes) => at_points(lanes) + self.primes() * 20_000.0,
        };
        passes + (self.results + self.window) * (self.bits / 56.0).powi(2)
    }

    /// The quickest method in floats that fits, or else the one that is best to slice.
    pub fn in_floats(&self, memory: usize) -> Method {
        let methods = &[Method::Bands, Method::Circle];
        self.quickest(methods, memory).or(self.quickest(methods, usize::MAX)).unwrap_or(Method::Bands)
    }

    pub fn fits(&self, method: Method, memory: usize) -> bool {
        self.shared_bytes(method) + self.bytes(method) <= memory as f64
    }

    /// The quickest of these methods that fits in so many bytes. Fresh memory takes time too.
    pub fn quickest(&self, methods: &[Method], memory: usize) -> Option<Method> {
        let times = methods.iter().map(|&it| (it, self.nanoseconds(it) + 0.35 * self.bytes(it)));
        let usable = times.filter(|&(method, time)| time.is_finite() && self.fits(method, memory));
        usable.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(method, _)| method)
    }

    /// Whether the arithmetic that was asked for allows an exact count of so long. `auto` does if that takes seconds; and
    /// for up to a minute if the circuit is large, fractions are preferred, or floats would not fit.
    pub fn affords(&self, nanoseconds: f64, context: Context) -> bool {
        let ([usual, most], memory) = (EXACT_NANOSECONDS, context.budget.memory);
        let is_worth_waiting = || {
            context.prefers_exact && nanoseconds * self.bits.max(READABLE_BITS) <= most * READABLE_BITS
                || nanoseconds <= EXACT_PAIR_NANOSECONDS * self.pairs
                || !self.fits(self.in_floats(memory), memory)
        };
        match context.arithmetic {
            Arithmetic::Auto => nanoseconds <= usual || nanoseconds <= most && is_worth_waiting(),
            asked => asked == Arithmetic::Exact,
        }
    }
}
