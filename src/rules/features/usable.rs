//! What a creature could use or cast now, and what the table would have to say with it.

use itertools::Itertools;
use strum::VariantArray;

use super::held::HeldFeature;
use super::predicates::View;
use super::situation::Situation;
use crate::creature::{Ability, Policy, Timing};
use crate::dice::{Amount, CreatureId, Damage, DamagePart};
use crate::feature::{Gate, Part, Passive, Predicate, Recipient, Step, Told, Trigger, When, Whose};
use crate::rules::{CachedTable, Resource, Stats, Table, Test, TestKind};
use crate::word::Id;

/// The figures of a feature or a spell at one level, before anything is rolled.
#[derive(Default)]
pub struct Outline {
    pub timing: Option<Timing>,
    /// How many creatures it usually reaches: 0 if only its user.
    pub targets: u32,
    /// Its roll, with the DC or the bonus to hit.
    pub roll: Option<(Gate, i32)>,
    /// That roll and the damage come with the use, and not later from a zone or a lasting effect.
    pub at_once: bool,
    /// So many rays or darts.
    pub times: u32,
    pub damage: Damage,
    pub healing: Option<Amount>,
    pub revives: bool,
    pub options: Vec<Id>,
}

impl Outline {
    pub fn is_hostile(&self) -> bool {
        self.roll.is_some() || !self.damage.is_empty()
    }

    /// The save that its targets make as it is used.
    pub fn save(&self) -> Option<Ability> {
        if let Some((Gate::Save(ability), _)) = self.roll.as_ref().filter(|_| self.at_once) {
            Some(*ability)
        } else {
            None
        }
    }
}

/// A creature's part in what is about to be played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    Attacks,
    /// It casts a spell, or forces a save.
    Casts,
    IsAttacked,
    /// It takes a hit whose damage is typed.
    IsHit,
    Saves,
    /// Its turn starts or ends, where no command has a flag.
    TakesTurn,
}

impl Stance {
    fn meets(self, trigger: &Trigger) -> bool {
        use When::*;
        let suffers = matches!(trigger.when, TakesDamage | Damaged | WouldDrop);
        let of_attack =
            |it: &Predicate| matches!(it, Predicate::Attack | Predicate::Melee | Predicate::Ranged | Predicate::Weapon);
        let allows = |kind| {
            trigger.first.all.iter().all(|it| match it {
                Predicate::Roll(kinds) => Test::new(kind).is_any(kinds),
                Predicate::Against(_) => kind != TestKind::Attack,
                _ => kind == TestKind::Attack || !of_attack(it),
            })
        };
        match self {
            Self::Attacks => {
                matches!(trigger.when, Hits | Misses | DealsDamage)
                    || (matches!(trigger.when, Rolls | Rolled) && allows(TestKind::Attack))
            }
            Self::Casts => {
                matches!(trigger.when, Used | Casts | SpendsSlot | ForcesSave | DealsDamage | ForcedSave | Heals)
            }
            Self::IsAttacked => suffers || matches!(trigger.when, IsAttacked | IsHit | WasHit),
            Self::IsHit => suffers || trigger.when == WasHit,
            Self::Saves => {
                (suffers || matches!(trigger.when, Rolls | Rolled))
                    && Ability::VARIANTS.iter().any(|&it| allows(TestKind::Save(it)))
            }
            Self::TakesTurn => matches!(trigger.when, TurnStart | TurnEnd),
        }
    }
}

impl Trigger {
    pub fn predicates(&self) -> impl Iterator<Item = &Predicate> {
        self.parts().flat_map(|part| part.all.iter().chain(&part.any).chain(&part.unless))
    }
}

