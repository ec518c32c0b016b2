//! The calls to Windows that `drive` makes, as safe functions.
//!
//! A window's handle is a number that the system looks up, so a stale one only makes a call fail.
#![allow(unsafe_code)]

use std::time::Duration;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{HWND, LPARAM, POINT, RECT};
use windows_sys::Win32::Graphics::Dwm::{DWMWA_CLOAKED, DWMWA_EXTENDED_FRAME_BOUNDS, DwmGetWindowAttribute};
use windows_sys::Win32::Graphics::Gdi::*;
use windows_sys::Win32::UI::HiDpi::*;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{MAPVK_VK_TO_VSC, MapVirtualKeyW};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use crate::screen::lattice::Area;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Handle(HWND);

impl Handle {
    /// Only the low 32 bits of a handle count, on 64-bit systems too.
    pub fn from_id(id: u32) -> Self {
        Self(id as i32 as HWND)
    }

    pub fn id(self) -> u32 {
        self.0 as u32
    }

    /// The top-level windows, the highest first.
    pub fn stack() -> Vec<Self> {
        unsafe extern "system" fn add(window: HWND, stack: LPARAM) -> i32 {
            // SAFETY: `stack` is the address of the vector below, which nothing else uses during the call.
            unsafe { (*(stack as *mut Vec<Handle>)).push(Handle(window)) };
            1
        }
        let mut stack = Vec::<Self>::new();
        // SAFETY: `add` is called only before this returns.
        unsafe { EnumWindows(Some(add), &raw mut stack as LPARAM) };
        stack
    }

    /// The window or control that a real click here would reach, and its top-level window.
    pub fn at([x, y]: [f32; 2]) -> (Self, Self) {
        // SAFETY: the calls take no pointers.
        unsafe {
            let receiver = WindowFromPoint(POINT { x: x as i32, y: y as i32 });
            (Self(receiver), Self(GetAncestor(receiver, GA_ROOT)))
        }
    }

    pub fn owner(self) -> Option<Self> {
        // SAFETY: the call takes no pointers.
        Some(Self(unsafe { GetWindow(self.0, GW_OWNER) })).filter(|owner| !owner.0.is_null())
    }

    pub fn title(self) -> String {
        self.text(GetWindowTextW)
    }

    pub fn class(self) -> String {
        self.text(GetClassNameW)
    }

    fn text(self, get: unsafe extern "system" fn(HWND, *mut u16, i32) -> i32) -> String {
        let mut text = [0; 512];
        // SAFETY: both calls write no more than the length that they are given.
        let length = unsafe { get(self.0, text.as_mut_ptr(), text.len() as i32) };
        String::from_utf16_lossy(&text[..length as usize])
    }

    /// The window's styles and rectangles, unless it is closed.
    pub fn info(self) -> Option<WINDOWINFO> {
        let mut info = WINDOWINFO { cbSize: size_of::<WINDOWINFO>() as u32, ..Default::default() };
        // SAFETY: the call fills the structure, which states its own size.
        (unsafe { GetWindowInfo(self.0, &mut info) } != 0).then_some(info)
    }

    /// Whether it is hidden in spite of its style, as a window on another virtual desktop is.
    pub fn is_cloaked(self) -> bool {
        self.attribute::<u32>(DWMWA_CLOAKED).is_some_and(|reasons| reasons != 0)
    }

    /// What is drawn of it, without the invisible border by which it is resized.
    pub fn frame(self) -> Option<RECT> {
        self.attribute(DWMWA_EXTENDED_FRAME_BOUNDS)
    }

    /// `T` is made of integers alone.
    fn attribute<T: Default>(self, name: i32) -> Option<T> {
        let (mut value, size) = (T::default(), size_of::<T>() as u32);
        // SAFETY: the call writes at most `size` bytes, and any bytes are a `T`.
        let status = unsafe { DwmGetWindowAttribute(self.0, name as u32, (&raw mut value).cast(), size) };
        (status == 0).then_some(value)
    }

