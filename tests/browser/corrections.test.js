// Putting the past right from the log, and reading all of it.

import assert from "node:assert/strict";
import test from "node:test";
import { PHONE, assertAccessible, follow, open, settled } from "./harness.js";

const EVENING = [
  "add Grog level=7 con=16 hp=70",
  "add Mira level=5 con=12 hp=40",
  "add goblin x2",
  "fight Grog=20 Mira=15 goblins=10",
  "hit Grog 26 slashing crit @ injury=3 limb=1",
  "hit goblin1 3 piercing",
  "save Mira dex 15 10 fire @ save=4",
  "next",
];

async function choose(table, number, button) {
  const entry = table.page.locator(`#entry-${number}`);
  await entry.hover();
  await entry.getByRole("button", { name: button }).click();
  await settled(table.page);
  return table.page.locator("dialog[open]");
}

async function confirm(table, dialog, name = "Correct it") {
  await dialog.getByRole("button", { name }).click();
  await dialog.waitFor({ state: "detached" });
  await table.caughtUp();
}

test("a forgotten rage is put in, after its difference is shown, and one undo takes it back", async (t) => {
  const table = await open(t, { lines: EVENING });
  const dialog = await choose(table, 5, "Change…");
  await dialog.getByLabel("Put a command before it").check();
  await dialog.getByLabel("The command that was forgotten").fill("set Grog resist=slashing");
  await dialog.getByText("Grog: Broken Arm (left) gone, 13 more hit points.").waitFor();
  assert.equal((await table.creature("Grog")).hp, 44);
  await assertAccessible(table.page);
  await table.page.keyboard.press("Enter");
  await table.page.locator("#entry-5").getByText("Put in first by entry 9").waitFor();
  assert.deepEqual((await table.creature("Grog")).injuries, []);
  await table.page.keyboard.press("z");
  assert.equal((await table.creature("Grog")).hp, 44);
});

test("each quick correction of an older entry", async (t) => {
  const table = await open(t, { lines: EVENING });
  let dialog = await choose(table, 6, "Target…");
  await dialog.getByLabel("Goblin 2").check();
  await dialog.getByText("Goblin 1: 3 more hit points.").waitFor();
  await confirm(table, dialog);
  assert.deepEqual([(await table.creature("Goblin 1")).hp, (await table.creature("Goblin 2")).hp], [7, 4]);

  await confirm(table, await choose(table, 7, "Succeeds"));
  assert.equal((await table.creature("Mira")).hp, 35);
  await confirm(table, await choose(table, 5, "Halve"));
  assert.equal((await table.creature("Grog")).hp, 57);
  dialog = await choose(table, 6, "Crit");
  await dialog.getByText(/Goblin 2 takes 3 from a crit/).waitFor();
  await dialog.getByLabel("Take it out").check();
  await confirm(table, dialog, "Take it out");
  assert.equal((await table.creature("Goblin 2")).hp, 7);
  await table.page.locator("#entry-6").getByText("Taken out by entry 12.").waitFor();
});

test("a line that cannot be is explained, and a die that is newly needed is asked for", async (t) => {
  const table = await open(t, { lines: EVENING });
  const dialog = await choose(table, 7, "Change…");
  const box = dialog.getByLabel("It should have been");
  await box.fill("hit Nobody 4");
  await dialog.getByText('There is no creature "Nobody"').waitFor();
  await box.press("Enter");
  await box.fill("hit Mira 20 slashing crit");
  await dialog.getByText("Mira: which injury (entry 7)").waitFor();
  await confirm(table, dialog);
  await table.page.getByRole("button", { name: "2 Broken Ribs" }).click();
  assert.equal((await table.creature("Mira")).injuries[0].id, "broken-ribs");
});

test("the last entry offers only what would change it", async (t) => {
  const table = await open(t, { lines: EVENING.slice(0, 5) });
  const offered = () => table.page.locator("#log .entry").first().getByRole("button").allInnerTexts();
  assert.deepEqual(await offered(), ["Halve it", "Target…", "Change…", "Take out"]);
  await table.run("condition Mira +concentrating", "save Mira dex 15 10 fire @ save=19 concentration=2");
  assert.deepEqual(await offered(), ["Target…", "Change…", "Take out"]);
});

test("the whole log is read, searched and corrected, on a phone too", async (t) => {
  const table = await open(t, { lines: [...EVENING, ...Array(110).fill("temp Mira 1")], ...PHONE });
  const { page } = table;
  await follow(page, "Read the full log");
  assert.equal(await page.locator("#found .entry").count(), 100);
  await page.getByRole("button", { name: "Earlier entries" }).click();
  await page.locator("#found-1").waitFor();
  await page.getByLabel("Search the whole log").fill("BROKEN grog");
  await settled(page);
  assert.deepEqual(await page.locator("#found .number").allInnerTexts(), ["5"]);
  await assertAccessible(page);
  await page.locator("#found-5 .given").tap();
  await page.locator("#found-5").getByRole("button", { name: "Take out" }).tap();
  await confirm(table, page.locator("dialog[open]"), "Take it out");
  assert.equal((await table.creature("Grog")).hp, 70);
});

test("log in the command bar shows its entries", async (t) => {
  const { page } = await open(t, { lines: EVENING });
  await page.getByLabel("Command", { exact: true }).fill("log 100");
  await page.keyboard.press("Enter");
  await page.locator("#shown").getByText("1 > add Grog").waitFor();
  await page.locator("#shown").getByText("8 > next").waitFor();
});
