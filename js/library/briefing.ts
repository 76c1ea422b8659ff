// A briefing, an FAQ or a timeline: written by a model, and saved as a note.

import type { Engine } from "../engine/worker.ts";
import { checkBrief, checkBriefKind } from "../options/library.ts";
import type { Remote } from "../runtime/rpc.ts";
import type { BriefEvent, BriefKind, BriefOptions, Cost } from "../types/study.ts";
import { answerEvents } from "./events.ts";
import { startJob } from "./jobs.ts";
import type { Notebook } from "./notebook.ts";
import type { Reach } from "../engine/protocol.ts";

const TITLES = { briefing: "Briefing", faq: "FAQ", timeline: "Timeline" };

export async function* briefEvents(
  engine: Remote<Engine>,
  reach: Reach,
  notebook: Notebook,
  kind: BriefKind,
  options: BriefOptions,
): AsyncGenerator<BriefEvent, undefined> {
  const { endpoint, approve, signal, ...settings } = checkBrief(options);
  const title = TITLES[checkBriefKind(kind)];
  const events = answerEvents({ endpoint, approve, signal }, (job) =>
    engine.writeBrief(kind, settings, reach, job),
  );
  for await (const event of events) {
    if (event.type !== "done" || !event.answer.found || !event.answer.text) {
      yield event;
      continue;
    }
    // What was cut short is paid for too.
    const { answer } = event;
    const note = await notebook.add({
      title: answer.status === "complete" ? title : `${title} (unfinished)`,
      answer,
      model: "generate" in endpoint ? undefined : endpoint.model,
    });
    yield { ...event, note };
  }
}

export async function estimateBrief(engine: Remote<Engine>, options: BriefOptions): Promise<Cost> {
  const { filter, ...generation } = checkBrief(options);
  const { documents, requests, tokens } = await startJob(generation, undefined, (job) =>
    engine.estimateBrief({ filter }, job),
  ).result;
  return { documents, requests, tokens };
}
