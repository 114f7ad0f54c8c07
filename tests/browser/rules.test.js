import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { LAPTOP, PHONE, PROGRAM, assertAccessible, open } from "./harness.js";

const lines = ["add Ada level=5 con=14 hp=60", "add Bo level=5 hp=60", "injure Ada scarlet-rot"];

async function adopt(table) {
  await table.page.getByRole("button", { name: "Adopt" }).click();
  await table.page.locator("dialog[open]").waitFor({ state: "detached" });
  await table.caughtUp();
}

test("Scarlet Rot gets its bite in a few clicks, and the fight, the simulator and the handout follow", async (t) => {
  const table = await open(t, { lines, path: "/rules" });
  const { page } = table;
  await page.getByRole("button", { name: "Edit Scarlet Rot" }).click();
  await page.getByLabel("Add an effect: Effects").selectOption("Damage");
  await page.keyboard.type("1d6 necrotic");
  await page.getByText("Has Scarlet Rot, for which the rules change.").waitFor();
  await assertAccessible(page);
  await adopt(table);
  assert.match(await page.locator("#scarlet-rot").innerText(), /1d6 necrotic damage at the end of each turn/);

  const pdf = (await page.pdf({ format: "A4", margin: { top: "1cm", bottom: "1cm", left: "1cm", right: "1cm" } })).toString("latin1");
  assert.equal(pdf.match(/\/Type \/Page\b/g).length, 2);
  assert.match(await page.evaluate(async () => (await fetch("/api/rules/rulebook.md")).text()), /1d6 necrotic/);

  await table.run("fight Ada=20 Bo=10", "next @ damage=4");
  assert.equal((await table.creature("Ada")).hp, 56);
  await table.visit("/");
  await page.locator("#order").getByRole("link", { name: /^Scarlet Rot/ }).click();
  await page.locator("#scarlet-rot:target").waitFor();
  await table.run("end", "action all club +5 1 bludgeoning");
  assert.match(await simulated(table, "add ogre\nfight Ada=20"), /Ada takes \d from Scarlet Rot/);

  await table.run("add rat hp=20");
  await table.visit("/simulate");
  await page.getByRole("textbox", { name: "Runs" }).fill("20");
  await page.getByRole("button", { name: "Simulate" }).click();
  await page.getByRole("button", { name: "Read this run" }).click();
  await page.locator("#replayed").getByText(/Ada takes \d from Scarlet Rot/).first().waitFor();
});

test("every form gives back the pack that it was drawn from", async (t) => {
  const table = await open(t, { path: "/rules" });
  const { page } = table;
  const places = ["", "table", "recovery", "injuries.broken-leg", "injuries.torn-muscle", "injuries.shocked", "injuries.melted"];
  for (const at of [...places, "injuries.impacted", "conditions.exhaustion", "conditions.bless", "feats.shield-master", "damage-types.fire"]) {
    await page.locator(`[data-rule="${at}"]`).first().dispatchEvent("click");
    await page.getByRole("button", { name: "Adopt" }).click();
    assert.match(await page.locator("dialog .refusal").innerText(), /has these rules already/, at);
    await page.keyboard.press("Escape");
  }
});

test("a new injury gets a row, and a file's mistake is shown at its line", async (t) => {
  const table = await open(t, { lines, path: "/rules" });
  const { page } = table;
  await page.getByRole("button", { name: "New injury" }).click();
  await page.getByLabel("Name", { exact: true }).fill("<b>Ogre's</b> Kiss");
  await page.getByLabel("Add an effect: Effects").selectOption("AC");
  await page.keyboard.type("-3");
  await adopt(table);
  await page.getByRole("rowheader", { name: "<b>Ogre's</b> Kiss" }).waitFor();
  await table.run("hit Bo 20 slashing crit @ injury=9");
  assert.equal((await table.creature("Bo")).ac, 7);

  const buffer = Buffer.from('extends = "critical-injuries"\r\ntable.singd = 1');
  await page.getByLabel("Use a pack’s file").setInputFiles({ name: "ours.toml", mimeType: "text/plain", buffer });
  await page.getByText('Line 2: There is no injury "singd". Did you mean singed?').waitFor();
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Grim" }).click();
  await page.getByText("Keeps Scarlet Rot").waitFor();
  await adopt(table);
  await page.locator("#lost-eye").waitFor();
  await page.getByRole("group", { name: "Massive multiple" }).getByRole("button", { name: "3", exact: true }).click();
  await page.getByText("reaches 3 times the threshold").waitFor();
});

