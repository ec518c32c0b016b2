//! A game's look and habits, as data.

use std::fs::File;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::features::Features;
use super::key::KeyPress;
use crate::board::Tile;
use crate::error::{Error, Result};
use crate::formats::{stream, text};

const VERSION: u32 = 1;

const BUILT_IN: [&str; 6] = [
    include_str!("skins/classic.json"),
    include_str!("skins/sgt-mines.json"),
    include_str!("skins/xdemineur.json"),
    include_str!("skins/gnome-mines.json"),
    include_str!("skins/google.json"),
    include_str!("skins/winemine.json"),
];

/// How one game draws its cells, and how it is played.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Skin {
    version: u32,
    pub name: String,
    #[serde(default)]
    pub habits: Habits,
    pub(super) looks: Vec<Look>,
}

/// One way in which a tile is drawn.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Look {
    #[serde(with = "symbol")]
    pub tile: Tile,
    pub features: Features,
}

/// What `drive` must know beyond the cells.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Habits {
    pub new_game: Option<NewGame>,
    /// The key that closes the dialog which the game opens when it is won.
    pub close_dialog: Option<KeyPress>,
    /// Whether a game is won only once every mine is flagged.
    pub flag_to_win: bool,
    /// Whether the first click is sure to show a 0.
    pub first_click_opens: bool,
}

impl Default for Habits {
    fn default() -> Self {
        Self { new_game: None, close_dialog: None, flag_to_win: true, first_click_opens: false }
    }
}

/// How the next game is started.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NewGame {
    Key(KeyPress),
    /// A button this many cells above the middle of the board's top edge.
    ButtonAbove(f32),
}

impl Skin {
    pub fn empty(name: String) -> Self {
        Self { version: VERSION, name, habits: Habits::default(), looks: Vec::new() }
    }

    pub fn built_in() -> Result<Vec<Self>> {
        BUILT_IN.into_iter().map(|text| Self::from_json(text.as_bytes())).collect()
    }

    /// The skins to read with: the built-in one of this name, the one in this file, or all built-in ones.
    pub fn choice(name: Option<&Path>) -> Result<Vec<Self>> {
        let built_in = Self::built_in()?;
        let Some(name) = name else { return Ok(built_in) };
        let names = built_in.iter().map(|skin| skin.name.as_str()).collect::<Vec<_>>().join(", ");
        match built_in.into_iter().find(|skin| Path::new(&skin.name) == name) {
            Some(skin) => Ok(vec![skin]),
            None if name.exists() => Ok(vec![Self::from_file(name)?]),
            None => {
                Err(Error::Invalid(format!("{} is no file and no built-in skin ({names})", name.display())))
            }
        }
    }

    /// The skin in a file. If there is no such file, a new one named after it: a copy of the built-in
    /// skin of that name, or an empty one.
    pub fn in_file_or_new(path: &Path) -> Result<Self> {
        if path.exists() {
            return Self::from_file(path);
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self::built_in()?.into_iter().find(|skin| skin.name == name).unwrap_or_else(|| Self::empty(name)))
    }

    /// Replaces the file in one step, so that a failure cannot cost what was learnt before.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a skin is plain data") + "\n"
    }

    fn from_file(path: &Path) -> Result<Self> {
        let read = File::open(path).map_err(|why| Error::Invalid(why.to_string())).and_then(stream::whole);
        read.and_then(|bytes| Self::from_json(&bytes))
            .map_err(|why| Error::Invalid(format!("{}: {why}", path.display())))
    }

    fn from_json(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct SkinVersion {
            version: u32,
        }
        let text = text::decode(bytes);
        let malformed = |why| Error::Invalid(format!("not a skin: {why}"));
        let SkinVersion { version } = serde_json::from_str(&text).map_err(malformed)?;
        if version != VERSION {
            return Err(Error::Invalid(format!(
                "this skin has version {version}, and this release reads version {VERSION}"
            )));
        }
        serde_json::from_str(&text).map_err(malformed)
    }

    /// The tiles that this skin has never seen.
    pub fn missing(&self) -> Vec<Tile> {
        let tiles = (0..=8).map(Tile::Open).chain([Tile::Hidden, Tile::Flag, Tile::Mine]);
        tiles.filter(|&tile| self.looks.iter().all(|look| look.tile != tile)).collect()
    }
}

/// A tile as its `.mine` symbol.
mod symbol {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::board::Tile;
    use crate::formats::mine;

    pub fn serialize<S: Serializer>(tile: &Tile, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_char(mine::symbol(*tile))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Tile, D::Error> {
        let symbol = char::deserialize(deserializer)?;
        mine::tile(symbol).ok_or_else(|| D::Error::custom(format!("{symbol:?} is not a tile")))
    }
}
