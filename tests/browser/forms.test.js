// Each dialog sends the command that its fields describe, and the command is accepted.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, open } from "./harness.js";

// Mira (2) has fixed ribs and a broken leg, Bran (1) wears heavy armor, and Goblin 1 (7) is dead.
// Each case: the dialog, what is put in each labelled field, the button, and the line that the log must get.
const CASES = [
  ["damage&on=1", { Damage: "5", Type: "slashing", "And also": "2", "Of type": "fire", Silvered: true }, "Deal the damage", 'hit Bran 5 slashing + 2 fire silvered'],
  ["heal&on=1", { Amount: "3", "Not magical: treats no injury": true }, "Heal", 'heal Bran 3 mundane'],
  ["heal&on=1", { Amount: "1d4+4" }, "Give as temporary hit points", 'temp Bran 1d4+4'],
  ["move&on=2", { "Moves, feet": "10", How: "Pushed or teleported" }, "Move", 'move Mira 10 pushed'],
  ["move&on=6", { "Falls, feet": "20", Damage: "4" }, "Fall", 'fall "Hill Giant" 20 damage=4'],
  ["roll&on=3", { What: "Stealth", DC: "12", Advantage: true }, "Roll", 'roll Tam stealth adv dc=12'],
  ["gear&on=3", { "Takes up": "short sword" }, "Hold", 'hold Tam right "short sword"'],
  ["gear&on=3", {}, "Let go", 'hold Tam right none'],
  ["gear&on=1", {}, "Take off the heavy armor", 'armor Bran off'],
  ["gear&on=1", {}, "Put the heavy armor back on", 'armor Bran on'],
  ["gear&on=1", { "AC in it": "21" }, "Put on new armor", 'armor Bran new heavy ac=21'],
  ["order&on=3", { Whom: "Hill Giant" }, "Move", 'initiative Tam after="Hill Giant"'],
  ["order&on=3", { Initiative: "2" }, "Set", 'initiative Tam 2'],
  ["condition&on=1", { Blinded: true, "Or until": "end", "Whose turn": "Hill Giant" }, "Add the condition", 'condition Bran +blinded until=end:"Hill Giant"'],
  ["condition&on=1", { "Or one of your own": "Blest", "Lasts for": "3 rounds", Rolls: "attack", Change: "+1d4", AC: "+2" }, "Add the condition", 'condition Bran +"blest" for=18s ac=+2 attack=+1d4'],
  ["injure&on=3", { Injury: "broken-arm", Limb: "left-arm" }, "Injure", 'injure Tam broken-arm limb=left-arm'],
  ["treat&on=3&injury=1", {}, "Try the fix", 'fix Tam broken-arm limb=left-arm by=Oda healer'],
  ["treat&on=2&injury=2", {}, "Plan it", 'surgery Mira broken-leg limb=right-leg by=Oda'],
  ["treat&on=2&injury=2", {}, "Cancel the surgery", 'surgery Mira broken-leg limb=right-leg cancel'],
  ["treat&on=2&injury=2", {}, "End it by hand", 'cure Mira broken-leg limb=right-leg'],
  ["edit&on=3", { Speed: "30", Tough: false, Stealth: "", Wings: "2", Evasion: true }, "Save the changes", 'set Tam speed=30 feats=none evasion=yes wings=2 stealth=none'],
  ["action&on=3", { Name: "Short bow", "To hit": "7", Damage: "1d6+4 piercing", Reach: "ranged" }, "Save the action", 'action Tam "Short bow" +7 1d6+4 piercing ranged'],
  ["action&on=2&action=1", { DC: "16" }, "Save the action", 'action Mira Fireball save dex 16 8d6 fire targets=3 uses=2 was=Fireball'],
  ["action&on=3", { Healing: true, Name: "Potion", Heals: "2d4+2", Takes: "bonus" }, "Save the action", 'action Tam Potion heal 2d4+2 bonus'],
  ["use&on=4&routine=1", { "Hill Giant’s d20": "19" }, "Use Sacred flame", 'attack Oda "Hill Giant" "Sacred flame" @ save:"Hill Giant"=n19'],
  ["use&on=4&routine=2", { Tam: true }, "Use Cure wounds", 'attack Oda Tam "Cure wounds"'],
  ["more&on=8", {}, "Reveal to the players", 'reveal "Goblin 2"'],
  ["more&on=8", {}, "Hide from the players", 'hide "Goblin 2"'],
  ["more&on=8", {}, "Kill", 'kill "Goblin 2"'],
  ["more&on=8", {}, "Remove from the table", 'remove "Goblin 2"'],
  ["more&on=3", {}, "Drop to 0", 'down Tam'],
  ["revive&on=7", { "Hit points": "3" }, "Revive", 'revive "Goblin 1" hp=3'],
  ["add", { Name: "Bog hag", Challenge: "3", "Hit points": "50" }, "Add your monster", 'add "Bog hag" cr=3 hp=50 size=medium'],
  ["add", {}, "Barrow", 'deploy Barrow'],
  ["time", { "Set the clock, with no time passing": "9:30", Day: "3" }, "Set", "clock 9:30 day=3"],
];

