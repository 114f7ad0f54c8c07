//! A campaign's own file, coming in and going out. These routes serve the pages, and are no part of the API.

use axum::Router;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::campaigns::switch;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::store::{Campaign, CampaignFolder};
use crate::web::app::App;
use crate::web::host::IN_BROWSER;
use crate::web::wire::{Answer, Nothing, accepted};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/page/campaign-file", get(download).post(upload).layer(DefaultBodyLimit::max(limits::ARCHIVE)))
        .route("/page/stored", get(stored))
}

#[derive(Deserialize)]
struct Named {
    file: Option<String>,
}

/// The open campaign, or a `file` that [`stored`] lists.
async fn download(State(app): State<App>, Query(Named { file }): Query<Named>) -> Result<Response, Refusal> {
    let work = move |campaign: &mut Campaign| {
        if let Some(file) = file {
            let contents = CampaignFolder::at_home()?.stored_contents(&file, campaign)?;
            return Ok((file.replace(".woundbook", ""), contents));
        }
        let contents = campaign.contents()?;
        if IN_BROWSER {
            // A full disk is just when a download must work.
            _ = campaign.note_download();
        }
        Ok((format!("{} {}", campaign.name()?, jiff::ZonedDateTime::now().date()), contents))
    };
    let (name, contents) = app.with(work).await?;
    let name = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).join("-");
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{}.woundbook\"", name.to_lowercase())),
    ];
    Ok((headers, contents).into_response())
}

async fn upload(
    State(app): State<App>,
    Query(Named { file }): Query<Named>,
    contents: Result<Bytes, BytesRejection>,
) -> Answer<Nothing> {
    let Ok(contents) = contents else {
        refuse!("That file did not arrive whole, or is larger than {} MB.", limits::ARCHIVE >> 20);
    };
    let work = move |campaign: &mut Campaign| {
        let mut next = CampaignFolder::at_home()?.adopt(file.as_deref().unwrap_or("campaign"), contents.into())?;
        if IN_BROWSER {
            // The user has that file.
            _ = next.note_download();
        }
        switch(campaign, next)
    };
    app.with(work).await?;
    accepted(Nothing {})
}

#[derive(Serialize)]
struct Stored {
    files: Vec<String>,
}

async fn stored(State(app): State<App>) -> Answer<Stored> {
    accepted(Stored { files: app.with(|_| Ok(CampaignFolder::at_home()?.stored())).await? })
}
