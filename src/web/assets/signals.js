// Tells a player that it is their turn, or that a die is asked of them: in the tab's title, by a buzz, and by a chime.

import { isKept } from "./kept.js";
import { followWhileHidden } from "./live.js";

/** Each is a buzz with its pauses in milliseconds, and the notes of a chime in hertz. */
const SIGNALS = {
  turn: { buzz: [200, 100, 200], notes: [523, 659, 784] },
  question: { buzz: [150], notes: [880] },
};
const NOTE_SECONDS = 0.14;

/** @type {AudioContext | undefined} */
let speaker;
let title = "";
let was = { hasTurn: false, questions: [""] };

const read = () => ({
  hasTurn: document.querySelector("#whose.yours") !== null,
  questions: [...document.querySelectorAll("#questions .question")].map((card) => card.id),
});

/** @param {number[]} notes */
function chime(notes) {
  if (speaker?.state !== "running" || !isKept("sound")) return;
  for (const [place, frequency] of notes.entries()) {
    const [tone, volume] = [new OscillatorNode(speaker, { frequency }), new GainNode(speaker)];
    const from = speaker.currentTime + place * NOTE_SECONDS;
    volume.gain.setValueAtTime(0.25, from).exponentialRampToValueAtTime(0.001, from + 2 * NOTE_SECONDS);
    tone.connect(volume).connect(speaker.destination);
    tone.start(from);
    tone.stop(from + 2 * NOTE_SECONDS);
  }
}

/** @param {keyof typeof SIGNALS} kind */
function signal(kind) {
  // Browsers allow neither before the page has been touched, and Safari cannot buzz.
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(SIGNALS[kind].buzz);
  chime(SIGNALS[kind].notes);
}

function look() {
  const now = read();
  // The dice of one's own attack, and the next of several, are no surprise.
  const isExpected = was.questions.length > 0 || document.querySelector("#sent.rolling");
  if (now.hasTurn && !was.hasTurn) signal("turn");
  else if (now.questions.length > 0 && !isExpected) signal("question");
  was = now;
  document.title = (now.questions.length > 0 ? "Your roll · " : now.hasTurn ? "Your turn · " : "") + title;
}

/** Sound has to begin with a touch. */
async function wakeSpeaker() {
  if (isKept("sound")) await (speaker ??= new AudioContext()).resume();
}

/** @param {Event} event */
async function change({ target }) {
  if (!(target instanceof HTMLInputElement) || target.dataset.kept !== "sound") return;
  followWhileHidden(target.checked);
  await wakeSpeaker();
  chime(SIGNALS.question.notes);
}

export function start() {
  [title, was] = [document.title, read()];
  look();
  followWhileHidden(isKept("sound"));
  document.addEventListener("live", look);
  document.addEventListener("click", wakeSpeaker);
  document.addEventListener("change", change);
}
