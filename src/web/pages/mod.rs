//! The game master's pages: pure functions from a [`View`] to HTML.
//!
//! # Adding a page
//!
//! Write two functions and list them in [`PAGES`]. `whole` is `layout::page(view, content)`. `live` is
//! `layout::live(view)` followed by each part of the content that can change, as a top-level element with an id.
//! After every change those are merged into the page, which keeps focus, typed text and open `details`. Give list
//! items ids. A page's own CSS file goes in [`ASSETS`]; no inline style or script is allowed.
//!
//! Shared pieces are in [`parts`], [`cards`], [`body`] and [`controls`]. The classes to lay them out are in
//! `assets/base.css` and `assets/parts.css`: `page`, `columns`, `stack`, `row`, `card`, `wide`, `dim`, `primary`.
//!
//! # Acting without a script
//!
//! | Attribute | On | Does |
//! |---|---|---|
//! | `data-request="JSON"` | button, or a form's submit button | sends that typed request; see [`controls::button`] |
//! | `data-form="NAME"` | form, or its submit button | sends the fields to the reader of that [`controls::Form`] |
//! | `data-includes="ID"` | such a form | sends the fields of that other form too |
//! | `data-post="URL"` | button or form | posts `data-body`, or the fields, as JSON; `data-method` changes the verb |
//! | `data-show="who=3"` | button | merges that into the page's query, and the live regions follow |
//! | `data-reveals="ID"` | such a button | also scrolls that element into view |
//! | `data-query` | field, or a form of them | the same, as it is typed, under the field's name |
//! | `data-open="form=edit&on=3"` | button | opens a dialog of [`forms`] |
//! | `data-group` | a row of fields | typing in it ticks its first box, or makes its first field required |
//! | `data-ticks="3,4"` | button in a form | ticks those boxes named `who`, or unticks them if all are ticked |
//! | `data-picks` | form of a search | Enter presses its first button with `data-pick` |
//! | `data-stays` | part of a dialog | the dialog stays open after a command from here |
//! | `data-reloads` | button or form | loads the page anew once it has succeeded |
//! | `data-print` | button | prints the page |
//! | `data-touch-placeholder` | field | its placeholder on a touch screen |
//! | `data-repeats` | button with an id | a quick second click is a second press, unless the two are a double click |
//! | `data-key="n"` | button or field | that key presses or focuses it |
//! | `title="…"` | anything | a finger gets it too, by holding |
//!
//! # Adding a form
//!
//! Name it in [`controls::Form`], write a reader beside its markup that makes a command of its [`fields::Fields`], and
//! list that in [`submission`]. A refusal is shown in the form, after the label of the field that it names, and a
//! question as a card.

pub mod arrivals;
mod bestiary;
pub mod body;
mod camp;
pub mod cards;
mod chances;
pub mod controls;
mod difficulty;
mod entries;
mod fields;
mod files;
#[cfg(test)]
mod form_tests;
mod forms;
mod invitations;
pub mod layout;
mod log;
mod odds;
mod pad;
pub mod parts;
mod past;
mod requests;
mod rule_form;
pub mod rules;
pub mod simulate;
mod storage;
mod submission;
mod table;
#[cfg(test)]
mod tests;
pub mod ticks;
mod treatment;
mod turns;
pub mod usable;
mod whole_log;

use std::collections::BTreeMap;
use std::path::Path;

pub use camp::downtime::forecast;
use maud::Markup;
pub use parts::blocks;
pub use past::Past;
pub use rule_form::{refused_edit, rule_form};
pub use submission::Submission;

use super::audience::Audience;
use super::links::{Links, Reach};
use crate::bestiary::Bestiary;
use crate::creature::Creature;
use crate::dice::CreatureId;
use crate::rules::Table;
use crate::tracker::{Entry, Pending, PlayerRequest};

/// How many commands a page's log shows.
pub const LOG_ENTRIES: usize = 40;

