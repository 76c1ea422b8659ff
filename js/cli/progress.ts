import type { Library } from "../library/library.ts";
import { report } from "./terminal.ts";

const INTERVAL = 3000;

/** A `report` that drops lines which come too soon. Work that ends quickly says nothing. */
export function nowAndThen(): (line: string) => void {
  let last = performance.now();
  return (line) => {
    if (performance.now() - last < INTERVAL) return;
    last = performance.now();
    report(line);
  };
}

export function showProgress(library: Library): void {
  const say = nowAndThen();
  library.subscribe(({ download, embedding, chunks, pending }) => {
    if (download) {
      const percent = Math.floor((100 * download.loaded) / (download.total || Infinity));
      say(`downloading ${download.model}: ${percent}%`);
    } else if (embedding === "running") {
      say(`embedding: ${pending} of ${chunks} chunks to go`);
    }
  });
}
