//! Making one click in the imagination.

use super::outlook::Outlook;
use super::probe::Probe;
use super::scene::{Scene, Sequel};

/// Where one of a cell's numbers leads.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub sequel: &'a Sequel,
    pub scene: &'a Scene,
    pub outlook: &'a Outlook,
    /// The interior cells that were considered as guesses.
    pub in_view: &'a [usize],
}

/// The buffers for one click of a line of play, on one grid.
#[derive(Debug, Default)]
pub(super) struct Explorer {
    pub probe: Probe,
    next: Option<Scene>,
    outlook: Outlook,
    in_view: Vec<usize>,
}

impl Explorer {
    /// Tells `visit` of each number that a safe or undecided cell can show. Of the interior, which
    /// may be vast, only `in_view` and the cells near the click are considered afterwards.
    pub fn open(
        &mut self,
        scene: &Scene,
        cell: usize,
        in_view: &[usize],
        mut visit: impl FnMut(Step),
    ) -> Option<()> {
        let sequels = self.probe.open(scene, cell)?;
        self.in_view.clear();
        self.in_view.extend(in_view);
        for near in scene.undecided_around(cell).flat_map(|other| scene.around.of(other)) {
            if scene.is_interior(near) && !self.in_view.contains(&near) {
                self.in_view.push(near);
            }
        }
        let next = self.next.get_or_insert_with(|| Scene::new(scene.grid));
        for sequel in &sequels {
            next.follow(scene, cell, sequel);
            self.outlook.survey(next, &self.in_view);
            visit(Step { sequel, scene: next, outlook: &self.outlook, in_view: &self.in_view });
        }
        Some(())
    }
}
