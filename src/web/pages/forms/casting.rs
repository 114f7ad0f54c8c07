//! Finding a spell, and saying all that a spell, a feature or an item needs.

use itertools::Itertools;
use maud::{Markup, html};

use super::fighting::{read_aim, unseen_things};
use super::{saves, shapes};
use crate::command::{Command, Order, Use};
use crate::creature::Creature;
use crate::dice::{Given, GivenFace, Label};
use crate::narrate::{FOLDS_AT, describe_held, is_alike};
use crate::rules::{HeldFeature, Outline, Stance, Stats};
use crate::web::pages::controls::{
    Field, Form, checks, choices, creatures, edge, encode, flag, hidden, ids, more, radios, submit,
};
use crate::web::pages::fields::{Fields, IT, Read, fault, outdated};
use crate::web::pages::usable::{self, figures, level_name, pips, plain_use, spell_level};
use crate::web::pages::{View, chances, ticks};
use crate::word::{Id, fold};

/// So many are listed of all that a search finds.
const MATCHES: usize = 12;

/// With nothing typed it lists all that the caster knows.
pub fn search(view: &View, caster: &Creature) -> Markup {
    let (table, stats) = (view.table, view.table.stats_of(caster));
    let wanted = view.param("q").split_whitespace().map(fold).collect_vec();
    let all = table.pack.spells(table.options.edition).iter().map(|(id, def)| (id, def, stats.knows(id, def)));
    let hold = |(id, _, known): (Id, _, bool)| Some((stats.holding_by_id(id, true)?, known));
    let found = if wanted.is_empty() {
        let known = all.filter(|it| it.2).filter_map(hold);
        known.sorted_by_key(|(it, _)| (std::cmp::Reverse(spell_level(it)), it.name().as_str())).collect_vec()
    } else {
        let ranked = all.filter_map(|it| {
            let (name, spell) = (fold(it.1.name.as_str()), it.1.spell.as_ref()?);
            let steps = it.1.passives().flat_map(|it| &it.triggers).flat_map(|it| it.steps());
            let kinds =
                steps.filter_map(|step| if let crate::feature::Step::Damage(it) = step { it.kind } else { None });
            let tags = spell.classes.iter().copied().chain(spell.school).chain(kinds).collect_vec();
            let fits = |word: &String| {
                name.contains(word) || tags.iter().any(|it| it.as_str() == word) || *word == spell.level.to_string()
            };
            let by_name = wanted.iter().all(|word| name.contains(word));
            wanted.iter().all(fits).then(|| ((!by_name, !it.2, !name.starts_with(&wanted.concat()), name), it))
        });
        ranked.sorted_by(|one, other| one.0.cmp(&other.0)).map(|it| it.1).filter_map(hold).collect_vec()
    };
    html! {
        form.stack data-picks {
            div.row data-query { (Field::text("Name, class, school, damage type or level", "q").example("fireb, or: druid fire 2").first()) }
            @if wanted.is_empty() {
                @for run in found.chunk_by(|one, other| spell_level(&one.0) == spell_level(&other.0)) {
                    h3 { (level_name(spell_level(&run[0].0))) }
                    div.row.small { @for (held, _) in run {
                        button.spent[!stats.can_pay_for(held)] type="button" data-open=(usable::dialog(held)) { (held.name()) }
                    } }
                }
                @if found.is_empty() { p.dim { (caster.name) " knows no spell. Any can be found and cast all the same." } }
            } @else {
                div.found { @for (held, known) in found.iter().take(MATCHES) {
                    button.action type="button" data-open=(usable::dialog(held)) data-pick {
                        span {
                            b { (held.name()) }
                            @if !known { " " span.chip { "not known" } }
                        }
                        small { (describe_held(&table.pack, held)) }
                    }
                } }
                @if found.is_empty() { p.dim { "No spell fits that." } }
                @if found.len() > MATCHES { p.dim { "And " (found.len() - MATCHES) " more. Type more to narrow it." } }
            }
        }
    }
}

