// The Table page, as a game master uses it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { INSTALLED_ONLY, open, settled } from "./harness.js";

const PAIR = ["add Ada level=5 con=14 hp=60 ac=16", "add Bo level=5 con=12 hp=40 ac=12"];
const button = (page, name) => page.getByRole("button", { name });

test("a party is seated, fights and is injured by keyboard alone", async (t) => {
  const table = await open(t);
  const { page } = table;
  const type = async (text) => {
    for (const key of text) await page.keyboard.press({ "\t": "Tab", "\n": "Enter" }[key] ?? key);
    await table.caughtUp();
  };
  await type("Ada\t5\t14\t\t60\t16\t\t\tBo\t5\t12\t\t40\n");
  assert.deepEqual([(await table.creature("Ada")).threshold, (await table.creature("Bo")).hp], [19, 40]);
  await type("+ogre");
  await type("\n");
  await type("n");
  await type("20\t15\t3\n");
  assert.deepEqual(await page.locator("#order tbody .name").allInnerTexts(), ["Ada", "Bo", "Ogre"]);
  await type("b22b!\n");
  await page.locator(".question input:focus").waitFor();
  await type("2\n");
  assert.deepEqual((await table.creature("Bo")).injuries.map(({ id }) => id), ["broken-ribs"]);
  await type("n");
  assert.equal(await page.locator("#turn h2").innerText(), "Bo’s turn");
  await type("?");
  await page.getByRole("dialog", { name: "Keys" }).waitFor();
  await page.keyboard.press("Escape");
  await type("/end\n");
  await button(page, "Start a fight").waitFor();
});

test("a row with figures and no name is not left out in silence", async (t) => {
  const { page } = await open(t);
  await page.getByRole("group", { name: "Character 1" }).getByLabel("Name").fill("Ada");
  await page.getByRole("group", { name: "Character 2" }).getByLabel("Level").fill("3");
  await button(page, "Seat the party").click();
  assert.equal(await page.locator("input:invalid").getAttribute("name"), "name2");
  assert.equal(await page.locator("#order").count(), 0);
});

test("attacks show the injured bonus and the odds, and roll against the selected creature", async (t) => {
  const table = await open(t, { demo: true });
  await table.page.keyboard.press("c");
  const club = table.page.locator("#turn .action", { hasText: "Greatclub" });
  await club.getByText("25% to hit").waitFor();
  assert.match(await club.textContent(), /Greatclub \+4 was \+6/);
  await table.page.getByLabel("Adv.", { exact: true }).check();
  await club.click();
  await table.caughtUp();
  assert.match(await table.page.locator("#log .entry, .question").first().innerText(), /Greatclub.*Bran|Bran.*Greatclub/);
});

test("only those whom moving hurts have a button for it", async (t) => {
  const table = await open(t, { lines: [...PAIR, "injure Bo broken-ribs", "dice all ours"] });
  const rows = table.page.locator("#order tr", { has: button(table.page, /^Moved/) });
  assert.deepEqual(await rows.locator(".name").allInnerTexts(), ["Bo"]);
  await button(table.page, /^Moved/).click();
  assert.ok((await table.creature("Bo")).hp < 40);
});

test("an area save is one form, and a failure can become a success", async (t) => {
  const table = await open(t, { lines: [...PAIR, "add ogre", "condition Ada +restrained"] });
  const { page } = table;
  await page.keyboard.press("*");
  await page.getByLabel("DC", { exact: true }).fill("15");
  await page.getByLabel("Damage", { exact: true }).fill("12");
  await page.getByLabel("Type").selectOption("fire");
  await page.getByLabel("Ada’s d20").fill("18");
  await page.getByLabel("Bo’s total").fill("9");
  await button(page, "Resolve").click();
  const hp = async () => [(await table.creature("Ada")).hp, (await table.creature("Bo")).hp, (await table.creature("Ogre")).hp];
  assert.deepEqual(await hp(), [54, 28, 59]);
  assert.equal(await button(page, "Ada succeeds instead").count(), 0);
  await button(page, "Bo succeeds instead").click();
  assert.deepEqual(await hp(), [54, 34, 59]);
});

test("the command bar completes, previews without rolling, remembers, and keeps a refused line", async (t) => {
  const table = await open(t, { lines: PAIR });
  const { page } = table;
  const bar = page.getByRole("combobox", { name: "Command" });
  await page.keyboard.type("/hit ad");
  await page.keyboard.press("Tab");
  await page.waitForFunction(() => document.getElementById("command").value === "hit Ada ");
  await page.keyboard.type("14 sl");
  await page.locator("#preview").getByText("Ada takes 14 slashing").waitFor();
  assert.equal((await table.creature("Ada")).hp, 60);
  await page.keyboard.press("Enter");
  assert.equal((await table.creature("Ada")).hp, 46);
  await page.keyboard.press("ArrowUp");
  assert.equal(await bar.inputValue(), "hit Ada 14 sl");
  await bar.fill("hit Nobody 3");
  await page.keyboard.press("Enter");
  await page.locator("#preview.refused").getByText("There is no creature").waitFor();
  assert.equal(await bar.inputValue(), "hit Nobody 3");
  await bar.fill("show Bo");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").getByText("Threshold").waitFor();
});

