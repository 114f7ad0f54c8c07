// A seeded random game master. `SEED=7 STEPS=2000` plays another, longer evening.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ESC, type } from "./engines.js";
import { ON_SITE, open, serve, settled } from "./harness.js";

const SEED = Number(process.env.SEED ?? 1);
const STEPS = Number(process.env.STEPS ?? 150);
const FIGHT = [
  "add Ada level=5 con=14 hp=60 ac=16 hit-dice=5d8",
  "add Bo level=5 con=12 hp=40 ac=12 hit-dice=5d6",
  "add Giant cr=5 con=19 hp=900",
  "add ogre",
  "prepare Ambush wolf",
  "fight Ada=20 Giant=17 Bo=15 Ogre=3",
];
const TYPES = { s: "slashing", b: "bludgeoning", p: "piercing", f: "fire" };

/** Mulberry32. */
function randomFrom(seed) {
  const next = () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const upTo = (most) => 1 + Math.floor(next() * most);
  return { upTo, oneIn: (count) => upTo(count) === 1, pick: (list) => list[upTo(list.length) - 1] };
}

/** Fails unless the merged page is the one that the server would send now. */
async function assertFresh(table, story) {
  await table.caughtUp();
  const [shown, fresh] = await table.page.evaluate(async () => {
    const loaded = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    const lines = (node) => {
      if (!(node instanceof Element)) return [node.textContent];
      const attributes = [...node.attributes].filter(({ name }) => name !== "open").map(({ name, value }) => `${name}=${value}`);
      return node.matches("[data-ours]") ? [] : [`<${node.localName} ${attributes.sort()}`, ...[...node.childNodes].flatMap(lines), ">"];
    };
    return [document, loaded].map((page) => [...page.querySelectorAll("#status, #questions, main, #log")].flatMap(lines));
  });
  assert.ok(fresh.length > 50);
  assert.deepEqual(shown, fresh, story);
}

/** What can be meant. Each move gives the input for the page, and the same as a request to the API. */
function moves({ upTo, oneIn, pick }, page, { creatures, questions }) {
  const row = upTo(creatures.length) - 1;
  const [letter, who, amount, kind] = ["abcdefgh"[row], `"${creatures[row].name}"`, upTo(25), pick(Object.keys(TYPES))];
  const [card, crit] = [questions.at(-1), oneIn(3)];
  const click = (selector) => async () => {
    await settled(page);
    await page.locator(selector).first()[oneIn(2) ? "dblclick" : "click"]();
  };
  const blow = `hit ${who} ${amount} ${TYPES[kind]}`;
  const roll = pick(["1", "2", `${upTo(20)}`, `=${amount}`]);
  const answer = (typed) => card && { path: `/api/questions/${card.id}`, body: { answer: typed } };
  return [
    { input: [`${letter}${amount}${kind}${crit ? "!" : ""}\n`], line: crit ? `${blow} crit` : blow },
    { input: [`${letter}${amount}7\b${kind}\n`], line: blow },
    { input: [click(`#order tbody tr:nth-child(${row + 1}) .health`), `${amount}${kind}\n`], line: blow },
    { input: [`${letter}${amount}h`], line: `heal ${who} ${amount}` },
    { input: [`/heal ${who} 30\n${ESC}`], line: `heal ${who} 30` },
    { input: [letter, click(".saves button")], line: `roll ${who} str-save` },
    { input: ["n"], line: "next" },
    { input: ["z"], ...(card ? { path: `/api/questions/${card.id}`, method: "DELETE" } : { line: "undo" }) },
    { input: ["Z"], line: "redo" },
    creatures.length < 8 ? { input: [`+wolf\t\t${amount}\n`], line: `add wolf init=${amount}` } : { input: ["/clear\n", ESC], line: "clear" },
    { input: [pick(["?", "*15", "+gob", `${letter}${amount}`, "/hit"]) + ESC] },
    { input: [], line: blow, elsewhere: true },
    ...(card ? [
      { input: [`${pick([ESC, letter])}${roll}\n`], ...answer(roll) },
      { input: [`${letter}\n`], ...answer("") },
      { input: [click(`#question-${card.id} .primary`)], ...answer("") },
    ] : []),
  ];
}

