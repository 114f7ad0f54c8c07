//! Dialogs. A button with `data-open="form=NAME&on=ID"` opens one on any page.

pub mod actions;
pub mod adding;
pub mod build;
pub mod campaign;
pub mod casting;
pub mod conditions;
mod confirming;
mod correcting;
pub mod creature;
pub mod fighting;
pub mod gear;
pub mod injuries;
pub mod mobs;
pub mod notes;
pub mod saves;
mod shapes;
pub mod sheet;
pub mod uses;
pub mod zones;

use maud::{Markup, html};

use super::View;
use crate::creature::Creature;

enum Draw {
    Table(fn(&View) -> Markup),
    /// It is about the creature in `on`, whose name stands for `{}` in its title.
    Creature(fn(&View, &Creature) -> Markup),
}

/// Each dialog's name, title, whether it is broad, and its content.
static DIALOGS: &[(&str, &str, bool, Draw)] = &[
    ("add", "Add monsters", false, Draw::Table(adding::monsters)),
    ("party", "Add characters", true, Draw::Table(adding::party)),
    ("fight", "Start a fight", false, Draw::Table(fighting::start)),
    ("area", "Saving throws", true, Draw::Table(saves::area)),
    ("campaign", "Campaign", false, Draw::Table(campaign::settings)),
    ("storage", "Where this campaign is kept", false, Draw::Table(super::storage::dialog)),
    ("time", "Time", false, Draw::Table(campaign::time)),
    ("correct", "Put an entry right", true, Draw::Table(correcting::dialog)),
    ("keys", "Keys", false, Draw::Table(campaign::keys)),
    ("delete-campaign", "Delete a campaign?", false, Draw::Table(confirming::campaign)),
    ("remove-monster", "Remove a monster?", false, Draw::Table(confirming::monster)),
    ("replace-link", "Replace a link?", false, Draw::Table(confirming::link)),
    ("more", "{}", false, Draw::Creature(creature::more)),
    ("damage", "Damage {}", false, Draw::Creature(creature::damage)),
    ("heal", "Heal {}", false, Draw::Creature(creature::heal)),
    ("move", "{} moves or falls", false, Draw::Creature(creature::travel)),
    ("roll", "{} rolls", false, Draw::Creature(creature::roll)),
    ("gear", "{}’s hands and armor", false, Draw::Creature(gear::dialog)),
    ("revive", "Revive {}", false, Draw::Creature(creature::revive)),
    ("order", "{}’s place in the order", false, Draw::Creature(fighting::reorder)),
    ("use", "{} acts", true, Draw::Creature(fighting::act)),
    ("spells", "A spell for {}", true, Draw::Creature(casting::search)),
    ("known", "{}’s spells", true, Draw::Creature(build::known_spells)),
    ("cast", "{} casts a spell", true, Draw::Creature(casting::cast)),
    ("feature", "{} uses a feature", true, Draw::Creature(casting::feature)),
    ("item", "{} uses a potion or an item", false, Draw::Creature(casting::item)),
    ("shape", "{} takes a shape", true, Draw::Creature(shapes::take)),
    ("within", "{}’s aura or zone", false, Draw::Creature(zones::within)),
    ("uses", "What {} has left", false, Draw::Creature(uses::dialog)),
    ("level-up", "{} gains a level", false, Draw::Creature(build::level_up)),
    ("mob", "{} and the others attack", true, Draw::Creature(mobs::share)),
    ("split", "Split {}’s attacks", false, Draw::Creature(mobs::split)),
    ("condition", "A condition for {}", true, Draw::Creature(conditions::add)),
    ("injure", "Injure {}", false, Draw::Creature(injuries::give)),
    ("treat", "Treat {}", true, Draw::Creature(injuries::treat)),
    ("edit", "{}’s sheet", true, Draw::Creature(sheet::edit)),
    ("note", "A note on {}", false, Draw::Creature(notes::note)),
    ("hit-dice", "{}’s Hit Dice", false, Draw::Creature(sheet::hit_dice)),
    ("action", "{}’s actions", true, Draw::Creature(actions::edit)),
];

#[cfg(test)]
pub fn names() -> impl Iterator<Item = &'static str> {
    DIALOGS.iter().map(|dialog| dialog.0)
}

pub fn region(view: &View) -> Markup {
    let open = DIALOGS.iter().find(|dialog| dialog.0 == view.param("form")).and_then(|(_, title, broad, draw)| {
        Some(match draw {
            Draw::Table(draw) => ((*title).to_owned(), *broad, draw(view)),
            Draw::Creature(draw) => {
                let creature = view.creature("on")?;
                (title.replace("{}", &creature.name), *broad, draw(view, creature))
            }
        })
    });
    html! {
        div #dialog { @if let Some((title, broad, content)) = open {
            dialog.broad[broad] aria-labelledby="dialog-title" {
                h2 #dialog-title { (title) }
                div.stack { (content) }
                button.close type="button" data-close aria-label="Close" { "×" }
            }
        } }
    }
}
