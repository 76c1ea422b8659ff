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
    // React would throw Docusaurus's page away on meeting an element of ours while it hydrates.
    if (element.parentNode === place || document.documentElement.dataset.hasHydrated === "false")
      return;
    element.toggleAttribute("floating", place === document.body);
    place.append(element);
  };
  mount();
  new MutationObserver(mount).observe(document.documentElement, {
    childList: true,
    subtree: true,
    attributeFilter: ["data-has-hydrated"],
  });
}
