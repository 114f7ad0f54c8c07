// A party of level 7 against trolls, zombies, wolves, a mage and a dragon, with no arithmetic by hand.
// Every die is real and typed on its card. `SHOTS` names a folder for pictures.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { INSTALLED_ONLY, PHONE, assertAccessible, inputs, open, settled } from "./harness.js";

const PARTY = [
  "add Grog level=7 class=barbarian str=18 con=16 hp=80 ac=15",
  "add Vex level=7 class=rogue pronoun=she dex=18 con=12 hp=50 ac=15 dex-save=7",
  "add Pala level=7 class=paladin str=18 con=14 cha=16 hp=60 ac=18",
  "add Dru level=7 class=druid wis=18 con=12 hp=45 ac=13 spells=produce-flame,healing-word,moonbeam,conjure-animals",
  "add Mira level=7 class=wizard int=18 con=12 hp=37 ac=12 spells=fire-bolt,magic-missile,shield,fireball,polymorph",
  "action Grog greataxe +7 1d12+4 slashing",
  "action Vex rapier +7 1d8+4 piercing",
  "action Pala longsword +7 1d8+4 slashing",
  "dice all real",
];

/** A fight in the order of `first`, and then of the party. */
async function fight(t, monsters, first, options = {}) {
  const order = [...new Set([...first, "Grog", "Vex", "Pala", "Dru", "Mira"])].map((name, place) => `${name}=${30 - place}`);
  const table = await open(t, { lines: [...PARTY, ...monsters, `fight ${order.join(" ")}`], ...options });
  const { page } = table;
  const press = async (target) => {
    await table.takenIn();
    await page.waitForFunction(() => !document.documentElement.classList.contains("shielded"));
    await (options.hasTouch ? target.tap() : target.click());
    await settled(page);
  };
  const type = async (text) => {
    await table.takenIn();
    await page.keyboard.type(text);
    await table.caughtUp();
  };
  return {
    table,
    page,
    type,
    click: (name, within = "#turn") => press(page.locator(within).getByRole("button", { name }).first()),
    tick: (name, within = "#turn") => press(page.locator(`${within} label.pill`, { hasText: name }).first()),
    select: (name) => press(page.locator("#order").getByRole("button", { name, exact: true })),
    /** Each is what a card must ask for, and what is typed. */
    async roll(...answers) {
      for (const [asked, typed] of answers) {
        assert.match(await page.locator(".question").first().innerText(), asked);
        await type(`${typed}\n`);
      }
    },
    async has(name, wanted) {
      const creature = await table.creature(name);
      assert.deepEqual(await table.questions(), []);
      const now = { ...creature, injuries: creature.injuries.map(({ id }) => id) };
      assert.deepEqual(Object.fromEntries(Object.keys(wanted).map((key) => [key, now[key]])), wanted);
    },
    async look(step) {
      await table.takenIn();
      if (process.env.SHOTS) await page.screenshot({ path: join(process.env.SHOTS, `${step}.png`) });
    },
  };
}

const DIALOG = "dialog[open]";

test("a class on the first run brings features, slots and Hit Dice, and a level takes 3 inputs", async (t) => {
  const table = await open(t);
  const { page } = table;
  const field = (name) => page.getByRole("group", { name: "Character 1" }).getByLabel(name);
  for (const [name, value] of [["Name", "Pala"], ["Level", "4"], ["Con score", "14"], ["Hit points", "36"]]) await field(name).fill(value);
  await field("Class").selectOption("paladin");
  await field("Species").selectOption("half-orc");
  await field("Spell score").fill("16");
  await page.keyboard.press("Enter");
  await page.locator("#creature").getByText("Half-Orc Paladin").waitFor();
  assert.deepEqual((await table.creature("Pala")).slots, [3]);

  assert.equal(await inputs(table, async () => {
    await page.getByRole("button", { name: "More…" }).click();
    await page.getByRole("button", { name: "Level up…" }).click();
    await page.getByRole("button", { name: "Go to level 5" }).click();
  }), 3);
  const { hp, slots, threshold, uses } = await table.creature("Pala");
  assert.deepEqual([hp, slots, threshold, uses["lay-on-hands"]], [44, [4, 2], 19, 25]);

  const sheet = await table.dialog("edit&on=1");
  assert.equal(await sheet.getByLabel("Hit Dice").inputValue(), "5d10");
  assert.equal(await sheet.getByLabel("Spell DC").getAttribute("placeholder"), "14");
  await sheet.getByRole("group", { name: "Level 1" }).getByLabel("Bless").check();
  await sheet.getByRole("combobox", { name: /^Divine Smite/ }).selectOption("Always use it");
  await sheet.getByRole("button", { name: "Save the changes" }).click();
  await table.caughtUp();
  assert.equal((await table.log()).at(-1).line, "set Pala spells=bless always=divine-smite");
});

