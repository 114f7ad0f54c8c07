// Double clicks and long runs of keys, in each engine: focus, dialogs and the counting of clicks differ among them.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { Browser, ENGINES, ESC } from "./engines.js";
import { serve } from "./harness.js";

const PARTY = ["add Ada level=5 con=14 hp=60 ac=16 hit-dice=5d8", "add Bo level=5 con=12 hp=40 ac=12 hit-dice=5d6"];
const FIGHT = [...PARTY, "add ogre", "fight Ada=20 Bo=15 Ogre=3"];
const CAMP = [...PARTY, "dice all ours", "hit Ada 30", "prepare Ambush goblin", "prepare Ambush wolf"];

/** Between the clicks: first long enough for the result to come under the pointer, then none for a slow machine. */
const GAPS_MS = [100, 0, 0];
/** Two clicks that a stalled machine has put further apart than this are no double click. */
const SLOWEST_MS = 290;

/** Each kind of control: the campaign, the page, and where to click. */
const CONTROLS = [
  ["Next turn", FIGHT, "/", "#onward"],
  ["a saving throw", [...FIGHT, "dice all ours"], "/", ".saves button"],
  ["Make it a crit", [...FIGHT, "hit Ogre 3 slashing"], "/", "#log button", "Make it a crit"],
  ["an attack", [...FIGHT, "dice all ours", "next", "next"], "/?who=1", "#turn .action"],
  ["a button in a dialog", CAMP, "/?form=time", "dialog button", "1 hour"],
  ["a dialog's form", [...PARTY, "dice all ours"], "/?form=fight", "dialog .submit button"],
  ["a long rest", CAMP, "/camp", "#long-rest .primary"],
  ["Wait", CAMP, "/camp", "#clock button", "10 minutes"],
  ["Bring in", CAMP, "/bestiary", "#encounters button", "Bring in"],
  ["a monster's chip", CAMP, "/bestiary", "#encounters .line-of"],
];

for (const engine of ENGINES) {
  describe(engine, () => {
    let browser;
    before(async () => (browser = await Browser.start(engine)));
    after(() => browser?.engine.close());

    let [gap, stalled] = [0, false];
    const doubleClick = async (selector, text) => {
      stalled = (await browser.click(selector, text, { times: 2, gap })) > SLOWEST_MS || stalled;
    };

    /** Plays on a fresh campaign. A failure after a stalled double click shows nothing, and is played again. */
    const scene = (name, lines, path, play) => test(name, async (t) => {
      for (gap of GAPS_MS) {
        const table = await serve(t, { lines });
        await browser.visit(table, path);
        stalled = false;
        try {
          await play(table);
          return assert.deepEqual(await browser.faults(), []);
        } catch (error) {
          if (!stalled) throw error;
        }
      }
      t.skip("The machine is too slow for a double click.");
    });
    const hitPoints = async (table) => (await table.api("/api/state")).creatures.map(({ name, hp }) => `${name} ${hp}`);
    const revision = async () => Number(await browser.engine.evaluate(() => document.getElementById("status").dataset.revision));

    for (const [name, lines, path, selector, text] of CONTROLS) {
      scene(`a double click on ${name} acts once`, lines, path, async () => {
        const first = await revision();
        await doubleClick(selector, text);
        assert.equal(await revision(), first + 1);
        assert.deepEqual(await browser.texts("dialog[open], #notice:not([hidden])"), []);
      });
    }

    scene("a double click on an injury leaves the limb to be rolled", FIGHT, "/", async (table) => {
      await browser.type("a25s!\n");
      await doubleClick(".faces button", "Broken Arm");
      assert.deepEqual(await table.questions(), ["Ada: which limb for Broken Arm"]);
    });

    scene("a dialog takes no second click when it opens, and gives none away when it closes", FIGHT, "/", async () => {
      await doubleClick(".tools button", "Area save");
      assert.deepEqual([await browser.texts("dialog[open] h2"), await browser.texts("dialog :is(input:checked:not([checked]))")], [["Saving throws"], []]);
      const first = await revision();
      await doubleClick("dialog[open] .close");
      assert.deepEqual([await revision(), await browser.texts("dialog[open]")], [first, []]);
    });

    scene("Undo and Next turn stay under the pointer, and each single click is a step", [...FIGHT, "next", "next"], "/", async () => {
      const turn = async () => (await browser.texts("#turn h2"))[0];
      await browser.click("#undo", "", { times: 2, gap: 350 });
      assert.equal(await turn(), "Ada’s turn");
      await browser.click("#onward", "", { times: 2, gap: 350 });
      assert.equal(await turn(), "Ogre’s turn");
    });

    scene("the damage box takes text after each way out of a dialog", PARTY, "/", async (table) => {
      for (const keys of ["a", "+", "rat", "\n", "c1s\n", "?", ESC, "a2s\n", "*", ESC, "b3s\n", "+"]) await browser.type(keys);
      await browser.click("dialog[open] .close");
      await browser.type("b4s\n");
      assert.deepEqual(await hitPoints(table), ["Ada 58", "Bo 33", "Rat 0"]);
    });

    scene("an evening's keys in one run, through dialogs and cards, are all taken", PARTY, "/", async (table) => {
      const injury = "a25s!\n3\n1\n";
      await browser.type(`a+ogre\nn20\t15\t3\nc14s\nb9f\nnnnz?${ESC}${injury}*${ESC}b55\bh/hit ogre 5\n${ESC}+gob\t2\t1\nd3p\n`);
      assert.deepEqual(await hitPoints(table), ["Ada 35", "Bo 36", "Ogre 40", "Goblin 1 4", "Goblin 2 7"]);
      assert.deepEqual(await browser.texts("#turn h2"), ["Ogre’s turn"]);
      assert.deepEqual((await table.api("/api/state")).creatures[0].injuries.map(({ id, limb }) => [id, limb]), [["broken-arm", "left-arm"]]);
    });

    scene("a bare number or a total goes to the card that waits, and a blow still lands", FIGHT, "/", async (table) => {
      for (const [keys, total] of [[`${ESC}b5\n`, 7], [`${ESC}=8\n`, 8], [`${ESC}c2s\n=9\n`, 9], [`hit Bo 1\n=6\n${ESC}`, 6]]) {
        await browser.type(`/roll Ada con-save\n${keys}`);
        const { entries } = await table.api("/api/log?count=1");
        assert.match(entries[0].events[0].text, new RegExp(`\\b${total}\\b`));
        assert.deepEqual(await table.questions(), []);
      }
      assert.deepEqual(await hitPoints(table), ["Ada 60", "Bo 39", "Ogre 57"]);
    });
  });
}
