//! What surrounds every page of the game master's: navigation, questions, the log and the command bar.

use maud::{DOCTYPE, Markup, html};

use super::cards::{QuestionCard, WaitingCommand};
use super::controls::sends;
use super::requests::request_card;
use super::{ASSETS, PAGES, View, forms, log, pad, storage};
use crate::command::{Command, Request};
use crate::narrate::date;
use crate::tracker::Pending;
use crate::web::audience::Audience;
use crate::web::seen::{Seen, campaign_id};

/// A document with the look and the script. The script keeps it fresh from the stream at `events`.
pub fn document(audience: Audience, title: &str, events: &str, class: &str, body: Markup) -> Markup {
    let is_players = audience == Audience::Player;
    let assets = ASSETS.iter().filter(|asset| !is_players || asset.audience == Audience::Player);
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="dark light";
                title { (title) }
                link rel="icon" href="/assets/icon.svg";
                @for sheet in assets.filter(|asset| asset.path.ends_with(".css")) {
                    link rel="stylesheet" href=(sheet.path);
                }
                script type="module" src=(if is_players { "/assets/player.js" } else { "/assets/screen.js" }) {}
            }
            body class=(class) data-events=(events) {
                (body)
                div.notices {
                    p #lost .notice role="status" hidden { "The connection to Woundbook is lost. Trying again…" }
                    p #notice .notice role="alert" hidden {}
                }
                p #spoken .unseen role="status" {}
            }
        }
    }
}

/// The whole document around a page's `content`.
pub fn page(view: &View, content: Markup) -> Markup {
    let body = html! { (questions(view)) main tabindex="-1" { (content) } (log::region(view)) (command_bar(view)) };
    frame(view, "screen", status(view), body)
}

/// The same for a page that is turned towards the players, and so has no log, card or round.
pub fn page_to_show(view: &View, content: Markup) -> Markup {
    frame(view, "screen shown", bare_status(view, None, html! {}), html! { main tabindex="-1" { (content) } })
}

/// The live regions of such a page's frame.
pub fn live_to_show(view: &View) -> Markup {
    html! { (bare_status(view, None, html! {})) (forms::region(view)) }
}

fn frame(view: &View, class: &str, status: Markup, body: Markup) -> Markup {
    let name = PAGES.iter().find(|page| page.path == view.path).map_or("Woundbook", |page| page.title);
    let body = html! {
        header.top {
            h1 { a href="/" { "Woundbook" } span.unseen { ": " (name) } }
            nav aria-label="Pages" { @for page in PAGES {
                a href=(page.path) aria-current=[(page.path == view.path).then_some("page")] { (page.title) }
            } }
            (status)
        }
        (body)
        (forms::region(view))
        (pad::dock())
        dialog #shown aria-label="The answer to a command" {
            button.close type="button" data-close aria-label="Close" { "×" }
            div #shown-text .stack tabindex="0" autofocus {}
        }
    };
    let (title, events) = (format!("{name} · {} · Woundbook", view.campaign), format!("/events?page={}", view.path));
    document(Audience::GameMaster, &title, &events, class, body)
}

/// The live regions that every page has. A page's `live` starts with these.
pub fn live(view: &View) -> Markup {
    html! { (status(view)) (questions(view)) (log::region(view)) (forms::region(view)) (storage::reminder(view)) }
}

fn bare_status(view: &View, last_line: Option<&String>, more: Markup) -> Markup {
    let seen = serde_json::json!(Seen::new(view.table, view.log, view.pending));
    html! {
        div #status data-revision=(view.revision) data-campaign=(campaign_id(view.file)) data-seen=(seen) data-last-line=[last_line] {
            button.quiet.campaign type="button" data-open="form=campaign" title="Campaigns and dice" { (view.campaign) }
            (more)
        }
    }
}

fn status(view: &View) -> Markup {
    let (scene, last_line) = (&view.table.scene, view.log.last().map(|entry| &entry.line));
    let undoes = view.pending.last().map(|waiting| &waiting.line).or(last_line);
    let buttons = html! {
        button.quiet type="button" data-open="form=time" title="Let time pass, or set the clock" {
            @if let Some(fight) = &scene.fight { b { "Round " (fight.round) } span.between { " · " } }
            span.date { (date(scene, scene.clock)) }
        }
        // All three are always there, so that none takes another's place under the pointer.
        button #undo type="button" data-request=(sends(Request::Undo)) data-key="z" data-repeats disabled[undoes.is_none()]
            title=[undoes.map(|line| format!("Undo: {line}"))] { "Undo " kbd { "Z" } }
        button #redo type="button" data-request=(sends(Request::Redo)) data-key="Z" data-repeats disabled[view.undone.is_none()]
            title=[view.undone.map(|entry| format!("Redo: {}", entry.line))] { "Redo" }
        @if scene.fight.is_some() {
            button #onward .primary type="button" data-request=(sends(Command::Next)) data-key="n" data-repeats {
                "Next turn " kbd { "N" }
            }
        } @else {
            button #onward .primary type="button" data-open="form=fight" data-key="n"
                disabled[view.table.living().next().is_none()] { "Start a fight " kbd { "N" } }
        }
    };
    bare_status(view, last_line, buttons)
}

fn questions(view: &View) -> Markup {
    let card = |pending: &Pending| {
        let awaited = pending.dice().filter_map(|die| Some(&*view.table.get(die.prompt.player?)?.name)).collect();
        let command = Some(WaitingCommand { line: &pending.line, so_far: &pending.prompt.so_far, awaited });
        QuestionCard { id: pending.id, prompt: &pending.prompt, url: format!("/api/questions/{}", pending.id), command }
            .draw()
    };
    html! {
        section #questions aria-labelledby="questions-title" hidden[view.pending.is_empty() && view.requests.is_empty()] {
            h2 #questions-title .unseen { "Dice to roll, and requests" }
            @for (place, request) in view.requests.iter().enumerate() { (request_card(view, request, place == 0)) }
            @for pending in view.pending.iter().rev() { (card(pending)) }
        }
    }
}

fn command_bar(view: &View) -> Markup {
    html! {
        footer.command {
            ul #completions role="listbox" aria-label="Completions" hidden {}
            p #preview {}
            form #command-form .row {
                div.typed {
                    span #ghost aria-hidden="true" {}
                    input #command role="combobox" aria-label="Command" aria-controls="completions"
                        aria-expanded="false" aria-autocomplete="both" aria-describedby="preview" data-key="/"
                        placeholder="Press / and type a command, such as: hit ogre 14 slashing" data-touch-placeholder="Or type a command"
                        autocomplete="off" autocapitalize="off" spellcheck="false" enterkeyhint="send";
                }
                (storage::reminder(view))
                button type="button" data-open="form=keys" data-key="?" { "Keys " kbd { "?" } }
            }
        }
    }
}
