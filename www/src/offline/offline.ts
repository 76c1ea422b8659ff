// The page's side of the service worker: installing, updating, and what is saved.

import { signal } from "@preact/signals";
import { cacheKey, cacheName, type OfflineFile, type WorkerRequest } from "./protocol.ts";

export const online = signal(navigator.onLine);
export const offlineState = signal<"saving" | "ready" | "failed" | "unsupported">("saving");
/** A new version that is wholly downloaded, and waits for the user. */
export const waitingUpdate = signal<ServiceWorker | undefined>(undefined);
export const installPrompt = signal<(Event & { prompt(): Promise<unknown> }) | undefined>(
  undefined,
);

export const scope = new URL("./", document.baseURI).href;

function watch(registration: ServiceWorkerRegistration, worker: ServiceWorker | null): void {
  if (!worker) return;
  const check = () => {
    const isUpdate = registration.active !== null && registration.active !== worker;
    if (worker.state === "installed" && isUpdate) waitingUpdate.value = worker;
    if (worker.state === "redundant" && !registration.active) offlineState.value = "failed";
  };
  worker.addEventListener("statechange", check);
  check();
}

export async function startOffline(): Promise<void> {
  for (const type of ["online", "offline"]) {
    addEventListener(type, () => (online.value = navigator.onLine));
  }
  addEventListener("beforeinstallprompt", (event) => {
    installPrompt.value = event as typeof installPrompt.value;
  });
  if (!("serviceWorker" in navigator)) {
    offlineState.value = "unsupported";
    return;
  }
  const workers = navigator.serviceWorker;
  let controlled = workers.controller !== null;
  workers.addEventListener("controllerchange", () => {
    // Every tab moves to a new version at once, or it would load new files into old code.
    if (controlled || waitingUpdate.value) location.reload();
    controlled = true;
    offlineState.value = "ready";
  });
  if (controlled) offlineState.value = "ready";
  try {
    const registration = await workers.register(`${scope}sw.js`);
    if (registration.active?.state === "activated") offlineState.value = "ready";
    registration.addEventListener("updatefound", () =>
      watch(registration, registration.installing),
    );
    watch(registration, registration.installing ?? registration.waiting);
    // An installed app may stay open for weeks.
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden && online.value) registration.update().catch(() => {});
    });
  } catch {
    if (!controlled) offlineState.value = "failed";
  }
}

export function applyUpdate(): void {
  waitingUpdate.value?.postMessage({ type: "activate" } satisfies WorkerRequest);
}

/** The files of this version that are not on the device. */
export async function missingFiles(): Promise<OfflineFile[]> {
  const { active } = await navigator.serviceWorker.ready;
  const { port1, port2 } = new MessageChannel();
  const files = await new Promise<OfflineFile[]>((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    active?.postMessage({ type: "list" } satisfies WorkerRequest, [port2]);
  });
  const cache = await caches.open(cacheName(scope, "files"));
  const saved = new Set((await cache.keys()).map(({ url }) => url));
  return files.filter((file) => !saved.has(cacheKey(scope, file)));
}

/** The service worker keeps what passes through it. */
export async function saveFiles(files: OfflineFile[]): Promise<void> {
  try {
    for (const { path } of files) await (await fetch(scope + path)).arrayBuffer();
  } catch {
    throw new Error("The files could not be downloaded. Check your connection, and try again.");
  }
}
