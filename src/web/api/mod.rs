//! The HTTP API. Each route is one line of [`routes`], from which it is both served and documented.

mod campaigns;
mod commands;
mod files;
mod preview;
#[cfg_attr(target_family = "wasm", path = "../../wasm/progress.rs")]
mod progress;
mod questions;
mod reading;
mod requests;
mod rules;
mod simulate;
pub mod transfer;
mod waiting;

pub use commands::CommandResult;

use super::live;
use super::route::{self, Route};
use super::wire::Nothing;

pub fn routes() -> Vec<Route> {
    let mut routes = vec![
        Route::post("/api/commands", "Carry out a command, or several", commands::run)
            .takes::<commands::Order>()
            .gives::<commands::CommandResult>(),
        Route::post("/api/preview", "Complete a line and say what it would do", preview::preview)
            .takes::<preview::Draft>()
            .gives::<preview::Preview>(),
        Route::get("/api/questions", "List the dice that are waited for", questions::list)
            .gives::<questions::Questions>(),
        Route::post("/api/questions/{id}", "Answer a question", questions::answer)
            .takes::<questions::Rolled>()
            .gives::<commands::CommandResult>(),
        Route::delete("/api/questions/{id}", "Drop a waiting command", questions::dismiss).gives::<Nothing>(),
        Route::get("/api/requests", "List what players ask to do", requests::list).gives::<requests::Requests>(),
        Route::post("/api/requests/{id}", "Accept a player's request", requests::accept)
            .gives::<commands::CommandResult>(),
        Route::delete("/api/requests/{id}", "Decline it", requests::decline).gives::<Nothing>(),
        Route::get("/api/state", "Read the whole table", reading::state).gives::<reading::TableState>(),
        Route::get("/api/log", "Read the log", reading::log).asks::<reading::Stretch>().gives::<reading::Log>(),
        Route::post("/api/demo", "Play the demo into an empty campaign", campaigns::demo).gives::<Nothing>(),
        Route::get("/api/campaigns", "List the campaigns", campaigns::list).gives::<campaigns::Campaigns>(),
        Route::post("/api/campaigns", "Create, rename, switch or delete campaigns", campaigns::change)
            .takes::<campaigns::CampaignChange>()
            .gives::<campaigns::Campaigns>(),
        Route::post("/api/import", "Import files, or preview them", files::import)
            .takes::<files::Upload>()
            .gives::<files::Imported>()
            .up_to(files::UPLOAD),
        Route::get("/api/export/{what}", "Export, as `woundbook export` does", files::export)
            .asks::<files::Wanted>()
            .sends("*/*"),
        Route::post("/api/monsters", "Correct one of your own monsters", files::correct)
            .takes::<files::Monster>()
            .gives::<Nothing>(),
        Route::delete("/api/monsters", "Remove one of your own monsters", files::remove)
            .takes::<files::Monster>()
            .gives::<Nothing>(),
        Route::post("/api/monsters/undo", "Take back the last change to your own monsters", files::undo)
            .gives::<Nothing>(),
        Route::post("/api/rules", "Adopt a rule pack, or see what it would change", rules::adopt)
            .takes::<rules::Proposal>()
            .gives::<rules::Compared>()
            .up_to(4 * crate::limits::PACK),
        Route::get("/api/rules/{file}", "Download pack.toml, changes.toml, rulebook.md or schema.json", rules::file)
            .sends("*/*"),
        Route::post("/api/rule-form", "Draw the editor's form for one rule", rules::form)
            .takes::<rules::Place>()
            .gives::<rules::Form>(),
        Route::post("/api/simulation", "Simulate: lines of progress, then a report. Hang up to cancel", progress::play)
            .takes::<simulate::Trial>()
            .sends("application/x-ndjson"),
        Route::post("/api/simulation/replay", "Read one simulated run as a log", simulate::replay)
            .takes::<simulate::Rerun>()
            .gives::<simulate::Replayed>(),
        Route::get("/api/openapi.json", "Read this description", async || route::openapi(routes()))
            .sends("application/json"),
        Route::get("/events", "Follow the live regions of `page`", live::events).sends("text/event-stream"),
    ];
    routes.extend(super::players::routes());
    routes
}
