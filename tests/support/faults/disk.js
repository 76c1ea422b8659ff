import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const WATCHER = fileURLToPath(new URL("watch-disk.cjs", import.meta.url));

/** Starts Node with a fault in store for `folder`; see watch-disk.cjs. */
export function startWithFault(args, folder, fault = {}) {
  const log = join(dirname(folder), `${randomUUID()}.log`);
  const env = {
    ...process.env,
    NODE_OPTIONS: `--require ${JSON.stringify(WATCHER)}`,
    FAULT: JSON.stringify({ folder, log, step: "write", ...fault }),
  };
  const child = spawn(process.execPath, args, { env });
  const writes = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []);
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]).then(
    ([stdout, stderr, [status, signal]]) => ({ stdout, stderr, status, signal }),
  );
  return { child, writes, ended };
}
