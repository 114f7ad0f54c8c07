//! Using features, casting spells, taking shapes and filling zones.

use std::sync::Arc;

use super::executor::Executor;
use crate::command::Use;
use crate::creature::Sheet;
use crate::dice::{CreatureId, Played};
use crate::narrate::{Line, LineKind};
use crate::pack::BASE;
use crate::refusal::{Refusal, refuse};
use crate::rules::Usage;
use crate::word::{Id, listed};

impl Executor<'_, '_> {
    /// A monster of the bestiary with its traits, as it comes to this table.
    fn form(&self, name: &str) -> Result<Arc<Sheet>, Refusal> {
        let table = &self.play.table;
        let found = self.bestiary.find(name, table.options.edition);
        let mut sheet = Arc::unwrap_or_clone(found.map_err(|miss| Refusal::new(miss.explain(name, "monster")))?);
        sheet.derive(&table.pack, table.options.edition, false);
        Ok(Arc::new(sheet))
    }

    pub fn use_feature(&mut self, used: &Use) -> Played {
        let &Use { who, id, is_spell, ref targets, aim, level, amount, ref form, count } = used;
        let Some(held) = self.play.table.stats(who).holding_by_id(id, is_spell) else {
            refuse!("{} does not have {id} now.", self.name(who));
        };
        if is_spell && !self.play.table[who].sheet.derived.cast.contains_key(&id) {
            self.play.table[who].sheet_mut().derived.cast.insert(id, held.feature.clone());
        }
        let form = form.as_deref().map(|name| self.form(name)).transpose()?;
        let form = form.as_ref().map(|sheet| (sheet, count.unwrap_or(1)));
        self.play.pay_for_action(&held);
        self.play.use_feature(&held, Usage { targets, aim, level, amount, form, count })
    }

    pub fn shape(&mut self, who: CreatureId, form: Option<&str>, by: Option<CreatureId>) -> Played {
        let Some(form) = form.map(|name| self.form(name)).transpose()? else {
            if !self.play.leave_shape(who) {
                refuse!("{} has no other shape to leave.", self.name(who));
            }
            return self.play.settle(who);
        };
        let stats = self.play.table.stats(who);
        let own = stats
            .held(|passive| passive.on_use().is_some())
            .find(|it| it.lasting.is_none() && it.feature.gives_shape());
        match (own, stats.holding_by_id(BASE.polymorph, true)) {
            (Some(own), _) => {
                self.play.use_feature(&own, Usage { form: Some((&form, 1)), ..Usage::default() })?;
                by.map_or(Ok(()), |by| self.play.tie_shape(who, Some(by)))
            }
            (None, Some(spell)) => self.play.give_shape(&spell, who, &form, by),
            (None, None) => refuse!("These rules have no Polymorph."),
        }
    }

    pub fn within(&mut self, who: CreatureId, id: Id, inside: &[CreatureId], enters: bool) -> Played {
        let Some(zone) = self.play.table.stats(who).held(|passive| passive.zone.is_some()).find(|it| it.id() == id)
        else {
            refuse!("{} has no {} now.", self.name(who), id.spoken());
        };
        let told = self.play.events.len();
        self.play.fill_zone(&zone, inside, enters)?;
        if self.play.events.len() == told {
            let names = listed(self.play.within(&zone).into_iter().map(|it| self.name(it)), "and");
            let names = if names.is_empty() { "nobody else".into() } else { names };
            let text = format!("Within {}'s {}, as before: {names}.", self.name(who), zone.name());
            self.say(Line::about(&self.play.table[who], LineKind::Note, text));
        }
        Ok(())
    }
}
