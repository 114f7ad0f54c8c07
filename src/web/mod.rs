//! The table in the browser. No rule lives here.
//!
//! A page is a line in [`pages::PAGES`], and a route is a line in [`api::routes`].
//! A handler reaches the campaign through [`app::App`].

mod api;
mod app;
mod guard;
mod links;
mod listen;
mod live;
mod pages;
mod players;
mod press;
mod route;
mod seen;
mod sight;
mod site;
mod token;
mod visit;
mod wire;

pub use listen::{Server, Settings};
