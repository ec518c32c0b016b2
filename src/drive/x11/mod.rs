//! A window on an X11 display, over the wire protocol and its XTEST extension.

mod search;

use std::time::{Duration, Instant};

use image::RgbImage;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::errors::{ConnectionError, ReplyError};
use x11rb::protocol::ErrorKind;
use x11rb::protocol::xproto::{
    self, AtomEnum, ConnectionExt, KeyButMask, MapState, Window as Id, WindowClass,
};
use x11rb::protocol::xtest::{self, ConnectionExt as _};
use x11rb::rust_connection::RustConnection;
use x11rb::{CURRENT_TIME, NONE};

use super::search::only_match;
use super::watch::PATIENCE;
use super::window::{Button, GameWindow, Interruption, from_bgrx, on_screen, within};
use crate::screen::key::KeyPress;
use crate::screen::lattice::Area;

pub(crate) struct NativeWindow {
    x: RustConnection,
    root: Id,
    id: Id,
    /// The size at the last capture.
    size: [f32; 2],
    /// Where the pointer was last put, on the root window.
    pointer: Option<[i16; 2]>,
}

impl From<ReplyError> for Interruption {
    fn from(error: ReplyError) -> Self {
        match error {
            ReplyError::X11Error(error)
                if matches!(error.error_kind, ErrorKind::Window | ErrorKind::Drawable) =>
            {
                Self::Closed
            }
            other => Self::Failed(format!("the display failed: {other}")),
        }
    }
}

impl From<ConnectionError> for Interruption {
    fn from(error: ConnectionError) -> Self {
        ReplyError::from(error).into()
    }
}

impl NativeWindow {
    /// The one window that matches `title`, on the display that `DISPLAY` names.
    pub fn find(title: &str) -> Result<Self, Interruption> {
        let (x, screen) = RustConnection::connect(None).map_err(|why| {
            Interruption::Failed(format!("drive needs an X11 display, and cannot open one: {why}"))
        })?;
        if x.extension_information(xtest::X11_EXTENSION_NAME)?.is_none() {
            return Err(Interruption::Failed(
                "the display lacks the XTEST extension, so it cannot be clicked".into(),
            ));
        }
        let root = x.setup().roots[screen].root;
        let mut windows = Vec::new();
        search::collect(&x, root, &mut windows)?;
        let id = only_match(&windows, title)?;
        Ok(Self { x, root, id, size: [0.0; 2], pointer: None })
    }

    /// Runs `work` while no other program can open, move or raise a window, so that a check still holds
    /// for the click that follows it.
    fn frozen<T>(&self, work: impl FnOnce() -> Result<T, Interruption>) -> Result<T, Interruption> {
        self.x.grab_server()?;
        let result = work();
        self.x.ungrab_server()?.check()?;
        result
    }

    /// A window's inside, on the root window.
    fn area_of(&self, id: Id) -> Result<Area, Interruption> {
        let (size, corner) = (self.x.get_geometry(id)?, self.x.translate_coordinates(id, self.root, 0, 0)?);
        let (size, corner) = (size.reply()?, corner.reply()?);
        let (left, top) = (corner.dst_x.into(), corner.dst_y.into());
        Ok(Area { left, top, width: size.width.into(), height: size.height.into() })
    }

    fn is_drawn(&self, id: Id) -> Result<bool, Interruption> {
        let attributes = self.x.get_window_attributes(id)?.reply()?;
        Ok(attributes.map_state == MapState::VIEWABLE && attributes.class != WindowClass::INPUT_ONLY)
    }

    /// The window's area, if all of it is on the screen.
    fn area_in_view(&self) -> Result<Area, Interruption> {
        let area = self.area_of(self.id)?;
        let is_in_view = self.is_drawn(self.id)? && area.intersection(self.area_of(self.root)?) == Some(area);
        if is_in_view { Ok(area) } else { Err(Interruption::OutOfView) }
    }

