// Brings a model from its source into the cache, in the prepared layout. The manifest is written
// last, so a model with a manifest is whole.

import { host } from "#model-host";
import type { Assets } from "../runtime/platform/locate.ts";
import { FileDownload, type Transfer } from "./download.ts";
import type { Bytes } from "../runtime/rpc.ts";
import {
  encodeObject,
  fileOf,
  folderOf,
  isIntact,
  MANIFEST,
  PART_SIZE,
  partsOf,
  ROLES,
  sha256,
  sizeOf,
  type Manifest,
  type Part,
} from "./manifest.ts";
import type { Checkpoint, Hosted, Source } from "./source.ts";
import { quantize } from "./spawner.ts";

interface Installation extends Transfer {
  assets: Assets;
}

async function copyParts({ id, settings, folder }: Hosted, { signal, onProgress }: Transfer) {
  const parts = partsOf(settings);
  let done = 0;
  for (const part of parts) {
    const path = folderOf(id) + fileOf(part);
    if (!(await isIntact(part, await host.cache.get(path)))) {
      const download = new FileDownload({ ...part, url: new URL(fileOf(part), folder) });
      const report = (loaded: number) => onProgress(done + loaded, sizeOf(parts));
      await host.cache.put(path, await download.run({ signal, onProgress: report }));
    }
    done += part.size;
    onProgress(done, sizeOf(parts));
  }
}

async function saveParts(id: string, file: Bytes): Promise<Part[]> {
  const parts = [];
  for (let start = 0; start < file.length; start += PART_SIZE) {
    const bytes = file.subarray(start, start + PART_SIZE);
    const part = { sha256: await sha256(bytes), size: bytes.length };
    await host.cache.put(folderOf(id) + fileOf(part), bytes);
    parts.push(part);
  }
  return parts;
}

async function prepare({ id, settings, files }: Checkpoint, job: Installation): Promise<Manifest> {
  const manifest: Manifest = {
    version: 1,
    id,
    ...settings,
    files: { config: [], tokenizer: [], weights: [] },
  };
  const knownSize = sizeOf(ROLES.map((role) => ({ size: files[role].size ?? 0 })));
  const downloads = [];
  let done = 0;
  for (const role of ROLES) {
    const download = new FileDownload(files[role], folderOf(id));
    downloads.push(download);
    let bytes = await download.run({
      signal: job.signal,
      onProgress: (loaded, total = loaded) =>
        job.onProgress(done + loaded, knownSize + (files[role].size ? 0 : Math.max(loaded, total))),
    });
    done += bytes.length;
    if (role === "weights" && settings.format === "safetensors") {
      bytes = await quantize(job.assets, bytes).catch(async (error: { code?: string }) => {
        if (error.code === "model-invalid") await download.forget();
        throw error;
      });
    }
    manifest.files[role] = await saveParts(id, bytes);
  }
  for (const download of downloads) await download.forget();
  return manifest;
}

export async function install(source: Source, job: Installation): Promise<Manifest> {
  if ("folder" in source) await copyParts(source, job);
  const manifest = "folder" in source ? source.settings : await prepare(source, job);
  await host.cache.put(folderOf(source.id) + MANIFEST, encodeObject(manifest));
  return manifest;
}
