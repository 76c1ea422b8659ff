// Finds models by id for one library: on this device if they are here, else by a download.

import { host } from "#model-host";
import { platform } from "#platform";
import { newError, toError, type CiteletError } from "../runtime/errors.ts";
import type { Assets } from "../runtime/platform/locate.ts";
import type { Download } from "../types/library.ts";
import { fetchIfPresent, shown } from "./download.ts";
import type { Bytes } from "../runtime/rpc.ts";
import { install } from "./install.ts";
import {
  encodeObject,
  fileOf,
  fingerprint,
  folderOf,
  isIntact,
  isModelId,
  MANIFEST,
  nameOf,
  parseManifest,
  parseObject,
  sizeOf,
  type ByRole,
  type Manifest,
  type Part,
  type Settings,
} from "./manifest.ts";
import { findPreset, PRESET_NAMES } from "./presets.ts";
import type { Use } from "./settings.ts";
import { findHosted, inspect, type Source } from "./source.ts";

/** A model on this device: in the cache or, under Node, in a folder of its own. */
export interface LocalModel {
  manifest: Manifest;
  folder?: URL;
}

export interface CatalogOptions {
  assets: Assets;
  modelFolder?: string | URL;
  onDownload(download: Download | undefined): void;
}

interface Fetching {
  model: Promise<LocalModel>;
  controller: AbortController;
  /** Those that want the model. The download stops when the last has left. */
  catalogs: Set<Catalog>;
  progress?: Download;
}

/** A judgement: often enough for a progress bar to look smooth. */
const REPORT_MILLISECONDS = 100;

/** The downloads under way, which libraries share if they would look in the same place. */
const downloads = new Map<string, Fetching>();

/** The browser may evict a cached model at any time. A second attempt downloads it again. */
export const retryIfDamaged = <T>(attempt: () => Promise<T>) =>
  attempt().catch((error: unknown) => {
    if (toError(error).code === "model-damaged") return attempt();
    throw error;
  });

const presetsFor = (use?: Use) =>
  PRESET_NAMES.filter((name) => !use || findPreset(name)!.settings.kind === use);

export class Catalog {
  private readonly sources = new Map<string, Source>();
  private readonly local = new Map<string, LocalModel>();
  private readonly fetching = new Map<string, Fetching>();
  /** Why each model's last download failed, until another gets under way. */
  readonly failures = new Map<string, CiteletError>();
  private reportedAt = 0;

  constructor(private readonly options: CatalogOptions) {}

  /** What a preset's name, a folder or a URL stands for. */
  async resolve(name: string, use?: Use): Promise<{ id: string; settings: Settings }> {
    const preset = findPreset(name);
    if (preset) return preset;
    const memo = `locations/${fingerprint(use && use !== "embedder" ? [name, use] : name)}.json`;
    try {
      const source = await inspect(name, presetsFor(use), this.options.assets, use);
      this.sources.set(source.id, source);
      const isLocal =
        ("folder" in source ? source.folder : source.files.config.url).protocol === "file:";
      if (!isLocal) await host.cache.put(memo, encodeObject({ id: source.id })).catch(() => {});
      return source;
    } catch (error) {
      // Offline, a URL stands for what it did the last time.
      if (toError(error).code !== "model-download-failed") throw error;
      const model = await this.find(String(parseObject(await host.cache.get(memo))?.id));
      if (!model) throw error;
      return { id: model.manifest.id, settings: model.manifest };
    }
  }

  /** The model, if it needs no download. */
  async find(id: string): Promise<LocalModel | undefined> {
    if (this.local.has(id) || !isModelId(id)) return this.local.get(id);
    const named = this.sources.get(id);
    const folder = named && "folder" in named ? named.folder : this.hostedFolder(id);
    const inPlace = folder?.protocol === "file:" ? await findHosted(folder) : undefined;
    const manifest =
      inPlace?.settings ?? parseManifest(await host.cache.get(folderOf(id) + MANIFEST));
    if (manifest?.id === id) this.local.set(id, { manifest, folder: inPlace?.folder });
    return this.local.get(id);
  }

  isFetching(id: string): boolean {
    return this.fetching.has(id);
  }

