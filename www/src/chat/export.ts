// Answers as Markdown, with their sources.

import type { Answer, Citation } from "citelet";
import { joined, placeLabel } from "../format.ts";
import { readExchanges } from "../state/chats.ts";
import type { Chat } from "../state/database.ts";
import { saveFile } from "../ui/transfer.ts";
import { inert, literal, verbatim } from "./inert.ts";

function sourceLine(citation: Citation): string {
  const where = joined(
    literal(citation.source),
    literal(placeLabel(citation)),
    literal(citation.date ?? ""),
  );
  return `- [${citation.id}] ${where}: “${literal(citation.support?.text ?? citation.text)}”`;
}

export function answerAsMarkdown(answer: Answer): string {
  const rows = answer.table?.rows ?? [];
  const cited = [answer, ...rows].flatMap(({ citations }) => citations);
  const citations = [...new Map(cited.toReversed().map((c) => [c.id, c])).values()];
  const rowLines = rows.map((row) => {
    const text = inert(row.text.replace(/\s+/g, " ")).replaceAll("|", "\\|");
    return `| ${literal(row.source)} | ${text || row.state} |`;
  });
  const sections = [
    answer.strategy === "quotations" ? verbatim(answer.text) : inert(answer.text),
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
  const sections = (await readExchanges(chat.id)).map((exchange) => {
    const { question, earlier, answer, streamed, error } = exchange;
    const parts = [
      `## ${literal(question)}`,
      earlier?.answer && answerAsMarkdown(earlier.answer),
      streamed && inert(streamed.text),
      answer
        ? answerAsMarkdown(answer)
        : literal(error?.message ?? (streamed ? "(Unfinished.)" : "(No answer.)")),
    ];
    return `${parts.filter(Boolean).join("\n\n")}\n`;
  });
  saveFile(`${chat.title.slice(0, 60)}.md`, [`# ${literal(chat.title)}\n`, ...sections].join("\n"));
}
