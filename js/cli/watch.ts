// `citelet index --watch`: runs again whenever the files have changed.

import { once } from "node:events";
import { relative } from "node:path";
import { watch } from "chokidar";
import { isClutter } from "../publish/files.ts";
import { pathWithin } from "../publish/paths.ts";
import { toFailure } from "../runtime/errors.ts";
import type { Outcome } from "./command.ts";
import { print, printFailure, report } from "./terminal.ts";

/** A judgement: saving a file or copying a folder is then one change. */
const QUIET_MILLISECONDS = 500;

/** Only a failure of the first run ends it. A later one may pass, as when a drive comes back. */
export async function keepIndexing(
  roots: string[],
  out: string,
  run: () => Promise<Outcome>,
  wantsJson: boolean,
): Promise<never> {
  const isClutterIn = (root: string, path: string) =>
    pathWithin(root, path) !== undefined && relative(root, path).split(/[\\/]/).some(isClutter);
  const isLibrary = (path: string) =>
    pathWithin(out, path) !== undefined &&
    roots.every((root) => pathWithin(out, root) === undefined);
  const watcher = watch(roots, {
    ignoreInitial: true,
    ignored: (path) => isLibrary(path) || roots.some((root) => isClutterIn(root, path)),
  });
  const changes = new EventTarget();
  let [isStale, timer] = [false, undefined as NodeJS.Timeout | undefined];
  watcher.on("error", (error) => report(`warning: ${toFailure(error).message}`));
  watcher.on("all", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      isStale = true;
      changes.dispatchEvent(new Event("settled"));
    }, QUIET_MILLISECONDS);
  });
  try {
    await new Promise<void>((resolve) => watcher.once("ready", resolve));
    print(await run(), wantsJson);
    report("watching for changes");
    for (;;) {
      if (!isStale) await once(changes, "settled");
      isStale = false;
      await run().then(
        (outcome) => print(outcome, wantsJson),
        (error) => printFailure(toFailure(error), wantsJson),
      );
    }
  } finally {
    await watcher.close();
  }
}
