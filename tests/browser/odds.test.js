import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PHONE, assertAccessible, open, settled } from "./harness.js";

const PARTY = ["add Ada level=5 con=14 hp=60 ac=16", "add Bo level=5 con=10 hp=20 ac=12", "add ogre x2"];

async function headline(page, label) {
  await settled(page);
  return page.locator(".headlines div", { hasText: label }).locator("dd").innerText();
}

test("the odds follow the form, the grid and the table", async (t) => {
  const table = await open(t, { lines: [...PARTY, "prepare Lair adult-red-dragon"], path: "/odds" });
  const { page } = table;
  assert.equal(await headline(page, "Injury"), "3.9%");
  assert.deepEqual(await page.locator("text.mark").allTextContents(), ["threshold 19", "massive 38"]);
  assert.match(await page.getByRole("row", { name: "With Tough" }).innerText(), /23\s+2\.3%/);
  await assertAccessible(page);

  await page.getByText("A fall", { exact: true }).click();
  await page.getByRole("textbox", { name: "Feet" }).fill("30");
  await page.getByText("the fall deals at most 18, and the threshold is 19").waitFor();
  await table.run("set Ada con=10");
  assert.equal(await headline(page, "Injury"), "9.3%");

  await page.getByText("An attack", { exact: true }).click();
  await page.getByRole("textbox", { name: "Damage" }).fill("2d8 <b>");
  await page.getByRole("heading", { name: "No answer yet" }).waitFor();

  await page.getByRole("row", { name: /^Javelin Ogre 1 and 1 alike/ }).getByRole("button").nth(1).click();
  await page.getByRole("heading", { name: "Bo against Ogre 1's Javelin" }).waitFor();
  assert.equal(await page.getByLabel("Who is in danger").locator("option:checked").innerText(), "Bo");

  await page.getByText("Death saves", { exact: true }).click();
  assert.equal(await headline(page, "Dies"), "40%");

  await page.getByRole("combobox", { name: "Monsters" }).selectOption("Lair");
  await page.getByRole("row", { name: /^Fire Breath/ }).waitFor();
  assert.equal((await table.run("show")).creatures.length, 4);
});

test("an encounter whose monster is gone gets a message, and no figures for others", async (t) => {
  const table = await open(t, { lines: PARTY });
  const text = readFileSync(new URL("../fixtures/import/foundry-monsters.json", import.meta.url), "utf8");
  await table.api("/api/import", { files: [{ name: "foes.json", text }] });
  await table.run('prepare Lair "Cinder Drake"');
  await table.api("/api/monsters", { name: "Cinder Drake" }, "DELETE");
  await table.visit("/odds?encounter=Lair");
  assert.match(await table.page.locator("#odds-grid").innerText(), /Lair cannot be brought in.*Cinder Drake/);
  assert.doesNotMatch(await table.page.locator("#odds").innerText(), /Greatclub/);
});

test("the page fits a phone in the dark, and says what to do with an empty table", async (t) => {
  const table = await open(t, { path: "/odds", ...PHONE, colorScheme: "dark" });
  await table.page.getByText("Nobody is at the table yet").waitFor();
  await table.run(...PARTY, "add adult-red-dragon");
  await table.page.getByRole("row", { name: /^Multiattack/ }).getByRole("button").first().click();
  await table.page.getByRole("heading", { name: "Ada against Adult Red Dragon's Multiattack" }).waitFor();
  assert.equal(await table.page.locator("figure.chart").count(), 2);
  await assertAccessible(table.page);
});
