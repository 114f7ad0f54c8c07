// The command bar: completion, a preview of the result, and history.

import { press } from "./api.js";
import { hasBacklog, hold } from "./busy.js";
import { foreseeAnswer } from "./cards.js";
import { notice, report } from "./notice.js";
import { foreseen, preview } from "./preview.js";

const REMEMBERED = 100;
const OFFERED = 14;

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const box = () => /** @type {HTMLInputElement} */ (part("command"));

/** What can follow `stem`, and which of it Tab has put in the box. */
let offer = { stem: "", words: /** @type {string[]} */ ([]), chosen: -1 };
/** The look-up for what is in the box. */
let looking = Promise.resolve();
/** How far back in the history the box is. */
let back = 0;

/** @returns {string[]} newest first */
const history = () => sessionStorage.getItem("commands")?.split("\n") ?? [];

/** @param {string} line */
function remember(line) {
  sessionStorage.setItem("commands", [...new Set([line, ...history()])].slice(0, REMEMBERED).join("\n"));
}

/**
 * @param {string} text
 * @param {string} [tone]
 */
function say(text, tone = "") {
  Object.assign(part("preview"), { textContent: text, title: text, className: tone });
}

function drawOffer() {
  const { stem, words, chosen } = offer;
  const typed = box().value;
  const open = document.activeElement === box() && words.length > 0 && (words.length > 1 || stem + words[0] !== typed);
  part("completions").replaceChildren(...words.map((textContent, place) => {
    const state = { id: `word-${place}`, role: "option", ariaSelected: String(place === chosen) };
    return Object.assign(document.createElement("li"), { textContent, ...state });
  }));
  const whole = open && chosen < 0 ? stem + words[0] : "";
  const follows = whole.toLowerCase().startsWith(typed.toLowerCase()) && box().scrollWidth <= box().clientWidth;
  part("ghost").dataset.typed = typed;
  part("ghost").textContent = follows ? whole.slice(typed.length) : "";
  const listed = open && (words.length > 1 || !follows);
  part("completions").hidden = !listed;
  box().ariaExpanded = String(listed);
  box().setAttribute("aria-activedescendant", listed && chosen >= 0 ? `word-${chosen}` : "");
}

/** @param {boolean} [keepOffer] */
async function look(keepOffer = false) {
  const line = box().value;
  if (!keepOffer) offer = { stem: "", words: [], chosen: -1 };
  part("ghost").textContent = "";
  const answer = foreseeAnswer(box());
  const seen = line.trim() && !answer ? await preview(line) : {};
  if (line !== box().value) return;
  const { stem = "", words = [] } = seen.completion ?? {};
  if (!keepOffer) offer = { stem, words: words.slice(0, OFFERED), chosen: -1 };
  drawOffer();
  const usage = seen.usage ? `${seen.usage} · ${seen.about}` : "";
  // A half-typed word is no mistake yet.
  if (answer) say(answer, "would");
  else if (seen.error) say(offer.words.length > 0 ? usage : seen.error.message);
  else if (foreseen(seen)) say(`Enter: ${foreseen(seen)}`, "would");
  else say(usage);
}

/** @param {number} place */
function take(place) {
  const only = offer.words.length === 1;
  offer.chosen = (place + offer.words.length) % offer.words.length;
  const word = offer.words[offer.chosen] ?? "";
  box().value = offer.stem + word + (only && !/[=:]$/.test(word) ? " " : "");
  drawOffer();
  looking = look(!only);
}

/** @param {KeyboardEvent} event */
async function keydown(event) {
  const atEnd = box().selectionStart === box().value.length;
  if (event.key === "Tab" && !event.shiftKey && box().value) {
    // Escape empties the box, and then Tab leaves it.
    event.preventDefault();
    if (offer.chosen < 0) await hold(looking);
    if (offer.words.length > 0) take(offer.chosen + 1);
  } else if (event.key === "ArrowRight" && atEnd && part("ghost").textContent) {
    take(0);
  } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
    event.preventDefault();
    back = Math.min(Math.max(back + (event.key === "ArrowUp" ? 1 : -1), 0), history().length);
    box().value = history()[back - 1] ?? "";
    looking = look();
  } else if (event.key === "Escape") {
    [box().value, back] = ["", 0];
    looking = look();
  }
}

/** @param {SubmitEvent} event */
async function submit(event) {
  event.preventDefault();
  const line = box().value.trim();
  if (!line) return;
  remember(line);
  [box().value, back] = ["", 0];
  looking = look();
  const reply = await press({ line });
  if (reply.ok) {
    report(reply);
  } else if (hasBacklog()) {
    // The next line has been typed already, and needs the box. This one is in the history.
    notice(`${line}: ${reply.error?.message}`);
  } else {
    box().value ||= line;
    say(reply.error?.message ?? "", "refused");
    part("spoken").textContent = reply.error?.message ?? "";
  }
}

export function start() {
  box().addEventListener("input", () => (looking = look()));
  box().addEventListener("keydown", keydown);
  box().addEventListener("blur", drawOffer);
  part("command-form").addEventListener("submit", submit);
  part("command-form").addEventListener("reset", () => say(""));
  part("completions").addEventListener("mousedown", (event) => {
    event.preventDefault();
    const word = event.target instanceof HTMLLIElement && event.target.textContent;
    if (!word) return;
    offer.words = [word];
    take(0);
  });
}
