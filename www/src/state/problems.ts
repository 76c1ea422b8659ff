// The stored list of the files that were given to a library and are not in it. All tabs share it,
// so each changes only the entries that it has dealt with.

import type { Failure } from "citelet";
import { database, newId, type Problem } from "./database.ts";
import { beginWork, isGoingOn } from "./tabs.ts";

/** Stored while a file is on its way, in case the page closes before it arrives. */
export const INTERRUPTED: Failure = {
  code: "interrupted",
  message: "The page was closed before this file was saved.",
};

export const isInterrupted = ({ error }: Problem) => error.code === INTERRUPTED.code;

export class Problems {
  readonly #owner = newId();
  readonly #working = beginWork(this.#owner);
  /** As this tab last stored or showed them. */
  #known = new Map<string, Problem>();

  constructor(private readonly library: string) {}

  /** `elsewhere` are still being read by other tabs, and so are no problems yet. */
  async read(): Promise<{ left: Problem[]; elsewhere: Problem[] }> {
    const all = (await (await database()).get("problems", this.library)) ?? [];
    const working = new Set<string | undefined>();
    for (const owner of new Set(all.filter(isInterrupted).map((problem) => problem.owner)))
      if (owner && (await isGoingOn(owner))) working.add(owner);
    const others = all.filter(({ owner }) => owner !== this.#owner);
    const isElsewhere = (problem: Problem) => isInterrupted(problem) && working.has(problem.owner);
    return {
      left: others.filter((one) => !isElsewhere(one)),
      elsewhere: others.filter(isElsewhere),
    };
  }

  /** From now on, the problem is removed if `write` is not given it. */
  adopt(problem: Problem): void {
    this.#known.set(problem.source, problem);
  }

  async write(problems: Problem[]): Promise<void> {
    const before = this.#known;
    const isNew = ({ source, error }: Problem) => before.get(source)?.error !== error;
    const fresh = problems.filter(isNew).map((problem) => ({ ...problem, owner: this.#owner }));
    const same = problems.flatMap((problem) => (isNew(problem) ? [] : before.get(problem.source)!));
    const now = (this.#known = new Map([...same, ...fresh].map((one) => [one.source, one])));
    if (fresh.length === 0 && now.size === before.size) return;

    await this.#working;
    const { store, done } = (await database()).transaction("problems", "readwrite");
    const stored = new Map((await store.get(this.library))?.map((one) => [one.source, one]));
    for (const [source, { owner }] of before)
      if (!now.has(source) && stored.get(source)?.owner === owner) stored.delete(source);
    for (const problem of fresh) stored.set(problem.source, problem);
    if (stored.size > 0) await store.put([...stored.values()], this.library);
    else await store.delete(this.library);
    await done;
  }

  async close(): Promise<void> {
    (await this.#working)();
  }
}
