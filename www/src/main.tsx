import { effect } from "@preact/signals";
import { render } from "preact";
import { App, Failed } from "./app.tsx";
import { failureOf } from "./format.ts";
import { offlineState, startOffline } from "./offline/offline.ts";
import { followPublication } from "./offline/following.ts";
import { watchActivity } from "./state/activity.ts";
import { loadChats } from "./state/chats.ts";
import { dropInterruptedImports } from "./state/importing.ts";
import { libraries, loadLibraries } from "./state/libraries.ts";
import { loadSettings, settings } from "./state/settings.ts";
import { when } from "./state/when.ts";
import "./styles/index.css";
import { report } from "./ui/toasts.tsx";

async function start(root: Element): Promise<void> {
  // A button's work that fails is shown, so no handler needs a catch of its own.
  addEventListener("unhandledrejection", (event) => report(event.reason));
  effect(() => {
    document.documentElement.dataset.theme = settings.value.theme;
  });
  if (!isSecureContext) {
    const message = "Browsers let a page index files only over https, or on localhost.";
    return render(<Failed title="Citelet cannot start" message={message} />, root);
  }
  try {
    await Promise.all([loadSettings(), loadChats()]);
    render(<App />, root);
    watchActivity();
    await loadLibraries();
    await dropInterruptedImports().catch(report);
  } catch (error) {
    const message = `Citelet needs this site to be allowed to store data. ${failureOf(error).message}`;
    render(<Failed title="Citelet cannot start" message={message} />, root);
  }
  // Last, so that saving the app does not slow its first start.
  // Registering waits for any look for a new app, which a host may stall for good.
  await Promise.race([startOffline(), when(() => offlineState.value === "ready")]);
  const published = libraries.value.find((library) => library.published);
  if (published) followPublication(published);
}

void start(document.getElementById("app") ?? document.body);
