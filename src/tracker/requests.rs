//! What players send: carrying it out, or keeping it until the game master decides.

use super::questions::moment;
use super::renumbering::Renumbering;
use super::state::Tracker;
use super::storage::Storage;
use super::waiting::{Attempt, PlayerRequest, Sender};
#[cfg(feature = "app")]
use super::{
    storage::Update,
    waiting::{Step, Task},
};
use crate::narrate::{Line, LineKind, Tone};
use crate::rules::Table;
#[cfg(feature = "app")]
use crate::{
    command::Order,
    dice::{CreatureId, DiceMode},
    refusal::{Refusal, refuse},
};

impl Sender {
    /// The line with which the log says who did it.
    pub(super) fn line(self, table: &Table) -> Option<Line> {
        let character = table.get(self.who)?;
        let line = Line::about(character, LineKind::Player, format!("From {}'s player.", character.name));
        Some(line.because(if self.accepted { "you accepted it" } else { "trusted" }))
    }
}

impl<S: Storage> Tracker<S> {
    /// The requests as they stand on the table that is about to be saved, and a note on each that no longer can.
    pub(super) fn review_requests(
        &self,
        table: &Table,
        renumbering: Option<&Renumbering>,
    ) -> (Vec<PlayerRequest>, Vec<Line>) {
        let (mut requests, mut notes) = (Vec::new(), Vec::new());
        let in_hidden_turn = table.current().is_some_and(|who| table.get(who).is_none_or(|it| it.hidden));
        for old in &self.state.requests {
            let Some(by) = old.attempt.by else { continue };
            let Some(who) = renumbering.map_or(Some(by.who), |it| it.get(by.who)) else { continue };
            let kept = PlayerRequest {
                attempt: Attempt { by: Some(Sender { who, ..by }), ..old.attempt.clone() },
                ..old.clone()
            };
            // To the players a turn goes on through those of hidden creatures, so until then it seems to wait.
            let in_others_hidden_turn = in_hidden_turn && table.current() != Some(who);
            let turn = table.scene.fight.as_ref().map(|fight| (fight.round, fight.current));
            if table.get(who).is_none() {
                continue;
            } else if old.ends_turn() {
                requests.extend((in_others_hidden_turn || turn == Some((old.round, who))).then_some(kept));
            } else if old.declined {
                requests.extend((in_others_hidden_turn || moment(table) == moment(self.table())).then_some(kept));
            } else {
                match self.carried_over(&old.attempt, table, renumbering) {
                    Ok((attempt, _)) => requests.push(PlayerRequest { attempt, ..kept }),
                    Err(why) => {
                        let text = format!("A player's request is dropped: {}. {why}", old.attempt.line());
                        notes.push(Line::new(LineKind::Cancelled, text).toned(Tone::Note));
                        requests.push(PlayerRequest { declined: true, ..kept });
                    }
                }
            }
        }
        (requests, notes)
    }
}

/// For a player, since the reason might name a hidden creature or the campaign's file.
#[cfg(feature = "app")]
fn stuck(_: Refusal) -> Refusal {
    Refusal::new("That cannot be done now. Ask your game master.")
}

#[cfg(feature = "app")]
impl<S: Storage> Tracker<S> {
    /// Those that the game master has to decide. The end of a turn is not among them once it is under way.
    pub fn open_requests(&self) -> Vec<PlayerRequest> {
        let is_under_way = |request: &PlayerRequest| {
            self.table().current() != request.attempt.sender()
                || self.state.waiting.iter().any(|it| it.attempt.verb() == request.attempt.verb())
        };
        self.state
            .requests
            .iter()
            .filter(|it| !(it.declined || (it.ends_turn() && is_under_way(it))))
            .cloned()
            .collect()
    }

    fn requests_but(&self, player: CreatureId) -> Vec<PlayerRequest> {
        self.state.requests.iter().filter(|it| it.attempt.sender() != Some(player)).cloned().collect()
    }

    fn save_requests(&mut self, requests: Vec<PlayerRequest>) -> Result<(), Refusal> {
        if requests == self.state.requests {
            return Ok(());
        }
        self.save(None, Update { head: self.state.head, requests: Some(requests), ..Update::default() })
    }

    /// Carries out a player's order if they are `trusted` with it, and else keeps it as a request. `round` is the one
    /// that they see. Every refusal is fit for them to read.
    pub fn send(&mut self, by: Sender, order: Order, trusted: bool, round: u32) -> Result<Step, Refusal> {
        let open = self.state.requests.iter().filter(|it| !it.declined).map(|it| &it.attempt);
        if open.chain(self.state.waiting.iter().map(|it| &it.attempt)).any(|it| it.sender() == Some(by.who)) {
            refuse!("What you sent before is not over yet. Finish that first, or take it back.");
        }
        crate::execute::check_means(self.table(), &order, by.who, &self.bestiary)?;
        let lines = crate::syntax::checked_lines(&order, self.table(), &self.bestiary).map_err(stuck)?;
        let attempt = Attempt { by: Some(by), ..Attempt::new(lines, Task::Play(order), DiceMode::Table) };
        let request =
            PlayerRequest { id: self.state.last_ids.asked + 1, attempt: attempt.clone(), round, declined: false };
        let (ends_turn, mut requests) = (request.ends_turn(), self.requests_but(by.who));
        requests.extend((ends_turn || !trusted).then_some(request));
        self.save_requests(requests).map_err(stuck)?;
        if !trusted || (ends_turn && self.table().current() != Some(by.who)) {
            return Ok(Step::Nothing);
        }
        self.attempt(attempt, None).map_err(stuck)
    }

    fn open_request(&self, id: i64) -> Result<PlayerRequest, Refusal> {
        let found = self.open_requests().into_iter().find(|request| request.id == id);
        found.ok_or_else(|| Refusal::new("That request has been decided or taken back already."))
    }

    pub fn accept(&mut self, id: i64) -> Result<Step, Refusal> {
        let request = self.open_request(id)?;
        if !request.ends_turn() {
            self.save_requests(self.state.requests.iter().filter(|it| it.id != id).cloned().collect())?;
        }
        let by = request.attempt.by.map(|by| Sender { accepted: true, ..by });
        self.attempt(Attempt { by, ..request.attempt }, None)
    }

    pub fn decline(&mut self, id: i64) -> Result<(), Refusal> {
        self.open_request(id)?;
        let decided = |it: &PlayerRequest| PlayerRequest { declined: it.declined || it.id == id, ..it.clone() };
        self.save_requests(self.state.requests.iter().map(decided).collect())
    }

    /// A player takes back what they sent. Once a die of it has been rolled, only the game master can.
    pub fn withdraw(&mut self, player: CreatureId) -> Result<(), Refusal> {
        match self.state.waiting.iter().find(|it| it.attempt.sender() == Some(player)) {
            Some(waiting) if waiting.attempt.kept.iter().any(|die| die.value.is_some()) => {
                refuse!("Its dice are rolling already. Only your game master can take it back now.")
            }
            Some(waiting) => self.dismiss(waiting.id).map_err(stuck)?,
            None => {}
        }
        self.save_requests(self.requests_but(player)).map_err(stuck)
    }
}
