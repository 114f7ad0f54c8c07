// Every page and every dialog passes axe and fits its window, in light and dark.

import assert from "node:assert/strict";
import { test } from "node:test";
import { LAPTOP, PHONE, assertAccessible, open } from "./harness.js";

const TROUBLES = ["down Tam", "injure Bran broken-arm limb=left-arm", "injure Bran singed", "add adult red dragon init=5"];
const DIALOGS = "add party fight area campaign time keys more damage heal move roll gear revive order use condition injure treat edit action hit-dice spells known cast item shape uses level-up";

for (const [colorScheme, size, screen] of [["light", "laptop", LAPTOP], ["dark", "laptop", LAPTOP], ["dark", "phone", PHONE]]) {
  test(`every page, ${colorScheme}, on a ${size}`, async (t) => {
    const table = await open(t, { colorScheme, ...screen });
    await assertAccessible(table.page, "the first run");
    await table.api("/api/demo", {});
    await table.run(...TROUBLES);
    await table.api("/api/commands", { line: "hit Oda 25 slashing crit", dice: "ask" });
    const paths = await table.page.locator(".top nav a").evaluateAll((links) => links.map((link) => link.pathname));
    assert.ok(paths.includes("/"));
    for (const path of [...paths, "/?who=2"]) {
      await table.visit(path);
      await assertAccessible(table.page);
    }
  });
}

for (const [colorScheme, size, screen] of [["dark", "laptop", LAPTOP], ["light", "phone", PHONE]]) {
  test(`every dialog, ${colorScheme}, on a ${size}`, async (t) => {
    const table = await open(t, { demo: true, colorScheme, ...screen });
    for (const name of DIALOGS.split(" ")) {
      const dialog = await table.dialog(`${name}&on=2&injury=2&routine=1&q=gob&id=fireball`);
      assert.ok(await dialog.evaluate((box) => box.scrollWidth <= box.clientWidth), `${name} is too wide`);
      await assertAccessible(table.page, name);
    }
  });
}

test("at 1024 pixels no name breaks in mid-word, and the order shows all its columns", async (t) => {
  const { page } = await open(t, { demo: true, lines: ["add Bartholomew level=3 hp=20"], viewport: { width: 1024, height: 768 } });
  const name = page.locator("#order").getByRole("button", { name: "Bartholomew" });
  const lines = await name.evaluate((button) => {
    const range = document.createRange();
    range.selectNodeContents(button);
    return range.getClientRects().length;
  });
  assert.equal(lines, 1);
  assert.ok(await page.locator("#order").evaluate((order) => order.scrollWidth <= order.clientWidth));
});
