//! The table in the browser. No rule lives here.
//!
//! A page is a line in [`pages::PAGES`], and a route is a line in [`api::routes`].
//! A handler reaches the campaign through [`app::App`].

mod api;
mod app;
mod apparent_turn;
mod audience;
#[cfg(not(target_family = "wasm"))]
mod guard;
#[cfg_attr(target_family = "wasm", path = "../wasm/host.rs")]
mod host;
mod links;
#[cfg_attr(target_family = "wasm", path = "../wasm/listen.rs")]
mod listen;
mod live;
mod pages;
mod players;
mod press;
#[cfg(not(target_family = "wasm"))]
mod public_url;
#[cfg(not(target_family = "wasm"))]
mod quota;
mod request_text;
mod route;
mod seen;
mod sight;
mod site;
mod token;
mod visit;
mod wire;

#[cfg(not(target_family = "wasm"))]
pub use {
    listen::{Proxy, Server, Settings},
    public_url::PublicUrl,
};
