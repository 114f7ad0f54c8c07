//! The Players page: a link and a QR code for each phone, and one for a television.
//!
//! Players scan their codes from it, so it shows nothing secret until that is asked for.

use maud::{Markup, PreEscaped, html};
use qrcode::render::svg;
use qrcode::{EcLevel, QrCode};

use super::controls::encode;
use super::{View, layout};
use crate::creature::Creature;
use crate::rules::Table;
use crate::web::host::IN_BROWSER;
use crate::web::links::Permission;

pub fn whole(view: &View) -> Markup {
    layout::page_to_show(view, content(view))
}

pub fn live(view: &View) -> Markup {
    html! { (layout::live_to_show(view)) (content(view)) }
}

fn content(view: &View) -> Markup {
    let origins = view.reach.origins();
    let chosen = origins.iter().find(|origin| *origin == view.param("at")).or(origins.first());
    let card = |owner, path: &str| invitation(view, owner, path, chosen);
    let (hidden, characters): (Vec<_>, Vec<_>) = view.links.characters(view.table).partition(|it| it.0.hidden);
    html! {
        div #invitations .page {
            header.stack {
                h2 { "The players’ phones" }
                p.dim {
                    "Each link shows one character, asks that player for their own dice, and lets them act. "
                    "Phones are optional. This page is safe to show, so let them scan their codes from it."
                }
            }
            div.row {
                (permissions(view, None))
                span.dim { (meaning(view.links.permission)) }
            }
            @if IN_BROWSER {
                p.card.advice { span {
                    b { "Phones need the installed program. " }
                    "Here the campaign never leaves this browser, so these open only in another window of it. "
                    "Put the shared view on a television or a screen share. For phones, "
                    a href="/page/campaign-file" { "download the campaign file" } ", start "
                    code { "woundbook --lan" } " and drop the file on its page."
                } }
            } @else if !view.reach.lan && view.reach.public.is_none() {
                p.card.advice { span {
                    b { "Only this computer can open these links now. " }
                    "To let phones on your network in, stop Woundbook and start it with " code { "woundbook --lan" }
                    ", or with " code { "--public-url" } " for players far away. A QR code for each then appears here."
                } }
            } @else if chosen.is_none() {
                p.card.advice { "This computer is on no network. Join the players’ Wi-Fi, and start Woundbook again." }
            } @else if origins.len() > 1 {
                div.row.small role="group" aria-label="Network" {
                    span.dim { "If a phone cannot connect, try another address:" }
                    @for origin in &origins {
                        button.primary[Some(origin) == chosen] type="button" data-show={ "at=" (origin) }
                            aria-pressed=(Some(origin) == chosen) { (origin.split_once("://").map_or("", |it| it.1)) }
                    }
                }
            }
            div.invitations {
                @for (character, path) in &characters {
                    (card(Some(character), path))
                }
                (card(None, &view.links.shared()))
            }
            @if characters.is_empty() {
                div.row { button type="button" data-open="form=party" { "Add characters" } span.dim { "Each gets a link." } }
            }
            section.stack aria-labelledby="secrets-title" {
                h2 #secrets-title { "What they see" }
                p.dim {
                    "Monsters, even allies, show their name, injuries, conditions and health in words, and never a number. "
                    "A hidden creature leaves no trace: while it acts, the turn before it seems to go on."
                }
                // It is there whether or not anyone is hidden, so that it tells nothing.
                @if view.param("secrets").is_empty() {
                    p { button type="button" data-show="secrets=shown" { "Show what is for you alone" } }
                } @else {
                    p { button type="button" data-show="secrets=" { "Make this page safe to show again" } }
                    @if let Some((shown, hidden)) = telling_number(view.table) {
                        p.card.advice {
                            "The number in “" (shown.name) "” may make them wonder about " (hidden.name) ", who is hidden. "
                            "Rename it on its sheet, or hide the highest numbers."
                        }
                    } @else if hidden.is_empty() {
                        p.dim { "No character is hidden, and no number in a name hints at a hidden creature." }
                    }
                    div.invitations { @for (character, path) in &hidden { (card(Some(character), path)) } }
                }
            }
        }
    }
}

const PERMISSIONS: [(Permission, &str); 3] =
    [(Permission::WatchOnly, "Watch only"), (Permission::AskFirst, "Ask me first"), (Permission::Trusted, "Trusted")];

