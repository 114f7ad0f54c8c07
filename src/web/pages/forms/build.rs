//! The sheet's classes, species, features, spells and standing choices, and a new level.

use itertools::Itertools;
use maud::{Markup, html};
use strum::VariantArray;

use super::saves::abilities;
use crate::command::{Command, Count, IdList, Key};
use crate::creature::{ClassLevel, Creature, Policy, Sheet};
use crate::feature::ClassDef;
use crate::limits;
use crate::refusal::refuse;
use crate::rules::Table;
use crate::web::pages::View;
use crate::web::pages::controls::{Choices, Field, Form, about, checks, choices, more, or_else, select, submit};
use crate::web::pages::fields::{Fields, IT, Read, fault};
use crate::web::pages::usable::level_name;
use crate::word::Id;

fn by_label(mut all: Choices) -> Choices {
    all.sort_by(|one, other| one.1.cmp(&other.1));
    all
}

/// A class alone, as `fighter`, and with each subclass, as `fighter/champion`.
fn class_choices((id, def): (Id, &ClassDef)) -> Choices {
    let name = def.grants.name;
    let subclasses = def.subclasses.iter().map(|(sub, it)| (format!("{id}/{sub}"), format!("{name}: {}", it.name)));
    [(id.to_string(), name.to_string())].into_iter().chain(subclasses).collect()
}

pub fn classes(table: &Table) -> Choices {
    by_label(table.pack.classes(table.options.edition).iter().flat_map(class_choices).collect())
}

pub fn species(table: &Table) -> Choices {
    or_else("—", by_label(choices(table.pack.species(table.options.edition).iter().map(|(id, it)| (id, it.name)))))
}

fn value_of(table: &Table, sheet: &Sheet, class: Id) -> String {
    let def = table.pack.classes(table.options.edition).get(class);
    let subclass = sheet.build.subclasses.iter().find(|id| def.is_some_and(|it| it.subclasses.contains_key(*id)));
    subclass.map_or(class.to_string(), |sub| format!("{class}/{sub}"))
}

/// One of [`classes`]: the class, its definition and its subclass.
pub fn read_class<'a>(fields: Fields<'a>, name: &str) -> Read<Option<(Id, &'a ClassDef, Option<Id>)>> {
    fields.get(name, |it| {
        let (class, subclass) =
            it.text.split_once('/').map_or((&*it.text, None), |(class, sub)| (class, Some(Id::new(sub))));
        let def = fields.table.pack.classes(fields.table.options.edition).get(Id::new(class));
        Ok((Id::new(class), def.ok_or_else(|| it.refusal("These rules have no such class."))?, subclass))
    })
}

/// A row for each class, and one for another.
pub fn class_rows(table: &Table, sheet: &Sheet) -> Markup {
    let (own, offered) = (sheet.class_levels().collect_vec(), or_else("—", classes(table)));
    html! { div.row {
        @for (place, class) in own.iter().map(Some).chain([None]).enumerate() {
            @let label = match (place, class) { (0, _) => "Class".into(), (_, None) => "Another class".into(), _ => format!("Class {}", place + 1) };
            (select(&label, &format!("class{place}"), &offered, class.map(|it| value_of(table, sheet, it.0)).unwrap_or_default()))
            @if !own.is_empty() && (own.len() > 1 || place > 0) {
                (Field::number("Its levels", format!("levels{place}")).maybe(class.map(|it| it.1)))
            }
        }
        (select("Species", "species", &species(table), sheet.build.species.map_or("", Id::as_str)))
    } }
}

pub fn folds(table: &Table, creature: &Creature) -> Markup {
    let sheet = creature.own_sheet();
    let policies = policies(table, creature);
    html! {
        (more("Features", features(table, sheet)))
        (more("Spells and slots", spells(table, sheet)))
        @if !policies.0.is_empty() { (more("Choices: always, ask or never", policies)) }
    }
}

fn features(table: &Table, sheet: &Sheet) -> Markup {
    let (edition, own) = (table.options.edition, &sheet.build.features);
    let (all, classes) = (table.pack.features(edition), table.pack.classes(edition));
    let open = sheet.class_levels().filter_map(|it| classes.get(it.0)).flat_map(|it| &it.choices);
    let offered = own.iter().chain(open).copied().unique().collect_vec();
    let given = sheet.derived.features.iter().filter(|it| it.feature.spell.is_none() && !own.contains(&it.id));
    let is_other = |id: Id| !offered.contains(&id) && sheet.derived.features.iter().all(|it| it.id != id);
    let others = all.iter().filter(|(id, def)| !def.item && is_other(*id)).map(|(id, def)| (id, def.name));
    let name = |id: Id| all.get(id).map_or_else(|| id.spoken(), |it| it.name.to_string());
    let given = given.map(|it| it.feature.name).join(", ");
    html! {
        @if !given.is_empty() { p.dim { "From its class, species or stat block: " (given) "." } }
        @if !offered.is_empty() { div.small { (checks("Chosen", "features", &choices(offered.iter().map(|&id| (id, name(id)))), own)) } }
        div.row { (select("Another feature, feat or trait", "features", &or_else("—", by_label(choices(others))), "")) }
    }
}

