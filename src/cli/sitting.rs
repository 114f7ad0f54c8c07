//! One sitting at the terminal: what each typed line does, and what happened elsewhere meanwhile.

use super::asking::{Answered, Asking};
use super::print::{DIM, NOTE, Printer};
use super::{Exit, Failure};
use crate::command::{Request, Verb};
use crate::dice::DiceMode;
use crate::execute::Reply;
use crate::narrate::{Block, roster};
use crate::refusal::Refusal;
use crate::store::Campaign;
use crate::syntax;
use crate::tracker::{Entry, Pending, Step};
use crate::word::counted;

/// The words that only the terminal knows.
pub const OWN_WORDS: [(&str, &str); 2] = [
    ("answer", "Take up a command that waits for dice, from the browser or an earlier evening"),
    ("quit", "Leave, as Ctrl-D does; everything is saved already"),
];

/// Commands from elsewhere that are told in full at one time.
const NEWS: usize = 20;

pub struct Sitting {
    pub campaign: Campaign,
    /// The commands whose dice are being asked for here. The last is the one on the screen.
    asking: Vec<Asking>,
    seen: Seen,
    /// The other ways to answer are told with the first die alone.
    ways_told: bool,
}

/// The campaign as far as this terminal has been told.
#[derive(Default, PartialEq)]
struct Seen {
    revision: i64,
    last: Option<Entry>,
    waiting: Vec<Pending>,
}

impl Seen {
    fn of(campaign: &Campaign) -> Result<Self, Refusal> {
        // A die that a phone gives ahead of the one that is asked here is no news.
        let asked = |pending| Pending { ahead: Vec::new(), rolled: Vec::new(), ..pending };
        let waiting = campaign.pending().into_iter().map(asked).collect();
        Ok(Self { revision: campaign.revision(), last: campaign.log(1)?.pop(), waiting })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Stay,
    Quit,
}

impl Sitting {
    pub fn new(campaign: Campaign) -> Result<Self, Refusal> {
        Ok(Self { seen: Seen::of(&campaign)?, campaign, asking: Vec::new(), ways_told: false })
    }

    /// Shows where the game was left.
    pub fn open(&self, out: &mut Printer) -> Exit {
        out.blocks(&roster(self.campaign.table()))?;
        self.seen.waiting.iter().try_for_each(|pending| announce(pending, out))
    }

    pub fn prompt(&self) -> String {
        let table = self.campaign.table();
        if let Some(asking) = self.asking.last() {
            return format!("{}> ", asking.wanted());
        }
        match &table.scene.fight {
            Some(fight) => match table.get(fight.current) {
                Some(creature) => format!("Round {}, {}> ", fight.round, creature.name),
                None => format!("Round {}> ", fight.round),
            },
            None => "> ".into(),
        }
    }

    /// Carries out a command or an answer. Only output that cannot be written ends the sitting.
    pub fn take(&mut self, line: &str, out: &mut Printer) -> Result<Flow, Failure> {
        let word = line.trim().to_lowercase();
        if ["quit", "exit", "q"].contains(&word.as_str()) {
            return self.leave(out).map(|()| Flow::Quit);
        }
        let done = self.carry_out(line, &word, out);
        self.settle(done, line, out).map(|()| Flow::Stay)
    }

    /// Ctrl-C.
    pub fn interrupt(&mut self, out: &mut Printer) -> Exit {
        let done = match self.asking.is_empty() {
            true => Ok(out.styled(DIM, 0, "To leave, type quit or press Ctrl-D.")?),
            false => self.answer(Asking::CANCEL, out),
        };
        self.settle(done, "", out)
    }

    pub fn leave(&self, out: &mut Printer) -> Exit {
        if !self.asking.is_empty() && self.campaign.path().is_some() {
            out.styled(NOTE, 0, "The command still waits for its dice. Next time, type answer.")?;
        }
        Ok(())
    }

    fn settle(&mut self, done: Exit, line: &str, out: &mut Printer) -> Exit {
        match done {
            Err(Failure::Refused(refusal)) => out.refusal(&refusal, line, None)?,
            other => other?,
        }
        Ok(())
    }

    fn carry_out(&mut self, line: &str, word: &str, out: &mut Printer) -> Exit {
        let verb = syntax::spec_of(line).map(|spec| spec.verb);
        // An undo in the middle of a command is meant for that command, not for the one before.
        let undoing = verb == Some(Verb::Undo);
        let answering = self.asking.last().is_some_and(|it| it.understands(line) || verb.is_none() || undoing);
        let about_the_moment = verb.is_some_and(|it| it.moves_on() || it.is_about_the_last());
        if self.catch_up(out)? && (answering || about_the_moment) {
            return Err(Refusal::new(
                "That came in first, so your line was not used. Type it again if you still mean it.",
            )
            .into());
        }
        if answering {
            return self.answer(if undoing { Asking::CANCEL } else { line }, out);
        }
        // So is an amendment.
        if let Some(asking) = self.asking.last_mut()
            && let Ok(Request::Amend { words }) = syntax::parse(line, self.campaign.table(), self.campaign.bestiary())
        {
            let step = self.campaign.amend_waiting(asking.pending.id, &words)?;
            self.asking.pop();
            match step {
                Step::Asks(pending) => self.take_up(*pending),
                Step::Done(reply) => out.reply(&reply)?,
                Step::Nothing => {}
            }
        } else if word == "answer" {
            let Some(pending) = self.campaign.pending().into_iter().next() else {
                return Err(Refusal::new("No command is waiting for dice.").into());
            };
            out.styled(DIM, 0, &format!("> {}", pending.line))?;
            self.take_up(pending);
        } else {
            match self.campaign.run(if word == "?" { "help" } else { line }, DiceMode::Table)? {
                Step::Nothing => {}
                Step::Asks(pending) => self.take_up(*pending),
                Step::Done(reply) if word == "help" || word == "?" => out.reply(&with_own_words(*reply))?,
                Step::Done(reply) => out.reply(&reply)?,
            }
        }
        self.ask_on(out)
    }

