//! Giving a creature an attack, a save action or healing, and changing those that it has.

use itertools::Itertools;
use maud::{Markup, html};

use super::saves::{abilities, read_save};
use crate::command::Command;
use crate::creature::{Ability, Action, ActionSave, Creature, Reach, Timing};
use crate::feature::{Predicate, Trigger};
use crate::narrate::describe_action;
use crate::syntax::Item;
use crate::web::pages::View;
use crate::web::pages::controls::{
    Field, Form, about, button, checks, choices, hands, hidden, ids, more, or_else, radios, select, submit, switch,
    weapon, words,
};
use crate::web::pages::fields::{Fields, IT, Read, fault, outdated};
use crate::word::{Id, capital, fold, words};

words! {
    /// `Other` has no roll, and only its name can be changed.
    enum Kind { Attack, Save, Heal, Other }
}

impl Kind {
    fn of(action: &Action) -> Self {
        match action {
            Action { healing: Some(_), .. } => Self::Heal,
            Action { to_hit: Some(_), .. } => Self::Attack,
            Action { save: Some(_), .. } => Self::Save,
            _ => Self::Other,
        }
    }
}

pub fn edit(view: &View, creature: &Creature) -> Markup {
    let actions = &creature.sheet.actions;
    let old = view.param("action").parse().ok().and_then(|place: usize| actions.get(place));
    html! {
        @if old.is_none() && !actions.is_empty() {
            table.small data-stays { tbody { @for (place, action) in actions.iter().enumerate() { tr {
                th scope="row" { (action.name) }
                td.dim { (describe_action(action, None)) }
                td.number { span.row.buttons {
                    button type="button" data-open={ "form=action&on=" (creature.id.0) "&action=" (place) } { "Change" }
                    (button("Delete", Command::DeleteAction { who: vec![creature.id], name: action.name.clone() }))
                } }
            } } } }
            h3 { "A new action" }
        }
        (form(view, creature, old))
    }
}

fn form(view: &View, owner: &Creature, changed: Option<&Action>) -> Markup {
    let (old, was) = (changed.cloned().unwrap_or_default(), changed.map_or(Kind::Attack, Kind::of));
    let (kind, save) = (view.param("kind").parse().unwrap_or(was), old.save.as_ref());
    let kinds = [(Kind::Attack, "Attack"), (Kind::Save, "Saving throw"), (Kind::Heal, "Healing")];
    let kinds = choices(kinds.into_iter().chain((was == Kind::Other).then_some((was, "No roll"))));
    let reaches = choices([(Reach::Melee, "Melee"), (Reach::Ranged, "Ranged"), (Reach::Either, "Thrown")]);
    html! {
        form.stack data-form=(Form::Action) {
            (about(owner)) (hidden("was", &old.name))
            div data-query { (radios("Kind", "kind", &kinds, was)) }
            div.row {
                (Field::text("Name", "name").value(&old.name).example("Longsword").required().first())
                @match kind {
                    Kind::Other => {},
                    Kind::Heal => (Field::text("Heals", "healing").maybe(old.healing.as_ref()).example("1d8+4").required()),
                    Kind::Save => {
                        (select("Save", "ability", &abilities(), save.map_or(Ability::Dex, |save| save.ability)))
                        (failure(save))
                    },
                    Kind::Attack => {
                        (Field::number("To hit", "bonus")
                            .maybe(old.to_hit.map(|bonus| format!("{bonus:+}")))
                            .example("+5")
                            .required())
                        (Field::text("Damage", "damage").value(&old.damage).example("1d8+3 slashing"))
                        (Field::number("Times a turn", "times").maybe(old.times).example(1))
                        (select("Reach", "reach", &reaches, old.reach))
                    },
                }
            }
            @if kind != Kind::Other { (more("Uses, conditions and special cases", html! {
                div.row {
                    (select("Takes", "timing", &words::<Timing>(), old.timing)) (hands(old.hands))
                    (Field::number("Uses a day", "uses").maybe(old.uses))
                    (Field::number("Recharge on", "recharge").maybe(old.recharge).example("never"))
                    (Field::number("Targets", "targets").maybe(old.targets))
                    (Field::text("Legendary actions spent", "cost").maybe(old.cost))
                }
                div.row { (weapon(old.weapon)) }
                @if kind == Kind::Attack { (for_features(view, &old)) div.row {
                    (select(
                        "A hit also forces a save",
                        "ability",
                        &or_else("No", abilities()),
                        save.map_or("", |save| save.ability.into()),
                    ))
                    (failure(save))
                } }
                @if kind != Kind::Heal {
                    (checks(
                        "It gives",
                        "condition",
                        &ids(view.table.pack.conditions.keys()),
                        save.map_or(&old.conditions, |save| &save.conditions),
                    ))
                    div.row {
                        (Field::text("For", "for")
                            .maybe(save.map_or(old.seconds, |save| save.seconds).map(|seconds| format!("{seconds}s")))
                            .example("1m, 8h, 3 rounds"))
                        (switch(
                            "Lowers the hit point maximum",
                            "drains",
                            save.map_or(old.lowers_max, |save| save.lowers_max),
                        ))
                    }
                }
            })) }
            (submit("Save the action"))
        }
    }
}