impl HeldFeature {
    pub fn outline(&self) -> Outline {
        let value_of = |variable| self.numbers.value_of(variable);
        let (own, is_aimed) =
            (self.trigger_to_use(), |it: &&Part| matches!(it.to, Recipient::Target | Recipient::First));
        let left = || self.feature.lasting.values().filter(|_| self.lasting.is_none()).map(|it| &it.passive);
        let has_figures = |it: &&Part| it.roll.is_some() || it.steps.iter().any(|it| matches!(it, Step::Damage(_)));
        let reaches_out = |it: &Passive| {
            it.zone.is_some() || it.on_use().is_some_and(|it| it.parts().filter(is_aimed).any(|it| has_figures(&it)))
        };
        let (now, goes_on) = (own.and_then(|it| it.parts().find(has_figures)), left().any(reaches_out));
        let later =
            || left().filter(|_| goes_on).flat_map(|it| &it.triggers).flat_map(Trigger::parts).find(has_figures);
        let (part, steps) = (now.or_else(later), || own.into_iter().flat_map(Trigger::steps));
        let number = |formula: &Option<crate::feature::Formula>| formula.as_ref().map(|it| it.number(&value_of));
        let times = part.and_then(|it| number(&it.times)).unwrap_or(1).max(1) as u32;
        let acts_on_others = |part: &Part| {
            is_aimed(&part)
                && (part.roll.is_some() || part.steps.iter().any(|it| !matches!(it, Step::Remind(_) | Step::Summon)))
        };
        let is_for_others = goes_on || own.map_or(self.is_cast(), |it| it.has_part(acts_on_others));
        let damage = part.into_iter().flat_map(|it| &it.steps).filter_map(|step| match step {
            Step::Damage(it) => {
                let kind = it.kind.map(|kind| self.numbers.or_chosen(kind)).filter(|kind| kind.as_str() != "chosen");
                Some(DamagePart { amount: it.amount.amount(&value_of), kind })
                    .filter(|it| it.amount != Amount::default())
            }
            _ => None,
        });
        let figure = |part: &Part, gate: &Gate| match gate {
            Gate::MeleeAttack | Gate::RangedAttack => number(&part.bonus).unwrap_or(self.numbers.attack.into()),
            _ => number(&part.dc).unwrap_or(self.numbers.dc.into()),
        };
        let healing =
            steps().find_map(|step| if let Step::Heal(it) = step { Some(it.amount(&value_of)) } else { None });
        Outline {
            timing: own.and_then(|it| it.takes),
            targets: if is_for_others { own.and_then(|it| number(&it.targets)).unwrap_or(1).max(1) as u32 } else { 0 },
            roll: part.and_then(|part| part.roll.clone().map(|gate| (gate.clone(), figure(part, &gate)))),
            at_once: now.is_some(),
            times,
            damage: Damage { parts: damage.collect() },
            healing: healing.filter(|it| *it != Amount::default()),
            revives: steps().any(|step| matches!(step, Step::Revive(_))),
            options: own.map(|it| it.options.clone()).unwrap_or_default(),
        }
    }

    /// Whether anything happens to those who enter its zone.
    pub fn minds_entering(&self) -> bool {
        let within = self.passive().zone.and_then(|id| self.feature.lasting.get(&id));
        within.is_some_and(|it| it.passive.triggers.iter().any(|trigger| trigger.when == When::Enters))
    }
}

impl<'a> Stats<'a> {
    /// Its features, and what its lasting effects grant, that are there for `use`.
    pub fn usable_features(self) -> Vec<HeldFeature> {
        let is_counted =
            |it: &HeldFeature| it.lasting.is_none() && it.feature.uses.is_some() && it.passive().triggers.is_empty();
        let all = self.held(|_| true).filter(|it| !it.is_cast() && (it.passive().on_use().is_some() || is_counted(it)));
        // What a lasting effect grants takes the place of its namesake.
        all.unique_by(HeldFeature::id).filter_map(|it| self.usable(it.id())).collect()
    }

    /// Whether all that this feature gives is a lasting effect of its own name, which its user has already.
    pub fn is_switched_on(self, held: &HeldFeature) -> bool {
        let is_own = |it: &Trigger| it.first.to == Recipient::Own && it.first.steps.contains(&Step::Apply(held.of));
        let has_it = self.creature.conditions.iter().any(|it| it.id == held.of && it.by == Some(held.bearer));
        has_it && held.lasting.is_none() && !held.feature.gives_shape() && held.passive().on_use().is_some_and(is_own)
    }

    /// The spells that its sheet names, and those that it has cast.
    pub fn known_spells(self) -> Vec<HeldFeature> {
        let ids = self.sheet().spell_ids().chain(self.sheet().derived.cast.keys().copied()).unique();
        ids.filter_map(|id| self.holding_by_id(id, true)).filter(|it| self.knows(it.of, &it.feature)).collect()
    }

    /// The lowest slot that `use` or `cast` takes, if it takes one.
    pub fn slot_for(self, held: &HeldFeature) -> Option<u8> {
        held.least_slot(held.trigger_to_use().unwrap_or(&Trigger::default()), self)
    }

    /// What else `use` or `cast` draws on.
    pub fn pool_for(self, held: &HeldFeature) -> Option<Resource> {
        let own = held.feature.uses.as_ref().filter(|_| held.lasting.is_none()).map(|_| held.of);
        held.pool(held.trigger_to_use().unwrap_or(&Trigger { spends: own, ..Trigger::default() }), self)
    }

    /// The level of the cheapest slot that it has left for this.
    pub fn cheapest_slot(self, held: &HeldFeature) -> Option<u8> {
        (self.slot_for(held)?..=9).find(|&level| self.slots_left(level) > 0)
    }

