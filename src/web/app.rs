//! The open campaign, as all requests share it.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use maud::Markup;
use serde_json::Value;
use tokio::sync::{Mutex, watch};

use super::host;
pub use super::host::run_blocking;
use super::links::{Links, Reach};
use super::pages::{LOG_ENTRIES, Past, View};
use super::sight::Sight;
use crate::bestiary::Bestiary;
use crate::creature::Creature;
use crate::limits;
use crate::refusal::Refusal;
use crate::rules::Table;
use crate::store::{Campaign, Downloaded};
use crate::tracker::{Entry, Pending, PlayerRequest};

#[derive(Clone)]
pub struct App {
    shared: Arc<Mutex<Shared>>,
    latest: watch::Sender<Arc<Snapshot>>,
    started_with: Option<Arc<Path>>,
}

struct Shared {
    campaign: Campaign,
    /// What the latest requests with a `once` key were answered.
    answered: VecDeque<(String, Value)>,
}

/// The campaign at one revision. Pages are drawn from this, so that no reader holds up a command.
pub struct Snapshot {
    pub table: Table,
    /// The last [`LOG_ENTRIES`] commands, or more if those tell the players too little.
    pub log: Vec<Entry>,
    pub pending: Vec<Pending>,
    pub requests: Vec<PlayerRequest>,
    /// Those that the game master has to decide.
    pub open_requests: Vec<PlayerRequest>,
    pub undone: Option<Entry>,
    pub name: String,
    pub revision: i64,
    pub bestiary: Bestiary,
    pub file: Option<PathBuf>,
    pub downloaded: Option<Downloaded>,
    pub links: Links,
    pub reach: Reach,
    /// Made once, however many phones watch.
    sight: OnceLock<Arc<Sight>>,
}

/// What hidden creatures do must not push the players' news out of the log.
fn latest_entries(campaign: &Campaign) -> Result<Vec<Entry>, Refusal> {
    let mut count = LOG_ENTRIES;
    loop {
        let log = campaign.log(count)?;
        if log.len() < count || count >= limits::NEWS_REACH || Sight::is_served_by(campaign.table(), &log) {
            return Ok(log);
        }
        count = limits::NEWS_REACH.min(count * 4);
    }
}

impl Snapshot {
    pub(super) fn of(campaign: &mut Campaign, reach: Reach) -> Result<Self, Refusal> {
        Ok(Self {
            // First, since it may write to the campaign.
            links: Links::of(campaign)?,
            reach,
            sight: OnceLock::new(),
            table: campaign.table().clone(),
            log: latest_entries(campaign)?,
            pending: campaign.pending(),
            requests: campaign.requests().to_vec(),
            open_requests: campaign.open_requests(),
            undone: campaign.undone()?,
            name: campaign.name()?,
            revision: campaign.revision(),
            bestiary: campaign.bestiary().clone(),
            file: campaign.path().map(Into::into),
            downloaded: campaign.downloaded()?,
        })
    }

    fn shows(&self, campaign: &Campaign) -> bool {
        // The user's monsters have a file of their own, which is read anew whenever it changes.
        let monsters = |bestiary: &Bestiary| bestiary.own().first().map(Arc::as_ptr);
        self.revision == campaign.revision()
            && self.file.as_deref() == campaign.path()
            && monsters(&self.bestiary) == monsters(campaign.bestiary())
    }

    /// What this character's player may know, or else everyone.
    pub fn sight(&self, viewer: Option<&Creature>) -> Arc<Sight> {
        let new = |hidden| Arc::new(Sight::new(&self.name, &self.table, &self.log, hidden));
        match viewer.filter(|it| it.hidden) {
            Some(hidden) => new(Some(hidden.id)),
            None => self.sight.get_or_init(|| new(None)).clone(),
        }
    }

