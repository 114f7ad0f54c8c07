//! Tests that drive the built program. They share one binary, so that it is linked once.

mod backups;
mod bad_files;
mod bestiary;
mod common;
mod floors;
mod import;
mod manual;
mod nothing_lost;
mod play;
mod promises;
mod rules;
mod run;
mod scenarios;
