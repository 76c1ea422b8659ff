// Reading a file again: as it was, with a password, or with OCR.

import { OCR_LANGUAGES, type DocumentInfo, type Failure } from "citelet";
import { useState } from "preact/hooks";
import { baseName, count } from "../format.ts";
import type { Incoming, Job, Reading } from "../state/intake.ts";
import type { Session } from "../state/session.ts";
import { changeSettings, settings } from "../state/settings.ts";
import { when } from "../state/when.ts";
import { Note, SelectField, TextField } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { pickFiles } from "../ui/transfer.ts";
import { addFiles, isExport, NameList, offerImport } from "./adding.tsx";
import { fromPicker } from "./gather.ts";
import { useDocuments } from "./use-documents.ts";

/** Enough to word a button. */
const FILES_LOOKED_AT = 100;

export const needsPassword = (problem?: Failure) => problem?.code === "needs-password";
export const needsOcr = (problem?: Failure) =>
  ["no-text-layer", "needs-ocr"].includes(problem?.code ?? "");

/** Such as "2 scanned files". One that has text beside its pictures is no scan. */
export function useCountForOcr(session: Session, sources: string[]): string {
  const known = useDocuments(session, sources.slice(0, FILES_LOOKED_AT));
  const isScan = (info: DocumentInfo) => !info.needsOcr || info.warnings.some(needsOcr);
  const areScans = known && [...known.values()].every(isScan);
  return count(sources.length, areScans ? "scanned file" : "file");
}

/** The files with pages or pictures that only OCR can read, and whose bytes are at hand. */
export function scannedSources({ counts, intake }: Session): string[] {
  const jobs = intake.jobs.value;
  const listed = new Set(jobs.map(({ source }) => source));
  return [
    ...jobs.filter((job) => job.file && needsOcr(job.error)).map(({ source }) => source),
    ...counts.value.needsOcr.filter((source) => !listed.has(source)),
  ];
}

/** The failed file, or the zip that it came in, else the stored original. */
async function fileOf(session: Session, path: string): Promise<Incoming> {
  const job = session.intake.jobs.value.find(({ source }) => source === path);
  if (job?.file) return job.file;
  const missing = new Error(`Choose ${baseName(path)} to read it again.`);
  if (!job) {
    const data = await session.library.original(path);
    if (!data) throw missing;
    return { path, data, date: (await session.lookUp([path])).get(path)?.date };
  }
  // A failed file is not stored, so after a reload the user has to pick it again.
  const [picked] = await fromPicker(await pickFiles({}));
  if (!picked) throw missing;
  return picked.path === baseName(path) ? { ...picked, path } : picked;
}

/** Resolves once the files are on their way. `done` follows when they have been read. */
export async function readAgain(session: Session, sources: string[], given?: Reading) {
  const { intake } = session;
  const adding = [];
  let isOtherFile = false;
  for (const source of sources) {
    const before = intake.jobs.value.find((job) => job.source === source)?.reading;
    const reading = { password: intake.passwords.get(source), ...before, ...given };
    const file = await fileOf(session, source);
    isOtherFile ||= file.path !== source;
    adding.push(
      file.path === source ? intake.add([file], reading) : addFiles(session, [file], reading),
    );
  }
  return { done: Promise.all(adding), isOtherFile };
}

function OcrDialog({ session, sources }: { session: Session; sources: string[] }) {
  const [ocr, setOcr] = useState(settings.value.ocrLanguage);
  async function run() {
    await readAgain(session, sources, { ocr });
    await changeSettings({ ocrLanguage: ocr });
  }
  return (
    <Dialog
      title={`Read ${useCountForOcr(session, sources)}`}
      action={{ label: "Read with OCR", run }}
    >
      <p>
        Text in scans and pictures cannot be searched until it is recognised. That happens on this
        device, and takes a few seconds for each page or picture.
      </p>
      <NameList names={sources} />
      <SelectField
        label="Language of the text"
        value={ocr}
        onChange={setOcr}
        options={OCR_LANGUAGES.map(({ code, name }) => [code, name])}
      />
    </Dialog>
  );
}

export const offerOcr = (session: Session, sources: string[]) =>
  showDialog(() => <OcrDialog session={session} sources={sources} />);

function ProblemDialog({ session, job }: { session: Session; job: Job }) {
  const [password, setPassword] = useState("");
  const isLocked = needsPassword(job.error);
  const label = !job.file ? "Choose the file again" : isLocked ? "Unlock" : "Try again";
  async function run() {
    const { done, isOtherFile } = await readAgain(
      session,
      [job.source],
      isLocked ? { password } : undefined,
    );
    // Another file has a row of its own, which tells how it fared.
    if (!isLocked || isOtherFile) return;
    // Its first page shows that the password is right.
    const now = () => session.intake.jobs.value.find(({ source }) => source === job.source);
    await Promise.race([done, when(() => !now() || !!now()?.total)]);
    if (needsPassword(now()?.error)) throw new Error(now()?.error?.message);
  }
  return (
    <Dialog title={baseName(job.source)} action={{ label, run }}>
      <Note tone="warning">{job.error?.message}</Note>
      {!job.file && (
        <p class="muted">
          Citelet has no copy of this file, so you will be asked for it. If it came in a zip, unpack
          that first.
        </p>
      )}
      {isLocked && (
        <TextField
          label="Password"
          hint="The password is not saved. The document's text is stored on this device without one."
          type="password"
          value={password}
          onChange={setPassword}
          required
          autofocus
        />
      )}
    </Dialog>
  );
}

export function showProblem(session: Session, job: Job) {
  if (needsOcr(job.error)) return offerOcr(session, [job.source]);
  if (isExport(job.error) && job.file) return offerImport(session, job.file);
  return showDialog(() => <ProblemDialog session={session} job={job} />);
}
