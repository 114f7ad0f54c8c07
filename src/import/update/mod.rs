//! Bringing an old campaign's pack and monsters up to date, as one step.

mod stat_blocks;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::creature::Sheet;
use crate::dice::CreatureId;
use crate::pack::{Features, RuleFile};
use crate::refusal::Refusal;
use crate::rulebook::Adoption;
use crate::rules::Table;
use crate::store::Campaign;

/// `first` has each creature's sheet as it came to the table, where the log still tells.
fn planned(table: &Table, first: &BTreeMap<CreatureId, Sheet>) -> Adoption {
    let mut renewed = table.clone();
    // A mob shares one sheet, which is read once.
    let mut done = Vec::<((&Sheet, Option<&Sheet>), Option<Arc<Sheet>>)>::new();
    for (was, creature) in table.creatures.iter().zip(&mut renewed.creatures) {
        let known = (&**was.own_sheet(), first.get(&was.id));
        if done.iter().all(|it| it.0 != known) {
            done.push((known, stat_blocks::renewed(known.0, known.1, table.options.edition).map(Arc::new)));
        }
        let Some(sheet) = done.iter().find(|it| it.0 == known).and_then(|it| it.1.clone()) else { continue };
        let (own, spent) = match &mut creature.shape {
            Some(shape) => (&mut shape.own, &mut shape.uses_spent),
            None => (&mut creature.sheet, &mut creature.uses_spent),
        };
        let spent_on = |name: &str| own.action(name).and_then(|place| spent.get(place).copied()).unwrap_or(0);
        let mut moved: Vec<u8> = sheet.actions.iter().map(|action| spent_on(&action.name)).collect();
        while moved.pop_if(|last| *last == 0).is_some() {}
        (*own, *spent) = (sheet, moved);
    }
    let pack = RuleFile::of(&table.pack.updated(), &table.options).pack;
    Adoption::with_sheets(
        table,
        renewed,
        &RuleFile { pack, options: vec![("features", Features::Applied.to_string())] },
    )
}

/// What it would change. With `carry_out` that is done too, if there is anything, as one entry that can be undone.
pub fn update(campaign: &mut Campaign, carry_out: bool) -> Result<Adoption, Refusal> {
    campaign.refresh()?;
    let first = campaign.first_sheets()?;
    let adoption = planned(campaign.table(), &first);
    if carry_out && !adoption.differences.is_empty() {
        // Another program may have changed the table since.
        campaign.change("rules update", |table| planned(table, &first).make(table))?;
    }
    Ok(adoption)
}