fn meaning(permission: Permission) -> &'static str {
    match permission {
        Permission::WatchOnly => "Players watch, and answer their own dice.",
        Permission::AskFirst => "What a player does comes to you as a card, and Y accepts it.",
        Permission::Trusted => "Players act at once in their own turn, and you can undo it. Out of turn they ask.",
    }
}

/// One player's, or else the table's. A player who is given the table's follows the table again.
fn permissions(view: &View, owner: Option<&Creature>) -> Markup {
    let (links, name) = (view.links, owner.map(|it| &*it.name));
    let now = owner.map_or(links.permission, |it| links.permission_of(it.id));
    html! {
        div.permissions.small[owner.is_some()] role="group" aria-label={ "What " (name.unwrap_or("the table")) " may do" } {
            @for (permission, label) in PERMISSIONS {
                @let wanted = Some(permission).filter(|&it| owner.is_none() || it != links.permission);
                button type="button" aria-pressed=(permission == now) data-post="/api/permissions"
                    data-body=(encode(&serde_json::json!({ "player": name, "permission": wanted }))) { (label) }
            }
        }
    }
}

fn invitation(view: &View, owner: Option<&Creature>, path: &str, origin: Option<&String>) -> Markup {
    let (title, about) = match owner {
        Some(owner) if owner.hidden => (&*owner.name, "Hidden from the other players"),
        Some(owner) if view.links.permission_of(owner.id) != view.links.permission => {
            (&*owner.name, "Not as the table")
        }
        Some(owner) => (&*owner.name, ""),
        None => ("Shared view", "For a television or a screen share"),
    };
    let address = origin.cloned().unwrap_or_else(|| view.reach.own_origin()) + path;
    html! {
        article.card.invitation {
            div { h3 { (title) } @if !about.is_empty() { small { (about) } } }
            @if origin.is_some() { div.qr role="img" aria-label={ "QR code for " (title) } { (qr(&address)) } }
            @if !IN_BROWSER { code { (address) } }
            @if owner.is_some() { (permissions(view, owner)) }
            div.row.small {
                a.button href=(path) target="_blank" { "Open" span.unseen { " " (title) } }
                button.quiet type="button" data-open={ "form=replace-link" @if let Some(it) = owner { "&on=" (it.id.0) } } {
                    "Replace link" span.unseen { " of " (title) } "…"
                }
            }
        }
    }
}

fn qr(address: &str) -> Markup {
    let code = QrCode::with_error_correction_level(address, EcLevel::L);
    let image = code.map(|code| code.render::<svg::Color>().build()).unwrap_or_default();
    // What comes before the element is an XML declaration.
    PreEscaped(image.find("<svg").map(|start| image[start..].to_owned()).unwrap_or_default())
}

/// A visible "Goblin 2" with a hidden "Goblin 1".
fn telling_number(table: &Table) -> Option<(&Creature, &Creature)> {
    fn numbered(creature: &Creature) -> Option<(&str, u32)> {
        creature.name.rsplit_once(' ').and_then(|(kind, number)| Some((kind, number.parse().ok()?)))
    }
    table.living().filter(|creature| creature.hidden).find_map(|hidden| {
        let (kind, number) = numbered(hidden)?;
        let later = |it: &&Creature| !it.hidden && numbered(it).is_some_and(|it| it.0 == kind && it.1 > number);
        Some((table.creatures.iter().find(later)?, hidden))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Campaign;
    use crate::web::app::App;
    use crate::web::links::Reach;

    fn page(reach: Reach) -> String {
        let mut campaign = Campaign::in_memory().unwrap();
        campaign.play_demo().unwrap();
        whole(&App::new(campaign, reach).unwrap().latest().view("/players", &Default::default(), &Default::default()))
            .into_string()
    }

    #[test]
    fn each_link_gets_a_code_only_when_phones_can_connect() {
        let open = page(Reach { port: 7420, lan: true, addresses: vec![[192, 168, 1, 20].into()], public: None });
        assert_eq!((open.matches("QR code for").count(), open.matches("http://192.168.1.20:7420/p/").count()), (5, 5));
        assert!(!open.contains("<?xml"));
        let closed = page(Reach::new(7420, false, None));
        assert!(!closed.contains("class=\"qr\"") && closed.contains("woundbook --lan"));
    }
}