test("a barbarian rages in 1 input, and a troll regenerates until it is burnt", async (t) => {
  const { table, page, click, select, roll, type, has, look } = await fight(t, ["add troll"], ["Grog", "Troll"]);
  assert.equal(await inputs(table, () => click(/^Rage/)), 1);
  await page.locator("#pools .pool", { hasText: "Rage" }).getByRole("img", { name: "3 of 4" }).waitFor();
  await page.locator("#turn").getByRole("button", { name: /^End Rage/ }).waitFor();
  await select("Troll");
  await look("barbarian");
  await click(/^Greataxe/);
  await roll([/attack/, "12"], [/1d12\+4/, "9"]);
  await has("Troll", { hp: 84 - 15 });
  await type("n");
  await has("Troll", { hp: 84 - 5 });
  await type("a26s!\n");
  await has("Grog", { hp: 80 - 13, injuries: [] });
  await look("troll");
  assert.equal(await inputs(table, () => type("b14f\n")), 5);
  await table.run("next Troll");
  await has("Troll", { hp: 84 - 5 - 14 });
});

test("a rogue's ally is remembered, and her dodge is asked only when it spares an injury", async (t) => {
  const { table, page, click, tick, select, roll, type, has, look } = await fight(t, ["add troll"], ["Vex", "Troll"]);
  await select("Troll");
  await tick("Ally near");
  await look("rogue");
  await click(/^Rapier/);
  await roll([/attack/, "12"], [/1d8\+4/, "3"], [/4d6/, "10"]);
  await has("Troll", { hp: 84 - 17 });

  await type("n");
  assert.equal(await page.locator("#turn").getByLabel("Ally near").count(), 0);
  assert.equal(await inputs(table, () => type("a14s\n")), 5);
  await has("Vex", { hp: 36 });
  assert.doesNotMatch(await page.locator("body").innerText(), /amend @/);
  await look("dodge-button");
  await click("Vex: Uncanny Dodge", "#log");
  await has("Vex", { hp: 43, can_react: false });
  await page.locator("#order").getByText("Reaction spent").waitFor();

  await click(/Reaction/, "#creature");
  await tick("The reaction is spent", DIALOG);
  await click("That is what is left", DIALOG);
  await type("a24s!\n");
  await page.getByText("Uncanny Dodge makes this 12, under her threshold of 19.").waitFor();
  await assertAccessible(page);
  await type("n");
  assert.match((await table.questions()).join(), /which injury/);
  assert.equal(await page.locator("#turn h2").innerText(), "Troll’s turn");
  await type("z");
  await type("a24s!\n");
  assert.equal(await inputs(table, () => type("y")), 1);
  await has("Vex", { hp: 31, injuries: [] });

  await table.run("next Vex");
  await table.visit("/camp");
  await table.visit("/");
  assert.ok(await page.locator("#turn").getByLabel("Ally near").isChecked());
});

test("a player answers a choice on the phone", INSTALLED_ONLY, async (t) => {
  const { table, type, has } = await fight(t, ["add troll"], ["Troll", "Vex"]);
  const phone = await table.phone("Vex");
  await type("b24s!\n");
  await phone.getByText("under her threshold of 19").waitFor();
  await assertAccessible(phone);
  await phone.getByRole("button", { name: "Use it" }).tap();
  await table.page.locator(".question").waitFor({ state: "detached" });
  await has("Vex", { hp: 38, injuries: [] });
});