  /** Starts the model's download, unless it is under way. */
  fetch(id: string): Promise<LocalModel> {
    const key = `${id} ${this.sources.has(id) ? "as named" : this.hostedFolder(id)}`;
    let fetching = downloads.get(key);
    if (!fetching?.catalogs.size) {
      const controller = new AbortController();
      const catalogs = new Set<Catalog>();
      const model = this.download(id, controller.signal, catalogs).finally(() => {
        if (downloads.get(key)?.model === model) downloads.delete(key);
        for (const catalog of catalogs) catalog.stop(id);
      });
      downloads.set(key, (fetching = { model, controller, catalogs }));
    }
    fetching.catalogs.add(this);
    this.fetching.set(id, fetching);
    return fetching.model;
  }

  /** Resolves when the downloads now under way have ended, however they end. */
  async quiet(): Promise<void> {
    await Promise.allSettled([...this.fetching.values()].map(({ model }) => model));
  }

  /** Leaves a download. What has arrived is kept for the next. */
  stop(id: string): void {
    const fetching = this.fetching.get(id);
    if (!fetching) return;
    this.fetching.delete(id);
    fetching.catalogs.delete(this);
    if (fetching.catalogs.size === 0) fetching.controller.abort();
    this.report();
  }

  close(): void {
    for (const id of this.fetching.keys()) this.stop(id);
  }

  /** Fails with `model-damaged`, after which the model counts as not being in the cache. */
  async readPart({ manifest: { id }, folder }: LocalModel, part: Part): Promise<Bytes> {
    const url = folder && new URL(fileOf(part), folder);
    const bytes = await (url ? fetchIfPresent(url) : host.cache.get(folderOf(id) + fileOf(part)));
    if (await isIntact(part, bytes)) return bytes!;
    if (url) throw newError("model-corrupt", `${shown(url)} is missing or damaged.`);
    this.local.delete(id);
    await host.cache.delete(folderOf(id) + MANIFEST);
    throw newError("model-damaged", `The stored copy of ${nameOf(id)} is damaged.`);
  }

  async read(model: LocalModel, skipped?: "weights"): Promise<ByRole<Bytes>> {
    const files = {} as ByRole<Bytes>;
    for (const [role, listed] of Object.entries(model.manifest.files)) {
      const parts = role === skipped ? [] : listed;
      const file = (files[role] = new Uint8Array(sizeOf(parts)));
      await Promise.all(
        parts.map(async (part, index) =>
          file.set(await this.readPart(model, part), sizeOf(parts.slice(0, index))),
        ),
      );
    }
    return files;
  }

  /** Where the site would keep its own copy. A bundler leaves no folder to look in. */
  private hostedFolder(id: string): URL | undefined {
    const { assets, modelFolder } = this.options;
    if (modelFolder) return new URL(folderOf(id), platform.resolveAssets(modelFolder));
    return typeof assets === "string" ? new URL(`models/${folderOf(id)}`, assets) : undefined;
  }

  private async download(id: string, signal: AbortSignal, catalogs: Set<Catalog>) {
    const onProgress = (loaded: number, total = loaded) => {
      for (const catalog of catalogs) {
        catalog.failures.delete(id);
        catalog.fetching.get(id)!.progress = { model: nameOf(id), loaded, total };
        catalog.report(loaded === total);
      }
    };
    let note = "";
    try {
      const folder = isModelId(id) && !this.sources.has(id) ? this.hostedFolder(id) : undefined;
      const hosted = folder && (await findHosted(folder, signal));
      const source = hosted?.id === id ? hosted : (this.sources.get(id) ?? findPreset(id));
      if (!source) {
        const [, remote] = /^endpoint:(.*)/s.exec(id) ?? [];
        throw newError(
          "model-not-found",
          remote
            ? `The library was embedded with ${nameOf(remote)} at an endpoint. Name that model and its endpoint, or index the library with another model.`
            : `The library was embedded with ${id}, which is not here. Open it with that model or embedder, or name another.`,
        );
      }
      if (folder && !hosted && folder.protocol !== "file:") {
        note = ` There is no copy at ${shown(new URL(MANIFEST, folder))} either.`;
      }
      const manifest = await install(source, { signal, onProgress, assets: this.options.assets });
      for (const catalog of catalogs) {
        catalog.local.set(id, { manifest });
        catalog.failures.delete(id);
      }
      return { manifest };
    } catch (cause) {
      let error = toError(cause);
      if (error.code === "model-download-failed")
        error = newError(error.code, error.message + note);
      for (const catalog of catalogs) catalog.failures.set(id, error);
      throw error;
    }
  }

  private report(isUrgent = true): void {
    if (!isUrgent && Date.now() - this.reportedAt < REPORT_MILLISECONDS) return;
    this.reportedAt = Date.now();
    this.options.onDownload([...this.fetching.values()].find(({ progress }) => progress)?.progress);
  }
}
