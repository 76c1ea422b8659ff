import type { Answer, AskEvent, GenerationOptions } from "../types/answers.ts";
import { startJob } from "./jobs.ts";
import type { Job } from "../engine/protocol.ts";

/** The events of a job that ends in an answer. It starts with the loop, and stops if that is left. */
export async function* answerEvents(
  options: GenerationOptions,
  work: (job: Job) => Promise<Answer>,
): AsyncGenerator<AskEvent, undefined> {
  const queue: AskEvent[] = [];
  let isOver = false;
  let wake = () => {};
  const { result, stop } = startJob(
    options,
    (event) => {
      queue.push(event as AskEvent);
      wake();
    },
    work,
  );
  function end(): void {
    isOver = true;
    wake();
  }
  result.then(end, end);
  try {
    while (!isOver || queue.length > 0) {
      if (queue.length > 0) yield* queue.splice(0);
      else await new Promise<void>((resolve) => (wake = resolve));
    }
    yield { type: "done", answer: await result };
  } finally {
    stop();
  }
}
