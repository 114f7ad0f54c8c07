// How many keys and clicks the common things take.

import assert from "node:assert/strict";
import { test } from "node:test";
import { inputs, open } from "./harness.js";

const keys = (...pressed) => async (page) => {
  for (const key of pressed) await page.keyboard.press(key);
};

const logged = (table, text) => table.page.locator("#log .entry").first().getByText(text).waitFor();

test("14 slashing takes 5 keys, a crit 6, and healing 3", async (t) => {
  const table = await open(t, { demo: true });
  assert.equal(await inputs(table, keys("c", "1", "4", "s", "Enter")), 5);
  await logged(table, "Bran takes 14 slashing");
  assert.equal((await table.creature("Bran")).hp, 35);

  assert.equal(await inputs(table, keys("a", "1", "4", "s", "!", "Enter")), 6);
  await logged(table, /Tam takes 14 .*crit/);

  assert.equal(await inputs(table, keys("c", "9", "h")), 3);
  await logged(table, "Bran is healed for 9");
});

test("with the mouse, 14 slashing takes 4 inputs and a crit 5", async (t) => {
  const table = await open(t, { demo: true });
  const strike = (name, crit) => async (page) => {
    await page.locator("#order tr", { hasText: name }).locator(".health").click();
    await page.keyboard.type("14");
    if (crit) await page.getByLabel("Crit", { exact: true }).click();
    await page.getByRole("button", { name: "Slashing" }).click();
  };
  assert.equal(await inputs(table, strike("Hill Giant")), 4);
  await logged(table, "Hill Giant takes 14 slashing");
  assert.equal(await inputs(table, strike("Bran", true)), 5);
  await logged(table, /Bran takes 14 .*crit/);
});

test("the next turn takes 1 key, and so does undo", async (t) => {
  const table = await open(t, { demo: true });
  const current = table.page.locator("#order [aria-current] .name");
  assert.equal(await inputs(table, keys("n")), 1);
  assert.equal(await current.innerText(), "Bran");
  assert.equal(await inputs(table, keys("z")), 1);
  assert.equal(await current.innerText(), "Ogre");
});

test("four goblins take 7 keys", async (t) => {
  const table = await open(t, { lines: ["add Ada level=3 hp=20"] });
  const count = await inputs(table, async (page) => {
    await keys("+", "g", "o", "b")(page);
    await page.locator("dialog[open]").getByRole("radio").first().waitFor();
    await keys("Tab", "4", "Enter")(page);
    await page.locator("dialog[open]").waitFor({ state: "detached" });
  });
  assert.equal(count, 7);
  assert.deepEqual(await table.page.locator("#order tbody .name").allInnerTexts(), ["Ada", "Goblin 1", "Goblin 2", "Goblin 3", "Goblin 4"]);
});

test("ten rows and the active creature's attacks are in sight at 1366x768", async (t) => {
  const table = await open(t, { demo: true, lines: ["add wolf x2 init=3"] });
  await table.page.keyboard.press("d");
  await table.caughtUp();
  const inSight = (selector) => table.page.locator(selector).evaluateAll((all) => all.filter((element) => {
    const { left, top, bottom } = element.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(left + 20, y)));
  }).length);
  assert.equal(await inSight("#order tbody tr"), 10);
  assert.equal(await inSight("#turn .action"), 2);
});
