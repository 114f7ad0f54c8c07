//! Random play that is likely to set off one feature, and what comes of it.

use std::sync::Arc;

use itertools::Itertools;
use strum::VariantArray;

use super::arena::Arena;
use crate::creature::{Ability, Action, ActionSave, Condition, Side, Size, Until};
use crate::dice::{Amount, Ask, Choice, CreatureId, Damage, Dice, Edge, Played, Random};
use crate::feature::{Circumstance, Feature, Figure, Predicate, State, Step, Trigger, When, Whose};
use crate::pack::Effect;
use crate::rules::{Aim, EventKind, FeatureEvent, Play, Rest, Table, Target, Test, TestKind, Usage};
use crate::word::{Id, fold};

struct Luck(Random);

impl Luck {
    fn chance(&mut self, in_ten: u32) -> bool {
        self.0.roll(10) <= in_ten
    }

    fn pick<T: Clone>(&mut self, all: &[T]) -> Option<T> {
        all.get(self.0.roll(all.len().max(1) as u32) as usize - 1).cloned()
    }
}

impl Dice for Luck {
    fn face(&mut self, _: &Ask, sides: u32) -> Played<u32> {
        Ok(self.0.roll(sides))
    }

    /// It always draws two, so that an edge shows in its own roll and shifts no other.
    fn d20(&mut self, _: &Ask, edge: Edge, _: i32) -> Played<u32> {
        Ok(edge.pick(self.0.roll(20), self.0.roll(20)))
    }

    fn choose(&mut self, _: CreatureId, choice: &Choice, _: bool) -> Played<Option<Id>> {
        let uses = choice.options.iter().copied().filter(|&it| it != Choice::no()).collect_vec();
        Ok(self.pick(&uses).filter(|_| self.chance(7)))
    }
}

/// One thing that the table does. The first creature does it to the second.
#[derive(Clone, Copy)]
pub enum Move {
    Attack(CreatureId, CreatureId),
    /// An action, a feature or a spell.
    Use(CreatureId, Id, CreatureId),
    ForceSave(CreatureId, CreatureId),
    Hit(CreatureId, CreatureId, i32),
    Roll(CreatureId),
    Fall(CreatureId),
    Weaken(CreatureId),
    Give(CreatureId, Id),
    Heal(CreatureId),
    SpendHitDie(CreatureId),
    Spend,
    FillZones,
    Next,
    EndLasting,
    Initiative,
    Rest(Rest),
}

/// What holds throughout one trial.
pub struct Trial<'a> {
    arena: &'a Arena,
    /// The owner, a foe and a friend.
    pub who: [CreatureId; 3],
    aim: Aim,
    kind: Id,
    test: TestKind,
    against: Vec<Id>,
    named: Option<Id>,
    spell: Id,
    luck: Luck,
}

