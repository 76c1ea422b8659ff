import { Download, Pin, Plus, SearchX, Sparkles } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { RepairOffer } from "../documents/repair.tsx";
import { currentLibrary } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { notesQuery } from "../state/view.ts";
import { Button, Empty, Note } from "../ui/controls.tsx";
import { Menu } from "../ui/menu.tsx";
import { exportItems } from "../ui/save-writing.ts";
import { useFirst } from "../ui/show-more.tsx";
import { useAsync } from "../ui/use-async.ts";
import { ViewPage } from "../ui/view-page.tsx";
import { offerBrief } from "./brief-dialog.tsx";
import { editNote, NoteCard } from "./note-card.tsx";

export function NotesView({ session }: { session: Session }) {
  const { notes: total = 0, generation, readOnly } = session.status.value;
  const query = notesQuery.value.trim();
  const { value: notes, error } = useAsync(
    () => session.library.notebook.list(query),
    [session.library, query, generation],
  );
  useEffect(() => () => void (notesQuery.value = ""), []);
  const [shown, more] = useFirst(notes ?? [], 100);

  const actions = (
    <>
      {!readOnly && (
        <>
          <Button small icon={Plus} onClick={() => editNote(session)}>
            New note
          </Button>
          <Button small icon={Sparkles} onClick={() => offerBrief(session)}>
            Write for me
          </Button>
        </>
      )}
      {!!notes?.length && (
        <Menu
          class="button plain small"
          items={exportItems(`Notes on ${currentLibrary.value?.name}`, async () => notes)}
        >
          <Download /> {query ? "Export these" : "Export"}
        </Menu>
      )}
    </>
  );
  return (
    <ViewPage title="Notes" actions={actions}>
      {(total > 1 || query) && (
        <input
          type="search"
          aria-label="Search the notes"
          placeholder="Search the notes"
          value={notesQuery.value}
          onInput={(event) => (notesQuery.value = event.currentTarget.value)}
        />
      )}
      {error && (
        <Note tone="error">
          <p>{error.message}</p>
          <RepairOffer error={error} />
        </Note>
      )}
      {notes?.length === 0 && (
        <Empty icon={query ? SearchX : Pin}>
          <p>
            {query
              ? "No note has those words."
              : "Pin an answer, a search result or text that you select, and it is kept here with its source."}
          </p>
        </Empty>
      )}
      <ol class="cards" aria-label="Notes">
        {shown.map((note, at) => (
          <NoteCard
            key={note.id}
            session={session}
            note={note}
            place={query || total < 2 ? undefined : { at, of: total }}
          />
        ))}
      </ol>
      {more}
    </ViewPage>
  );
}
