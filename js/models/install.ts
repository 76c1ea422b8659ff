// Brings a model from its source into the cache, in the prepared layout. The manifest is written
// last, so a model with a manifest is whole.

import { host } from "#model-host";
import type { Assets } from "../runtime/platform/locate.ts";
import { FileDownload, type RemoteFile, type Transfer } from "./download.ts";
import { move, type Bytes } from "../runtime/rpc.ts";
import {
  encodeObject,
  fileOf,
  folderOf,
  isIntact,
  laterSettings,
  MANIFEST,
  PART_SIZE,
  partsOf,
  sha256,
  sizeOf,
  type Manifest,
  type Part,
} from "./manifest.ts";
import { externalUrl, type Checkpoint, type Hosted, type Source } from "./source.ts";
import { inOwnWorker } from "./spawner.ts";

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

/** Downloads a checkpoint's files one after another, as one progress. */
class Downloads {
  private readonly started: FileDownload[] = [];
  private done = 0;
  private total: number;

  constructor(
    private readonly checkpoint: Checkpoint,
    private readonly transfer: Transfer,
  ) {
    this.total = sizeOf(Object.values(checkpoint.files).map(({ size = 0 }) => ({ size })));
  }

  async fetch(file: RemoteFile): Promise<Bytes> {
    const download = new FileDownload(file, folderOf(this.checkpoint.id));
    this.started.push(download);
    const unlisted = (bytes: number) => (file.size ? 0 : bytes);
    const bytes = await download.run({
      signal: this.transfer.signal,
      onProgress: (loaded, total = loaded) =>
        this.transfer.onProgress(
          this.done + loaded,
          this.total + unlisted(Math.max(loaded, total)),
        ),
    });
    this.done += bytes.length;
    this.total += unlisted(bytes.length);
    return bytes;
  }

  async forget(): Promise<void> {
    for (const download of this.started) await download.forget();
  }
}

/** As one file: int8 if it is safetensors, and with any external data if it is ONNX. */
async function fetchWeights(checkpoint: Checkpoint, downloads: Downloads, assets: Assets) {
  const { settings, files, mayHaveExternalData } = checkpoint;
  const bytes = await downloads.fetch(files.weights);
  if (settings.format === "onnx" && !mayHaveExternalData) return bytes;
  return inOwnWorker(assets, async (worker) => {
    if (settings.format === "safetensors") return worker.quantize(move(bytes));
    const data = [];
    for (const name of await worker.externalFiles(bytes))
      data.push(move(await downloads.fetch({ url: externalUrl(name, files.weights.url) })));
    return data.length > 0 ? worker.withExternalData(bytes, ...data) : bytes;
  }).catch(async (error: { code?: string }) => {
    if (error.code === "model-invalid") await downloads.forget();
    throw error;
  });
}

async function prepare(checkpoint: Checkpoint, job: Installation): Promise<Manifest> {
  const { id, settings } = checkpoint;
  const [downloads, files] = [new Downloads(checkpoint, job), {} as Manifest["files"]];
  for (const [role, file] of Object.entries(checkpoint.files)) {
    const bytes =
      role === "weights" ? fetchWeights(checkpoint, downloads, job.assets) : downloads.fetch(file);
    files[role] = await saveParts(id, await bytes);
  }
  await downloads.forget();
  return { version: laterSettings(settings).length > 0 ? 2 : 1, id, ...settings, files };
}

export async function install(source: Source, job: Installation): Promise<Manifest> {
  if ("folder" in source) await copyParts(source, job);
  const manifest = "folder" in source ? source.settings : await prepare(source, job);
  await host.cache.put(folderOf(source.id) + MANIFEST, encodeObject(manifest));
  return manifest;
}
