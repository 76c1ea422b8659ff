// Marks a result's words on the page that it leads to. They travel in the tab's own storage, so that
// no server or link learns what was searched for. The page's elements are left as they are.

const NAME = "citelet-search";
/** A judgement: more would be no help, and a very long page would stall. */
const MOST_MARKS = 500;
const STYLE = `::highlight(${NAME}){background:var(--citelet-page-mark,Mark);color:MarkText}`;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

const pageOf = ({ pathname }: { pathname: string }) =>
  pathname.replace(/(\/|\/index\.html|\.html)$/, "");

function mark(words: string[]): void {
  if (!globalThis.Highlight || words.length === 0) return;
  const whole = (word: string) => {
    const literal = word.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&");
    return UNSPACED.test(word) ? literal : `(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`;
  };
  const [pattern, marks] = [new RegExp(words.map(whole).join("|"), "giu"), new Highlight()];
  const content = document.querySelector("main, [role=main]") ?? document.body;
  const texts = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
  for (let text; marks.size < MOST_MARKS && (text = texts.nextNode());) {
    for (const { 0: found, index: startOffset } of text.nodeValue!.matchAll(pattern)) {
      const ends = { startContainer: text, endContainer: text };
      marks.add(new StaticRange({ ...ends, startOffset, endOffset: startOffset + found.length }));
    }
  }
  if (!CSS.highlights.has(NAME)) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    document.adoptedStyleSheets.push(sheet);
  }
  CSS.highlights.set(NAME, marks);
}

export function markWhereItLeads(result: HTMLAnchorElement): void {
  const words = [...new Set(Array.from(result.querySelectorAll("mark"), (one) => one.textContent))];
  if (pageOf(result) === pageOf(location)) return mark(words);
  try {
    sessionStorage.setItem(NAME, JSON.stringify([pageOf(result), words]));
  } catch {
    // The browser blocks storage.
  }
}

export function markOnArrival(): void {
  try {
    const [page, words] = JSON.parse(sessionStorage.getItem(NAME) ?? "[]");
    sessionStorage.removeItem(NAME);
    if (page === pageOf(location)) mark(words);
  } catch {
    // The same.
  }
}
