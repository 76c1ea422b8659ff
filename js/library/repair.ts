// Runs the core's repair, which needs no open library, and lends it the reader.

import { storage } from "#storage";
import { inWriter } from "../engine/client.ts";
import type { Address, RepairHost } from "../engine/protocol.ts";
import { toError } from "../runtime/errors.ts";
import { createReader } from "../formats/index.ts";
import type { Assets } from "../runtime/platform/locate.ts";
import type { RepairResult } from "../types/library.ts";

/** These say nothing about the file, so a later repair may do better than one that goes on now. */
const PASSING = ["asset-missing", "asset-invalid", "wasm-blocked"];

export async function repair(assets: Assets, address: Address): Promise<RepairResult> {
  const reader = createReader(assets);
  const host: RepairHost = {
    async parse(source, bytes) {
      for await (const parsed of reader.parse(source, bytes, {})) {
        if ("error" in parsed && PASSING.includes(parsed.error.code)) throw toError(parsed.error);
        if ("document" in parsed && parsed.path === source) return parsed.document;
      }
      return undefined;
    },
  };
  try {
    const result = await inWriter(assets, address, host, (engine, owner) =>
      engine.repair(address, owner),
    );
    if (result.damaged.length > 0) storage.announce(address.location);
    return result;
  } finally {
    reader.close();
  }
}
