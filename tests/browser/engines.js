// One small way to drive Chromium, Firefox and WebKit, for the tests that run in all three.
// Playwright needs builds of its own of the last two, so the system's are driven through WebDriver.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Builder, Key } from "selenium-webdriver";
import { LAPTOP, PATIENCE_MS, Table, findProgram } from "./harness.js";

/** Those to run, as in `BROWSERS=chromium,firefox,webkit`. */
export const ENGINES = (process.env.BROWSERS ?? "chromium").split(",");

/** Characters that stand for keys in what is typed. */
export const ESC = "\x1b";
const KEYS = { "\t": ["Tab", Key.TAB], "\n": ["Enter", Key.RETURN], "\b": ["Backspace", Key.BACK_SPACE], [ESC]: ["Escape", Key.ESCAPE] };

/** Types with no pause between the keys, in a Playwright page. */
export async function type(page, text) {
  for (const key of text) await page.keyboard.press(KEYS[key]?.[0] ?? key.replace(/[A-Z]/, "Shift+$&"));
}

/** Asks again until the answer is true. */
export async function until(what, ask) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(25)) {
    const answer = await ask();
    if (answer) return answer;
  }
  assert.fail(`Waited in vain for ${what}.`);
}

async function chromium() {
  const owner = new Table();
  const page = await owner.newPage();
  return {
    goto: (url) => ((owner.url = new URL(url).origin), page.goto(url)),
    evaluate: (work, argument) => page.evaluate(work, argument),
    type: (text) => type(page, text),
    async clickAt({ x, y }, times, gap) {
      await page.mouse.move(x, y);
      for (let clickCount = 1; clickCount <= times; clickCount++) {
        if (clickCount > 1) await sleep(gap);
        await Promise.all([page.mouse.down({ clickCount }), page.mouse.up({ clickCount })]);
      }
    },
    close: () => owner.close(),
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a WebDriver server on loopback, and a browser in it. */
async function webDriver(command, capabilities) {
  const port = await freePort();
  const [program, ...args] = command(port);
  // In a group of its own, so that the browser and the display end with it.
  const server = spawn(program, args, { detached: true, stdio: "ignore" });
  const stop = () => server.exitCode === null && process.kill(-server.pid);
  const url = `http://127.0.0.1:${port}`;
  let driver;
  try {
    await until(`${program} to start`, () => fetch(`${url}/status`).then(({ ok }) => ok, () => false));
    driver = await new Builder().usingServer(url).withCapabilities(capabilities).build();
    await driver.manage().window().setRect({ width: LAPTOP.viewport.width, height: LAPTOP.viewport.height + 100 });
  } catch (error) {
    stop();
    throw error;
  }
  return {
    driver,
    goto: (address) => driver.get(address),
    evaluate: (work, argument) => driver.executeScript(work, argument),
    type: (text) => driver.actions({ async: true }).sendKeys(...[...text].map((key) => KEYS[key]?.[1] ?? key)).perform(),
    clickAt({ x, y }, times, gap) {
      const actions = driver.actions({ async: true }).move({ x, y, duration: 0 }).press().release();
      for (let count = 1; count < times; count++) actions.pause(gap, actions.mouse()).press().release();
      return actions.perform();
    },
    close: () => driver.quit().finally(stop),
  };
}

const START = {
  chromium,
  firefox: () => webDriver((port) => [findProgram("GECKODRIVER", "geckodriver"), "--port", port, "--websocket-port", 0], {
    browserName: "firefox",
    "moz:firefoxOptions": { binary: findProgram("FIREFOX", "firefox-esr", "firefox"), args: ["-headless"] },
  }),
  // It has no headless mode.
  webkit: () => webDriver((port) => [findProgram("XVFB_RUN", "xvfb-run"), "-a", "-s", "-screen 0 1600x1000x24", findProgram("WEBKIT_DRIVER", "WebKitWebDriver"), `--port=${port}`], {
    browserName: "MiniBrowser",
  }),
};

/** A browser with one tab, whose input is real and whose waits are the same in each engine. */
export class Browser {
  static async start(engine) {
    return Object.assign(new Browser(), { engine: await START[engine]() });
  }

  /** Opens one of the game master's pages. */
  async visit(table, path) {
    await this.engine.goto(table.address(path));
    await this.engine.evaluate(() => {
      [window.faults, window.downs] = [[], []];
      addEventListener("error", ({ message }) => window.faults.push(message));
      addEventListener("unhandledrejection", ({ reason }) => window.faults.push(String(reason)));
      addEventListener("pointerdown", ({ timeStamp }) => window.downs.push(timeStamp), true);
    });
    await this.settled();
  }

  settled() {
    const calm = () => document.body?.dataset.live === "fresh" && !document.querySelector("[aria-busy], .shielded");
    return until("the page to settle", () => this.engine.evaluate(calm));
  }

  async type(text) {
    await this.engine.type(text);
    await this.settled();
  }

  /** Clicks the first match that has this text, once it takes clicks. Returns the milliseconds from first to last. */
  async click(selector, text = "", { times = 1, gap = 0 } = {}) {
    const place = await until(`${selector} ${text}`, () => this.engine.evaluate(([css, label]) => {
      const element = [...document.querySelectorAll(css)].find(({ textContent }) => textContent.includes(label));
      element?.scrollIntoView({ block: "nearest" });
      const { left, top, width, height } = element?.getBoundingClientRect() ?? new DOMRect();
      const [x, y] = [Math.round(left + width / 2), Math.round(top + height / 2)];
      return element?.contains(document.elementFromPoint(x, y)) && { x, y };
    }, [selector, text]));
    await this.engine.clickAt(place, times, gap);
    await this.settled();
    return this.engine.evaluate((count) => window.downs.at(-1) - window.downs.at(-count), times);
  }

  /** The text of each match, or the value of each field. */
  texts(selector) {
    return this.engine.evaluate((css) => [...document.querySelectorAll(css)].map((it) => (it.matches("input") ? it.value : it.innerText.trim())), selector);
  }

  faults() {
    return this.engine.evaluate(() => window.faults ?? []);
  }
}