    /// The child of the root that holds the window: the window itself, or a window manager's frame.
    fn top_level(&self) -> Result<Id, Interruption> {
        let mut id = self.id;
        loop {
            match self.x.query_tree(id)?.reply()?.parent {
                parent if parent == self.root || parent == NONE => return Ok(id),
                parent => id = parent,
            }
        }
    }

    /// The visible windows that are stacked above the game, the highest first.
    fn above(&self) -> Result<Vec<Id>, Interruption> {
        let (own, mut above) = (self.top_level()?, Vec::new());
        for id in
            self.x.query_tree(self.root)?.reply()?.children.into_iter().rev().take_while(|&id| id != own)
        {
            if self.is_drawn(id)? {
                above.push(id);
            }
        }
        Ok(above)
    }

    /// A window and everything inside it.
    fn family(&self, id: Id) -> Result<Vec<Id>, Interruption> {
        let mut family = vec![id];
        for child in self.x.query_tree(id)?.reply()?.children {
            family.extend(self.family(child)?);
        }
        Ok(family)
    }

    /// The dialog of the game that a top-level window is, or frames.
    fn dialog_in(&self, top_level: Id) -> Result<Option<Id>, Interruption> {
        for id in self.family(top_level)? {
            let owner = self.x.get_property(false, id, AtomEnum::WM_TRANSIENT_FOR, AtomEnum::WINDOW, 0, 1)?;
            let is_owned = owner.reply()?.value32().and_then(|mut ids| ids.next()) == Some(self.id);
            // Menus and tooltips bypass the window manager; dialogs do not.
            if is_owned && !self.x.get_window_attributes(id)?.reply()?.override_redirect {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    fn covered_by(&self, top_level: Id) -> Result<Interruption, Interruption> {
        let mut titles = self.family(top_level)?.into_iter().filter_map(|id| search::title(&self.x, id).ok());
        Ok(Interruption::covered(
            titles.find(|title| !title.is_empty()),
            self.dialog_in(top_level)?.is_some(),
        ))
    }

    /// The window's area, if it has kept its size and nothing is over `part` of it.
    fn clear_area(&self, part: Area) -> Result<Area, Interruption> {
        let area = self.area_in_view()?;
        if [area.width, area.height] != self.size {
            return Err(Interruption::Resized);
        }
        let part = within(area, part);
        for id in self.above()? {
            let border = self.x.get_geometry(id)?.reply()?.border_width;
            let other = self.area_of(id)?.grown(border.into());
            if part.and_then(|part| part.intersection(other)).is_some() {
                return Err(self.covered_by(id)?);
            }
        }
        Ok(area)
    }

    fn fake(&self, event: u8, detail: u8, [x, y]: [i16; 2]) -> Result<(), Interruption> {
        self.x.xtest_fake_input(event, detail, CURRENT_TIME, self.root, x, y, 0)?;
        Ok(())
    }

    /// The button to press so that the game sees `button`. A left-handed mapping swaps them, for faked
    /// presses too.
    fn physical(&self, button: Button) -> Result<u8, Interruption> {
        let logical = if button == Button::Left { 1 } else { 3 };
        let map = self.x.get_pointer_mapping()?.reply()?.map;
        let found = (1..=u8::MAX).zip(map).find(|&(_, seen)| seen == logical);
        let missing = || Interruption::Failed(format!("the pointer's mapping has no button {logical}"));
        found.map(|(physical, _)| physical).ok_or_else(missing)
    }

    /// A window manager holds the pointer back while it looks at a click, and events that are made in
    /// the meantime go astray.
    fn await_release(&self) -> Result<(), Interruption> {
        let deadline = Instant::now() + PATIENCE;
        while self
            .x
            .query_pointer(self.root)?
            .reply()?
            .mask
            .intersects(KeyButMask::BUTTON1 | KeyButMask::BUTTON3)
        {
            if Instant::now() > deadline {
                return Err(Interruption::Failed("a mouse button is held down".into()));
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    fn type_in(&self, id: Id, key: &KeyPress) -> Result<(), Interruption> {
        let (first, last) = (self.x.setup().min_keycode, self.x.setup().max_keycode);
        let map = self.x.get_keyboard_mapping(first, last - first + 1)?.reply()?;
        let code = |symbol: &u32| {
            let mut keys = map.keysyms.chunks(map.keysyms_per_keycode.max(1).into()).zip(first..=last);
            keys.find(|(symbols, _)| symbols.contains(symbol)).map(|(_, code)| code)
        };
        let codes: Option<Vec<u8>> = key.symbols.iter().map(code).collect();
        let codes =
            codes.ok_or_else(|| Interruption::Failed(format!("the keyboard has no key for {}", key.name)))?;
        self.x.set_input_focus(xproto::InputFocus::POINTER_ROOT, id, CURRENT_TIME)?.check()?;
        codes.iter().try_for_each(|&code| self.fake(xproto::KEY_PRESS_EVENT, code, [0; 2]))?;
        codes.iter().rev().try_for_each(|&code| self.fake(xproto::KEY_RELEASE_EVENT, code, [0; 2]))
    }
}

impl GameWindow for NativeWindow {
    fn capture(&mut self) -> Result<RgbImage, Interruption> {
        let (area, reply) = self.frozen(|| {
            let area = self.area_in_view()?;
            let (width, height) = (area.width as u16, area.height as u16);
            let request =
                self.x.get_image(xproto::ImageFormat::Z_PIXMAP, self.id, 0, 0, width, height, !0)?;
            Ok((area, request.reply()?))
        })?;
        self.size = [area.width, area.height];
        let is_bgrx = matches!(reply.depth, 24 | 32)
            && self.x.setup().image_byte_order == xproto::ImageOrder::LSB_FIRST
            && reply.data.len() == 4 * area.width as usize * area.height as usize;
        if !is_bgrx {
            let depth = reply.depth;
            return Err(Interruption::Failed(format!(
                "drive needs little-endian 24-bit colour; the window has {depth} bits"
            )));
        }
        Ok(from_bgrx(area, &reply.data))
    }

    fn ensure_clear(&mut self, area: Area) -> Result<(), Interruption> {
        self.frozen(|| self.clear_area(area).map(drop))
    }

    fn point(&mut self, at: [f32; 2], button: Option<Button>, clear: Area) -> Result<(), Interruption> {
        let at = self.frozen(|| {
            let at = on_screen(self.clear_area(clear)?, at, button)?.map(|it| it as i16);
            // A window that draws nothing can still take the click.
            let receiver = self.x.translate_coordinates(self.root, self.root, at[0], at[1])?.reply()?.child;
            if receiver != self.top_level()? {
                return Err(self.covered_by(receiver)?);
            }
            self.fake(xproto::MOTION_NOTIFY_EVENT, 0, at)?;
            if let Some(button) = button {
                let number = self.physical(button)?;
                self.fake(xproto::BUTTON_PRESS_EVENT, number, at)?;
                self.fake(xproto::BUTTON_RELEASE_EVENT, number, at)?;
            }
            Ok(at)
        });
        self.pointer = at.as_ref().ok().copied();
        at.and_then(|_| self.await_release())
    }

    fn pointer_moved(&mut self) -> Result<bool, Interruption> {
        const TREMOR: u16 = 8;
        let now = self.x.query_pointer(self.root)?.reply()?;
        Ok(self.pointer.is_some_and(|[x, y]| x.abs_diff(now.root_x).max(y.abs_diff(now.root_y)) > TREMOR))
    }

    fn press(&mut self, key: &KeyPress) -> Result<(), Interruption> {
        self.frozen(|| self.area_in_view().and_then(|_| self.type_in(self.id, key)))
    }

    fn press_in_dialog(&mut self, key: &KeyPress) -> Result<(), Interruption> {
        self.frozen(|| {
            for top_level in self.above()? {
                if let Some(dialog) = self.dialog_in(top_level)? {
                    return self.type_in(dialog, key);
                }
            }
            Ok(())
        })
    }
}
