//! The site's way in, in place of `src/web/listen.rs`: `worker.js` calls the same router with no socket.
//!
//! There is no token to check, since only the site's own pages can reach its worker.

use axum::Router;
use axum::body::{Body, BodyDataStream};
use axum::http::Request;
use futures_util::StreamExt;
use futures_util::stream::{AbortHandle, Abortable};
use tower_service::Service;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use super::app::App;
use super::links::Reach;
use super::site;
use crate::dice::Random;
use crate::refusal::Refusal;
use crate::store::{self, Campaign, CampaignFolder, disk};

#[wasm_bindgen]
extern "C" {
    /// `worker.js` has it.
    #[wasm_bindgen(js_namespace = woundbook)]
    fn panicked(message: &str);
}

#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

/// Takes the browser's files. The message of its error is the browser's own.
#[wasm_bindgen]
pub async fn mount(folder: &str) -> Result<(), JsError> {
    Ok(disk::mount(folder).await?)
}

#[wasm_bindgen]
pub struct Server(Router);

fn open(seed: Option<u32>, fresh: bool) -> Result<App, Refusal> {
    let mut campaign = match fresh {
        true => CampaignFolder::at_home()?.create(&jiff::ZonedDateTime::now().strftime("New %F %H.%M.%S").to_string()),
        false => Campaign::open(&store::default_campaign()?),
    }?;
    if let Err(refusal) = campaign.use_own_monsters(&store::home()?) {
        campaign.warning = Some(refusal.message);
    }
    if let Some(seed) = seed {
        *campaign.random() = Random::seeded(seed.into());
    }
    App::new(campaign, Reach::default())
}

#[wasm_bindgen]
impl Server {
    /// Opens the campaign that was used last, or a `fresh` one beside it.
    #[wasm_bindgen(constructor)]
    pub fn new(seed: Option<u32>, fresh: bool) -> Result<Server, JsError> {
        Ok(Self(site::router(open(seed, fresh)?, |routes| routes)))
    }

    /// `headers` are names and values by turns. Call it again only once it has answered.
    pub async fn ask(&self, method: &str, path: &str, headers: Vec<String>, body: Vec<u8>) -> Result<Answer, JsError> {
        disk::make_room().await;
        let request = Request::builder().method(method).uri(path);
        let request = headers.chunks_exact(2).fold(request, |request, pair| request.header(&pair[0], &pair[1]));
        let (head, body) = self.0.clone().call(request.body(Body::from(body))?).await?.into_parts();
        let headers = head.headers.iter().flat_map(|(name, value)| [name.as_str(), value.to_str().unwrap_or_default()]);
        let (hang_up, registration) = AbortHandle::new_pair();
        Ok(Answer {
            status: head.status.as_u16(),
            headers: headers.map(String::from).collect(),
            body: Abortable::new(body.into_data_stream(), registration).into(),
            hang_up,
        })
    }
}

#[wasm_bindgen(getter_with_clone)]
pub struct Answer {
    pub status: u16,
    pub headers: Vec<String>,
    body: tokio::sync::Mutex<Abortable<BodyDataStream>>,
    hang_up: AbortHandle,
}

#[wasm_bindgen]
impl Answer {
    /// The next part of the body, or nothing at its end.
    pub async fn next(&self) -> Option<Vec<u8>> {
        self.body.lock().await.next().await?.ok().map(Vec::from)
    }

    /// Ends the body, even while [`Self::next`] waits.
    #[wasm_bindgen(js_name = hangUp)]
    pub fn hang_up(&self) {
        self.hang_up.abort();
    }
}