impl<'a> Trial<'a> {
    /// Most of what the feature asks for is so, and the rest is left to chance.
    pub fn new(arena: &'a Arena, feature: &Feature, table: &mut Table, seed: u64) -> (Self, Vec<Move>) {
        let who @ [me, foe, friend] = [2, 0, 1].map(|place| table.creatures[place].id);
        let (mut luck, mut moves, mut aim) = (Luck(Random::seeded(seed)), Vec::new(), Aim::default());
        let (mut kinds, mut rolls, mut against, mut named, mut told) = (vec![], vec![], vec![], vec![], vec![]);
        let (triggers, mut level) = (feature.passives().flat_map(|it| &it.triggers).collect_vec(), None);
        table[foe].sheet_mut().size = if luck.chance(7) { Size::Small } else { Size::Large };
        table[foe].sheet_mut().kind = luck.pick(&["humanoid", "humanoid", "undead"]).unwrap().into();
        moves.extend(feature.lasting.values().filter_map(|it| it.while_has).map(|id| Move::Give(foe, id)));
        for test in triggers.iter().flat_map(|it| it.parts()).flat_map(|it| it.all.iter().chain(&it.any)) {
            match test {
                _ if luck.chance(2) => {}
                Predicate::Ranged => aim.ranged = Some(true),
                Predicate::Spell | Predicate::Magical => aim.weapon.spell = luck.chance(7),
                Predicate::Crit => aim.crit = true,
                Predicate::Advantage => aim.advantage = true,
                Predicate::Told(said) => {
                    told.push(*said);
                    moves.extend(luck.chance(5).then(|| Move::Give(me, Id::new(said.into()))));
                }
                Predicate::DamageType(all) => kinds.extend(all),
                Predicate::Roll(all) => rolls.extend(all),
                Predicate::Against(all) => against.extend(all),
                Predicate::Named(all) => named.extend(all),
                Predicate::SpellLevelAtMost(most) => level = Some(most.number(&|_| 0)),
                Predicate::With(all) => {
                    let gives = |it: &&(Id, Arc<Feature>)| all.iter().any(|id| it.1.lasting.contains_key(id));
                    moves.extend(arena.spells.iter().find(gives).map(|it| Move::Use(me, it.0, foe)));
                }
                Predicate::Own(state) | Predicate::Other(state) => {
                    let whom = if matches!(test, Predicate::Own(_)) == luck.chance(8) { me } else { foe };
                    match state {
                        State::Has(all) => moves.extend(luck.pick(all).map(|id| Move::Give(whom, id))),
                        State::HasMine(id) => moves.push(Move::Give(whom, *id)),
                        State::Type(all) => table[whom].sheet_mut().kind = luck.pick(all).unwrap().to_string(),
                        State::Armor(all) => table[whom].sheet_mut().armor = luck.pick(all).unwrap(),
                        State::HpAtMost(_) => moves.push(Move::Weaken(whom)),
                        State::Shield => table[whom].sheet_mut().shield = Some(Side::Left),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        for step in triggers.iter().flat_map(|it| it.steps()) {
            match step {
                Step::Remove(all) | Step::RemoveOne(all) if luck.chance(5) => {
                    moves.extend(luck.pick(all).into_iter().flat_map(|id| who.map(|it| Move::Give(it, id))));
                }
                Step::Magical => table[foe].sheet_mut().defences.resist_nonmagical.clone_from(&arena.kinds),
                Step::IgnoreResistance => table[foe].sheet_mut().defences.resist.clone_from(&arena.kinds),
                Step::DamageType(_) => table[foe].sheet_mut().defences.resist = arena.physical(),
                Step::NoAdvantage => aim.advantage = true,
                _ => {}
            }
        }
        for passive in feature.passives() {
            for effect in &passive.effects {
                match effect {
                    Effect::Resist(all) | Effect::Vulnerable(all) => kinds.extend(all),
                    Effect::Immune(kind) => kinds.push(*kind),
                    Effect::Prevents(id) => against.push(*id),
                    _ => rolls.extend(effect.rolls()),
                }
            }
            let of_figure = |it: &Figure| if let Figure::Rolls { rolls, .. } = it { rolls.clone() } else { vec![] };
            rolls.extend(passive.figures.iter().flat_map(of_figure));
        }
        kinds.retain(|it| arena.kinds.contains(it));
        told.extend(Circumstance::VARIANTS.iter().copied().filter(|_| luck.chance(3)));
        aim.told = told.into_iter().collect();
        let kind = luck.pick(&kinds).or(luck.pick(&arena.kinds)).unwrap();
        let tests = arena.tests.iter().copied().filter(|&it| Test::new(it).is_any(&rolls)).collect_vec();
        let fits = |it: &&(Id, i32, Option<Id>)| {
            level.is_none_or(|most| it.1 == most) && (kinds.is_empty() || it.2 == Some(kind))
        };
        let spells = arena.harmful.iter().filter(fits).collect_vec();
        for whom in who {
            let hp = table[whom].hp;
            table[whom].hp = luck.pick(&[hp, hp, hp / 3 + 1]).unwrap();
        }
        table[friend].ally = table[me].in_party();
        table[foe].ally = !table[me].in_party();
        moves.extend(luck.chance(3).then_some(Move::Spend));
        let trial = Self {
            test: luck.pick(&tests).or(luck.pick(&arena.tests)).unwrap(),
            against: luck.pick(&against).into_iter().collect(),
            named: luck.pick(&named),
            spell: luck.pick(&spells).map_or(Id::new("fireball"), |it| it.0),
            arena,
            who,
            aim,
            kind,
            luck,
        };
        (trial, moves)
    }

    /// What could bring this moment for `one`.
    fn bring(&mut self, when: When, id: Id, (one, other): (CreatureId, CreatureId)) -> Vec<Move> {
        use {Move::*, When as W};
        let friend = self.who[2];
        let deed = |by, to| self.named.map(|id| Use(by, id, to));
        let (attack, attacked) = (deed(one, other).unwrap_or(Attack(one, other)), Attack(other, one));
        let cast = deed(one, other).unwrap_or(Use(one, self.spell, other));
        let suffered = deed(other, one).unwrap_or(Hit(other, one, 12));
        let all: &[&[Move]] = match when {
            W::Used => &[&[Use(one, id, other), FillZones], &[Use(one, id, friend)], &[Use(one, id, one)]],
            W::TurnStart | W::TurnEnd => &[&[Next; 3], &[Next; 6]],
            W::Initiative => &[&[Move::Initiative]],
            W::Rests => &[&[Move::Rest(crate::rules::Rest::Short)], &[Move::Rest(crate::rules::Rest::Long)]],
            W::Rolls | W::Rolled => {
                &[&[Roll(one), Roll(one)], &[attack, attack], &[ForceSave(other, one), suffered], &[cast]]
            }
            W::IsAttacked | W::IsHit | W::WasHit => &[&[attacked, attacked], &[suffered]],
            W::Hits | W::Misses => &[&[attack, attack], &[attack, Attack(one, other)]],
            W::TakesDamage | W::Damaged => &[&[attacked], &[suffered], &[Fall(one)]],
            W::WouldDrop => &[&[Weaken(one), Hit(other, one, 3)]],
            W::WouldDie | W::Dies => &[&[Hit(other, one, 5000)]],
            W::DropsFoe => &[&[Weaken(other), attack]],
            W::Heals => &[&[Weaken(friend), Use(one, Id::new("cure-wounds"), friend)]],
            W::IsHealed => &[&[Weaken(one), Heal(one)], &[Weaken(one), SpendHitDie(one)]],
            W::Enters => &[&[FillZones]],
            W::Ends => &[&[EndLasting]],
            _ => &[&[cast], &[cast], &[attack]],
        };
        self.luck.pick(all).unwrap().to_vec()
    }

    /// Each moment that it waits for in turn, and then what its effects could bear on.
    pub fn moves(&mut self, id: Id, feature: &Feature) -> Vec<Move> {
        use Move::*;
        let ([me, foe, friend], mut moves) = (self.who, vec![FillZones]);
        let lasting = feature.lasting.iter().map(|(&id, it)| (Some(id), &it.passive));
        for (lasting, passive) in [(None, &feature.passive)].into_iter().chain(lasting) {
            let sides = lasting.and_then(|_| self.luck.pick(&[(me, foe), (foe, me), (friend, foe)]));
            let (one, other) = sides.unwrap_or((me, foe));
            for Trigger { when, whose, .. } in &passive.triggers {
                let sides = match whose {
                    Whose::Own => (one, other),
                    Whose::Ally => (friend, foe),
                    _ => (other, one),
                };
                if self.luck.chance(8) {
                    moves.extend(self.bring(*when, lasting.unwrap_or(id), sides));
                }
            }
            if !passive.effects.is_empty() || !passive.figures.is_empty() {
                let (attacks, rolls) = ([Attack(one, other), Attack(other, one)], [Roll(one), ForceSave(other, one)]);
                moves.extend([Hit(other, one, 12)].into_iter().chain(rolls).chain(attacks));
                moves.extend([Heal(one), Next, Hit(other, one, 5000)].into_iter().filter(|_| self.luck.chance(3)));
            }
        }
        moves
    }

    fn play(&self, play: &mut Play, step: Move, seed: u64) -> Played {
        let ([me, _, friend], aim) = (self.who, &self.aim);
        let (mut luck, mut context) = (Luck(Random::seeded(!seed)), aim.context(&Action::default(), aim.crit));
        let damage = |amount| Damage::of(Amount::flat(amount), Some(self.kind));
        match step {
            Move::Attack(by, to) => {
                let sheet = play.table[by].sheet.clone();
                let all = sheet.actions.iter().enumerate().filter(|it| it.1.to_hit.is_some()).collect_vec();
                let Some((place, action)) = luck.pick(&all) else { return Ok(()) };
                let action = if by == me { action.clone() } else { Action { damage: damage(12), ..action.clone() } };
                play.act(by, place, &action, &[Target::new(to)], aim)
            }
            Move::Use(by, id, to) => {
                let (sheet, stats) = (play.table[by].sheet.clone(), play.table.stats(by));
                let targets = &[to, friend].map(Target::new)[..if to == friend { 1 } else { 2 }];
                let action = sheet.actions.iter().position(|it| fold(&it.name) == fold(id.as_str()));
                let held =
                    stats.holding_by_id(id, false).filter(|it| !it.is_cast()).or_else(|| stats.holding_by_id(id, true));
                let edition = play.table.options.edition;
                let held =
                    held.or_else(|| Some(stats.holding(id, play.pack.features(edition).get(id).filter(|_| by != me)?)));
                match (action.filter(|_| held.is_none() || luck.chance(7)), held) {
                    (Some(place), _) => play.act(by, place, &sheet.actions[place], &targets[..1], aim),
                    (None, Some(held)) if !stats.is_part_of_action(&held) => {
                        let form = held.feature.takes_form().then_some((&self.arena.form, 1));
                        let (amount, aim) =
                            (held.takes_amount().then_some(3), Aim { told: aim.told, ..Aim::default() });
                        play.use_feature(&held, Usage { targets, aim, amount, form, ..Usage::default() })
                    }
                    _ => Ok(()),
                }
            }
            Move::ForceSave(by, to) => {
                let ability = if let TestKind::Save(ability) = self.test { ability } else { Ability::Dex };
                let damage = if self.against.is_empty() { damage(12) } else { Damage::default() };
                let save = ActionSave { damage, conditions: self.against.clone(), ..ActionSave::new(ability, 15) };
                context.deed.by = Some(by);
                play.area(None, &[Target::new(to)], &save, &context)
            }
            Move::Hit(by, to, amount) => {
                (context.deed.by, context.deed.melee) = (Some(by), Some(aim.ranged.is_none()));
                play.hit(to, &damage(amount), &context)
            }
            Move::Roll(who) => {
                play.called_roll(who, Test { told: aim.told, ..Test::new(self.test) }, None, Some(15)).map(drop)
            }
            Move::Fall(who) => play.fall(who, 20, None, true),
            Move::Weaken(who) => play.correct_hit_points(who, 1),
            Move::Give(who, id) => {
                play.add_condition(who, Condition { by: Some(me), ..Condition::new(id, Until::Ended) })
            }
            Move::Heal(who) => {
                play.grant_temporary(who, &Amount::flat(2))?;
                play.heal_by_dice(&[who], &Amount::dice(2, 8), true)
            }
            Move::Spend => {
                play.table[me].turn.reacted = luck.chance(3);
                for (_, pool) in play.table.stats(me).pools().into_iter().filter(|_| luck.chance(5)) {
                    play.set_left(me, pool, 0);
                }
                (1..=9).filter(|_| luck.chance(6)).for_each(|level| play.set_slots_left(me, level, 0));
                Ok(())
            }
            Move::FillZones => {
                let zones = play.table.stats(me).held(|it| it.zone.is_some()).collect_vec();
                zones.iter().try_for_each(|zone| play.fill_zone(zone, &self.who[1..], true))
            }
            Move::Next => play.next_turn(),
            Move::EndLasting => {
                self.who.into_iter().for_each(|who| play.end_conditions(who, |it| it.applied.is_some()));
                Ok(())
            }
            Move::Initiative | Move::Rest(_) | Move::SpendHitDie(_) => {
                if play.table.scene.fight.is_some() {
                    play.end_fight()?;
                }
                match step {
                    Move::Rest(rest) => play.rest(rest, &[me], &[]),
                    Move::SpendHitDie(who) => play.spend_hit_dice(who, 1),
                    _ => play.start_fight(&self.who.into_iter().zip([20, 10, 5]).collect_vec(), &[]),
                }
            }
        }
    }

    /// All that the table would call a result, after this move.
    pub fn result(&self, table: &mut Table, step: Move, seed: u64) -> impl PartialEq + use<'a> {
        let (pack, mut dice, mut events) = (table.pack.clone(), Luck(Random::seeded(seed)), Vec::new());
        {
            let play = &mut Play::new(table, &pack, &mut dice, &mut events);
            // A move that makes no sense here is refused on both tables alike.
            _ = self.play(play, step, seed).and_then(|()| play.finish());
        }
        let rolls = events.iter().filter_map(|event| match event.what {
            EventKind::Rolled { roll, .. } => Some((roll.total, None)),
            EventKind::Attacked { roll, landing, .. } => Some((roll.total, Some(landing))),
            EventKind::Feature(FeatureEvent::Revised { roll, landing, .. }) => Some((roll.total, landing)),
            EventKind::Feature(FeatureEvent::NoSlot { level }) => Some((level.into(), None)),
            EventKind::Feature(FeatureEvent::ExtraAction) => Some((1, None)),
            EventKind::Pushed { feet } => Some((feet, None)),
            _ => None,
        });
        let states = table.creatures.iter().map(|it| {
            let stats = table.stats_of(it);
            let figures = [it.hp, it.temp_hp, it.drained, stats.ac(), stats.walk_speed(), stats.fly_speed()];
            (
                figures,
                it.status,
                stats.conditions(),
                stats.can_react(),
                it.spent.uses.clone(),
                it.spent.slots,
                it.spent.pact,
            )
        });
        (rolls.collect_vec(), states.collect_vec())
    }
}
