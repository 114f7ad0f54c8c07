//! What a player can do now. An attack is one tap, on the name of its target.
//!
//! A form's fields hold JSON, and `assets/intents.js` adds them to the nearest `data-intent`.

use itertools::Itertools;
use maud::{Markup, Render, html};
use serde_json::{Value, json};

use super::means;
use super::own::Own;
use crate::creature::Action;
use crate::dice::{Choice, Edge};
use crate::feature::Gate;
use crate::narrate::{Figure, describe_action};
use crate::pack::BASE;
use crate::rules::{Aim, HeldFeature, Stance, Stats};
use crate::web::pages::controls::check;
use crate::web::pages::parts::figure;
use crate::web::pages::ticks::{answer_label, label};
use crate::web::pages::usable::{self, at_level, fits_a_turn, spell_level};
use crate::web::sight::{Seen, Sight};
use crate::word::capital;

/// Spells that get a button on the page itself.
const SPELLS: usize = 8;

pub struct Menu<'a> {
    pub sight: &'a Sight,
    pub own: &'a Own,
    pub stats: Stats<'a>,
}

pub fn sends(label: impl Render, intent: &Value) -> Markup {
    html! { button type="button" data-intent=(intent) { (label) } }
}

/// Opens one of the sheets, about this action, spell or feature.
fn opens(form: &str, name: &str) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs([("form", form), ("name", name)]).finish()
}

pub fn intent_of(held: &HeldFeature) -> Value {
    json!({ "type": if held.is_cast() { "cast" } else { "use" }, "name": held.id() })
}

/// Sends its form, with this creature as the target.
pub fn target(seen: &Seen) -> Markup {
    html! { button.target.ours[seen.party] data-target=(seen.name) { b { (seen.name) } " " small { (capital(seen.health)) } } }
}

impl<'a> Menu<'a> {
    pub fn new(sight: &'a Sight, own: &'a Own) -> Self {
        Self { sight, own, stats: sight.rules.stats_of(&own.creature) }
    }

