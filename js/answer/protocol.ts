// What the page and the engine's worker say to each other about answers.

import type { Reach } from "../engine/protocol.ts";
import type {
  Answer,
  AskEvent,
  ConnectionReport,
  CustomGenerator,
  Endpoint,
  EndpointModel,
  NotesEstimate,
  NotesResult,
  Prompt,
} from "../types/answers.ts";
import type { Filter } from "../types/search.ts";

/** What the worker is told of a job: all of its `GenerationOptions` that is plain data. */
export interface Job {
  id: number;
  endpoint?: Endpoint;
  generator?: Omit<CustomGenerator, "generate">;
}

export type JobEvent = AskEvent | { type: "noted"; source: string; done: number; total: number };

/** The page's side. */
export interface JobHooks {
  jobEvent(id: number, event: JobEvent): void;
  approvePrompt(id: number, prompt: Prompt): Promise<boolean>;
  /** Resolves when the job is to stop, or is over. */
  whenStopped(id: number): Promise<void>;
  /** A job has one generation at a time. */
  startGeneration(id: number, prompt: Prompt): void;
  nextPiece(id: number): Promise<string | undefined>;
  endGeneration(id: number): void;
}

/** The worker's side. The last two need no open library. */
export interface Answering {
  ask(question: string, options: object, reach: Reach, job: Job): Promise<Answer>;
  estimateNotes(filter: Filter, job: Job): Promise<NotesEstimate>;
  writeNotes(filter: Filter, job: Job): Promise<NotesResult>;
  listModels(endpoint: Endpoint): Promise<EndpointModel[]>;
  testConnection(endpoint: Endpoint): Promise<ConnectionReport>;
}
