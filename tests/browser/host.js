// The plainest host for the site: files from a sub-folder on loopback, with no header but their type.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const SITE = process.env.SITE ?? fileURLToPath(new URL("../../target/site", import.meta.url));

const FOLDER = "/games/wound-book";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".png": "image/png", ".wasm": "application/wasm" };

export class Host {
  /** Where the files come from. */
  folder = SITE;
  /** May change a file on its way, or give nothing for one that is to be missing. */
  tamper = (_name, bytes) => bytes;
  /** Each request, as its method and address. */
  heard = [];
  types = { ...TYPES };
  /** With no slash on its end. */
  url = "";

  /** On the same port if it has run before. */
  async start() {
    assert.ok(existsSync(join(this.folder, "index.html")), "Build the site first, with scripts/build_site.py.");
    this.server = createServer(async ({ method, url }, response) => {
      this.heard.push(`${method} ${url}`);
      const path = new URL(url, this.url).pathname.replace(/\/$/, "/index.html");
      const name = path.slice(FOLDER.length);
      const bytes = path.startsWith(`${FOLDER}/`) && await readFile(join(this.folder, name)).then((it) => this.tamper(name, it), () => undefined);
      response.writeHead(bytes ? 200 : 404, { "content-type": this.types[extname(name)] ?? "application/octet-stream" }).end(bytes || "");
    });
    await once(this.server.listen(this.url ? new URL(this.url).port : 0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.server.address().port}${FOLDER}`;
    return this;
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  /** The site's address for one of the router's paths. */
  address(path) {
    const { pathname, searchParams, hash } = new URL(path, this.url);
    if (pathname !== "/") searchParams.set("page", pathname.slice(1));
    return `${this.url}/${searchParams.size ? "?" : ""}${searchParams}${hash}`;
  }
}
