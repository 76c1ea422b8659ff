import { describePlace } from "../library/places.ts";
import type { ChatTurn, Note, SavedAnswer } from "../types/notes.ts";
import { inert, literal, verbatim } from "./inert.ts";
import { bodyOf, evidenceOf, sectionOf, type Body } from "./sections.ts";

const paragraphs = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join("\n\n");

function write(body: Body): string {
  const { cited, isMarkdown, remark, rows } = body;
  const all = [cited, ...rows].flatMap(({ citations }) => citations);
  const sources = [...new Map(all.toReversed().map((one) => [one.id, one])).values()]
    .sort((a, b) => a.id - b.id)
    .map((one) => `- [${one.id}] ${literal(describePlace(one, true) + evidenceOf(body, one))}`);
  const rowLines = rows.map((row) => {
    const text = inert(row.text.replace(/\s+/g, " ")).replaceAll("|", "\\|");
    return `| ${literal(row.source)} | ${text || row.state} |`;
  });
  return paragraphs(
    (isMarkdown ? inert : verbatim)(cited.text),
    remark && literal(remark),
    rows.length > 0 && ["| Document | Answer |", "|---|---|", ...rowLines].join("\n"),
    sources.length > 0 && "Sources:",
    sources.join("\n"),
  );
}

/** One answer with its sources. */
export const answerToMarkdown = (answer: SavedAnswer): string => write(bodyOf(answer));

/** Notes, or the turns of a chat, each with its sources. No link, image or HTML in it is live. */
export function toMarkdown(title: string, items: readonly (Note | ChatTurn)[]): string {
  const sections = items
    .map(sectionOf)
    .map(({ heading, body, comment }) =>
      paragraphs(`## ${literal(heading)}`, body && write(body), comment && verbatim(comment)),
    );
  return `${paragraphs(`# ${literal(title)}`, ...sections)}\n`;
}
