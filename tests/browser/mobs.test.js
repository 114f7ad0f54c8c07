// Twenty guards as one row and one input, and a multiattack split between targets.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, open, settled } from "./harness.js";

const FIGHT = [
  "add Ada level=20 con=20 hp=300 ac=15",
  "add Bo level=20 con=20 hp=300 ac=15",
  "add guard x20",
  "add owlbear",
  "dice all ours",
  "fight guards=20 Ada=10 Bo=8 owlbear=5",
];

async function begin(t) {
  const table = await open(t, { lines: FIGHT });
  const press = async (name, within = "body") => {
    await table.takenIn();
    await table.page.locator(within).getByRole("button", { name }).click();
    await table.caughtUp();
  };
  return { table, page: table.page, press, last: async () => (await table.log()).at(-1) };
}

test("twenty guards are one row, whose letter leads to the first that lives", async (t) => {
  const { table, page, press } = await begin(t);
  const rows = page.locator("#order tbody tr");
  assert.equal(await rows.count(), 4);
  for (const key of ["a", "1", "4", "s", "Enter", "a", "3", "s", "Enter"]) await page.keyboard.press(key);
  assert.equal((await table.creature("Guard 1")).status, "dead");
  assert.equal((await table.creature("Guard 2")).hp, 8);
  await table.run("condition guard3-4 +prone");
  assert.match(await rows.first().textContent(), /Guard ×19.*206 \/ 220.*1 dead.*prone ×2/i);
  await assertAccessible(page);
  await press("Unfold");
  assert.equal(await rows.count(), 23);
  await press("Guard 7", "#order");
  await press("Fold all 20");
  assert.equal(await rows.count(), 4);
  assert.equal(await page.locator("#creature-title").textContent(), "Guard 7");
});

test("they take their turns with one click, and one undo takes that back", async (t) => {
  const { table, page, press, last } = await begin(t);
  await press("Ada", "#order");
  await press(/^Spear/, "#turn");
  const { line, events } = await last();
  assert.equal(line, "attack guard1-20 Ada Spear turns");
  assert.equal(events.filter(({ type }) => type === "attack").length, 20);
  assert.equal(await page.locator("#turn-title").textContent(), "Ada’s turn");
  const entry = page.locator("#log .entry.last");
  assert.match(await entry.innerText(), /Ada's turn\.\s+In all, 20 attacks on Ada: .* of 300 hit points left\s+All \d+ lines/);
  assert.doesNotMatch(await entry.innerText(), /Spear|Guard/);
  assert.match(await page.locator("#preview").textContent(), /^In all, 20 attacks on Ada: .* Ada's turn\.$/);
  await entry.getByText(/^All \d+ lines$/).click();
  assert.match(await entry.innerText(), /Guard 20's Spear/);
  await press("Undo");
  assert.equal((await table.creature("Ada")).hp, 300);

  await page.getByLabel("All 20 attack").uncheck();
  await press(/^Spear/, "#turn");
  assert.equal((await last()).line, 'attack "Guard 1" Ada Spear');
  await press("End their turns");
  assert.equal((await last()).line, "next Ada");
});

test("their attacks are shared out, and a multiattack is split", async (t) => {
  const { page, press, last } = await begin(t);
  await press("Share out…");
  for (const name of ["Ada", "Bo"]) await page.locator("dialog").getByLabel(name, { exact: true }).check();
  await assertAccessible(page, "sharing out");
  await press("Attack", "dialog[open]");
  assert.equal((await last()).line, "attack guard1-20 Ada,Bo Spear turns");

  await press("Owlbear", "#order");
  await press("Play up to Owlbear");
  await press("Split attacks…");
  await settled(page);
  await page.getByLabel("1. Beak").selectOption("Bo");
  await page.getByLabel("2. Claws").selectOption("Ada");
  await assertAccessible(page, "splitting");
  await press("Attack", "dialog[open]");
  assert.equal((await last()).line, "attack Owlbear Bo,Ada Multiattack split");
});

test("the log's short account of a mob keeps its injuries", async (t) => {
  const { table, page } = await begin(t);
  const maul = "action guards maul +3 1d6+40 bludgeoning";
  await table.run(maul, `attack guards Ada maul @ attack=2,20,${Array(18).fill(2)} injury=2`);
  const told = await page.locator("#log .entry.last").innerText();
  assert.match(told, /Broken Ribs[^]*In all, 20 attacks on Ada: 1 hit/);
  assert.doesNotMatch(told, /misses/);
});

test("an area catches the living of a mob with one press", async (t) => {
  const { table, page, press, last } = await begin(t);
  await table.run("hit guard1 50");
  await press("Area save");
  await settled(page);
  const ticked = page.locator("dialog[open] input[name=who]:checked");
  await press("Tick Guard ×19");
  assert.equal(await ticked.count(), 19);
  await assertAccessible(page, "an area");
  await press("Tick Guard ×19");
  assert.equal(await ticked.count(), 0);
  await page.waitForTimeout(600);
  await page.getByRole("button", { name: "Tick Guard ×19" }).dblclick();
  assert.equal(await ticked.count(), 19);
  await page.getByLabel("Guard 20", { exact: true }).uncheck();
  await page.getByLabel("DC", { exact: true }).fill("30");
  await page.getByLabel("Damage", { exact: true }).fill("3");
  await page.keyboard.press("Enter");
  await table.caughtUp();
  assert.equal((await last()).events.filter(({ type }) => type === "damage").length, 18);
  assert.equal((await table.creature("Guard 20")).hp, 11);
});
