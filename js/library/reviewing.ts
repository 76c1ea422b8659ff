// A review is one job of the engine for each of its questions, in turn.

import type { EngineClient } from "../engine/client.ts";
import type { Reach } from "../engine/protocol.ts";
import { checkQuestions, checkReview } from "../options/library.ts";
import { toFailure } from "../runtime/errors.ts";
import type { Cost, Review, ReviewEvent, ReviewOptions } from "../types/study.ts";
import { answerEvents } from "./events.ts";
import { startJob } from "./jobs.ts";

function prepare(questions: readonly string[], options: ReviewOptions | undefined) {
  const { endpoint, approve, signal, resume, ...settings } = checkReview(options);
  const columns = checkQuestions(questions).map(
    (question) =>
      resume?.columns.find((one) => one.question === question) ?? { question, rows: [] },
  );
  return { columns, settings, generation: { endpoint, approve, signal } };
}

export async function* reviewEvents(
  engine: EngineClient,
  reach: () => Reach,
  questions: readonly string[],
  options?: ReviewOptions,
): AsyncGenerator<ReviewEvent, undefined> {
  const { columns, settings, generation } = prepare(questions, options);
  const review: Review = { columns, status: "complete" };
  for (const [at, resume] of columns.entries()) {
    const { question } = resume;
    const events = answerEvents(generation, async (job) =>
      (await engine.remote()).fillColumn(question, { ...settings, resume }, reach(), job),
    );
    try {
      for await (const event of events) {
        if (event.type === "row") yield { type: "cell", question, row: event.row };
        if (event.type !== "done") continue;
        const { table = resume, status, error } = event.answer;
        columns[at] = table;
        if (status !== "complete") Object.assign(review, { status, error });
      }
    } catch (error) {
      if (at === 0) throw error;
      Object.assign(review, { status: "incomplete", error: toFailure(error) });
      break;
    }
    // What cut this column short would do the same to the next.
    const isCutShort = columns[at]!.rows.some(({ state }) => state === "pending");
    if (isCutShort || ["stopped", "refused"].includes(review.status)) break;
  }
  yield { type: "done", review };
}

export async function estimateReview(
  engine: EngineClient,
  questions: readonly string[],
  options?: ReviewOptions,
): Promise<Cost> {
  const { columns, settings } = prepare(questions, options);
  const [remote, cost] = [await engine.remote(), { documents: 0, requests: 0, tokens: 0 }];
  for (const resume of columns) {
    const own = await startJob({}, undefined, (job) =>
      remote.estimateColumn(resume.question, { ...settings, resume }, job),
    ).result;
    cost.documents = Math.max(cost.documents, own.documents);
    cost.requests += own.requests;
    cost.tokens += own.tokens;
  }
  return cost;
}
