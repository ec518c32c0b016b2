//! Playing a running game: read, choose, click, and wait for the answer.

mod choose;
mod report;
mod search;
#[cfg(test)]
mod tests;
mod watch;
mod window;
#[cfg(windows)]
mod windows;
#[cfg(not(windows))]
mod x11;

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use self::choose::{Action, Click};
pub(crate) use self::report::{PlayedGame, Summary};
use self::watch::{PATIENCE, Watch};
pub(crate) use self::window::Interruption;
use self::window::{Button, GameWindow};
#[cfg(windows)]
pub(crate) use self::windows::NativeWindow;
#[cfg(not(windows))]
pub(crate) use self::x11::NativeWindow;
use crate::analysis::Options;
use crate::board::{Position, Tile};
use crate::screen::read::Stage;
use crate::screen::skin::{NewGame, Skin};

pub(crate) struct Driver<'a> {
    watch: Watch<'a>,
    mines: usize,
    games: u32,
    /// The limits on finding the board, and on thinking about each position.
    limits: Options,
}

impl<'a> Driver<'a> {
    /// Finds the board in a window. Play stops soon after `interrupt` is set.
    pub fn new(
        window: &'a mut dyn GameWindow,
        skins: &'a [Skin],
        mines: usize,
        limits: Options,
        interrupt: &'a AtomicBool,
    ) -> Result<Self, Interruption> {
        Ok(Self { watch: Watch::start(window, skins, &limits, interrupt)?, mines, games: 0, limits })
    }

    fn skin(&self) -> &'a Skin {
        self.watch.reading.skin
    }

    /// The board as it was last seen.
    fn position(&self) -> Result<Position, Interruption> {
        Ok(self.watch.reading.position(Some(self.mines))?)
    }

    /// What would be clicked next; nothing if the game is over.
    pub fn plan(&self) -> Result<Vec<Click>, Interruption> {
        let clicks = choose::clicks(&self.position()?, &self.skin().habits, &self.limits, |cell| {
            self.watch.has_mark(cell)
        })?;
        if !self.skin().habits.flag_to_win && clicks.iter().any(|click| click.action == Action::Flag) {
            return Err(Interruption::Inconsistent(
                "only mines should be left, but the game shows no win".into(),
            ));
        }
        Ok(clicks)
    }

    /// Plays the game on the screen to its end, or a new one if that one is over.
    pub fn play(&mut self) -> Result<PlayedGame, Interruption> {
        let mut clicks = self.plan()?;
        if clicks.is_empty() {
            clicks = self.start_new_game()?;
        }
        self.games += 1;
        let mut game = PlayedGame { game: self.games, ..PlayedGame::default() };
        // A cell takes at most two clicks to lose its mark and one to open.
        let most_clicks = 4 * self.watch.reading.grid.area();
        while let Some(&last) = clicks.last() {
            let before = self.position()?;
            game.clicks += self.click(&clicks)?;
            let is_guess = matches!(last.action, Action::Guess { .. });
            game.guesses += usize::from(is_guess);
            clicks = self.await_answer(&before, &clicks)?;
            match Stage::of(&self.position()?) {
                Stage::Lost if is_guess || last.action == Action::Start => game.lost_on = Some(last.cell),
                Stage::Lost => game.lost_on_safe = true,
                Stage::Won => game.won = true,
                Stage::Playing if game.clicks > most_clicks => {
                    return Err(Interruption::Failed(
                        "the clicks change the board but do not finish the game".into(),
                    ));
                }
                Stage::Playing => {}
            }
        }
        Ok(game)
    }

    /// Makes the clicks, and counts them: a win can end them early.
    fn click(&mut self, clicks: &[Click]) -> Result<usize, Interruption> {
        if self.watch.window.pointer_moved()? {
            return Err(Interruption::MouseMoved);
        }
        let clear = self.watch.clear_area();
        let lattice = &self.watch.reading.lattice;
        let aim = |click: &Click| {
            let button = if click.action.opens() { Button::Left } else { Button::Right };
            (lattice.cell(click.cell).point(0.5, 0.5), Some(button))
        };
        // The pointer rests beside the board, where it lights up no cell.
        let rest = (lattice.area().grown(lattice.pitch() / 4.0).point(0.0, 0.0), None);
        let steps: Vec<_> = clicks.iter().map(aim).chain([rest]).collect();
        for (done, (at, button)) in steps.into_iter().enumerate() {
            self.watch.check_interrupt()?;
            match self.watch.window.point(at, button, clear) {
                Err(Interruption::Covered { is_dialog: true, .. })
                    if done > 0 && self.watch.dialog_key().is_some() =>
                {
                    return Ok(done);
                }
                other => other?,
            }
        }
        Ok(clicks.len())
    }

    /// Waits until the board is still, shows the effect of every click and makes sense, and then
    /// plans the next clicks.
    fn await_answer(&mut self, before: &Position, clicks: &[Click]) -> Result<Vec<Click>, Interruption> {
        let deadline = Instant::now() + PATIENCE;
        let mut redrawn = vec![false; before.grid().area()];
        let mut doubt = Interruption::Failed("the board does not stop changing".into());
        loop {
            let changed = self.watch.look()?;
            changed.iter().for_each(|&index| redrawn[index] = true);
            let is_late = Instant::now() > deadline;
            if changed.is_empty() {
                let answer =
                    self.position().and_then(|now| check_answer(before, &now, clicks, &redrawn, is_late));
                match answer.and_then(|()| self.plan()) {
                    Ok(next) if next.is_empty() => return Ok(next),
                    // The game went on, so the dialog was not the one for a win.
                    Ok(next) => return self.watch.closed_dialog.take().map_or(Ok(next), Err),
                    Err(stop) => doubt = stop,
                }
            }
            if is_late {
                return Err(self.watch.closed_dialog.take().unwrap_or(doubt));
            }
        }
    }

    /// Asks for a new game until one shows, since a game ignores that while its dialog is on the way.
    fn start_new_game(&mut self) -> Result<Vec<Click>, Interruption> {
        const ASK_AGAIN: Duration = Duration::from_secs(2);
        let started = Instant::now();
        let mut asked: Option<Instant> = None;
        while started.elapsed() < PATIENCE {
            self.watch.look()?;
            if self.watch.closed_dialog.take().is_some() || asked.is_none_or(|at| at.elapsed() > ASK_AGAIN) {
                self.ask_for_new_game()?;
                asked = Some(Instant::now());
            }
            self.watch.wait_until_still()?;
            if self.position().is_ok_and(|now| Stage::of(&now) == Stage::Playing || has_one_opening(&now)) {
                self.watch.closed_dialog = None;
                return self.plan();
            }
        }
        self.position()?;
        Err(Interruption::Failed("no new game started; --new-game names the key that starts one".into()))
    }

    fn ask_for_new_game(&mut self) -> Result<(), Interruption> {
        let (lattice, clear) = (&self.watch.reading.lattice, self.watch.clear_area());
        match &self.watch.reading.skin.habits.new_game {
            Some(NewGame::Key(key)) => self.watch.window.press(key),
            Some(NewGame::ButtonAbove(cells)) => {
                let [x, y] = lattice.area().point(0.5, 0.0);
                self.watch.window.point([x, y - cells * lattice.pitch()], Some(Button::Left), clear)
            }
            None => Err(Interruption::Failed(
                "the game is over, and its skin has no way to start one: give --new-game".into(),
            )),
        }
    }
}