pub fn known_spells(view: &View, creature: &Creature) -> Markup {
    html! { form.stack data-form=(Form::Sheet) { (about(creature)) (spells(view.table, creature.own_sheet())) (submit("Save the spells")) } }
}

fn spells(table: &Table, sheet: &Sheet) -> Markup {
    let (build, own) = (&sheet.build, sheet.build.spells.iter().map(|it| it.id).collect_vec());
    let all = table
        .pack
        .spells(table.options.edition)
        .iter()
        .filter_map(|(id, def)| Some((def.spell.as_ref()?.level, id, def)));
    let all = all.sorted_by_key(|it| (it.0, it.2.name.as_str()));
    let (offered, others): (Vec<_>, Vec<_>) = all.partition(|it| own.contains(&it.1) || sheet.has_on_class_list(it.2));
    let usual = sheet.numbers(None, None);
    let slots = |all: &[u8]| all.iter().join(",");
    html! {
        div.row {
            (select("Spellcasting ability", "spell-ability", &or_else("The usual", abilities()), build.spell_ability.map_or("", Into::into)))
            (Field::number("Spell DC", "spell-dc").maybe(build.spell_dc).example(usual.dc))
            (Field::number("Spell attack", "spell-attack").maybe(build.spell_attack).example(format!("{:+}", usual.attack)))
            (Field::text("Slots, from level 1 up", "slots").maybe(build.slots.as_deref().map(slots))
                .example(Some(slots(&sheet.derived.slots)).filter(|it| !it.is_empty()).unwrap_or("4,3,2".into())))
        }
        @if !offered.is_empty() && !build.classes.is_empty() {
            p.dim { small { "Those that are ticked are shown in its turn. With none ticked, it knows its class’s whole list." } }
        }
        div.stack.small { @for run in offered.chunk_by(|one, other| one.0 == other.0) {
            (checks(&level_name(run[0].0), "spells", &choices(run.iter().map(|it| (it.1, it.2.name))), &own))
        } }
        div.row { (select("Another spell", "spells", &or_else("—", by_label(choices(others.iter().map(|it| (it.1, it.2.name))))), "")) }
    }
}

fn policies(table: &Table, creature: &Creature) -> Markup {
    let (stats, own) = (table.stats_of(creature), &creature.own_sheet().build.policies);
    let open = stats.standing_choices().into_iter().map(|it| (it.id(), it.name().to_string()));
    let all =
        open.chain(own.keys().map(|&id| (id, crate::word::capital(&id.spoken())))).unique_by(|it| it.0).collect_vec();
    let ways = choices([
        ("", "Ask when it matters"),
        ("always", "Always use it"),
        ("ask", "Ask every time"),
        ("never", "Never use it"),
    ]);
    html! { @if !all.is_empty() { div.policies { @for (id, name) in all {
        (select(&name, &format!("policy-{id}"), &ways, own.get(&id).map_or("", |&it| it.into())))
    } } } }
}

/// The keys of the fields that do not bear a key's name.
pub fn read(fields: Fields, sheet: &Sheet) -> Read<Vec<Key>> {
    let (mut keys, changed) = (Vec::new(), &fields.posted.changed);
    let rows = || (0..=sheet.build.classes.len()).map(|place| (format!("class{place}"), format!("levels{place}")));
    if rows().any(|(class, levels)| changed.contains(&class) || changed.contains(&levels)) {
        let (mut classes, mut subclasses) = (Vec::<ClassLevel>::new(), Vec::new());
        for (name, levels) in rows() {
            let Some((class, _, subclass)) = read_class(fields, &name)? else { continue };
            let count = fields.get(&levels, |it| it.small(IT, 1, limits::SCORE as u8))?;
            if classes.iter().any(|it| it.class == class) {
                return Err(fault(&name, "That class is there already."));
            } else if count.is_none() && classes.iter().any(|it| it.levels.is_none()) {
                return Err(fault(&levels, "Say how many of the levels are in this class."));
            }
            classes.push(ClassLevel { class, levels: count });
            subclasses.extend(subclass);
        }
        // One class has all the levels.
        if let [only] = &mut classes[..] {
            only.levels = None;
        }
        keys.extend((classes != sheet.build.classes).then_some(Key::Class(classes)));
        keys.extend((subclasses != sheet.build.subclasses).then_some(Key::List(IdList::Subclass, subclasses)));
    }
    let mut policies = sheet.build.policies.clone();
    for (name, id) in changed.iter().filter_map(|name| Some((name, Id::new(name.strip_prefix("policy-")?)))) {
        match fields.word(name)? {
            Some(policy) => policies.insert(id, policy),
            None => policies.remove(&id),
        };
    }
    for (&policy, list) in Policy::VARIANTS.iter().zip([IdList::Always, IdList::Ask, IdList::Never]) {
        let [was, is] = [&sheet.build.policies, &policies]
            .map(|all| all.iter().filter(|it| *it.1 == policy).map(|it| *it.0).collect_vec());
        keys.extend((was != is).then_some(Key::List(list, is)));
    }
    Ok(keys)
}