/** Spells that are typed as actions. */
const TYPED = ["action Mira fireball save dex 15 8d6 fire targets=3 uses=2", "action Oda sacred flame save dex 15 2d8 radiant negates", "action Oda cure wounds heal 1d8+4 uses=4"];

test("the dialogs send what their fields say", async (t) => {
  const table = await open(t, { demo: true, lines: ["dice all ours", ...TYPED] });
  const { page } = table;
  await page.evaluate(() => {
    const send = fetch;
    window.fetch = async (url, options) => {
      const response = await send(url, options);
      if (url === "/page/press") window.answer = await response.clone().json();
      return response;
    };
  });
  for (const [query, fields, label, line] of CASES) {
    await t.test(line, async () => {
      const dialog = await table.dialog(query);
      for (const [name, value] of Object.entries(fields)) {
        const field = dialog.locator("label", { has: page.locator("span").getByText(name, { exact: true }) }).or(dialog.locator("label").getByText(name, { exact: true })).locator("input, select").first();
        if (typeof value === "boolean") await field.setChecked(value);
        else if (await field.evaluate((element) => element.matches("select"))) await field.selectOption(value);
        else await field.fill(value);
      }
      await page.evaluate(() => (window.answer = undefined));
      await dialog.getByRole("button", { name: label, exact: true }).click();
      assert.equal((await (await page.waitForFunction(() => window.answer)).jsonValue()).error, undefined);
      assert.equal((await table.api("/api/log?count=1")).entries[0].line, line);
      await dialog.waitFor({ state: "detached" });
    });
  }
});

test("a refusal is shown in the form, which keeps what was typed", async (t) => {
  const { page } = await open(t, { demo: true, path: "/?form=edit&on=1" });
  await page.getByLabel("Level", { exact: true }).fill("five");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").getByRole("alert").getByText("must be a whole number").waitFor();
  assert.equal(await page.getByLabel("Level", { exact: true }).inputValue(), "five");
});

test("a party is seated whole or not at all, as one undo, and a mistake is marked in its row", async (t) => {
  const table = await open(t);
  const { page } = table;
  const field = (row, label) => page.getByRole("group", { name: `Character ${row}` }).getByLabel(label);
  for (const [row, name] of ["Ada", "Bo", "Cy"].entries()) await field(row + 1, "Name").fill(name);
  await field(1, "Level").fill("5");
  await field(1, "Hit points").fill("40");
  await field(1, "Hit Die").selectOption("d10");
  await field(3, "Con score").fill("+2");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText(/^Character 3, Con score: /).waitFor();
  assert.equal(await page.locator('[aria-invalid="true"]:focus').getAttribute("name"), "con3");
  assert.deepEqual((await table.api("/api/state")).creatures, []);
  await assertAccessible(page);

  await field(3, "Con score").fill("14");
  assert.equal(await page.locator("[aria-invalid]").count(), 0);
  await page.keyboard.press("Enter");
  await page.locator("#order").getByText("Cy").waitFor();
  await table.visit("/camp");
  assert.match(await page.locator("#resting-1").innerText(), /5d10/);
  await page.getByRole("button", { name: "Give Hit Dice… Bo" }).click();
  await page.getByRole("dialog").getByLabel("Hit Dice").fill("1d8");
  await page.keyboard.press("Enter");
  await page.locator("#resting-2").getByText("1d8").waitFor();
  assert.deepEqual((await table.run("undo", "undo", "show")).creatures, []);
});

test("a refusal by the rules has no command in it, and a refused die is marked in its row", async (t) => {
  const table = await open(t, { demo: true, lines: ["condition Tam +grappled"] });
  let dialog = await table.dialog("move&on=3");
  await dialog.getByLabel("Moves, feet").fill("10");
  await table.page.keyboard.press("Enter");
  assert.equal(await dialog.getByRole("alert").innerText(), "Tam's speed is 0.");

  dialog = await table.dialog("area");
  await dialog.getByLabel("DC").fill("12");
  await dialog.getByLabel("Bran’s total").fill("60");
  await table.page.keyboard.press("Enter");
  assert.match(await dialog.getByRole("alert").innerText(), /^Bran’s total: A total of 60 cannot come/);
});

test("an imported action's form changes only what is changed in it", async (t) => {
  const table = await open(t, { lines: ["add vampire", "add ghoul", "add adult-red-dragon"] });
  const sheets = async () => JSON.parse(await table.page.evaluate(async () => (await fetch("/api/export/campaign")).text())).table.creatures.map((it) => it.sheet.actions);
  const before = await sheets();
  for (const [creature, actions] of before.entries()) {
    for (const [place, action] of actions.entries()) {
      const dialog = await table.dialog(`action&on=${creature + 1}&action=${place}`);
      await dialog.getByLabel("Name").fill((action.name += " II"));
      if (await dialog.getByLabel("Uses a day").count()) await dialog.getByLabel("Uses a day").fill(String((action.uses = 9)));
      await table.page.keyboard.press("Enter");
      await dialog.waitFor({ state: "detached" });
    }
  }
  assert.deepEqual(await sheets(), before);
});
