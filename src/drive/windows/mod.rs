//! A window on the Windows desktop.
//!
//! It is read from the screen, which works however the game draws. Clicks and keys are posted to the
//! game's own queue, so they can reach no other program, and the pointer stays with the user.

mod system;

use std::io;

use image::RgbImage;
use windows_sys::Win32::Foundation::RECT;
use windows_sys::Win32::System::SystemServices::{MK_LBUTTON, MK_RBUTTON};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{VK_ESCAPE, VK_F1, VK_RETURN};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use self::system::Handle;
use super::search::{Named, only_match};
use super::watch::PATIENCE;
use super::window::{Button, GameWindow, Interruption, from_bgrx, on_screen, within};
use crate::screen::key::{self, KeyPress};
use crate::screen::lattice::Area;

pub(crate) struct NativeWindow {
    handle: Handle,
    /// The size at the last capture.
    size: [f32; 2],
}

impl NativeWindow {
    /// The one window that matches `title`.
    pub fn find(title: &str) -> Result<Self, Interruption> {
        system::use_screen_pixels();
        let visible = Handle::stack().into_iter().filter(|&window| drawn_area(window).is_some());
        let named = |window: Handle| Named { id: window.id(), title: window.title(), class: window.class() };
        let id = only_match(&Vec::from_iter(visible.map(named)), title)?;
        Ok(Self { handle: Handle::from_id(id), size: [0.0; 2] })
    }

    /// The window's inside, if all of it is on the screen.
    fn area_in_view(&self) -> Result<Area, Interruption> {
        let is_drawn = drawn_area(self.handle).is_some();
        let inside = inside(self.handle)?;
        // Monitors need not form a rectangle, so each corner is looked for.
        let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
        let is_on_screen = corners
            .iter()
            .all(|&[x, y]| system::is_on_a_monitor(inside.grown(-0.5).point(x, y).map(f32::floor)));
        let is_in_view = is_drawn && is_on_screen && inside.width * inside.height > 0.0;
        if is_in_view { Ok(inside) } else { Err(Interruption::OutOfView) }
    }

    /// The visible windows that are stacked above the game, the highest first, with their areas.
    fn above(&self) -> impl Iterator<Item = (Handle, Area)> {
        let above = Handle::stack().into_iter().take_while(|&window| window != self.handle);
        above.filter_map(|window| Some((window, drawn_area(window)?)))
    }

    fn is_dialog(&self, window: Handle) -> bool {
        // In a Delphi program, one hidden window owns both the game and its dialogs.
        let is_owned = window.owner().is_some_and(|it| it == self.handle || Some(it) == self.handle.owner());
        // Menus and tooltips have no such frame.
        is_owned && has_style(window, WS_DLGFRAME)
    }

    fn dialog(&self) -> Option<Handle> {
        self.above().map(|(window, _)| window).find(|&window| self.is_dialog(window))
    }

    fn covered_by(&self, window: Handle) -> Interruption {
        Interruption::covered(Some(window.title()).filter(|title| !title.is_empty()), self.is_dialog(window))
    }

    /// The window's inside, if it has kept its size and nothing is over `part` of it.
    fn clear_area(&self, part: Area) -> Result<Area, Interruption> {
        let area = self.area_in_view()?;
        if [area.width, area.height] != self.size {
            return Err(Interruption::Resized);
        }
        let part = within(area, part);
        let over = self.above().find(|&(_, other)| part.and_then(|part| part.intersection(other)).is_some());
        // A modal dialog keeps real clicks from the game wherever it lies, but not posted ones.
        let modal = || self.dialog().filter(|_| has_style(self.handle, WS_DISABLED));
        over.map(|(window, _)| window).or_else(modal).map_or(Ok(area), |window| Err(self.covered_by(window)))
    }

    /// Posts messages to the game, and waits until it looks at its queue, so that few pile up there.
    fn post(&self, receiver: Handle, messages: &[(u32, u32, u32)]) -> Result<(), Interruption> {
        let (posted, responds) = (receiver.post(messages), receiver.responds_within(PATIENCE));
        let failure = match posted {
            Err(why) if why.kind() == io::ErrorKind::PermissionDenied => {
                "the game has more rights than drive: start it without \"Run as administrator\"".into()
            }
            // A dialog may well have closed.
            _ if receiver.info().is_none() => return inside(self.handle).map(drop),
            Err(why) => format!("the game takes no messages: {why}"),
            Ok(()) if responds => return Ok(()),
            Ok(()) => "the game does not respond".into(),
        };
        Err(Interruption::Failed(failure))
    }

    fn type_in(&self, receiver: Handle, key: &KeyPress) -> Result<(), Interruption> {
        const AFTER_F12: u32 = key::F1 + 12;
        // A program asks the real keyboard which modifiers are down, so it would see the bare key.
        let &[symbol @ ..AFTER_F12] = &key.symbols[..] else {
            let name = &key.name;
            return Err(Interruption::Failed(format!(
                "{name} cannot be pressed on Windows: name a single key"
            )));
        };
        let code = match symbol {
            key::ESCAPE => VK_ESCAPE.into(),
            key::RETURN => VK_RETURN.into(),
            key::F1.. => u32::from(VK_F1) + symbol - key::F1,
            _ => (symbol as u8).to_ascii_uppercase().into(),
        };
        // The second parameter holds a count of 1, the scan code, and two bits that mark a release.
        let down = 1 | system::scan_code(code) << 16;
        self.post(receiver, &[(WM_KEYDOWN, code, down), (WM_KEYUP, code, down | 3 << 30)])
    }
}

