// A whole fight by taps alone, on a tablet both ways up and on a phone. `SHOTS` names a folder for a picture of each step.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { PHONE, assertAccessible, open, settled } from "./harness.js";

const SCREENS = {
  "an upright tablet": { ...PHONE, viewport: { width: 820, height: 1180 } },
  "a tablet on its side": { ...PHONE, viewport: { width: 1180, height: 820 } },
  "a phone": PHONE,
};
const CAST = [
  "add Ada level=5 con=14 hp=60 ac=16",
  "add Bo level=5 con=14 hp=40 ac=14",
  "action Ada sword +7 1d8+4 slashing x2",
  "add ogre",
  "add guard x8",
];
/** The least width and height of what is tapped, in pixels. */
const FINGER = 44;

/** What a finger does. Nothing here presses a key or fills a field. */
function finger(table) {
  const { page } = table;
  /** Waits until a tap cannot be taken for the second half of the last one. */
  const rest = async () => {
    await table.takenIn();
    await page.waitForFunction(() => !document.documentElement.classList.contains("shielded"));
  };
  const tap = async (target) => {
    await rest();
    await target.tap();
    await settled(page);
  };
  return {
    tap,
    press: (name, within = "body") => tap(page.locator(within).getByRole("button", { name, exact: typeof name === "string" })),
    tick: (name, within) => tap(page.locator(`${within} label.pill`, { hasText: name })),
    /** With no pause between the keys. */
    async keys(within, ...keys) {
      await rest();
      for (const key of keys) await page.locator(`${within} [data-pad="${key}"]`).tap();
    },
    async hold(target) {
      await rest();
      await target.scrollIntoViewIfNeeded();
      const [{ x, y, width, height }, session] = [await target.boundingBox(), await page.context().newCDPSession(page)];
      await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x + width / 2, y: y + height / 2 }] });
      await page.locator("#tip").waitFor();
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    },
    /** Notes as a fault a control that is too small for a finger or for its text, and a focused field that would bring up the system's keyboard. */
    async look(step) {
      await rest();
      if (process.env.SHOTS) await page.screenshot({ path: join(process.env.SHOTS, `${page.viewportSize().width}-${step}.png`) });
      const faults = await page.evaluate((least) => {
        const controls = (document.querySelector("dialog[open]") ?? document).querySelectorAll("button, select, summary, .pill, nav a, input:not([type])");
        const isBroken = (text, { index, 0: word }) => {
          const range = new Range();
          range.setStart(text, index);
          range.setEnd(text, index + word.length);
          return range.getClientRects().length > 1;
        };
        const isCramped = (it) => {
          const texts = [...it.childNodes].filter((node) => node instanceof Text);
          const spills = it.matches("button:not(.campaign)") && it.scrollWidth > it.clientWidth + 1;
          return spills || texts.some((text) => [...text.data.matchAll(/\w+/g)].some((word) => isBroken(text, word)));
        };
        const small = [...controls].filter((it) => {
          const { width, height } = it.getBoundingClientRect();
          return it.checkVisibility() && (Math.min(width, height) < least - 0.5 || isCramped(it));
        });
        return [...small, ...document.querySelectorAll("input:not([type], [inputmode=none]):focus")].map((it) => it.outerHTML);
      }, FINGER);
      table.faults.push(...faults.map((fault) => `${step}: ${fault}`));
    },
  };
}

