// What a visitor can narrow a site's search by: its filters and its languages.

import type { Addition } from "../../engine/protocol.ts";
import type { DocumentInfo } from "../../types/documents.ts";
import type { Descriptor } from "../../stores/descriptor.ts";

/** No filter has an empty name, so this tag is no filter's. */
const tagOf = (language: string) => `:${language}`;
const primaryOf = (tag: string) => tag.split("-")[0]!;

export function filtersOf(documents: DocumentInfo[]): Descriptor["filters"] {
  const filters = new Map<string, string[]>();
  for (const tag of [...new Set(documents.flatMap(({ tags }) => tags))].sort()) {
    const [name, value] = [tag.slice(0, tag.indexOf(":")), tag.slice(tag.indexOf(":") + 1)];
    if (!name) continue;
    if (!filters.has(name)) filters.set(name, []);
    filters.get(name)!.push(value);
  }
  return Object.fromEntries(filters);
}

/**
 * Tags each page of a multilingual site with its language, and returns the languages. `en` and
 * `en-US` are one language, but `zh-CN` and `zh-TW` are two. A page with no `lang` is in all.
 */
export function tagLanguages(pages: Addition[]): string[] {
  const declared = [...new Set(pages.flatMap(({ language }) => language?.toLowerCase() ?? []))];
  const nameOf = (tag: string) => {
    const variants = declared.filter((other) => other.startsWith(`${primaryOf(tag)}-`));
    return variants.length > 1 ? tag : primaryOf(tag);
  };
  const languages = [...new Set(declared.map(nameOf))].sort();
  if (languages.length < 2) return [];
  for (const page of pages) {
    const own = page.language ? [nameOf(page.language.toLowerCase())] : languages;
    page.tags = [...(page.tags ?? []), ...own.map(tagOf)];
  }
  return languages;
}

/** Where the index's own note of a page's language tells the same, no tags need be downloaded. */
export function languageFilters(
  languages: string[],
  documents: DocumentInfo[],
): Descriptor["languages"] {
  const filterOf = (name: string) =>
    documents.every(({ language, tags }) => (language === name) === tags.includes(tagOf(name)))
      ? { language: name }
      : { tag: tagOf(name) };
  return Object.fromEntries(languages.map((name) => [name, filterOf(name)]));
}
