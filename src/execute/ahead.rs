//! The dice that a waiting command is sure to need of other players, so that all can roll at once.

use itertools::Itertools;

use super::run::play;
use crate::bestiary::Bestiary;
use crate::command::{Command, Role};
use crate::dice::{Answer, CreatureId, DiceSupply, Earlier, Label, Question};
use crate::narrate::Prompt;
use crate::rules::Table;

/// The roll that this command calls on a creature for, whatever any other die shows.
fn called_for(command: &Command, who: CreatureId) -> Option<Label> {
    let label = match command {
        Command::Fight(_) => return Some(Label::Initiative),
        Command::Roll { .. } => Label::Roll,
        Command::Save { .. } | Command::Attack { .. } | Command::Use(_) | Command::Within { .. } => Label::Save,
        _ => return None,
    };
    command.creatures().contains(&(Role::Target, who)).then_some(label)
}

/// At most one for each player but the one who is `asked` now. `supply` has the dice that are `kept`, and rolls the
/// rest from a source that nobody keeps.
pub fn dice_ahead(
    table: &Table,
    commands: &[Command],
    bestiary: &Bestiary,
    supply: DiceSupply,
    (asked, kept): (&Prompt, &[Answer]),
) -> Vec<Prompt> {
    let [command] = commands else { return Vec::new() };
    let owed = |who| {
        let is_rolled = |label| kept.iter().any(|die| (die.who, die.label) == (who, label));
        called_for(command, who).filter(|&label| Some(who) != asked.player && !is_rolled(label))
    };
    if !table.living().any(|it| it.sheet.is_character() && owed(it.id).is_some()) {
        return Vec::new();
    }
    let mut supply = supply.looking_ahead();
    // However it ends, what it has asked by then stands.
    _ = play(table, commands, bestiary, &mut supply, Earlier::default());
    let prompt = |question: Question| Prompt::new(table, question, Vec::new());
    let firsts = supply.passed().into_iter().map(prompt).filter(|it| it.player.is_some()).unique_by(|it| it.who);
    // Bless's die is rolled before the d20.
    firsts.filter(|it| owed(it.who).is_some_and(|label| [label, Label::Bonus].contains(&it.label))).collect()
}
