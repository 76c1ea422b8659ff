import type { Failure, Place } from "citelet";

export const number = (value: number) => value.toLocaleString("en");

export const count = (value: number, noun: string, plural = `${noun}s`) =>
  `${number(value)} ${value === 1 ? noun : plural}`;

export function size(bytes: number): string {
  const units = ["bytes", "kB", "MB", "GB", "TB"];
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  const value = bytes / 1000 ** power;
  return `${value.toFixed(power > 0 && value < 10 ? 1 : 0)} ${units[power]}`;
}

export function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}

export function timeLeft(seconds: number): string {
  if (seconds < 55) return `${Math.max(1, Math.ceil(seconds / 5)) * 5} s left`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min left`;
  return `${(seconds / 3600).toFixed(1)} h left`;
}

export const day = (time: number) =>
  new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });

export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
/** A site's page goes by its title: its file is often just index.html. */
export const nameOf = ({ source, title, url }: { source: string; title: string; url?: string }) =>
  title && (url || /(^|\/)index\.x?html?$/i.test(source)) ? title : baseName(source);

export function languageName(code: string): string | undefined {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code);
  } catch {
    return undefined;
  }
}

export const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

const span = (noun: string, [first, last]: [number, number]) =>
  first === last ? `${noun} ${first}` : `${noun}s ${first}–${last}`;

export function placeLabel(place: Place): string {
  const parts = [
    place.chapter,
    place.page && `page ${place.page}`,
    place.slide && `slide ${place.slide}`,
    place.sheet,
    place.rows && span("row", place.rows),
    place.lines && !place.rows && span("line", place.lines),
  ];
  return parts.filter(Boolean).join(", ");
}

export const joined = (...parts: (string | false | 0 | undefined)[]) =>
  parts.filter(Boolean).join(" · ");

export function failureOf(error: unknown): Failure {
  const { code, message, name } = Object(error) as Record<string, unknown>;
  if (name === "AbortError") return { code: "cancelled", message: "Cancelled." };
  if (name === "QuotaExceededError") {
    return { code: "quota", message: "The browser's storage for this site is full." };
  }
  return {
    code: typeof code === "string" ? code : "internal",
    message: typeof message === "string" ? message : String(error),
  };
}

export const costLabel = ({ requests, tokens }: { requests: number; tokens: number }) =>
  `${count(requests, "request")}, about ${number(tokens)} tokens`;

export const correctionLabel = ({ typed, searched }: { typed: string; searched: string }) =>
  `searched “${searched}” for “${typed}”`;
