//! Files coming in and going out, and the monsters that they leave in the user's bestiary.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::export::{Choices, Export};
use crate::import::{Batch, Report};
use crate::pack::Pack;
use crate::refusal::Refusal;
use crate::web::app::{App, run_blocking};
use crate::web::pages::arrivals::{self, Ask};
use crate::web::wire::{Answer, Nothing, Sent, accepted, rejected};
use crate::word::listed;

/// Base64 takes a third more room.
pub const UPLOAD: usize = crate::limits::IMPORT / 3 * 4 + crate::limits::BODY;

#[derive(Deserialize, JsonSchema)]
pub struct Upload {
    files: Vec<File>,
    /// What a file lacks, under keys such as `constitution Ada` and `rank Ada`.
    #[serde(default)]
    answers: BTreeMap<String, String>,
    /// Say what would be imported, and write nothing.
    #[serde(default)]
    dry_run: bool,
    /// Also give the preview as the game master's page shows it.
    #[serde(default)]
    html: bool,
}

/// Give `text` or `base64`.
#[derive(Deserialize, JsonSchema)]
struct File {
    name: String,
    #[serde(default)]
    text: String,
    #[serde(default)]
    base64: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Imported {
    #[serde(flatten)]
    report: Report,
    /// One sentence on what was done.
    summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    html: Option<String>,
}

fn read(files: Vec<File>) -> Batch {
    let mut batch = Batch::default();
    for File { name, text, base64 } in files {
        let bytes = if base64.is_empty() { Ok(text.into_bytes()) } else { BASE64_STANDARD.decode(base64) };
        let bytes = bytes.as_deref().map_err(|error| Refusal::new(format!("It is not base64: {error}.")));
        batch.read(&name, bytes, &|_, _| {});
    }
    batch
}

/// Every figure that was lacking, with what is wrong with its answer.
fn answer(batch: &mut Batch, answers: &BTreeMap<String, String>) -> Vec<Ask> {
    let mut asks = Vec::new();
    for found in &mut batch.found {
        for need in found.needs.clone() {
            let key = format!("{need} {}", found.sheet.name);
            let label = format!("{}'s {}", found.sheet.name, need.label(&found.sheet));
            let typed = answers.get(&key).filter(|typed| !typed.trim().is_empty());
            asks.push(Ask { key, label, fault: typed.and_then(|typed| found.answer(need, typed).err()) });
        }
    }
    asks
}

/// Takes the figures that were typed for actions, and gives those that cannot be taken.
fn correct_actions(batch: &mut Batch, answers: &BTreeMap<String, String>, pack: &Arc<Pack>) -> Vec<Ask> {
    let mut faults = Vec::new();
    for found in batch.found.iter_mut().filter(|_| !answers.is_empty()) {
        for name in found.sheet.actions.iter().map(|action| action.name.clone()).collect::<Vec<_>>() {
            let key = arrivals::action_key(&found.sheet.name, &name);
            let typed = answers.get(&key).filter(|typed| !typed.trim().is_empty());
            let fault = typed.and_then(|typed| found.correct(&name, typed, pack).err());
            faults.extend(fault.map(|fault| Ask {
                key,
                label: format!("{}'s {name}", found.sheet.name),
                fault: Some(fault),
            }));
        }
    }
    faults
}

pub async fn import(State(app): State<App>, Sent(upload): Sent<Upload>) -> Answer<Imported> {
    let Upload { files, answers, dry_run, html } = upload;
    // Reading is the slow part, and holds up no command.
    let mut batch = run_blocking(move || Ok(read(files))).await?;
    let work = move |campaign: &mut crate::store::Campaign| {
        campaign.refresh()?;
        batch.settle(&campaign.table().pack);
        let asks = answer(&mut batch, &answers);
        let faults = correct_actions(&mut batch, &answers, &campaign.table().pack);
        if let Some(file) = batch.unread.first().filter(|_| batch.is_empty()) {
            return Err(Refusal::new(format!("{}: {}", file.name, file.reason)));
        }
        let wrong = asks.iter().chain(&faults).find_map(|ask| Some(format!("{}: {}", ask.label, ask.fault.as_ref()?)));
        let done = match wrong {
            _ if dry_run => batch.preview(campaign)?,
            Some(wrong) => return Err(Refusal::new(wrong)),
            None => batch.carry_out(campaign)?,
        };
        let html = html.then(|| arrivals::preview(&batch, &done, &asks, &faults).into_string());
        Ok(Imported { report: done.report(&batch.unread), summary: done.summary(), html })
    };
    accepted(app.with(work).await?)
}

#[derive(Deserialize, JsonSchema)]
pub struct Wanted {
    /// Leave out monsters' numbers and hidden creatures.
    #[serde(default)]
    players: bool,
    /// Recap the fight or evening so many before the last.
    #[serde(default)]
    back: usize,
}

pub async fn export(
    State(app): State<App>,
    what: Result<Path<Export>, PathRejection>,
    wanted: Result<Query<Wanted>, QueryRejection>,
) -> Result<Response, Refusal> {
    let Ok(Path(what)) = what else {
        return Ok(rejected(StatusCode::NOT_FOUND, format!("Export {}.", listed(Export::VARIANTS, "or"))));
    };
    let Ok(Query(Wanted { players, back })) = wanted else {
        return Ok(rejected(StatusCode::BAD_REQUEST, "Give players=true or false, and back as a whole number."));
    };
    let choices = Choices { for_players: players, back };
    let text = app.with(move |campaign| campaign.refresh().and_then(|_| what.write(campaign, choices))).await?;
    let (kind, shown) = match what.extension() {
        "html" => ("text/html", "inline"),
        "md" => ("text/markdown", "attachment"),
        "csv" => ("text/csv", "attachment"),
        _ => ("application/json", "attachment"),
    };
    let headers = [
        (header::CONTENT_TYPE, format!("{kind}; charset=utf-8")),
        (header::CONTENT_DISPOSITION, format!("{shown}; filename=\"woundbook-{what}.{}\"", what.extension())),
        // A page to print carries its own style, and nothing else.
        (
            header::CONTENT_SECURITY_POLICY,
            "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'".into(),
        ),
    ];
    Ok((headers, text).into_response())
}

/// One of the user's own monsters.
#[derive(Deserialize, JsonSchema)]
pub struct Monster {
    name: String,
    /// Keys of the `set` command with their values, such as `"legs": "4"`.
    #[serde(flatten)]
    keys: BTreeMap<String, String>,
}

pub async fn correct(State(app): State<App>, Sent(monster): Sent<Monster>) -> Answer<Nothing> {
    app.with(move |campaign| campaign.correct_own_monster(&monster.name, monster.keys)).await?;
    accepted(Nothing {})
}

pub async fn remove(State(app): State<App>, Sent(monster): Sent<Monster>) -> Answer<Nothing> {
    app.with(move |campaign| campaign.remove_own_monsters(&[monster.name])).await?;
    accepted(Nothing {})
}

pub async fn undo(State(app): State<App>) -> Answer<Nothing> {
    app.with(|campaign| campaign.undo_own_monsters()).await?;
    accepted(Nothing {})
}
