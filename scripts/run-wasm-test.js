// Cargo's runner for Rust tests compiled to wasm32. There, a test can only pass or trap, so it
// hands its panic message to `report`.

import { readFile } from "node:fs/promises";

const report = (start, length) =>
  console.error(
    new TextDecoder().decode(new Uint8Array(instance.exports.memory.buffer, start, length)),
  );
const test = { report, is_optimised: () => process.execArgv.includes("--no-liftoff") };
const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]), { test });
process.exitCode = instance.exports.main(0, 0);