    /// Runs `work` in this window's own pixels. Those of a program that leaves display scaling to the
    /// system are larger than the screen's.
    pub fn in_own_pixels<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: the call takes no pointers, and its result is only handed back to the system.
        use_pixels(unsafe { GetWindowDpiAwarenessContext(self.0) });
        let result = work();
        use_screen_pixels();
        result
    }

    /// Queues messages, each with its two parameters.
    pub fn post(self, messages: &[(u32, u32, u32)]) -> io::Result<()> {
        messages.iter().try_for_each(|&(message, first, second)| {
            // SAFETY: the parameters of mouse and key messages are numbers, not pointers.
            check(unsafe { PostMessageW(self.0, message, first as usize, second as LPARAM) })
        })
    }

    /// Whether its program looks at its messages within this time.
    pub fn responds_within(self, time: Duration) -> bool {
        let time = time.as_millis() as u32;
        // SAFETY: this message has no parameters, and the place for its result may be null.
        unsafe { SendMessageTimeoutW(self.0, WM_NULL, 0, 0, SMTO_BLOCK, time, ptr::null_mut()) != 0 }
    }
}

/// Makes this thread's coordinates the screen's true pixels, whatever each monitor's scaling is.
pub(super) fn use_screen_pixels() {
    use_pixels(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE);
}

fn use_pixels(context: DPI_AWARENESS_CONTEXT) {
    // SAFETY: a context is a number, which the system checks.
    unsafe { SetThreadDpiAwarenessContext(context) };
}

pub(super) fn is_on_a_monitor([x, y]: [f32; 2]) -> bool {
    // SAFETY: the call takes no pointers.
    !unsafe { MonitorFromPoint(POINT { x: x as i32, y: y as i32 }, MONITOR_DEFAULTTONULL) }.is_null()
}

/// The pixel under the mouse pointer.
pub(super) fn pointer() -> io::Result<Area> {
    let mut at = POINT::default();
    // SAFETY: the call fills the structure.
    check(unsafe { GetCursorPos(&mut at) })?;
    Ok(Area { left: at.x as f32, top: at.y as f32, width: 1.0, height: 1.0 })
}

pub(super) fn scan_code(virtual_key: u32) -> u32 {
    // SAFETY: the call takes no pointers.
    unsafe { MapVirtualKeyW(virtual_key, MAPVK_VK_TO_VSC) }
}

/// A part of the screen, from the top row down, with the bytes blue, green, red and one more for each pixel.
pub(super) fn screen_pixels(area: Area) -> io::Result<Vec<u8>> {
    let [left, top, width, height] = [area.left, area.top, area.width, area.height].map(|it| it as i32);
    let mut pixels = vec![0u8; 4 * width as usize * height as usize];
    let mut format = BITMAPINFO::default();
    let header = &mut format.bmiHeader;
    (header.biSize, header.biPlanes, header.biBitCount) = (size_of_val(header) as u32, 1, 32);
    (header.biWidth, header.biHeight) = (width, -height);
    // SAFETY: `pixels` has the size that `format` describes, and a format of 32 bits has no palette to be
    // written after its header. A handle that could not be made is null, which only makes later calls fail.
    unsafe {
        let screen = GetDC(ptr::null_mut());
        let (memory, bitmap) = (CreateCompatibleDC(screen), CreateCompatibleBitmap(screen, width, height));
        let former = SelectObject(memory, bitmap);
        let copied = check(BitBlt(memory, 0, 0, width, height, screen, left, top, SRCCOPY));
        SelectObject(memory, former);
        let (rows, bytes) = (height as u32, pixels.as_mut_ptr().cast());
        let read = check(GetDIBits(screen, bitmap, 0, rows, bytes, &mut format, DIB_RGB_COLORS));
        DeleteObject(bitmap);
        DeleteDC(memory);
        ReleaseDC(ptr::null_mut(), screen);
        copied.and(read).map(|()| pixels)
    }
}

fn check(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