test("a paladin smites in 2 inputs, keeps the slot on a miss, and can smite afterwards", async (t) => {
  const { table, page, click, tick, select, roll, type, has, look } = await fight(t, ["add zombie x3"], ["Pala", "zombies"]);
  const smite = async () => {
    await tick("Level 2", "#turn [aria-label='Divine Smite']");
    await click(/^Longsword/);
  };
  await select("Zombie 1");
  await look("paladin");
  assert.equal(await inputs(table, smite), 2);
  await roll([/attack/, "1"]);
  await has("Pala", { slots: [4, 3] });

  // Radiant damage leaves no save to stay up.
  await smite();
  await roll([/attack/, "12"], [/1d8\+4/, "4"], [/3d8/, "12"], [/1d8/, "4"]);
  await has("Zombie 1", { status: "dead" });
  await has("Pala", { slots: [4, 2] });

  await select("Zombie 2");
  await click(/^Longsword/);
  await roll([/attack/, "12"], [/1d8\+4/, "4"]);
  await look("smite-buttons");
  await click("Pala: Divine Smite, level 1", "#log");
  await roll([/2d8/, "5"], [/1d8/, "2"]);
  await has("Zombie 2", { hp: 22 - 8 - 7 });
  await type("9s\n");
  await roll([/Constitution.*DC 14/s, "15"]);
  await has("Zombie 2", { hp: 1 });

  await select("Zombie 3");
  await click(/^Longsword/);
  await roll([/attack/, "20"]);
  await look("smite-card");
  await roll([/This is a crit/, "2"], [/2d8\+4/, "9"], [/6d8/, "20"], [/2d8/, "9"]);
  await has("Pala", { slots: [3, 1] });

  await table.run("hit Grog 12");
  await select("Grog");
  await click(/^Lay on Hands/);
  await look("lay-on-hands");
  await type("10\n");
  await has("Grog", { hp: 78 });
  await page.locator("#turn").getByText("25 left").waitFor();
});

test("a druid takes a shape in 2 inputs, and wolves hunt as a pack", async (t) => {
  const { table, page, click, tick, select, roll, type, has, look } = await fight(t, ["add wolf x2"], ["Dru", "wolves"]);
  await look("druid");
  assert.equal(await inputs(table, async () => {
    await click(/^Wild Shape/);
    await look("forms");
    await click(/^Black Bear/, DIALOG);
  }), 2);
  await has("Dru", { hp: 19, threshold: 14 + 7 });
  assert.equal(await page.locator("#creature [data-limb*=leg]").count(), 4);
  await look("bear");

  await type("n");
  await select("Dru");
  await tick("Ally near");
  await look("wolf");
  await click(/^Bite/);
  await roll([/with advantage/, "3 17"], [/2d4\+2/, "5"], [/Strength/, "18"]);
  await has("Dru", { hp: 12 });
  await type("n");
  await select("Dru");
  await click(/^Bite/);
  await roll([/with advantage/, "2 3"]);
  await type("a15p\n");
  await has("Dru", { hp: 45 - 3, threshold: 19 });
  assert.equal(await page.locator("#creature [data-limb*=leg]").count(), 2);
});

test("summons and a zone hang on their caster's concentration", async (t) => {
  const { table, page, click, tick, roll, type, has, look } = await fight(t, ["add troll"], ["Dru", "Troll"]);
  await click(/^Conjure Animals/);
  await type("dire");
  await page.keyboard.press("Tab");
  await type("2");
  await look("summons");
  await type("\n");
  await roll([/initiative/, "1"]);
  await has("Dire Wolf 2", { hp: 37 });

  await click(/^Moonbeam/);
  await click("Cast Moonbeam", DIALOG);
  assert.equal(await page.locator("#order").getByText("Dire Wolf").count(), 0);
  await click(/Who is within it/);
  await tick("Troll", DIALOG);
  await look("within");
  await click("These are within it", DIALOG);
  await roll([/Constitution/, "2"], [/2d10/, "11"]);
  await has("Troll", { hp: 84 - 11 });
  await table.run("condition Dru -concentrating");
  await has("Troll", { conditions: [] });
});