impl GameWindow for NativeWindow {
    fn capture(&mut self) -> Result<RgbImage, Interruption> {
        loop {
            let area = self.area_in_view()?;
            let pixels = system::screen_pixels(area).map_err(screen_failure)?;
            // The screen cannot be locked, so the picture of a window that moved meanwhile is taken again.
            if self.area_in_view()? == area {
                self.size = [area.width, area.height];
                return Ok(from_bgrx(area, &pixels));
            }
        }
    }

    fn ensure_clear(&mut self, area: Area) -> Result<(), Interruption> {
        self.clear_area(area).map(drop)
    }

    fn point(&mut self, [x, y]: [f32; 2], button: Option<Button>, clear: Area) -> Result<(), Interruption> {
        let area = self.clear_area(clear)?;
        // The game hears of the real pointer too, and might take a click for one on the cell under that.
        let pointer = system::pointer().map_err(screen_failure)?;
        if within(area, clear).and_then(|board| board.intersection(pointer)).is_some() {
            return Err(Interruption::MouseMoved);
        }
        let at = on_screen(area, [x, y], button)?;
        let (receiver, top_level) = Handle::at(at);
        let control = inside(receiver);
        // If the window has moved since the check, `at` and `control` may not fit each other.
        if inside(self.handle)? != area {
            return self.point([x, y], button, clear);
        }
        if top_level != self.handle {
            return Err(self.covered_by(top_level));
        }
        receiver.in_own_pixels(|| {
            let place = packed(at, control?, inside(receiver)?);
            let (down, up, held) = match button {
                None => return self.post(receiver, &[(WM_MOUSEMOVE, 0, place)]),
                Some(Button::Left) => (WM_LBUTTONDOWN, WM_LBUTTONUP, MK_LBUTTON),
                Some(Button::Right) => (WM_RBUTTONDOWN, WM_RBUTTONUP, MK_RBUTTON),
            };
            // A game that captures the mouse on a press is told where the real pointer is. The second
            // move takes it back to the cell.
            let click = [(WM_MOUSEMOVE, 0), (down, held), (WM_MOUSEMOVE, held), (up, 0)];
            self.post(receiver, &click.map(|(message, buttons)| (message, buttons, place)))
        })
    }

    fn press(&mut self, key: &KeyPress) -> Result<(), Interruption> {
        self.area_in_view()?;
        // As with a real key, a game that is behind a modal dialog does not get it.
        if has_style(self.handle, WS_DISABLED) { Ok(()) } else { self.type_in(self.handle, key) }
    }

    fn press_in_dialog(&mut self, key: &KeyPress) -> Result<(), Interruption> {
        self.dialog().map_or(Ok(()), |dialog| self.type_in(dialog, key))
    }
}

fn screen_failure(why: io::Error) -> Interruption {
    Interruption::Failed(format!("the screen cannot be read, and may be locked: {why}"))
}

fn area(RECT { left, top, right, bottom }: RECT) -> Area {
    Area { left: left as f32, top: top as f32, width: (right - left) as f32, height: (bottom - top) as f32 }
}

fn inside(window: Handle) -> Result<Area, Interruption> {
    window.info().map(|info| area(info.rcClient)).ok_or(Interruption::Closed)
}

fn has_style(window: Handle, style: u32) -> bool {
    window.info().is_some_and(|info| info.dwStyle & style != 0)
}

/// Where a top-level window shows, if it does. Overlays that let clicks through do not count: graphics
/// drivers and chat programs keep empty ones over the whole screen.
fn drawn_area(window: Handle) -> Option<Area> {
    const OVERLAY: u32 = WS_EX_LAYERED | WS_EX_TRANSPARENT;
    let info = window.info()?;
    let is_shown = info.dwStyle & (WS_VISIBLE | WS_MINIMIZE) == WS_VISIBLE && !window.is_cloaked();
    (is_shown && info.dwExStyle & OVERLAY != OVERLAY).then(|| area(window.frame().unwrap_or(info.rcWindow)))
}

/// A point of the screen as a mouse message gives it to a control, whose inside is `on_screen` in the
/// screen's pixels and `own` in its own.
fn packed([x, y]: [f32; 2], on_screen: Area, own: Area) -> u32 {
    let x = (x - on_screen.left) * own.width / on_screen.width;
    let y = (y - on_screen.top) * own.height / on_screen.height;
    u32::from(x as i16 as u16) | u32::from(y as i16 as u16) << 16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_on_a_stretched_window_is_given_in_the_windows_own_pixels() {
        // At 150%, on a monitor to the left of the main one.
        let on_screen = Area { left: -900.0, top: 300.0, width: 750.0, height: 480.0 };
        let own = Area { left: -600.0, top: 200.0, width: 500.0, height: 320.0 };
        assert_eq!(packed([-600.0, 450.0], on_screen, own), 200 | 100 << 16);
        assert_eq!(packed([-600.0, 450.0], on_screen, on_screen), 300 | 150 << 16);
    }
}
