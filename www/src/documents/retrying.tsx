// Reading a file again: as it was, with a password, or with OCR.

import { OCR_LANGUAGES, type Failure } from "citelet";
import { useState } from "preact/hooks";
import { baseName, count } from "../format.ts";
import type { Incoming, Job, Reading } from "../state/intake.ts";
import type { Session } from "../state/session.ts";
import { changeSettings, settings } from "../state/settings.ts";
import { Note, SelectField, TextField } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { pickFiles } from "../ui/transfer.ts";
import { NameList } from "./adding.tsx";

export const needsPassword = (problem?: Failure) => problem?.code === "needs-password";
export const needsOcr = (problem?: Failure) => problem?.code === "no-text-layer";

/** The files with pages that only OCR can read, and whose bytes are at hand. */
export function scannedSources({ documents, intake }: Session): string[] {
  const jobs = intake.jobs.value;
  const listed = new Set(jobs.map(({ source }) => source));
  return [
    ...jobs.filter((job) => job.file && needsOcr(job.error)),
    ...documents.value.filter((d) => d.warnings.some(needsOcr) && !listed.has(d.source)),
  ].map(({ source }) => source);
}

/** The failed file, or the zip that it came in, else the stored original. */
async function fileOf(session: Session, path: string): Promise<Incoming> {
  const job = session.intake.jobs.value.find(({ source }) => source === path);
  if (job?.file) return job.file;
  // A failed file is not stored, so after a reload the user has to pick it again.
  const data = job ? (await pickFiles({}))[0] : await session.library.original(path);
  if (!data) throw new Error(`Choose ${baseName(path)} to read it again.`);
  const { tags, date } = session.bySource.value.get(path) ?? {};
  return { path, data, tags, date };
}

export async function readAgain(session: Session, sources: string[], reading?: Reading) {
  const { intake } = session;
  for (const source of sources) {
    const before = intake.jobs.value.find((job) => job.source === source)?.reading;
    const password = intake.passwords.get(source);
    void intake.add([await fileOf(session, source)], { password, ...before, ...reading });
  }
}

function OcrDialog({ session, sources }: { session: Session; sources: string[] }) {
  const [ocr, setOcr] = useState(settings.value.ocrLanguage);
  async function run() {
    await readAgain(session, sources, { ocr });
    await changeSettings({ ocrLanguage: ocr });
  }
  return (
    <Dialog
      title={`Read ${count(sources.length, "scanned file")}`}
      action={{ label: "Read with OCR", run }}
    >
      <p>
        Some pages are pictures of text, which cannot be searched until they are recognised. That
        happens on this device, and takes a few seconds a page.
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
  const run = () => readAgain(session, [job.source], isLocked ? { password } : undefined);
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
  return showDialog(() => <ProblemDialog session={session} job={job} />);
}
