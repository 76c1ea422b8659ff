// The options of `citelet/search`. Those of its `ask` go on to the library.

import type { SiteFilters, SiteSearchOptions } from "../types/site.ts";
import { boolean, checker, lenient, optionsOf, rule, whole } from "./check.ts";

const MAX_PAGES = 1000;
const flag = lenient(boolean);
/** Its keys are the site's own. One that no page has matches no page. */
const filters = rule("an object", (value) => typeof value === "object" && !Array.isArray(value));

export const checkFilters = checker<SiteFilters>(filters, "filters");
export const checkSiteSearch = optionsOf<SiteSearchOptions>({
  limit: whole(0, MAX_PAGES),
  filters,
  sort: rule('one key with "asc" or "desc"', (value) =>
    /^(asc|desc|)$/.test(Object.values(Object(value)).join()),
  ),
  prefix: flag,
  keywordOnly: flag,
  meta: flag,
});
