// Preloaded into every thread of a command. It logs each write to a library's folder, and makes one
// of them go wrong: FAULT is { folder, log, kind, count, step, cause, lasts }. The cause is an
// error's code, or a signal for the process to send itself.

const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

const fault = JSON.parse(process.env.FAULT);
const real = { ...fs.promises, writeFileSync: fs.writeFileSync };
const isWatched = (path) => String(path).startsWith(fault.folder);

/** Whether this write goes wrong. The threads share their count through the log. */
function isDoomed(kind) {
  fs.appendFileSync(fault.log, `${kind}\n`);
  const log = fs.readFileSync(fault.log, "utf8").split("\n");
  // A full disk stays full, though files can still be deleted.
  if (fault.lasts && log.includes("struck")) return kind !== "delete";
  return kind === fault.kind && log.filter((other) => other === kind).length === fault.count;
}

function strike() {
  fs.appendFileSync(fault.log, "struck\n");
  if (fault.cause.startsWith("SIG")) return void process.kill(process.pid, fault.cause);
  throw Object.assign(new Error(`${fault.cause}: the disk failed`), { code: fault.cause });
}

/** The files whose rename is to go wrong, and when. */
const renames = new Map();

fs.promises.open = async (path, flags) => {
  if (!isWatched(path)) return real.open(path, flags);
  const kind = flags === "r" ? "flush" : path.includes("manifest") ? "commit" : "blob";
  const step = isDoomed(kind) && (kind === "flush" ? "open" : fault.step);
  if (step === "open") strike();
  const file = await real.open(path, flags);
  const [writeFile, datasync] = [file.writeFile.bind(file), file.datasync.bind(file)];
  if (step === "write") {
    file.writeFile = async (bytes) => {
      const half = bytes.length >> 1;
      await writeFile(bytes.subarray(0, half));
      strike();
      await writeFile(bytes.subarray(half));
    };
  }
  if (step === "sync") file.datasync = async () => (strike(), datasync());
  renames.set(path, step === "rename");
  return file;
};

fs.promises.rename = async (from, to) => {
  if (renames.get(from)) strike();
  return real.rename(from, to);
};

fs.promises.rm = async (path, options) => {
  if (isWatched(path) && path.endsWith(".citelet") && isDoomed("delete")) strike();
  return real.rm(path, options);
};

fs.writeFileSync = (path, ...rest) => {
  if (isWatched(path) && isDoomed("lock")) strike();
  return real.writeFileSync(path, ...rest);
};

syncBuiltinESMExports();
