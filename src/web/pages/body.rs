//! The body diagram: a creature facing the viewer, or seen from below when it goes on all fours.
//!
//! No state is told by colour alone: an active injury is cracked, a fixed one bandaged, a missing limb dotted.

use itertools::Itertools;
use maud::{Markup, html};

use crate::creature::{Body, Creature, Injury, Limb, LimbKind, Side};
use crate::narrate::{describe_body, injury_label};
use crate::pack::Region;
use crate::rules::Table;

/// Pairs of one kind of limb that are drawn. The last stands for all further pairs.
const PAIRS: u8 = 5;

type Point = (i32, i32);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hurt {
    Fixed,
    Active,
}

/// The worst of these entries.
fn hurt<'a>(injuries: impl Iterator<Item = &'a Injury>) -> Option<Hurt> {
    injuries.map(|injury| if injury.is_fixed() { Hurt::Fixed } else { Hurt::Active }).max()
}

fn class(hurt: Option<Hurt>) -> &'static str {
    hurt.map_or("sound", |hurt| if hurt == Hurt::Fixed { "fixed" } else { "active" })
}

fn mark(hurt: Option<Hurt>, (x, y): Point) -> Markup {
    html! { @match hurt {
        Some(Hurt::Active) => path.crack d={ "M" (x - 6) " " (y + 1) "l4-4 3 6 5-5" } {},
        Some(Hurt::Fixed) => path.bandage d={ "M" (x - 5) " " (y - 2) "l10-3m-10 8l10-3" } {},
        None => {},
    } }
}

fn pairs(body: &Body, kind: LimbKind) -> u8 {
    body.count(kind).div_ceil(2).min(PAIRS)
}

/// The root, the joint and the tip of a left limb, which is on the viewer's right.
fn joints(body: &Body, kind: LimbKind, pair: i32) -> [Point; 3] {
    let count = i32::from(pairs(body, kind));
    let between = |first: i32, last: i32| first + (last - first) * pair / (count - 1).max(1);
    match kind {
        LimbKind::Wing => [(10, 52 + pair * 14), (40 - pair * 3, 6 + pair * 30), (68 - pair * 4, 34 + pair * 26)],
        LimbKind::Arm if count == 1 => [(24, 52), (35, 82), (41, 112)],
        LimbKind::Arm => {
            [(22, between(50, 78)), (between(46, 38), between(52, 96)), (between(62, 46), between(68, 122))]
        }
        LimbKind::Leg if body.legs <= 2 => [(10, 120), (13, 158), (15, 196)],
        LimbKind::Leg if body.arms == 0 => [
            (16, between(60, 116)),
            (42, between(64, 134)),
            (between(50, 44), between(if count > 2 { 40 } else { 96 }, 172)),
        ],
        LimbKind::Leg => {
            [(between(7, 15), 122), (between(9, 44), between(158, 140)), (between(10, 56), between(196, 182))]
        }
    }
}

struct Diagram<'a> {
    table: &'a Table,
    creature: &'a Creature,
}

