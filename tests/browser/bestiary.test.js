// The Bestiary page and its prepared encounters.

import assert from "node:assert/strict";
import test from "node:test";
import { open, settled } from "./harness.js";

test("a monster is found, read, prepared and dropped into a fight", async (t) => {
  const table = await open(t, { lines: ["add Ada level=5 hp=40"], path: "/bestiary" });
  const { page } = table;
  await page.getByLabel("Type").selectOption("undead");
  await page.getByLabel("CR from").selectOption("3");
  await page.getByLabel("CR to").selectOption("3");
  await settled(page);
  assert.deepEqual(await page.locator("#matches tbody th").allTextContents(), ["Mummy", "Wight"]);
  await page.getByRole("button", { name: "Wight" }).click();
  await page.locator("#monster").getByText("Life Drain").first().waitFor();

  // Enter in the encounter's name prepares, and does not add.
  await page.getByLabel("How many").fill("2");
  await page.getByLabel("encounter called").fill("Old barrow");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Wight x2: take out of Old barrow" }).waitFor();
  await page.getByRole("button", { name: "Mummy" }).click();
  await settled(page);
  await page.getByRole("button", { name: "Prepare" }).click();
  await page.getByRole("button", { name: "Mummy: take out of Old barrow" }).click();

  await table.run("fight");
  await page.getByRole("button", { name: "Bring in hidden Old barrow" }).click();
  await page.getByRole("button", { name: "Add to the table" }).click();
  await table.caughtUp();
  const { creatures } = await table.api("/api/state");
  const present = creatures.map(({ name, hidden }) => name + (hidden ? " hidden" : "")).sort();
  assert.deepEqual(present, ["Ada", "Mummy", "Wight 1 hidden", "Wight 2 hidden"]);
});

test("monsters go on into the older encounter that was named, and ten encounters leave the stat block in sight", async (t) => {
  const lines = [..."ABCDEFGHIJ"].map((letter) => `prepare Room-${letter} goblin`);
  const table = await open(t, { lines, path: "/bestiary?monster=Wolf", viewport: { width: 1024, height: 768 } });
  const { page } = table;
  assert.ok((await page.locator("#monster .pairs").first().boundingBox()).y < 400);
  await page.getByLabel("encounter called").fill("Room-A");
  for (const count of [1, 2]) {
    // Enter twice, with nothing in between, would count once.
    await page.getByLabel("How many").fill("1");
    await page.getByLabel("encounter called").press("Enter");
    await page.getByRole("button", { name: /^Wolf( x1)?: take out of Room-A/ }).nth(count - 1).waitFor();
    await table.caughtUp();
  }
  assert.deepEqual((await table.api("/api/state")).creatures, []);
});
