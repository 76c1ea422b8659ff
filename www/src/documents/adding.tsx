// The ways in for a file, and the question that a known name raises.

import { useState } from "preact/hooks";
import { count } from "../format.ts";
import { sha256 } from "../hash.ts";
import type { Incoming, Reading } from "../state/intake.ts";
import { createLibrary, libraries, selectLibrary } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { askToKeep } from "../state/storage.ts";
import { inTurn } from "../state/tabs.ts";
import { Button, Field, TextField } from "../ui/controls.tsx";
import { confirmAction, Dialog, showDialog } from "../ui/dialog.tsx";
import { announce, toast } from "../ui/toasts.tsx";
import { pickFiles } from "../ui/transfer.ts";
import { importZip } from "./exports.tsx";
import { fromPicker } from "./gather.ts";

export const SAMPLE_ID = "sample";

/** `report.pdf`, else `report (2).pdf`, and so on. */
function freePath(path: string, isTaken: (path: string) => boolean): string {
  let free = path;
  for (let n = 2; isTaken(free); n++) free = path.replace(/(\.[^./]+)?$/, ` (${n})$1`);
  return free;
}

async function hasContent(data: Blob, known: { bytes: number; hash: string }): Promise<boolean> {
  if (data.size !== known.bytes) return false;
  // A file that cannot be read counts as changed, and gets its error when it is added.
  return (await data.arrayBuffer().then(sha256, () => undefined)) === known.hash;
}

function askAboutClash(paths: string[]) {
  const isOne = paths.length === 1;
  return showDialog<"replace" | "keep">((close) => (
    <Dialog
      title={isOne ? "Replace this document?" : `Replace ${count(paths.length, "document")}?`}
      extra={<Button onClick={() => close("keep")}>Keep both</Button>}
      action={{ label: "Replace", run: () => close("replace") }}
    >
      <p>The library already has {isOne ? "a file of this name" : "files of these names"}.</p>
      <NameList names={paths} />
    </Dialog>
  ));
}

export function NameList({ names }: { names: string[] }) {
  const shown = names.slice(0, 6);
  return (
    <ul class="name-list">
      {shown.map((name, index) => (
        <li key={index}>
          <bdi>{name}</bdi>
        </li>
      ))}
      {names.length > shown.length && <li class="muted">and {names.length - shown.length} more</li>}
    </ul>
  );
}

/** In the library or on their way there, from this tab or another. A zip's is taken by its files. */
async function takenPaths(session: Session): Promise<Set<string>> {
  // In this order, so that a file which is saved meanwhile is in one of the lists.
  const own = session.intake.jobs.value.filter((job) => job.state !== "failed");
  const elsewhere = await session.intake.elsewhere();
  const known = await session.library.paths();
  const zips = known.flatMap((path) => /^.*?\.zip(?=\/)/i.exec(path) ?? []);
  return new Set([...known, ...zips, ...elsewhere, ...own.map((job) => job.source)]);
}

/** Leaves out what the library has and would read no better, and asks about the names it knows. */
async function choose(session: Session, files: Incoming[], reading?: Reading) {
  const taken = await takenPaths(session);
  const [clashes, fresh] = [new Map<string, Incoming>(), [] as Incoming[]];
  const again: Incoming[] = [];
  const known = await session.lookUp(
    files.map(({ path }) => path).filter((path) => taken.has(path)),
  );
  for (const file of files) {
    const document = known.get(file.path);
    if (document && (await hasContent(file.data, document))) {
      if (document.outdated || reading?.ocr) again.push(file);
      continue;
    }
    if (taken.has(file.path) && !clashes.has(file.path)) clashes.set(file.path, file);
    else fresh.push(file);
  }
  const unchanged = files.length - fresh.length - clashes.size - again.length;
  if (unchanged > 0) toast(`${count(unchanged, "file is", "files are")} already in the library.`);
  const choice = clashes.size > 0 ? await askAboutClash([...clashes.keys()]) : undefined;
  return {
    replacing: choice === "replace" ? [...again, ...clashes.values()] : again,
    beside: choice === "keep" ? [...fresh, ...clashes.values()] : fresh,
  };
}

