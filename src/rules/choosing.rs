//! Which injury a trigger gives: the tables, the limb, and what a body is spared.

use smallvec::SmallVec;

use super::damage::Taken;
use super::{DamageContext, EventKind, Origin, Play, Spared, Stats, Trigger};
use crate::creature::{Limb, LimbKind};
use crate::dice::{Ask, CreatureId, Label, Played};
use crate::pack::{Pack, Repeat};
use crate::word::Id;

type Limbs = SmallVec<[Limb; 8]>;

/// The injuries that one source can give.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Menu {
    pub physical: bool,
    /// One face each, in the order of the pack.
    pub magical: SmallVec<[Id; 2]>,
    /// Whether the magical faces follow the physical table's on one die, as for a weapon.
    pub one_die: bool,
}

impl Menu {
    /// `kinds` are the damage types that dealt at least 1.
    pub fn new(pack: &Pack, kinds: &[Option<Id>], context: &DamageContext) -> Self {
        let mut magical: SmallVec<[Id; 2]> = kinds.iter().filter_map(|&kind| pack.magical_injury(kind)).collect();
        let physical = magical.len() < kinds.len() && pack.table_faces() > 0;
        magical.sort_by_key(|id| pack.injuries.get_index_of(id));
        magical.dedup();
        Self { physical, magical, one_die: physical && context.origin == Origin::Hit && !context.weapon.spell }
    }

    /// The sides of the `type` die. It is not rolled when there is one.
    pub fn type_faces(&self) -> u32 {
        if self.one_die { 1 } else { u32::from(self.physical) + self.magical.len() as u32 }
    }

    /// The magical injury on this face of the `type` die, or nothing for "roll `injury`".
    pub fn on_type(&self, face: u32) -> Option<Id> {
        let place = (face as usize).checked_sub(1 + usize::from(self.physical))?;
        self.magical.get(place).copied()
    }

    pub fn injury_faces(&self, pack: &Pack) -> u32 {
        pack.table_faces() + if self.one_die { self.magical.len() as u32 } else { 0 }
    }

    /// The injury on this face of the `injury` die.
    pub fn on_injury(&self, pack: &Pack, face: u32) -> Option<Id> {
        let beyond = || self.magical.get(face.checked_sub(pack.table_faces() + 1)? as usize).copied();
        pack.table_row(face).or_else(beyond)
    }
}

/// What is still open once an injury has been named.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    Settled(Fate),
    /// `limb` is rolled among these.
    Among(Limbs),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Suffers(Id, Option<Limb>),
    /// It gets the pack's missing-part injury instead.
    Lacks(Option<Limb>),
    Spared(Spared),
}

