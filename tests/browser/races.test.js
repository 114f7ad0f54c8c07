// Two screens at once, cards that come and go, and a server that is slow.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ESC, type } from "./engines.js";
import { INSTALLED_ONLY, open, serve, settled, stall } from "./harness.js";

const PARTY = ["add Mira level=5 con=12 hp=27 hit-dice=5d6", "add Oda level=5 con=14 hp=38 hit-dice=5d8"];
const FIGHT = [...PARTY, "add ogre", "fight Ogre=20 Mira=15 Oda=3"];
const DYING = [...FIGHT, "down Mira"];

const button = (page, name) => page.getByRole("button", { name });
const told = (page, text) => page.locator("#notice").getByText(text).waitFor();
const turn = async (table) => (await table.api("/api/state")).fight.turn;

/** Stops the page's clock, so that all that follows is "just after", however slow the machine. */
const stopClock = (page) => page.evaluate(() => {
  const now = performance.now();
  performance.now = () => now;
});

for (const [when, early, late] of [["after", "", "14\n"], ["while", "1", "4\n"]]) {
  test(`a roll that is typed ${when} the phone answers is not used`, INSTALLED_ONLY, async (t) => {
    const table = await open(t, { lines: DYING });
    const [page, phone] = [table.page, await table.phone("Mira")];
    await type(page, `n${early}`);
    await page.locator(".question input:focus").waitFor();
    await stopClock(page);
    await phone.locator(".question input").fill("14");
    await button(phone, "Enter").tap();
    await page.locator(".question").waitFor({ state: "detached" });
    await type(page, late);
    await told(page, "“Mira: death save” was already answered");
    assert.deepEqual((await table.creature("Mira")).death_saves, { successes: 1, failures: 0, modifier: 1 });
    await type(page, "a4\n");
    assert.equal((await table.creature("Ogre")).hp, 55);
  });
}

test("a roll for a card that the phone has answered does not go to the next card", async (t) => {
  const table = await open(t, { lines: PARTY });
  const { question } = await table.ask("fight");
  await stopClock(table.page);
  await table.api(`/api/questions/${question.id}`, { answer: "12" });
  await table.page.getByText("Oda: initiative").waitFor();
  await type(table.page, "12\n");
  await told(table.page, "“Mira: initiative” was already answered");
  assert.deepEqual(await table.questions(), ["Oda: initiative"]);
});

test("two tabs that press the same at once act once, and a press about something else is taken", async (t) => {
  const table = await open(t, { lines: FIGHT });
  const [page, other] = [table.page, await table.newPage()];
  await table.visit("/", other);
  const race = async (keys, others = keys) => {
    const release = await stall(page);
    await type(page, keys);
    await page.waitForFunction(() => window.stalled > 0);
    await type(other, others);
    await settled(other);
    await release();
    await table.takenIn();
    await table.takenIn(other);
  };
  await race("n");
  await told(page, "The game has just moved on");
  assert.equal(await turn(table), "Mira");
  await race("z");
  await told(page, "Something has just been done");
  assert.equal(await turn(table), "Ogre");
  await race("a5s\n");
  await told(page, "The same has just been done");
  await race("n", "a3f\n");
  await race("a2s\n", "n");
  assert.deepEqual([await turn(table), (await table.creature("Ogre")).hp], ["Oda", 49]);
});

test("a press that comes before a change could be seen is for what was there, and the next is taken", async (t) => {
  const table = await open(t, { lines: FIGHT });
  await stopClock(table.page);
  await table.api("/api/commands", { line: "next" });
  await table.caughtUp();
  await type(table.page, "n");
  await told(table.page, "The game has just moved on");
  await type(table.page, "n");
  await table.caughtUp();
  assert.equal(await turn(table), "Oda");
});

test("a blow that is half typed stays on its creature when another screen begins the next turn", async (t) => {
  const table = await open(t, { lines: FIGHT });
  await type(table.page, "1");
  await table.run("next");
  await type(table.page, "2s\n");
  assert.deepEqual([(await table.creature("Ogre")).hp, (await table.creature("Mira")).hp], [47, 27]);
  assert.equal(await table.page.locator("#creature h2").innerText(), "Mira");
});

test("keys and clicks keep their order while the server is slow, and an impatient second click is not taken", async (t) => {
  const table = await open(t, { lines: [...FIGHT, "dice all ours"] });
  const { page } = table;
  const [before, release] = [(await table.log()).length, await stall(page)];
  const { x, y, width } = await page.locator(".saves button").first().boundingBox();
  for (const across of [3, width - 3]) await page.mouse.click(x + across, y + 10);
  await type(page, "b4s\nnn");
  await page.locator("#order").getByText("Oda").click();
  await type(page, "6f\n");
  await release();
  assert.deepEqual([(await table.creature("Mira")).hp, (await table.creature("Oda")).hp, await turn(table)], [23, 32, "Oda"]);
  assert.equal((await table.log()).length, before + 5);
});

