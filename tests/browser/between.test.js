// Between fights: downtime, difficulty, experience, notes and dice.

import assert from "node:assert/strict";
import test from "node:test";
import { INSTALLED_ONLY, PHONE, assertAccessible, open, settled, stall } from "./harness.js";

const PARTY = ["add Ada level=5 con=14 hp=50 ac=15", "add Oda level=5 hp=40 surgeon=5"];
const HURT = [...PARTY, "injure Ada broken-ribs damage=20"];

/** Waits until Camp gives Ada this chance for the first night. */
const forecast = (page, chance) => page.locator("#forecast tr", { hasText: new RegExp(`^Ada${chance}`) }).waitFor();

test("Camp shows the chances, and a week passes in one press and one undo", async (t) => {
  const table = await open(t, { lines: HURT, path: "/camp" });
  const { page } = table;
  await forecast(page, "55%");
  await assertAccessible(page);
  await table.run("set Oda surgeon=9");
  await forecast(page, "75%");

  await page.getByRole("button", { name: "Let the days pass" }).click();
  await page.locator("#downtime").getByText(/Ada is whole after \d nights?/).waitFor();
  assert.deepEqual(await table.questions(), []);
  await forecast(page, "100%");
  await table.takenIn();
  await page.keyboard.press("z");
  await forecast(page, "75%");
  assert.equal((await table.api("/api/state")).clock, 0);
});

test("real dice are asked for night by night, on a phone too", async (t) => {
  const table = await open(t, { lines: HURT, path: "/camp", ...PHONE });
  const { page } = table;
  await forecast(page, "55%");
  await assertAccessible(page);
  await page.getByLabel("Days").fill("3");
  await page.getByLabel("Ask for real dice").check();
  await page.getByRole("button", { name: "Let the days pass" }).click();
  for (const [night, face] of [[1, "9"], [2, "10"]]) {
    const card = page.locator(".question", { hasText: `Night ${night} of 3` });
    await card.getByRole("textbox").fill(face);
    await card.getByRole("textbox").press("Enter");
  }
  await page.locator("#log").getByText("Ada is whole after 2 nights").waitFor({ state: "attached" });
});

test("no command waits for the chances", async (t) => {
  const table = await open(t, { lines: HURT, path: "/camp" });
  const { page } = table;
  await forecast(page, "55%");
  await stall(page, "/page/forecast");
  for (const label of ["1 minute", "10 minutes"]) {
    await page.getByRole("button", { name: label, exact: true }).click();
    await table.takenIn();
  }
  assert.equal((await table.api("/api/state")).clock, 660);
  assert.equal(await page.evaluate(() => window.stalled), 1);
});

test("an encounter is rated, comes with rolled hit points, and gives its experience", async (t) => {
  const table = await open(t, { lines: PARTY, path: "/bestiary?monster=Ogre" });
  const { page } = table;
  await page.getByLabel("How many").fill("3");
  await page.getByLabel("Roll HP").check();
  await page.getByLabel("encounter called").fill("Bridge");
  await page.keyboard.press("Enter");
  await page.locator("#encounters").getByText(/^Deadly · 1,350 XP · \d+% to injure in a round$/).waitFor();
  await assertAccessible(page);
  await page.getByRole("button", { name: "Bring in Bridge" }).click();
  await table.caughtUp();
  const ogres = (await table.api("/api/state")).creatures.slice(2);
  assert.ok(new Set(ogres.map((ogre) => ogre.max_hp)).size > 1);
  await (await table.dialog("fight")).getByText("Deadly").waitFor();

  await table.run("fight", "kill ogre1-2", "end");
  await table.visit("/camp");
  await page.locator("#log").getByText("900 XP: 450 XP each for 2 characters.").waitFor();
  await page.getByRole("button", { name: "Share 450 XP" }).click();
  await page.locator("#earner-1").getByText("7,175 XP").waitFor();
  await page.locator("#earner-2").getByRole("checkbox").uncheck();
  await page.getByLabel("XP each").fill("7000");
  await page.keyboard.press("Enter");
  await page.locator("#earner-1").getByText("enough for level 6").waitFor();
  assert.equal((await table.creature("Oda")).xp, 7175);
});

test("a note stays text, and no player gets it or the game master's dice", INSTALLED_ONLY, async (t) => {
  const table = await open(t, { lines: HURT });
  const { page } = table;
  const [phone, secret] = [await table.phone("Ada"), "<b>cursed</b>, by ring #2"];
  await (await table.dialog("note&on=1")).getByRole("textbox").fill(secret);
  await page.keyboard.press("Enter");
  await page.locator("#creature").getByText(secret).waitFor();
  await assertAccessible(page);
  await (await table.dialog("roll&on=1")).getByLabel("Or any dice").fill("4d6kh3");
  await page.keyboard.press("Enter");
  await page.locator("#log").getByText(/^4d6kh3: \d+\.$/).waitFor();

  await phone.reload();
  await settled(phone);
  const told = [await phone.content(), await (await fetch(`${phone.url()}/state`)).text()];
  for (const what of ["log", "evening", "sheet", "party", "injuries", "cards"]) {
    told.push(await (await page.request.get(`${table.url}/api/export/${what}?players=true`)).text());
  }
  assert.ok(told.every((text) => text.includes("Ada") && !/cursed|4d6kh3/.test(text)));
});