    fn take_up(&mut self, pending: Pending) {
        self.asking.retain(|it| it.pending.id != pending.id);
        self.asking.push(Asking::new(pending));
    }

    fn answer(&mut self, typed: &str, out: &mut Printer) -> Exit {
        let Some(asking) = self.asking.last_mut() else { return Ok(()) };
        match asking.answer(&mut self.campaign, typed)? {
            Answered::Again => return self.ask_on(out),
            Answered::Done(reply) => out.reply(&Reply { events: asking.news(&reply.events), ..*reply })?,
            Answered::Cancelled => out.styled(NOTE, 0, &format!("Cancelled: {}", asking.pending.line))?,
        }
        self.asking.pop();
        self.ask_on(out)
    }

    /// Notes what has been seen, and shows the die that is wanted next, if one is.
    fn ask_on(&mut self, out: &mut Printer) -> Exit {
        self.campaign.warning.take().iter().try_for_each(|warning| out.error(warning))?;
        self.seen = Seen::of(&self.campaign)?;
        self.asking.retain(|it| self.seen.waiting.iter().any(|pending| pending.id == it.pending.id));
        let Some(asking) = self.asking.last_mut() else { return Ok(()) };
        asking.show(out)?;
        if !std::mem::replace(&mut self.ways_told, true) {
            out.styled(DIM, 2, Asking::WAYS)?;
        }
        Ok(())
    }

    /// Tells what other programs have done since the last look, and says whether there was anything to tell.
    pub fn catch_up(&mut self, out: &mut Printer) -> Result<bool, Failure> {
        self.campaign.refresh()?;
        if self.campaign.revision() == self.seen.revision {
            return Ok(false);
        }
        let before = std::mem::replace(&mut self.seen, Seen::of(&self.campaign)?);
        if (&before.last, &before.waiting) == (&self.seen.last, &self.seen.waiting) {
            return Ok(false);
        }
        self.tell_since(before.last.as_ref(), out)?;
        let gone = |id| self.seen.waiting.iter().all(|pending| pending.id != id);
        for pending in self.seen.waiting.iter().filter(|it| before.waiting.iter().all(|old| old.id != it.id)) {
            // A player's phone may have answered one die of several.
            match self.asking.iter_mut().find(|it| it.pending.line == pending.line && gone(it.pending.id)) {
                Some(asking) => asking.pending = pending.clone(),
                None => announce(pending, out)?,
            }
        }
        if self.asking.last().is_some_and(|it| gone(it.pending.id)) {
            out.styled(NOTE, 0, "That die is no longer needed here.")?;
        }
        self.ask_on(out).map(|()| true)
    }

    fn tell_since(&self, last: Option<&Entry>, out: &mut Printer) -> Exit {
        let (from, head) = (last.map_or(0, |entry| entry.id), self.campaign.head());
        let corrected = self
            .campaign
            .log_until(head, usize::try_from(head - from).unwrap_or(0).min(NEWS))?
            .iter()
            .any(|it| it.corrects.is_some());
        if self.campaign.log_until(from, 1)?.last() != last && !corrected {
            let now = self.seen.last.as_ref().map_or("nothing", |entry| &entry.line);
            return Ok(out.styled(
                NOTE,
                0,
                &format!("Elsewhere, something was undone. The log now ends with: {now}"),
            )?);
        }
        let count = usize::try_from(head - from).unwrap_or(0);
        if count > NEWS {
            out.styled(NOTE, 0, &format!("Elsewhere: {}, ending with these.", counted(head - from, "command")))?;
        }
        for entry in self.campaign.log(count.min(NEWS))? {
            out.styled(NOTE, 0, &format!("Elsewhere: {}", entry.line))?;
            out.lines(&entry.events)?;
        }
        Ok(())
    }
}

fn announce(pending: &Pending, out: &mut Printer) -> Exit {
    let Pending { line, prompt, .. } = pending;
    Ok(out.styled(NOTE, 0, &format!("Waiting for dice ({}): {line}. Type answer to give them.", prompt.title))?)
}

fn with_own_words(mut help: Reply) -> Reply {
    if let Some(Block::Pairs(rows)) = help.blocks.iter_mut().rfind(|block| matches!(block, Block::Pairs(_))) {
        rows.extend(OWN_WORDS.map(|(word, does)| (word.to_owned(), does.to_owned())));
    }
    help
}