test("Enter twice sends a form once, and does not roll the next die", async (t) => {
  const table = await open(t, { lines: FIGHT });
  const release = await stall(table.page);
  await type(table.page, "b25s!\n\n3\n\n");
  await release();
  await table.caughtUp();
  assert.deepEqual(await table.questions(), ["Mira: which limb for Broken Arm"]);
});

test("Undo takes back the command that waits, and leaves the one before it", async (t) => {
  const table = await open(t, { lines: FIGHT });
  await type(table.page, "a5s\nb25s!\nz");
  await told(table.page, "Taken back");
  assert.deepEqual([await table.questions(), (await table.creature("Ogre")).hp, (await table.creature("Mira")).hp], [[], 54, 27]);
});

test("a second Death save or Next turn, while the turn's save waits, gives a note", async (t) => {
  const table = await open(t, { lines: DYING });
  await type(table.page, "nnb");
  await button(table.page, "Death save").click();
  await table.caughtUp();
  await told(table.page, "That waits for a die already");
  assert.deepEqual(await table.questions(), ["Mira: death save"]);
});

test("a second short rest does nothing while the first waits, and the Hit Dice stay until it is taken", async (t) => {
  const table = await open(t, { lines: [...PARTY, "hit Mira 20"], path: "/camp" });
  const { page } = table;
  const dice = page.getByLabel("Hit Dice that Mira spends");
  await dice.fill("2");
  await button(page, "Take a short rest").click();
  // Sooner, it would be half of a double click, which says nothing.
  await page.locator("html:not(.shielded) .question").waitFor();
  await button(page, "Take a short rest").click();
  await told(page, "That waits for a die already");
  assert.deepEqual([await table.questions(), await dice.inputValue(), (await table.api("/api/state")).clock], [["Mira: Hit Dice"], "2", 0]);
  await button(page.locator(".question"), "Close").click();
  await table.caughtUp();
  assert.equal(await dice.inputValue(), "2");
  await button(page, "Take a short rest").click();
  await type(page, "4 5\n");
  assert.deepEqual([(await table.creature("Mira")).hp, await dice.inputValue()], [18, ""]);
});

test("a card goes with its reason and says so, on the page and on the phone", INSTALLED_ONLY, async (t) => {
  const table = await open(t, { lines: FIGHT });
  const phone = await table.phone("Mira");
  const endings = [() => type(table.page, "b5h"), () => button(table.page, "Stabilize").click(), () => table.run("undo")];
  for (const [round, ending] of endings.entries()) {
    await table.run("heal Mira 1", "down Mira");
    await table.ask("deathsave Mira");
    await phone.locator(".question").waitFor();
    for (const page of [table.page, phone]) await page.locator("#notice").evaluate((box) => box.replaceChildren());
    await ending();
    for (const page of [table.page, phone]) {
      await told(page, /no longer asked for: “Mira: death save”/i);
      assert.equal(await page.locator(".question").count(), 0, `ending ${round}`);
    }
  }
});

test("a rest that is dropped half answered says why, and keeps its Hit Dice", async (t) => {
  const table = await open(t, { lines: [...PARTY, "hit Mira 20"], path: "/camp" });
  const dice = table.page.getByLabel("Hit Dice that Mira spends");
  await dice.fill("2");
  await button(table.page, "Take a short rest").click();
  await button(table.page, /^1 minute/).click();
  await told(table.page, "Mira: Hit Dice");
  await table.page.locator("#log").getByText("The game has moved on").waitFor();
  assert.equal(await dice.inputValue(), "2");
});

test("a phone shows each of several death saves", INSTALLED_ONLY, async (t) => {
  const table = await open(t, { lines: [...PARTY, "down Mira"] });
  const phone = await table.phone("Mira");
  await table.ask("wait 1m");
  for (const [roll, result] of [["12", "a success"], ["4", "a failure"]]) {
    await phone.locator(".question input").fill(roll);
    await button(phone, "Enter").tap();
    await phone.locator("#so-far").getByText(result).waitFor();
  }
  assert.equal(await phone.locator("#so-far .line").count(), 2);
  assert.ok(await phone.locator("#notice").isHidden());
});

