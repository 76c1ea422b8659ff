// The types of the core's evaluator (src/eval).

import type { Turn } from "../types/search.ts";

export interface Question {
  id: string;
  text: string;
  history: Turn[];
  grades: Record<string, number>;
  answer?: string;
  span?: [number, number];
}

export interface StageReport {
  name: string;
  ndcg10: number;
  success5: number;
  recall10: number;
  recall: number;
  mrr10: number;
  answered?: number;
  milliseconds: number;
}

export type Verdicts = Record<"strong" | "weak" | "none", number>;

export interface Report {
  stages: StageReport[];
  answerable: Verdicts;
  unanswerable: Verdicts;
  run: [question: string, documents: string[]][];
}
