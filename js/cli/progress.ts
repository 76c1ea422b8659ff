import type { Library } from "../library/library.ts";
import { report } from "./terminal.ts";

const INTERVAL = 3000;

/** Reports downloads and embedding now and then. Work that ends quickly says nothing. */
export function showProgress(library: Library): void {
  let last = performance.now();
  library.subscribe(({ download, embedding, chunks, pending }) => {
    if (performance.now() - last < INTERVAL) return;
    if (download) {
      report(
        `downloading ${download.model}: ${Math.floor((100 * download.loaded) / (download.total || Infinity))}%`,
      );
    } else if (embedding === "running") {
      report(`embedding: ${pending} of ${chunks} chunks to go`);
    } else return;
    last = performance.now();
  });
}