test("a double tap on a phone's injury leaves the limb to be rolled", INSTALLED_ONLY, async (t) => {
  const table = await open(t, { lines: FIGHT });
  const phone = await table.phone("Mira");
  await table.ask("hit Mira 25 slashing crit");
  const face = button(phone, "Broken Arm");
  await face.tap({ trial: true });
  const { x, y, height } = await face.boundingBox();
  // The taps carry their own times, so they are a double tap however late the second is sent.
  const [session, start] = [await phone.context().newCDPSession(phone), Date.now() / 1000];
  const tap = async (timestamp, touchPoints) => {
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints, timestamp });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp: timestamp + 0.02 });
  };
  await tap(start, [{ x: x + 30, y: y + height / 2 }]);
  await button(phone, "Roll for me").tap({ trial: true });
  await phone.getByText("which limb").waitFor();
  await tap(start + 0.2, [{ x: x + 35, y: y + height / 2 }]);
  await settled(phone);
  assert.deepEqual(await table.questions(), ["Mira: which limb for Broken Arm"]);
});

test("choosing another creature gives a clean box and no ticks", async (t) => {
  const table = await open(t, { lines: FIGHT });
  const { page } = table;
  await type(page, "b7");
  await page.getByLabel("Adv.", { exact: true }).evaluate((box) => box.click());
  await page.getByLabel("Crit", { exact: true }).check();
  await page.locator("#order").getByText("Oda").click();
  await table.caughtUp();
  assert.deepEqual([await page.locator("#amount").inputValue(), await page.locator("main :checked").count()], ["", 0]);
});

test("a blow goes on after Crit is ticked, and text that was left in a box gives way to new keys", async (t) => {
  const table = await open(t, { lines: FIGHT });
  const { page } = table;
  await type(page, "a3");
  await page.getByLabel("Crit", { exact: true }).check();
  await type(page, "s\n");
  await page.locator("#log .entry").first().getByText(/Ogre takes 3 .*crit/).waitFor();
  for (const keys of ["14", "5s\n/hit", `/hit ogre 2\n${ESC}`]) {
    await page.locator("#creature-title").click();
    await type(page, keys);
    await table.caughtUp();
  }
  assert.equal((await table.creature("Ogre")).hp, 49);
});

test("a letter that no row has, or a refused blow, harms nobody and does not spoil the next blow", async (t) => {
  const table = await open(t, { lines: FIGHT });
  await type(table.page, "k5s\n");
  await table.page.locator("#notice").waitFor();
  await type(table.page, `b3q\nc4s\n${ESC}k6s\nc1s\n`);
  await table.caughtUp();
  assert.deepEqual((await table.api("/api/state")).creatures.map(({ hp }) => hp), [59, 27, 33]);
});

test("a refusal outlasts the command that was typed hard on it", async (t) => {
  const table = await open(t, { lines: FIGHT });
  for (const [keys, refusal, left] of [["b3qq\na4s\n", /qq/, 55], ["/hit Nobody 3\nhit ogre 5\n", /Nobody/, 50]]) {
    await table.page.unrouteAll();
    const release = await stall(table.page);
    await type(table.page, keys);
    const shown = table.page.evaluate(() => new Promise((resolve) => {
      const read = () => (document.documentElement.ariaBusy ? setTimeout(read) : resolve(document.querySelector("#notice:not([hidden])")?.textContent));
      read();
    }));
    await release();
    assert.match(await shown, refusal);
    assert.equal((await table.creature("Ogre")).hp, left);
  }
});

test("the route for presses needs the token, and is no part of the API", INSTALLED_ONLY, async (t) => {
  const table = await serve(t);
  assert.equal((await fetch(`${table.url}/page/press`, { method: "POST", body: "{}" })).status, 401);
  const paths = Object.keys((await table.send("/api/openapi.json")).paths);
  assert.deepEqual([paths.includes("/api/commands"), paths.includes("/page/press")], [true, false]);
});

test("when the campaign is switched, another tab's sheet closes, and what it had sent is refused", async (t) => {
  const table = await open(t, { lines: PARTY, path: "/?form=edit&on=1" });
  const { page } = table;
  const { campaign, seen } = await page.locator("#status").evaluate(({ dataset }) => ({ ...dataset }));
  await Promise.all([page.waitForEvent("load"), table.api("/api/campaigns", { create: "Coast" })]);
  await told(page, "Another campaign has been opened");
  assert.equal(await page.locator("dialog[open]").count(), 0);

  await table.run("add Zed level=1 hp=9");
  await page.locator("#status").evaluate(({ dataset }, old) => Object.assign(dataset, old), { campaign, seen });
  await type(page, "/hit Zed 5\n");
  await page.locator("#preview.refused").getByText("Another campaign is open now").waitFor();
  assert.equal((await table.api("/api/state")).creatures[0].hp, 9);
});