    pub fn draw(&self) -> Markup {
        if !self.stats.can_act() {
            return html! {
                p.dim { (self.own.name) " cannot act now." }
                @if self.may_spend() { div.row.others { button type="button" data-open="form=spend" { "Hit Dice…" } } }
            };
        }
        let stats = self.stats;
        let is_ready = |it: &HeldFeature| self.fits_now(it) && stats.can_pay_for(it);
        let spells = stats.known_spells().into_iter().filter(is_ready);
        let spells =
            spells.sorted_by_cached_key(|it| (it.outline().damage.is_empty(), std::cmp::Reverse(spell_level(it))));
        let features = means::features(stats).into_iter().filter(|it| !stats.is_switched_on(it));
        let foes = self.sight.creatures.iter().filter(|it| it.alive && !it.party).collect_vec();
        let (strikes, rest): (Vec<_>, Vec<_>) =
            features.chain(spells).partition(|it| !foes.is_empty() && self.is_plain_strike(it));
        let (spells, features): (Vec<_>, Vec<_>) = rest.into_iter().partition(HeldFeature::is_cast);
        let (attacks, actions): (Vec<_>, Vec<_>) = means::routines(stats).into_iter().partition(|(_, routine)| {
            !foes.is_empty()
                && means::has_uses_for(stats, routine)
                && stats.sheet().strikes(routine).all(|it| it.1.to_hit.is_some())
        });
        let row = |title: Markup, opens: String, intent: Value| {
            html! { div.attack data-intent=(intent) role="group" aria-label=(intent["name"].as_str().unwrap_or_default()) {
                button.weapon type="button" data-open=(opens) { (title) }
                div.targets { @for foe in &foes { (target(foe)) } }
            } }
        };
        html! {
            @if !(attacks.is_empty() && strikes.is_empty()) {
                form #attacks .stack data-acts {
                    (self.ticks(&[Stance::Attacks]))
                    @for (name, routine) in &attacks {
                        (row(self.routine(name, routine), opens("attack", name), json!({ "type": "attack", "name": name })))
                    }
                    @for held in &strikes { (row(self.held(held), opening(held), intent_of(held))) }
                }
            }
            @if !(actions.is_empty() && features.is_empty()) {
                div.deeds {
                    @for (name, routine) in &actions {
                        button type="button" data-open=(opens("attack", name)) disabled[!means::has_uses_for(stats, routine)] {
                            (self.routine(name, routine))
                        }
                    }
                    @for held in &features { (self.opener(held)) }
                }
            }
            @if stats.sheet().highest_slot() > 0 || stats.sheet().spell_ids().next().is_some() {
                div.row.casting { h2 { "Spells" } span { (usable::slot_pips(stats)) } }
                div.deeds {
                    @for held in spells.iter().take(SPELLS) { (self.opener(held)) }
                    button type="button" data-open="form=spells" { b { "All spells…" } }
                }
            }
            div.row.others { (self.others()) }
        }
    }

    /// A spell that waits for a moment is asked on a card when that comes, and a slow one does not fit in a fight.
    pub fn fits_now(&self, spell: &HeldFeature) -> bool {
        fits_a_turn(spell) || (self.sight.round.is_none() && spell.feature.spell.as_ref().is_some_and(|it| it.slow))
    }

    /// It costs nothing, and needs nothing said but whom it harms.
    fn is_plain_strike(&self, held: &HeldFeature) -> bool {
        let (stats, outline) = (self.stats, held.outline());
        let is_free = stats.slot_for(held).is_none() && stats.pool_for(held).is_none() && !held.takes_amount();
        is_free
            && outline.at_once
            && !outline.damage.is_empty()
            && outline.options.is_empty()
            && outline.targets <= outline.times
    }

    pub fn opener(&self, held: &HeldFeature) -> Markup {
        html! { button type="button" data-open=(opening(held)) disabled[!self.stats.can_pay_for(held)] { (self.held(held)) } }
    }

    /// The bonus to hit, and what injuries and conditions have made of it.
    fn to_hit(&self, bonus: i32, action: &Action) -> (Markup, Option<String>) {
        let test = Aim::default().test(bonus, action.hands.unwrap_or(self.stats.usual_hand()));
        let (bonus, modifiers) = (Figure::of_test(self.stats, &test), self.stats.modifiers(&test));
        let is_plain = !bonus.is_changed() && modifiers.edge() == Edge::Plain && modifiers.dice.is_empty();
        (figure(&bonus), Some(capital(&bonus.why)).filter(|_| !is_plain))
    }

    pub fn routine(&self, name: &str, routine: &[(usize, u8)]) -> Markup {
        let actions = &self.stats.sheet().actions;
        let &[(place, 1)] = routine else {
            let part = |&(place, times): &(usize, u8)| {
                actions[place].name.clone() + &if times > 1 { format!(" ×{times}") } else { String::new() }
            };
            return html! { span { b { (routine.iter().map(part).join(" + ")) } } small { (name) } };
        };
        let action = &actions[place];
        let (bonus, why) = action.to_hit.map(|bonus| self.to_hit(bonus, action)).unzip();
        html! {
            span {
                b { (name) } @if let Some(bonus) = bonus { " " (bonus) }
                @if let Some(left) = self.stats.uses_left(place) { " " span.chip { (left) " left" } }
            }
            small { (describe_action(&Action { to_hit: None, times: None, uses: None, ..action.clone() }, None)) }
            @if let Some(why) = why.flatten() { small.cost { (why) } }
        }
    }

    /// What another creature has left on it keeps that creature's numbers, which are not shown.
    pub fn held(&self, held: &HeldFeature) -> Markup {
        let (stats, mut outline) = (self.stats, at_level(self.stats, held, None).outline());
        let attack = outline.roll.take_if(|roll| matches!(roll.0, Gate::MeleeAttack | Gate::RangedAttack));
        let is_own = held.source == held.bearer;
        let (bonus, why) = attack.filter(|_| is_own).map(|(_, bonus)| self.to_hit(bonus, &Action::default())).unzip();
        let cost = stats.cheapest_slot(held).map(|level| format!("slot {level}"));
        let figures =
            cost.into_iter().chain(Some(usable::figures(&outline)).filter(|it| is_own && !it.is_empty())).join(" · ");
        html! {
            span {
                b { (held.name()) } @if let Some(bonus) = bonus { " " (bonus) }
                @if let Some(pool) = stats.pool_for(held) { " " (usable::left(stats, pool)) }
            }
            @if !figures.is_empty() { small { (figures) } }
            @if let Some(why) = why.flatten() { small.cost { (why) } }
        }
    }

    /// How the roll is made, what the program cannot see, and features to use with it.
    pub fn ticks(&self, stances: &[Stance]) -> Markup {
        html! { div.row.ticks {
            @if stances.contains(&Stance::Attacks) {
                @for (edge, label) in [(Edge::Advantage, "Adv."), (Edge::Disadvantage, "Disadv.")] {
                    label.pill { input type="checkbox" name="edge" value=(json!(edge)) data-one-of="edge"; (label) }
                }
            }
            @for it in means::circumstances(self.stats, stances, self.own.has_the_turn()).iter() {
                (check(label(it), "told[]", &json!(it).to_string(), false))
            }
            @for (held, answers) in means::choices(self.stats, stances) { @for &answer in &answers {
                @let text = if answer == Choice::yes() { held.name().to_string() } else { format!("{}: {}", held.name(), answer_label(answer).to_lowercase()) };
                label.pill {
                    input type="checkbox" name="choices[]" value=(json!({ "feature": held.id(), "answer": answer })) data-one-of=(held.id());
                    (text)
                }
            } }
            (self.dice_switch())
        } }
    }

    /// It belongs to no form, since the phone remembers it.
    pub fn dice_switch(&self) -> Markup {
        html! { @if self.sight.rules.own_dice.characters {
            label.pill { input type="checkbox" form="none" data-kept="roll-for-me"; "Roll for me" }
        } }
    }

    fn may_spend(&self) -> bool {
        self.sight.round.is_none() && self.own.creature.hit_dice_left().iter().any(|dice| dice.count > 0)
    }

    fn others(&self) -> Markup {
        let (stats, creature) = (self.stats, &self.own.creature);
        let open = |form: &str, label: &str| html! { button type="button" data-open={ "form=" (form) } { (label) } };
        let has_time = self.sight.round.is_none() || (stats.is_healer() && !creature.healer_spent);
        html! {
            @for condition in means::endable(stats) {
                @let label = match condition.id {
                    id if id == BASE.prone => "Stand up".into(),
                    id if id == BASE.concentrating => "Stop concentrating".into(),
                    _ => format!("End {}", condition.name(stats.pack)),
                };
                (sends(label, &json!({ "type": "end", "condition": condition.id })))
            }
            @if creature.conditions.iter().any(|it| it.escape.is_some()) { (sends("Try to escape", &json!({ "type": "escape" }))) }
            @if means::may_leave_shape(stats) { (sends("Leave the shape", &json!({ "type": "shape" }))) }
            @if stats.top_speed() > 0 { (open("move", "Move…")) }
            (open("damage", "Damage…"))
            (open("heal", "Heal…"))
            @if has_time && self.sight.creatures.iter().any(|it| it.needs_fix) { (open("fix", "Quick fix…")) }
            @if self.may_spend() { (open("spend", "Hit Dice…")) }
        }
    }
}

fn opening(held: &HeldFeature) -> String {
    opens(if held.is_cast() { "cast" } else { "use" }, held.id().as_str())
}
