// The language model that some browsers have built in, through the Prompt API.

import { newError, toFailure } from "../runtime/errors.ts";
import type { BrowserModelOptions, CustomGenerator, Message } from "../types/answers.ts";

export type BrowserModelState = "unavailable" | "downloadable" | "downloading" | "available";

interface Session {
  /** The second is its earlier name. */
  contextWindow?: number;
  inputQuota?: number;
  promptStreaming(input: string, options: { signal: AbortSignal }): ReadableStream<string>;
  destroy(): void;
}

interface PromptApi {
  availability(): Promise<BrowserModelState>;
  create(options: {
    initialPrompts?: Message[];
    monitor?(monitor: EventTarget): void;
    signal?: AbortSignal;
  }): Promise<Session>;
}

/** The API has no cap on an answer's length, and a small model may repeat itself without end. */
const CHARACTERS_A_TOKEN = 5;

const promptApi = () => (globalThis as { LanguageModel?: PromptApi }).LanguageModel;

/** Whether this browser has a model for this device. Nothing is downloaded to find out. */
export async function browserModelState(): Promise<BrowserModelState> {
  return (
    (await promptApi()
      ?.availability()
      .catch(() => undefined)) ?? "unavailable"
  );
}

function failureOf(error: unknown): Error {
  const { code, message } = toFailure(error);
  if (code === "cancelled") return newError(code, message);
  if ((Object(error) as Error).name === "QuotaExceededError")
    return newError("context-overflow", "The prompt exceeds the window of the browser's model.");
  return newError("generator-failed", `The browser's model failed: ${message}`);
}

/**
 * The browser's model, for use as an `endpoint`. If the browser has yet to download it, call this
 * from a click.
 */
export async function browserModel(options?: BrowserModelOptions): Promise<CustomGenerator> {
  const [api, { onProgress, signal } = {}] = [promptApi(), options ?? undefined];
  if (!api || (await browserModelState()) === "unavailable")
    throw newError("no-browser-model", "This browser has no language model for this device.");
  const monitor = (target: EventTarget) =>
    target.addEventListener("downloadprogress", (event) => {
      onProgress?.((event as ProgressEvent).loaded);
    });
  const probe = await api.create({ monitor, signal }).catch((error: unknown) => {
    throw failureOf(error);
  });
  const window = probe.contextWindow ?? probe.inputQuota;
  probe.destroy();

  return {
    contextLength: Number.isInteger(window) ? window : undefined,
    async *generate({ messages, maxAnswerTokens }, { signal: stop }) {
      let session;
      try {
        // A session keeps what it was told, and each prompt brings its own history.
        session = await api.create({ initialPrompts: messages.slice(0, -1), signal: stop });
        let room = maxAnswerTokens * CHARACTERS_A_TOKEN;
        for await (const piece of session.promptStreaming(messages.at(-1)!.content, {
          signal: stop,
        })) {
          yield piece;
          if ((room -= piece.length) < 0) break;
        }
        if (room >= 0) return;
      } catch (error) {
        throw failureOf(error);
      } finally {
        session?.destroy();
      }
      throw newError("length-limit", "The model reached its length limit before it finished.");
    },
  };
}