export const isExport = (error?: { code: string }) => error?.code === "exported-library";

export function offerImport(session: Session, { path, data }: Incoming) {
  return confirmAction(
    "Import this library?",
    `“${path}” is a library that Citelet exported. Importing makes a new library of it.`,
    {
      label: "Import",
      async run() {
        session.intake.cancel([path]);
        await importZip(data, path);
      },
    },
  );
}

export async function addFiles(
  session: Session,
  files: Incoming[],
  reading?: Reading,
): Promise<void> {
  if (session.status.value.readOnly) return toast("This library is read-only.", true);
  if (files.length === 0) return;
  const { replacing, beside } = await session.hold(() => choose(session, files, reading));
  if (replacing.length + beside.length === 0) return;

  // Names are given only now, since another tab may have taken some while the dialog was open.
  const accepted = new Map(replacing.map((file) => [file.path, file]));
  const { adding } = await inTurn(`naming ${session.id}`, async () => {
    const taken = await takenPaths(session);
    for (const file of beside) {
      const path = freePath(file.path, (other) => taken.has(other) || accepted.has(other));
      accepted.set(path, { ...file, path });
    }
    const adding = session.intake.add([...accepted.values()], reading);
    await session.intake.stored();
    return { adding };
  });
  if (session.id !== SAMPLE_ID) void askToKeep();
  announce(`Adding ${count(accepted.size, "file")}.`);
  const outcome = `${count((await adding).length, "file")} added.`;
  const failed = session.intake.jobs.value.filter((job) => job.error && accepted.has(job.source));
  const [first] = failed;
  if (!first) announce(outcome);
  else if (accepted.size === 1 && isExport(first.error)) await offerImport(session, first.file!);
  else toast(`${outcome} ${count(failed.length, "file needs", "files need")} your attention.`);
}

export async function chooseFiles(session: Session, folder = false): Promise<void> {
  // No `accept`: a file goes by its content, and one that cannot be read gets advice.
  const picked = await pickFiles({ multiple: true, webkitdirectory: folder });
  await addFiles(session, await fromPicker(picked));
}

function PasteDialog({ session }: { session: Session }) {
  const [title, setTitle] = useState("");
  const [text, setText] = useState("");
  async function run() {
    if (!text.trim()) throw new Error("There is no text to add.");
    const name = title.replace(/[/\\]/g, "-").trim().normalize("NFC");
    const taken = await takenPaths(session);
    const path = freePath(`${name || "Pasted text"}.txt`, (other) => taken.has(other));
    void addFiles(session, [{ path, data: new Blob([text]) }]);
  }
  return (
    <Dialog title="Paste text" wide action={{ label: "Add", run }}>
      <TextField
        label="Title"
        value={title}
        onChange={setTitle}
        placeholder="Pasted text"
        autofocus
      />
      <Field label="Text">
        {(control) => (
          <textarea
            {...control}
            rows={12}
            required
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        )}
      </Field>
    </Dialog>
  );
}

export const pasteText = (session: Session) => showDialog(() => <PasteDialog session={session} />);

async function fetchSample(name: string): Promise<Response> {
  const response = await fetch(`sample/${name}`).catch(() => undefined);
  if (!response?.ok) throw new Error("The sample library could not be downloaded.");
  return response;
}

export async function openSample(): Promise<void> {
  const names: string[] = await (await fetchSample("index.json")).json();
  const files = await Promise.all(
    names.map(async (path) => ({ path, data: await (await fetchSample(`${path}.bin`)).blob() })),
  );
  const session = libraries.value.some(({ id }) => id === SAMPLE_ID)
    ? await selectLibrary(SAMPLE_ID)
    : await createLibrary("Sample: space exploration", SAMPLE_ID);
  if (!session) return;
  const known = await session.lookUp(names);
  await addFiles(
    session,
    files.filter(({ path }) => !known.has(path)),
  );
}