    pub fn can_pay_for(self, held: &HeldFeature) -> bool {
        self.slot_for(held).is_none_or(|_| self.cheapest_slot(held).is_some())
            && self.pool_for(held).is_none_or(|pool| self.left(pool).unwrap_or(0) > 0)
    }

    fn triggers_in(self, stance: Stance) -> impl Iterator<Item = &'a Trigger> {
        let passives = self.granted().map(|it| &it.feature.passive).chain(self.lasting().map(|it| it.1));
        passives.flat_map(|it| &it.triggers).filter(move |it| it.whose == Whose::Own && stance.meets(it))
    }

    /// What its features would then want to be told.
    pub fn circumstances(self, stance: Stance) -> Told {
        let told = |it: &Predicate| if let Predicate::Told(it) = it { Some(*it) } else { None };
        self.triggers_in(stance).flat_map(Trigger::predicates).filter_map(told).collect()
    }

    /// Whether it matters who hits it, or from how far.
    pub fn minds_its_attacker(self) -> bool {
        let asks = |it: &Predicate| {
            matches!(it, Predicate::Melee | Predicate::Ranged | Predicate::Other(_) | Predicate::OtherIsSource)
        };
        self.triggers_in(Stance::IsHit).any(|it| it.when == When::WasHit || it.predicates().any(asks))
    }

    /// Whether it matters that a foe falls by its hand.
    pub fn minds_its_victim(self) -> bool {
        let moments = self.moments();
        (moments.own | moments.unseen) & When::DropsFoe.bit() != 0
    }

    /// The choices that it could make before it knows how its roll falls, each with the answers that it can pay for.
    pub fn choices_ahead(self, stance: Stance) -> Vec<(HeldFeature, Vec<Id>)> {
        let answers = |held: &HeldFeature| {
            let is_ahead = |it: &&Trigger| {
                it.whose == Whose::Own
                    && !matches!(it.when, When::Used | When::Rolled)
                    && stance.meets(it)
                    && held.is_choice(it)
            };
            held.passive().triggers.iter().find(is_ahead).map(|it| self.answers(held, it)).filter(|it| !it.is_empty())
        };
        let open = self.held(|it| !it.triggers.is_empty()).filter(|it| matches!(it.policy, None | Some(Policy::Ask)));
        // One that can be used by itself, as Reckless Attack can, needs no answer.
        let open = open.filter(|it| it.is_cast() || it.passive().on_use().is_none());
        open.filter_map(|held| answers(&held).map(|it| (held, it))).unique_by(|it| it.0.id()).collect()
    }

    /// Its features, and their lasting effects, that wait for a moment and are then a choice.
    pub fn standing_choices(self) -> Vec<HeldFeature> {
        let with_lasting = |own: HeldFeature| {
            let ids = own.feature.lasting.keys().copied().map(Some).chain([None]).collect_vec();
            ids.into_iter().map(move |lasting| HeldFeature { lasting, ..own.clone() })
        };
        let all =
            self.granted().map(|it| self.hold(it)).chain(self.legendary_resistance(|_| true)).flat_map(with_lasting);
        all.filter(|held| held.passive().triggers.iter().any(|it| it.when != When::Used && held.is_choice(it)))
            .collect()
    }

    /// Whether one of its features, spells or actions takes a reaction.
    pub fn can_use_a_reaction(self) -> bool {
        self.held(|it| it.triggers.iter().any(Trigger::is_reaction)).next().is_some()
            || self.sheet().actions.iter().any(|it| it.timing == Timing::Reaction)
    }

    /// Whether its sheet says `always` or `never` for this choice.
    pub fn has_settled(self, id: Id) -> bool {
        self.sheet().build.policies.get(&id).is_some_and(|&it| it != Policy::Ask)
    }
}

impl Table {
    /// What its lasting effects would say to any spell that it cast, as a rage does.
    pub fn casting_reminders(&self, who: CreatureId) -> Vec<String> {
        let waits = |it: &Trigger| (it.when, it.whose) == (When::Casts, Whose::Own);
        let all =
            self.stats(who).held(|it| it.triggers.iter().any(waits)).filter(|it| it.lasting.is_some()).collect_vec();
        if all.is_empty() {
            return Vec::new();
        }
        let (mut copy, now, mut texts) = (self.clone(), Situation::plain(), Vec::new());
        let table = CachedTable::new(&mut copy);
        for held in &all {
            let view = View { table: &table, held, now: &now, to: None };
            let due = held.passive().triggers.iter().filter(|it| waits(it) && view.allows(&it.first));
            let steps = due.flat_map(|it| &it.first.steps);
            texts
                .extend(steps.filter_map(|step| if let Step::Remind(text) = step { Some(text.clone()) } else { None }));
        }
        texts
    }
}
