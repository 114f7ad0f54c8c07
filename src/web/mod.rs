//! The table in the browser. No rule lives here.
//!
//! A page is a line in [`pages::PAGES`], and a route is a line in [`api::routes`].
//! A handler reaches the campaign through [`app::App`].

mod api;
mod app;
mod guard;
mod listen;
mod live;
mod pages;
mod players;
mod press;
mod seen;
mod site;
mod token;
mod wire;

pub use listen::{Server, Settings};
