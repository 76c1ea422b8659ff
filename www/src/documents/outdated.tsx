// The offer to read again what an older version read, and the ways on for what could not be.

import type { RereadResult } from "citelet";
import { ScanText } from "lucide-preact";
import { useState } from "preact/hooks";
import { count, failureOf } from "../format.ts";
import { changeLibrary, libraries } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { Button, Note, TextField } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { announce, report, toast } from "../ui/toasts.tsx";
import { useAsync } from "../ui/use-async.ts";
import { NameList } from "./adding.tsx";
import { needsOcr, needsPassword, offerOcr } from "./retrying.tsx";

type Failed = RereadResult["failed"];

const sourcesOf = (failed: Failed) => failed.map(({ source }) => source);

/** Those that have not been read or removed since. */
async function stillFailed(session: Session): Promise<Failed> {
  const failed = session.rereading.failed.peek();
  const known = await session.lookUp(sourcesOf(failed));
  return failed.filter(({ source }) => known.get(source)?.outdated);
}

/** The offer returns only with further outdated documents, as after the next update. */
const putOff = ({ id, outdated }: Session) => changeLibrary(id, { putOff: outdated.peek() });

/** By default, all outdated documents. */
export async function reread(session: Session, sources?: string[]): Promise<void> {
  announce("Reading documents again.");
  try {
    const { updated, failed } = await session.rereading.run({ filter: { sources } });
    const kept = failed.length > 0 ? ` ${count(failed.length, "document")} could not be.` : "";
    toast(`${count(updated.length, "document was", "documents were")} read again.${kept}`);
    if (!sources) await putOff(session);
  } catch (error) {
    if (failureOf(error).code !== "closed") report(error);
  }
}

function KeptDialog({ session, kept, close }: { session: Session; kept: Failed; close(): void }) {
  const [password, setPassword] = useState("");
  // As they were, so that the dialog does not change under a password that is being tried.
  const [failed, setFailed] = useState(kept);
  const scans = sourcesOf(failed.filter(({ error }) => needsOcr(error)));
  const locked = sourcesOf(failed.filter(({ error }) => needsPassword(error)));
  const others = failed.filter(({ error }) => !needsOcr(error) && !needsPassword(error));
  async function run() {
    const { updated } = await session.rereading.run({ filter: { sources: locked }, password });
    const now = await stillFailed(session);
    setFailed(now);
    if (updated.length > 0) toast(`${count(updated.length, "document")} read again.`);
    const left = now.filter(({ source }) => locked.includes(source));
    if (left.length > 0) throw new Error(`${left[0]!.source}: ${left[0]!.error.message}`);
  }
  function readScans() {
    close();
    return offerOcr(session, scans);
  }
  return (
    <Dialog
      title="Not read again"
      action={locked.length > 0 ? { label: "Unlock", run } : undefined}
    >
      <p>These documents keep their earlier text, and can be searched as before.</p>
      {scans.length > 0 && (
        <Note>
          <p>OCR read these, so they need it again:</p>
          <NameList names={scans} />
          <Button small icon={ScanText} onClick={readScans}>
            Read with OCR
          </Button>
        </Note>
      )}
      {others.length > 0 && (
        <Note tone="warning">
          <NameList names={others.map(({ source, error }) => `${source}: ${error.message}`)} />
        </Note>
      )}
      {locked.length > 0 && (
        <>
          <Note>
            <p>These need their password:</p>
            <NameList names={locked} />
          </Note>
          <TextField
            label="Password"
            hint="It is tried on each of them, and is not saved."
            type="password"
            value={password}
            onChange={setPassword}
            required
          />
        </>
      )}
    </Dialog>
  );
}

/** The button goes with its note, so the focus must go somewhere. */
const leaving = (run: () => unknown) => (event: Event) => {
  const head = (event.currentTarget as HTMLElement).closest(".documents-head");
  head?.querySelector<HTMLElement>(".add-button")?.focus();
  return run();
};

export function OutdatedOffer({ session }: { session: Session }) {
  const { rereading } = session;
  const outdated = session.outdated.value;
  const inputs = [session, rereading.failed.value, session.revision.value];
  const { value: kept = [] } = useAsync(() => stillFailed(session), inputs);
  const putOffAt = libraries.value.find(({ id }) => id === session.id)?.putOff ?? 0;
  if (rereading.progress.value) return null;
  if (kept.length > 0) {
    const showWhy = () =>
      showDialog((close) => <KeptDialog session={session} kept={kept} close={close} />);
    return (
      <section class="offer" aria-label="Documents that were not read again">
        <p>{count(kept.length, "document keeps its", "documents keep their")} earlier text.</p>
        <div class="row">
          <Button small onClick={showWhy}>
            See why
          </Button>
          <Button kind="quiet" small onClick={leaving(() => (rereading.failed.value = []))}>
            Dismiss
          </Button>
        </div>
      </section>
    );
  }
  if (outdated <= putOffAt) return null;
  return (
    <section class="offer" aria-label="Documents that an older version read">
      <p>
        An older version read {count(outdated, "document")}. Reading{" "}
        {outdated === 1 ? "it" : "them"} again may correct some text and tables.
      </p>
      <div class="row">
        <Button small onClick={leaving(() => reread(session))}>
          Read again
        </Button>
        <Button kind="quiet" small onClick={leaving(() => putOff(session))}>
          Not now
        </Button>
      </div>
    </section>
  );
}
