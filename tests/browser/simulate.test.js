import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { LAPTOP, PHONE, PROGRAM, assertAccessible, follow, open, settled } from "./harness.js";

async function simulate(page, runs = "200") {
  await page.getByLabel("Runs", { exact: true }).fill(runs);
  await page.getByLabel("Seed").fill("7");
  await page.getByRole("button", { name: "Simulate" }).click();
}

test("a prepared encounter gives the terminal's answer under the chosen tactics, and a run can be read", async (t) => {
  const table = await open(t, { demo: true, path: "/simulate?encounter=Barrow" });
  const { page } = table;
  const before = await table.api("/api/state");
  await page.getByText("Tactics", { exact: true }).click();
  await page.getByLabel("Monsters attack").selectOption("The weakest");
  await page.getByText("Monsters finish off the fallen").click();
  await simulate(page);
  const verdict = await page.locator("#verdict").innerText();

  const flags = "--runs 200 --seed 7 --monster-targeting focus --finish-off -".split(" ");
  const options = { input: "clear all\ndeploy Barrow\nfight", env: { ...process.env, WOUNDBOOK_HOME: table.home }, encoding: "utf8" };
  const printed = execFileSync(PROGRAM, ["simulate", "--campaign", await table.campaignFile(), ...flags], options);
  assert.ok(printed.replace(/\s+/g, " ").includes(verdict), verdict);
  const shown = await page.locator("#simulated").innerText();
  for (const words of ["From Con saves", "Mira dies", "Skeleton x4 and Wight", "What dealt them", "How long fights last", "There is no map", "in sunlight"]) {
    assert.ok(shown.includes(words), words);
  }
  assert.doesNotMatch(shown, /Ogre/);

  await page.getByRole("button", { name: "The first with a drop" }).click();
  await page.locator("#replayed").getByText(/Wight/).first().waitFor();
  assert.deepEqual(await table.api("/api/state"), before);

  await table.run("heal Mira 1");
  await page.locator("#outdated").waitFor();
  await page.getByRole("button", { name: "Read this run" }).click();
  await page.getByText("Simulate again to read one.").waitFor();
});

test("play goes on during a long simulation, and cancelling frees the cores", async (t) => {
  const table = await open(t, { demo: true, path: "/simulate" });
  const { page } = table;
  await simulate(page, "1,000,000,000");
  await page.getByText(/^[1-9][\d,]* of 1,000,000,000 runs/).waitFor();
  await table.run("add Newcomer level=1 hp=9", "action Newcomer club +2 1d4 bludgeoning");
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByText("Cancelled.").waitFor();
  await simulate(page, "20");
  await page.getByRole("rowheader", { name: "Newcomer dies" }).waitFor();
});

test("what cannot be simulated is explained in the form", async (t) => {
  const table = await open(t, { lines: ['add "<b>Ada" level=5 hp=44', "add ogre"], path: "/simulate" });
  const { page } = table;
  const refusal = (text) => page.locator("#trial .refusal", { hasText: text }).waitFor();
  await simulate(page, "lots");
  await refusal("Runs: give a whole number");
  await simulate(page);
  await refusal("<b>Ada");
  await table.run('action "<b>Ada" sword +7 2d6+4 slashing x2');
  await page.getByText("A whole day", { exact: true }).click();
  await page.getByLabel("A script to play").fill("fight\nadd ogree\nfight");
  await simulate(page);
  await refusal("Line 2 (add ogree)");
  await page.getByLabel("A script to play").fill("fight\nadd wolf\nfight");
  await page.getByLabel("Compare with").selectOption("grim");
  await simulate(page);
  await page.locator("#verdict", { hasText: "Grim" }).waitFor();
  await page.getByRole("rowheader", { name: "<b>Ada dies" }).waitFor();
  await page.getByRole("rowheader", { name: "Wolf", exact: true }).waitFor();
});

test("the encounter chosen on the Odds page is the one simulated, and its report survives Back", async (t) => {
  const table = await open(t, { demo: true, path: "/odds?encounter=Barrow" });
  const { page } = table;
  await follow(page, "simulate it");
  await page.getByText("A whole day", { exact: true }).click();
  await page.getByLabel("A script to play").fill("add wolf\nfight");
  assert.equal(await page.getByRole("combobox", { name: /^Monsters (?!attack)/ }).count(), 0);
  await page.getByText("A whole day", { exact: true }).click();
  await simulate(page, "20");
  const report = await page.locator("#simulated:has(#verdict)").innerText();
  assert.ok(report.includes("Skeleton x4 and Wight") && !report.includes("Wolf"), report);

  await follow(page, "Camp");
  await page.goBack();
  await settled(page);
  assert.equal(await page.locator("#simulated:has(#verdict)").innerText(), report);
  assert.equal(await page.getByLabel("Runs", { exact: true }).inputValue(), "20");
  await page.getByRole("button", { name: "Read this run" }).click();
  await page.locator("#replayed").getByText(/Wight/).first().waitFor();
});

test("the results are accessible on a laptop and a phone", async (t) => {
  for (const options of [{ ...LAPTOP, colorScheme: "light" }, { ...PHONE, colorScheme: "dark" }]) {
    const { page } = await open(t, { demo: true, path: "/simulate", ...options });
    await page.getByText("Tactics", { exact: true }).click();
    await simulate(page, "50");
    await page.getByRole("button", { name: "Read this run" }).click();
    await page.locator("#replayed .line").first().waitFor();
    await assertAccessible(page);
  }
});
