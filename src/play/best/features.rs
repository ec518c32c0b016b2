//! Describing the position that a guess leads to, for the model that values it.

use super::counted::CountedPosition;
use super::explorer::Revealed;
use super::outlook::Outlook;
use super::prospect::PROGRESS_BONUS;
use super::threats::Threats;

pub(super) const FEATURES: usize = 64;
/// Each feature is scaled to lie near 0 to 1, and most often near this.
const MIDDLE: f32 = 0.4;

/// One number that a guess may show.
#[derive(Debug, Clone)]
pub struct Branch {
    /// Among the cell's undecided neighbours.
    pub mines: usize,
    /// Of the cell being safe and showing this number.
    pub chance: f32,
    /// The chance of surviving the next click and the possible 50/50s, which the model scales.
    pub prior: f32,
    /// `None` if the game is then won.
    pub features: Option<[f32; FEATURES]>,
}

/// The guess that leads to a branch.
#[derive(Debug, Clone, Copy)]
pub(super) struct Origin {
    pub cell: usize,
    risk: f32,
    least_risk: f32,
    is_interior: bool,
    /// As [`Threats::relief`].
    relief: f32,
}

impl Origin {
    pub fn of(counted: &CountedPosition, cell: usize, threats: &Threats) -> Self {
        let risks = counted.frontier.iter().map(|&other| counted.risks[other]);
        let least_risk =
            risks.fold(if counted.interior > 0 { counted.interior_risk } else { 1.0 }, f64::min) as f32;
        let (risk, relief) = (counted.risks[cell] as f32, threats.relief[cell]);
        Self { cell, risk, least_risk, is_interior: counted.is_interior(cell), relief }
    }
}

/// Sums over the frontier.
#[derive(Default)]
struct Census {
    halves: f32,
    /// Sums of `risk * (1 - risk)`: over all cells, and over those with no interior neighbour, of
    /// which little can still be learnt.
    doubt: f32,
    enclosed_doubt: f32,
    enclosed: f32,
    /// The pairs of a frontier cell and an interior neighbour, and the same weighed by its risk.
    shore: f32,
    blocked_shore: f32,
    /// Cells with few neighbours on the board, and the mines expected on them.
    rim: f32,
    rim_mines: f32,
}

impl Census {
    fn of(counted: &CountedPosition) -> Self {
        let mut census = Self::default();
        for &cell in &counted.frontier {
            let (risk, interior) = (counted.risks[cell] as f32, f32::from(counted.rooms[cell].interior));
            let (doubt, is_enclosed) = (risk * (1.0 - risk), indicator(interior == 0.0));
            let is_on_rim = indicator(counted.around.of(cell).len() < 6);
            census.halves += indicator(doubt > 0.2499);
            census.doubt += doubt;
            census.enclosed_doubt += is_enclosed * doubt;
            census.enclosed += is_enclosed;
            census.shore += interior;
            census.blocked_shore += interior * risk;
            census.rim += is_on_rim;
            census.rim_mines += is_on_rim * risk;
        }
        census
    }
}

/// The branch in which a guess leads to `step`, at once or after more clicks. `threats` are those before the guess.
pub(super) fn describe(origin: Origin, step: Revealed, threats: &Threats) -> Branch {
    let Revealed { sequel, counted, outlook, .. } = step;
    let (mines, chance) = (sequel.mines, sequel.chance as f32);
    if counted.undecided_count() == 0 {
        return Branch { mines, chance, prior: 1.0, features: None };
    }
    // Over all the branches this is exact, whereas what is known of any one is rough.
    let survival = threats.survival - origin.relief;
    let groups: [&[f32]; 5] = [
        &of_board(counted, sequel.entropy as f32),
        &of_frontier(counted),
        &of_clicks(counted, outlook),
        &of_origin(origin, counted),
        &[saturated(-survival, 0.15), MIDDLE + saturated(survival - threats.survival_in(counted), 0.1)],
    ];
    let mut features = [0.0; FEATURES];
    let mut rest = &mut features[..];
    for group in groups {
        let slots = rest.split_off_mut(..group.len()).expect("FEATURES counts every group");
        slots.iter_mut().zip(group).for_each(|(slot, &feature)| *slot = centred(feature));
    }
    let [first, second, ..] = outlook.least_risks.map(|risk| risk.min(0.5));
    let next_risk = if outlook.telling.is_empty() { 0.8 * first + 0.2 * second } else { 0.0 };
    Branch { mines, chance, prior: libm::expf(survival) * (1.0 - next_risk), features: Some(features) }
}

