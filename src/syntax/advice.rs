//! How to get past a rule's refusal, for someone who types commands.

use crate::refusal::{Obstacle, Refusal, RefusalKind};
#[cfg(feature = "app")]
use crate::word::quoted;

/// Adds the cure, in the command language, to a refusal that has only its cause. It does so once.
pub fn advised(mut refusal: Refusal) -> Refusal {
    let RefusalKind::Rule(obstacle) = &refusal.kind else { return refusal };
    refusal.message = format!("{} {}", refusal.message, cure(obstacle));
    refusal.of_kind(RefusalKind::Other)
}

fn cure(obstacle: &Obstacle) -> String {
    use Obstacle::*;
    match obstacle {
        NoFight => "Start one with: fight".into(),
        FightIsOn => "Use next, or finish it with: end".into(),
        TooLongForAFight => "Finish it first with: end".into(),
        NobodyToFight => "Use add first.".into(),
        TableFull => "Use remove or clear first.".into(),
        NameTaken => "Choose another name, or change it with set.".into(),
        Dead => "Use revive, or undo if that was a mistake.".into(),
        NotDead => "Use heal.".into(),
        AtZeroHitPoints => "Use heal to wake them.".into(),
        NoSpeed => "Add \"anyway\" to move regardless.".into(),
        NoSuchLimb => "Leave limb= out.".into(),
        NoArmorPutAside(name) => format!("For a new suit: armor \"{name}\" new heavy ac=18"),
        HitDiceUnknown(name) => format!("Give them like this: set \"{name}\" hit-dice=5d10"),
        HelperIncapacitated => "Name someone else with by=.".into(),
        NoHealer => "Leave \"healer\" out, or name a Healer with by=.".into(),
        NoQuickFix { on_armor: true } => "Use repair.".into(),
        NoQuickFix { on_armor: false } => "Magical healing treats it, or use cure.".into(),
        NoSmithsTools(name) => format!("Name a smith with by=, add \"mending\", or: set \"{name}\" smith=2"),
        NoSurgery(name) => format!("See how it ends with: show \"{name}\""),
        OwnSurgeon => "Name the surgeon with by=.".into(),
        NoSurgeonsTools(name) => format!("If {name} has them: set \"{name}\" surgeon=2"),
        NoSuchMonster => "For a creature of your own, give level= or cr=.".into(),
        NoFightToJoin => "Give totals with fight, or the bonus with initiative=.".into(),
        HitPointsKeptElsewhere => "To keep them here, give max-hp= too.".into(),
        #[cfg(feature = "app")]
        NoCharacters => "Add one first, like this: add Ada level=5 hp=44 ac=16".into(),
        #[cfg(feature = "app")]
        NoMonsters => "Add some first, like this: add ogre x2".into(),
        #[cfg(feature = "app")]
        NoHitPoints(name) => format!("Give them like this: set {} max-hp=30", quoted(name)),
        #[cfg(feature = "app")]
        NoAction(name) => {
            format!("Remove it, or give it one like this: action {} sword +5 1d8+3 slashing", quoted(name))
        }
        ChosenWithTheRoll(id) => format!("Add @ {id}=yes to that command, or if it was the last: amend @ {id}=yes"),
        AmountNeeded => "Give a number after the target.".into(),
        FormNeeded => "Name a monster with form=, as in form=\"brown bear\".".into(),
        TargetNeeded => "Name one or more after it.".into(),
        MedicineNotEnough => "Leave \"medicine\" out.".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Random;
    use crate::rules::{Play, Table};

    #[test]
    fn a_rule_gives_the_cause_and_a_typed_line_gets_the_cure_once() {
        let (mut table, mut dice, mut events) = (Table::default(), Random::seeded(1), Vec::new());
        let pack = table.pack.clone();
        let refusal = Play::new(&mut table, &pack, &mut dice, &mut events).next_turn().unwrap_err().into_refusal();
        assert_eq!(refusal.message, "There is no fight.");
        let typed = crate::Game::new(1).run("next").unwrap_err();
        assert_eq!(typed.message, "There is no fight. Start one with: fight");
        assert_eq!(advised(advised(refusal)).message, typed.message);
    }
}
