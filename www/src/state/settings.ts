import { computed, signal } from "@preact/signals";
import { browserModel } from "citelet";
import { database, onChangeElsewhere, tellOtherTabs, type Settings } from "./database.ts";

const DEFAULTS: Settings = {
  theme: "system",
  endpoint: undefined,
  previewPrompts: false,
  answers: {},
  ocrLanguage: "eng",
};

/** Beyond this, "Automatic" sends no document whole until the user has said so. */
export const MAX_AUTO_TOKENS = 30_000;
/** For an endpoint's first word, unless the user has set another time. */
export const WAIT_MILLISECONDS = 120_000;

export const assets = new URL("citelet/", document.baseURI);
export const settings = signal(DEFAULTS);

/** A key that is not remembered, with the one URL that it may go to. */
const passingKey = signal<{ url: string; apiKey?: string } | undefined>(undefined);

export const endpoint = computed(() => {
  const saved = settings.value.endpoint;
  return saved && saved.url === passingKey.value?.url ? { ...passingKey.value, ...saved } : saved;
});

/** Who writes the answers, if anyone does. The browser's own model has no address. */
export const writer = computed((): { name?: string; url?: URL } | undefined => {
  if (settings.value.usesBrowserModel) return { name: "this browser's model" };
  return endpoint.value && { name: endpoint.value.model, url: new URL(endpoint.value.url) };
});

/** The same, as the library takes it. */
export const reachWriter = async (signal: AbortSignal) =>
  settings.value.usesBrowserModel
    ? browserModel({ signal })
    : endpoint.value && { timeout: WAIT_MILLISECONDS, ...endpoint.value };

async function readSettings(): Promise<void> {
  settings.value = { ...DEFAULTS, ...(await (await database()).get("settings", "settings")) };
}

export function loadSettings(): Promise<void> {
  onChangeElsewhere("settings", readSettings);
  return readSettings();
}

export async function changeSettings(change: Partial<Settings>): Promise<void> {
  settings.value = { ...settings.value, ...change };
  // Onto what is stored, which another tab may have changed.
  const { store, done } = (await database()).transaction("settings", "readwrite");
  await store.put({ ...(await store.get("settings")), ...change }, "settings");
  await done;
  tellOtherTabs("settings");
}

export function setEndpoint(chosen: Settings["endpoint"], rememberKey = false): Promise<void> {
  passingKey.value = chosen && { url: chosen.url, apiKey: chosen.apiKey };
  const saved = chosen && { ...chosen };
  if (!rememberKey) delete saved?.apiKey;
  return changeSettings({ endpoint: saved, usesBrowserModel: undefined });
}

export const isLoopback = (url: URL) => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
