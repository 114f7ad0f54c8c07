// The site beside the installed program: its size, the time from a command to the page, and the simulator's speed.
//
//     node benches/site.mjs [--built]
//
// It builds a release and the site, unless they are `--built`. It needs Chromium, and `npm ci` in tests/browser.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const [TURNS, COMMANDS, REPEATS, RUNS] = [10, 25, 5, 40000];

if (!process.argv.includes("--built")) {
  execFileSync("cargo", ["build", "--release", "--locked"], { cwd: ROOT, stdio: "inherit" });
  execFileSync("python3", ["scripts/build_site.py"], { cwd: ROOT, stdio: "inherit" });
}
process.env.WOUNDBOOK ??= join(ROOT, "target/release/woundbook");
// Not the system's temporary folder, which may be in memory, where nothing is durable.
process.env.TMPDIR = join(ROOT, "target");
const { PROGRAM, Table } = await import("../tests/browser/harness.js");
const { SITE } = await import("../tests/browser/host.js");
const { Device } = await import("../tests/browser/site/device.js");

const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];

function verdict(text, holds) {
  console.log(`${text}: ${holds ? "holds" : "MISSED"}`);
  if (!holds) process.exitCode = 1;
}

/** The milliseconds from each press until the page shows its result. */
function play(page) {
  return page.evaluate(async (count) => {
    const { press } = await import(new URL("api.js", document.querySelector("[src$='screen.js']").src));
    const [lines, times] = [["hit Ogre 7 slashing", "next", "heal Ogre 7", "attack Ogre Bran greatclub", "undo"], []];
    for (let at = 0; at < count; at++) {
      const start = performance.now();
      const reply = await press({ line: lines[at % lines.length] });
      times.push(performance.now() - start);
      if (!reply.ok) throw new Error(reply.error.message);
      // The browser paints between commands, as it does at a table.
      await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
    }
    return times;
  }, COMMANDS);
}

async function timed(work) {
  const start = performance.now();
  return { report: await work(), seconds: (performance.now() - start) / 1000 };
}

const files = readdirSync(SITE, { recursive: true }).map((name) => join(SITE, name)).filter((file) => statSync(file).isFile());
const megabytes = files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0) / 1e6;
verdict(`size: ${megabytes.toFixed(2)} MB gzipped; at most 4`, megabytes <= 4);

const [server, site] = [new Table(), new Device()];
try {
  await Promise.all([server.start(), site.start()]);
  await site.tab();
  await site.stored();
  const script = readFileSync(join(ROOT, "benches/ogres.txt"), "utf8");
  const flags = ["simulate", "--json", "--no-baseline", "--seed", "1", "--runs", RUNS, "--threads", "1", "-"];
  const [ours, native] = [[], []];
  // In turns, so that a busy moment falls on both. Each includes its start: a process, or a worker.
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    native.push(await timed(() => JSON.parse(execFileSync(PROGRAM, flags, { input: script, env: { ...process.env, WOUNDBOOK_HOME: server.home } }))));
    ours.push(await timed(async () => {
      const lines = await site.text("/api/simulation", { script, against: "none", runs: RUNS, seed: 1 });
      return JSON.parse(lines.trim().split("\n").at(-1)).report;
    }));
  }
  const rate = (timings) => Math.round(RUNS / median(timings.map(({ seconds }) => seconds))).toLocaleString("en");
  const speed = median(ours.map(({ seconds }, at) => native[at].seconds / seconds));
  verdict(`simulator: ${rate(ours)} fights a second, beside ${rate(native)} on one thread: ${speed.toFixed(2)}; at least 0.33`, speed >= 1 / 3);
  verdict("the same fights on both", JSON.stringify(ours[0].report.encounters) === JSON.stringify(native[0].report.encounters));

  server.page = await server.newPage();
  await server.visit("/");
  for (const table of [server, site]) {
    await table.run(...script.split("\n").filter((line) => /^(add|action) (?!ogre)/.test(line)).map((line) => line.replace(/hp=\d+/, "hp=500")));
    await table.run("dice all ours", "add ogre hp=500", "add goblin x5", "fight");
    await play(table.page);
  }
  const [served, inBrowser] = [[], []];
  for (let turn = 0; turn < TURNS; turn++) {
    served.push(...(await play(server.page)));
    inBrowser.push(...(await play(site.page)));
  }
  const ratio = median(inBrowser) / median(served);
  verdict(`a command to the page: ${median(inBrowser).toFixed(1)} ms, beside ${median(served).toFixed(1)} through the server: ${ratio.toFixed(2)} times; at most 3`, ratio <= 3);
  const starts = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) starts.push((await timed(() => site.visit("/"))).seconds);
  console.log(`a page of the stored site opens in ${median(starts).toFixed(2)} s; the machine's load is ${loadavg()[0].toFixed(1)}`);
} finally {
  await Promise.all([server.close(), site.close()]);
}
