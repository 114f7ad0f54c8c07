//! Keeps the files that are generated from the source current.

/// Fails if the file, named from the project's root, differs from `text`. `WOUNDBOOK_BLESS=1` rewrites it instead.
#[track_caller]
pub fn keep_current(file: &str, text: &str) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var_os("WOUNDBOOK_BLESS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    let found = std::fs::read_to_string(&path).unwrap_or_default();
    assert!(found.lines().eq(text.lines()), "{file} is out of date. Rewrite it with: WOUNDBOOK_BLESS=1 cargo test");
}

/// The same for the part of a page between `<!-- name -->` and `<!-- /name -->`.
#[track_caller]
pub fn keep_section_current(file: &str, name: &str, text: &str) {
    let page = std::fs::read_to_string(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap();
    let (start, end) = (format!("<!-- {name} -->"), format!("<!-- /{name} -->"));
    let (before, after) = (page.split_once(&start).unwrap().0, page.split_once(&end).unwrap().1);
    keep_current(file, &format!("{before}{start}\n{text}\n{end}{after}"));
}
