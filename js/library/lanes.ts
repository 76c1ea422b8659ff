import { unlessAborted } from "../runtime/abort.ts";

/** Lets a few pieces of work run at once. The others wait their turn, in order. */
export class Lanes {
  private readonly waiting: (() => void)[] = [];

  /** Below zero, `free` counts those who wait. */
  constructor(private free: number) {}

  async run(work: () => Promise<void>, signal?: AbortSignal): Promise<void> {
    const turn =
      this.free-- > 0 ? Promise.resolve() : new Promise<void>((go) => this.waiting.push(go));
    try {
      await unlessAborted(signal, turn);
      await work();
    } finally {
      // Whoever gave up waiting passes the turn on when it comes.
      void turn.then(() => {
        this.free++;
        this.waiting.shift()?.();
      });
    }
  }
}
