//! What a trigger can see of the moment, and what its steps change there.

use smallvec::SmallVec;

use super::guard::Guard;
use super::held::HeldFeature;
use crate::creature::Action;
use crate::dice::{Amount, Ask, CreatureId, Damage, Edge};
use crate::feature::{DiceRule, Step, Told};
use crate::rules::{
    Aim, DamageContext, EffectSource, Origin, Portion, Rest, Roll, Saved, Share, StatChange, Test, TestKind, attack_die,
};
use crate::word::{Id, Name};

/// Who is doing what: all that triggers ask about a blow, beside its damage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Deed {
    pub by: Option<CreatureId>,
    /// Present for an attack: whether it is from within 5 feet.
    pub melee: Option<bool>,
    /// Of the attack roll.
    pub edge: Edge,
    pub told: Told,
    /// The place of the action behind it, in the sheet of `by`.
    pub action: Option<u16>,
    /// The feature or spell behind it.
    pub feature: Option<Id>,
    /// The level at which that spell is cast.
    pub spell: Option<u8>,
    pub school: Option<Id>,
    /// It answers a blow, and so sets off no damage back.
    pub dealt_back: bool,
    /// It never takes the last hit point.
    pub leaves_one: bool,
}

/// What a saving throw is against.
#[derive(Clone, Copy, Default)]
pub struct Threat<'a> {
    pub context: Option<&'a DamageContext>,
    pub action: Option<&'a Action>,
    pub conditions: &'a [Id],
    pub portions: &'a [Portion],
}

pub(super) type Ids = SmallVec<[Id; 3]>;
pub(super) type Harms = SmallVec<[Harm; 2]>;

/// As `collect`, which for a small vector costs more than the one or two that there are.
#[inline(always)]
pub(super) fn ids(all: impl Iterator<Item = Id>) -> Ids {
    let mut ids = Ids::new();
    for id in all {
        ids.push(id);
    }
    ids
}

#[inline(always)]
pub(super) fn kinds(damage: &Damage) -> Ids {
    ids(damage.parts.iter().filter_map(|part| part.kind))
}

#[derive(Clone)]
pub struct Situation<'a> {
    pub(super) context: DamageContext,
    pub(super) other: Option<CreatureId>,
    pub(super) action: Option<&'a Action>,
    pub(super) test: Option<Test>,
    /// The request for its d20.
    pub(super) ask: Option<Ask>,
    /// The d20 roll in hand, once it is known, and whose it is.
    pub(super) roll: Option<(CreatureId, Roll)>,
    pub(super) dc: Option<i32>,
    /// The least face on which the attack in hand crits.
    pub(super) crits_on: u32,
    /// How a save came out, once that is final.
    pub(super) saved: Option<Saved>,
    pub(super) against: &'a [Id],
    /// The damage on its way, before any defence.
    pub(super) portions: &'a [Portion],
    pub(super) kinds: Ids,
    pub(super) damage: i32,
    /// The moment is of this rest, or of the Hit Dice that a short one allows.
    pub(super) rest: Option<Rest>,
    /// The spell being cast spends a slot.
    pub(super) spends_slot: bool,
    /// The last roll of the trigger that is being played went its user's way.
    pub(super) landed: bool,
    pub(in crate::rules) hand: InHand,
}

/// What steps have done to the roll or blow in hand.
#[derive(Clone, Default)]
pub struct InHand {
    /// To the d20 roll that is coming, the healing, or the spell.
    pub changes: Vec<(EffectSource, StatChange)>,
    pub no_advantage: bool,
    pub ac: i32,
    pub succeeds: bool,
    pub cancelled: bool,
    pub crit: bool,
    pub magical: bool,
    pub kind: Option<Id>,
    pub half_anyway: bool,
    pub spares_allies: bool,
    pub stays_at: Option<i32>,
    pub dice: SmallVec<[DiceRule; 2]>,
    pub guard: Guard,
    /// It takes the place of the first of the blow's own damage.
    pub(super) instead: Option<(Amount, Option<Id>)>,
    /// The features that have come into it.
    pub(super) with: SmallVec<[(Id, Name); 2]>,
    pub(super) ignores_resistance: bool,
    /// The level at which the spell is cast with no slot.
    pub(super) no_slot: Option<u8>,
    pub(super) riders: Harms,
    pub(in crate::rules) later: Vec<Later>,
}

/// Damage that is yet to be rolled.
#[derive(Clone)]
pub(super) struct Harm {
    pub amount: Amount,
    pub kind: Option<Id>,
    pub doubles: bool,
    pub share: Share,
    /// Tells it from the others, so that an area rolls it once.
    pub key: usize,
    /// The feature that adds it to a blow.
    pub rider: Option<Name>,
}

/// A step that waits until the damage is dealt.
#[derive(Clone)]
pub(in crate::rules) struct Later {
    pub held: HeldFeature,
    pub step: Step,
    pub to: CreatureId,
    /// Of the part that it belongs to.
    pub dc: i32,
}

impl<'a> Situation<'a> {
    #[inline(always)]
    pub(super) fn new(context: DamageContext, other: Option<CreatureId>) -> Self {
        Self {
            context,
            other,
            action: None,
            test: None,
            ask: None,
            roll: None,
            dc: None,
            crits_on: 20,
            saved: None,
            against: &[],
            portions: &[],
            kinds: Ids::new(),
            damage: 0,
            rest: None,
            spends_slot: false,
            landed: false,
            hand: InHand::default(),
        }
    }

    /// One with no blow in it.
    #[inline(always)]
    pub(super) fn plain() -> Self {
        Self::new(DamageContext::new(Origin::Save), None)
    }

    /// Before the roll of this attack, as the attacker sees it.
    #[inline(always)]
    pub(in crate::rules) fn of_attack(
        (who, target): (CreatureId, CreatureId),
        action: &'a Action,
        aim: &Aim,
        deed: Deed,
    ) -> Self {
        Self {
            test: Some(Test::new(TestKind::Attack)),
            action: Some(action),
            ask: Some(attack_die(who, target)),
            kinds: kinds(&action.damage),
            ..Self::new(DamageContext { deed, ..aim.context(action, false) }, Some(target))
        }
    }

    /// As the one who is threatened sees it.
    #[inline]
    pub(in crate::rules) fn of(threat: Threat<'a>) -> Self {
        let context = threat.context.copied().unwrap_or_else(|| DamageContext::new(Origin::Save));
        let mut now = Self::new(context, context.deed.by);
        (now.action, now.against, now.portions) = (threat.action, threat.conditions, threat.portions);
        for portion in threat.portions.iter().filter(|it| it.share != Share::None) {
            now.damage = now.damage.saturating_add(portion.share.of(portion.amount));
            portion.kind.into_iter().for_each(|kind| now.kinds.push(kind));
        }
        now
    }

    #[inline]
    pub(super) fn is_attack_roll(&self) -> bool {
        self.test.is_some_and(|test| test.kind == TestKind::Attack)
    }

    /// Whether the roll in hand hits or succeeds as it stands, if that is known.
    #[inline]
    pub(super) fn passes(&self) -> Option<bool> {
        self.saved.map(|it| it.passed).or_else(|| Some(self.would_pass(self.roll?.1, self.dc?)))
    }

    #[inline]
    pub(super) fn would_pass(&self, roll: Roll, dc: i32) -> bool {
        match roll.natural {
            natural if self.is_attack_roll() && !roll.fails && natural >= self.crits_on => true,
            1 if self.is_attack_roll() => false,
            _ => roll.meets(dc),
        }
    }
}
