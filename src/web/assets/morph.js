// Merges fresh HTML into the page, so that focus, typed text, scrolling and open folds stay as they are.

/** Attributes that the user sets, not the server. */
const USERS = new Set(["open", "inputmode"]);

/**
 * @param {Element} old
 * @param {Element} fresh
 */
export function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !USERS.has(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !USERS.has(name)) old.setAttribute(name, value);
  }
  mergeChildren(old, fresh);
}

/**
 * Nodes with the same key stand for one another, in order. A field is never taken for one of another name,
 * nor a button for one that does something else: that would inherit its focus, and a click that has begun.
 * @param {Node} node
 */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const does = node instanceof HTMLButtonElement ? JSON.stringify({ ...node.dataset, key: "" }) : "";
  return `${node.nodeName}#${node.id}#${node.getAttribute("name") ?? ""}#${does}`;
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function mergeChildren(old, fresh) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of [...old.childNodes].reverse()) {
    if (node instanceof Element && node.hasAttribute("data-ours")) continue;
    const alike = spare.get(keyOf(node)) ?? [];
    alike.push(node);
    spare.set(keyOf(node), alike);
  }
  const pairs = [...fresh.childNodes].map((node) => ({ node, kept: spare.get(keyOf(node))?.pop() }));
  // Removing first spares the survivors a move, which would take their focus.
  for (const node of [...spare.values()].flat()) node.remove();
  let place = old.firstChild;
  for (const { node, kept } of pairs) {
    if (kept && kept === place) place = place.nextSibling;
    else old.insertBefore(kept ?? node, place);
    if (kept instanceof Element && node instanceof Element) morph(kept, node);
    else if (kept && kept.nodeValue !== node.nodeValue) kept.nodeValue = node.nodeValue;
  }
}
