import { Settings, TriangleAlert, WifiOff, X } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { ChatList } from "./chat/chat-list.tsx";
import { SAMPLE_ID } from "./documents/adding.tsx";
import { DocumentList } from "./documents/document-list.tsx";
import { WorkProgress } from "./documents/work-progress.tsx";
import { LibraryMenu } from "./library/library-menu.tsx";
import { applyUpdate, online, waitingUpdate } from "./offline/offline.ts";
import { showSettings } from "./settings/settings-dialog.tsx";
import { session } from "./state/libraries.ts";
import type { Session } from "./state/session.ts";
import { checkKept, isKept } from "./state/storage.ts";
import { drawerOpen } from "./state/view.ts";
import { Button, IconButton, Note, Segments } from "./ui/controls.tsx";

/** Settings has the details, and the means to ask again. */
function EvictionWarning({ open }: { open: Session }) {
  useEffect(() => void checkKept(), []);
  const { documents, readOnly } = open.status.value;
  if (isKept.value !== false || documents === 0 || readOnly || open.id === SAMPLE_ID) return null;
  return (
    <div class="work-list">
      <Button kind="quiet" small icon={TriangleAlert} onClick={showSettings}>
        The browser may erase this library
      </Button>
    </div>
  );
}

export function Sidebar({ isDrawer }: { isDrawer: boolean }) {
  const [tab, setTab] = useState<"documents" | "chats">("documents");
  const element = useRef<HTMLElement>(null);
  const open = session.value;
  const isShown = !isDrawer || drawerOpen.value;

  useEffect(() => {
    if (!isDrawer || !isShown) return undefined;
    element.current?.querySelector<HTMLElement>(".library-button")?.focus();
    return () => {
      if (document.activeElement?.closest(".panel")) return;
      document.getElementById("drawer-button")?.focus();
    };
  }, [isDrawer && isShown]);

  return (
    <nav
      ref={element}
      class={isDrawer ? "sidebar drawer" : "sidebar"}
      aria-label="Library"
      hidden={!isShown}
    >
      <div class="bar">
        <img src="icon.svg" alt="" width={26} height={26} />
        <span class="brand grow">Citelet</span>
        {!online.value && (
          <Button kind="quiet" small icon={WifiOff} onClick={showSettings}>
            Offline
          </Button>
        )}
        <IconButton icon={Settings} label="Settings" onClick={showSettings} />
        {isDrawer && (
          <IconButton
            icon={X}
            label="Close the library"
            onClick={() => (drawerOpen.value = false)}
          />
        )}
      </div>
      <div class="sidebar-head">
        <LibraryMenu />
        <Segments
          label="Show"
          value={tab}
          onChange={setTab}
          options={[
            ["documents", "Documents"],
            ["chats", "Chats"],
          ]}
        />
      </div>
      {open && (
        <div class="sidebar-body" key={open.id}>
          {tab === "documents" ? <DocumentList session={open} /> : <ChatList library={open.id} />}
          {isShown && <WorkProgress session={open} />}
          <EvictionWarning open={open} />
        </div>
      )}
      {waitingUpdate.value && (
        <div class="work-list">
          <Note>
            <p>A new version is ready. Updating reloads Citelet in every tab.</p>
            <Button small onClick={applyUpdate}>
              Update
            </Button>
          </Note>
        </div>
      )}
    </nav>
  );
}
