//! The keys in the players' links, and the address at which their phones find the server.

use std::net::{IpAddr, Ipv4Addr};

use itertools::Itertools;

use crate::creature::Creature;
use crate::dice::CreatureId;
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::store::Campaign;
pub use crate::store::{Links, Permission};
use crate::web::token::{same, secret};

/// What a key opens.
pub enum Seat<'a> {
    Shared,
    Character(&'a Creature),
}

fn path(key: &str) -> String {
    format!("/p/{key}")
}

impl Links {
    fn stored(campaign: &Campaign) -> Result<Self, Refusal> {
        Ok(campaign.setting(Self::SETTING)?.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
    }

    fn store(&self, campaign: &mut Campaign) -> Result<(), Refusal> {
        campaign.set_setting(Self::SETTING, &serde_json::json!(self).to_string())
    }

    /// Makes the keys that are missing. A file that cannot be written to keeps those that it has.
    pub fn of(campaign: &mut Campaign) -> Result<Self, Refusal> {
        let (stored, table) = (Self::stored(campaign)?, campaign.table());
        let mut links = stored.clone();
        // Undoing an `add` frees its id, and whoever gets that next must not inherit the link.
        links.characters.retain(|&id, _| id <= table.scene.added);
        links.exceptions.retain(|&id, _| id <= table.scene.added);
        for character in table.creatures.iter().filter(|creature| creature.sheet.is_character()) {
            links.characters.entry(character.id.0).or_default();
        }
        for key in links.characters.values_mut().chain([&mut links.shared]).filter(|key| key.is_empty()) {
            *key = secret()?;
        }
        Ok(if links == stored || links.store(campaign).is_ok() { links } else { stored })
    }

    /// Makes a new key in its place.
    pub fn revoke(campaign: &mut Campaign, link: &str) -> Result<(), Refusal> {
        let (mut links, new) = (Self::stored(campaign)?, secret()?);
        match links.characters.values_mut().chain([&mut links.shared]).find(|key| path(key) == link) {
            Some(key) => _ = links.replaced.insert(std::mem::replace(key, new.clone()), new),
            None => refuse!("That link has been replaced already."),
        }
        links.store(campaign)
    }

    /// For one character's player, or else for the table. With no `permission`, that player follows the table again.
    pub fn permit(
        campaign: &mut Campaign,
        who: Option<CreatureId>,
        permission: Option<Permission>,
    ) -> Result<(), Refusal> {
        let mut links = Self::stored(campaign)?;
        match (who, permission) {
            (Some(who), Some(permission)) => _ = links.exceptions.insert(who.0, permission),
            (Some(who), None) => _ = links.exceptions.remove(&who.0),
            (None, Some(permission)) => links.permission = permission,
            (None, None) => refuse!("Give the table's permission: watch-only, ask-first or trusted."),
        }
        links.store(campaign)
    }

    pub fn permission_of(&self, who: CreatureId) -> Permission {
        self.exceptions.get(&who.0).copied().unwrap_or(self.permission)
    }

    /// Whether it is one of the keys, though its character may have left the table.
    #[cfg(not(target_family = "wasm"))]
    pub fn knows(&self, key: &str) -> bool {
        !key.is_empty() && self.characters.values().chain([&self.shared]).any(|known| same(known, key))
    }

    pub fn seat<'a>(&self, key: &str, table: &'a Table) -> Option<Seat<'a>> {
        if same(&self.shared, key) {
            return Some(Seat::Shared);
        }
        let (&id, _) = self.characters.iter().find(|(_, known)| same(known, key))?;
        table.get(CreatureId(id)).filter(|creature| creature.sheet.is_character()).map(Seat::Character)
    }

    /// The path of the shared view.
    pub fn shared(&self) -> String {
        path(&self.shared)
    }

    /// Each character at the table, with the path of their page.
    pub fn characters<'a>(&self, table: &'a Table) -> impl Iterator<Item = (&'a Creature, String)> {
        let characters = table.creatures.iter().filter(|creature| creature.sheet.is_character());
        characters.filter_map(|creature| Some((creature, path(self.characters.get(&creature.id.0)?))))
    }
}

/// Where the server can be reached from.
#[derive(Clone, Default)]
pub struct Reach {
    pub port: u16,
    pub lan: bool,
    /// This machine's addresses on its networks, the likeliest to be the home network first.
    pub addresses: Vec<Ipv4Addr>,
    /// The origin of a tunnel or a reverse proxy.
    pub public: Option<String>,
}

impl Reach {
    pub fn new(port: u16, lan: bool, public: Option<String>) -> Self {
        let interfaces = if lan { super::host::addresses() } else { Vec::new() };
        Self { port, lan, addresses: likeliest_first(interfaces.into_iter()), public }
    }

    /// For other devices.
    pub fn origins(&self) -> Vec<String> {
        let on_networks = self.addresses.iter().map(|address| format!("http://{address}:{}", self.port));
        self.public.iter().cloned().chain(on_networks).collect()
    }

    /// For this machine.
    pub fn own_origin(&self) -> String {
        format!("http://{}:{}", Ipv4Addr::LOCALHOST, self.port)
    }
}

/// Home routers mostly hand out 192.168, then 10. Containers and virtual machines tend to sit in 172.
fn likeliest_first(addresses: impl Iterator<Item = IpAddr>) -> Vec<Ipv4Addr> {
    let usable = addresses.filter_map(|address| match address {
        IpAddr::V4(address) if !address.is_loopback() && !address.is_link_local() => Some(address),
        _ => None,
    });
    usable.unique().sorted_by_key(|it| (!it.is_private(), it.octets()[0] != 192, it.octets()[0] != 10)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_home_network_comes_first_and_what_no_phone_reaches_is_left_out() {
        let all = ["127.0.0.1", "100.64.0.9", "172.17.0.1", "::1", "169.254.3.3", "10.8.0.2", "192.168.1.20"];
        let ranked = likeliest_first(all.iter().map(|address| address.parse().unwrap()));
        assert_eq!(ranked.iter().join(" "), "192.168.1.20 10.8.0.2 172.17.0.1 100.64.0.9");
    }
}