pub fn cast(view: &View, caster: &Creature) -> Markup {
    form(view, caster, true)
}

pub fn feature(view: &View, user: &Creature) -> Markup {
    form(view, user, false)
}

fn form(view: &View, user: &Creature, is_spell: bool) -> Markup {
    let (table, stats) = (view.table, view.table.stats_of(user));
    let Some(plain) = stats.holding_by_id(Id::new(view.param("id")), is_spell) else {
        return html! { p { (user.name) " does not have that now." } };
    };
    let least = stats.slot_for(&plain);
    let level = view.param("level").parse().ok().filter(|level| least.is_some_and(|least| (least..=9).contains(level)));
    let held = usable::at_level(stats, &plain, level);
    let has_blocks = held.lasting.is_none() && held.feature.has_blocks();
    let (outline, takes_form) = (held.outline(), held.lasting.is_none() && held.feature.takes_form() && !has_blocks);
    let (aimed, attacks) = (aimed(view, user, &outline), held.feature.makes_attacks());
    let stances = &[Stance::Casts, Stance::Attacks][usize::from(!is_spell)..1 + usize::from(attacks)];
    let chance = |target: &Creature| {
        let is_of_mob = table.living().filter(|it| is_alike(it, target)).count() >= FOLDS_AT;
        let is_harmful = outline.at_once && !outline.damage.is_empty() && !is_of_mob;
        is_harmful.then(|| chances::spell(table, &plain, least.map(|_| held.numbers.slot), target)).flatten()
    };
    // The focus would scroll a long list of targets to its end.
    let is_short = outline.save().is_none() || table.living().count() <= 8;
    let concentrates = held.is_cast() && held.feature.spell.as_ref().is_some_and(|it| it.concentration);
    html! {
        form.stack data-form=(Form::Cast) {
            (hidden("use", encode(&plain_use(&held))))
            div {
                h3 { (held.name()) " " span.dim { (figures(&outline)) } }
                p.dim { (describe_held(&table.pack, &held)) }
                @if concentrates && user.is_concentrating() { p.troubles { "It ends what " (user.name) " is concentrating on." } }
            }
            @if let Some(least) = least { (levels(stats, least, held.numbers.slot)) }
            @if let [first, _, ..] = outline.options[..] { (radios("Which", "option", &ids(&outline.options), first)) }
            @if held.takes_amount() {
                div.row {
                    (Field::number("Amount", "amount").required().first())
                    @if let Some(left) = stats.pool_for(&held).and_then(|it| stats.left(it)) { span.dim { (left) " left" } }
                }
            }
            @if takes_form { (shapes::picker(view, &held, aimed.unwrap_or(user))) }
            @if has_blocks && held.summons_several() { div.row { (Field::number("How many", "count").example(1)) } }
            div.row.ticks {
                @if attacks { (ticks::circumstances(view, user, stats.circumstances(Stance::Attacks).iter())) }
                (ticks::choices(stats, stances))
            }
            @if let Some(ability) = outline.save() {
                (saves::targets_with(table, ability, aimed, &chance))
            } @else if outline.targets > 0 {
                @let offered = table.creatures.iter().filter(|it| it.is_alive() != outline.revives);
                @let legend = if outline.times > 1 { format!("On whom, sharing out {}", outline.times) } else { "On whom".into() };
                (checks(&legend, "who", &creatures(offered), aimed.map(|it| it.id.0).as_slice()))
            }
            @if attacks { (edge()) }
            @if outline.is_hostile() {
                (more("Special cases", html! {
                    div.row { @if attacks { (flag("A hit is a crit", "crit")) } (flag("Half damage", "half")) (unseen_things(view, user, attacks)) }
                }))
            }
            div.row.submit { button.primary autofocus[is_short && !held.takes_amount() && !takes_form] {
                @if is_spell { "Cast " } @else { "Use " } (held.name())
            } }
        }
    }
}

