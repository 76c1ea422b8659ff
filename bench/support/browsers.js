import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { chromiumOptions } from "../../tests/support/browser.js";
import { sum } from "./report.js";

const WITH_GPU = ["--enable-gpu", "--enable-unsafe-webgpu", "--enable-features=Vulkan"];

const busySeconds = () =>
  sum(cpus().map(({ times }) => times.user + times.nice + times.sys)) / 1000;

/** A browser with one page, which has imported a file from pages/. */
class Session {
  constructor(context, page, devtools, script) {
    Object.assign(this, { context, page, devtools, script });
  }

  /** Calls one of the page script's exports. */
  call(name, ...args) {
    return this.page.evaluate(
      async ([script, name, args]) => (await import(script))[name](...args),
      [this.script, name, args],
    );
  }

  async processes() {
    return (await this.devtools.send("SystemInfo.getProcessInfo")).processInfo;
  }

  /** Times a call, by the clock and by the browser's CPU time, and says how busy other programs were. */
  async timed(name, ...args) {
    const read = async () => {
      const own = sum((await this.processes()).map(({ cpuTime }) => cpuTime));
      return [performance.now() / 1000, own, busySeconds()];
    };
    const before = await read();
    const result = await this.call(name, ...args);
    const [seconds, cpuSeconds, busy] = (await read()).map((value, i) => value - before[i]);
    return { result, seconds, cpuSeconds, otherCores: Math.max(0, (busy - cpuSeconds) / seconds) };
  }

  /** Megabytes of JavaScript objects and buffers left after garbage collection. Needs isolation. */
  heapMemory() {
    return this.page.evaluate(
      async () => (await performance.measureUserAgentSpecificMemory()).bytes / 1e6,
    );
  }

  /** Resident megabytes of the largest renderer process, which is the page's. */
  async residentMemory() {
    const ids = (await this.processes())
      .filter(({ type }) => type === "renderer")
      .map(({ id }) => id);
    const { stdout } = await promisify(execFile)("ps", ["-o", "rss=", "-p", ids.join()]);
    return (Math.max(...stdout.trim().split(/\s+/).map(Number)) * 1024) / 1e6;
  }
}

export class Browsers {
  profiles = new Map();

  constructor(site, jsFlags) {
    this.site = site;
    this.args = [
      "--enable-blink-features=ForceEagerMeasureMemory",
      ...(jsFlags ? [`--js-flags=${jsFlags}`] : []),
    ];
  }

  /**
   * Runs `work` in a new browser process. Storage is on disk, as a user's is, and is kept between
   * the sessions that name the same `profile`.
   */
  async with({ script, isolated = false, gpu = false, profile = Symbol() }, work) {
    if (!this.profiles.has(profile))
      this.profiles.set(profile, await mkdtemp(join(tmpdir(), "citelet-bench-")));
    const context = await chromium.launchPersistentContext(
      this.profiles.get(profile),
      gpu
        ? { ...chromiumOptions(), args: [...this.args, ...WITH_GPU] }
        : chromiumOptions(this.args),
    );
    try {
      const [page] = context.pages();
      await page.goto(this.site.address(isolated));
      const devtools = await context.browser().newBrowserCDPSession();
      return await work(new Session(context, page, devtools, `/pages/${script}.js`));
    } finally {
      await context.close();
    }
  }

  version() {
    return this.with({}, ({ context }) => context.browser().version());
  }

  async close() {
    for (const folder of this.profiles.values()) await rm(folder, { recursive: true, force: true });
  }
}
