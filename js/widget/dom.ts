type Child = Node | string | false | undefined;

/** Strings become text nodes, so nothing from a page or a model is ever parsed as HTML. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

export function button(part: string, text: string, onClick: () => void): HTMLButtonElement {
  const element = h("button", { type: "button", part }, text);
  element.addEventListener("click", onClick);
  return element;
}

/** `text`, with each range replaced by what `render` makes of it. Ranges must be in order. */
export function withRanges(
  text: string,
  ranges: [number, number][],
  render: (piece: string, index: number) => Child,
): Child[] {
  let at = 0;
  const pieces = ranges.flatMap(([start, end], index) => [
    text.slice(at, start),
    render(text.slice(start, (at = end)), index),
  ]);
  return [...pieces, text.slice(at)];
}
