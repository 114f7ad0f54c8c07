//! Who the server lets in, how much it takes, and how it starts and stops.

use serde_json::json;
use tempfile::tempdir;

use crate::common::feed;
use crate::http::Server;

const PAGES: [&str; 4] = ["/", "/camp", "/bestiary", "/players"];

#[test]
fn every_route_of_the_game_master_needs_the_token() {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &["--token", "s3;cret"]);
    let get = |path| server.send(&format!("GET {path}"), &["Authorization: Bearer s3;cret"], "").json();
    let players_key = get("/api/players")["shared"].as_str().unwrap().replace("/p/", "");
    let mut routes: Vec<_> = PAGES.iter().map(|page| format!("GET {page}")).collect();
    for (path, methods) in get("/api/openapi.json")["paths"].as_object().unwrap() {
        let methods = methods.as_object().unwrap().keys().filter(|_| !path.starts_with("/p/"));
        routes.extend(methods.map(|method| format!("{} {}", method.to_uppercase(), path.replace("{id}", "1"))));
    }
    assert!(routes.len() > 15);
    let (as_player, cookie) =
        (format!("Authorization: Bearer {players_key}"), format!("Cookie: woundbook-{}=s3", server.port));
    for route in routes {
        for header in ["Accept: */*", "Authorization: Bearer s3", "Authorization: Bearer ", &as_player, &cookie] {
            assert_eq!(server.send(&route, &[header], "").status, 401, "{route} with {header}");
        }
        assert_eq!(server.send(&format!("{route}?token=s3"), &[], "").status, 401, "{route}");
    }
}

#[test]
fn the_opened_address_leaves_a_cookie_that_outlives_a_restart() {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &[]);
    let visit = server.send(&format!("GET /camp?who=2&token={}", server.token), &["Accept: text/html"], "");
    let cookie = format!("woundbook-{}={}", server.port, server.token);
    assert_eq!(visit.status, 303);
    assert!(visit.head.contains("location: /camp?who=2\r\n"), "{}", visit.head);
    assert!(visit.head.contains(&format!("set-cookie: {cookie}; path=/; httponly; samesite=lax")));
    assert_eq!(server.send("GET /", &[&format!("Cookie: other=é; {cookie}")], "").status, 200);
    let from_afar = [&format!("Cookie: {cookie}"), "Sec-Fetch-Site: cross-site", "Accept: text/html"];
    let routes = ["GET /camp", "GET /api/export/campaign", "POST /api/demo"];
    assert_eq!(routes.map(|route| server.send(route, &from_afar, "").status), [200, 401, 401]);
    assert_eq!(Server::start(home.path(), &[]).token, server.token);
    assert_ne!(Server::start(tempdir().unwrap().path(), &[]).token, server.token);
}

#[test]
fn another_site_is_refused_even_with_the_token() {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &[]);
    let add =
        |header| server.send("POST /api/commands", &[&server.bearer(), header], r#"{"line":"add goblin"}"#).status;
    for header in
        ["Host: elsewhere.invalid", "Origin: http://elsewhere.invalid", "Origin: null", "Origin: http://127.0.0.1:1"]
    {
        assert_eq!(add(header), 403, "{header}");
    }
    assert_eq!(server.get("/api/log").json()["entries"], json!([]));
    let own = format!("Origin: http://127.0.0.1:{}", server.port);
    assert_eq!([add(&own), add("Host: localhost:8000")], [200, 200]);
}

#[test]
fn a_name_that_looks_like_markup_stays_text_under_a_strict_policy() {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &[]);
    let name = "<img src=x onerror=alert(1)>";
    server.play(&format!("add \"{name}\" level=3 hp=20\ninjure \"{name}\" broken-ribs\nprepare \"{name}\" goblin"));
    server.post("/api/campaigns", json!({ "rename": name }));
    let links = server.get("/api/players").json();
    for path in PAGES.into_iter().chain([&links["shared"], &links["players"][0]["path"]].map(|it| it.as_str().unwrap()))
    {
        let page = server.get(path);
        assert!(page.body.contains("&lt;img src=x") && !page.body.contains("<img"), "{path}");
        assert!(page.head.contains("content-security-policy: default-src 'none'") && !page.head.contains("unsafe"));
    }
    let shown = server.post("/api/commands", json!({ "line": "show", "html": true }));
    assert!(shown["html"].as_str().unwrap().contains("&lt;img src=x"));
}

#[test]
fn a_body_past_the_limit_is_refused() {
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &[]);
    let body = json!({ "line": "x".repeat(1 << 20) }).to_string();
    assert_eq!(server.send("POST /api/commands", &[&server.bearer()], &body).status, 413);
    assert_eq!(server.send("POST /p/key/questions/1", &[], &body[..5_000]).status, 413);
}

#[cfg(target_os = "linux")]
#[test]
fn a_connection_past_the_limit_is_closed_and_the_others_go_on() {
    use std::io::{Read, Write};
    let home = tempdir().unwrap();
    let server = Server::start(home.path(), &[]);
    let mut open: Vec<_> = (0..256).map(|_| server.connect()).collect();
    let [surplus, first] = [&mut server.connect(), &mut open[0]].map(|socket| {
        let mut answer = String::new();
        _ = socket.write_all(b"GET /assets/base.css HTTP/1.0\r\nHost: localhost\r\n\r\n");
        _ = socket.read_to_string(&mut answer);
        answer
    });
    assert!(surplus.is_empty() && first.contains("200 OK"), "{surplus}");
}

#[test]
fn a_port_that_is_taken_is_named() {
    let home = tempdir().unwrap();
    let first = Server::start(home.path(), &[]);
    let second = feed(home.path(), &["serve", "--no-open", "--port", &first.port.to_string()], "");
    assert_eq!(second.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&second.stderr).contains(&format!("Port {} is already in use", first.port)));
}

#[cfg(unix)]
#[test]
fn being_told_to_stop_leaves_one_file_even_with_a_page_open() {
    for signal in ["-INT", "-TERM"] {
        let (home, folder) = (tempdir().unwrap(), tempdir().unwrap());
        let file = folder.path().join("table.woundbook");
        let mut server = Server::start(home.path(), &["--campaign", file.to_str().unwrap()]);
        server.play("add goblin");
        let mut page = server.follow("/events?page=/", &[&server.bearer()]);
        page.next();
        let line = format!("kill {signal} {}", server.talk.child.id());
        std::process::Command::new("sh").args(["-c", &line]).status().unwrap();
        assert!(server.talk.child.wait().unwrap().success());
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
