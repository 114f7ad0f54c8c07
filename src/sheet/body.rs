//! Limbs, wings and the parts that an injury needs.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::word::{Id, is_default, plain, slug, stored_as_text, words};

words! {
    pub enum Side { Left, Right }
}

words! {
    pub enum LimbKind { Leg, Arm, Wing }
}

words! {
    /// Which hands a roll uses.
    pub enum Hands { Left, Right, Both, None }
}

impl Hands {
    pub fn arms(self) -> &'static [Limb] {
        const ARMS: [Limb; 2] = [Limb::arm(Side::Left), Limb::arm(Side::Right)];
        match self {
            Self::Left => &ARMS[..1],
            Self::Right => &ARMS[1..],
            Self::Both => &ARMS,
            Self::None => &[],
        }
    }
}

/// One limb, counted left then right, pair by pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Limb {
    pub kind: LimbKind,
    pub index: u8,
}

stored_as_text!(Limb, "a limb, such as \"left-arm\" or \"right-leg-2\"");

impl Limb {
    pub const fn arm(side: Side) -> Self {
        Self { kind: LimbKind::Arm, index: side as u8 }
    }

    pub fn side(self) -> Side {
        if self.index.is_multiple_of(2) { Side::Left } else { Side::Right }
    }

    /// 1 for the first pair.
    pub fn pair(self) -> u8 {
        self.index / 2 + 1
    }

    /// For a sentence: `left leg 2`.
    pub fn spoken(self) -> String {
        self.to_string().replace('-', " ")
    }
}

impl fmt::Display for Limb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.side(), self.kind)?;
        if self.pair() > 1 { write!(f, "-{}", self.pair()) } else { Ok(()) }
    }
}

impl FromStr for Limb {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let read = || {
            let slug = slug(text);
            let mut words = slug.splitn(3, '-');
            let (side, kind) = (words.next()?.parse::<Side>().ok()?, words.next()?.parse().ok()?);
            let pair = words.next().map_or(Some(1), |pair| pair.parse::<u8>().ok())?;
            (1..=limits::LIMBS / 2).contains(&pair).then(|| Self { kind, index: (pair - 1) * 2 + side as u8 })
        };
        let Some(limb) = read() else {
            refuse!("\"{}\" is not a limb. Write it like left-arm, right-wing or left-leg-2.", plain(text));
        };
        Ok(limb)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Body {
    pub legs: u8,
    pub arms: u8,
    pub wings: u8,
    #[serde(skip_serializing_if = "is_default")]
    pub missing: Vec<Limb>,
    /// Parts such as `lungs`, which the pack's injuries need.
    #[serde(skip_serializing_if = "is_default")]
    pub lacks: Vec<Id>,
    /// Absent: on past four legs or two arms.
    #[serde(skip_serializing_if = "is_default")]
    pub spare_limbs: Option<bool>,
    pub needs_wings: bool,
}

impl Default for Body {
    fn default() -> Self {
        Self { legs: 2, arms: 2, wings: 0, missing: vec![], lacks: vec![], spare_limbs: None, needs_wings: true }
    }
}

impl Body {
    pub fn count(&self, kind: LimbKind) -> u8 {
        match kind {
            LimbKind::Leg => self.legs,
            LimbKind::Arm => self.arms,
            LimbKind::Wing => self.wings,
        }
    }

    /// The limbs of these kinds in the order of a die's faces, missing ones included.
    pub fn limbs<'a>(&'a self, kinds: &'a [LimbKind]) -> impl Iterator<Item = Limb> + Clone + 'a {
        kinds.iter().flat_map(|&kind| (0..self.count(kind)).map(move |index| Limb { kind, index }))
    }

    pub fn has(&self, limb: Limb) -> bool {
        limb.index < self.count(limb.kind) && !self.missing.contains(&limb)
    }

    /// Whether it can shrug off a break or tear to a limb of this kind.
    pub fn can_spare(&self, kind: LimbKind) -> bool {
        let switch = self.spare_limbs.unwrap_or(self.legs > 4 || self.arms > 2);
        switch && kind != LimbKind::Wing && self.count(kind) > 2
    }
}
