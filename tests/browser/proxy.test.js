// A player far away, behind a real nginx with TLS on loopback. Its configuration is the recipe in the manual.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import jsQR from "jsqr";
import { PNG } from "pngjs";
import { INSTALLED_ONLY, LAPTOP, PHONE, Table, findProgram, sees, settled, tap } from "./harness.js";

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

async function isListening(port) {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect").then(() => Boolean(socket.destroy()), () => false);
}

async function startNginx(t, folder, port, upstream) {
  const certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=table.localhost -keyout privkey.pem -out fullchain.pem";
  execFileSync(findProgram("OPENSSL", "openssl"), certificate.split(" "), { cwd: folder, stdio: "ignore" });
  const recipe = readFileSync(new URL("../../docs/players.md", import.meta.url), "utf8").match(/```nginx\n([^`]+)/)[1]
    .replace("443", `127.0.0.1:${port}`).replace("7421", upstream).replaceAll("/etc/ssl/table", folder).replace("table.example", "table.localhost");
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`).join("");
  writeFileSync(join(folder, "nginx.conf"), `daemon off; master_process off; pid nginx.pid; events {} http { ${temporary}\n${recipe} }`);
  const nginx = spawn(findProgram("NGINX", "nginx"), ["-p", folder, "-c", "nginx.conf", "-e", "error.log"], { stdio: "inherit" });
  t.after(() => nginx.kill());
  while (!(await isListening(port))) {
    assert.equal(nginx.exitCode, null, "nginx did not start.");
    await sleep(50);
  }
}

/** Chromium takes every name under `localhost` for loopback. */
async function farAway(t, options) {
  const [table, [port, upstream]] = [new Table(), await freePorts(2)];
  table.proxy = { url: `https://table.localhost:${port}`, port: upstream };
  await startNginx(t, table.home, port, upstream);
  t.after(() => table.close());
  await table.start();
  await table.run("add Ada level=5 hp=60", "action Ada sword +40 1d8+4 slashing", "add ogre", "fight Ada=20 Ogre=5");
  table.page = await table.newPage({ ...LAPTOP, ...options });
  return table;
}

test("a player scans a code from a screenshot and plays through the proxy", INSTALLED_ONLY, async (t) => {
  const table = await farAway(t, { colorScheme: "dark" });
  await table.visit("/players");
  // By its heading, since a link's random key may spell "ada" too.
  const card = table.page.locator(".invitation", { has: table.page.getByRole("heading", { name: "Ada" }) });
  const picture = PNG.sync.read(await card.screenshot());
  const address = jsQR(picture.data, picture.width, picture.height, { inversionAttempts: "dontInvert" })?.data;
  assert.equal(address, table.proxy.url + (await table.api("/api/players")).players[0].path);

  const phone = await table.newPage({ ...PHONE, ignoreHTTPSErrors: true });
  let streams = 0;
  phone.on("request", (request) => (streams += request.url().endsWith("/events")));
  assert.match((await (await phone.goto(address)).allHeaders()).server, /nginx/);
  await settled(phone);
  await table.visit("/");
  await tap(phone, "Ogre");
  await table.page.getByRole("button", { name: "Accept" }).click();
  await tap(phone, /^12$/);
  await sees(phone, "Ada: slashing damage");
  await tap(phone, /^5$/);
  await sees(phone, "Ogre takes damage.");
  assert.equal((await table.creature("Ogre")).hp, 50);
  // Each update came as it happened, and none by a new connection.
  assert.equal(streams, 1);
});

test("the proxy reaches nothing of the game master's, and wrong keys lock nobody out", INSTALLED_ONLY, async (t) => {
  const table = await farAway(t);
  const phone = await table.phone("Ada");
  const token = new URL(table.address("/")).searchParams.get("token");
  const statuses = await phone.evaluate(async (secret) => {
    const paths = ["/", "/players", "/api/state", "/events", ...Array.from({ length: 300 }, (_, guess) => `/p/${guess}/state`)];
    const seen = new Set();
    for (const path of paths) seen.add((await fetch(`${path}?token=${secret}`, { headers: { authorization: `Bearer ${secret}` } })).status);
    return [...seen];
  }, token);
  assert.deepEqual(statuses, [404]);
  await table.api("/api/commands", { line: "hit Ada 7" });
  await sees(phone, "Ada takes 7");

  // While the program is away the proxy answers for it, and that is no dead link.
  await table.stop();
  await sees(phone, "connection to Woundbook is lost");
  await table.start();
  await table.api("/api/commands", { line: "hit Ada 8" });
  await sees(phone, "Ada takes 8");
});
