//! The table in the browser.

mod pages;