test("a question blocks nothing, survives a reload and a restart, and counts as nothing when closed", INSTALLED_ONLY, async (t) => {
  const table = await open(t, { lines: PAIR });
  const { page } = table;
  const card = page.locator(".question");
  await page.keyboard.type("a25s!\n");
  await card.waitFor();
  await page.keyboard.type("b5s\n");
  assert.equal((await table.creature("Bo")).hp, 35);
  await page.reload();
  await card.waitFor();
  await table.stop();
  await page.locator("#lost").waitFor();
  await table.start();
  await page.locator("#lost").waitFor({ state: "hidden" });
  await button(card, "Broken Ribs").click();
  assert.deepEqual([(await table.creature("Ada")).hp, (await table.creature("Ada")).injuries[0].id], [35, "broken-ribs"]);

  await page.keyboard.type("b25s!\n");
  await button(card, "Roll for me").waitFor();
  await button(card, "Close").click();
  await card.waitFor({ state: "detached" });
  assert.equal((await table.creature("Bo")).hp, 35);
});

test("a change from elsewhere keeps the focus and what is being typed", async (t) => {
  const table = await open(t, { lines: PAIR });
  await table.page.keyboard.type("b1");
  await table.run("hit Ada 5", "add ogre");
  await table.page.keyboard.type("2f\n");
  assert.equal((await table.creature("Bo")).hp, 28);

  await table.visit("/?form=edit&on=1");
  await table.page.getByLabel("AC", { exact: true }).fill("19");
  await table.run("hit Ada 5");
  await table.page.keyboard.press("Enter");
  const ada = await table.creature("Ada");
  assert.deepEqual([ada.ac, ada.hp], [19, 50]);
});

test("a hidden tab lets go of its stream, and catches up when it is shown", INSTALLED_ONLY, async (t) => {
  const table = await open(t, { lines: PAIR });
  const hide = (hidden) => table.page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
  const closed = table.page.waitForEvent("requestfailed", (request) => request.url().includes("/events"));
  await hide(true);
  await closed;
  await table.api("/api/commands", { line: "add ogre" });
  await hide(false);
  await button(table.page, "Ogre").waitFor();
});

test("hostile names stay text, in the page and in the commands that it sends", async (t) => {
  const table = await open(t);
  const { page } = table;
  const names = ["<img src=x onerror=alert(1)>", "{amount} # @ a=b, c", "x\" crit \"", "surprised"];
  for (const [row, name] of names.entries()) {
    await page.locator(`[name=name${row + 1}]`).fill(name);
    await page.locator(`[name=hp${row + 1}]`).fill("30");
  }
  await button(page, "Seat the party").click();
  await table.caughtUp();
  await page.keyboard.press("n");
  for (const row of [1, 2, 3, 4]) await page.locator(`[name=total${row}]`).fill(String(20 - row));
  await page.keyboard.press("Enter");
  await page.locator("#turn").waitFor();
  await page.locator("dialog[open]").waitFor({ state: "detached" });
  const kept = names.map((name) => name.replaceAll('"', "”"));
  assert.deepEqual(await page.locator("#order tbody .name").allInnerTexts(), kept);
  for (const [row, name] of kept.entries()) {
    await page.keyboard.type(`${"abcd"[row]}${row + 1}s\n`);
    assert.equal((await table.creature(name)).hp, 29 - row);
  }
  assert.equal(await page.locator("img").count(), 0);
});

test("campaigns are named, made and switched", async (t) => {
  const table = await open(t, { lines: PAIR });
  const { page } = table;
  const change = async (act, name) => {
    await page.locator("#status .campaign").click();
    await Promise.all([page.waitForEvent("load"), act()]);
    await settled(page);
    assert.equal(await page.locator("#status .campaign").innerText(), name);
  };
  const enter = (label, text) => async () => {
    await page.getByLabel(label).fill(text);
    await page.keyboard.press("Enter");
  };
  await change(enter("This campaign’s name", "Barrow"), "Barrow");
  await change(enter("A new campaign", "Coast"), "Coast");
  await button(page, "Play the demo").click();
  await button(page, /^Hill Giant$/).waitFor();
  await change(() => page.getByRole("dialog").getByRole("button", { name: "Barrow", exact: true }).click(), "Barrow");
  assert.deepEqual(await page.locator("#order tbody .name").allInnerTexts(), ["Ada", "Bo"]);
});
