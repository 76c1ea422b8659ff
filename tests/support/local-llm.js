import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { until } from "./until.js";

const SCRIPT = fileURLToPath(new URL("local-llm.sh", import.meta.url));
const CACHE = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
/** The model, once `llama` is installed. */
export const GGUF = join(CACHE, "local-llm/smollm2-135M/model-q8.gguf");
const READY = { ollama: "/api/version", llama: "/health" };
/** The status with which the script says that the server is not installed and cannot be fetched. */
const UNAVAILABLE = 69;

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/**
 * Whether a server, `ollama` or `llama`, and its model are there now. If they cannot be fetched, the
 * test `t` is skipped. Any other failure fails it.
 */
export async function installLocalLlm(t, kind, env = process.env) {
  try {
    await promisify(execFile)("bash", [SCRIPT, "install", kind], { env, timeout: 900_000 });
    return true;
  } catch (error) {
    if (error.code !== UNAVAILABLE) throw error;
    t.skip(`${kind} is not installed: ${error.stderr.trim().split("\n").at(-1)}`);
    return false;
  }
}

/** Starts a real server for the length of the test `t`, and returns its origin, if it is installed. */
export async function startLocalLlm(t, kind, settings = {}) {
  const env = { ...process.env, ...settings };
  if (!(await installLocalLlm(t, kind, env))) return undefined;
  const port = await freePort();
  const server = spawn("bash", [SCRIPT, port, kind], { env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(server, "exit");
  t.after(() => (server.kill(), exited));
  let log = "";
  let hasEnded = false;
  server.stderr.on("data", (text) => (log += text)).on("end", () => (hasEnded = true));

  const origin = `http://127.0.0.1:${port}`;
  const isReady = async () => {
    if (hasEnded) throw new Error(`${kind} is installed, but did not start:\n${log}`);
    return (await fetch(origin + READY[kind]).catch(() => undefined))?.ok;
  };
  await until(`${kind} to answer at ${origin}`, isReady, { everyMilliseconds: 200 });
  return origin;
}
