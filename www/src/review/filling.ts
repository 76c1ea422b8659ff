// Fills one review table at a time. It goes on while another view is shown.

import { signal } from "@preact/signals";
import type { Failure, Row } from "citelet";
import { promptApprover } from "../chat/prompt-preview.tsx";
import { failureOf } from "../format.ts";
import type { SavedReview } from "../state/database.ts";
import { changeReview } from "../state/reviews.ts";
import type { Session } from "../state/session.ts";
import { reachWriter, settings } from "../state/settings.ts";
import { beginWork, isGoingOn } from "../state/tabs.ts";
import { announce, report, toast } from "../ui/toasts.tsx";

const CHECKPOINT_MILLISECONDS = 300;

export const filling = signal<{ id: string; controller: AbortController } | undefined>(undefined);
export const fillFailure = signal<(Failure & { id: string }) | undefined>(undefined);

export function optionsFor({ filter, columns }: SavedReview) {
  const { budget, instructions, mode, rerank } = settings.value.answers;
  return { filter, resume: { columns }, budget, instructions, mode, rerank };
}

/** Only into the columns that are still there, and only for the documents that are. */
async function saveCells(session: Session, id: string, cells: { question: string; row: Row }[]) {
  const sources = cells.map(({ row }) => row.source);
  const there = new Set(await session.library.paths({ filter: { sources } }));
  await changeReview(id, ({ columns }) => {
    for (const column of columns) {
      const own = cells.filter(
        ({ question, row }) => question === column.question && there.has(row.source),
      );
      const rows = [...column.rows, ...own.map(({ row }) => row)];
      column.rows = [...new Map(rows.map((row) => [row.source, row])).values()];
    }
  });
}

async function stream(session: Session, review: SavedReview, signal: AbortSignal) {
  const unsaved: { question: string; row: Row }[] = [];
  const save = async () => unsaved.length > 0 && saveCells(session, review.id, unsaved.splice(0));
  // Cells are paid for, so they outlive a closed tab.
  const timer = setInterval(() => save().catch(report), CHECKPOINT_MILLISECONDS);
  try {
    const events = session.library.review(
      review.columns.map(({ question }) => question),
      {
        ...optionsFor(review),
        signal,
        endpoint: await reachWriter(signal),
        approve: settings.value.previewPrompts ? promptApprover() : undefined,
      },
    );
    let failure: Failure | undefined;
    for await (const event of events) {
      if (event.type === "cell") unsaved.push(event);
      else failure = event.review.error;
    }
    return failure;
  } finally {
    clearInterval(timer);
    await save();
  }
}

export async function fill(session: Session, review: SavedReview): Promise<void> {
  const { id } = review;
  if (filling.value) return toast("Wait for the table that is being filled, or stop it.");
  const controller = new AbortController();
  [filling.value, fillFailure.value] = [{ id, controller }, undefined];
  if (await isGoingOn(id)) {
    filling.value = undefined;
    return toast("This table is being filled in another tab.");
  }
  const endWork = await beginWork(id);
  const failure = await session
    .hold(() => stream(session, review, controller.signal))
    .catch(failureOf);
  endWork();
  [filling.value, fillFailure.value] = [undefined, failure && { ...failure, id }];
  announce(
    failure || controller.signal.aborted ? "The table was not finished." : "The table is filled.",
  );
}
