//! Tests that drive the built program. They share one binary, so that it is linked once.

mod bestiary;
mod common;
mod import;
mod manual;
mod play;
mod run;
mod scenarios;
