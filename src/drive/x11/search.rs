//! The windows of a display, and their names.

use x11rb::errors::ReplyError;
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt, MapState, Window as Id};
use x11rb::rust_connection::RustConnection;

use crate::drive::search::Named;

/// Gathers the applications' visible windows below `parent`, through any frames of a window manager.
pub(super) fn collect(x: &RustConnection, parent: Id, found: &mut Vec<Named>) -> Result<(), ReplyError> {
    for id in x.query_tree(parent)?.reply()?.children {
        match visit(x, id, found) {
            // Windows come and go during the walk.
            Ok(()) | Err(ReplyError::X11Error(_)) => {}
            Err(lost) => return Err(lost),
        }
    }
    Ok(())
}

fn visit(x: &RustConnection, id: Id, found: &mut Vec<Named>) -> Result<(), ReplyError> {
    let (title, class) = (title(x, id)?, text(x, id, AtomEnum::WM_CLASS.into())?);
    let count = found.len();
    collect(x, id, found)?;
    // A frame may carry the name of the window inside it.
    let is_named = found.len() == count && !(title.is_empty() && class.is_empty());
    if is_named && x.get_window_attributes(id)?.reply()?.map_state == MapState::VIEWABLE {
        found.push(Named { id, title, class });
    }
    Ok(())
}

pub(super) fn title(x: &RustConnection, id: Id) -> Result<String, ReplyError> {
    let title = text(x, id, x.intern_atom(false, b"_NET_WM_NAME")?.reply()?.atom)?;
    if title.is_empty() { text(x, id, AtomEnum::WM_NAME.into()) } else { Ok(title) }
}

/// The first string of a property. The type `STRING` is Latin-1.
fn text(x: &RustConnection, id: Id, property: Atom) -> Result<String, ReplyError> {
    let reply = x.get_property(false, id, property, AtomEnum::ANY, 0, 1024)?.reply()?;
    let bytes = reply.value.split(|&byte| byte == 0).next().unwrap_or_default();
    Ok(if reply.type_ == Atom::from(AtomEnum::STRING) {
        bytes.iter().copied().map(char::from).collect()
    } else {
        String::from_utf8_lossy(bytes).into_owned()
    })
}
