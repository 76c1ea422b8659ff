// The library that tests/fixtures/first-reader/make.js wrote, and what each document needs.

import { readFileSync } from "node:fs";

export const EXPORT = readFileSync(new URL("../fixtures/first-reader/export.zip", import.meta.url));
export const PASSWORD = "sesame";

export const PLAIN = [
  "blank-page.pdf",
  "bundle.zip/inner.txt",
  "notes.md",
  "ocr-blank.pdf",
  "unread-scan.pdf",
];
export const NEEDY = {
  "locked.eml": "needs-password",
  "locked.pdf": "needs-password",
  "mixed.pdf": "needs-ocr",
  "scan.eml": "needs-ocr",
  "scan.pdf": "needs-ocr",
};