for (const [name, screen] of Object.entries(SCREENS)) {
  test(`a whole fight by taps on ${name}`, async (t) => {
    const table = await open(t, { lines: CAST, ...screen });
    const [{ page }, { tap, press, tick, keys, hold, look }] = [table, finger(table)];
    const last = async () => (await table.caughtUp(), (await table.log()).at(-1).line);
    const hp = async (who) => (await table.creature(who)).hp;
    const rollTheRest = async () => (await table.caughtUp(), (await table.questions()).length > 0 && press("Roll this and all that follow"));

    await press("Start a fight");
    await tap(page.getByLabel("Ada’s initiative"));
    await keys("#dock", 2, 2, "next", 1, 9, "erase", 1, "next", 5, "next", 1, 5);
    await look("initiative");
    await assertAccessible(page, "the docked pad");
    await press("Start the fight");
    assert.match(await last(), /^fight Ada=22 Bo=11 Ogre=5 "Guard 1"=15/);
    await look("table");

    // Ada rolls her own dice: a total, then the face of the damage die.
    await press("Ogre", "#order");
    await press(/^Sword \+7/, "#turn");
    await keys(".question", 1, 9, "total");
    await look("card");
    await assertAccessible(page, "a card");
    await press("Enter", ".question");
    await keys(".question", 9);
    await press("Enter", ".question");
    await page.locator(".question .refusal").waitFor();
    await keys(".question", 6);
    await press("Enter", ".question");
    assert.equal(await hp("Ogre"), 49);

    await keys("#strike", 1, 1);
    await look("types");
    await assertAccessible(page, "the types");
    await press("Slashing", "#strike");
    assert.equal(await last(), "hit Ogre 11 slashing");
    await keys("#strike", 4, "+");
    await press("Piercing", "#strike");
    await keys("#strike", 1, "d", 4);
    await tick("Magic", "#strike");
    await press("Fire", "#strike");
    await rollTheRest();
    assert.equal(await last(), "hit Ogre 4 piercing + 1d4 fire magical");
    await press("Undo");
    assert.equal(await hp("Ogre"), 38);

    await press("Next turn");
    await press("Ada", "#order");
    await look("mob");
    await press(/^Spear/, "#turn");
    await rollTheRest();
    assert.equal(await last(), "attack guard1-8 Ada Spear turns");
    await page.getByRole("heading", { name: "Bo’s turn" }).waitFor();
    await press("Unfold");
    await look("unfolded");
    await press("Fold all 8");

    await press("Area save");
    await keys("#dock", 1, 5, "next", 2, 4);
    await look("area");
    await press("Done", "#dock");
    for (const guard of [1, 2]) await tick(`Guard ${guard}`, "dialog");
    await look("targets");
    await press("Resolve");
    assert.equal((await table.creature("Guard 2")).status, "dead");

    // A crit asks for the injury's die, whose faces are buttons.
    await press("Next turn");
    await press("Bo", "#order");
    await keys("#strike", 2, 0);
    await tick("Crit", "#strike");
    await press("Bludgeoning", "#strike");
    await look("injury");
    await tap(page.locator(".question .faces button", { hasText: "Broken Ribs" }).first());
    assert.equal((await table.creature("Bo")).injuries[0].id, "broken-ribs");

    // Reasons need no hover, and holding a button does not press it.
    await tap(page.locator("#creature .stats .figure").first());
    assert.match(await page.locator("#tip").textContent(), /Con/);
    await look("tip");
    const before = await last();
    await hold(page.locator("#turn .action", { hasText: "Greatclub" }));
    assert.match(await page.locator("#tip").textContent(), /\+6/);
    assert.equal(await last(), before);

    await keys("#strike", 2, 0);
    await press("Hit", "#strike");
    await rollTheRest();
    await press("Play up to Bo");
    await keys(".question", 1, 2);
    await press("Enter", ".question");
    assert.equal((await table.creature("Bo")).death_saves.successes, 1);
    await keys("#strike", 7);
    await press("Heal", "#strike");
    assert.equal(await hp("Bo"), 7);

    await press("Ogre", "#order");
    await press("Condition", "#creature");
    await tick("Prone", "dialog");
    await look("condition");
    await press("Add the condition");
    assert.deepEqual((await table.creature("Ogre")).conditions, ["prone"]);
    await keys("#strike", 9, 9);
    await press("Force", "#strike");
    await press("End the fight");
    assert.equal(await last(), "end");
    await look("end");
  });
}
