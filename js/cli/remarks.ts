// What a person or an agent is told beside hits and answers.

import type { Answer, Row } from "../types/answers.ts";
import type { SearchResult } from "../types/search.ts";

export const remarksOnSearch = ({ notices, corrections }: SearchResult) => [
  ...notices.map(({ message }) => message),
  ...corrections.map(({ typed, searched }) => `Searched for "${searched}" in place of "${typed}".`),
];

export const remarksOnAnswer = ({ text, status, error, checks, notices }: Answer) => [
  ...(status === "complete"
    ? []
    : [`The answer is incomplete. ${error?.message ?? "It was stopped."}`]),
  ...checks.map((check) => `Check “${text.slice(check.start, check.end)}”: ${check.message}`),
  ...notices.map(({ message }) => message),
];

export const describeRow = ({ source, state, text }: Row) =>
  `${source}: ${text.replace(/\s+/g, " ") || `(${state})`}`;
