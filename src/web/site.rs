//! What is at which address.

use std::collections::BTreeMap;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Query, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde_json::{Value, json};

use super::app::{App, run_blocking};
use super::audience::Audience;
use super::pages::{ASSETS, PAGES, Page};
use super::visit::{is_visit, turned_away};
use super::wire::{Answer, accepted, rejected};
use super::{api, pages, press};
use crate::limits;

type Params = BTreeMap<String, String>;

/// `guard` puts its checks before the game master's routes.
pub fn router(app: App, guard: impl FnOnce(Router<App>) -> Router<App>) -> Router {
    let mut guarded = routes(Audience::GameMaster);
    for page in PAGES {
        guarded = guarded.route(page.path, get(move |State(app), Query(query)| whole(app, page, query)));
    }
    guarded = guarded
        .route("/page/press", post(press::press))
        .route("/page/preview", post(press::preview))
        .route("/page/forecast", get(forecast))
        .merge(api::transfer::routes())
        .route_layer(from_fn_with_state(app.clone(), press::same_campaign));
    with_players(guard(guarded).layer(DefaultBodyLimit::max(limits::BODY)).merge(assets(Audience::GameMaster)), app)
}

/// The players' routes and their assets alone.
#[cfg(not(target_family = "wasm"))]
pub fn players_router(app: App) -> Router {
    with_players(Router::new(), app)
}

fn routes(audience: Audience) -> Router<App> {
    let own = api::routes().into_iter().filter(|route| route.audience == audience);
    own.fold(Router::new(), |router, route| router.route(route.path, route.handler))
}

fn assets(audience: Audience) -> Router<App> {
    ASSETS.iter().filter(|asset| asset.audience == audience).fold(Router::new(), |router, asset| {
        router.route(asset.path, get(async || ([(header::CONTENT_TYPE, asset.content_type)], asset.body)))
    })
}

fn with_players(router: Router<App>, app: App) -> Router {
    let missing = async |request: Request| {
        turned_away(is_visit(&request), StatusCode::NOT_FOUND, "There is nothing at this address.")
    };
    let misused = async || rejected(StatusCode::METHOD_NOT_ALLOWED, "This route takes another method.");
    router
        .merge(routes(Audience::Player).layer(DefaultBodyLimit::max(limits::PLAYER_BODY)))
        .merge(assets(Audience::Player))
        .fallback(missing)
        .method_not_allowed_fallback(misused)
        .with_state(app)
}

async fn whole(app: App, page: &'static Page, query: Params) -> Response {
    let drawn = match app.fresh().await {
        Ok(snapshot) => app.draw(snapshot, page.path, query.into(), page.whole).await,
        Err(refusal) => Err(refusal),
    };
    match drawn {
        Ok(page) => page.into_response(),
        Err(refusal) => turned_away(true, StatusCode::INTERNAL_SERVER_ERROR, &refusal.message),
    }
}

/// Camp's chances of recovery. They are worked out on a copy, so play goes on beside them.
async fn forecast(State(app): State<App>) -> Answer<Value> {
    let snapshot = app.fresh().await?;
    accepted(run_blocking(move || Ok(json!({ "html": pages::forecast(&snapshot.table).0 }))).await?)
}
