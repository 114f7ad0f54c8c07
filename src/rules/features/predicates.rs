//! Whether a trigger's tests hold, and what its formulas come to.

use super::held::HeldFeature;
use super::situation::Situation;
use crate::creature::{Ability, Rank, Reach};
use crate::dice::{Amount, CreatureId, Edge};
use crate::feature::{Formula, Part, Predicate, State, Step, Trigger, Variable};
use crate::rules::{CachedTable, DamageContext, Origin, Resource, Rest, TestKind, Tool};
use crate::word::{Id, folds_alike};

/// One feature looking at one moment.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub table: &'a CachedTable<'a>,
    pub held: &'a HeldFeature,
    pub now: &'a Situation<'a>,
    /// Whom a step is done to.
    pub to: Option<CreatureId>,
}

impl View<'_> {
    #[inline]
    pub fn value_of(&self, variable: Variable) -> i32 {
        self.held.numbers.fixed(variable).unwrap_or_else(|| self.value_at_this_moment(variable))
    }

    #[inline(never)]
    fn value_at_this_moment(&self, variable: Variable) -> i32 {
        let (bearer, action) = (self.table.stats(self.held.bearer), self.now.action);
        match variable {
            Variable::Damage => {
                self.table.note_read(|read| read.note_damage(self.now.damage));
                self.now.damage
            }
            Variable::Used => bearer.spent(Resource::Feature(self.held.of)) as i32,
            Variable::Weapon => action.and_then(|it| it.damage.parts.first()?.amount.largest_die()).unwrap_or(0) as i32,
            Variable::Ability => {
                let modifier = |ability| bearer.sheet().abilities.modifier(ability);
                match action.map(|it| (it.ability, it.reach)) {
                    Some((Some(ability), _)) => modifier(ability),
                    Some((None, Reach::Ranged)) => modifier(Ability::Dex),
                    _ => modifier(Ability::Str).max(modifier(Ability::Dex)),
                }
            }
            Variable::Maximum => self.table.stats(self.to.unwrap_or(self.held.bearer)).max_hp().unwrap_or(0),
            Variable::Hp => {
                self.table.note_read(|read| read.hit_points = true);
                self.table[self.to.unwrap_or(self.held.bearer)].hp
            }
            Variable::Score => {
                let (scores, rolled) = (&bearer.sheet().abilities, self.now.test.map(|it| it.kind));
                match rolled.and_then(|it| it.check_of().or(it.save_of())).or(action.and_then(|it| it.ability)) {
                    Some(ability) => scores[ability],
                    None => scores[Ability::Str].max(scores[Ability::Dex]),
                }
            }
            Variable::Slot if self.held.numbers.slot == 0 && self.held.feature.spell.is_none() => {
                self.now.context.deed.spell.unwrap_or(0).into()
            }
            _ => self.held.numbers.value_of(variable),
        }
    }

    #[inline]
    pub fn amount(&self, formula: &Formula) -> Amount {
        formula.amount(&|variable| self.value_of(variable))
    }

    #[inline]
    pub fn number(&self, formula: &Formula) -> i32 {
        formula.number(&|variable| self.value_of(variable))
    }

    /// What a sheet does not say stands in no test's way.
    #[inline]
    pub fn allows(&self, part: &Part) -> bool {
        part.all.iter().all(|it| self.holds(it) != Some(false))
            && (part.any.is_empty() || part.any.iter().any(|it| self.holds(it) != Some(false)))
            && part.unless.iter().all(|it| self.holds(it) != Some(true) || self.guards_the_rest(part, it))
    }

    /// Resisting all but psychic damage still works on the rest of a blow that has some.
    fn guards_the_rest(&self, part: &Part, unless: &Predicate) -> bool {
        let Predicate::DamageType(left_out) = unless else { return false };
        let is_by_type = |step: &Step| matches!(step, Step::Resist | Step::Reduce(_) | Step::Absorb);
        let is_left_out = |kind: &Id| left_out.iter().any(|&it| self.held.numbers.or_chosen(it) == *kind);
        part.steps.iter().any(is_by_type) && !self.now.kinds.iter().all(is_left_out)
    }

    /// The edge that the part gives its own roll.
    #[inline]
    pub fn edge(&self, part: &Part) -> Edge {
        if part.edge_if.iter().all(|it| self.holds(it) == Some(true)) { part.edge } else { Edge::Plain }
    }

    /// An option is out if each part that names it is kept from the creatures at hand by what they are.
    pub fn allows_option(&self, trigger: &Trigger, option: Id) -> bool {
        let of_creature = |it: &&Predicate| matches!(it, Predicate::Own(_) | Predicate::Other(_));
        let reaches = |part: &Part| {
            part.all.iter().filter(of_creature).all(|it| self.holds(it) != Some(false))
                && part.unless.iter().filter(of_creature).all(|it| self.holds(it) != Some(true))
        };
        let names = |part: &&Part| part.all.iter().chain(&part.any).any(|it| *it == Predicate::Chosen(option));
        let mut parts = trigger.parts().filter(names).peekable();
        parts.peek().is_none() || parts.any(reaches)
    }

    /// Those that every blow asks are kept apart from the rest, which makes them several times faster.
    fn holds(&self, predicate: &Predicate) -> Option<bool> {
        let (now, DamageContext { weapon, deed, crit, .. }) = (self.now, &self.now.context);
        // The save that a hit forces is no attack itself.
        let melee = || deed.melee.filter(|_| now.test.is_none() || now.is_attack_roll());
        let edge = || now.roll.map_or(deed.edge, |it| it.1.edge);
        Some(match predicate {
            Predicate::Attack => melee().is_some(),
            Predicate::Melee => melee() == Some(true),
            Predicate::Ranged => melee() == Some(false),
            Predicate::Weapon => melee().is_some() && !weapon.spell,
            Predicate::Spell => weapon.spell,
            Predicate::Magical => weapon.spell || weapon.magical,
            Predicate::Ability(_) | Predicate::Property(_) | Predicate::Mastery(_) if weapon.spell => false,
            Predicate::Ability(ability) => now.action?.ability? == *ability,
            Predicate::Crit => *crit,
            Predicate::Advantage => edge() == Edge::Advantage,
            Predicate::Disadvantage => edge() == Edge::Disadvantage,
            Predicate::Told(said) if deed.told.has(*said) => true,
            Predicate::Own(state) => return Some(self.is(self.held.bearer, state)),
            _ => return self.holds_at_the_table(predicate, melee().is_some()),
        })
    }

    #[inline(never)]
    fn holds_at_the_table(&self, predicate: &Predicate, is_attack: bool) -> Option<bool> {
        let Self { table, held, now, .. } = *self;
        let (context, deed) = (&now.context, &now.context.deed);
        let bearer = &table[held.bearer];
        let counted = || bearer.conditions.iter().find(|it| held.is(it)).and_then(|it| it.applied.as_deref());
        if matches!(predicate, Predicate::NaturalAtMost(_) | Predicate::TotalBelow(_) | Predicate::FailedBy(_)) {
            table.note_read(|read| read.note_roll(now.is_attack_roll()));
        }
        Some(match predicate {
            Predicate::Attack
            | Predicate::Melee
            | Predicate::Ranged
            | Predicate::Weapon
            | Predicate::Spell
            | Predicate::Magical
            | Predicate::Ability(_)
            | Predicate::Crit
            | Predicate::Advantage
            | Predicate::Disadvantage
            | Predicate::Own(_) => return self.holds(predicate),
            Predicate::SpellLevelAtMost(most) => deed.spell.is_some_and(|level| i32::from(level) <= self.number(most)),
            Predicate::SpendsSlot => now.spends_slot,
            Predicate::School(school) => deed.school == Some(*school),
            Predicate::Named(ids) => {
                let behind = || table.get(deed.by?)?.sheet.actions.get(usize::from(deed.action?));
                let action = now.action.or_else(behind).map(|action| &action.name);
                ids.iter().any(|&id| deed.feature == Some(id) || action.is_some_and(|it| folds_alike(it, id.as_str())))
            }
            Predicate::Property(ids) => {
                let action = now.action.filter(|it| !it.properties.is_empty())?;
                let is_ranged = |id: &Id| action.reach == Reach::Ranged && id.as_str() == "ranged";
                ids.iter().any(|id| action.properties.contains(id) || is_ranged(id))
            }
            Predicate::Mastery(id) => {
                let is_silent = bearer.own_sheet().actions.iter().all(|it| it.mastery.is_none());
                is_attack && (is_silent || now.action.is_some_and(|action| action.mastery == Some(*id)))
            }
            Predicate::DamageType(kinds) => kinds.iter().any(|&kind| now.kinds.contains(&held.numbers.or_chosen(kind))),
            Predicate::DamageAtMost(most) => self.value_of(Variable::Damage) <= self.number(most),
            Predicate::Fall => matches!(context.origin, Origin::Fall { .. }),
            Predicate::Roll(kinds) => now.test.is_some_and(|test| test.is_any(kinds)),
            Predicate::NaturalAtMost(most) => now.roll.is_some_and(|it| it.1.natural <= u32::from(*most)),
            Predicate::TotalBelow(least) => now.roll.is_some_and(|it| it.1.total < self.number(least)),
            Predicate::Skill => now.test.is_some_and(|test| matches!(test.kind, TestKind::Skill(_))),
            Predicate::OnSheet => now.test.is_some_and(|test| match test.kind {
                TestKind::Skill(skill) => bearer.sheet.skills.contains_key(&skill),
                TestKind::Tool(Tool::Surgeon) => bearer.sheet.surgeon.is_some(),
                TestKind::Tool(Tool::Smith) => bearer.sheet.smith.is_some(),
                TestKind::Initiative => bearer.sheet.initiative.is_some(),
                _ => false,
            }),
            Predicate::Failed | Predicate::Succeeded if now.test.is_some_and(|it| it.kind == TestKind::Initiative) => {
                false
            }
            // With no DC the table knows how it went, and we do not.
            Predicate::Failed => !now.passes()?,
            Predicate::FailedBy(least) => {
                let short_by = now.saved.map(|it| it.short_by).or_else(|| Some(now.dc? - now.roll?.1.total));
                now.passes() == Some(false) && short_by >= Some((*least).into())
            }
            Predicate::Succeeded => now.passes()?,
            Predicate::Against(ids) => ids.iter().any(|id| now.against.contains(id)),
            Predicate::With(ids) => now.hand.with.iter().any(|it| ids.contains(&it.0)),
            Predicate::LeftAtMost { pool, uses } => {
                let left = table.stats(held.bearer).left(Resource::Feature(*pool));
                left.is_some_and(|left| i64::from(left) <= self.number(uses).into())
            }
            Predicate::HitDice => now.rest == Some(Rest::Short),
            Predicate::LongRest => now.rest == Some(Rest::Long),
            Predicate::InAFight => table.scene.fight.is_some(),
            Predicate::Landed => now.landed,
            Predicate::Told(said) => bearer.conditions.iter().any(|it| it.id.as_str() == <&str>::from(said)),
            // Before the choice is made, any option may yet be the one.
            Predicate::Chosen(option) => held.numbers.chosen? == *option,
            Predicate::UsesChosen => now.test.zip(held.numbers.chosen).is_some_and(|(test, chosen)| {
                let ability = test.kind.check_of().or(test.kind.save_of());
                ability.is_some_and(|it| <&str>::from(it) == chosen.as_str())
                    || matches!(test.kind, TestKind::Skill(skill) if <&str>::from(skill) == chosen.as_str())
            }),
            Predicate::Fighting => {
                let other = now.other.and_then(|it| table.get(it));
                table.current().is_some() && other.is_some_and(|it| it.in_party() != bearer.in_party())
            }
            Predicate::Level(level) => held.numbers.level >= *level,
            Predicate::Failures(count) => counted().is_some_and(|it| it.failures >= *count),
            Predicate::Successes(count) => counted().is_some_and(|it| it.successes >= *count),
            Predicate::OwnTurn => table.current().is_none_or(|current| current == held.bearer),
            Predicate::OtherIsSource => now.other == Some(held.source),
            Predicate::FirstRound => table.scene.fight.as_ref().is_some_and(|fight| fight.round == 1),
            Predicate::Other(state) => now.other.is_some_and(|it| table.get(it).is_some() && self.is(it, state)),
        })
    }

    #[inline(never)]
    fn is(&self, who: CreatureId, state: &State) -> bool {
        let (stats, source) = (self.table.stats(who), self.held.source);
        let (creature, sheet) = (stats.creature, stats.sheet());
        match state {
            State::Hurt | State::Bloodied => self.table.note_read(|read| read.wounds = true),
            State::HpAtMost(_) => self.table.note_read(|read| read.hit_points = true),
            _ => {}
        }
        match state {
            State::Has(ids) => ids.iter().any(|&id| stats.has(id)),
            State::HasMine(id) => creature.conditions.iter().any(|it| it.gives(*id) && it.by == Some(source)),
            State::Hurt => stats.max_hp().is_some_and(|max| creature.hp < max),
            State::Bloodied => stats.is_bloodied(),
            State::HpAtMost(most) => creature.tracks_hp() && creature.hp <= self.number(most),
            State::Down => creature.is_down(),
            State::Type(kinds) => kinds.iter().any(|&kind| sheet.is_of_type(kind) || sheet.is_of_species(kind)),
            State::SizeAtMost(size) => sheet.size <= *size,
            State::SizeAtLeast(size) => sheet.size >= *size,
            State::Immune(id) => {
                stats.is_immune_to_condition(*id) || stats.defence(Some(*id), &self.now.context).immune
            }
            State::CrAtMost(most) => self.number(most) >= eighths(sheet.rank),
            State::Armor(kinds) => kinds.contains(&sheet.armor),
            State::Shield => sheet.shield.is_some() && stats.shield_lost_to().is_none(),
            State::Feature(id) => stats.granted().any(|it| it.id == *id),
            State::CanReact => stats.can_react(),
            State::NotActed => {
                let first_round = self.table.scene.fight.as_ref().filter(|fight| fight.round == 1);
                first_round.is_some_and(|fight| fight.seats.iter().any(|seat| seat.who == who && !seat.acted))
            }
            State::Me => who == source,
            State::Ally => self.table.get(source).is_some_and(|it| it.in_party() == creature.in_party()),
        }
    }
}

#[cfg(feature = "app")]
impl CachedTable<'_> {
    /// Whether this part of its use would reach that creature, if the rolls before it went the user's way.
    pub fn would_reach(&self, held: &HeldFeature, part: usize, to: CreatureId) -> bool {
        let Some(part) = held.passive().on_use().and_then(|trigger| trigger.parts().nth(part)) else { return false };
        let now = Situation {
            landed: true,
            ..Situation::new(held.context(Some(held.bearer), &Default::default()), Some(to))
        };
        View { table: self, held, now: &now, to: Some(to) }.allows(part)
    }
}

pub(super) fn eighths(rank: Rank) -> i32 {
    match rank {
        Rank::Level(level) => 8 * i32::from(level),
        Rank::Cr(challenge) => challenge.eighths().into(),
    }
}
