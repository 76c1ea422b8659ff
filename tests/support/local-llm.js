import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const SCRIPT = fileURLToPath(new URL("local-llm.sh", import.meta.url));
const READY = { ollama: "/api/version", llama: "/health" };

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/**
 * Starts a real server, `ollama` or `llama`, for the length of the test `t`, and returns its
 * origin. Where it cannot be installed, skips the test and returns nothing.
 */
export async function startLocalLlm(t, kind, settings = {}) {
  const env = { ...process.env, ...settings };
  try {
    await promisify(execFile)("bash", [SCRIPT, "install", kind], { env, timeout: 900_000 });
  } catch (error) {
    const cause = error.stderr?.trim().split("\n").at(-1) || error.message;
    return void t.skip(`${kind} could not be installed: ${cause}`);
  }
  const port = await freePort();
  const server = spawn("bash", [SCRIPT, port, kind], { env, stdio: "ignore" });
  const exited = once(server, "exit");
  t.after(() => (server.kill(), exited));

  const origin = `http://127.0.0.1:${port}`;
  for (let tries = 0; tries < 600 && server.exitCode === null; tries++) {
    if ((await fetch(origin + READY[kind]).catch(() => undefined))?.ok) return origin;
    await sleep(200);
  }
  throw new Error(`${kind} was installed, but did not start.`);
}
