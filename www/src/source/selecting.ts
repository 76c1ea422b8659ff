// Selecting a document's text by keyboard. A browser does not start a selection in such text, and
// finds no next line among the loose pieces of a PDF's page.

/** Paragraphs and rows, or a page's pieces of text. */
const piecesIn = (box: Element) =>
  [...box.querySelectorAll("[data-start], .pdf-page span")].filter((one) =>
    one.textContent?.trim(),
  );

/** The last piece of the line that this one is in. */
function endOfLine(pieces: Element[], at: number): Element {
  const { top, height } = pieces[at]!.getBoundingClientRect();
  const isElsewhere = (one: Element) =>
    Math.abs(one.getBoundingClientRect().top - top) > height / 2;
  const next = pieces.findIndex((one, index) => index > at && isElsewhere(one));
  return pieces[(next < 0 ? pieces.length : next) - 1]!;
}

function extendTo(selection: Selection, piece: Element): void {
  selection.extend(piece, piece.childNodes.length);
  piece.scrollIntoView({ block: "nearest" });
}

/** At the current match if that is in view, else at the top. */
function start(box: Element, selection: Selection): void {
  const { top, bottom } = box.getBoundingClientRect();
  const match = box.querySelector("mark.current, .pdf-current")?.getBoundingClientRect();
  const line =
    match && match.top >= top && match.top < bottom ? match.top + match.height / 2 : top + 24;
  const pieces = piecesIn(box);
  const at = pieces.findIndex((one) => one.getBoundingClientRect().bottom > line);
  if (at < 0) return;
  selection.collapse(pieces[at]!, 0);
  extendTo(selection, endOfLine(pieces, at));
}

function step(box: Element, selection: Selection, isDown: boolean): void {
  const pieces = piecesIn(box);
  const isSelected = (piece: Element) => selection.containsNode(piece, true);
  const [first, last] = [pieces.findIndex(isSelected), pieces.findLastIndex(isSelected)];
  if (last < 0) return;
  const end = endOfLine(pieces, last);
  const above = pieces.findLast(
    (_, at) => at >= first && at < last && endOfLine(pieces, at) !== end,
  );
  if (isDown) extendTo(selection, endOfLine(pieces, Math.min(last + 1, pieces.length - 1)));
  else if (above) extendTo(selection, above);
}

/** Shift with the down and up arrows selects, and Enter then leads to what can be done with the text. */
export function selectByKeys(event: KeyboardEvent): void {
  const [box, selection] = [event.target, getSelection()];
  if (!(box instanceof Element) || !box.matches(".panel .panel-scroll") || !selection) return;
  const hasSelection = !selection.isCollapsed && box.contains(selection.anchorNode);
  if (event.key === "Enter" && hasSelection) {
    event.preventDefault();
    document.querySelector<HTMLElement>(".text-actions button")?.focus();
  } else if (event.shiftKey && ["ArrowDown", "ArrowUp"].includes(event.key)) {
    event.preventDefault();
    if (hasSelection) step(box, selection, event.key === "ArrowDown");
    else start(box, selection);
  }
}
