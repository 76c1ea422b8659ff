import { PanelLeft, SquarePen } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { ChatMenu, showChat } from "./chat/chat-list.tsx";
import { ChatView } from "./chat/chat-view.tsx";
import { DropZone } from "./documents/drop-zone.tsx";
import { WorkProgress } from "./documents/work-progress.tsx";
import { failureOf } from "./format.ts";
import { TracePanel } from "./inspector/trace-panel.tsx";
import { RepairOffer } from "./documents/repair.tsx";
import { SearchView } from "./search/search-view.tsx";
import { Sidebar } from "./sidebar.tsx";
import { SourcePanel } from "./source/source-panel.tsx";
import { chatId, chats, exchanges } from "./state/chats.ts";
import { currentLibrary, openError, session } from "./state/libraries.ts";
import { closePanel, drawerOpen, isMedium, isNarrow, panel, showView, view } from "./state/view.ts";
import type { View } from "./state/view.ts";
import { ToolsMenu } from "./tools-menu.tsx";
import { Button, Empty, IconButton, Note, Segments, Spinner } from "./ui/controls.tsx";
import { Dialogs } from "./ui/dialog.tsx";
import { lazy } from "./ui/lazy.tsx";
import { Toasts } from "./ui/toasts.tsx";

declare global {
  interface Window {
    CloseWatcher?: new () => EventTarget & { destroy(): void };
  }
}

const VIEWS = {
  chat: ["Chat", ChatView],
  search: ["Search", SearchView],
  notes: ["Notes", lazy(async () => (await import("./notes/notes-view.tsx")).NotesView)],
  overview: [
    "Overview",
    lazy(async () => (await import("./overview/overview-view.tsx")).OverviewView),
  ],
  review: ["Review", lazy(async () => (await import("./review/review-view.tsx")).ReviewView)],
  compare: ["Changes", lazy(async () => (await import("./compare/compare-view.tsx")).CompareView)],
} as const;

export function Failed({
  title,
  message,
  children,
}: {
  title: string;
  message: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="scroll centred">
      <div class="column welcome">
        <h2>{title}</h2>
        <Note tone="error">
          <p>{message}</p>
          <div class="row">
            {children}
            <Button small onClick={() => location.reload()}>
              Reload
            </Button>
          </div>
        </Note>
      </div>
    </div>
  );
}

function closeTopmost(): void {
  if (drawerOpen.value) drawerOpen.value = false;
  else if (panel.value) closePanel();
}

function onKeyDown(event: KeyboardEvent): void {
  if (document.querySelector("dialog[open], .menu.placed")) return;
  if (event.key === "k" && (event.metaKey || event.ctrlKey)) {
    event.preventDefault();
    showView(view.value === "search" ? "chat" : "search");
    requestAnimationFrame(() => document.getElementById("question")?.focus());
  }
  if (event.key === "Escape") closeTopmost();
}

function TopBar({ hasDrawer }: { hasDrawer: boolean }) {
  const chat = view.value === "chat" && chats.value.find(({ id }) => id === chatId.value);
  const { documents, notes } = session.value?.status.value ?? {};
  // A tool has a tab while it is open, and where there is room, so have any notes.
  const tabs = new Set<View>(["chat", "search", view.value]);
  if (notes && !isNarrow.value) tabs.add("notes");
  const order = Object.keys(VIEWS) as View[];
  return (
    <div class="bar top-bar">
      <div class="row">
        {hasDrawer && (
          <IconButton
            id="drawer-button"
            icon={PanelLeft}
            label="Documents and chats"
            aria-expanded={drawerOpen.value}
            onClick={() => (drawerOpen.value = true)}
          />
        )}
        <h1 class={hasDrawer && !isNarrow.value ? "clip" : "visually-hidden"}>
          {currentLibrary.value?.name ?? "Citelet"}
        </h1>
      </div>
      <Segments
        label="View"
        value={view.value}
        onChange={showView}
        options={order.filter((name) => tabs.has(name)).map((name) => [name, VIEWS[name][0]])}
      />
      <div class="row tight end">
        {chat && <IconButton icon={SquarePen} label="New chat" onClick={() => showChat()} />}
        {chat && <ChatMenu chat={chat} label="Chat actions" />}
        {session.value && !!(documents || notes) && <ToolsMenu session={session.value} />}
      </div>
    </div>
  );
}

const panelKeys = new WeakMap<object, number>();
let nextPanelKey = 0;

/** Each opening starts afresh, at its own passage. */
function keyOf(opening: object): number {
  if (!panelKeys.has(opening)) panelKeys.set(opening, nextPanelKey++);
  return panelKeys.get(opening) ?? 0;
}

function sidePanel() {
  const shown = panel.value;
  if (shown?.kind === "source") return <SourcePanel key={keyOf(shown)} target={shown.target} />;
  // An answer that a failed attempt did not replace has a trace of its own.
  const both = exchanges.value.flatMap((one) => [
    one,
    { ...one, ...one.earlier, id: `${one.id} earlier` },
  ]);
  const exchange = shown && both.find(({ id }) => id === shown.exchange);
  if (!exchange || !session.value) return undefined;
  return <TracePanel key={exchange.id} session={session.value} exchange={exchange} />;
}

export function App() {
  const [crash] = useErrorBoundary();
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  // On a phone, the back gesture closes what covers the chat, instead of leaving the app.
  const hasCover = isNarrow.value && (drawerOpen.value || panel.value !== undefined);
  useEffect(() => {
    const watcher = hasCover && window.CloseWatcher ? new window.CloseWatcher() : undefined;
    watcher?.addEventListener("close", closeTopmost);
    return () => watcher?.destroy();
  }, [hasCover]);
  if (crash) return <Failed title="Something went wrong" message={failureOf(crash).message} />;

  const open = session.value;
  const side = sidePanel();
  const hasDrawer = isNarrow.value || (isMedium.value && side !== undefined);
  const isCovered = hasDrawer && drawerOpen.value;
  const [, Shown] = VIEWS[view.value];

  return (
    <div class="app">
      <Sidebar isDrawer={hasDrawer} />
      {isCovered && <div class="scrim" onClick={() => (drawerOpen.value = false)} />}
      <div class="workspace" inert={isCovered}>
        <main inert={isNarrow.value && side !== undefined}>
          <TopBar hasDrawer={hasDrawer} />
          {open && hasDrawer && !isCovered && <WorkProgress session={open} />}
          {open ? (
            <Shown key={open.id} session={open} />
          ) : openError.value ? (
            <Failed title="This library cannot be opened" message={openError.value.message}>
              <RepairOffer error={openError.value} />
            </Failed>
          ) : (
            <Empty icon={Spinner}>Opening…</Empty>
          )}
        </main>
        {side}
      </div>
      <DropZone session={open} />
      <Dialogs />
      <Toasts />
    </div>
  );
}
