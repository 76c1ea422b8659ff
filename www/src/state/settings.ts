import { computed, signal } from "@preact/signals";
import { database, onChangeElsewhere, tellOtherTabs, type Settings } from "./database.ts";

const DEFAULTS: Settings = {
  theme: "system",
  endpoint: undefined,
  previewPrompts: false,
  answers: {},
  ocrLanguage: "eng",
};

export const assets = new URL("citelet/", document.baseURI);
export const settings = signal(DEFAULTS);

/** A key that is not remembered, with the one URL that it may go to. */
const passingKey = signal<{ url: string; apiKey?: string } | undefined>(undefined);

export const endpoint = computed(() => {
  const saved = settings.value.endpoint;
  return saved && saved.url === passingKey.value?.url ? { ...passingKey.value, ...saved } : saved;
});

async function readSettings(): Promise<void> {
  settings.value = { ...DEFAULTS, ...(await (await database()).get("settings", "settings")) };
}

export function loadSettings(): Promise<void> {
  onChangeElsewhere("settings", readSettings);
  return readSettings();
}

export async function changeSettings(change: Partial<Settings>): Promise<void> {
  settings.value = { ...settings.value, ...change };
  await (await database()).put("settings", settings.peek(), "settings");
  tellOtherTabs("settings");
}

export function setEndpoint(chosen: Settings["endpoint"], rememberKey = false): Promise<void> {
  passingKey.value = chosen && { url: chosen.url, apiKey: chosen.apiKey };
  const saved = chosen && { ...chosen };
  if (!rememberKey) delete saved?.apiKey;
  return changeSettings({ endpoint: saved });
}

export const isLoopback = (url: URL) => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
