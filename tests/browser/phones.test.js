// Players act from their phones, beside the game master's page. `SHOTS` names a folder for pictures.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { INSTALLED_ONLY, assertAccessible, open, sees, setHidden, settled, tap } from "./harness.js";

const FIGHT = [
  "add Pala level=7 class=paladin str=18 con=14 cha=16 hp=60 ac=18 medicine=5 feats=healer",
  "add Mira level=7 class=wizard int=18 con=12 hp=37 ac=12 spells=fire-bolt,magic-missile,fireball,polymorph",
  "add Dru level=7 class=druid wis=18 con=12 hp=45 ac=13 spells=healing-word,conjure-animals",
  "action Pala longsword +7 1d8+4 slashing",
  "add ogre x2 hp=200",
  "fight Pala=20 Mira=15 Dru=12 ogres=5",
];

async function fight(t, permission, lines = []) {
  const table = await open(t, { lines: [...FIGHT, ...lines] });
  await table.api("/api/permissions", { permission });
  return table;
}

async function look(page, name) {
  await assertAccessible(page, name);
  if (process.env.SHOTS) await page.screenshot({ path: join(process.env.SHOTS, `${name}.png`) });
}

async function tick(page, text, within = "body") {
  await page.waitForFunction(() => !document.documentElement.classList.contains("shielded"));
  await page.locator(within).locator("label.pill", { hasText: text }).first().tap();
  await settled(page);
}

const lastLine = async (table) => (await table.log()).at(-1).line;
const hp = async (table, name) => (await table.creature(name)).hp;

test("an attack is three taps with real dice and one with ours, and the game master accepts it with one key", INSTALLED_ONLY, async (t) => {
  const table = await fight(t, "ask-first", ["injure Pala singed"]);
  const [master, phone] = [table.page, await table.phone("Pala")];
  const accept = async () => {
    await sees(master, /% to hit/);
    await table.takenIn();
    await look(master, "request");
    await master.keyboard.press("y");
  };
  await sees(phone.locator(".attack"), /Singed -2/);
  await look(phone, "turn");
  await tap(phone, "Ogre 2");
  await sees(phone, "Waiting for the game master");
  await sees(master, "Pala asks: Longsword on Ogre 2");
  await accept();
  await sees(phone, "Pala: attack");
  await look(phone, "attack-die");
  await tap(phone, /^15$/);
  await sees(phone, "Pala: slashing damage");
  await tap(phone, /^6$/);
  await sees(phone.locator("#latest"), /d20 15.*Singed -2/);
  assert.equal(await hp(table, "Ogre 2"), 190);
  await sees(master, "From Pala's player.");

  await tick(phone, "Roll for me");
  await phone.reload();
  await settled(phone);
  await tap(phone, "Ogre 1");
  await accept();
  await sees(phone.locator("#latest"), /Longsword \w+ Ogre 1/);
  assert.match(await phone.locator("#latest .dice").innerText(), /d20\+5, rolled \d+/);

  await tap(phone, "End turn");
  await master.getByRole("button", { name: "Decline" }).click();
  await sees(phone, "That did not go ahead.");
  await tap(phone, "End turn");
  await master.getByRole("button", { name: "Accept" }).click();
  await sees(phone, "Mira’s turn");
});

test("a trusted player smites, heals, moves, fixes, casts, takes a shape and spends Hit Dice", INSTALLED_ONLY, async (t) => {
  const table = await fight(t, "trusted", ["dice all ours", "hit Mira,Dru 9", "injure Dru broken-ribs", "set ogres ac=1"]);
  const [pala, mira, dru] = [await table.phone("Pala"), await table.phone("Mira", { colorScheme: "dark" }), await table.phone("Dru")];
  const sheet = async (page, name) => {
    await tap(page, name);
    await page.locator("dialog[open]").waitFor();
    await look(page, `sheet-${name.replaceAll(/\W/g, "")}`);
  };
  const sends = async (page, name, line, within = "dialog") => {
    await tap(page, name, within);
    assert.match(await lastLine(table), line);
    assert.equal(await page.locator("dialog[open]").count(), 0);
  };

  for (const text of ["Disadv.", /^Adv\./, "Divine Smite: level 1", "Divine Smite: level 2"]) await tick(pala, text);
  await sends(pala, "Ogre 1", /^attack Pala "Ogre 1" Longsword adv @ divine-smite:Pala=2\?$/, "#menu");
  assert.equal(await pala.locator("#menu :checked").count(), 0);
  await sheet(pala, "Lay on Hands");
  await pala.getByLabel("Amount").fill("04");
  await sends(pala, "Mira", /^use Pala lay-on-hands Mira .*4/);
  await sheet(pala, "Move…");
  await sends(pala, "20 ft", /^move Pala 20$/);
  await sheet(pala, "Quick fix…");
  await sends(pala, "Dru’s Broken Ribs", /^fix Dru broken-ribs by=Pala/);

  // The keyboard's Enter chooses no target, and a refusal leaves the sheet as it was.
  await sheet(pala, "Damage…");
  await pala.getByLabel("With your bonuses").fill("9999999");
  await pala.keyboard.press("Enter");
  await tap(pala, "Ogre 2", "dialog");
  await sees(pala.locator("dialog"), "Damage must be from 1 to");
  await pala.getByLabel("With your bonuses").fill("12");
  await pala.keyboard.press("Enter");
  await sends(pala, "Ogre 2", /^hit "Ogre 2" 12 slashing by=Pala$/);
  await sends(pala, "End turn", /^next$/, "body");

  await sheet(mira, "Fireball");
  for (const text of ["Level 4", "Ogre 1", "Ogre 2"]) await tick(mira, text, "dialog");
  await sends(mira, "Cast Fireball", /^cast Mira fireball "Ogre 1","Ogre 2" level=4$/);
  await sheet(mira, "Heal…");
  await mira.getByLabel("magical healing").fill("3");
  await sends(mira, "Dru", /^heal Dru 3$/);
  await sends(mira, "End turn", /^next$/, "body");

  await sheet(dru, "Conjure Animals");
  await dru.getByLabel("Which creature").selectOption({ label: "Wolf (CR 1/4)" });
  await dru.getByLabel("How many").fill("2");
  await sends(dru, "Cast Conjure Animals", /^cast Dru conjure-animals .*Wolf/);
  await sheet(dru, "Wild Shape");
  await sends(dru, "Black Bear", /^shape Dru "Black Bear"$/);
  await sends(dru, "Leave the shape", /^shape Dru/, "#menu");

  await table.run("end", "rest short");
  await sheet(mira, "Hit Dice…");
  await sends(mira, "1 Hit Die", /^spend Mira/);
});

