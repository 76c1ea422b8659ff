// Moving things in and out of the page: files and the clipboard.

import { toast } from "./toasts.tsx";

export function saveFile(name: string, content: BlobPart): void {
  // Never the file's own type: an HTML original opened from a blob URL would run as this origin.
  const url = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  const download = name.replace(/[\p{Cc}\p{Cf}<>:"/\\|?*]+/gu, " ").trim();
  Object.assign(document.createElement("a"), { href: url, download }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

export function pickFiles(
  options: Partial<Pick<HTMLInputElement, "accept" | "multiple" | "webkitdirectory">>,
): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", ...options });
  input.hidden = true;
  // Safari fires no event on an input that is outside the document.
  document.body.append(input);
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => {
      resolve([...(input.files ?? [])]);
      input.remove();
    };
    input.click();
  });
}

export async function copyText(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied.");
  } catch {
    toast("The browser did not allow copying.", true);
  }
}
