// Contextual notes: they send whole documents out, so their cost is shown first.

import type { NotesResult } from "citelet";
import { useEffect, useRef, useState } from "preact/hooks";
import { promptApprover } from "../chat/prompt-preview.tsx";
import { describeScope } from "../chat/scope.tsx";
import { Work } from "../documents/work-progress.tsx";
import { count, failureOf, number } from "../format.ts";
import { connectModel } from "../settings/connect.tsx";
import type { Session } from "../state/session.ts";
import { reachWriter, settings, writer } from "../state/settings.ts";
import { Button, Note } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { useAsync } from "../ui/use-async.ts";

function Writer({ session }: { session: Session }) {
  const filter = session.scope.value;
  const [progress, setProgress] = useState<{ done: number; total: number }>();
  const [result, setResult] = useState<Partial<NotesResult>>();
  const writing = useRef(new AbortController());
  useEffect(() => () => writing.current.abort(), []);
  const { value: estimate, error } = useAsync(
    async (signal) =>
      session.library.estimateNotes({ endpoint: (await reachWriter(signal))!, filter, signal }),
    [result],
  );

  async function write() {
    const { signal } = (writing.current = new AbortController());
    const approve = settings.value.previewPrompts ? promptApprover() : undefined;
    setProgress({ done: 0, total: estimate?.chunks ?? 0 });
    const options = { filter, signal, approve, onProgress: setProgress };
    const outcome = session.hold(async () =>
      session.library.writeNotes({ ...options, endpoint: (await reachWriter(signal))! }),
    );
    setResult(await outcome.catch((thrown) => ({ error: failureOf(thrown) })));
    setProgress(undefined);
  }

  if (progress) {
    const detail = `${number(progress.done)} of ${count(progress.total, "passage")}`;
    return (
      <Work
        title="Writing notes"
        detail={detail}
        {...progress}
        onCancel={() => writing.current.abort()}
      />
    );
  }
  const failure = result?.error ?? error;
  return (
    <>
      {!!result?.written && (
        <Note tone="good">{count(result.written, "note")} written and saved.</Note>
      )}
      {failure && <Note tone="error">{failure.message}</Note>}
      {estimate?.chunks === 0 && <p>Every passage in scope has its note.</p>}
      {!!estimate?.chunks && (
        <Note tone="warning">
          <p>
            This sends the whole text of {count(estimate.documents, "document")} to{" "}
            <b>{writer.value?.url?.host ?? writer.value?.name}</b>:{" "}
            {count(estimate.requests, "request")}, with up to {number(estimate.promptTokens)} tokens
            in and {number(estimate.answerTokens)} out.
          </p>
          <Button small onClick={write}>
            Send and write {count(estimate.chunks, "note")}
          </Button>
        </Note>
      )}
    </>
  );
}

function NotesDialog({ session }: { session: Session }) {
  return (
    <Dialog title="Contextual notes">
      <p>
        Your model writes a line for each passage that places it in its document, and the line is
        searched with the passage. Notes are saved as they come, so you can stop and go on later.
      </p>
      <p class="muted">Scope: {describeScope(session.scope.value, []) || "all documents"}.</p>
      {writer.value ? (
        <Writer session={session} />
      ) : (
        <Button onClick={connectModel}>Connect a model first</Button>
      )}
    </Dialog>
  );
}

export const showNotes = (session: Session) => showDialog(() => <NotesDialog session={session} />);
