// `citelet/export`: notes, chats and reviews as files. The writers of Office files load on first use.

import type { ChatTurn, Note } from "../types/notes.ts";
import { sectionOf } from "./sections.ts";

export { answerToMarkdown, toMarkdown } from "./markdown.ts";
export { reviewToCsv, reviewToXlsx } from "./review.ts";

/** Notes, or the turns of a chat, as a Word document in which each citation is a footnote. */
export async function toDocx(title: string, items: readonly (Note | ChatTurn)[]): Promise<Blob> {
  return (await import("./docx.ts")).writeDocx(title, items.map(sectionOf));
}