test("a mage's fireball on three takes 5 inputs, and a wizard finds and upcasts a spell", async (t) => {
  const { table, page, click, tick, select, roll, type, has, look } = await fight(t, ["add mage", "dice all ours", "set Mira never=shield"], ["Mage", "Mira"]);
  await look("mage");
  assert.equal(await inputs(table, async () => {
    await click(/^Fireball/);
    for (const name of ["Grog", "Pala", "Dru"]) await tick(name, DIALOG);
    await look("fireball");
    await type("\n");
  }), 5);
  assert.equal((await table.log()).at(-1).line, "cast Mage fireball Grog,Pala,Dru");
  assert.deepEqual((await table.creature("Mage")).slots, [4, 3, 2, 3, 1]);

  await table.run("dice all real", "next Mira", "set Mage never=counterspell,shield");
  await select("Mage");
  assert.match(await page.locator("#turn").getByRole("button", { name: /^Fireball/ }).innerText(), /slot 3.*DC 15 Dex · 8d6 fire.*% to injure/s);
  await look("wizard");
  await assertAccessible(page);
  await type(".shatt\n");
  await tick("Level 4", DIALOG);
  await page.getByRole("heading", { name: /Shatter DC 15 Con · 5d8 thunder/ }).waitFor();
  await type("\n");
  await roll([/Constitution/, "2"], [/5d8/, "15"]);
  await has("Mage", { hp: 40 - 15 });
  await has("Mira", { slots: [4, 3, 3, 0] });
});

test("a dragon's breath meets an aura, Evasion and Danger Sense", async (t) => {
  const { table, page, click, tick, select, roll, has, look } = await fight(t, ["add adult white dragon", "add young red dragon"], ["Young", "Adult"]);
  await select("Pala");
  await click(/^Aura of Protection/, "#creature");
  await tick("Vex", DIALOG);
  await click("These are within it", DIALOG);
  await look("dragon");
  await click(/^Fire Breath/);
  for (const name of ["Grog", "Vex"]) await tick(name, DIALOG);
  await look("breath");
  await click("Use Fire Breath", DIALOG);
  await roll([/16d6/, "36"], [/Grog.*advantage/s, "4 18"], [/Vex.*d20\+10/s, "7"], [/Pala.*d20\+3/s, "2"]);
  await has("Grog", { hp: 80 - 18 });
  await has("Vex", { hp: 50 });
  await has("Pala", { hp: 60 - 36 });
  await table.run("next");
  await look("adult");
  await assertAccessible(page);
});

test("a typed hit names its attacker where that matters, and a grip can be escaped", async (t) => {
  const { table, page, click, tick, select, roll, type, has, look } = await fight(t, ["add fire elemental", "add crocodile"], ["Grog", "Fire", "Crocodile"]);
  await type("b14s");
  await look("by");
  await type("\n");
  await roll([/1d10/, "6"]);
  await has("Grog", { hp: 74 });
  await type("14p");
  await tick("Ranged", "#strike");
  await type("\n");
  await has("Grog", { hp: 74 });

  await table.run("attack Crocodile Grog bite @ attack=19 damage=1");
  await select("Grog");
  await click(/^Escape/);
  await roll([/DC 12/, "15"]);
  await has("Grog", { conditions: [] });

  // A choice of an older entry.
  await table.run("hit Vex 14 slashing", "hit Grog 1");
  await page.locator("#log .entry").nth(1).hover();
  await click("Choice", "#log");
  await look("older-choice");
  await click("Correct it", DIALOG);
  await has("Vex", { hp: 43 });
});

test("by touch, a smite takes 2 taps and a potion 2, and all fits a phone", async (t) => {
  const { table, page, click, tick, select, has, look } = await fight(t, ["add troll", "dice all ours", "hit Pala 20"], ["Pala", "Mira", "Troll"], PHONE);
  await select("Troll");
  assert.equal(await inputs(table, async () => {
    await tick("Level 1");
    await look("phone-smite");
    await click(/^Longsword/);
  }), 2);
  assert.match((await table.log()).at(-1).line, /divine-smite:Pala=1\?/);
  await select("Pala");
  assert.equal(await inputs(table, async () => {
    await click("Potion…", "#creature");
    await look("phone-potion");
    await click("Use it", DIALOG);
  }), 2);
  assert.ok((await table.creature("Pala")).hp >= 44);
  await table.run("next");
  await select("Troll");
  await assertAccessible(page);
  await click(/^Magic Missile/);
  await look("phone-cast");
  await assertAccessible(page);
  await click("Cast Magic Missile", DIALOG);
  await has("Mira", { slots: [3, 3, 3, 1] });
});
