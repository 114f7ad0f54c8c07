// Shows what came of a request: a refusal, a report, or a question to answer.

const NOTICE_MS = 7000;

let fading = 0;
/** The question that this page caused, until its card has come and taken the focus. */
let asked = "";

/** @param {string} message */
export function notice(message) {
  const box = document.getElementById("notice");
  if (!box) return;
  box.textContent = message;
  box.hidden = !message;
  clearTimeout(fading);
  fading = setTimeout(() => (box.hidden = true), NOTICE_MS);
}

/**
 * @param {string} message nothing, to take the last refusal away
 * @param {Element | null} [form] where it belongs
 */
export function refuse(message, form) {
  document.querySelectorAll(".refusal[data-ours]").forEach((old) => old.remove());
  const home = form?.isConnected ? form : document.querySelector("dialog[open]");
  notice(home ? "" : message);
  if (!home || !message) return;
  const box = Object.assign(document.createElement("p"), { className: "refusal", role: "alert", textContent: message });
  box.dataset.ours = "";
  (home.querySelector(".submit") ?? home).append(box);
  box.scrollIntoView({ block: "nearest" });
}

function focusQuestion() {
  const answer = asked && document.querySelector(`#question-${asked} input`);
  if (!(answer instanceof HTMLInputElement) || document.querySelector("dialog[open]")) return;
  asked = "";
  const focused = document.activeElement;
  const busy = focused instanceof HTMLInputElement && focused.type === "text" && focused.value;
  // On a touch screen the focus would bring up a keyboard over the card's buttons.
  if (matchMedia("(pointer: coarse)").matches) answer.closest("article")?.scrollIntoView({ block: "nearest" });
  else if (!busy) answer.focus();
}

document.addEventListener("live", focusQuestion);

/**
 * @param {import("./api.js").Reply} reply
 * @param {Element | null} [form]
 */
export function report(reply, form) {
  refuse(reply.ok ? "" : (reply.error?.message ?? ""), form);
  if (!reply.ok) return;
  const result = (reply.events ?? []).slice(-8).map((line) => line.text).join(" ");
  document.getElementById("spoken")?.replaceChildren(result);
  // On a small screen the log is out of sight.
  const echo = document.querySelector(".command:has(#command:placeholder-shown) #preview");
  if (echo) Object.assign(echo, { textContent: result, title: result, className: "" });
  asked = String(reply.question?.id ?? "");
  focusQuestion();
  if (reply.html) showReport(reply.html);
}

/** @param {string} html made by the server, which escapes users' text */
function showReport(html) {
  const [dialog, text] = [document.getElementById("shown"), document.getElementById("shown-text")];
  if (!(dialog instanceof HTMLDialogElement) || !text) return;
  text.innerHTML = html;
  if (!dialog.open) dialog.showModal();
}
