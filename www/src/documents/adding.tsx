// The ways in for a file, and the question that a known name raises.

import { useState } from "preact/hooks";
import { count } from "../format.ts";
import { sha256 } from "../hash.ts";
import type { Incoming } from "../state/intake.ts";
import { createLibrary, libraries, selectLibrary } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { askToKeep } from "../state/storage.ts";
import { Button, Field, TextField } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { announce, toast } from "../ui/toasts.tsx";
import { pickFiles } from "../ui/transfer.ts";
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

export async function addFiles(session: Session, files: Incoming[]): Promise<void> {
  if (session.status.value.readOnly) return toast("This library is read-only.", true);
  if (files.length === 0) return;
  const known = session.bySource.value;
  const archives = new Set(
    [...known.keys()].flatMap((path) => /^.*?\.zip(?=\/)/i.exec(path) ?? []),
  );
  const pending = session.intake.jobs.value.filter((job) => job.state !== "failed");
  const existing = new Set([...known.keys(), ...archives, ...pending.map((job) => job.source)]);

  const accepted = new Map<string, Incoming>();
  const isTaken = (path: string) => existing.has(path) || accepted.has(path);
  const keepBoth = (file: Incoming) => {
    const path = freePath(file.path, isTaken);
    accepted.set(path, { ...file, path });
  };
  const clashes = new Map<string, Incoming>();
  let unchanged = 0;
  for (const file of files) {
    const document = known.get(file.path);
    if (document && (await hasContent(file.data, document))) unchanged++;
    else if (existing.has(file.path) && !clashes.has(file.path)) clashes.set(file.path, file);
    else keepBoth(file);
  }
  if (unchanged > 0) toast(`${count(unchanged, "file is", "files are")} already in the library.`);

  const choice = clashes.size > 0 ? await askAboutClash([...clashes.keys()]) : undefined;
  for (const [path, file] of clashes) {
    if (choice === "keep") keepBoth(file);
    if (choice === "replace") accepted.set(path, { ...file, tags: known.get(path)?.tags });
  }
  if (accepted.size === 0) return;

  if (session.id !== SAMPLE_ID) void askToKeep();
  announce(`Adding ${count(accepted.size, "file")}.`);
  const saved = await session.intake.add([...accepted.values()]);
  const failed = session.intake.jobs.value.filter((job) => job.error && accepted.has(job.source));
  const outcome = `${count(saved.length, "file")} added.`;
  if (failed.length === 0) announce(outcome);
  else toast(`${outcome} ${count(failed.length, "file needs", "files need")} your attention.`);
}

export async function chooseFiles(session: Session, folder = false): Promise<void> {
  // No `accept`: a file goes by its content, and one that cannot be read gets advice.
  await addFiles(session, fromPicker(await pickFiles({ multiple: true, webkitdirectory: folder })));
}

function PasteDialog({ session }: { session: Session }) {
  const [title, setTitle] = useState("");
  const [text, setText] = useState("");
  function run() {
    if (!text.trim()) throw new Error("There is no text to add.");
    const name = title.replace(/[/\\]/g, "-").trim().normalize("NFC");
    const path = freePath(`${name || "Pasted text"}.txt`, (p) => session.bySource.value.has(p));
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
  await addFiles(
    session,
    files.filter(({ path }) => !session.bySource.value.has(path)),
  );
}
