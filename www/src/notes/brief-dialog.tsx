// A briefing, an FAQ or a timeline. It sends whole documents out, so its cost is shown first.

import type { BriefKind, Failure, Source } from "citelet";
import { useEffect, useRef, useState } from "preact/hooks";
import { DraftMarkdown } from "../chat/cited-text.tsx";
import { promptApprover } from "../chat/prompt-preview.tsx";
import { describeScope } from "../chat/scope.tsx";
import { costLabel, count, failureOf } from "../format.ts";
import { connectModel } from "../settings/connect.tsx";
import type { Session } from "../state/session.ts";
import { reachWriter, settings, writer } from "../state/settings.ts";
import { showView } from "../state/view.ts";
import { Button, Note, Spinner } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { toast } from "../ui/toasts.tsx";
import { useAsync } from "../ui/use-async.ts";

const KINDS: [BriefKind, label: string, hint: string][] = [
  ["briefing", "Briefing", "A summary, the main points by theme, and what is open"],
  ["faq", "FAQ", "The questions that a reader would ask, answered"],
  ["timeline", "Timeline", "Events and deadlines, in order"],
];

interface Draft {
  activity: string;
  text: string;
  sources: Source[];
}

function Writer({ session, close }: { session: Session; close(): void }) {
  const filter = session.scope.value;
  const [draft, setDraft] = useState<Draft>();
  const [failure, setFailure] = useState<Failure>();
  const writing = useRef(new AbortController());
  useEffect(() => () => writing.current.abort(), []);
  const { value: cost, error } = useAsync(
    async (signal) =>
      session.library.estimateBrief({ endpoint: (await reachWriter(signal))!, filter, signal }),
    [writer.value],
  );

  async function stream(kind: BriefKind) {
    const { signal } = (writing.current = new AbortController());
    const state: Draft = { activity: "Reading", text: "", sources: [] };
    setDraft({ ...state });
    const events = session.library.writeBrief(kind, {
      filter,
      signal,
      instructions: settings.value.answers.instructions,
      endpoint: (await reachWriter(signal))!,
      approve: settings.value.previewPrompts ? promptApprover() : undefined,
    });
    for await (const event of events) {
      if (event.type === "done") return event;
      if (event.type === "sources") state.sources = event.sources;
      if (event.type === "retract") state.text = "";
      if (event.type === "text")
        Object.assign(state, { activity: "Writing", text: state.text + event.text });
      if (event.type === "progress" && event.total)
        state.activity = `Reading passage ${event.done} of ${event.total}`;
      setDraft({ ...state });
    }
    return undefined;
  }

  async function write(kind: BriefKind) {
    setFailure(undefined);
    const done = await session
      .hold(() => stream(kind))
      .catch((thrown) => setFailure(failureOf(thrown)));
    setDraft(undefined);
    if (done && !done.note && done.answer.status === "complete")
      setFailure({ code: "", message: "The model found nothing to write about." });
    if (!done?.note) return;
    const { status, error: cause } = done.answer;
    if (status === "complete") toast("Saved as the last of your notes.");
    else toast(`Saved unfinished. ${cause?.message ?? ""}`, !!cause);
    close();
    showView("notes");
  }

  if (draft) {
    return (
      <>
        <div class="row">
          <p class="activity grow" role="status">
            <Spinner /> {draft.activity}…
          </p>
          <Button small autofocus onClick={() => writing.current.abort()}>
            Stop
          </Button>
        </div>
        <DraftMarkdown text={draft.text} sources={draft.sources} />
      </>
    );
  }
  return (
    <>
      {(failure ?? error) && <Note tone="error">{(failure ?? error)?.message}</Note>}
      {cost && (
        <>
          <Note tone="warning">
            Each sends the whole text of {count(cost.documents, "document")} to{" "}
            <b>{writer.value?.url?.host ?? writer.value?.name}</b>: {costLabel(cost)}.
          </Note>
          <ul class="suggestions choices" aria-label="What to write">
            {KINDS.map(([kind, label, hint]) => (
              <li key={kind}>
                <button type="button" onClick={() => write(kind)}>
                  <span>
                    <b>{label}</b> <span class="hint">{hint}</span>
                  </span>
                </button>
              </li>
            ))}
          </ul>
        </>
      )}
    </>
  );
}

function BriefDialog({ session, close }: { session: Session; close(): void }) {
  return (
    <Dialog title="Write from the documents">
      <p class="muted">
        Scope: {describeScope(session.scope.value, []) || "all documents"}. What the model writes is
        cited, and saved as a note.
      </p>
      {writer.value ? (
        <Writer session={session} close={close} />
      ) : (
        <Button onClick={connectModel}>Connect a model first</Button>
      )}
    </Dialog>
  );
}

export const offerBrief = (session: Session) =>
  showDialog((close) => <BriefDialog session={session} close={close} />);
