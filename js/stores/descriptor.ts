export const DESCRIPTOR = "site.json";

/** What a site's build tells its visitors. Scripts of any version rely on `assets`. */
export interface Descriptor {
  /** The folder of the code that reads this index. */
  assets: string;
  filters: Record<string, string[]>;
  /** How to narrow a search to each language. Empty if there is only one. */
  languages: Record<string, { language?: string; tag?: string }>;
  hasMeta: boolean;
  hasWordVectors?: boolean;
  /** For each sort key, the file that has the pages' places. */
  sorts?: Record<string, string>;
  modelBytes?: number;
}
