//! House rules: comparing and adopting them, their files, and the editor's forms.

use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use base64::Engine;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::pack::RuleFile;
use crate::refusal::{Refusal, refuse};
use crate::rulebook::{Adoption, Difference, Rulebook};
use crate::rules::Table;
use crate::store::Campaign;
use crate::web::app::App;
use crate::web::pages::{blocks, refused_edit, rule_form};
use crate::web::wire::{Answer, Sent, accepted, rejected};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Proposal {
    pack: PackSource,
    /// Only say what would change.
    #[serde(default)]
    dry_run: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
#[schemars(rename = "Source")]
enum PackSource {
    /// The text of a pack's file.
    Text(String),
    /// The bytes of a pack's file.
    Base64(String),
    /// The name of a pack that comes with Woundbook.
    Shipped(String),
    /// The campaign's own, with `value` at one place, such as `injuries.singed`. Null removes a definition.
    Edit { at: String, value: Value },
    /// The campaign's own, brought up to date together with its monsters.
    Update,
}

#[derive(Serialize, JsonSchema)]
pub struct Compared {
    differences: Vec<Difference>,
    /// Each creature's name, and what it means for them.
    affected: Vec<(String, String)>,
    /// The same, for a page.
    html: String,
}

impl PackSource {
    /// Absent for an update, which is more than a pack.
    fn read(self, table: &Table) -> Result<Option<RuleFile>, Refusal> {
        Ok(Some(match self {
            Self::Update => return Ok(None),
            Self::Text(text) => RuleFile::read_under(&text, table.options.edition)?,
            Self::Base64(encoded) => match base64::prelude::BASE64_STANDARD.decode(encoded) {
                Ok(bytes) => RuleFile::read_under(&crate::text::decode(&bytes), table.options.edition)?,
                Err(_) => refuse!("The file did not arrive as base64. Send it again."),
            },
            Self::Shipped(name) => match RuleFile::shipped(&name) {
                Some(text) => RuleFile::read(text)?,
                None => refuse!("No such pack comes with Woundbook. See: woundbook rules --help"),
            },
            Self::Edit { at, value } => {
                let rules = RuleFile::of(&table.pack, &table.options);
                rules.edited(&at, value).map_err(|faults| refused_edit(&rules, &faults))?
            }
        }))
    }
}

pub async fn adopt(State(app): State<App>, Sent(Proposal { pack, dry_run }): Sent<Proposal>) -> Answer<Compared> {
    let work = move |campaign: &mut Campaign| {
        campaign.refresh()?;
        let rules = pack.read(campaign.table())?;
        let adoption = match &rules {
            Some(rules) => Adoption::new(campaign.table(), rules),
            None => crate::import::update(campaign, !dry_run)?,
        };
        if let Some(rules) = rules.filter(|_| !dry_run) {
            campaign.change(&format!("rules use {}", rules.pack.name), |table| Adoption::carry_out(table, &rules))?;
        }
        Ok(Compared {
            html: blocks(&adoption.blocks()).0,
            differences: adoption.differences,
            affected: adoption.affected,
        })
    };
    accepted(app.with(work).await?)
}

#[derive(Deserialize, JsonSchema)]
pub struct Place {
    /// Such as `injuries.singed`, `table`, or `feats.` for a new one.
    at: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Form {
    title: String,
    html: String,
}

pub async fn form(State(app): State<App>, Sent(Place { at }): Sent<Place>) -> Answer<Form> {
    let table = &app.fresh().await?.table;
    match rule_form(&RuleFile::of(&table.pack, &table.options), &at) {
        Some((title, fields)) => accepted(Form { title, html: fields.0 }),
        None => refuse!("The rules have no such entry any more. Reload the page."),
    }
}

pub async fn file(State(app): State<App>, Path(name): Path<String>) -> Result<Response, Refusal> {
    let table = &app.fresh().await?.table;
    let rules = RuleFile::of(&table.pack, &table.options);
    let (kind, text) = match name.as_str() {
        "rulebook.md" => ("text/markdown; charset=utf-8", Rulebook::of(table).markdown()),
        "pack.toml" => ("application/toml", rules.whole()),
        "changes.toml" => ("application/toml", rules.changes()),
        "schema.json" => ("application/json", RuleFile::schema()),
        _ => {
            return Ok(rejected(StatusCode::NOT_FOUND, "Ask for rulebook.md, pack.toml, changes.toml or schema.json."));
        }
    };
    Ok(([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, "attachment")], text).into_response())
}