test("hurried input at the page does just what the same commands do at the API", async (t) => {
  const [table, twin] = [await open(t, { lines: FIGHT }), await serve(t, { lines: FIGHT })];
  const [{ page }, random, lag, story] = [table, randomFrom(SEED), randomFrom(SEED + 1), []];
  const delay = () => sleep(lag.oneIn(4) ? lag.upTo(120) : 0);
  await page.route(/\/(page|api)\//, (route) => delay().then(() => route.continue()));
  if (ON_SITE) {
    await page.exposeFunction("delay", delay);
    await page.evaluate(() => {
      const send = fetch;
      window.fetch = (url, options) => window.delay().then(() => send(url, options));
    });
  }
  const game = async (server) => {
    const { creatures, fight, clock, questions } = await server.api("/api/state");
    return { creatures, fight, clock, questions: questions.map(({ title }) => title), entries: (await server.log()).length };
  };
  for (let step = 1; step <= STEPS; step++) {
    const move = random.pick(moves(random, page, await twin.api("/api/state")));
    const [path, body] = move.line ? ["/api/commands", { line: move.line, dice: "table" }] : [move.path, move.body];
    story.push(JSON.stringify(move));
    if (path) await twin.send(path, body, move.method);
    if (move.elsewhere) {
      await table.caughtUp();
      await table.send(path, body);
      await table.takenIn();
      await page.locator("#order .selected .name button").click();
    }
    for (const input of move.input) await (typeof input === "string" ? type(page, input) : input());
    if (!random.oneIn(5) && step < STEPS) continue;
    const told = `seed ${SEED}, step ${step}:\n${story.splice(0).join("\n")}`;
    await assertFresh(table, told);
    assert.deepEqual(await game(table), await game(twin), told);
  }
  assert.ok((await table.log()).length > FIGHT.length + STEPS / 10);
});

/** A place on some control that can be seen, chosen by a number from 0 to 1. */
function somePlace(choice) {
  const controls = "button, summary, label, input, #order tr, .top nav a:is([href='/'], [href='/camp'], [href='/bestiary'])";
  const places = [...document.querySelectorAll(controls)].flatMap((control) => {
    const { left, top, width, height } = control.getBoundingClientRect();
    const place = { x: left + width / 2, y: top + height / 2 };
    const hit = document.elementFromPoint(place.x, place.y);
    // Lists open windows of their own, other pages have tests of their own, and the campaign must stay.
    return control.contains(hit) && !control.querySelector("select") && !hit.closest("a:not(nav a), .campaign") ? [place] : [];
  });
  return places[Math.floor(choice * places.length)];
}

test("after aimless keys and clicks nothing has thrown, the page is true, and the next keys are taken", async (t) => {
  const table = await open(t, { lines: FIGHT });
  const [{ page }, { upTo, oneIn, pick }] = [table, randomFrom(SEED)];
  const keys = [..."abcdnnzZhs!=+*?/ 12345", "Enter", "Enter", "Backspace", "Escape", "Escape", "ArrowDown", "ArrowUp"];
  for (let step = 1; step <= STEPS; step++) {
    if (oneIn(2)) {
      for (let count = upTo(4); count > 0; count--) await page.keyboard.press(pick(keys));
    } else {
      await settled(page);
      const place = await page.evaluate(somePlace, (upTo(1000) - 1) / 1000);
      const goes = place && (await page.evaluate(({ x, y }) => document.elementFromPoint(x, y).closest("nav a")?.href, place));
      if (goes) await table.visit(goes);
      else if (place) await page.mouse.click(place.x, place.y, { clickCount: upTo(2) });
    }
    if (step % 15 !== 0) continue;
    await type(page, ESC + ESC);
    await assertFresh(table, `seed ${SEED}, step ${step}`);
    await type(page, `/add Probe${step} cr=1 hp=50\n${ESC}`);
    if (!(await page.title()).startsWith("Table")) await settled(page).then(() => table.visit("/"));
    await table.caughtUp();
    const letter = await page.locator("#order tbody tr", { hasText: `Probe${step}` }).locator(".key").innerText();
    await type(page, `${letter.toLowerCase()}7s\n`);
    assert.equal((await table.creature(`Probe${step}`)).hp, 43, `seed ${SEED}, step ${step}`);
    await table.run(`remove Probe${step}`);
  }
});
