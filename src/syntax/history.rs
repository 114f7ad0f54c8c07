//! The commands about the log.

use super::args::Args;
use super::tokens::{Item, Tokens};
use crate::command::{Correction, Edit, Request, Verb};
use crate::dice::Given;
use crate::refusal::Refusal;
use crate::word::quoted;

pub fn log(args: &mut Args) -> Result<Request, Refusal> {
    let count = args.item_if(|_| true).map_or(Ok(10), |item| item.number("The number of commands", 1..=100_000))?;
    Ok(Request::Log { count: count as usize })
}

pub fn amend(args: &mut Args) -> Result<Request, Refusal> {
    let words = Some(args.remainder()).filter(|words| !words.is_empty());
    Ok(Request::Amend { words: words.ok_or_else(|| args.missing("the words to add to the last command"))? })
}

pub fn succeed(args: &mut Args) -> Result<Request, Refusal> {
    let name = args.phrase(|_| false).ok_or_else(|| args.missing("a creature's name"))?;
    Ok(Request::Amend { words: format!("pass={}", quoted(&name.text)) })
}

fn entry(args: &mut Args) -> Result<(i64, Item), Refusal> {
    let item = args.item("the number of an entry, as log shows it")?;
    let number = item.text.trim_end_matches(['.', ':']).parse::<u32>().ok().filter(|&number| number > 0);
    let fault = || args.misuse("Give the entry's number first, as log shows it.").at(item.span.clone());
    Ok((number.ok_or_else(fault)?.into(), item))
}

pub fn correct(args: &mut Args) -> Result<Request, Refusal> {
    let (entry, number) = entry(args)?;
    if args.len() == 0 {
        return Err(args.missing("a command after the number"));
    }
    let lines = vec![args.line_after(&number)];
    let edit = if args.spec.verb == Verb::Insert { Edit::Insert(lines) } else { Edit::Replace(lines) };
    Ok(Request::Correct(Correction { entry, edit }))
}

pub fn retract(args: &mut Args, dice: Vec<Given>) -> Result<Request, Refusal> {
    Ok(Request::Correct(Correction { entry: entry(args)?.0, edit: Edit::Retract(dice) }))
}

/// The line without its dice and its comment, and with further words.
pub fn amended(line: &str, words: &str) -> String {
    let end = Tokens::read(line).ok().and_then(|tokens| Some(tokens.words.last()?.span.end));
    format!("{} {words}", &line[..end.unwrap_or(0)]).trim().to_owned()
}
