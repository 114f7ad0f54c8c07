// Where the site is. It has one real page, and `?page=camp` stands for the router's `/camp`, so any host can serve it.

/** The folder of this version's files, which is named after their contents. */
export const FILES = new URL(".", import.meta.url);
export const ROOT = new URL("..", FILES);
export const VERSION = FILES.pathname.slice(ROOT.pathname.length, -1);
/** Of its storage, locks and channel. Two copies of the site on one host share none of them. */
export const NAME = `woundbook${encodeURIComponent(ROOT.pathname)}`;
/** The browser's own `fetch`, for the site's files. The pages get another. */
export const fromHost = fetch.bind(globalThis);

/**
 * The address at which the browser shows one of the router's paths.
 * @param {string} path with any query and fragment
 */
export function addressOf(path) {
  const { pathname, searchParams, hash } = new URL(path, ROOT);
  const query = String(new URLSearchParams([...(pathname === "/" ? [] : [["page", pathname.slice(1)]]), ...searchParams]));
  return ROOT.href + (query && `?${query}`) + hash;
}

/**
 * The router's path and query for an address of the site's, or for one that is the router's already.
 * @param {string | URL} address
 */
export function pathOf(address) {
  const url = new URL(address, location.href);
  if (url.pathname.replace(/index\.html$/, "") !== ROOT.pathname) return url.pathname + url.search;
  const page = url.searchParams.get("page") ?? "";
  url.searchParams.delete("page");
  return `/${page.split("/").filter(Boolean).map(encodeURIComponent).join("/")}${url.search}`;
}
