// Hits as a site shows them: by page, with a link and an excerpt for each section.

import type { Hit } from "../types/search.ts";
import type { SitePage, SiteSection } from "../types/site.ts";

const EXCERPT = 170;
const LEAD_IN = 40;
/** As in src/text/links.rs. */
const ADDRESS = / ?<(?:[a-zA-Z]+:\/\/|mailto:|tel:)[^\s<>]+>/g;

type Marked = Pick<Hit, "text" | "highlights">;
type Located = Pick<Hit, "url" | "anchor" | "headings" | "title">;

function headingOf({ headings, title }: Located): string | undefined {
  const heading = headings.at(-1);
  return heading === title && headings.length === 1 ? undefined : heading;
}

/** The `./` keeps any stored address a path below the root. */
const pageUrl = ({ url = "" }: Located, root: URL) => new URL(`./${url}`, root).href;

export function sectionUrl(hit: Located, root: URL): string {
  const { anchor } = hit;
  if (!anchor || !headingOf(hit)) return pageUrl(hit, root);
  // A text fragment is escaped already.
  return `${pageUrl(hit, root)}#${anchor.startsWith(":~:") ? anchor : encodeURIComponent(anchor)}`;
}

/** Links' addresses would fill the excerpt. One stays if it is why the page was found. */
function withoutAddresses(hit: Marked): Marked {
  let { highlights } = hit;
  let removed = 0;
  const text = hit.text.replace(ADDRESS, (address, at: number) => {
    const start = at - removed;
    if (highlights.some(([from]) => from >= start && from < start + address.length)) return address;
    const moved = (offset: number) => (offset > start ? offset - address.length : offset);
    highlights = highlights.map(([from, to]) => [moved(from), moved(to)]);
    removed += address.length;
    return "";
  });
  return { text, highlights };
}

/** Where the window with the most different matches begins. */
function bestStart({ text, highlights }: Marked): number {
  let [best, most] = [0, 0];
  for (const [from] of highlights) {
    const inside = highlights.filter(
      ([start, end]) => start >= from && end <= from + EXCERPT - LEAD_IN,
    );
    const words = new Set(inside.map(([start, end]) => text.slice(start, end).toLowerCase())).size;
    if (words > most) [best, most] = [from, words];
  }
  const earliest = Math.min(best - LEAD_IN, text.length - EXCERPT);
  if (earliest <= 0) return 0;
  const before = text.slice(earliest, best);
  const boundary = /[.!?]\s+|[。\n]/.exec(before) ?? /\s+/.exec(before);
  return boundary ? earliest + boundary.index + boundary[0].length : earliest;
}

function excerptOf(hit: Marked): Pick<SiteSection, "excerpt" | "highlights"> {
  const { text } = hit;
  const wholeCharacter = (at: number) => (/[\udc00-\udfff]/.test(text.charAt(at)) ? at + 1 : at);
  const start = wholeCharacter(bestStart(hit));
  const end = wholeCharacter(
    start + EXCERPT + Math.max(0, text.slice(start + EXCERPT, start + EXCERPT + 20).search(/\s|$/)),
  );
  const lead = start > 0 && !/[.!?]\s+$|[。\n]$/.test(text.slice(0, start)) ? "…" : "";
  const moved = (offset: number) => Math.min(offset, end) - start + lead.length;
  return {
    excerpt: lead + text.slice(start, end).replace(/\s/g, " ") + (end < text.length ? "…" : ""),
    highlights: hit.highlights
      .filter(([from]) => from >= start && from < end)
      .map(([from, to]) => [moved(from), moved(to)]),
  };
}

export function toPages(hits: Hit[], root: URL): SitePage[] {
  const pages = new Map<string, SitePage>();
  for (const hit of hits) {
    const { source, title, date, score } = hit;
    const page = pages.get(source) ?? {
      url: pageUrl(hit, root),
      source,
      title,
      date,
      score,
      sections: [],
    };
    pages.set(source, page);
    const [url, heading] = [sectionUrl(hit, root), headingOf(hit)];
    if (page.sections.some((known) => known.url === url && known.heading === heading)) continue;
    page.sections.push({
      url,
      heading,
      ...excerptOf(withoutAddresses(hit)),
    });
  }
  return [...pages.values()];
}
