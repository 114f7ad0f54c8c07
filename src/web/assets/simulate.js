// The Simulate page: sends its form, follows the progress, and shows what the server has drawn.

import { request } from "./api.js";
import { refuse } from "./notice.js";

/** @type {AbortController | undefined} */
let running;
/**
 * A report and what it came from, so that a run can be played again. It is kept in the history's entry for the page.
 * @typedef {object} Simulation
 * @property {{ script?: unknown }} trial
 * @property {number} revision
 * @property {number} runs
 * @property {string} html made by the server, which escapes users' text
 * @property {Record<string, FormDataEntryValue>} fields
 * @property {string} campaign
 */

/** @type {Simulation | undefined} */
let shown;

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 * @param {number} least
 * @param {number} [most] if it is lower than what the server would be able to read
 */
function whole(form, name, least, most = 2 ** 32 - 1) {
  const field = /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  const digits = field.value.replace(/[\s%]|,(?=\d{3}\b)/g, "");
  if (/^\d+$/.test(digits) && Number(digits) >= least && Number(digits) <= most) return Number(digits);
  const range = Number(digits) > most ? `of at most ${most.toLocaleString("en")}` : `of at least ${least}`;
  throw new RangeError(`${field.labels?.[0]?.textContent}: give a whole number ${range}.`);
}

/** @param {HTMLFormElement} form */
function trialOf(form) {
  const { encounter, script, against, seed, party_targeting, monster_targeting, healing, aid, finish_off } = Object.fromEntries(new FormData(form));
  const [moves, round_limit] = [whole(form, "moves", 0, 100), whole(form, "round_limit", 1)];
  const tactics = { party_targeting, monster_targeting, healing, aid, finish_off: Boolean(finish_off), moves, round_limit };
  const unfolded = form.querySelector("details[open] textarea");
  return { encounter, script: unfolded ? script : "", against, tactics, runs: whole(form, "runs", 1), seed: seed ? whole(form, "seed", 0, Number.MAX_SAFE_INTEGER) : undefined };
}

/**
 * Shows the lines of progress, and gives the last line.
 * @param {object} trial
 * @param {AbortSignal} signal
 */
async function follow(trial, signal) {
  const response = await fetch("/api/simulation", { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(trial), signal });
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (text + chunk.value).split("\n");
    text = lines.pop() ?? "";
    for (const reply of lines.map((line) => JSON.parse(line))) {
      if ("ok" in reply) return reply;
      part("played").setAttribute("value", String(reply.done / reply.runs));
      part("played-text").textContent = `${reply.done.toLocaleString("en")} of ${reply.runs.toLocaleString("en")} runs`;
    }
  }
  return JSON.parse(text);
}

/** @param {AbortController} [controller] nothing once it is over */
function setRunning(controller) {
  const focused = document.activeElement?.matches("#play, #cancel");
  running = controller;
  part("play").hidden = Boolean(controller);
  part("cancel").hidden = part("played").hidden = !controller;
  part("played").removeAttribute("value");
  part("played-text").textContent = "";
  if (focused) part(controller ? "cancel" : "play").focus();
}

const campaign = () => document.querySelector("#status .campaign")?.textContent ?? "";

/** @param {Simulation} simulation */
function present(simulation) {
  shown = simulation;
  part("simulated").innerHTML = simulation.html;
  markOutdated();
}

/** After Back or a reload, brings back the report and the form that made it. */
function restore() {
  /** @type {Simulation | undefined} */
  const kept = history.state?.simulation;
  if (!kept || kept.campaign !== campaign() || !part("trial")) return;
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (part("trial").querySelectorAll("[name]"))) {
    if (field.type === "checkbox") field.checked = field.name in kept.fields;
    else field.value = String(kept.fields[field.name] ?? "");
  }
  part("trial").querySelector("details:has(textarea)")?.toggleAttribute("open", Boolean(kept.trial.script));
  present(kept);
}

/** @param {HTMLFormElement} form */
async function simulate(form) {
  if (running) return;
  const [trial, controller] = [trialOf(form), new AbortController()];
  const fields = Object.fromEntries(new FormData(form));
  setRunning(controller);
  const lost = { ok: false, error: { message: "Woundbook does not answer. Is it still running?" } };
  const reply = await follow(trial, controller.signal).catch(() => lost);
  setRunning();
  if (controller.signal.aborted) return void (part("played-text").textContent = "Cancelled.");
  if (!reply.ok) return refuse(reply.error.message, form);
  const { report: { seed, runs }, revision, html } = reply;
  const simulation = { trial: { ...trial, seed }, revision, runs, html, fields, campaign: campaign() };
  history.replaceState({ simulation }, "");
  present(simulation);
  part("verdict").focus({ preventScroll: true });
  part("verdict").parentElement?.scrollIntoView();
}

/**
 * @param {HTMLFormElement} form
 * @param {string} [chosen] the run that a button stands for
 */
async function replay(form, chosen) {
  if (!shown) return;
  if (chosen) /** @type {HTMLInputElement} */ (form.elements.namedItem("run")).value = chosen;
  const { trial, revision, runs } = shown;
  const rerun = { trial, revision, run: whole(form, "run", 1, runs), twin: new FormData(form).has("twin") };
  const reply = await request("/api/simulation/replay", rerun);
  if (!reply.ok) return refuse(reply.error.message, form);
  part("replayed").innerHTML = reply.html;
  form.scrollIntoView();
}

function markOutdated() {
  if (shown) part("outdated").hidden = Number(part("status").dataset.revision) <= shown.revision;
}

export function start() {
  restore();
  document.getElementById("cancel")?.addEventListener("click", () => running?.abort());
  document.addEventListener("live", markOutdated);
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement) || !form.matches("#trial, #rerun")) return;
    event.preventDefault();
    refuse("");
    const done = form.id === "trial" ? simulate(form) : replay(form, event.submitter?.dataset.run);
    done.catch((error) => refuse(error.message, form));
  });
}