test("a double tap on a target is one attack", INSTALLED_ONLY, async (t) => {
  const table = await fight(t, "trusted", ["dice all ours"]);
  const [phone, before] = [await table.phone("Pala"), (await table.log()).length];
  await phone.getByRole("button", { name: "Ogre 1" }).dblclick();
  await phone.locator("#latest").waitFor();
  await settled(phone);
  assert.equal((await table.log()).length, before + 1);
});

test("a phone signals its turn and its dice, takes a total, and links an injury to its rule", INSTALLED_ONLY, async (t) => {
  const table = await fight(t, "ask-first", ["injure Mira broken-ribs", "set Mira dex-save=5"]);
  const phone = await table.phone("Mira");
  await phone.evaluate(() => {
    [window.buzzes, window.notes] = [0, 0];
    navigator.vibrate = () => window.buzzes++;
    OscillatorNode.prototype.start = () => window.notes++;
    OscillatorNode.prototype.stop = () => {};
  });
  const signalled = (...counts) => phone.waitForFunction((it) => String([window.buzzes, window.notes]) === String(it), counts);
  await tick(phone, "Sound");
  await signalled(0, 1);

  // A die that is asked for closes a sheet that would cover it.
  await tap(phone, "Act out of turn…");
  await look(phone, "out-of-turn");
  await table.ask("save Mira dex 30");
  await signalled(1, 2);
  assert.match(await phone.title(), /^Your roll/);
  await phone.locator(".question input").fill("22");
  await tap(phone, "= for a total");
  await tap(phone, "Enter");
  await sees(phone, "Mira's Dexterity save: 22, failure.");

  await setHidden(phone, true);
  await table.run("next");
  await signalled(2, 5);
  assert.match(await phone.title(), /^Your turn/);
  await setHidden(phone, false);

  await phone.locator(".injury").getByRole("link", { name: "Broken Ribs" }).tap();
  await phone.locator("#broken-ribs:target").waitFor();
  await look(phone, "rulebook");
  await phone.getByRole("link", { name: "Back to Mira" }).tap();
  await sees(phone, "Your turn");
});

test("a phone whose link was replaced while it slept says so", INSTALLED_ONLY, async (t) => {
  const table = await fight(t, "ask-first");
  const phone = await table.phone("Mira");
  await setHidden(phone, true);
  await table.api("/api/players", { renew: new URL(phone.url()).pathname });
  await setHidden(phone, false);
  await sees(phone, "This link no longer works");
  assert.ok(await phone.locator("#lost").isHidden());
});

test("the Players page sets what the table and one player may do", INSTALLED_ONLY, async (t) => {
  const table = await fight(t, "ask-first");
  const [master, phone] = [table.page, await table.phone("Pala")];
  const choose = async (whose, name) => {
    await master.getByRole("group", { name: `What ${whose} may do` }).getByRole("button", { name }).click();
    await table.caughtUp();
  };
  await table.visit("/players");
  await choose("the table", "Watch only");
  await phone.locator("#menu").waitFor({ state: "detached" });
  await choose("Pala", "Trusted");
  await phone.locator("#menu").waitFor();
  await look(master, "players");
  assert.deepEqual((await table.api("/api/players")).players.map((it) => it.permission), ["trusted", "watch-only", "watch-only"]);
});

for (const [count, viewport] of [[12, { width: 1920, height: 1080 }], [30, { width: 1920, height: 1080 }], [30, { width: 1280, height: 720 }], [90, { width: 1280, height: 720 }]]) {
  test(`the shared view keeps the active one of ${count} creatures in sight at ${viewport.height} pixels`, async (t) => {
    const table = await fight(t, "ask-first", ["dice all ours", `add skeleton x${count - 5}`, `condition skeleton1-${count / 3} +prone +frightened`]);
    const [shared, links] = [await table.newPage({ viewport }), await table.api("/api/players")];
    await shared.goto(table.address(links.shared).replace(/[?&]token=.*/, ""));
    await settled(shared);
    const outOfSight = (rows) =>
      shared.locator(rows).evaluateAll((all) => {
        const frame = document.getElementById("turns").getBoundingClientRect();
        return all.map((it) => it.getBoundingClientRect()).filter((it) => it.top < frame.top - 1 || it.bottom > Math.min(frame.bottom, innerHeight) + 1).length;
      });
    await look(shared, `shared-${count}-${viewport.height}`);
    assert.equal((await outOfSight("#turns li")) > 0, count > 30);
    for (let turn = 0; turn < count; turn++) {
      await table.api("/api/commands", { line: "next" });
      await shared.locator("#turns [aria-current]").getByText((await table.api("/api/state")).fight.turn, { exact: true }).waitFor();
      assert.equal(await outOfSight("#turns [aria-current]"), 0);
    }
  });
}
