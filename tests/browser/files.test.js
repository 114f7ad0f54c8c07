import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { PHONE, assertAccessible, open } from "./harness.js";

const PARTY = "Name;Level;Con;HP\r\n<i>Zoë</i>;5;14;31/38\r\nBo;3;;20\r\n";
const MONSTERS = readFileSync(new URL("../fixtures/import/foundry-monsters.json", import.meta.url));

/** Drops or pastes, as the browser would. */
function hand(page, type, text) {
  return page.evaluate(([kind, content]) => {
    const data = new DataTransfer();
    if (kind === "drop") data.items.add(new File([content], "party.csv"));
    else data.setData("text/plain", content);
    const details = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
    document.body.dispatchEvent(kind === "drop" ? new DragEvent(kind, details) : new ClipboardEvent(kind, details));
  }, [type, text]);
}

test("a sheet dropped on the table is previewed, completed, imported and undone", async (t) => {
  const table = await open(t);
  const dialog = table.page.getByRole("dialog", { name: "Import" });
  await hand(table.page, "drop", PARTY);
  await dialog.getByText("<i>Zoë</i>").waitFor();
  await dialog.getByLabel("Bo's Constitution score").fill("+2");
  await dialog.getByText("not its modifier").waitFor();
  await assertAccessible(table.page);
  await dialog.getByLabel("Bo's Constitution score").fill("12");
  await dialog.getByText("Constitution 12, level 3").waitFor();
  assert.deepEqual((await table.api("/api/commands", { line: "show" })).creatures, []);

  await dialog.getByRole("button", { name: "Import" }).click();
  await dialog.getByRole("button", { name: "Done" }).click();
  assert.equal((await table.creature("Bo")).threshold, 15);
  assert.equal((await table.creature("<i>Zoë</i>")).hp, 31);
  assert.deepEqual((await table.run("undo", "show")).creatures, []);
});

test("a paste of something unknown lists what is read", async (t) => {
  const table = await open(t);
  await hand(table.page, "paste", "Dear diary,\ntoday we fought.");
  await table.page.getByRole("dialog").getByText("D&D Beyond").waitFor();
});

test("on a phone, a chosen file's monster gets another body and is removed", async (t) => {
  const table = await open(t, { path: "/files", ...PHONE });
  const { page } = table;
  await page.getByLabel("Choose files").setInputFiles({ name: "foes.json", mimeType: "application/json", buffer: MONSTERS });
  await page.getByRole("dialog").getByText("4 legs and 2 wings").waitFor();
  await assertAccessible(page);
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await page.getByRole("button", { name: "Done" }).click();

  const drake = page.locator("details.own", { hasText: "Cinder Drake" });
  await drake.locator("summary").click();
  await drake.getByLabel("Legs").fill("6");
  await drake.getByRole("button", { name: "Save body" }).click();
  await drake.getByText("6 legs and 2 wings; no fingers").waitFor();
  await assertAccessible(page);
  await table.run("add cinder", "injure cinder broken-leg limb=left-leg-3");
  await drake.getByRole("button", { name: "Remove" }).click();
  await page.getByRole("button", { name: "Keep it" }).click();
  await drake.getByRole("button", { name: "Remove" }).click();
  await page.getByRole("button", { name: "Remove the monster" }).click();
  await drake.waitFor({ state: "detached" });
  await page.getByRole("button", { name: "Undo the last change" }).click();
  await drake.waitFor();
});

test("an attack in a folder of notes is shown beside its wording, and put right", async (t) => {
  const table = await open(t, { path: "/files" });
  const dialog = table.page.getByRole("dialog");
  await table.page.getByLabel("Choose a folder").setInputFiles(fileURLToPath(new URL("../fixtures/import/misread", import.meta.url)));
  await dialog.getByText("+7 to hit, 2d8+4 piercing").waitFor();
  await dialog.getByText("reach 5 ft., one target").waitFor();
  const box = dialog.getByLabel("Other figures for Marsh Lurker's Bite");
  await box.fill("lots");
  await dialog.locator("[aria-invalid]").waitFor();
  await assertAccessible(table.page);
  await box.fill("+9 3d8 cold");
  await dialog.getByText("+9 to hit, 3d8 cold").waitFor();
  await dialog.getByRole("button", { name: "Import", exact: true }).click();
  await dialog.getByText("1 monster goes into your bestiary").waitFor();
});

test("a recap for the players is shown, and the log is downloaded", async (t) => {
  const lines = ["add Ada level=5 hp=30", "add Brute cr=2 hp=597", "fight", "hit Brute 13 cold"];
  const { page } = await open(t, { path: "/files", lines });
  await page.getByLabel("For the players").check();
  await page.getByRole("button", { name: "Last fight" }).click();
  assert.match(await page.getByLabel("The recap").inputValue(), /^- Brute takes damage\.$/m);
  await page.keyboard.press("Escape");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Log CSV" }).click()]);
  const log = readFileSync(await download.path(), "utf8");
  assert.ok(log.includes("Brute takes damage.") && !log.includes("13 cold"), log);
});