test("the editor loses nothing and adopts nothing by accident", async (t) => {
  const table = await open(t, { path: "/rules" });
  const { page } = table;
  await page.getByRole("button", { name: "New injury" }).click();
  const name = page.getByLabel("Name", { exact: true });
  await name.fill("3rd Degree Burn");
  await page.keyboard.press("Enter");
  await page.locator(".changes").getByText("3rd Degree Burn").first().waitFor();
  for (let times = 0; times < 3; times++) await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Keep editing" }).click();
  assert.deepEqual((await table.api("/api/log")).entries, []);
  assert.equal(await name.inputValue(), "3rd Degree Burn");

  const fix = page.getByRole("group", { name: "Quick fix" });
  await fix.getByLabel("DC").fill("12");
  await page.getByRole("button", { name: "Adopt" }).click();
  await page.locator(".refusal", { hasText: "Quick fix › Result: It is needed too." }).waitFor();
  await fix.locator('select[aria-invalid="true"]:focus').selectOption("removes");
  await page.getByLabel("Death saves").fill("");
  await adopt(table);
  const changes = await page.evaluate(async () => (await fetch("/api/rules/changes.toml")).text());
  assert.match(changes, /name = "3rd Degree Burn"\ndeath-saves = 0/);

  await page.getByRole("button", { name: "Edit Singed" }).click();
  await name.fill("Toasted");
  await page.getByRole("button", { name: "Close" }).click();
  await page.getByRole("button", { name: "Discard the changes" }).click();
  await page.locator("dialog[open]").waitFor({ state: "detached" });
});

test("Tab never leaves a field under the Adopt bar", async (t) => {
  const { page } = await open(t, { path: "/rules", viewport: { width: 1024, height: 600 } });
  await page.getByRole("button", { name: "Edit Broken Leg" }).click();
  await page.getByRole("button", { name: "Adopt" }).waitFor();
  while (!(await page.locator(".submit :focus").count())) {
    const [field, bar] = [await page.locator(":focus").boundingBox(), await page.locator("dialog .submit").boundingBox()];
    assert.ok(field.y + field.height <= bar.y + 1, await page.locator(":focus").evaluate((it) => it.outerHTML));
    await page.keyboard.press("Tab");
  }
});

test("the page is accessible on a laptop and a phone", async (t) => {
  for (const options of [{ ...LAPTOP, colorScheme: "light" }, { ...PHONE, colorScheme: "dark" }]) {
    await assertAccessible((await open(t, { path: "/rules", ...options })).page);
  }
});

/** The log of one simulated run, from the campaign as it stands. */
async function simulated(table, input) {
  const args = ["simulate", "--campaign", await table.campaignFile(), "--seed", "1", "--replay", "1", "-"];
  return execFileSync(PROGRAM, args, { input, env: { ...process.env, WOUNDBOOK_HOME: table.home }, encoding: "utf8" });
}

