//! The campaigns in the data folder.

use axum::extract::State;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::refusal::Refusal;
use crate::store::{Campaign, CampaignFolder};
use crate::web::app::App;
use crate::web::wire::{Answer, Nothing, Sent, accepted};

#[derive(Serialize, JsonSchema)]
pub struct Campaigns {
    /// In order of name.
    campaigns: Vec<Listed>,
}

#[derive(Serialize, JsonSchema)]
struct Listed {
    name: String,
    /// What `switch` takes: the file's name, or its whole path if it is outside the data folder.
    file: String,
    /// Whether it is the one that is open.
    current: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Change")]
pub enum CampaignChange {
    /// Makes an empty campaign of this name, and opens it.
    Create(String),
    /// Gives the open campaign this name.
    Rename(String),
    /// Opens the campaign with this `file`.
    Switch(String),
    /// Moves the campaign with this `file`, which is not the open one, to `deleted` in the data folder.
    Delete(String),
}

fn listed(app: &App, open: &Campaign) -> Result<Campaigns, Refusal> {
    let found = CampaignFolder::at_home()?.list(app.started_with()).into_iter();
    let listed = found.map(|it| Listed { current: open.is_at(&it.path), name: it.name, file: it.file });
    Ok(Campaigns { campaigns: listed.collect() })
}

pub fn switch(campaign: &mut Campaign, mut next: Campaign) -> Result<(), Refusal> {
    // A fault in that file was reported at the start, and does not stop the game.
    let _ = next.use_own_monsters(&crate::store::home()?);
    // The dice belong to the table, which may have a seed.
    std::mem::swap(campaign.random(), next.random());
    *campaign = next;
    Ok(())
}

pub async fn list(State(app): State<App>) -> Answer<Campaigns> {
    accepted(app.clone().with(move |campaign| listed(&app, campaign)).await?)
}

pub async fn change(State(app): State<App>, Sent(change): Sent<CampaignChange>) -> Answer<Campaigns> {
    let shared = app.clone();
    let work = move |campaign: &mut Campaign| {
        let next = match change {
            CampaignChange::Rename(name) => campaign.rename(&name).map(|()| None)?,
            CampaignChange::Create(name) => Some(CampaignFolder::at_home()?.create(&name)?),
            CampaignChange::Switch(file) => Some(CampaignFolder::at_home()?.open(&file, app.started_with())?),
            CampaignChange::Delete(file) => CampaignFolder::at_home()?.delete(&file, campaign).map(|()| None)?,
        };
        if let Some(next) = next {
            switch(campaign, next)?;
        }
        listed(&app, campaign)
    };
    accepted(shared.with(work).await?)
}

pub async fn demo(State(app): State<App>) -> Answer<Nothing> {
    app.with(Campaign::play_demo).await?;
    accepted(Nothing {})
}