impl Diagram<'_> {
    fn region(&self, injury: &Injury) -> Region {
        match (self.table.pack.injuries.get(&injury.id).map(|def| def.region).unwrap_or_default(), injury.limb) {
            (Region::Hand, Some(_)) => Region::Hand,
            (_, Some(_)) => Region::Limb,
            (Region::Hand | Region::Limb, None) => Region::Body,
            (region, None) => region,
        }
    }

    fn at(&self, region: Region) -> Option<Hurt> {
        hurt(self.creature.injuries.iter().filter(|injury| self.region(injury) == region))
    }

    fn limb(&self, limb: Limb) -> Markup {
        let body = &self.creature.sheet.body;
        let same =
            |other: Limb| (other.kind, other.side(), other.pair().min(PAIRS)) == (limb.kind, limb.side(), limb.pair());
        let on = |region| {
            hurt(self.creature.injuries.iter().filter(|it| it.limb.is_some_and(same) && self.region(it) == region))
        };
        let (state, hand, missing) = (on(Region::Limb), on(Region::Hand), !body.has(limb));
        let side = if limb.side() == Side::Left { 1 } else { -1 };
        let points = joints(body, limb.kind, i32::from(limb.pair()) - 1).map(|(x, y)| (x * side, y));
        let ([root, joint, tip], line) = (points, points.iter().map(|(x, y)| format!("{x} {y}")).join("L"));
        let slender = pairs(body, limb.kind) > 2;
        html! {
            g.(if missing { "missing" } else { class(state) }) data-limb=(limb) {
                @if limb.kind == LimbKind::Wing {
                    @let scallops = format!("q{0} 2 {1} 18q{0} -4 {2} 12", -12 * side, -14 * side, -18 * side);
                    path.wing d={ "M" (line) (scallops) "L" (root.0) " " (root.1 + 22) "z" } {}
                    (mark(state, (joint.0 + 4 * side, joint.1 + 24)))
                } @else {
                    path.limb.(limb.kind.to_string()).slender[slender] d={ "M" (line) } {}
                    (mark(state, joint))
                }
            }
            @if hand.is_some() {
                g.(class(hand)) { circle.part cx=(tip.0) cy=(tip.1 + 2) r="9" {} (mark(hand, (tip.0, tip.1 + 2))) }
            }
        }
    }

    fn trunk(&self) -> Markup {
        let body = &self.creature.sheet.body;
        let [head, chest, ribs, spine, belly] =
            [Region::Head, Region::Chest, Region::Ribs, Region::Spine, Region::Belly].map(|region| self.at(region));
        html! {
            g.sound {
                @if body.legs == 0 {
                    path.part d="M-16 112c-2 34 22 36 14 58-4 12-16 14-22 28 24-4 44-14 45-36 1-20-7-28-5-50z" {}
                }
                @else if body.legs > 2 && body.arms == 0 { path.part d="M-7 120c0 30 10 44 2 76 16-24 14-48 12-76z" {} }
                path.part d="M-22 56q0-14 14-14h16q14 0 14 14l-4 38 1 22q0 10-10 10h-18q-10 0-10-10l1-22z" {}
            }
            g.(class(head)) { circle.part cx="0" cy="22" r="16" {} (mark(head, (0, 22))) }
            @if spine.is_some() { g.(class(spine)) { path.bone.spine d="M0 44v78" {} (mark(spine, (0, 97))) } }
            @if chest.is_some() {
                g.(class(chest)) { rect.part x="-16" y="47" width="32" height="19" rx="8" {} (mark(chest, (0, 57))) }
            }
            @if ribs.is_some() {
                g.(class(ribs)) { path.bone d="M-14 72h28M-13 80h26M-11 88h22" {} (mark(ribs, (0, 80))) }
            }
            @if belly.is_some() {
                g.(class(belly)) { ellipse.part cx="0" cy="110" rx="13" ry="9" {} (mark(belly, (0, 110))) }
            }
        }
    }
}

/// It names injuries and nothing else, so a player may see their own.
pub fn body_diagram(table: &Table, creature: &Creature) -> Markup {
    let (diagram, body) = (Diagram { table, creature }, &creature.sheet.body);
    let limbs = |kind| (0..body.count(kind).min(PAIRS * 2)).rev().map(move |index| Limb { kind, index });
    let injuries = creature.injuries.iter().map(|injury| injury_label(table, injury)).unique().join("; ");
    let injuries = if injuries.is_empty() { "No injuries".into() } else { injuries };
    let all_over = diagram.at(Region::Body);
    html! {
        svg.body.dead[!creature.is_alive()] viewBox="-74 -4 148 214" role="img"
            aria-label={ "Body: " (describe_body(body)) ". " (injuries) "." } {
            @if all_over.is_some() {
                g.(class(all_over)) { rect.aura x="-58" y="-2" width="116" height="210" rx="52" {} }
            }
            @for limb in limbs(LimbKind::Wing).chain(limbs(LimbKind::Leg)).chain(limbs(LimbKind::Arm)) {
                (diagram.limb(limb))
            }
            (diagram.trunk())
            text x="-68" y="206" { "R" }
            text x="60" y="206" { "L" }
        }
    }
}