impl Stats<'_> {
    pub fn is_immune_to_injury(self, id: Id) -> bool {
        let condition = self.pack.injuries.get(&id).and_then(|def| def.condition);
        self.sheet().defences.injuries.contains(&id) || condition.is_some_and(|it| self.is_immune_to_condition(it))
    }

    pub fn choice(self, id: Id) -> Choice {
        let body = &self.sheet().body;
        let Some(def) = self.pack.injuries.get(&id).filter(|_| !self.is_immune_to_injury(id)) else {
            return Choice::Settled(Fate::Spared(Spared::Immune));
        };
        let limbless = !def.limbs.is_empty() && !body.limbs(&def.limbs).any(|limb| body.has(limb));
        match () {
            () if limbless || def.needs.is_some_and(|part| body.lacks.contains(&part)) => {
                Choice::Settled(Fate::Lacks(None))
            }
            () if def.limbs.is_empty() => Choice::Settled(Fate::Suffers(id, None)),
            () => Choice::Among(body.limbs(&def.limbs).collect()),
        }
    }

    pub fn fate_of_limb(self, id: Id, limb: Limb) -> Fate {
        let body = &self.sheet().body;
        match () {
            () if !body.has(limb) => Fate::Lacks(Some(limb)),
            () if body.can_spare(limb.kind) && self.pack.injuries.get(&id).is_some_and(|def| def.spared) => {
                Fate::Spared(Spared::SpareLimb(limb))
            }
            () => Fate::Suffers(id, Some(limb)),
        }
    }

    /// The legs that a fall can break. With none, the table is rolled.
    pub fn legs_to_break(self, context: &DamageContext) -> Limbs {
        let (body, id) = (&self.sheet().body, self.pack.fall_injury);
        let whole = |&leg: &Limb| body.has(leg) && self.entry_to_reopen(id, Some(leg)).is_none();
        let on_its_feet = context.origin == Origin::Fall { any_landing: false };
        body.limbs(&[LimbKind::Leg]).filter(|leg| on_its_feet && whole(leg)).collect()
    }

    /// The place of the entry that this injury would repeat. A kind that stacks repeats none.
    pub fn entry_to_reopen(self, id: Id, limb: Option<Limb>) -> Option<usize> {
        let place = self.creature.injuries.iter().position(|injury| injury.id == id && injury.limb == limb)?;
        self.pack.injuries.get(&id).is_some_and(|def| !def.stacks).then_some(place)
    }

    /// Whether the `repeat` option has this result of the physical table rolled again.
    pub fn rerolls(self, fate: Fate) -> bool {
        let Fate::Suffers(id, limb) = fate else { return false };
        self.options.repeat == Repeat::Reroll && self.entry_to_reopen(id, limb).is_some()
    }

    /// Whether some face of the `injury` die gives a result that stands.
    pub fn has_fresh_result(self, menu: &Menu) -> bool {
        let fresh = |id| match self.choice(id) {
            Choice::Settled(fate) => !self.rerolls(fate),
            Choice::Among(limbs) => limbs.iter().any(|&limb| !self.rerolls(self.fate_of_limb(id, limb))),
        };
        menu.injury_faces(self.pack) > self.pack.table_faces()
            || self.pack.table.iter().any(|(&id, &faces)| faces > 0 && fresh(id))
    }
}

impl Play<'_> {
    pub(super) fn choose_injury(
        &mut self,
        who: CreatureId,
        taken: &Taken,
        context: &DamageContext,
        trigger: Trigger,
    ) -> Played {
        let legs = self.stats(who).legs_to_break(context);
        let menu = Menu::new(self.pack, &taken.kinds, context);
        let chosen = if !legs.is_empty() {
            Some((self.pack.fall_injury, self.fate(who, self.pack.fall_injury, Some(&legs))?))
        } else if let Some(id) = menu.on_type(self.pick(Ask::new(Label::Type, who), menu.type_faces())?) {
            Some((id, self.fate(who, id, None)?))
        } else {
            self.roll_on_table(who, &menu)?
        };
        chosen.map_or(Ok(()), |(id, fate)| self.meet_fate(who, id, fate, taken.total, Some(trigger)))
    }

    fn roll_on_table(&mut self, who: CreatureId, menu: &Menu) -> Played<Option<(Id, Fate)>> {
        // However a table is weighted, rolling again must end.
        const TRIES: usize = 1_000;
        let mut result = None;
        for _ in 0..TRIES {
            let face = self.pick(Ask::new(Label::Injury, who), menu.injury_faces(self.pack))?;
            let Some(id) = menu.on_injury(self.pack, face).filter(|_| menu.physical) else { break };
            let fate = self.fate(who, id, None)?;
            result = Some((id, fate));
            let stats = self.stats(who);
            if !(face <= self.pack.table_faces() && stats.rerolls(fate) && stats.has_fresh_result(menu)) {
                break;
            }
            self.tell(who, EventKind::Rerolled { id });
        }
        Ok(result)
    }

    /// Rolls the limb if one is needed, among `only` when that is given.
    pub(super) fn fate(&mut self, who: CreatureId, id: Id, only: Option<&[Limb]>) -> Played<Fate> {
        match self.stats(who).choice(id) {
            Choice::Settled(fate) => Ok(fate),
            Choice::Among(limbs) => {
                let limbs = only.unwrap_or(&limbs);
                let face = self.pick(Ask::new(Label::Limb, who).about(Some(id)), limbs.len() as u32)?;
                Ok(self.stats(who).fate_of_limb(id, limbs[face as usize - 1]))
            }
        }
    }

    /// A choice of one is not rolled.
    fn pick(&mut self, ask: Ask, faces: u32) -> Played<u32> {
        if faces > 1 { self.dice.face(&ask, faces) } else { Ok(1) }
    }
}
