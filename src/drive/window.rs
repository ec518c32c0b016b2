//! What a platform must provide for a game to be played on it.

use image::RgbImage;

use crate::screen::key::KeyPress;
use crate::screen::lattice::Area;

/// A game's window. Points and areas are in the pixels of its last capture.
pub(crate) trait GameWindow {
    fn capture(&mut self) -> Result<RgbImage, Interruption>;

    /// Fails unless the window is wholly on the screen, with nothing over `area`.
    fn ensure_clear(&mut self, area: Area) -> Result<(), Interruption>;

    /// Moves the pointer, and clicks if given a button. Does neither unless `clear` is clear.
    fn point(&mut self, at: [f32; 2], button: Option<Button>, clear: Area) -> Result<(), Interruption>;

    /// Whether the pointer has left the place where [`Self::point`] last put it, if that moves it at all.
    fn pointer_moved(&mut self) -> Result<bool, Interruption> {
        Ok(false)
    }

    /// Presses a key in the game's window.
    fn press(&mut self, key: &KeyPress) -> Result<(), Interruption>;

    /// Presses a key in a dialog that belongs to the game, if one is open.
    fn press_in_dialog(&mut self, key: &KeyPress) -> Result<(), Interruption>;
}

/// Where a part of a window is on the screen.
pub(super) fn within(window: Area, part: Area) -> Option<Area> {
    Area { left: window.left + part.left, top: window.top + part.top, ..part }.intersection(window)
}

/// Where a point of a window is on the screen. Without a click, the nearest point inside will do.
pub(super) fn on_screen(
    window: Area,
    [x, y]: [f32; 2],
    button: Option<Button>,
) -> Result<[f32; 2], Interruption> {
    let inside = [x.clamp(0.0, window.width - 1.0), y.clamp(0.0, window.height - 1.0)];
    if button.is_some() && inside != [x, y] {
        return Err(Interruption::Failed("the place to click is outside the window".into()));
    }
    Ok([window.left + inside[0], window.top + inside[1]])
}

/// The picture of a window, from pixels of four bytes: blue, green, red and one to spare.
pub(super) fn from_bgrx(window: Area, bytes: &[u8]) -> RgbImage {
    let mut picture = RgbImage::new(window.width as u32, window.height as u32);
    for (pixel, &[b, g, r, _]) in picture.as_chunks_mut().0.iter_mut().zip(bytes.as_chunks().0) {
        *pixel = [r, g, b];
    }
    picture
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Button {
    Left,
    Right,
}

/// Why play cannot go on.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Interruption {
    #[error("the window was closed")]
    Closed,
    #[error("the window is out of view: it must be wholly on the screen")]
    OutOfView,
    #[error("the window was resized")]
    Resized,
    #[error("the board is covered by {by}")]
    Covered { by: String, is_dialog: bool },
    #[error("interrupted")]
    Interrupted,
    #[cfg_attr(not(windows), error("the mouse was moved"))]
    #[cfg_attr(windows, error("the mouse pointer is on the board"))]
    MouseMoved,
    #[error("the board as read is impossible: {0}; is --mines right?")]
    Inconsistent(String),
    #[error("no move was found: {0}")]
    Limit(String),
    #[error("{0}")]
    Failed(String),
}

impl Interruption {
    pub(super) fn covered(title: Option<String>, is_dialog: bool) -> Self {
        let by = title.map_or("another window".into(), |title| format!("the window {title:?}"));
        Self::Covered { by, is_dialog }
    }

    /// A fixed word for programs.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Closed => "closed",
            Self::OutOfView => "out_of_view",
            Self::Resized => "resized",
            Self::Covered { .. } => "covered",
            Self::Interrupted | Self::MouseMoved => "interrupted",
            Self::Inconsistent(_) => "inconsistent",
            Self::Limit(_) => "limit",
            Self::Failed(_) => "error",
        }
    }
}

impl From<crate::Error> for Interruption {
    fn from(error: crate::Error) -> Self {
        let stop = if let crate::Error::Limit(_) = error { Self::Limit } else { Self::Failed };
        stop(error.to_string())
    }
}
