//! The campaign file: one SQLite database with the present state and a log of what changed.

mod archive;
mod archive_values;
mod backups;
mod campaign;
mod connection;
mod demo;
#[cfg_attr(target_family = "wasm", path = "../wasm/disk.rs")]
pub mod disk;
mod fault;
mod file;
mod folder;
mod format_1;
mod formats;
mod home;
mod journal;
mod links;
mod monster_file;
mod monster_history;
mod opening;
mod own_monsters;
#[cfg(test)]
mod random_packs;
#[cfg(test)]
mod random_play;
mod restoring;
mod rows;
mod search;
mod settings;
mod snapshot;
#[cfg(test)]
mod tests;
mod transfer;
mod whole_file;

pub use archive::Archive;
pub use backups::list as list_backups;
pub use campaign::Campaign;
pub use folder::CampaignFolder;
pub use home::{default_campaign, default_campaign_path, home};
pub use links::{Links, Permission};
pub use restoring::CheckedBackup;
pub use transfer::Downloaded;
pub use whole_file::write_whole;