/// A ticked feat is the whole feat, and not only the house rule's part of it.
pub fn take_whole_feats(table: &Table, sheet: &Sheet, keys: &mut Vec<Key>) {
    let list = |wanted| {
        keys.iter()
            .find_map(|key| if let Key::List(list, ids) = key { (*list == wanted).then(|| ids.clone()) } else { None })
    };
    let Some(feats) = list(IdList::Feats) else { return };
    let (typed, all) = (list(IdList::Features), table.pack.features(table.options.edition));
    let mut features = typed.clone().unwrap_or_else(|| sheet.build.features.clone());
    features
        .retain(|id| feats.contains(id) || !(table.pack.feats.contains_key(id) && sheet.build.features.contains(id)));
    features.extend(
        feats
            .iter()
            .filter(|&&id| all.get(id).is_some() && !sheet.feats.contains(&id) && !sheet.build.features.contains(&id)),
    );
    if typed.is_some() || features != sheet.build.features {
        keys.retain(|key| !matches!(key, Key::List(IdList::Features, _)));
        keys.push(Key::List(IdList::Features, features.into_iter().unique().collect()));
    }
}

pub fn level_up(view: &View, creature: &Creature) -> Markup {
    let (table, sheet) = (view.table, &*creature.sheet);
    if !sheet.is_character() || creature.shape.is_some() {
        return html! { p { "Only a character in its own shape gains a level." } };
    }
    let all = table.pack.classes(table.options.edition);
    let usual = sheet.class_levels().max_by_key(|it| it.1).map(|it| it.0);
    let chosen = view.query.get("class").map(|it| Id::new(it.split('/').next().unwrap_or_default())).or(usual);
    let own = sheet.class_levels().filter_map(|it| Some((it.0, all.get(it.0)?))).flat_map(class_choices);
    let offered: Choices =
        if usual.is_some() { own.chain(classes(table)).unique().collect() } else { or_else("—", classes(table)) };
    html! {
        form.stack data-form=(Form::LevelUp) {
            (about(creature))
            div.row {
                div.field data-query { (select("In which class", "class", &offered, usual.map(|it| value_of(table, sheet, it)).unwrap_or_default())) }
                @if creature.tracks_hp() {
                    (Field::amount("More hit points", "gain").maybe(sheet.usual_gain(chosen.and_then(|it| all.get(it)))).required())
                }
            }
            p.dim { small { "Features, slots, Hit Dice and the threshold follow. Scores, saves and attacks are on the sheet." } }
            div.row.submit { button.primary autofocus { "Go to level " (u32::from(sheet.level()) + 1) } }
        }
    }
}

pub fn read_level_up(fields: Fields) -> Read<Command> {
    let creature = fields.subject()?;
    let sheet = &*creature.sheet;
    if !sheet.is_character() || creature.shape.is_some() {
        refuse!("Only a character in its own shape gains a level.");
    }
    let (mut keys, chosen) =
        (vec![Key::Count(Count::Level, sheet.level().saturating_add(1))], read_class(fields, "class")?);
    if let Some((class, def, subclass)) = chosen {
        let classes = sheet.classes_with_a_level_in(class);
        keys.extend((classes != sheet.build.classes).then_some(Key::Class(classes)));
        let kept = sheet.build.subclasses.iter().copied().filter(|id| !def.subclasses.contains_key(id));
        let is_new = subclass.is_some_and(|it| !sheet.build.subclasses.contains(&it));
        keys.extend(is_new.then(|| Key::List(IdList::Subclass, kept.chain(subclass).collect())));
    }
    keys.extend(sheet.typed_hit_dice_with_one_more(chosen.map(|it| it.1)).map(Key::HitDice));
    if let Some((gain, max)) = fields.get("gain", |it| it.amount(IT))?.zip(sheet.max_hp) {
        keys.push(Key::MaxHp(Some(max.saturating_add(gain))));
        keys.extend((creature.hp > 0).then_some(Key::Hp(Some(creature.hp.saturating_add(gain)))));
    }
    Ok(Command::Set { who: vec![creature.id], keys })
}
