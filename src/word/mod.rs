//! Words: the pack's ids, matching what was typed, and writing it out again.

mod escaping;
mod grammar;
mod id;
mod matching;
mod name;
mod stored;

#[cfg(feature = "app")]
pub use escaping::{escaped, harmless};
pub use escaping::{plain, quoted};
pub use grammar::{capital, counted, listed, thousands, uncapital};
pub use id::Id;
pub use matching::{Miss, choose, fold, folds_alike, nearest, slug, variants};
pub use name::Name;
pub use stored::{TextVisitor, built_in_toml, from_value, is_default};
pub(crate) use stored::{stored_as_text, words};
