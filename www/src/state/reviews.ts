// Saved review tables.

import { signal } from "@preact/signals";
import type { Filter, Table } from "citelet";
import { database, newId, onChangeElsewhere, tellOtherTabs, type SavedReview } from "./database.ts";
import { showView } from "./view.ts";

/** Rises whenever the stored ones change. */
export const reviewsRevision = signal(0);
/** With none, the library's latest is shown. */
export const reviewId = signal<string | undefined>(undefined);

onChangeElsewhere("reviews", () => reviewsRevision.value++);

function changed(): void {
  reviewsRevision.value++;
  tellOtherTabs("reviews");
}

/** The latest first. */
export async function reviewsOf(library: string): Promise<SavedReview[]> {
  const own = await (await database()).getAllFromIndex("reviews", "library", library);
  return own.sort((a, b) => b.createdAt - a.createdAt);
}

export async function createReview(library: string, filter: Filter, columns: Table[]) {
  const review = { id: newId(), library, createdAt: Date.now(), filter, columns };
  await (await database()).put("reviews", review);
  reviewId.value = review.id;
  changed();
  showView("review");
  return review;
}

/** Onto what is stored, which another tab may have changed or deleted. */
export async function changeReview(id: string, change: (review: SavedReview) => void) {
  const { store, done } = (await database()).transaction("reviews", "readwrite");
  const review = await store.get(id);
  if (review) {
    change(review);
    await store.put(review);
  }
  await done;
  changed();
}

export async function deleteReviews(reviews: SavedReview[]): Promise<void> {
  for (const { id } of reviews) await (await database()).delete("reviews", id);
  changed();
}

/** A removed document's text must not stay behind in a table. */
export async function dropRows(library: string, sources: string[]): Promise<void> {
  const gone = new Set(sources);
  for (const { id } of await reviewsOf(library)) {
    await changeReview(id, ({ columns }) => {
      for (const column of columns)
        column.rows = column.rows.filter((row) => !gone.has(row.source));
    });
  }
}
