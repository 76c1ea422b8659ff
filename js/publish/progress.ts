// Reports downloads and embedding in one form, wherever they happen.

import { Library } from "../library/library.ts";
import type { Download, OpenOptions } from "../types/library.ts";
import type { BuildProgress } from "../types/publish.ts";

export type OnProgress = (progress: BuildProgress) => void;

export const forDownloads = (onProgress?: OnProgress) => (download?: Download) => {
  if (!download) return;
  const { model, loaded, total } = download;
  onProgress?.({ step: "download", model, done: loaded, total });
};

/** Opens the library, reports its background work, and closes it after `work`. */
export async function withLibrary<T>(
  folder: string,
  { onProgress, ...options }: OpenOptions & { onProgress?: OnProgress },
  work: (library: Library) => Promise<T>,
): Promise<T> {
  const library = await Library.open(folder, options);
  library.subscribe(({ download, embedding, chunks, pending }) => {
    if (download) forDownloads(onProgress)(download);
    else if (embedding === "running")
      onProgress?.({ step: "embed", done: Math.max(0, chunks - pending), total: chunks });
  });
  return work(library).finally(() => library.close());
}
