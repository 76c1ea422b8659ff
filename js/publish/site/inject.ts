// Adds the widget's script to a built site's pages, so that no template needs to change.

import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { writeWhole } from "../output.ts";
import { INDEX_FOLDER } from "./pages.ts";

const OWN = /<script type="module" src="[^"]*" data-citelet-into="[^"]*"><\/script>/;
/** Minified pages may have no end of their head. */
const PLACE = /<\/head\s*>|<body[\s>]|$/i;

/** All but plain ASCII, so that it is right in any encoding. */
const escaped = (text: string) =>
  text.replace(/["&<>]|[^ -~]/gu, (sign) => `&#${sign.codePointAt(0)};`);

const scriptAddress = (base: string) => `${base.replace(/\/?$/, "/")}${INDEX_FOLDER}/widget.js`;

/** `into` is a CSS selector, or empty. A second run replaces what the first added. */
export function inject(site: string, paths: string[], into: string, base?: string): void {
  for (const path of paths) {
    // Read as bytes, so that all else stays as it is. UTF-16 has a zero in every tag.
    const [file, before] = [join(site, path), readFileSync(join(site, path), "latin1")];
    if (before.includes("<\0")) continue;
    const address = scriptAddress(base ?? (posix.relative(posix.dirname(`/${path}`), "/") || "."));
    const tag = `<script type="module" src="${escaped(address)}" data-citelet-into="${escaped(into)}"></script>`;
    const after = before.replace(OWN, "").replace(PLACE, (next) => tag + next);
    if (after !== before) writeWhole(file, Buffer.from(after, "latin1"));
  }
}
