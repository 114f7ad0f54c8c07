//! The second listener, as a proxy reaches it. `tests/browser/proxy.test.js` puts a real one before it.

use std::io::Read;

use serde_json::json;
use tempfile::{TempDir, tempdir};

use crate::common::{feed, text};
use crate::http::{Client, Server};

/// With Ada's link and Bo's.
fn table() -> (Server, Client, [String; 2], TempDir) {
    let home = tempdir().unwrap();
    let (server, proxy) = Server::start_for_proxy(home.path());
    server.play("add Ada level=5 hp=60\nadd Bo level=5 hp=40");
    let links = server.get("/api/players").json();
    let paths = [0, 1].map(|place| links["players"][place]["path"].as_str().unwrap().to_owned());
    (server, proxy, paths, home)
}

#[test]
fn nothing_of_the_game_masters_is_behind_it_with_or_without_the_token() {
    let (server, proxy, [ada, _], _home) = table();
    let pages =
        "/ /camp /log /players /rules /files /page/forecast /page/campaign-file /assets/screen.js /assets/table.css";
    let mut routes: Vec<_> = pages.split(' ').map(|page| format!("GET {page}")).collect();
    routes.extend(["POST /page/press".into(), format!("GET {ada}/../../api/state")]);
    for (path, methods) in server.get("/api/openapi.json").json()["paths"].as_object().unwrap() {
        let methods = methods.as_object().unwrap().keys().filter(|_| !path.starts_with("/p/"));
        routes.extend(methods.map(|method| format!("{} {}", method.to_uppercase(), path.replace("{id}", "1"))));
    }
    assert!(routes.len() > 30);
    let cookie = |port| format!("Cookie: woundbook-{port}={}", server.token);
    for route in routes {
        for header in ["Accept: text/html", &server.bearer(), &cookie(server.port), &cookie(proxy.port)] {
            let answer = proxy.send(&format!("{route}?token={}", server.token), &[header], "");
            assert_eq!((answer.status, answer.head.contains("set-cookie")), (404, false), "{route} with {header}");
        }
    }
}

#[test]
fn a_players_page_has_all_its_assets_there_and_its_updates_are_marked_for_no_buffering() {
    let (server, proxy, [ada, _], _home) = table();
    let page = proxy.send(&format!("GET {ada}"), &["Host: table.example"], "").body;
    let assets: Vec<_> = page.split('"').filter(|part| part.starts_with("/assets/")).collect();
    assert!(assets.len() > 3, "{page}");
    for asset in assets {
        assert_eq!(proxy.send(&format!("GET {asset}"), &[], "").status, 200, "{asset}");
    }
    let head = proxy.send(&format!("HEAD {ada}/events"), &[], "").head;
    assert!(head.contains("x-accel-buffering: no") && head.contains("no-transform"), "{head}");
    assert_eq!(server.get("/api/players").json()["origins"], json!(["https://table.example"]));
    assert!(server.get("/players").body.contains(&format!("https://table.example{ada}")));
}

#[test]
fn the_public_name_is_known_to_that_listener_alone() {
    let (server, proxy, [ada, _], _home) = table();
    let status = |client: &Client, header| client.send(&format!("GET {ada}/state"), &[header], "").status;
    for header in ["Host: table.example", "Host: Table.Example:443", "Origin: https://table.example"] {
        assert_eq!([status(&proxy, header), status(&server, header)], [200, 403], "{header}");
    }
    for header in ["Host: elsewhere.invalid", "Origin: https://elsewhere.invalid", "Origin: http://table.example"] {
        assert_eq!(status(&proxy, header), 403, "{header}");
    }
}

#[test]
fn a_link_that_sends_too_much_is_held_back_and_no_other() {
    let (_server, proxy, [ada, bo], _home) = table();
    let status = |link: &str| proxy.send(&format!("GET {link}/state"), &[], "").status;
    let taken = (0..20_000).take_while(|_| status(&ada) == 200).count();
    assert!((200..20_000).contains(&taken), "{taken}");
    assert_eq!(status(&bo), 200);
}

#[test]
fn wrong_keys_and_idle_connections_lock_nobody_out() {
    let (server, proxy, [ada, bo], _home) = table();
    let mut page = proxy.follow(&format!("{ada}/events"), &[]);
    page.next();
    for guess in 0..500 {
        assert_eq!(proxy.send(&format!("GET /p/{guess:032x}/events"), &[], "").status, 404);
    }
    let mut idle: Vec<_> = (0..300).map(|_| proxy.connect()).collect();
    assert_eq!(proxy.send(&format!("GET {bo}/state"), &[], "").status, 200);
    assert_eq!(idle[0].read(&mut [0]).unwrap_or(0), 0);
    server.play("hit Ada 7");
    assert!(page.next().unwrap().contains("Ada takes 7"));
}

#[test]
fn a_further_page_on_one_link_ends_its_oldest() {
    let (server, proxy, [ada, bo], _home) = table();
    let open = |link: &String| {
        let mut page = proxy.follow(&format!("{link}/events"), &[]);
        page.next();
        page
    };
    let mut pages: Vec<_> = [&bo].into_iter().chain([&ada; 7]).map(open).collect();
    server.play("hit Ada 7");
    let updated: Vec<_> = pages.iter_mut().map(|page| page.next().is_some()).collect();
    assert_eq!(updated, [true, false, true, true, true, true, true, true]);
}

#[test]
fn a_mistake_in_the_flags_is_named() {
    let home = tempdir().unwrap();
    let taken = Server::start(home.path(), &[]);
    let url = "--public-url https://table.example";
    for (flags, cause) in [
        (url.to_owned(), "--players-port"),
        ("--players-port 0".into(), "--public-url"),
        ("--public-url table.example --players-port 0".into(), "https://"),
        (format!("{url} --players-port {0} --port {0}", taken.port), "a port of its own"),
        (format!("{url} --players-port {}", taken.port), "already in use"),
    ] {
        let args: Vec<_> = ["serve", "--no-open"].into_iter().chain(flags.split(' ')).collect();
        let output = feed(home.path(), &args, "");
        assert!(!output.status.success() && text(&output.stderr).contains(cause), "{flags}: {}", text(&output.stderr));
    }
}
