//! Runs every `console` block of the README and the manual, each page in a folder of its own.
//!
//! - `$ woundbook ...` must print what follows, errors included. `[..]` and a line of `...` match anything.
//! - `$ cat FILE` makes that file from what follows, or checks it if an earlier command wrote it.
//! - After `play` or `demo`, what follows each prompt is typed, and a block with no `$` goes on with the sitting.
//!
//! `WOUNDBOOK_BLESS=1 cargo test manual` rewrites the output that differs.

use std::io::{Read, Write};
use std::ops::Range;
use std::path::Path;
use std::process::Stdio;

use regex::Regex;

use crate::common::woundbook;

/// A command, and the page's lines that show its output, block by block.
struct Example {
    command: String,
    pieces: Vec<Range<usize>>,
}

fn examples(page: &[String]) -> Vec<Example> {
    let (mut found, mut inside) = (Vec::<Example>::new(), false);
    for (at, line) in page.iter().enumerate() {
        if line.starts_with("```") {
            inside = line == "```console";
        } else if let Some(command) = line.strip_prefix("$ ").filter(|_| inside) {
            found.push(Example { command: command.into(), pieces: std::iter::once(at + 1..at + 1).collect() });
        } else if inside {
            let pieces = &mut found.last_mut().expect("a page's first console block starts with $").pieces;
            match pieces.last_mut() {
                Some(piece) if piece.end == at => piece.end += 1,
                _ => pieces.push(at..at + 1),
            }
        }
    }
    found
}

fn printed(folder: &Path, args: &[String], typed: String) -> String {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut command = woundbook(folder);
    // A relative folder that reads like the usual one, so that the pages can show it.
    command.args(args).env("WOUNDBOOK_HOME", "~/.local/share/woundbook").env("COLUMNS", "100");
    let mut child = command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    drop(command);
    child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let mut output = String::new();
    reader.read_to_string(&mut output).unwrap();
    assert!(matches!(child.wait().unwrap().code(), Some(0..=2)), "{args:?} crashed:\n{output}");
    output
}

/// What each piece of the example really shows.
fn outcome(folder: &Path, page: &[String], example: &Example) -> Vec<String> {
    let words = shlex::split(&example.command).expect("the quotes are closed");
    let shown = |piece: &Range<usize>| page[piece.clone()].iter().flat_map(|line| [line, "\n"]).collect::<String>();
    match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["cat", file] => {
            if !folder.join(file).exists() {
                std::fs::write(folder.join(file), shown(&example.pieces[0])).unwrap();
            }
            vec![std::fs::read_to_string(folder.join(file)).unwrap()]
        }
        ["woundbook", "play" | "demo", ..] => {
            let prompt =
                Regex::new(r"(?m)^(?:Round \d+[^>\n]*|(?:face|both faces|sum)[a-z =]*)?>(?: |$)(.*)$").unwrap();
            let whole: String = example.pieces.iter().map(shown).collect();
            let output =
                printed(folder, &words[1..], prompt.captures_iter(&whole).map(|it| format!("{}\n", &it[1])).collect());
            // A block ends where the first prompt of the next one begins.
            let mut prompts = prompt.find_iter(&output).map(|it| it.start()).peekable();
            let mut start = 0;
            let cut = |piece: &Range<usize>| {
                prompt.find_iter(&shown(piece)).for_each(|_| _ = prompts.next());
                let end = prompts.peek().copied().unwrap_or(output.len());
                output[std::mem::replace(&mut start, end)..end].to_owned()
            };
            example.pieces.iter().map(cut).collect()
        }
        ["woundbook", .., ">", file] => {
            std::fs::write(folder.join(file), printed(folder, &words[1..words.len() - 2], String::new())).unwrap();
            vec![String::new()]
        }
        ["woundbook", ..] => vec![printed(folder, &words[1..], String::new())],
        _ => panic!("cannot run `{}`: put it in an sh block", example.command),
    }
}

/// Returns how many commands ran, and what differed.
fn check(path: &Path) -> (usize, Vec<String>) {
    let mut page: Vec<String> = std::fs::read_to_string(path).unwrap().lines().map(String::from).collect();
    let (folder, examples) = (tempfile::tempdir().unwrap(), examples(&page));
    let (mut faults, mut mended) = (Vec::new(), Vec::new());
    for example in &examples {
        for (piece, actual) in example.pieces.iter().zip(outcome(folder.path(), &page, example)) {
            let expected = page[piece.clone()].join("\n");
            let compared = snapbox::Assert::new().try_eq(None, actual.trim_end().into(), expected.trim_end().into());
            if let Err(difference) = compared {
                faults.push(format!("{}:{}: {}\n{difference}", path.display(), piece.start, example.command));
                mended.push((piece.clone(), actual));
            }
        }
    }
    if !mended.is_empty() && std::env::var_os("WOUNDBOOK_BLESS").is_some() {
        for (piece, actual) in mended.into_iter().rev() {
            page.splice(piece, actual.lines().map(String::from));
        }
        std::fs::write(path, page.join("\n") + "\n").unwrap();
        faults.clear();
    }
    (examples.len(), faults)
}

#[test]
fn every_transcript_is_what_the_program_prints() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = [root, &root.join("docs")].map(|folder| folder.read_dir().unwrap()).into_iter().flatten();
    let pages = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "md"));
    let (counts, faults): (Vec<_>, Vec<_>) = pages.map(|path| check(&path)).unzip();
    assert!(counts.iter().sum::<usize>() > 0, "no transcript was found");
    assert!(faults.concat().is_empty(), "{}", faults.concat().join("\n"));
}
