// Says why Woundbook cannot go on, in place of the page.

/** @typedef {"download" | "old" | "storage" | "full" | "busy" | "version" | "campaign" | "other"} Cause */

const INSTALLED = "or the installed program";

/** @type {Record<Cause, string>} */
const MESSAGES = {
  download: "Woundbook could not be downloaded whole. Check the network, and try again.",
  old: `This browser is too old for Woundbook. Update it, or use a current Chrome, Edge, Firefox or Safari, ${INSTALLED}.`,
  storage: `This window cannot keep a campaign, so Woundbook has not started. It may be a private window, or the browser may be old or set to block site data. Use an ordinary window of a current browser, ${INSTALLED}.`,
  full: "The disk is full, or this browser allows Woundbook no more room. Nothing has been lost. Free some space, and try again. Do not clear this site’s data, which holds your campaigns.",
  busy: "Another tab has the campaign and does not let go. Nothing has been lost. Close Woundbook’s other tabs, and try again.",
  version: "Another tab has a different version of Woundbook open. Close the other tabs, and try again.",
  campaign: "The campaign could not be opened, and was left as it is. From a new one you can download it and its backups: press “Kept in this browser”.",
  other: "This page cannot be shown.",
};

export class Failure extends Error {
  /**
   * @param {Cause} kind
   * @param {unknown} [detail]
   */
  constructor(kind, detail = "") {
    super(detail instanceof Error ? detail.message : String(detail));
    this.kind = kind;
  }
}

/**
 * @param {string} tag
 * @param {object} properties
 */
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @param {unknown} error */
export function showFailure(error) {
  const { kind, message } = error instanceof Failure ? error : new Failure("other", error);
  const [main, buttons] = [make("main", { className: "starting failed" }), make("div", { className: "row" })];
  buttons.append(make("button", { className: "primary", textContent: "Try again", onclick: () => location.reload() }));
  if (kind === "campaign") {
    const onclick = () => {
      sessionStorage.setItem("fresh", "yes");
      location.assign(location.pathname);
    };
    buttons.append(make("button", { textContent: "Open a new campaign", onclick }));
  }
  main.append(make("h1", { textContent: "Woundbook" }), make("p", { role: "alert", textContent: MESSAGES[kind] }));
  main.append(make("p", { className: "dim", textContent: message }), buttons);
  document.body = document.createElement("body");
  document.body.append(main);
}
