// A device with the site's host and a Chromium whose profile is on the disk, and so outlasts the browser.

import assert from "node:assert/strict";
import { once } from "node:events";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { LAPTOP, SiteTable, chromiumPath, settled } from "../harness.js";

export class Device extends SiteTable {
  /** No tab is open yet. */
  async start() {
    this.url = (await this.host.start()).url;
  }

  async profile() {
    return (this.context ??= await chromium.launchPersistentContext(join(this.home, "profile"), { ...LAPTOP, executablePath: chromiumPath() }));
  }

  /** A new tab, through which the test's own requests go from now on. `prepare` runs in it before the site does. */
  async tab(path = "/", prepare = () => {}) {
    const page = await this.newPage();
    await page.addInitScript(prepare);
    await this.visit(path, page);
    return (this.page = this.first = page);
  }

  /** Waits until the site would start with no network. */
  stored() {
    return this.page.locator("html[data-offline]").waitFor();
  }

  async quit() {
    await this.context?.close();
    this.context = undefined;
  }

  /** Ends the browser and all its processes, with no chance to tidy up. */
  async kill() {
    const { processInfo } = await (await this.context.browser().newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
    const closed = once(this.context, "close");
    // Playwright starts it as the leader of a process group.
    process.kill(-processInfo.find(({ type }) => type === "browser").id, "SIGKILL");
    await closed;
    this.context = undefined;
  }

  async close() {
    await this.quit();
    await super.close();
    const own = new RegExp(`^GET ${new URL(this.url).pathname}/`);
    assert.deepEqual(this.host.heard.filter((request) => !own.test(request) && request !== "GET /favicon.ico"), []);
  }
}

export async function device(t) {
  const it = new Device();
  t.after(() => it.close());
  await it.start();
  return it;
}

/** Gives a command in the bar, and waits for what comes of it. */
export async function command(page, line) {
  await page.getByRole("combobox", { name: "Command" }).fill(line);
  await page.keyboard.press("Enter");
  await settled(page);
}

export const sees = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();