/// What features ask of a weapon. One that says nothing passes every test but that of a mastery.
fn for_features(view: &View, old: &Action) -> Markup {
    let all = view.table.pack.features(view.table.options.edition);
    let asked = || all.iter().flat_map(|it| it.1.passives()).flat_map(|it| &it.triggers).flat_map(Trigger::predicates);
    let properties = asked().flat_map(|it| if let Predicate::Property(ids) = it { &ids[..] } else { &[] });
    let masteries = asked().filter_map(|it| if let Predicate::Mastery(id) = it { Some(id) } else { None });
    let masteries = ids(masteries.chain(&old.mastery).unique());
    html! {
        div.row {
            (select("It attacks with", "uses-ability", &or_else("Not said", abilities()), old.ability.map_or("", Into::into)))
            @if !masteries.is_empty() { (select("Mastery", "mastery", &or_else("None", masteries), old.mastery.map_or("", Id::as_str))) }
        }
        div.small { (checks("Properties", "properties", &ids(properties.chain(&old.properties).unique()), &old.properties)) }
    }
}

fn failure(save: Option<&ActionSave>) -> Markup {
    html! {
        (Field::number("DC", "dc").maybe(save.map(|save| save.dc)))
        (Field::text("Damage on a failure", "failure")
            .maybe(save.map(|save| &save.damage))
            .example("8d6 fire"))
        (switch("A success takes none", "negates", save.is_some_and(|save| save.negates)))
    }
}

/// What the form does not show, such as an imported action's wording, stays as it is.
pub fn read(fields: Fields) -> Read<Command> {
    let (owner, name) = (fields.subject()?, capital(&fields.need("name", Item::name)?));
    let called = |name: &str| owner.sheet.actions.iter().find(|action| fold(&action.name) == fold(name));
    let old = fields.get("was", |it| called(&it.text).ok_or_else(outdated))?;
    if called(&name).is_some_and(|namesake| Some(namesake) != old) {
        return Err(fault("name", format!("{} has an action called {name} already.", owner.name)));
    }
    let only_renamed = fields.word("kind")? == Some(Kind::Other) || fields.posted.changed.iter().eq(["name"]);
    if let Some(old) = old.filter(|_| only_renamed) {
        return Ok(Command::RenameAction { who: vec![owner.id], was: old.name.clone(), name });
    }
    let count = |name| fields.get(name, |it| it.count(IT));
    let action = Action {
        name,
        timing: fields.word("timing")?.unwrap_or_default(),
        weapon: fields.weapon(),
        hands: fields.word("hands")?,
        uses: count("uses")?,
        recharge: fields.get("recharge", |it| it.recharge(IT))?,
        targets: count("targets")?,
        cost: count("cost")?,
        ..with_figures(fields, old.cloned().unwrap_or_default())?
    };
    Ok(Command::Action { who: vec![owner.id], action: Box::new(action), was: old.map(|old| old.name.clone()) })
}

fn with_figures(fields: Fields, old: Action) -> Read<Action> {
    let kind = fields.word("kind")?.unwrap_or(Kind::Attack);
    let mut action = if kind == Kind::of(&old) { old } else { Action::default() };
    if kind == Kind::Heal {
        return Ok(Action { healing: Some(fields.need("healing", Item::healing)?), ..action });
    } else if kind == Kind::Attack {
        (action.to_hit, action.damage) = (Some(fields.need("bonus", |it| it.bonus(IT))?), fields.damage("damage")?);
        action.times = fields.get("times", |it| it.count(IT))?;
        action.reach = fields.word("reach")?.unwrap_or_default();
        let id = |it: &Item| it.name().map(Id::from);
        let is_changed = |name| fields.posted.changed.contains(name);
        if is_changed("uses-ability") {
            action.ability = fields.word("uses-ability")?;
        }
        if is_changed("mastery") {
            action.mastery = fields.get("mastery", id)?;
        }
        if is_changed("properties") {
            action.properties = fields.all("properties", id)?;
        }
    }
    // A length of time that is typed takes the place of "until the end of its next turn".
    let retimed = fields.posted.changed.contains("for");
    if kind == Kind::Save || fields.has("ability") {
        let mut save = read_save(fields, fields.damage("failure")?, action.save.take())?;
        save.lapse.take_if(|_| retimed);
        return Ok(Action { save: Some(save), ..action });
    } else if action.save.take().is_none() && (fields.has("dc") || fields.has("failure")) {
        return Err(fault("ability", "Choose the save that the DC and its damage are for."));
    }
    (action.conditions, action.seconds) = (fields.conditions("condition")?, fields.get("for", Item::duration)?);
    action.lapse.take_if(|_| retimed);
    if action.damage.is_empty() && action.conditions.is_empty() {
        return Err(fault("damage", "Give the damage, or else a save or a condition."));
    }
    Ok(Action { lowers_max: fields.has("drains"), ..action })
}
