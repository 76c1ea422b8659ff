// Markdown in which nothing that a document or a model wrote is live, whichever viewer shows it.
// Outside code fences no `<` or `[` is left that could open a tag, an image or a link.

/** Viewers also make links of bare addresses. */
const unlinked = (text: string) => text.replace(/\\*(:(?=\/\/)|@|(?<=www\\*)\.)/gi, "\\$1");

/** Keeps a document's words literal. */
export const literal = (text: string) =>
  unlinked(text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>|~&]/g, "\\$&"));

/** The same for quotations, which keep their lines and their citations. */
export const verbatim = (text: string) =>
  text
    .split("\n")
    .map((line) =>
      literal(line)
        .trim()
        .replace(/^[#+=-]|(?<=^\d+)[.)]/, "\\$&"),
    )
    .join("  \n")
    .replace(/\\\[(\d+)\\\](?![(:])/g, "[$1]");

/** A citation is left as it is, unless what follows would make a link or a definition of it. */
const OPENER = /\\*(<|\[(?!\d+(?:[,–-] ?\d+)*\](?![(:])))/g;
/** What could open a fence, or would drop a sign from a figure such as `3~5` or `5*3`. */
const SIGN = /~+|(?<=[\w)%])\*(?=[\w($])/g;

function prose(markdown: string): string {
  return markdown
    .split(/(`[^`\n]+`)/)
    .map((part, at) => {
      // Viewers differ on where code within a line ends, so it stays code only if it is harmless.
      if (at % 2 === 1) return /[<[@]|:\/\/|www\./i.test(part) ? literal(part) : part;
      return unlinked(part.replace(OPENER, "\\$1").replace(/\\*`/g, "\\`")).replace(SIGN, (signs) =>
        signs.replace(/./g, "\\$&"),
      );
    })
    .join("");
}

/** Fenced anew and set apart, so that every viewer ends the code where this does. */
function fenced(language: string, code: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `\n${fence}${/^[\w+-]*/.exec(language.trim())![0]}\n${code}${fence}\n`;
}

/** Keeps a model's emphasis, lists, tables and code. */
export function inert(markdown: string): string {
  const parts = markdown
    .replace(/\r\n?/g, "\n")
    .split(/^[ \t]*```+([^`\n]*)\n([^]*?)^[ \t]*```+[ \t]*$/m);
  return parts
    .map((part, at) =>
      at % 3 === 0 ? prose(part) : at % 3 === 1 ? fenced(part, parts[at + 1]!) : "",
    )
    .join("")
    .trim();
}
