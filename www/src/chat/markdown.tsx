// Markdown as Preact nodes. Nothing here makes HTML from a string, a live link or an image: what a
// model writes may have been dictated by a document, and a URL can carry private text away.

import { lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChildren } from "preact";

/** Draws a run of plain text, such as to put citations in it. `isCode` text is to stay literal. */
export type DrawText = (text: string, isCode: boolean) => ComponentChildren;

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: "\u00a0" };
const decode = (text: string) =>
  text.replace(/&(amp|lt|gt|quot|nbsp);/g, (entity, name: string) => ENTITIES[name] ?? entity);

/**
 * Signs that belong to figures and are no Markdown: a lone tilde, as in `3~5`; a star between two
 * operands, as in `$5*3` or `2**8`; and `>5` or `> 5%` at the start of a line.
 */
const FIGURE_SIGN =
  /(?<![~\\])~(?!~)|(?<=[\p{N}a-z)%])\*(?=[\p{N}a-z($€£])|(?<=\d)\*\*(?=\d)|(?<=^[-* ]{0,4})>(?==| ?[$€£]?\d)/gimu;
/** They go through the lexer as noncharacters, which no text has. */
const SIGNS = "~*>";
const FIRST_STAND_IN = 0xfdd0;
const hideSigns = (text: string) =>
  text.replace(FIGURE_SIGN, (signs) =>
    String.fromCharCode(FIRST_STAND_IN + SIGNS.indexOf(signs[0]!)).repeat(signs.length),
  );
const showSigns = (text: string) =>
  text.replace(/[\ufdd0-\ufdd2]/g, (standIn) => SIGNS[standIn.charCodeAt(0) - FIRST_STAND_IN]!);

function drawTable({ header, rows }: Tokens.Table, draw: DrawText) {
  const cells = (row: Tokens.TableCell[], Cell: "th" | "td") =>
    row.map(({ tokens, align }, index) => (
      <Cell key={index} style={{ textAlign: align }}>
        {drawAll(tokens, draw)}
      </Cell>
    ));
  return (
    <div class="table-scroll" tabIndex={0}>
      <table>
        <thead>
          <tr>{cells(header, "th")}</tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>{cells(row, "td")}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Items keep their numbers, which may be years or clauses. Only a run of `1.` is counted up. */
function ownNumber(item: string): number | undefined {
  const number = Number(/^\s*(\d+)[.)]/.exec(item)?.[1] ?? 1);
  return number === 1 ? undefined : number;
}

function drawToken(token: MarkedToken, draw: DrawText): ComponentChildren {
  const inner = () => drawAll(("tokens" in token && token.tokens) || [], draw);
  switch (token.type) {
    case "space":
      return null;
    case "paragraph":
      return <p dir="auto">{inner()}</p>;
    case "heading":
      return <h3 dir="auto">{inner()}</h3>;
    case "blockquote":
      return <blockquote>{inner()}</blockquote>;
    case "list": {
      const items = drawAll(token.items, draw);
      return token.ordered ? <ol start={token.start || 1}>{items}</ol> : <ul>{items}</ul>;
    }
    case "list_item":
      return (
        <li dir="auto" value={ownNumber(token.raw)}>
          {inner()}
        </li>
      );
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return drawTable(token, draw);
    case "code":
      return (
        <pre tabIndex={0}>
          <code>{draw(token.text, true)}</code>
        </pre>
      );
    case "codespan":
      return <code>{draw(token.text, true)}</code>;
    case "strong":
      return <strong>{inner()}</strong>;
    case "em":
      return <em>{inner()}</em>;
    case "del":
      return <del>{inner()}</del>;
    case "br":
      return <br />;
    case "hr":
      return <hr />;
    case "link":
      return token.raw.startsWith("[")
        ? [inner(), draw(` (${token.href})`, true)]
        : draw(token.raw, false);
    case "html":
      return /^<br\s*\/?>$/i.test(token.raw) ? <br /> : draw(token.raw, false);
    case "text":
      return token.tokens ? inner() : draw(decode(token.raw), false);
    case "escape":
      return token.text;
    default:
      return draw(token.raw, false);
  }
}

const drawAll = (tokens: Token[], draw: DrawText): ComponentChildren[] =>
  tokens.map((token) => drawToken(token as MarkedToken, draw));

export function drawMarkdown(text: string, draw: DrawText): ComponentChildren {
  try {
    const tokens = lexer(hideSigns(text), { gfm: true, breaks: true });
    return drawAll(tokens, (run, isCode) => draw(showSigns(run), isCode));
  } catch {
    // Nested too deeply for the lexer.
    return <p class="verbatim">{draw(text, false)}</p>;
  }
}
