// Puts the element where `citelet site --inject` was told to, and again if a framework redraws that.

function placeOf(selector: string): Element | undefined {
  try {
    return document.querySelector(selector) ?? undefined;
  } catch {
    return undefined;
  }
}

export function mountIfAsked(): void {
  const selector = document.querySelector<HTMLElement>("script[data-citelet-into]")?.dataset
    .citeletInto;
  if (selector === undefined || document.querySelector("citelet-search")) return;
  const element = document.createElement("citelet-search");
  const mount = () => {
    const place = placeOf(selector) ?? document.body;
    if (element.parentNode === place) return;
    element.toggleAttribute("floating", place === document.body);
    place.append(element);
  };
  mount();
  new MutationObserver(mount).observe(document.body, { childList: true, subtree: true });
}
