import {
  ChevronsUpDown,
  Download,
  Eraser,
  NotebookPen,
  Pencil,
  Plus,
  RefreshCw,
  ScrollText,
  Settings2,
  Sparkles,
  Trash2,
  Upload,
  Wrench,
} from "lucide-preact";
import { openSample, SAMPLE_ID } from "../documents/adding.tsx";
import { DeletionDialog } from "../documents/document-dialogs.tsx";
import { editInstructions } from "../settings/instructions-dialog.tsx";
import { chatsQuoting } from "../state/chats.ts";
import type { LibraryRecord } from "../state/database.ts";
import {
  changeLibrary,
  createLibrary,
  currentLibrary,
  deleteLibrary,
  libraries,
  selectLibrary,
  session,
} from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { askForName, showDialog } from "../ui/dialog.tsx";
import { Menu, type MenuItem } from "../ui/menu.tsx";
import { report, toast } from "../ui/toasts.tsx";
import { pickFiles } from "../ui/transfer.ts";
import { showLibrarySettings } from "./library-settings.tsx";
import { showNotes } from "./notes-dialog.tsx";
import { exportLibrary, importZip } from "../documents/exports.tsx";
import { reread } from "../documents/outdated.tsx";
import { checkAndRepair } from "../documents/repair.tsx";

async function chooseImport(): Promise<void> {
  const [zip] = await pickFiles({ accept: ".zip,application/zip" });
  if (zip) await importZip(zip, zip.name).catch(report);
}

function confirmDeletion({ id, name }: LibraryRecord) {
  return showDialog(() => (
    <DeletionDialog
      title={`Delete “${name}”?`}
      label="Delete library"
      text="Its documents, index, notes, tables and chats are erased from this browser. This cannot be undone."
      quoting={chatsQuoting(id).filter((chat) => chat.library !== id)}
      run={(chats) => deleteLibrary(id, chats)}
    />
  ));
}

async function eraseReplaced(open: Session): Promise<void> {
  toast("Erasing the earlier versions of replaced documents…");
  await open.hold(() => open.library.compact());
  toast("The earlier versions are erased.");
}

/** A library that fails to open can still be renamed, repaired and deleted. */
function actionsFor(record: LibraryRecord, open: Session | undefined): (MenuItem | undefined)[] {
  const save = open && {
    label: "Export",
    icon: Download,
    run: () => exportLibrary(open, record.name),
  };
  if (record.published) return [save];
  const rename = () =>
    askForName({
      title: "Rename library",
      action: "Rename",
      initial: record.name,
      run: (name) => changeLibrary(record.id, { name }),
    });
  return [
    { label: "Rename", icon: Pencil, run: rename },
    open && { label: "Search model", icon: Settings2, run: () => showLibrarySettings(open) },
    open && { label: "Instructions", icon: ScrollText, run: () => editInstructions(open) },
    open && { label: "Contextual notes", icon: NotebookPen, run: () => showNotes(open) },
    open?.outdated.value
      ? { label: "Read documents again", icon: RefreshCw, run: () => reread(open) }
      : undefined,
    open?.status.value.stale
      ? { label: "Erase replaced versions", icon: Eraser, run: () => eraseReplaced(open) }
      : undefined,
    save,
    { label: "Check and repair", icon: Wrench, run: () => checkAndRepair(record.id) },
    { label: "Delete library", icon: Trash2, danger: true, run: () => confirmDeletion(record) },
  ];
}

export function LibraryMenu() {
  const current = currentLibrary.value;
  if (!current) return null;
  const create = () => askForName({ title: "New library", action: "Create", run: createLibrary });
  return (
    <Menu
      class="library-button"
      items={[
        ...libraries.value.map(({ id, name }) => ({
          label: name,
          checked: id === current.id,
          run: () => selectLibrary(id),
        })),
        "divider",
        { label: "New library", icon: Plus, run: create },
        { label: "Import a library", icon: Upload, run: chooseImport },
        !libraries.value.some(({ id }) => id === SAMPLE_ID) && {
          label: "Sample library",
          icon: Sparkles,
          run: openSample,
        },
        "divider",
        ...actionsFor(current, session.value),
      ]}
    >
      <span class="grow">
        <span class="eyebrow">{current.published ? "Read-only library" : "Library"}</span>{" "}
        <bdi class="clip">{current.name}</bdi>
      </span>
      <ChevronsUpDown />
    </Menu>
  );
}
