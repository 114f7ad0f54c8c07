//! Where the site keeps a campaign, and when the user last took a copy. The installed program shows none of it.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use maud::{Markup, html};

use super::View;
use crate::store::Downloaded;
use crate::web::host::IN_BROWSER;
use crate::word::{capital, counted};

/// Entries since the last download, or since the start.
fn unsaved(view: &View) -> i64 {
    (view.log.last().map_or(0, |entry| entry.id) - view.downloaded.map_or(0, |it| it.entry)).abs()
}

fn last_download(downloaded: Option<Downloaded>, zone: TimeZone, format: &str) -> String {
    match downloaded.and_then(|it| Timestamp::from_second(it.at).ok()) {
        Some(at) => format!("last downloaded {}", at.to_zoned_datetime(zone).strftime(format)),
        None => "never downloaded".into(),
    }
}

/// On every page.
pub fn reminder(view: &View) -> Markup {
    html! { @if IN_BROWSER {
        button #kept .quiet.overdue[unsaved(view) > 0] type="button" data-open="form=storage" {
            span { "Kept in this browser" } " "
            span { (capital(&last_download(view.downloaded, TimeZone::system(), "%-d %b"))) }
        }
    } }
}

/// With the way to a copy.
pub fn summary(view: &View) -> Markup {
    html! { @if IN_BROWSER {
        p {
            b { "This campaign is kept only in this browser, on this device. " }
            (capital(&last_download(view.downloaded, TimeZone::system(), "on %-d %B %Y at %H:%M")))
            @if view.downloaded.is_some() && unsaved(view) > 0 { ", " (counted(unsaved(view), "command")) " ago" } "."
        }
        (risk())
        div.row {
            a.button.primary href="/page/campaign-file" { "Download the campaign file" }
            label.button.chooser { "Open a campaign file…" input.unseen type="file" data-campaign-file; }
        }
    } }
}

/// The site's script learns whether the browser has granted persistent storage, and its style shows one of the two.
pub fn risk() -> Markup {
    html! { @if IN_BROWSER {
        p.dim {
            span.unpromised {
                "A browser may clear a campaign that it keeps, and a private window forgets it on closing. "
            }
            span.promised { "This browser has promised to keep the campaign, but clearing site data erases it. " }
            "Download it after each evening."
        }
    } }
}

pub fn dialog(view: &View) -> Markup {
    html! {
        (summary(view))
        p.dim { "The file opens here, in another browser, and in the installed program. Nothing is sent anywhere." }
        p.dim.offline { "Woundbook is stored here too, so it starts with no network." }
        details { summary { "All files in this browser: campaigns, backups and deleted campaigns" } div #stored {} }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_download_is_in_local_time() {
        let (at, zone) = (Some(Downloaded { at: 1_700_000_000, entry: 3 }), TimeZone::fixed(jiff::tz::offset(2)));
        assert_eq!(last_download(at, zone.clone(), "%-d %b %H:%M"), "last downloaded 15 Nov 00:13");
        assert_eq!(last_download(None, zone, ""), "never downloaded");
    }
}
