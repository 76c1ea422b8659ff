// Drives the system's WebKitGTK, on a display of its own, through classic WebDriver.

import { spawn } from "node:child_process";
import { freePort } from "./local-llm.js";
import { until } from "./until.js";

export async function launchWebKit(t) {
  const port = await freePort();
  const driver = spawn("xvfb-run", ["--auto-servernum", "WebKitWebDriver", `--port=${port}`], {
    detached: true,
    stdio: "ignore",
  });
  // The display, the driver and the browser are one group of processes.
  t.after(() => process.kill(-driver.pid));
  async function call(path, body) {
    const init = body && { method: "POST", body: JSON.stringify(body) };
    const { value } = await (await fetch(`http://127.0.0.1:${port}/${path}`, init)).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  await until("WebKitWebDriver to start", () => call("status").catch(() => {}));
  const { sessionId } = await call("session", { capabilities: {} });
  const send = (command, body) => call(`session/${sessionId}/${command}`, body);
  await send("window/rect", { width: 1400, height: 900 });

  const evaluate = (work, ...args) =>
    send("execute/sync", { script: `return (${work})(...arguments)`, args });
  const waitFor = (what, work, ...args) =>
    until(what, () => evaluate(work, ...args), { everyMilliseconds: 200 });
  return {
    evaluate,
    waitFor,
    goto: (url) => send("url", { url }),
    reload: () => send("refresh", {}),
    /** `element` is what `evaluate` or `waitFor` gave. */
    click: (element) => send(`element/${Object.values(element)[0]}/click`, {}),
    type: (element, text) => send(`element/${Object.values(element)[0]}/value`, { text }),
  };
}
