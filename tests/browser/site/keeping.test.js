// Nothing is lost: a killed browser, a full disk, and campaign files on their way to and from the installed program.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "../engines.js";
import { PROGRAM, assertAccessible, settled } from "../harness.js";
import { command, device, sees } from "./device.js";

const FORMAT_1 = readFileSync(new URL("../../fixtures/format-1/campaign.woundbook", import.meta.url));

/** The installed program's last reply. */
function installed(it, file, input) {
  const options = { input, env: { ...process.env, WOUNDBOOK_HOME: it.home }, encoding: "utf8" };
  return JSON.parse(execFileSync(PROGRAM, ["run", "--json", "--campaign", file, "-"], options).trim().split("\n").at(-1));
}

async function download(it, link) {
  const [file] = await Promise.all([it.page.waitForEvent("download"), link.click()]);
  await file.saveAs(join(it.home, file.suggestedFilename()));
  return join(it.home, file.suggestedFilename());
}

async function choose(page, name, buffer) {
  await page.locator("#kept").click();
  await page.getByLabel("Open a campaign file").setInputFiles({ name, mimeType: "application/octet-stream", buffer });
}

test("a browser that is killed in mid-play has every command that it answered, and none by half", async (t) => {
  const it = await device(t);
  await it.tab();
  await it.run("add Wall cr=30 hp=9000");
  let answered = 0;
  for (const more of [5, 17, 31]) {
    const goal = answered + more;
    it.page.on("console", (message) => (answered = Number(message.text().match(/^lost (\d+)/)?.[1] ?? answered)));
    await it.page.evaluate((lost) => void (async () => {
      const hit = () => fetch("/api/commands", { method: "POST", body: '{"line": "hit Wall 1"}' }).then((reply) => reply.json());
      while ((await hit()).ok) console.log(`lost ${++lost}`);
    })(), answered);
    await until("some blows", () => answered >= goal);
    await it.kill();
    await it.tab();
    const lost = 9000 - (await it.creature("Wall")).hp;
    assert.ok(lost >= answered, `${answered} were answered, and ${lost} are there`);
    assert.equal((await it.api("/api/log?count=1")).entries[0].id, lost + 1);
    answered = lost;
  }
  assert.equal(installed(it, await it.campaignFile(), "undo\nshow Wall").creature.hp, 9001 - answered);
});

test("a campaign goes to the installed program and comes back, and the page says when it was downloaded", async (t) => {
  const it = await device(t);
  const page = await it.tab("/", () => {
    navigator.storage.persist = async () => (window.asked = true);
  });
  await sees(page, "a private window forgets it");
  await page.getByRole("button", { name: "Play the demo" }).click();
  await page.waitForFunction(() => window.asked);
  await page.getByRole("button", { name: "Kept in this browser Never downloaded" }).click();
  await sees(page, "has promised to keep");
  await settled(page);
  await assertAccessible(page);
  const file = await download(it, page.getByRole("link", { name: "Download the campaign file" }));
  await sees(page, /Last downloaded on \d+ \w+ 20\d\d at/);
  await page.keyboard.press("Escape");
  await it.run("hit Bran 2", "hit Bran 3");
  await page.locator("#kept").click();
  await sees(page, "2 commands ago");
  await page.keyboard.press("Escape");

  assert.equal(installed(it, file, "hit Bran 9\nshow Bran").creature.hp, 40);
  await choose(page, "campaign.woundbook", readFileSync(file));
  await page.getByRole("button", { name: "Campaign 2" }).waitFor();
  assert.equal((await it.creature("Bran")).hp, 40);
  await it.run("undo");
  assert.equal((await it.creature("Bran")).hp, 49);
  await it.quit();
  await it.tab();
  assert.deepEqual((await it.api("/api/campaigns")).campaigns.map(({ name, current }) => [name, current]), [["Campaign", false], ["Campaign 2", true]]);
});

test("an earlier format is migrated after a backup, and a bad file changes nothing", async (t) => {
  const it = await device(t);
  const page = await it.tab();
  for (const [bytes, refusal] of [[Buffer.from("Dear diary"), "is not a Woundbook campaign"], [FORMAT_1.subarray(0, 9000), "damaged or cut short"]]) {
    await choose(page, "bad.woundbook", bytes);
    await sees(page, refusal);
    await page.keyboard.press("Escape");
  }
  assert.deepEqual((await it.api("/page/stored")).files, ["campaign.woundbook"]);
  await choose(page, "old.woundbook", FORMAT_1);
  await sees(page, "Another campaign has been opened.");
  await settled(page);
  await page.locator("#kept").click();
  await page.getByText("All files in this browser").click();
  const backup = await download(it, page.getByRole("link", { name: /before-format-2/ }));
  assert.equal(readFileSync(backup).readUInt32BE(60), 1);
  assert.deepEqual(installed(it, backup, "show").creatures, (await it.api("/api/commands", { line: "show" })).creatures);
});

test("a full disk refuses a command whole, lets the campaign be downloaded, and is got over", async (t) => {
  const it = await device(t);
  const page = await it.tab();
  await it.stored();
  await it.run("add Wall cr=30 hp=9000");
  const [session, { origin }] = [await it.context.newCDPSession(page), new URL(it.url)];
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  // The browser sets room aside for each open file, which has to be used up first.
  const fill = async () => {
    for (let count = 0; count < 500; count++) {
      const [before, reply] = [await it.api("/api/state"), await it.send("/api/commands", { line: count % 2 ? "clear all" : "add wight x100" })];
      if (!reply.ok) return { before, reply };
    }
    assert.fail("The disk never filled.");
  };
  const { before, reply } = await fill();
  assert.match(reply.error.message, /the disk is full. Nothing was changed/);
  assert.deepEqual(await it.api("/api/state"), before);
  await page.locator("#kept").click();
  const file = await download(it, page.getByRole("link", { name: "Download the campaign file" }));
  assert.equal(installed(it, file, "show").creatures.length, before.creatures.length);
  await page.keyboard.press("Escape");

  await session.send("Storage.overrideQuotaForOrigin", { origin });
  await command(page, "add Ada level=3 hp=20");
  await it.quit();
  await it.tab();
  assert.equal((await it.api("/api/state")).creatures.length, before.creatures.length + 1);
});

test("a campaign that cannot be opened is left alone, and can be downloaded from a new one", async (t) => {
  const it = await device(t);
  await it.tab();
  await it.run("add Ada level=3 hp=20");
  await it.quit();
  // As a later release would have left it. Each of the pool's files starts with its name, and has its data at 4096.
  const page = await it.newPage();
  await page.goto(`${it.url}/offline.js`);
  await page.evaluate(async () => {
    const [pool] = await Array.fromAsync((await navigator.storage.getDirectory()).values());
    for await (const handle of (await pool.getDirectoryHandle(".opaque")).values()) {
      if (!(await (await handle.getFile()).text()).startsWith("campaign.woundbook\0")) continue;
      const file = await handle.createWritable({ keepExistingData: true });
      await file.write({ type: "write", position: 4096 + 63, data: Uint8Array.of(99) });
      await file.close();
    }
  });
  await page.goto(it.address("/"));
  await sees(page, "is from a newer Woundbook");
  await assertAccessible(page);
  await page.getByRole("button", { name: "Open a new campaign" }).click();
  await settled(page);
  it.page = page;
  await page.locator("#kept").click();
  await page.getByText("All files in this browser").click();
  assert.equal(readFileSync(await download(it, page.getByRole("link", { name: "campaign.woundbook", exact: true }))).readUInt32BE(60), 99);
});
