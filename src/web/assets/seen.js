// What the game master has seen of the game. It goes with each press, so that the server can tell a race.

/** Nobody reacts faster, so a press that comes sooner after a change was meant for what was there before. */
export const REACTION_MS = 400;

/** @type {{ seen: string, until: number }[]} what was on the screen before each change from elsewhere, oldest first */
let earlier = [];

const status = () => document.getElementById("status")?.dataset;

export const shownRevision = () => Number(status()?.revision ?? Infinity);
export const shownCampaign = () => status()?.campaign;

function forget() {
  earlier = earlier.filter(({ until }) => until > performance.now());
}

/** To be called before the page is redrawn. */
export function remember() {
  forget();
  earlier.push({ seen: status()?.seen ?? "null", until: performance.now() + REACTION_MS });
}

/** The result of one's own press needs no time to sink in. */
export function catchUp() {
  earlier = [];
}

/** @returns {unknown} */
export function seen() {
  forget();
  return JSON.parse(earlier[0]?.seen ?? status()?.seen ?? "null");
}
