// Files that are dropped, pasted or chosen are previewed and then imported; recaps are shown to be copied.

import { request } from "./api.js";
import { reload } from "./live.js";
import { morph } from "./morph.js";
import { notice, refuse } from "./notice.js";

/** @typedef {{ name: string, text?: string, base64?: string }} Upload */

/** The server's limit, checked here so that a film is not read into memory first. */
const MOST_MB = 50;
const TYPING_MS = 350;

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * Opens a dialog that is thrown away when it closes.
 * @param {string} title
 * @param {Node} content
 */
export function open(title, content) {
  document.getElementById("transfer")?.remove();
  const close = make("button", { className: "close", type: "button", ariaLabel: "Close" }, "×");
  const dialog = make("dialog", { id: "transfer", className: "broad", ariaLabel: title }, make("h2", {}, title), content, close);
  close.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {File} file
 * @returns {Promise<Upload>}
 */
export function encode(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: String(reader.result).split("base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. If it is a folder, choose it on the Import & export page.`));
    reader.readAsDataURL(file);
  });
}

/**
 * It joins the other campaigns, and takes the place of none.
 * @param {File} file
 */
async function openCampaign(file) {
  const sent = fetch(`/page/campaign-file?${new URLSearchParams({ file: file.name })}`, { method: "POST", body: file });
  const reply = await sent.then((response) => response.json()).catch(() => undefined);
  if (reply?.ok) reload("Another campaign has been opened.");
  else refuse(reply?.error.message ?? `${file.name} could not be read or sent. Try again.`);
}

/** @param {File[]} files */
function importFiles(files) {
  const campaign = files.find(({ name }) => /\.woundbook$/i.test(name));
  if (campaign) return files.length > 1 ? notice("A campaign file is opened on its own. Import the other files after it.") : openCampaign(campaign);
  if (files.reduce((sum, file) => sum + file.size, 0) > MOST_MB * 2 ** 20) {
    return notice(`That is larger than ${MOST_MB} MB, the most that is imported here. For a larger campaign, use: woundbook import FILE`);
  }
  if (files.length > 0) Promise.all(files.map(encode)).then(preview, (error) => notice(error.message));
}

/**
 * Of a whole vault, only the notes that have a stat block are sent.
 * @param {File[]} files
 */
async function importNotes(files) {
  const notes = [];
  for (const file of files.filter((it) => /\.md$/i.test(it.name) && !it.webkitRelativePath.includes("/."))) {
    const text = await file.text().catch(() => "");
    if (/(```|~~~) *statblock|^statblock: *true/im.test(text.replaceAll("\0", ""))) notes.push(file);
  }
  if (notes.length > 0) importFiles(notes);
  else notice("No note in that folder has a Fantasy Statblocks stat block.");
}

/** @param {Upload[]} files */
async function preview(files) {
  const form = make("form", {}, make("progress", { ariaLabel: "Reading" }));
  const dialog = open("Import", form);
  let [latest, typing] = [0, 0];

  /** @param {boolean} dry */
  const send = (dry) => request("/api/import", { files, answers: Object.fromEntries(new FormData(form)), dry_run: dry, html: dry });

  async function show() {
    const turn = ++latest;
    const reply = await send(true);
    if (turn !== latest) return;
    form.querySelector("progress")?.remove();
    refuse(reply.ok ? "" : reply.error.message, form);
    if (!reply.ok) return;
    // The server has escaped users' text. Merging keeps the box that is being typed in.
    const [old, fresh] = [form.querySelector("#arrivals"), make("div", { innerHTML: reply.html }).children[0]];
    if (old && fresh) morph(old, fresh);
    else if (fresh) form.append(fresh);
  }

  form.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(show, TYPING_MS);
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    clearTimeout(typing);
    latest++;
    const working = form.appendChild(make("progress", { ariaLabel: "Importing" }));
    const sent = send(false);
    form.inert = true;
    const reply = await sent;
    form.inert = false;
    working.remove();
    if (!reply.ok) return refuse(reply.error.message, form);
    document.querySelector("#pasted")?.closest("form")?.reset();
    const done = make("button", { className: "primary", onclick: () => dialog.close() }, "Done");
    const table = document.querySelector("nav a:first-child[aria-current]") ? [] : [make("a", { className: "button", href: "/" }, "Go to the table")];
    dialog.className = "";
    form.replaceWith(make("div", { className: "stack" }, make("p", { role: "status" }, reply.summary), make("div", { className: "row" }, done, ...table)));
    done.focus();
  });
  await show();
  const first = form.querySelector("#asks input, .primary");
  if (first instanceof HTMLElement) first.focus({ preventScroll: true });
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement} button
 */
async function recap(form, button) {
  const href = `${button.formAction}?players=${new FormData(form).has("players")}`;
  const response = await fetch(href).catch(() => null);
  if (!response?.headers.get("content-type")?.startsWith("text/markdown")) {
    return notice((await request(href, undefined, "GET")).error.message);
  }
  const text = make("textarea", { value: await response.text(), rows: 18, readOnly: true, ariaLabel: "The recap" });
  const copy = make("button", { className: "primary" }, "Copy");
  copy.addEventListener("click", () => {
    text.select();
    // The clipboard's own API is missing outside a secure context.
    copy.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  });
  const size = make("span", { className: "dim" }, `${text.value.length} characters; a Discord message holds 2,000.`);
  const buttons = make("div", { className: "row" }, copy, make("a", { className: "button", href }, "Download"), size);
  open(button.textContent ?? "", make("div", { className: "stack" }, text, buttons));
  copy.focus();
}

/** @param {ClipboardEvent} event */
function paste(event) {
  const [text, files] = [event.clipboardData?.getData("text/plain") ?? "", [...(event.clipboardData?.files ?? [])]];
  const typing = event.target instanceof Element && event.target.closest("input, textarea:not(#pasted *), dialog");
  // Copied cells come with a picture of themselves, so the text is looked at first.
  const block = text.trim().includes("\n") || /^\s*[{[]/.test(text);
  if (typing || (!block && files.length === 0)) return;
  if (!(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
  else if (block) return;
  if (block) preview([{ name: "pasted text", text }]);
  else importFiles(files);
}

/** @param {DragEvent} event */
function drag(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") importFiles([...event.dataTransfer.files]);
}

export function start() {
  document.addEventListener("dragover", drag);
  document.addEventListener("drop", drag);
  document.addEventListener("dragleave", (event) => event.relatedTarget ?? drag(event));
  document.addEventListener("paste", paste);
  document.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement) || !target.matches("#chosen-files, #chosen-folder, [data-campaign-file]")) return;
    const files = [...(target.files ?? [])];
    if (target.id === "chosen-files") importFiles(files);
    else if (target.id === "chosen-folder") importNotes(files);
    else files.forEach(openCampaign);
    target.value = "";
  });
  document.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (!(form instanceof HTMLFormElement)) return;
    if (form.id === "pasted") preview([{ name: "pasted text", text: String(new FormData(form).get("text")) }]);
    else if (submitter instanceof HTMLButtonElement && "recap" in submitter.dataset) recap(form, submitter);
    else return;
    event.preventDefault();
  });
}
