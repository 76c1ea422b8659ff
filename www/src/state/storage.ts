// Whether the browser has promised not to evict this site's data.

import { signal } from "@preact/signals";

/** `undefined` until the browser has said. */
export const isKept = signal<boolean | undefined>(undefined);

export async function checkKept(): Promise<void> {
  isKept.value = (await navigator.storage?.persisted?.().catch(() => false)) ?? false;
}

/** Firefox asks the user; other browsers decide in silence. */
export async function askToKeep(): Promise<void> {
  isKept.value = (await navigator.storage?.persist?.().catch(() => false)) ?? false;
}
