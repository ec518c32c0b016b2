//! What the mouse's buttons do in the Windows game, whose rules all these programs keep.

use super::Replay;
use crate::board::Cell;
use crate::error::Result;
use crate::formats::Record;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum MouseButton {
    Left,
    Right,
    Middle,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum MouseAction {
    Press(MouseButton),
    Release(MouseButton),
    /// A press if the button is up, and otherwise a release.
    Toggle(MouseButton),
    /// Whichever of the left and right buttons is up goes down.
    PressBoth,
    /// The left button goes down with Shift held, which makes it chord.
    ShiftPress,
    /// A flag that was placed before the recording began.
    Flag,
    /// Question marks are switched on or off.
    SwitchMarks,
}

impl MouseAction {
    /// The action with this number in both RMV and EVF.
    pub fn numbered(code: u8) -> Option<Self> {
        let button = [MouseButton::Left, MouseButton::Right, MouseButton::Middle]
            .get(usize::from(code.checked_sub(2)? / 2))?;
        Some(if code.is_multiple_of(2) { Self::Press(*button) } else { Self::Release(*button) })
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Event {
    pub action: MouseAction,
    /// The cell under the pointer, which may be off the board.
    pub cell: Option<Cell>,
}

impl Event {
    /// An event at a point in pixels from the board's corner.
    pub fn at(action: MouseAction, [x, y]: [i64; 2], cell_pixels: usize) -> Self {
        let line = |pixels: i64| usize::try_from(pixels).ok()?.checked_div(cell_pixels);
        Self { action, cell: line(y).zip(line(x)).map(|(row, col)| Cell::new(row, col)) }
    }
}

/// Where programs and their settings differ.
#[derive(Clone, Copy)]
pub(super) struct Habits {
    /// Whether a right click turns a flag into a question mark.
    pub question_marks: bool,
    /// Whether the left button still opens a cell when it is let go after the right one has made a chord.
    pub rilian_clicks: bool,
}

impl Habits {
    /// Arbiter had Rilian clicks up to version 0.44. `version` starts with a number such as `0.52.3`.
    pub fn of_arbiter(self, version: &str) -> Self {
        let minor = version.strip_prefix("0.").and_then(|rest| rest.get(..2)?.parse::<u8>().ok());
        Self { rilian_clicks: self.rilian_clicks || minor.is_some_and(|minor| minor <= 44), ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RightClickMark {
    None,
    Flag,
    Question,
}

/// What letting go of the left button will do, if the right one is not down.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Intent {
    Open,
    Chord,
    Nothing,
}

struct Mouse {
    record: Record,
    marks: Vec<RightClickMark>,
    habits: Habits,
    /// By button.
    is_down: [bool; 3],
    intent: Intent,
}

pub(super) fn play(replay: &Replay, habits: Habits) -> Result<Record> {
    let grid = replay.layout.grid();
    let mut mouse = Mouse {
        record: Record::new(replay.layout.clone(), [])?,
        marks: vec![RightClickMark::None; grid.area()],
        habits,
        is_down: [false; 3],
        // The clock starts when the left button is first let go, so some programs lack its press.
        intent: Intent::Open,
    };
    for event in &replay.events {
        mouse.act(event.action, event.cell.and_then(|cell| grid.checked_index(cell).ok()));
    }
    Ok(mouse.record)
}

impl Mouse {
    fn act(&mut self, action: MouseAction, index: Option<usize>) {
        match action {
            MouseAction::Press(button) => self.press(button, index),
            MouseAction::Release(button) => self.release(button, index),
            MouseAction::Toggle(button) if self.is_down[button as usize] => self.release(button, index),
            MouseAction::Toggle(button) => self.press(button, index),
            MouseAction::PressBoth => self.is_down[..2].fill(true),
            MouseAction::ShiftPress => {
                (self.is_down[MouseButton::Left as usize], self.intent) = (true, Intent::Chord)
            }
            MouseAction::Flag => index.into_iter().for_each(|index| self.marks[index] = RightClickMark::Flag),
            MouseAction::SwitchMarks => self.habits.question_marks ^= true,
        }
    }

    fn press(&mut self, button: MouseButton, index: Option<usize>) {
        self.is_down[button as usize] = true;
        match (button, index) {
            (MouseButton::Left, _) => self.intent = Intent::Open,
            (MouseButton::Right, Some(index)) if !self.is_down[MouseButton::Left as usize] => {
                self.marks[index] = match self.marks[index] {
                    RightClickMark::None => RightClickMark::Flag,
                    RightClickMark::Flag if self.habits.question_marks => RightClickMark::Question,
                    _ => RightClickMark::None,
                };
            }
            _ => {}
        }
    }

    fn release(&mut self, button: MouseButton, index: Option<usize>) {
        let [is_left_down, is_right_down, _] = self.is_down;
        self.is_down[button as usize] = false;
        let intent = match button {
            MouseButton::Left if !is_right_down => self.intent,
            MouseButton::Right if !is_left_down => return,
            _ => Intent::Chord,
        };
        // The button that is let go second does nothing more, but for a Rilian click.
        if button == MouseButton::Left || button == MouseButton::Right && !self.habits.rilian_clicks {
            self.intent = Intent::Nothing;
        }
        match (intent, index) {
            (Intent::Open, Some(index)) => drop(self.open(index, false)),
            (Intent::Chord, Some(index)) => self.chord(index),
            _ => {}
        }
    }

    fn open(&mut self, index: usize, continues_chord: bool) -> bool {
        self.record.open(index, continues_chord, |index| self.marks[index] == RightClickMark::Flag)
    }

    /// Opens the neighbours of a number that has as many flags around it.
    fn chord(&mut self, index: usize) {
        let layout = self.record.layout();
        let mut neighbours = layout.grid().neighbours(index).to_vec();
        let is_flagged =
            |&&other: &&usize| self.marks[other] == RightClickMark::Flag && !self.record.is_open(other);
        if !self.record.is_open(index)
            || neighbours.iter().filter(is_flagged).count() != usize::from(layout.clue(index))
        {
            return;
        }
        // They all open at once. A mine is listed last, as the move that ends the game.
        neighbours.sort_by_key(|&other| (layout.mines()[other], other));
        neighbours.into_iter().fold(false, |has_opened, other| self.open(other, has_opened) | has_opened);
    }
}
