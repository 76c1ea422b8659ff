// One call of `add`: it takes each input through the reader to the engine.

import type { Addition } from "../engine/protocol.ts";
import type { AddOutcome, Markup } from "../generated/core.ts";
import { checkDetails, markupOf } from "../options/library.ts";
import { unlessAborted } from "../runtime/abort.ts";
import { newError } from "../runtime/errors.ts";
import type {
  AddOptions,
  AddResult,
  FileInput,
  Input,
  RecordInput,
  Typed,
} from "../types/documents.ts";
import { Call } from "./call.ts";
import { bytesOf, liesIn, normalize, sha256, sourceOf } from "./inputs.ts";
import { asRereadFailure } from "./rereading.ts";

const contentOf = ({ id, text, title, url, date, tags, metadata }: Typed<RecordInput>) => {
  return { source: id, text, title, url, date, tags, metadata };
};

type Unchecked = Omit<Addition, "date" | "metadata"> & Pick<Typed<FileInput>, "date" | "metadata">;

const keyOf = (record: Typed<RecordInput>) => JSON.stringify([contentOf(record), markupOf(record)]);

export class AddCall extends Call<AddOptions> {
  private readonly hashes = new Map<string, string>();
  private readonly records = new Map<string, Typed<RecordInput>>();
  /** Those that were read to their end. */
  private readonly zips: string[] = [];
  /** The unchanged files that are read only because they are outdated. */
  private readonly outdated = new Set<string>();

  async run(given: Iterable<Input>): Promise<AddResult> {
    if (typeof given !== "object" || typeof given?.[Symbol.iterator] !== "function") {
      throw newError("invalid-input", "add takes a list of files or records.");
    }
    const inputs = Array.from(given, normalize);
    for (const input of inputs) this.report({ source: sourceOf(input), state: "queued" });
    await this.takeAll(inputs, (input) =>
      "path" in input ? this.inTurn(input.path, () => this.read(input)) : this.addRecord(input),
    );
    if (this.zips.length > 0) await this.removeFormerMembers();
    return this.finish();
  }

  private addRecord(record: Typed<RecordInput>) {
    const { id } = record;
    const markup = markupOf(record);
    const earlier = this.records.get(id);
    if (!earlier) this.records.set(id, record);
    // The engine finds twins within one commit, which a record that waits for a reader may miss.
    else if (markup || markupOf(earlier)) {
      if (keyOf(earlier) === keyOf(record)) return this.settle(id, { state: "unchanged" });
      const message = `An earlier input has the same path or id, "${id}".`;
      return this.fail(id, newError("duplicate-source", message));
    }
    if (markup) return this.inTurn(id, () => this.readRecord(record, markup));
    return this.saveChecked(
      record.prepared ?? { ...contentOf(record), addedBy: this.options.addedBy },
    );
  }

  private async readRecord(record: Typed<RecordInput>, markup: Markup): Promise<void> {
    const { text, ...details } = contentOf(record);
    const { embedLargeTables, reread, addedBy } = this.options;
    const document = await this.queue.reader.readMarkup(markup, text, this.signal);
    const original = new TextEncoder().encode(text);
    await this.saveChecked({
      ...details,
      markup,
      original,
      document,
      embedLargeTables,
      reread,
      addedBy,
    });
  }

  private async read(input: Typed<FileInput>): Promise<void> {
    const { path, date, tags, metadata } = input;
    const { password, ocr, embedLargeTables, reread, addedBy, signal } = this.options;
    // With these, the same bytes may give more than they did.
    const force = Boolean(ocr || embedLargeTables || this.options.force);
    const how = { force, ocr: Boolean(ocr), reread: Boolean(reread), embedLargeTables, addedBy };
    this.report({ source: path, state: "reading" });
    // The caller's function may never return, and other calls need the lane.
    const bytes = await unlessAborted(signal, bytesOf(input));
    const hash = await sha256(bytes);
    if (this.wasMet(path, hash)) return super.settle(path, { state: "unchanged" });
    if (!force && (await this.isStored(path, hash))) {
      if (metadata) return this.saveChecked({ source: path, hash, metadata });
      return super.settle(path, { state: "unchanged" });
    }

    let isZip = false;
    const meet = (source: string) => {
      if (source !== path && !isZip) this.report({ source: path, state: "unpacked" });
      isZip ||= source !== path;
    };
    const onPage = (done: number, total: number, source: string) => {
      meet(source);
      this.report({ source, state: "reading", done, total });
    };
    for await (const parsed of this.queue.reader.parse(path, bytes, {
      password,
      ocr,
      signal,
      onPage,
    })) {
      const source = parsed.path;
      meet(source);
      if ("error" in parsed) {
        this.fail(source, parsed.error);
        continue;
      }
      const { original, document } = parsed;
      const own = source === path ? hash : await sha256(original);
      this.report({ source, state: "indexing" });
      const details = { title: parsed.title, date: parsed.date ?? date, tags, metadata };
      await this.saveChecked({ source, hash: own, original, document, ...details, ...how });
    }
    if (isZip) this.zips.push(path);
  }

  /** A zip stands for its files, so one that it no longer has goes, as the text of an old version does. */
  private async removeFormerMembers(): Promise<void> {
    const engine = await this.queue.engine.remote();
    const { added, updated, unchanged, failed } = this.result;
    const present = new Set([...added, ...updated, ...unchanged]);
    const unread = new Set(failed.map(({ source }) => source));
    const adder = this.options.addedBy ?? "api";
    const former = (await engine.list({ folders: this.zips }))
      .filter(({ format, addedBy = adder }) => format !== "record" && addedBy === adder)
      .filter(({ source }) => !present.has(source))
      .map(({ source }) => source)
      .filter((source) => !liesIn(source, unread));
    if (former.length > 0) this.result.removed = await engine.remove(former);
  }

  private saveChecked({ title, url, date, tags, metadata, ...addition }: Unchecked) {
    try {
      const { metadata: typedMetadata, ...details } = checkDetails({
        title,
        url,
        date,
        tags,
        metadata,
      });
      const { chunking } = this.options;
      return this.save({ ...addition, ...(details as Partial<Addition>), typedMetadata, chunking });
    } catch (error) {
      return this.fail(addition.source, error);
    }
  }

  private wasMet(path: string, hash: string): boolean {
    const earlier = this.hashes.get(path);
    if (earlier && earlier !== hash)
      throw newError("duplicate-source", `Another file has the same path, "${path}".`);
    this.hashes.set(path, hash);
    return earlier === hash;
  }

  /** Saves parsing a file that the library has. */
  private async isStored(path: string, hash: string): Promise<boolean> {
    const engine = await this.queue.engine.remote();
    if ((await engine.hashOf(path)) !== hash) return false;
    const { chunking, reread } = this.options;
    const isCutOtherwise = chunking && chunking !== (await engine.chunkingOf(path));
    if (!isCutOtherwise && !(reread && (await engine.isOutdated(path)))) return true;
    this.outdated.add(path);
    return false;
  }

  /** The library has a file that cannot be read again, so adding it has not failed. */
  override settle(source: string, outcome: AddOutcome): void {
    if (outcome.state !== "failed") return super.settle(source, outcome);
    const { error } = outcome;
    const isKept =
      error.code === "needs-ocr" ||
      (this.outdated.has(source) && error.code !== "duplicate-source");
    if (!isKept) return super.settle(source, outcome);
    (this.result.kept ??= []).push({ source, error: asRereadFailure(error) });
    super.settle(source, { state: "unchanged" });
  }
}