/// Whether only mines are left but none is flagged: a game that opens its own first cell can start so.
fn has_one_opening(position: &Position) -> bool {
    Stage::of(position) == Stage::Won && !position.tiles().contains(&Tile::Flag)
}

/// Refuses a picture that was taken before the game had finished answering the clicks.
fn check_answer(
    before: &Position,
    now: &Position,
    clicks: &[Click],
    redrawn: &[bool],
    is_late: bool,
) -> Result<(), Interruption> {
    if Stage::of(now) == Stage::Lost {
        return Ok(());
    }
    let grid = now.grid();
    let (was, is) = (before.tiles(), now.tiles());
    if let Some(index) = (0..grid.area()).find(|&i| matches!(was[i], Tile::Open(_)) && was[i] != is[i]) {
        return Err(Interruption::Failed(format!("the open cell {} has changed", grid.cell(index))));
    }
    for &Click { cell, action } in clicks {
        let index = grid.index(cell);
        let is_answered = if action.opens() { matches!(is[index], Tile::Open(_)) } else { redrawn[index] };
        if !is_answered {
            return Err(Interruption::Failed(format!("the game did not answer the click on {cell}")));
        }
    }
    // A cell that is still held down looks like a 0, but a real 0 opens its neighbours.
    let is_held = |&i: &usize| {
        was[i] != is[i] && is[i] == Tile::Open(0) && grid.neighbours(i).iter().any(|&n| is[n] == Tile::Hidden)
    };
    match (0..grid.area()).find(is_held) {
        Some(index) if !is_late => {
            Err(Interruption::Failed(format!("the 0 at {} opened nothing", grid.cell(index))))
        }
        _ => Ok(()),
    }
}