fn of_board(counted: &CountedPosition, entropy: f32) -> [f32; 13] {
    let (undecided, mines) = (counted.undecided_count() as f32, counted.mines.unwrap_or(0) as f32);
    let interior = counted.interior as f32;
    let interior_risk = if counted.interior > 0 { counted.interior_risk as f32 } else { 0.0 };
    let surplus = (interior_risk - counted.density as f32) * interior;
    [
        saturated(undecided, 30.0),
        saturated(undecided, 300.0),
        saturated(counted.grid.area() as f32 - undecided, 15.0),
        saturated(mines, 10.0),
        saturated(mines, 100.0),
        3.0 * mines / undecided,
        saturated(entropy, 6.0),
        saturated(entropy, 25.0),
        saturated(entropy, 150.0),
        interior / undecided,
        saturated(interior, 8.0),
        3.0 * interior_risk,
        MIDDLE + 2.0 * saturated(surplus, 12.0),
    ]
}

fn of_frontier(counted: &CountedPosition) -> [f32; 14] {
    let (cells, clues, census) =
        (counted.frontier.len() as f32, counted.clues.clue_count() as f32, Census::of(counted));
    let rooms = || counted.walls.iter().map(|&wall| counted.rooms[wall]);
    [
        saturated(cells, 25.0),
        saturated(clues, 10.0),
        saturated(cells - clues, 10.0),
        saturated(census.halves, 6.0),
        saturated(census.doubt, 5.0),
        saturated(census.enclosed_doubt, 1.5),
        saturated(census.enclosed, 8.0),
        saturated(census.shore, 40.0),
        saturated(census.blocked_shore, 12.0),
        2.0 * census.blocked_shore / (census.shore + 1.0),
        saturated(census.rim, 4.0),
        saturated(census.rim_mines, 1.5),
        saturated(rooms().map(|room| f32::from(room.interior)).sum(), 12.0),
        saturated(rooms().map(|room| f32::from(room.undecided - room.interior)).sum(), 12.0),
    ]
}

fn of_clicks(counted: &CountedPosition, outlook: &Outlook) -> [f32; 29] {
    let Outlook { telling, guesses, .. } = outlook;
    let [first, second, _, fourth] = outlook.least_risks.map(|risk| risk.min(0.5));
    let (stuck, stall) = (indicator(telling.is_empty()), outlook.stall());
    let safe_progress = |rank: usize| telling.get(rank).map_or(0.0, |it| it.progress);
    let guess_risk = |rank: usize| guesses.get(rank).map_or(0.5, |it| it.risk.min(0.5));
    let guess_progress = |rank: usize| guesses.get(rank).map_or(0.0, |it| it.progress);
    let guess_cost =
        |rank: usize| 2.5 * guesses.get(rank).map_or(0.7, |it| 1.0 + PROGRESS_BONUS - it.rough_worth());
    let next = telling.first().or(guesses.first()).map(|it| it.room).unwrap_or_default();
    [
        stuck,
        stall,
        3.0 * outlook.toll(),
        saturated(telling.len() as f32, 1.0),
        saturated(telling.len() as f32, 4.0),
        saturated(counted.safe.len() as f32, 3.0),
        safe_progress(0),
        safe_progress(1),
        safe_progress(2),
        saturated(telling.iter().map(|it| 1.0 / f32::from(it.room.undecided)).sum(), 1.0),
        saturated(telling.iter().map(|it| f32::from(it.room.interior)).sum(), 5.0),
        f32::from(next.undecided) / 8.0,
        f32::from(next.interior) / 6.0,
        5.0 * first,
        5.0 * second,
        4.0 * fourth,
        5.0 * first * stuck,
        5.0 * second * stuck,
        4.0 * guess_risk(0),
        4.0 * guess_risk(1),
        guess_progress(0),
        guess_progress(1),
        guess_cost(0),
        guess_cost(1),
        guess_cost(2),
        guess_cost(0) * stall,
        guess_cost(0) * stuck,
        saturated(outlook.nooks as f32, 2.0),
        2.0 * outlook.dead_doubt.min(1.0),
    ]
}

fn of_origin(origin: Origin, counted: &CountedPosition) -> [f32; 6] {
    [
        4.0 * origin.risk,
        4.0 * origin.least_risk,
        saturated(-origin.relief, 0.05),
        indicator(origin.is_interior),
        f32::from(counted.rooms[origin.cell].undecided) / 8.0,
        counted.around.of(origin.cell).len() as f32 / 8.0,
    ]
}

/// The network learns fastest from inputs that spread about zero.
#[inline]
fn centred(feature: f32) -> f32 {
    3.0 * (feature - MIDDLE)
}

/// Keeps a quantity within -1 to 1, on boards of any size.
#[inline]
fn saturated(value: f32, half: f32) -> f32 {
    value / (value.abs() + half)
}

#[inline]
fn indicator(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}
