//! All that one link shows.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::own::Own;
use crate::web::app::Snapshot;
use crate::web::links::Seat;
use crate::web::sight::Sight;

/// All that one link shows.
#[derive(Serialize, JsonSchema)]
pub struct PlayerState {
    #[serde(flatten)]
    pub sight: Arc<Sight>,
    /// Absent in the shared view.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub character: Option<Own>,
    /// Its path.
    #[serde(skip)]
    pub link: String,
}

impl PlayerState {
    pub fn behind(key: &str, now: &Snapshot) -> Option<Self> {
        let character = match now.links.seat(key, &now.table)? {
            Seat::Shared => None,
            Seat::Character(creature) => Some(creature),
        };
        let sight = now.sight(character);
        Some(Self { character: character.map(|it| Own::new(now, it, &sight)), sight, link: format!("/p/{key}") })
    }
}
