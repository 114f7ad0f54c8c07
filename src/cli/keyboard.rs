//! The line editor of `play`: history, completion, hints, and news from elsewhere as it happens.

use std::borrow::Cow;
use std::sync::{Mutex, Weak};
use std::time::Duration;

use rustyline::completion::{Completer, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::{Hint, Hinter};
use rustyline::history::DefaultHistory;
use rustyline::{ColorMode, CompletionType, Config, Context, Editor, ExternalPrinter, Helper, Validator};

use super::Failure;
use super::held::{Held, lock};
use super::print::{BOLD, DIM, Printer, coloured};
use super::sitting::{OWN_WORDS, Sitting};
use crate::refusal::Refusal;
use crate::syntax::{self, Completion};

/// Commands that the Up key reaches. They come from the campaign's log, so each campaign has its own.
const HISTORY: usize = 1_000;
const LOOK_FOR_NEWS: Duration = Duration::from_millis(300);

pub struct Keyboard(Editor<Prompter, DefaultHistory>);

pub enum Typed {
    Lines(String),
    /// Ctrl-C.
    Interrupt,
    /// Ctrl-D.
    End,
}

impl Keyboard {
    pub fn new(sitting: &Held<Sitting>) -> Result<Self, Failure> {
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .color_mode(if coloured() { ColorMode::Enabled } else { ColorMode::Disabled })
            .max_history_size(HISTORY)?;
        let mut editor = Editor::with_config(config.build())?;
        editor.set_helper(Some(Prompter { sitting: sitting.share() }));
        for entry in sitting.lock().campaign.log(HISTORY)?.into_iter().filter(|it| syntax::spec_of(&it.line).is_some())
        {
            editor.add_history_entry(entry.line)?;
        }
        // A terminal that cannot print above the prompt gets the news with the next line instead.
        if let Ok(printer) = editor.create_external_printer() {
            let shared = sitting.share();
            std::thread::spawn(move || watch(&shared, printer));
        }
        Ok(Self(editor))
    }

    pub fn read(&mut self, prompt: &str) -> Result<Typed, Failure> {
        match self.0.readline(&(prompt, format!("{BOLD}{prompt}{BOLD:#}"))) {
            Ok(text) => {
                // The faces of dice would only crowd the history.
                for line in text.lines().filter(|line| line.trim_start().starts_with(char::is_alphabetic)) {
                    self.0.add_history_entry(line)?;
                }
                Ok(Typed::Lines(text))
            }
            Err(ReadlineError::Interrupted) => Ok(Typed::Interrupt),
            Err(ReadlineError::Eof) => Ok(Typed::End),
            Err(error) => Err(error.into()),
        }
    }
}

impl From<ReadlineError> for Failure {
    fn from(error: ReadlineError) -> Self {
        Refusal::new(format!("The terminal cannot be read: {error}. Every command so far is saved.")).into()
    }
}

fn watch(shared: &Weak<Mutex<Sitting>>, mut printer: impl ExternalPrinter) {
    loop {
        std::thread::sleep(LOOK_FOR_NEWS);
        let (Some(sitting), mut news) = (shared.upgrade(), Printer::gathering()) else { return };
        // A fault in the file is told with the next command. Printing may wait, so the lock is let go first.
        _ = lock(&sitting).catch_up(&mut news);
        let news = news.gathered();
        if !news.is_empty() && printer.print(news).is_err() {
            return;
        }
    }
}

#[derive(Helper, Validator)]
struct Prompter {
    sitting: Weak<Mutex<Sitting>>,
}

impl Completer for Prompter {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let (Some(sitting), Some(typed)) = (self.sitting.upgrade(), line.get(..cursor)) else {
            return Ok((0, Vec::new()));
        };
        let campaign = &lock(&sitting).campaign;
        let Completion { start, mut words } = syntax::complete(campaign.table(), campaign.bestiary(), typed);
        let own = OWN_WORDS.iter().map(|(word, _)| *word).filter(|word| word.starts_with(&typed.to_lowercase()));
        words.extend(own.map(String::from));
        let finished = |word: &str| if word.ends_with(['=', ':']) || cursor < line.len() { "" } else { " " };
        let pair = |word: String| Pair { replacement: format!("{word}{}", finished(&word)), display: word };
        Ok((start, words.into_iter().map(pair).collect()))
    }
}

/// What a command takes. It is only shown: the Right key does not type it.
struct Usage(&'static str);

impl Hint for Usage {
    fn display(&self) -> &str {
        self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Prompter {
    type Hint = Usage;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Usage> {
        // Without colour it could not be told from what was typed.
        let word = line.strip_suffix(' ').filter(|word| coloured() && cursor == line.len() && !word.contains(' '))?;
        Some(Usage(syntax::spec_of(word)?.usage))
    }
}

impl Highlighter for Prompter {
    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        format!("{DIM}{hint}{DIM:#}").into()
    }
}