    pub fn view<'a>(&'a self, path: &'a str, query: &'a BTreeMap<String, String>, past: &'a Past) -> View<'a> {
        View {
            table: &self.table,
            log: &self.log[self.log.len().saturating_sub(LOG_ENTRIES)..],
            past,
            pending: &self.pending,
            requests: &self.open_requests,
            undone: self.undone.as_ref(),
            campaign: &self.name,
            file: self.file.as_deref(),
            downloaded: self.downloaded,
            revision: self.revision,
            bestiary: &self.bestiary,
            links: &self.links,
            reach: &self.reach,
            path,
            query,
        }
    }
}

impl App {
    pub fn new(mut campaign: Campaign, reach: Reach) -> Result<Self, Refusal> {
        let latest = watch::Sender::new(Arc::new(Snapshot::of(&mut campaign, reach)?));
        let started_with = campaign.path().map(Arc::from);
        Ok(Self { shared: Arc::new(Mutex::new(Shared { campaign, answered: VecDeque::new() })), latest, started_with })
    }

    /// The file that was open at the start, which may be outside the data folder.
    pub fn started_with(&self) -> Option<&Path> {
        self.started_with.as_deref()
    }

    /// Works on the campaign, one request at a time. Whatever changes goes out to every open page.
    pub async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Campaign) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        self.with_shared(|shared| work(&mut shared.campaign)).await
    }

    /// The same, but a key that was seen lately gets its first answer again, and nothing is done.
    pub async fn once(
        &self,
        key: Option<String>,
        work: impl FnOnce(&mut Campaign) -> Value + Send + 'static,
    ) -> Result<Value, Refusal> {
        self.with_shared(move |shared| {
            if let Some((_, answer)) = shared.answered.iter().find(|(seen, _)| Some(seen) == key.as_ref()) {
                return Ok(answer.clone());
            }
            let answer = work(&mut shared.campaign);
            // A refused form is put right and sent again under the same key.
            if let Some(key) = key.filter(|_| answer["ok"] == true) {
                shared.answered.truncate(limits::ONCE_KEYS - 1);
                shared.answered.push_front((key, answer.clone()));
            }
            Ok(answer)
        })
        .await
    }

    async fn with_shared<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Shared) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (mut shared, latest) = (self.shared.clone().lock_owned().await, self.latest.clone());
        run_blocking(move || {
            let result = work(&mut shared);
            if let Some(warning) = shared.campaign.warning.take() {
                host::warn(&warning);
            }
            let shown = latest.borrow().clone();
            // What is saved is reported as saved. If it cannot be read back now, the next look tries again.
            if !shown.shows(&shared.campaign)
                && let Ok(snapshot) = Snapshot::of(&mut shared.campaign, shown.reach.clone())
            {
                latest.send_replace(Arc::new(snapshot));
            }
            result
        })
        .await
    }

    /// The campaign as it is now, with what other programs have done to it.
    pub async fn fresh(&self) -> Result<Arc<Snapshot>, Refusal> {
        self.with(Campaign::refresh).await?;
        Ok(self.latest())
    }

    /// Draws the page at `path`, or its live regions.
    pub async fn draw(
        &self,
        snapshot: Arc<Snapshot>,
        path: &'static str,
        query: Arc<BTreeMap<String, String>>,
        draw: fn(&View) -> Markup,
    ) -> Result<Markup, Refusal> {
        let asked = query.clone();
        let past = match Past::is_wanted(path, &query) {
            true => self.with(move |campaign| Ok(Past::read(campaign, path, &asked))).await?,
            false => Past::default(),
        };
        run_blocking(move || Ok(draw(&snapshot.view(path, &query, &past)))).await
    }

    /// The campaign as the open pages have it.
    pub fn latest(&self) -> Arc<Snapshot> {
        self.latest.borrow().clone()
    }

    pub fn changes(&self) -> watch::Receiver<Arc<Snapshot>> {
        self.latest.subscribe()
    }

    pub fn is_watched(&self) -> bool {
        self.latest.receiver_count() > 0
    }
}
