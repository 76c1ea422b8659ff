/** Drops control characters, with which a document could otherwise drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "");
}

export function report(line: string): void {
  console.error(printable(line));
}