/// The selected creature, where it is a likely target.
fn aimed<'a>(view: &View<'a>, user: &'a Creature, outline: &Outline) -> Option<&'a Creature> {
    let selected = view.creature("who").unwrap_or(user);
    let is_ally = selected.in_party() == user.in_party();
    let is_likely =
        if outline.is_hostile() { !is_ally } else { is_ally || (outline.healing.is_none() && outline.targets == 1) };
    Some(selected).filter(|it| is_likely && it.is_alive() != outline.revives)
}

fn levels(stats: Stats, least: u8, chosen: u8) -> Markup {
    let slots = usable::slots(stats).filter(|it| it.0 >= least).collect_vec();
    html! { @if slots.is_empty() {
        p.troubles { (stats.creature.name) " has no slot of level " (least) " or higher." }
    } @else {
        fieldset.pills data-query {
            legend { "Slot" }
            @for (level, left, most) in slots { label.pill {
                input type="radio" name="level" value=(level) checked[level == chosen];
                "Level " (level) " " (pips(left, most))
            } }
        }
    } }
}

/// Potions, and whatever else anyone can use.
pub fn item(view: &View, user: &Creature) -> Markup {
    let (table, stats) = (view.table, view.table.stats_of(user));
    let items = table
        .pack
        .features(table.options.edition)
        .iter()
        .filter(|it| it.1.item)
        .map(|(id, def)| stats.holding(id, def));
    let label = |held: &HeldFeature| {
        [held.name().to_string(), figures(&held.outline())].into_iter().filter(|it| !it.is_empty()).join(" · ")
    };
    let items = choices(items.map(|it| (encode(&plain_use(&it)), label(&it))));
    let selected = view.creature("who").filter(|it| it.in_party() == user.in_party() && it.is_alive()).unwrap_or(user);
    html! { @if let Some((first, _)) = items.first() {
        form.stack data-form=(Form::Cast) {
            (radios("Which", "use", &items, first))
            (radios("For whom", "who", &creatures(table.living()), selected.id.0))
            (submit("Use it"))
        }
    } @else {
        p { "These rules have no items." }
    } }
}

/// The field `use` says who uses what, and may name a target. The other fields add to it.
pub fn read(fields: Fields) -> Read<Order> {
    let mut used: Use = fields.decoded("use")?;
    let stats = fields.table.stats_of(fields.table.get(used.who).ok_or_else(outdated)?);
    let held = stats.holding_by_id(used.id, used.is_spell).ok_or_else(outdated)?;
    let (outline, mut dice) = (held.outline(), ticks::read_choices(fields)?);
    if fields.has("who") || (used.targets.is_empty() && outline.targets > 0 && outline.healing.is_some()) {
        let (targets, saves) = saves::read_targets(fields)?;
        used.targets = targets;
        dice.extend(saves);
    }
    used.aim = read_aim(fields, used.who)?;
    if !held.feature.makes_attacks() {
        (used.aim.advantage, used.aim.disadvantage) = (false, false);
    }
    let mut usual = held.clone();
    usual.set_level(stats.sheet(), None);
    used.level = fields.get("level", |it| it.small(IT, 1, 9))?.filter(|&level| level != usual.numbers.slot);
    used.amount = fields.get("amount", |it| it.positive(IT))?;
    used.form = fields.get("monster", |it| Ok(it.text.clone()))?;
    used.count =
        fields.get("count", |it| it.headcount(IT))?.filter(|_| used.form.is_some() || held.feature.has_blocks());
    if used.form.is_none() && (fields.has("q") || (held.lasting.is_none() && held.feature.gives_shape())) {
        return Err(fault("q", "Choose a monster."));
    }
    let option = fields.get("option", |it| it.id("option", outline.options.iter()))?;
    let option = option.map(|answer| GivenFace::IfAble { of: held.id(), answer });
    dice.extend(option.map(|face| Given { label: Label::Choice, who: Some(used.who), face, span: None }));
    Ok(Order { commands: vec![Command::Use(used)], dice })
}
