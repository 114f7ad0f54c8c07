// Several tabs and windows on one campaign, and the ways between pages.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, follow, settled } from "../harness.js";
import { command, device, sees } from "./device.js";

const hide = (page, hidden) => page.evaluate((value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}, hidden);

test("two tabs share one campaign, and either may close", async (t) => {
  const it = await device(t);
  let [one, other] = [await it.tab(), await it.tab()];
  await command(one, "add Ada level=5 hp=60");
  // First the tab that has the campaign closes, and then one that has not.
  for (const [round, damage] of [3, 4].entries()) {
    await command(other, `hit Ada ${damage}`);
    await sees(one, `Ada takes ${damage}`);
    if (round === 1) [one, other] = [other, one];
    await one.close();
    await command(other, `heal Ada ${damage - 2}`);
    await sees(other, `Ada is healed for ${damage - 2}`);
    [one, other] = [other, await it.tab()];
  }
  assert.equal((await it.creature("Ada")).hp, 56);
});

test("while tabs hide and show, each command of each is carried out once", async (t) => {
  const it = await device(t);
  const tabs = [await it.tab(), await it.tab()];
  await it.run("add Wall cr=30 hp=9000");
  const blows = tabs.map((page) => page.evaluate(async () => {
    let count = 0;
    for (; !window.enough; count++) {
      const reply = await (await fetch("/api/commands", { method: "POST", body: '{"line": "hit Wall 1"}' })).json();
      if (!reply.ok) throw new Error(reply.error.message);
    }
    return count;
  }));
  for (let turn = 0; turn < 4; turn++) {
    await hide(tabs[(turn + 1) % 2], false);
    await Promise.all([tabs[(turn + 1) % 2].waitForEvent("worker"), hide(tabs[turn % 2], true)]);
  }
  await Promise.all(tabs.map((page) => page.evaluate(() => (window.enough = true))));
  const [first, second] = await Promise.all(blows);
  await hide(tabs[1], false);
  assert.equal((await it.creature("Wall")).hp, 9000 - first - second);
});

test("the shared view opens in a second window, keeps the secrets, and outlasts the game master's pages", async (t) => {
  const it = await device(t);
  const page = await it.tab();
  await it.run("add Ada level=5 hp=60", "add Lurker cr=3 hp=7319 hidden");
  await follow(page, "Players");
  await sees(page, "Phones need the installed program.");
  await assertAccessible(page);
  const [shared] = await Promise.all([it.context.waitForEvent("page"), page.getByRole("link", { name: "Open Shared view" }).click()]);
  await settled(shared);
  for (const [name, damage] of [["Table", 7], ["Camp", 8]]) {
    await follow(page, name);
    await command(page, `hit Ada ${damage}`);
    await sees(shared, `Ada takes ${damage}`);
  }
  assert.doesNotMatch(await shared.content(), /Lurker|7319/);
  await assertAccessible(shared);
});

test("a rule's link, Back, and a page to print all work from a sub-folder", async (t) => {
  const it = await device(t);
  const page = await it.tab();
  await it.run("add Ada level=5 hp=60", "injure Ada broken-ribs");
  await page.getByRole("link", { name: "Rule: broken ribs" }).first().click();
  await page.locator("#broken-ribs:target").waitFor();
  await settled(page);
  await page.goBack();
  await page.locator("#order").waitFor();
  await it.visit("/files");
  const [cards] = await Promise.all([it.context.waitForEvent("page"), page.getByRole("button", { name: "Injury cards" }).click()]);
  await sees(cards, "Broken Ribs");
  assert.equal(await cards.locator("article").evaluate((card) => getComputedStyle(card).outlineStyle), "dashed");
});

test("a character's page acts from a second window, and has its rulebook", async (t) => {
  const it = await device(t);
  const page = await it.tab();
  await it.run("add Ada level=5 hp=60", "action Ada sword +40 3 slashing", "injure Ada broken-ribs", "add ogre", "fight Ada=20 Ogre=5");
  await follow(page, "Players");
  const [player] = await Promise.all([it.context.waitForEvent("page"), page.getByRole("link", { name: "Open Ada" }).click()]);
  await settled(player);
  await follow(page, "Table");
  await player.getByRole("button", { name: "Ogre" }).click();
  await page.getByRole("button", { name: "Accept" }).click();
  await player.getByRole("button", { name: "12", exact: true }).click();
  await sees(page, "Ogre takes 3 slashing");
  await player.locator(".injury").getByRole("link", { name: "Broken Ribs" }).click();
  await player.locator("#broken-ribs:target").waitFor();
  await player.getByRole("link", { name: "Back to Ada" }).click();
  await sees(player, "Your turn");
});
