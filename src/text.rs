//! The one place where the bytes of a user's file become text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// A cell that starts with one of these is run by spreadsheets, unless an apostrophe comes first.
pub const FORMULA_STARTS: [char; 10] = ['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠'];

/// Reads UTF-8, UTF-16 and the Windows code pages, and drops a byte-order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // Guessing is slow, and a few pages from the first accent tell as much as a whole book.
    let sample = bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(bytes) + (1 << 16));
    encoding(&bytes[..sample], sample == bytes.len()).decode(bytes).0
}

/// The encoding of a text that starts with these bytes, unless a byte-order mark says otherwise.
pub fn encoding(start: &[u8], whole: bool) -> &'static encoding_rs::Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(start, whole);
    // A few accents in a list of invented names are little to go on, so it leans to the Western code page.
    detector.guess(Some(b"uk"), Utf8Detection::Allow)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_accent_is_enough() {
        for name in ["Naïa", "Gîm", "Ýr", "Søren", "Muñoz"] {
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
