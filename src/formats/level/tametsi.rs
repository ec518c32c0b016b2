//! Tametsi's `.puz`: XML with a graph of tiles, and totals over colours and lines.

use roxmltree::{Document, Node};
use rustc_hash::FxHashSet;

use super::Level;
use crate::error::{Error, Result};
use crate::formats::text::{invalid, is_space, quote, syntax};

pub(super) fn read(text: &str) -> Result<Level> {
    let document = Document::parse(text.trim_start_matches(is_space))
        .map_err(|why| invalid(format!("this is not the XML of a Tametsi level: {why}")))?;
    let (root, mut level) = (document.root_element(), Level::default());
    let all =
        |list: &'static str, item: &'static str| children(root, list).flat_map(move |it| children(it, item));
    level.title = field(root, "TITLE").into();
    for node in all("GRAPH", "NODE") {
        let (id, place) = (field(node, "ID"), field(node, "POS").split_once(','));
        if id.is_empty() || level.solution.contains_key(id) {
            return Err(fault(node, "each NODE needs an ID of its own".into()));
        }
        let at = place.and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
        let at = at.filter(|at: &[f64; 2]| at.iter().all(|it| it.is_finite()));
        level.add_cell(id, at, is_set(node, "HAS_MINE")?, is_set(node, "REVEALED")?);
    }
    if level.cells.is_empty() {
        return Err(fault(root, "a Tametsi level has a GRAPH with a NODE for each tile".into()));
    }
    for node in all("GRAPH", "NODE") {
        let (id, edges) = (field(node, "ID"), ids(node, "EDGES", &level)?);
        if !is_set(node, "HAS_MINE")? && !is_set(node, "SECRET")? {
            level.add_count(&format!("tile {id}"), Some(id), &edges);
        }
    }
    for (number, line) in (1..).zip(all("COLUMN_HINT_LIST", "COLUMN_HINT")) {
        level.add_count(&format!("line {number}"), None, &ids(line, "IDS", &level)?);
    }
    let mut coloured = FxHashSet::default();
    for hint in all("HINT_LIST", "HINT") {
        let (cells, shade) = (ids(hint, "IDS", &level)?, if is_set(hint, "IS_DARK")? { "dark " } else { "" });
        level.add_count(&format!("{shade}{} tiles", field(hint, "COLOR").to_lowercase()), None, &cells);
        coloured.extend(cells);
    }
    // The game shows one more count, for the tiles of no colour.
    let plain = Vec::from_iter(level.solution.keys().filter(|&cell| !coloured.contains(cell)).cloned());
    if coloured.is_empty() {
        level.mines = Some(level.count(&plain));
    } else if !plain.is_empty() {
        level.add_count("uncoloured tiles", None, &plain);
    }
    Ok(level)
}

fn children<'a, 'b>(node: Node<'a, 'b>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'b>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

/// The text of a child, which is empty if there is none.
fn field<'a>(node: Node<'a, '_>, tag: &'static str) -> &'a str {
    children(node, tag).next().and_then(|child| child.text()).unwrap_or_default().trim()
}

fn is_set(node: Node, tag: &'static str) -> Result<bool> {
    match field(node, tag).to_lowercase().as_str() {
        "true" => Ok(true),
        "false" => Ok(false),
        "" if children(node, tag).next().is_none() => Ok(false),
        other => Err(fault(node, format!("{tag} is {}, not true or false", quote(other)))),
    }
}

/// The tiles that a child lists, each once.
fn ids(node: Node, tag: &'static str, level: &Level) -> Result<Vec<String>> {
    let mut seen = FxHashSet::default();
    let listed = field(node, tag).split(',').map(str::trim).filter(|id| !id.is_empty() && seen.insert(*id));
    let known = |id: &str| match level.solution.contains_key(id) {
        true => Ok(id.to_owned()),
        false => Err(fault(node, format!("{tag} has {}, which is the ID of no NODE", quote(id)))),
    };
    listed.map(known).collect()
}

fn fault(node: Node, why: String) -> Error {
    syntax(node.document().text_pos_at(node.range().start).row as usize, None, why)
}
