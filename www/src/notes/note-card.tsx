import type { Note as SavedNote, Standing } from "citelet";
import { ArrowDown, ArrowUp, Ellipsis, Pencil, Quote, Sparkles, Trash2 } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Checks, SourceCards } from "../chat/answer-parts.tsx";
import { CitedMarkdown } from "../chat/cited-text.tsx";
import { baseName, day } from "../format.ts";
import type { Session } from "../state/session.ts";
import { IconButton, Note, TextArea, TextField } from "../ui/controls.tsx";
import { confirmAction, Dialog, showDialog } from "../ui/dialog.tsx";
import { Menu } from "../ui/menu.tsx";
import { announce } from "../ui/toasts.tsx";

const WARNINGS: Partial<Record<Standing, string>> = {
  reworded: "now words this differently",
  gone: "no longer has this text",
  removed: "has been removed",
};

function NoteDialog({ session, note }: { session: Session; note?: SavedNote }) {
  const [title, setTitle] = useState(note?.title ?? "");
  const [comment, setComment] = useState(note?.comment ?? "");
  const { notebook } = session.library;
  const typed = { title: title.trim(), comment: comment.trim() };
  const run = () => (note ? notebook.update(note.id, typed) : notebook.add(typed));
  return (
    <Dialog title={note ? "Edit note" : "New note"} action={{ label: "Save", run }}>
      <TextField label="Title" value={title} onChange={setTitle} autofocus={!note} />
      <TextArea
        label={note?.body.text ? "Comment" : "Text"}
        value={comment}
        onChange={setComment}
        autofocus={!!note}
      />
    </Dialog>
  );
}

export const editNote = (session: Session, note?: SavedNote) =>
  showDialog(() => <NoteDialog session={session} note={note} />);

interface Props {
  session: Session;
  note: SavedNote;
  /** Absent in the results of a search, where there is no order to change. */
  place?: { at: number; of: number };
}

export function NoteCard({ session, note, place }: Props) {
  const { id, kind, title, comment, body, standings, model, created } = note;
  const { notebook } = session.library;
  const name = title || comment.slice(0, 40) || body.text.slice(0, 40);
  const warnings = body.citations.flatMap(({ id: number, source }, at) => {
    const warning = WARNINGS[standings[at]!];
    return warning ? `[${number}] ${baseName(source)} ${warning}.` : [];
  });

  // A card that the page moves loses the focus.
  const pressed = useRef<HTMLElement | undefined>(undefined);
  useLayoutEffect(() => {
    pressed.current?.focus();
    pressed.current = undefined;
  }, [place?.at]);
  const mover = (by: -1 | 1) => {
    const position = (place?.at ?? 0) + by;
    const isAtEnd = position < 0 || position === place?.of;
    async function onClick(event: { currentTarget: HTMLElement }) {
      if (isAtEnd) return;
      pressed.current = event.currentTarget;
      await notebook.update(id, { position });
      announce(`Moved to place ${position + 1} of ${place?.of}.`);
    }
    return { onClick, "aria-disabled": isAtEnd };
  };
  const remove = () =>
    confirmAction("Delete this note?", name, {
      label: "Delete",
      danger: true,
      run: () => notebook.remove(id),
    });

  return (
    <li class="card">
      <div class="row tight">
        <p class="eyebrow grow">
          {kind === "model" ? <Sparkles /> : kind !== "comment" && <Quote />}
          <span class="clip">
            {kind === "model" && `Written by ${model ?? "a model"} · `}
            {day(created)}
          </span>
        </p>
        {!session.status.value.readOnly && (
          <>
            {place && <IconButton icon={ArrowUp} label={`Move up: ${name}`} {...mover(-1)} />}
            {place && <IconButton icon={ArrowDown} label={`Move down: ${name}`} {...mover(1)} />}
            <Menu
              class="icon-button"
              label={`Actions for ${name}`}
              items={[
                { label: "Edit", icon: Pencil, run: () => editNote(session, note) },
                { label: "Delete", icon: Trash2, danger: true, run: remove },
              ]}
            >
              <Ellipsis />
            </Menu>
          </>
        )}
      </div>
      {title && <h3 dir="auto">{title}</h3>}
      {body.text && <CitedMarkdown cited={body} name={id} quotations={kind !== "model"} />}
      {comment && (
        <p class="verbatim" dir="auto">
          {comment}
        </p>
      )}
      {warnings.length > 0 && <Note tone="warning">{warnings.join(" ")}</Note>}
      <SourceCards citations={body.citations} name={id} />
      <Checks answer={body} />
    </li>
  );
}