test("a bear totem's rage and a spell are written on the page, and played", async (t) => {
  const table = await open(t, { lines: ["add Grog level=5 con=16 hp=80 class=barbarian", "add Mira level=5 int=18 hp=30 class=wizard"], path: "/rules" });
  const { page } = table;
  const dialog = page.locator("dialog[open]");
  await page.getByRole("button", { name: "New feature" }).click();
  await dialog.getByLabel("Name", { exact: true }).fill("Bear Totem");
  await dialog.getByRole("button", { name: /^Add .*to Triggers$/ }).click();
  await dialog.getByLabel("Add a step: Steps").selectOption("Resist");
  await dialog.getByText(/does nothing at the moment "used"/).waitFor();
  await dialog.getByRole("combobox", { name: "When" }).selectOption("Takes damage");
  await dialog.getByLabel("Add a test: If", { exact: true }).selectOption("Own");
  await dialog.getByLabel("Choose a state: Which").selectOption("Has");
  await page.keyboard.type("Rage");
  await dialog.getByLabel("Add a test: Unless").selectOption("Damage type");
  await dialog.locator('[data-effect="damage-type"] select').first().selectOption("Psychic");
  await dialog.getByText(/if it has Rage, unless the damage is psychic/).waitFor();
  await assertAccessible(page);
  await adopt(table);
  await table.run("set Grog features=bear-totem", "use Grog rage", "hit Grog 20 fire", "hit Grog 5 psychic");
  assert.equal((await table.creature("Grog")).hp, 65);

  await page.getByRole("button", { name: "New spell" }).click();
  await dialog.getByLabel("Name", { exact: true }).fill("Rime Lance");
  await dialog.getByLabel("Level", { exact: true }).fill("2");
  await dialog.getByRole("button", { name: /^Add .*to Triggers$/ }).click();
  await dialog.getByLabel("Choose a roll: Roll").selectOption("Save");
  await dialog.locator('[data-effect="save"] select').selectOption("Con");
  await dialog.getByLabel("Add a step: Steps").selectOption("Damage");
  await page.keyboard.type("(2+above)d6 psychic");
  await dialog.getByLabel("Add a step: Steps").selectOption("Apply");
  await page.keyboard.type("rimed");
  await dialog.getByText(/has no lasting effect "rimed"/).waitFor();
  await dialog.getByRole("button", { name: /^Add .*to Lasting effects$/ }).click();
  await page.keyboard.type("rimed");
  await dialog.locator(".entry").getByLabel("Add an effect: Effects").selectOption("Half speed");
  await adopt(table);
  await table.run("cast Mira rime-lance Grog level=3 @ save=2 damage=1,2,3");
  const grog = await table.creature("Grog");
  assert.deepEqual([grog.hp, grog.conditions.includes("rimed")], [59, true]);
  await page.getByRole("rowheader", { name: "Rime Lance" }).waitFor();
});

test("the form of a built-in feature, spell or class gives back what it was drawn from", async (t) => {
  const { page } = await open(t, { path: "/rules" });
  const entries = { feature: ["rage", "sneak-attack", "wild-shape", "aura-of-protection"], spell: ["fire-bolt", "spirit-guardians", "summon-dragon", "flesh-to-stone"], class: ["paladin"] };
  for (const [noun, ids] of Object.entries(entries)) {
    const section = noun === "class" ? "classes" : `${noun}s`;
    for (const id of ids) {
      await page.locator(`#all_${section}`).selectOption(`${section}.${id}`);
      await page.getByRole("button", { name: `Change this ${noun}` }).click();
      await page.getByRole("button", { name: "Adopt" }).click();
      assert.match(await page.locator("dialog .refusal").innerText(), /has these rules already/, id);
      await page.keyboard.press("Escape");
    }
  }
});

test("a campaign whose monsters are only named is brought up to date after a preview", async (t) => {
  const table = await open(t, { lines: ["option features named", "add zombie"], path: "/rules" });
  const { page } = table;
  const offer = page.getByRole("button", { name: "Bring this campaign up to date" });
  await offer.click();
  await page.getByText("Gains Undead Fortitude.").waitFor();
  await adopt(table);
  await offer.waitFor({ state: "detached" });
  await table.run("undo");
  await offer.waitFor();
});
