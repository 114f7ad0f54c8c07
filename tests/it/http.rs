//! A running server on loopback, and just enough of an HTTP client to talk to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::{SEEDED, Talk, woundbook};

pub struct Server {
    pub talk: Talk,
    pub token: String,
    pub client: Client,
}

/// Of one listener.
pub struct Client {
    pub port: u16,
}

impl std::ops::Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

pub struct Response {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: String,
}

impl Response {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("{} is not JSON: {}", self.status, self.body))
    }
}

impl Server {
    pub fn start(home: &Path, args: &[&str]) -> Self {
        let mut talk = Talk::start(woundbook(home).args(["serve", "--no-open", "--port", "0"]).args(SEEDED).args(args));
        let line = talk.line();
        let (port, token) = line.trim_end().split_once("http://127.0.0.1:").unwrap().1.split_once("/?token=").unwrap();
        Self { talk, client: Client { port: port.parse().unwrap() }, token: token.into() }
    }

    /// With a second listener for `https://table.example`, and the way to send it requests as a proxy would.
    pub fn start_for_proxy(home: &Path) -> (Self, Client) {
        let mut server = Self::start(home, &["--public-url", "https://table.example", "--players-port", "0"]);
        let port = server.talk.line().trim_end().rsplit_once(':').unwrap().1.parse().unwrap();
        (server, Client { port })
    }

    pub fn bearer(&self) -> String {
        format!("Authorization: Bearer {}", self.token)
    }

    pub fn get(&self, path: &str) -> Response {
        self.send(&format!("GET {path}"), &[&self.bearer()], "")
    }

    pub fn post(&self, path: &str, body: Value) -> Value {
        self.send(&format!("POST {path}"), &[&self.bearer()], &body.to_string()).json()
    }

    pub fn command(&self, line: &str) -> Value {
        self.post("/api/commands", json!({ "line": line }))
    }

    /// Each line must be accepted.
    pub fn play(&self, script: &str) {
        for line in script.lines() {
            let reply = self.command(line);
            assert_eq!(reply["ok"], true, "{line}: {reply}");
        }
    }

    /// The question that this line leads to with real dice.
    pub fn ask(&self, line: &str) -> i64 {
        let reply = self.post("/api/commands", json!({ "line": line, "dice": "table" }));
        reply["question"]["id"].as_i64().unwrap_or_else(|| panic!("{line} asks nothing: {reply}"))
    }

    pub fn creature(&self, name: &str) -> Value {
        self.command(&format!("show {name}"))["creature"].take()
    }
}

impl Client {
    pub fn connect(&self) -> TcpStream {
        let socket = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        socket
    }

    /// HTTP/1.0, so that no answer comes in chunks.
    fn open(&self, request: &str, headers: &[&str], body: &str) -> TcpStream {
        let host = format!("Host: 127.0.0.1:{}", self.port);
        let host = headers.iter().all(|header| !header.starts_with("Host:")).then_some(&*host);
        let headers: String = headers.iter().copied().chain(host).flat_map(|header| [header, "\r\n"]).collect();
        let mut socket = self.connect();
        // A body that is too large is refused before it has all been sent.
        _ = socket.write_all(
            format!("{request} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes(),
        );
        socket
    }

    /// `request` is a method and a path.
    pub fn send(&self, request: &str, headers: &[&str], body: &str) -> Response {
        let mut bytes = Vec::new();
        _ = self.open(request, headers, body).read_to_end(&mut bytes);
        let text = String::from_utf8(bytes).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Response { status: head[9..12].parse().unwrap(), head: head.to_lowercase(), body: body.into() }
    }

    /// The text of each `live` event.
    pub fn follow(&self, path: &str, headers: &[&str]) -> impl Iterator<Item = String> + use<> {
        let mut lines = BufReader::new(self.open(&format!("GET {path}"), headers, "")).lines().map(Result::unwrap);
        let mut block = move || Some(lines.by_ref().take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"));
        assert!(block().unwrap().contains("text/event-stream"));
        // Three signs of life with no news mean that none is coming.
        std::iter::from_fn(move || (0..3).map_while(|_| block()).find(|event| event.contains("event: live")))
    }
}
