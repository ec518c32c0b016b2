//! "What if" counts on a scene.

use super::scene::{Scene, Sequel};
use crate::constraints::{NONE, Prior, Problem, Value};
use crate::count::{Forecaster, Outcome, Surroundings};

/// Each question is a small problem: the frontier by place, and then the interior cells that the
/// question names. There is no answer if the scene has no total, or the count is too large.
#[derive(Debug, Default)]
pub(super) struct Probe {
    /// The bytes that one count may take.
    pub memory: usize,
    forecaster: Forecaster,
    problem: Problem,
    named: Vec<usize>,
}

impl Probe {
    /// The natural logarithm of the scene's number of layouts.
    pub fn entropy(&mut self, scene: &Scene) -> Option<f64> {
        self.entropy_given(scene, &[], &[]).filter(|entropy| entropy.is_finite())
    }

    /// The same, of those in which all of `mines` are mines and each of `pairs` holds exactly one.
    pub fn entropy_given(&mut self, scene: &Scene, mines: &[usize], pairs: &[[usize; 2]]) -> Option<f64> {
        self.start(scene)?;
        for &cell in mines.iter().filter(|&&cell| scene.is_undecided(cell)) {
            let place = self.place(scene, cell);
            self.problem.fix(place, true);
        }
        for pair in pairs {
            let places = pair.map(|cell| self.place(scene, cell));
            self.problem.add_clue(places, 1);
        }
        let around = self.surroundings(scene)?;
        Some(libm::log(self.forecaster.weight(&self.problem, around)?) + around.scale)
    }

    /// Each number that a safe or undecided cell can show.
    pub fn open(&mut self, scene: &Scene, cell: usize) -> Option<Vec<Sequel>> {
        self.start(scene)?;
        if scene.is_undecided(cell) {
            let place = self.place(scene, cell);
            self.problem.fix(place, false);
        }
        let (mut asked, mut count) = ([0; 8], 0);
        for other in scene.undecided_around(cell) {
            asked[count] = self.place(scene, other);
            count += 1;
        }
        asked[..count].sort_unstable();
        let (around, mut sequels) = (self.surroundings(scene)?, Vec::with_capacity(count + 1));
        self.forecaster.outcomes(&mut self.problem, &asked[..count], around, |outcome: Outcome| {
            let Outcome { mines, weight, risks, interior_risk } = outcome;
            let risks =
                scene.frontier.iter().chain(&self.named).copied().zip(risks.iter().copied()).collect();
            let entropy = (libm::log(weight) + around.scale).max(0.0);
            sequels.push(Sequel { mines, chance: weight, entropy, risks, interior_risk });
        })?;
        let whole: f64 = sequels.iter().map(|sequel| sequel.chance).sum();
        sequels.iter_mut().for_each(|sequel| sequel.chance *= (1.0 - scene.risks[cell]) / whole);
        Some(sequels)
    }

    fn start(&mut self, scene: &Scene) -> Option<()> {
        self.problem.copy_from(&scene.clues);
        self.problem.prior = Prior::Total(scene.mines?);
        self.named.clear();
        Some(())
    }

    fn place(&mut self, scene: &Scene, cell: usize) -> usize {
        if scene.places[cell] != NONE {
            return scene.places[cell] as usize;
        }
        let at = self.named.iter().position(|&named| named == cell).unwrap_or_else(|| {
            self.named.push(cell);
            self.problem.values.push(Value::Unknown);
            self.named.len() - 1
        });
        scene.frontier.len() + at
    }

    fn surroundings(&self, scene: &Scene) -> Option<Surroundings> {
        let mines = scene.mines.filter(|&mines| mines <= scene.undecided_count())?;
        Some(Surroundings {
            interior: (scene.interior - self.named.len()) as u32,
            scale: Forecaster::ln_binomial(scene.undecided_count(), mines),
            memory: self.memory,
        })
    }
}
