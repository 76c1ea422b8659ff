// Answers as Markdown, with their sources.

import type { Answer, Citation } from "citelet";
import { joined, placeLabel } from "../format.ts";
import { readExchanges } from "../state/chats.ts";
import type { Chat } from "../state/database.ts";
import { saveFile } from "../ui/transfer.ts";

/** Keeps a document's words literal in whatever shows the Markdown. */
const literal = (text: string) => text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>|]/g, "\\$&");

/** So that a viewer fetches no image and runs no HTML that a model wrote. Code is left alone. */
const inert = (markdown: string) =>
  markdown.replace(
    /(^```[^]*?^```$|`[^`\n]+`)|\\*(<(?=[a-z/!?])|(?<=!)\[(?!\d+\](?![(:])))/gim,
    (_, code?: string, start?: string) => code ?? `\\${start}`,
  );

function sourceLine(citation: Citation): string {
  const where = joined(literal(citation.source), literal(placeLabel(citation)), citation.date);
  return `- [${citation.id}] ${where}: “${literal(citation.support?.text ?? citation.text)}”`;
}

export function answerAsMarkdown(answer: Answer): string {
  const rows = answer.table?.rows ?? [];
  const cited = [answer, ...rows].flatMap(({ citations }) => citations);
  const citations = [...new Map(cited.toReversed().map((c) => [c.id, c])).values()];
  const rowLines = rows.map((row) => {
    const text = inert(row.text).replace(/\s+/g, " ").replaceAll("|", "\\|");
    return `| ${literal(row.source)} | ${text || row.state} |`;
  });
  const sections = [
    inert(answer.text),
    answer.status !== "complete" && `(This answer is ${answer.status}.)`,
    rows.length > 0 && ["| Document | Answer |", "|---|---|", ...rowLines].join("\n"),
    citations.length > 0 && "Sources:",
    citations
      .sort((a, b) => a.id - b.id)
      .map(sourceLine)
      .join("\n"),
  ];
  return sections.filter(Boolean).join("\n\n");
}

export async function exportChat(chat: Chat): Promise<void> {
  const sections = (await readExchanges(chat.id)).map(({ question, answer, error }) => {
    const body = answer ? answerAsMarkdown(answer) : literal(error?.message ?? "(No answer.)");
    return `## ${literal(question)}\n\n${body}\n`;
  });
  saveFile(`${chat.title.slice(0, 60)}.md`, [`# ${literal(chat.title)}\n`, ...sections].join("\n"));
}
