"""The time from a command to every open page, with 50 creatures and 20 acting phones, against a bare SQLite commit.

    python3 benches/server.py [PROGRAM]

With no PROGRAM it builds a release. It needs Linux for the memory figure, and uses loopback alone.
"""

import http.client
import itertools
import json
import os
import selectors
import socket
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PLAYERS, MONSTERS, COMMANDS, WARM_UP = 20, 30, 1000, 50
TOKEN = "benchmark"
GAME_MASTER = "/events?page=/"


class Post(NamedTuple):
    path: str
    body: object
    # The pages that it changes. With none, it changes all.
    pages: tuple[str, ...] = ()


class Table:
    """The game master's connection, and every open page's stream."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.api = http.client.HTTPConnection("127.0.0.1", port)
        self.pages = selectors.DefaultSelector()

    def ask(self, method: str, path: str, body: object = None) -> Any:
        text = None if body is None else json.dumps(body).encode()
        self.api.request(method, path, text, {"Authorization": f"Bearer {TOKEN}"})
        reply = json.load(self.api.getresponse())
        if not reply["ok"]:
            sys.exit(f"{body}: {reply['error']['message']}")
        return reply

    def run(self, line: str) -> None:
        self.ask("POST", "/api/commands", {"line": line})

    def open_page(self, path: str) -> None:
        stream = socket.create_connection(("127.0.0.1", self.port))
        stream.sendall(f"GET {path} HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n\r\n".encode())
        self.pages.register(stream, selectors.EVENT_READ, (path, stream))

    def await_pages(self, paths: tuple[str, ...] = ()) -> None:
        """Returns once each of these pages, or else every page, has the whole of a new event."""
        waiting = {key.fd: bytearray() for key in self.pages.get_map().values() if key.data[0] in paths or not paths}
        while waiting:
            ready = self.pages.select(10)
            if not ready:
                sys.exit("A page was not updated.")
            for key, _ in ready:
                text = waiting.get(key.fd, bytearray())
                text += key.data[1].recv(1 << 20)
                if text.endswith(b"\n\n") and b"event: live" in text:
                    waiting.pop(key.fd, None)


def players_turn(table: Table, player: Any, foe: str, can_act: bool) -> Iterator[Post]:
    link, asks = player["path"], player["permission"] == "ask-first"
    attack = {"type": "attack", "name": "multiattack", "targets": [foe]}
    acts = [{"type": "move", "feet": 20}, attack] if can_act else []
    for intent in (*acts, {"type": "end-turn"}):
        body = {"intent": intent, "roll_for_me": True}
        yield Post(f"{link}/intent", body, (GAME_MASTER, f"{link}/events") if asks else ())
        if asks:
            yield Post(f"/api/requests/{table.ask('GET', '/api/requests')['requests'][0]['id']}", {})


def evening(table: Table) -> Iterator[Post]:
    """Ordinary play, in which the game master plays the monsters, and the injured only end their turns."""
    players = {player["name"]: player for player in table.ask("GET", "/api/players")["players"]}
    for turn in itertools.count():
        hero, foe = f"Hero{turn % PLAYERS + 1:02}", f"Ogre {turn % MONSTERS + 1}"
        state = table.ask("GET", "/api/state")
        acting = state["fight"]["turn"]
        if acting in players:
            can_act = any(it["name"] == acting and not it["injuries"] for it in state["creatures"])
            yield from players_turn(table, players[acting], foe, can_act)
            continue
        lines = [f'hit "{foe}" 14 slashing', f'attack "{acting}" {hero} greatclub', f"heal {hero} 30"]
        if turn % 4 == 0:
            lines += [f"hit {hero} 30 bludgeoning crit", f'save {hero},"{foe}" dex 15 8d6 fire', "undo"]
        yield from (Post("/api/commands", {"line": line}) for line in [*lines, "next"])


def measure(program: str, folder: Path) -> tuple[list[float], list[float], float]:
    bare = sqlite3.connect(folder / "bare.sqlite", isolation_level=None)
    bare.executescript("PRAGMA journal_mode = delete; PRAGMA synchronous = extra; CREATE TABLE log (line TEXT)")
    arguments = [program, "serve", "--no-open", "--port", "0", "--token", TOKEN]
    home = {**os.environ, "WOUNDBOOK_HOME": str(folder)}
    with subprocess.Popen(arguments, env=home, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            table = Table(int(server.stdout.readline().split(":")[2].split("/")[0]))
            for number in range(1, PLAYERS + 1):
                table.run(f"add Hero{number:02} level=5 con=14 hp=5000 ac=15")
                table.run(f"action Hero{number:02} sword +7 1d8+4 slashing x2")
                if number % 2:
                    table.ask("POST", "/api/permissions", {"player": f"Hero{number:02}", "permission": "trusted"})
            table.run(f"add ogre x{MONSTERS} hp=5000")
            table.run("fight")
            table.open_page(GAME_MASTER)
            for player in table.ask("GET", "/api/players")["players"]:
                table.open_page(player["path"] + "/events")
            table.await_pages()
            ours, commits = [], []
            for post in itertools.islice(evening(table), WARM_UP + COMMANDS):
                start = time.perf_counter()
                table.ask("POST", post.path, post.body)
                table.await_pages(post.pages)
                middle = time.perf_counter()
                bare.execute("INSERT INTO log VALUES (?)", (json.dumps(post.body),))
                commits.append((time.perf_counter() - middle) * 1000)
                ours.append((middle - start) * 1000)
            status = Path(f"/proc/{server.pid}/status").read_text()
            return ours[WARM_UP:], commits[WARM_UP:], int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
        finally:
            server.terminate()


def main() -> int:
    if len(sys.argv) < 2:
        subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    built = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / "woundbook"
    # Not the system's temporary folder, which may be in memory, where nothing is durable.
    with tempfile.TemporaryDirectory(dir=ROOT) as folder:
        ours, commits, megabytes = measure(sys.argv[1] if len(sys.argv) > 1 else str(built), Path(folder))
    slow, slow_commit = (statistics.quantiles(times, n=100)[98] for times in (ours, commits))
    allowed = 3 * slow_commit + 20
    print(f"{COMMANDS} commands, {PLAYERS + MONSTERS} creatures, {PLAYERS} acting phones and the game master's page")
    print(f"bare commit:          median {statistics.median(commits):5.1f} ms, 99th percentile {slow_commit:5.1f} ms")
    print(f"command to all pages: median {statistics.median(ours):5.1f} ms, 99th percentile {slow:5.1f} ms")
    print(f"time:   {slow / allowed:.2f} of the {allowed:.1f} ms allowed: {'holds' if slow <= allowed else 'MISSED'}")
    print(f"memory: {megabytes:.0f} MB at its peak, of 60 allowed: {'holds' if megabytes < 60 else 'MISSED'}")
    return int(slow > allowed or megabytes >= 60)


if __name__ == "__main__":
    sys.exit(main())
