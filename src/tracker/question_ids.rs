//! Giving each die that is asked for its ids, which it keeps for as long as it is asked.

use serde::{Deserialize, Serialize};

use super::waiting::{AskedDie, Attempt, PlayerRequest, Waiting};
use crate::narrate::Prompt;
use crate::rules::Table;

/// Hidden characters' dice are counted apart, from here on, so that they leave no gap in the other players'.
const OF_THE_HIDDEN: i64 = 1 << 32;

/// The last that were ever given out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LastIds {
    /// To a question or a request.
    pub asked: i64,
    #[serde(default)]
    pub asked_of_players: i64,
    #[serde(default)]
    pub asked_of_the_hidden: i64,
}

impl LastIds {
    /// With those that are in use.
    pub fn after(self, waiting: &[Waiting], requests: &[PlayerRequest]) -> Self {
        let ahead = waiting.iter().flat_map(|it| &it.ahead).map(|die| (die.id, die.players_id));
        let all =
            waiting.iter().map(|it| (it.id, it.players_id)).chain(ahead).chain(requests.iter().map(|it| (it.id, 0)));
        all.fold(self, |last, (id, players_id)| Self {
            asked: last.asked.max(id),
            asked_of_players: last.asked_of_players.max(if players_id < OF_THE_HIDDEN { players_id } else { 0 }),
            asked_of_the_hidden: last.asked_of_the_hidden.max(players_id - OF_THE_HIDDEN),
        })
    }

    fn number(&mut self, prompt: Prompt, earlier: &[AskedDie], table: &Table) -> AskedDie {
        let key = |it: &Prompt| (it.label, it.who, it.player);
        if let Some(same) =
            earlier.iter().find(|it| key(&it.prompt) == key(&prompt) && it.prompt.shape.same_dice(&prompt.shape))
        {
            return AskedDie { id: same.id, players_id: same.players_id, prompt };
        }
        self.asked += 1;
        let players_id = match prompt.player.and_then(|who| table.get(who)) {
            None => 0,
            Some(character) if character.hidden => {
                self.asked_of_the_hidden += 1;
                OF_THE_HIDDEN + self.asked_of_the_hidden
            }
            Some(_) => {
                self.asked_of_players += 1;
                self.asked_of_players
            }
        };
        AskedDie { id: self.asked, players_id, prompt }
    }

    /// `earlier` are the dice that the same command has asked for, and that are not answered.
    pub(super) fn waiting(
        &mut self,
        attempt: Attempt,
        (prompt, ahead): (Prompt, Vec<Prompt>),
        earlier: &[AskedDie],
        table: &Table,
    ) -> Waiting {
        let AskedDie { id, players_id, prompt } = self.number(prompt, earlier, table);
        let ahead = ahead.into_iter().map(|prompt| self.number(prompt, earlier, table)).collect();
        Waiting { id, players_id, attempt, prompt, ahead }
    }
}
