//! The game master's routes for the players' links, and what each may do.

use axum::extract::State;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::refusal::Refusal;
use crate::store::Campaign;
use crate::web::app::App;
use crate::web::links::{Links, Permission};
use crate::web::wire::{Answer, Sent, accepted};
use crate::word::plain;

#[derive(Serialize, JsonSchema)]
pub struct Invitations {
    /// The path of the shared view.
    shared: String,
    players: Vec<Invitation>,
    /// Where other devices reach the server, the likeliest first. Empty without `--lan` or `--public-url`.
    origins: Vec<String>,
    /// The table's.
    permission: Permission,
}

#[derive(Serialize, JsonSchema)]
struct Invitation {
    /// The character's name.
    name: String,
    /// The path of their page.
    path: String,
    /// Their own, or else the table's.
    permission: Permission,
}

#[derive(Deserialize, JsonSchema)]
pub struct Renewal {
    /// The path that is to stop working.
    renew: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Permit {
    /// A character's whole name. With none, it is for the table.
    player: Option<String>,
    /// With none, that player follows the table again.
    permission: Option<Permission>,
}

pub async fn list(State(app): State<App>) -> Answer<Invitations> {
    let now = app.fresh().await?;
    let (links, origins) = (&now.links, now.reach.origins());
    let players = links.characters(&now.table);
    let players = players.map(|(it, path)| Invitation {
        name: it.name.to_string(),
        path,
        permission: links.permission_of(it.id),
    });
    accepted(Invitations { shared: links.shared(), players: players.collect(), origins, permission: links.permission })
}

pub async fn renew(State(app): State<App>, Sent(Renewal { renew }): Sent<Renewal>) -> Answer<Invitations> {
    app.with(move |campaign| Links::revoke(campaign, &renew)).await?;
    list(State(app)).await
}

pub async fn permit(State(app): State<App>, Sent(Permit { player, permission }): Sent<Permit>) -> Answer<Invitations> {
    let work = move |campaign: &mut Campaign| {
        campaign.refresh()?;
        let character = |name: String| {
            let found = campaign.table().named(&name).filter(|it| it.sheet.is_character()).map(|it| it.id);
            found.ok_or_else(|| Refusal::new(format!("No character is called {}. Give the whole name.", plain(&name))))
        };
        let who = player.map(character).transpose()?;
        Links::permit(campaign, who, permission)
    };
    app.with(work).await?;
    list(State(app)).await
}
