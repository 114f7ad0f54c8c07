//! The one place where the bytes of a user's file become text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// A cell that starts with one of these is run by spreadsheets, unless an apostrophe comes first.
pub const FORMULA_STARTS: [char; 10] = ['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠'];

/// Reads UTF-8, UTF-16 and Windows-1252, and drops a byte-order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }.decode(bytes).0
}

/// The same choice for a stream, whose first bytes may end in the middle of a letter.
pub fn encoding(start: &[u8]) -> &'static Encoding {
    if str::from_utf8(start).is_err_and(|error| error.error_len().is_some()) { WINDOWS_1252 } else { UTF_8 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_accent_is_enough() {
        for name in ["Naïa", "Gîm", "Ýr", "Søren", "Muñoz", "Zoë"] {
            assert_eq!(decode(&encoding_rs::WINDOWS_1252.encode(name).0), name);
        }
    }

    #[test]
    fn text_is_the_same_however_windows_saved_it() {
        let text = "add Zoë level=3\nadd \"Renée d’Arc\" level=2";
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let marked = format!("\u{feff}{text}");
        for bytes in [text.as_bytes(), marked.as_bytes(), &utf16, &encoding_rs::WINDOWS_1252.encode(text).0] {
            assert_eq!(decode(bytes), text);
        }
    }
}
