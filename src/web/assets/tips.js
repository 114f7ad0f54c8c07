// What a mouse gets by hovering, a finger gets by holding, or by a tap where that does nothing else.

const HOLD_MS = 450;
/** How far a finger may stray while it holds. */
const STRAY = 10;
const CONTROLS = "button, a, label, summary, input, select, #order tbody tr";

let timer = 0;
/** @type {{ x: number, y: number } | undefined} where a finger or a pen last came down */
let down;
/** Whether that touch has shown a tip, and so is no press. */
let held = false;

/** @param {EventTarget | null} target */
function titleOf(target) {
  if (!(target instanceof Element)) return "";
  const titled = target.closest("[title]:not([title='']), svg :has(> title)");
  return titled?.getAttribute("title") ?? titled?.querySelector(":scope > title")?.textContent ?? "";
}

const hide = () => document.getElementById("tip")?.remove();

/**
 * @param {string} text
 * @param {number} y it stands clear of the finger there
 */
function show(text, y) {
  hide();
  const tip = Object.assign(document.createElement("p"), { id: "tip", role: "status", textContent: text });
  tip.dataset.ours = "";
  if (y > innerHeight / 3) tip.style.bottom = `${innerHeight - y + 28}px`;
  else tip.style.top = `${y + 36}px`;
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(tip);
}

/** @param {PointerEvent} event */
function pointerdown({ pointerType, target, x, y }) {
  hide();
  clearTimeout(timer);
  [down, held] = [pointerType === "mouse" ? undefined : { x, y }, false];
  // On an action's button only part of the face has the wording.
  const text = titleOf(target) || titleOf(target instanceof Element ? target.closest("button")?.querySelector("[title]") ?? null : null);
  if (!down || !text || target instanceof HTMLInputElement) return;
  timer = setTimeout(() => {
    held = true;
    show(text, y);
  }, HOLD_MS);
}

/** @param {MouseEvent} event */
function click(event) {
  const { target, y, isTrusted, detail } = event;
  if (!down || !isTrusted || detail === 0 || !(target instanceof Element)) return;
  if (held) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (!target.closest(CONTROLS) && titleOf(target)) {
    show(titleOf(target), y);
  }
}

export function start() {
  addEventListener("pointerdown", pointerdown, true);
  addEventListener("pointermove", ({ x, y }) => down && Math.hypot(x - down.x, y - down.y) > STRAY && clearTimeout(timer), true);
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => clearTimeout(timer), true);
  addEventListener("contextmenu", (event) => held && event.preventDefault(), true);
  addEventListener("click", click, true);
  addEventListener("keydown", hide, true);
}
