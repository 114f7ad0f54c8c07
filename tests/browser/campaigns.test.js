// The way in, and what Undo cannot take back.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { INSTALLED_ONLY, assertAccessible, open } from "./harness.js";

test("deleting a campaign asks first, and moves it aside", async (t) => {
  const table = await open(t, { lines: ["add Ada level=1"] });
  const { page } = table;
  await Promise.all([page.waitForEvent("load"), table.api("/api/campaigns", { create: "Tomb" })]);
  await table.caughtUp();
  for (const [answer, left] of [["Keep it", 2], ["Delete the campaign", 1]]) {
    await page.getByRole("button", { name: "Tomb" }).click();
    await page.getByRole("button", { name: "Delete Campaign…" }).click();
    await page.getByText("Nothing is erased").waitFor();
    await assertAccessible(page);
    await page.getByRole("button", { name: answer }).click();
    await page.locator("dialog[open]").waitFor({ state: "detached" });
    assert.equal((await table.api("/api/campaigns")).campaigns.length, left);
  }
  assert.ok((await table.api("/page/stored")).files.includes("deleted/campaign-1/campaign.woundbook"));
});

test("replacing a link asks first", async (t) => {
  const table = await open(t, { lines: ["add Ada level=1"], path: "/players" });
  const path = async () => (await table.api("/api/players")).players[0].path;
  const first = await path();
  for (const [answer, same] of [["Keep it", true], ["Replace the link", false]]) {
    await table.page.getByRole("button", { name: "Replace link of Ada" }).click();
    await table.page.getByRole("button", { name: answer }).click();
    await table.page.locator("dialog[open]").waitFor({ state: "detached" });
    assert.equal((await path()) === first, same);
  }
});

test("the game master's link works from another site's page", INSTALLED_ONLY, async (t) => {
  const table = await open(t, { lines: ["add Ada level=1"] });
  const [{ value: token }] = await table.page.context().cookies();
  const notes = createServer((_, response) => response.setHeader("content-type", "text/html").end(`<a href="${table.url}/?token=${token}">Play</a>`));
  await once(notes.listen(0, "127.0.0.1"), "listening");
  t.after(() => notes.close().closeAllConnections());
  // To a browser, `localhost` and 127.0.0.1 are two sites.
  const page = await (await table.browser.newContext()).newPage();
  await page.goto(`http://localhost:${notes.address().port}/`);
  await page.getByRole("link", { name: "Play" }).click();
  await page.locator("#order").getByText("Ada").waitFor();
});
