//! A script, read a line at a time so that another program can converse with us.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use crate::limits;
use crate::refusal::Refusal;
use crate::text;
use crate::word::plain;

/// The encoding is told from the first read, so a file's is large.
const FIRST_READ: usize = 256 << 10;

pub struct Script {
    name: String,
    input: BufReader<Box<dyn Read>>,
    decoder: Option<encoding_rs::Decoder>,
    /// Decoded text, of which the first `taken` bytes are used up.
    text: String,
    taken: usize,
    after_return: bool,
    ended: bool,
    number: usize,
    unread: Option<String>,
}

impl Script {
    /// A file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self, Refusal> {
        if path == Path::new("-") {
            return Ok(Self::stdin());
        }
        let name = plain(&path.display().to_string());
        let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
        Ok(Self::over(name, Box::new(file)))
    }

    pub fn stdin() -> Self {
        Self::over(String::new(), Box::new(std::io::stdin()))
    }

    fn over(name: String, input: Box<dyn Read>) -> Self {
        let (input, text) = (BufReader::with_capacity(FIRST_READ, input), String::new());
        Self { name, input, decoder: None, text, taken: 0, after_return: false, ended: false, number: 0, unread: None }
    }

    pub fn is_stdin(&self) -> bool {
        self.name.is_empty()
    }

    /// Of the last line read, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// `party.txt, line 3`, for the last line read.
    pub fn place(&self) -> String {
        if self.is_stdin() { format!("Line {}", self.number) } else { format!("{}, line {}", self.name, self.number) }
    }

    /// Puts the last line back.
    pub fn unread(&mut self, line: String) {
        self.unread = Some(line);
        self.number -= 1;
    }

    /// A line past the limit is cut just past it, so that it is refused and never held whole.
    pub fn next_line(&mut self) -> Result<Option<String>, Refusal> {
        let line = if self.unread.is_some() { self.unread.take() } else { self.read_line()? };
        self.number += usize::from(line.is_some());
        Ok(line)
    }

    fn read_line(&mut self) -> Result<Option<String>, Refusal> {
        let mut line = String::new();
        loop {
            if self.taken == self.text.len() {
                if self.ended {
                    return Ok(Some(line).filter(|line| !line.is_empty()));
                }
                self.fill()?;
                continue;
            }
            if std::mem::take(&mut self.after_return) && self.text[self.taken..].starts_with('\n') {
                self.taken += 1;
            }
            let rest = &self.text[self.taken..];
            let end = rest.find(['\n', '\r']);
            if line.len() <= limits::LINE {
                line.push_str(&rest[..end.unwrap_or(rest.len())]);
            }
            self.after_return = end.is_some_and(|end| rest[end..].starts_with('\r'));
            self.taken += end.map_or(rest.len(), |end| end + 1);
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }

    fn fill(&mut self) -> Result<(), Refusal> {
        let bytes = self.input.fill_buf().map_err(|error| unreadable(&self.name, &error))?;
        let decoder = self.decoder.get_or_insert_with(|| text::encoding(bytes).new_decoder());
        (self.ended, self.taken) = (bytes.is_empty(), 0);
        self.text.clear();
        self.text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        let (_, read, _) = decoder.decode_to_string(bytes, &mut self.text, self.ended);
        self.input.consume(read);
        Ok(())
    }
}

fn unreadable(name: &str, error: &std::io::Error) -> Refusal {
    let name = if name.is_empty() { "from standard input" } else { name };
    Refusal::new(format!("The script {name} cannot be read: {error}. Name a text file, or - for standard input."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(input: impl Read + 'static) -> Vec<String> {
        let mut script = Script::over(String::new(), Box::new(input));
        std::iter::from_fn(|| script.next_line().unwrap()).collect()
    }

    #[test]
    fn any_line_ending_ends_one_line_even_across_reads() {
        assert_eq!(lines(b"a\r".chain(&b"\nb\r\rc\n\nd"[..])), ["a", "b", "", "c", "", "d"]);
    }

    #[test]
    fn a_letter_may_be_split_across_reads() {
        assert_eq!(lines(b"Zo\xc3".chain(&b"\xab\n"[..])), ["Zoë"]);
    }

    #[test]
    fn an_endless_line_is_cut_and_the_next_is_whole() {
        let read = lines(std::io::repeat(b'x').take(20 * FIRST_READ as u64).chain(&b"\nnext\n"[..]));
        assert!((limits::LINE + 1..=limits::LINE + FIRST_READ).contains(&read[0].len()));
        assert_eq!(read[1..], ["next"]);
    }
}
