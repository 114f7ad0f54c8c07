//! The game master's pages: pure functions from a [`View`] to HTML.

mod layout;
mod parts;
mod table;

use std::collections::BTreeMap;

use maud::Markup;
pub use parts::blocks;

use crate::bestiary::Bestiary;
use crate::rules::Table;
use crate::store::{Entry, Pending};

/// How many commands a page's log shows.
pub const LOG_ENTRIES: usize = 40;

/// What a page is rendered from.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub table: &'a Table,
    /// The last [`LOG_ENTRIES`] commands, oldest first.
    pub log: &'a [Entry],
    /// Oldest first.
    pub pending: &'a [Pending],
    /// What `redo` would do again.
    pub undone: Option<&'a Entry>,
    /// The campaign's name.
    pub campaign: &'a str,
    pub revision: i64,
    pub bestiary: &'a Bestiary,
    /// The page's own path, such as `/camp`.
    pub path: &'a str,
    /// The address's query, decoded.
    pub query: &'a BTreeMap<String, String>,
}

impl<'a> View<'a> {
    /// A query parameter, or nothing.
    pub fn param(&self, key: &str) -> &'a str {
        self.query.get(key).map_or("", String::as_str)
    }
}

pub struct Page {
    pub path: &'static str,
    /// Its name in the navigation.
    pub title: &'static str,
    /// The whole document.
    pub whole: fn(&View) -> Markup,
    /// Top-level elements with ids, which replace their namesakes after every change.
    pub live: fn(&View) -> Markup,
}

/// In the order of the navigation.
pub static PAGES: &[Page] = &[Page { path: "/", title: "Table", whole: table::whole, live: table::live }];

pub struct Asset {
    pub path: &'static str,
    pub content_type: &'static str,
    pub body: &'static str,
}

macro_rules! asset {
    ($content_type:literal, $file:literal) => {
        Asset {
            path: concat!("/assets/", $file),
            content_type: concat!($content_type, "; charset=utf-8"),
            body: include_str!(concat!("../assets/", $file)),
        }
    };
}

/// They hold nothing of a campaign, so players may load them too.
pub static ASSETS: &[Asset] = &[asset!("text/css", "base.css"), asset!("text/javascript", "screen.js")];
