//! Tests that drive the built program. They share one binary, so that it is linked once.

mod api;
mod archives;
mod backups;
mod bad_files;
mod bestiary;
mod between;
mod common;
mod facts;
mod floors;
mod guards;
mod http;
mod import;
mod manual;
mod monsters;
mod nothing_lost;
mod one_file;
mod play;
mod players;
mod promises;
mod proxy;
mod rules;
mod run;
mod scenarios;
mod simulate;
mod spells;
