//! A module uses only those before it, and no files import each other in a circle; see docs/architecture.md.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use itertools::Itertools;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// From the ground up. Each may use only those before it.
const ORDER: &[&str] = &[
    "limits", "word", "refusal", "dice", "basics", "feature", "sheet", "pack", "creature", "rules", "bestiary", "odds",
    "downtime", "narrate", "rulebook", "command", "syntax", "execute", "tracker", "simulate", "game", "text", "store",
    "import", "export", "web", "cli",
];

/// A path from the crate's root.
type Name = Vec<String>;

/// Each module outside the tests, with every path that it names.
#[derive(Default)]
struct Modules(BTreeMap<Name, BTreeSet<Name>>);

/// Tokens rather than a syntax tree, since paths inside macros count too.
fn tokens_outside_tests(stream: TokenStream) -> Vec<TokenTree> {
    let (mut tokens, mut kept) = (stream.into_iter(), Vec::new());
    while let Some(token) = tokens.next() {
        if is_group(&token, Delimiter::Bracket) && token.to_string().replace(' ', "") == "[cfg(test)]" {
            tokens.find(|end| is_group(end, Delimiter::Brace) || end.to_string() == ";");
        } else {
            kept.push(token);
        }
    }
    kept
}

fn is_group(token: &TokenTree, delimiter: Delimiter) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == delimiter)
}

fn after_colons(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let [TokenTree::Punct(one), TokenTree::Punct(two), rest @ ..] = tokens else { return None };
    ([one.as_char(), two.as_char()] == [':'; 2]).then_some(rest)
}

/// The paths that these tokens start with: one, or one for each member of a group.
fn paths(mut start: Name, tokens: &[TokenTree]) -> Vec<Name> {
    match tokens {
        [TokenTree::Ident(word), rest @ ..] => {
            match &word.to_string()[..] {
                "crate" => start.clear(),
                "super" => drop(start.pop()),
                "self" => {}
                word => start.push(word.into()),
            }
            after_colons(rest).map_or(vec![start.clone()], |rest| paths(start, rest))
        }
        [TokenTree::Group(group), ..] if group.delimiter() == Delimiter::Brace => {
            let members = group.stream().into_iter().collect_vec();
            let members = members.split(|token| token.to_string() == ",").filter(|member| !member.is_empty());
            members.flat_map(|member| paths(start.clone(), member)).collect()
        }
        _ => vec![start],
    }
}

/// Paths into other crates come out as paths below `module`, where they do no harm.
fn named(module: &Name, stream: TokenStream) -> Vec<Name> {
    let tokens = tokens_outside_tests(stream);
    let at = |place: usize| match &tokens[place] {
        TokenTree::Group(group) => named(module, group.stream()),
        _ if after_colons(&tokens[place.saturating_sub(2)..place]).is_some() => Vec::new(),
        TokenTree::Ident(_) if after_colons(&tokens[place + 1..]).is_some() => paths(module.clone(), &tokens[place..]),
        _ => Vec::new(),
    };
    (0..tokens.len()).flat_map(at).collect()
}

impl Modules {
    fn of_this_crate() -> Self {
        let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        Self::read(&|name| {
            let files = [format!("{name}.rs"), format!("{name}/mod.rs")];
            files.iter().find_map(|file| std::fs::read_to_string(src.join(file)).ok()).expect(name)
        })
    }

    /// `source` gives the text of `lib`, or of a module such as `store/file`.
    fn read(source: &dyn Fn(&str) -> String) -> Self {
        let (mut modules, mut unread) = (Self::default(), vec![Name::new()]);
        while let Some(module) = unread.pop() {
            let file = if module.is_empty() { "lib".into() } else { module.join("/") };
            let stream: TokenStream = source(&file).parse().unwrap();
            let words = tokens_outside_tests(stream.clone()).into_iter().map(|token| token.to_string());
            let declared = words.tuple_windows().filter(|(keyword, _, end)| keyword == "mod" && end == ";");
            unread.extend(declared.map(|(_, child, _)| [&module[..], &[child]].concat()));
            modules.0.insert(module.clone(), named(&module, stream).into_iter().collect());
        }
        modules
    }

    /// Each pair of modules with one parent, of which the first or a part of it names the second.
    fn uses(&self) -> BTreeSet<(Name, Name)> {
        let siblings = |user: &Name, path: &Name| {
            let depth = user.iter().zip(path).position(|(one, other)| one != other)?;
            self.0.contains_key(&path[..=depth]).then(|| (user[..=depth].to_vec(), path[..=depth].to_vec()))
        };
        self.0.iter().flat_map(|(user, paths)| paths.iter().filter_map(move |path| siblings(user, path))).collect()
    }

    fn against_the_order(&self, order: &[&str]) -> Vec<String> {
        let floor = |module: &Name| order.iter().position(|listed| module[..] == [*listed]);
        let unlisted = self.0.keys().filter(|module| module.len() == 1 && floor(module).is_none());
        let upwards = self.uses().into_iter().filter(|(user, used)| floor(user).is_some() && floor(user) < floor(used));
        let unlisted = unlisted.map(|module| format!("{} is on no floor", module[0]));
        unlisted.chain(upwards.map(|(user, used)| format!("{} uses {}", user[0], used[0]))).collect()
    }

    /// The imports that lie on a circle.
    fn circles(&self) -> Vec<String> {
        let uses = self.uses();
        let leads_back = |(user, used): &&(Name, Name)| {
            let (mut reached, mut next) = (BTreeSet::new(), vec![used]);
            while let Some(module) = next.pop() {
                next.extend(uses.iter().filter(|(from, to)| from == module && reached.insert(to)).map(|(_, to)| to));
            }
            reached.contains(user)
        };
        uses.iter()
            .filter(leads_back)
            .map(|(user, used)| format!("{} uses {}", user.join("/"), used.join("/")))
            .collect()
    }
}

#[test]
fn no_module_reaches_upwards() {
    let faults = Modules::of_this_crate().against_the_order(ORDER);
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let faults = Modules::of_this_crate().circles();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_way_to_name_a_module_is_seen() {
    let with = |low: &str| {
        Modules::read(&|name| match name {
            "lib" => "mod low; pub mod high; #[cfg(test)] mod tests;".into(),
            "low" => low.into(),
            _ => "use crate::low::Thing;".into(),
        })
    };
    for low in [
        "use crate::high;",
        "use crate::{low::A, high::{self, B}};",
        "use super::{{high::*}};",
        "fn f() { crate::high::g::<u8>() }",
        "fn f() { println!(\"{}\", super::high::C) }",
    ] {
        assert_eq!(with(low).against_the_order(&["low", "high"]), ["low uses high"], "{low}");
        assert_eq!(with(low).circles(), ["high uses low", "low uses high"], "{low}");
    }
    let harmless = with("// crate::high\n#[cfg(test)] mod tests { use crate::high; }");
    assert_eq!(harmless.against_the_order(&["low"]), ["high is on no floor"]);
    assert!(harmless.circles().is_empty());
}