/// What a page is rendered from.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub table: &'a Table,
    /// The last [`LOG_ENTRIES`] commands, oldest first.
    pub log: &'a [Entry],
    pub past: &'a Past,
    /// Oldest first.
    pub pending: &'a [Pending],
    /// What players ask to do, oldest first.
    pub requests: &'a [PlayerRequest],
    /// What `redo` would do again.
    pub undone: Option<&'a Entry>,
    /// The campaign's name.
    pub campaign: &'a str,
    pub file: Option<&'a Path>,
    pub downloaded: Option<crate::store::Downloaded>,
    pub revision: i64,
    pub bestiary: &'a Bestiary,
    /// The players' links, and where their phones find the server.
    pub links: &'a Links,
    pub reach: &'a Reach,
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

    /// The creature whose id is in this query parameter.
    pub fn creature(&self, key: &str) -> Option<&'a Creature> {
        self.table.get(CreatureId(self.param(key).parse().ok()?))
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
pub static PAGES: &[Page] = &[
    Page { path: "/", title: "Table", whole: table::whole, live: table::live },
    Page { path: "/camp", title: "Camp", whole: camp::whole, live: camp::live },
    Page { path: "/log", title: "Log", whole: whole_log::whole, live: whole_log::live },
    Page { path: "/bestiary", title: "Bestiary", whole: bestiary::whole, live: bestiary::live },
    Page { path: "/players", title: "Players", whole: invitations::whole, live: invitations::live },
    Page { path: "/odds", title: "Odds", whole: odds::whole, live: odds::live },
    Page { path: "/simulate", title: "Simulate", whole: simulate::whole, live: simulate::live },
    Page { path: "/rules", title: "Rules", whole: rules::whole, live: rules::live },
    Page { path: "/files", title: "Import & export", whole: files::whole, live: files::live },
];

pub struct Asset {
    pub path: &'static str,
    pub content_type: &'static str,
    pub body: &'static str,
    pub audience: Audience,
}

macro_rules! asset {
    ($audience:ident, $content_type:literal, $file:literal) => {
        Asset {
            path: concat!("/assets/", $file),
            content_type: concat!($content_type, "; charset=utf-8"),
            // The site has them as files.
            body: if super::host::IN_BROWSER { "" } else { include_str!(concat!("../assets/", $file)) },
            audience: Audience::$audience,
        }
    };
}

/// They hold nothing of a campaign, so none needs the token.
pub static ASSETS: &[Asset] = &[
    asset!(Player, "text/css", "base.css"),
    asset!(Player, "text/css", "controls.css"),
    asset!(Player, "text/css", "parts.css"),
    asset!(Player, "text/css", "body.css"),
    asset!(GameMaster, "text/css", "layout.css"),
    asset!(GameMaster, "text/css", "log.css"),
    asset!(GameMaster, "text/css", "table.css"),
    asset!(GameMaster, "text/css", "features.css"),
    asset!(GameMaster, "text/css", "files.css"),
    asset!(GameMaster, "text/css", "forms.css"),
    asset!(GameMaster, "text/css", "camp.css"),
    asset!(Player, "text/css", "player.css"),
    asset!(Player, "text/css", "television.css"),
    asset!(GameMaster, "text/css", "odds.css"),
    asset!(Player, "text/css", "rules.css"),
    asset!(GameMaster, "text/css", "simulate.css"),
    asset!(Player, "text/css", "touch.css"),
    asset!(GameMaster, "text/css", "print.css"),
    asset!(GameMaster, "text/javascript", "screen.js"),
    asset!(Player, "text/javascript", "player.js"),
    asset!(Player, "text/javascript", "api.js"),
    asset!(GameMaster, "text/javascript", "bar.js"),
    asset!(Player, "text/javascript", "busy.js"),
    asset!(GameMaster, "text/javascript", "campaigns.js"),
    asset!(Player, "text/javascript", "cards.js"),
    asset!(Player, "text/javascript", "controls.js"),
    asset!(Player, "text/javascript", "fields.js"),
    asset!(GameMaster, "text/javascript", "files.js"),
    asset!(GameMaster, "text/javascript", "forecast.js"),
    asset!(GameMaster, "text/javascript", "keys.js"),
    asset!(Player, "text/javascript", "fit.js"),
    asset!(Player, "text/javascript", "intents.js"),
    asset!(Player, "text/javascript", "kept.js"),
    asset!(Player, "text/javascript", "link.js"),
    asset!(Player, "text/javascript", "signals.js"),
    asset!(Player, "text/javascript", "live.js"),
    asset!(Player, "text/javascript", "marks.js"),
    asset!(Player, "text/javascript", "morph.js"),
    asset!(Player, "text/javascript", "notice.js"),
    asset!(GameMaster, "text/javascript", "pad.js"),
    asset!(Player, "text/javascript", "pointer.js"),
    asset!(Player, "text/javascript", "preview.js"),
    asset!(GameMaster, "text/javascript", "rules.js"),
    asset!(Player, "text/javascript", "seen.js"),
    asset!(GameMaster, "text/javascript", "simulate.js"),
    asset!(GameMaster, "text/javascript", "strike.js"),
    asset!(Player, "text/javascript", "tips.js"),
    asset!(GameMaster, "text/javascript", "told.js"),
    asset!(Player, "text/javascript", "typeahead.js"),
    asset!(Player, "image/svg+xml", "icon.svg"),
];
