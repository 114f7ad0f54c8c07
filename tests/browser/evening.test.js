// One game master, two phones and a television.

import assert from "node:assert/strict";
import test from "node:test";
import { INSTALLED_ONLY, LAPTOP, PHONE, assertAccessible, open, sees, setHidden, settled } from "./harness.js";

const PARTY = [
  "add Mira level=5 con=12 dex=14 hp=27 hit-dice=5d6 ac=12",
  "add Oda level=5 con=14 wis=18 hp=38 hit-dice=5d8 ac=18 medicine=7 surgeon=7",
];

/** Opens a link from the Players page, and keeps every byte of campaign data that arrives. */
async function join(table, name, options = PHONE) {
  await table.visit("/players");
  const link = await table.page.getByRole("link", { name: `Open ${name}` }).getAttribute("href");
  const page = await table.newPage(options);
  const session = await page.context().newCDPSession(page);
  page.heard = [];
  await session.send("Network.enable");
  session.on("Network.eventSourceMessageReceived", ({ data }) => page.heard.push(data));
  page.heard.push(await (await page.goto(table.url + link)).text());
  await settled(page);
  return page;
}

async function type(table, line) {
  await table.page.getByRole("combobox", { name: "Command" }).fill(line);
  await table.page.keyboard.press("Enter");
  await table.caughtUp();
}

async function answer(page, typed) {
  await page.locator(".question input").fill(typed);
  await page.locator(".question").getByRole("button", { name: "Enter" }).click();
}

test("an evening with one game master, two phones and a television", INSTALLED_ONLY, async (t) => {
  const table = await open(t, { lines: [...PARTY, "add ogre", "add Lurker cr=3 hp=7319 hidden"] });
  const [mira, oda, shared] = [await join(table, "Mira"), await join(table, "Oda"), await join(table, "Shared view", LAPTOP)];
  const master = table.page;
  await table.visit("/");

  // All roll their initiative at once, and nobody sees another's die.
  await type(table, "fight Ogre=15 Lurker=12");
  await sees(mira, "Mira: initiative");
  await sees(master, "Waiting for Mira and Oda.");
  await answer(oda, "=9");
  assert.deepEqual(await mira.locator(".question h3").allInnerTexts(), ["Mira: initiative"]);
  await answer(mira, "=18");
  await sees(mira, "Your turn");
  await sees(oda, "Mira’s turn · you are in 2");

  await type(table, "hit ogre 31 fire");
  await sees(shared, "Bloodied");
  await type(table, "next");
  await sees(oda, "you are next");

  // The hidden creature's turn looks like more of the ogre's.
  await type(table, "next");
  await type(table, "hit Mira 20 bludgeoning crit @ injury=5 limb=2");
  await sees(mira, "Mira: stay standing");
  await sees(oda, "Ogre’s turn · you are next");
  await assertAccessible(mira);
  await answer(mira, "25");
  await mira.getByRole("alert").getByText("no 25").waitFor();
  await answer(mira, "3");
  await sees(mira, "Broken Leg (right)");
  await sees(shared, "Broken Leg (right)");
  await master.locator(".question").waitFor({ state: "detached" });
  assert.deepEqual((await table.creature("Mira")).conditions, ["prone"]);

  // The game master may answer for a player, and the card then leaves the phone.
  await type(table, "save Oda dex 27 4 fire negates");
  await sees(oda, "Oda: Dexterity sav");
  await answer(master, "2");
  await oda.locator(".question").waitFor({ state: "detached" });

  // In camp, the likeliest helper is offered, and rolls on her own phone.
  await table.visit("/camp");
  await master.getByRole("button", { name: "End the fight" }).click();
  await master.getByRole("button", { name: "Fix Mira: Broken Leg" }).click();
  await answer(oda, "15");
  await sees(mira, "fixed until");
  await sees(master, "The fix on Mira’s Broken Leg (right) wears off");
  await master.getByLabel("Hit Dice that Mira spends").fill("2");
  await master.getByRole("button", { name: "Take a short rest" }).click();
  await answer(mira, "4 5");
  await sees(mira, "Mira is healed for 11");
  await sees(master, "If it fails, Mira loses the rest: stays at 18 of 27 hit points");
  await master.getByRole("button", { name: "Plan Mira: Broken Leg" }).click();
  await master.getByRole("button", { name: "Operate and rest" }).click();
  await answer(oda, "20");
  await sees(mira, "No injuries.");
  assert.equal((await table.creature("Mira")).hp, 27);

  for (const page of [mira, oda, shared]) {
    assert.ok(page.heard.length > 5);
    assert.doesNotMatch(page.heard.join().replaceAll(/\/p\/\w+/g, ""), /Lurker|7319|DC 27|\/ 59/);
  }
});

test("a phone that slept through a restart catches up by itself", INSTALLED_ONLY, async (t) => {
  const table = await open(t, { lines: PARTY });
  const mira = await join(table, "Mira");
  await setHidden(mira, true);
  await table.run("hit Mira 4");
  assert.equal(await mira.getByText("Mira takes 4").count(), 0);
  await table.stop();
  await setHidden(mira, false);
  await sees(mira, "connection to Woundbook is lost");
  await table.start();
  await sees(mira, "Mira takes 4");
  await table.run("hit Mira 5");
  await sees(mira, "Mira takes 5");
});

for (const colorScheme of ["light", "dark"]) {
  test(`eight injuries and a long name fit every page, in ${colorScheme}`, INSTALLED_ONLY, async (t) => {
    const name = "Wolfeschlegelsteinhausenbergerdorff<img/src=x/onerror=alert(1)>";
    const injuries = ["broken-ribs", "broken-leg", "broken-arm", "torn-muscle", "collapsed-lung", "spinal-injury", "singed", "crushed-fingers"];
    const lines = [...PARTY, `add "${name}" level=5 hp=90`, ...injuries.map((id) => `injure Wolf ${id}`), "add ogre"];
    const table = await open(t, { lines: [...lines, `prepare "${name}" goblin x4`], colorScheme });
    const phone = await join(table, name, { ...PHONE, colorScheme });
    const shared = await join(table, "Shared view", { ...LAPTOP, colorScheme });
    for (const size of [LAPTOP.viewport, PHONE.viewport]) {
      await table.page.setViewportSize(size);
      for (const path of ["/camp", "/bestiary?q=dragon", "/players"]) {
        await table.visit(path);
        await assertAccessible(table.page, `${path} at ${size.width}`);
      }
    }
    await table.run("fight");
    await table.api("/api/commands", { line: "roll Wolf perception", dice: "table" });
    await sees(phone, "Roll for me");
    assert.ok((await phone.locator(".injury").count()) >= 8);
    await assertAccessible(phone, "the phone");
    await assertAccessible(shared, "the shared view");
  });
}
