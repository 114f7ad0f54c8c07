// Each dialog sends the command that its fields describe, and the command is accepted.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./harness.js";

// Mira (2) has fixed ribs and a broken leg, Bran (1) wears heavy armor, and Goblin 1 (7) is dead.
// Each case: the dialog, what is put in each labelled field, the button, and the line that must be sent.
const CASES = [
  ["damage&on=1", { Damage: "5", Type: "slashing", "And also": "2", "Of type": "fire", Silvered: true }, "Deal the damage", 'hit "Bran" 5 slashing +2 fire silvered'],
  ["heal&on=1", { Amount: "3", "Not magical: treats no injury": true }, "Heal", 'heal "Bran" 3 mundane'],
  ["heal&on=1", { Amount: "1d4+4" }, "Give as temporary hit points", 'temp "Bran" 1d4+4'],
  ["move&on=2", { "Moves, feet": "10", How: "pushed" }, "Move", 'move "Mira" 10 pushed'],
  ["move&on=6", { "Falls, feet": "20", Damage: "4" }, "Fall", 'fall "Hill Giant" 20 damage=4'],
  ["roll&on=3", { What: "stealth", DC: "12", Advantage: true }, "Roll", 'roll "Tam" stealth adv dc=12'],
  ["gear&on=3", { "Takes up": "short sword" }, "Hold", 'hold "Tam" right "short sword"'],
  ["gear&on=3", {}, "Let go", 'hold "Tam" right none'],
  ["gear&on=1", {}, "Take off the heavy armor", 'armor "Bran" off'],
  ["gear&on=1", {}, "Put the heavy armor back on", 'armor "Bran" on'],
  ["gear&on=1", { "AC in it": "21" }, "Put on new armor", 'armor "Bran" new heavy ac=21'],
  ["order&on=3", { Whom: "Hill Giant" }, "Move", 'initiative "Tam" after="Hill Giant"'],
  ["order&on=3", { Initiative: "2" }, "Set", 'initiative "Tam" 2'],
  ["condition&on=1", { Blinded: true, "Or until": "end", "Whose turn": "Hill Giant" }, "Add the condition", 'condition "Bran" blinded until=end:"Hill Giant"'],
  ["condition&on=1", { "Or one of your own": "Blest", "Lasts for": "3 rounds", Rolls: "attack", Change: "+1d4", AC: "+2" }, "Add the condition", 'condition "Bran" +"Blest" for="3 rounds" ac=+2 attack=+1d4'],
  ["injure&on=3", { Injury: "broken-arm", Limb: "left-arm" }, "Injure", 'injure "Tam" broken-arm limb=left-arm'],
  ["treat&on=3&injury=1", {}, "Try the fix", 'fix "Tam" "broken-arm" limb=left-arm by="Oda" healer'],
  ["treat&on=2&injury=2", {}, "Plan it", 'surgery "Mira" "broken-leg" limb=right-leg by="Oda"'],
  ["treat&on=2&injury=2", {}, "Cancel the surgery", 'surgery "Mira" "broken-leg" limb=right-leg cancel'],
  ["treat&on=2&injury=2", {}, "End it by hand", 'cure "Mira" "broken-leg" limb=right-leg'],
  ["edit&on=3", { Speed: "30", Tough: false, Stealth: "", Wings: "2", Evasion: true }, "Save the changes", 'set "Tam" speed=30 feats=none evasion=yes wings=2 stealth=none'],
  ["action&on=3", { Name: "Short bow", "To hit": "7", Damage: "1d6+4 piercing", Reach: "ranged" }, "Save the action", 'action "Tam" "Short bow" 7 1d6+4 piercing ranged'],
  ["action&on=2&action=1", { DC: "16" }, "Save the action", 'action "Mira" "Fireball" save dex 16 8d6 fire targets=3 uses=2'],
  ["action&on=3", { Healing: true, Name: "Potion", Heals: "2d4+2", Takes: "bonus" }, "Save the action", 'action "Tam" "Potion" heal 2d4+2 bonus'],
  ["use&on=4&routine=1", { "Hill Giant’s d20": "19" }, "Use Sacred flame", 'attack "Oda" "Hill Giant" "Sacred flame" @ save:"Hill Giant"=n19'],
  ["use&on=4&routine=2", { Tam: true }, "Use Cure wounds", 'attack "Oda" "Tam" "Cure wounds"'],
  ["more&on=8", {}, "Reveal to the players", 'reveal "Goblin 2"'],
  ["more&on=8", {}, "Hide from the players", 'hide "Goblin 2"'],
  ["more&on=8", {}, "Kill", 'kill "Goblin 2"'],
  ["more&on=8", {}, "Remove from the table", 'remove "Goblin 2"'],
  ["more&on=3", {}, "Drop to 0", 'down "Tam"'],
  ["revive&on=7", { "Hit points": "3" }, "Revive", 'revive "Goblin 1" hp=3'],
  ["add", { Name: "Bog hag", Challenge: "3", "Hit points": "50" }, "Add your monster", 'add "Bog hag" cr=3 hp=50 size=medium'],
  ["add", {}, "Barrow", 'deploy "Barrow"'],
  ["time", { "Set the clock, with no time passing": "9:30", Day: "3" }, "Set", "clock 9:30 day=3"],
];

test("the dialogs send what their fields say", async (t) => {
  const table = await open(t, { demo: true, lines: ["dice all ours"] });
  const { page } = table;
  for (const [query, fields, label, line] of CASES) {
    await t.test(line, async () => {
      const dialog = await table.dialog(query);
      for (const [name, value] of Object.entries(fields)) {
        const field = dialog.locator("label", { has: page.getByText(name, { exact: true }) }).or(dialog.locator("label").getByText(name, { exact: true })).locator("input, select").first();
        if (typeof value === "boolean") await field.setChecked(value);
        else if (await field.evaluate((element) => element.matches("select"))) await field.selectOption(value);
        else await field.fill(value);
      }
      const answered = page.waitForResponse("**/page/press");
      await dialog.getByRole("button", { name: label, exact: true }).click();
      const response = await answered;
      assert.equal(response.request().postDataJSON().lines.join("\n"), line);
      assert.equal((await response.json()).error, undefined);
      await dialog.waitFor({ state: "detached" });
    });
  }
});

test("a refusal is shown in the form, which keeps what was typed", async (t) => {
  const { page } = await open(t, { demo: true, path: "/?form=edit&on=1" });
  await page.getByLabel("Level").fill("five");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").getByRole("alert").getByText("must be a whole number").waitFor();
  assert.equal(await page.getByLabel("Level").inputValue(), "five");
});
