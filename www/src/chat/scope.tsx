// What a question or a search is limited to.

import type { Filter } from "citelet";
import { ListFilter } from "lucide-preact";
import { baseName, count, joined } from "../format.ts";
import { libraries } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { Button, Chips, TextField } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";

const MAX_FOLDERS = 40;

/** Empty when nothing is limited or added. */
export function describeScope(filter: Filter, also: string[]): string {
  const { sources = [], tags, folders, formats, from, to } = filter;
  return joined(
    sources.length > 1 ? count(sources.length, "document") : sources[0] && baseName(sources[0]),
    tags && `Tagged ${tags.join(" or ")}`,
    folders && `In ${folders.join(" or ")}`,
    formats?.join(" or ").toUpperCase(),
    from && `From ${from}`,
    to && `Until ${to}`,
    also.length && `With ${count(also.length, "other library", "other libraries")}`,
  );
}

/** The folders nearest the top, since a folder covers those within it. */
function topFolders(folders: string[]): string[] {
  const depth = (folder: string) => folder.split("/").length;
  const top = new Set([...folders].sort((a, b) => depth(a) - depth(b)).slice(0, MAX_FOLDERS));
  return folders.filter((folder) => top.has(folder));
}

function ScopeDialog({ session, close }: { session: Session; close(): void }) {
  const filter = session.scope.value;
  const { folders, formats } = session.counts.value;
  const others = libraries.value.filter(({ id }) => id !== session.id);
  const groups = [
    ["tags", "Tags", session.tags.value],
    ["folders", "Folders", topFolders(folders.map(({ value }) => value))],
    ["formats", "Types", formats.map(({ value }) => value)],
  ] as const;
  function clear() {
    session.scope.value = {};
    session.also.value = [];
  }
  return (
    <Dialog
      title="Where to look"
      extra={
        <>
          <Button kind="quiet" onClick={clear}>
            Clear all
          </Button>
          <span class="grow" />
          <Button kind="primary" onClick={() => close()}>
            Done
          </Button>
        </>
      }
    >
      <p class="muted">
        {filter.sources
          ? `Limited to the ${count(filter.sources.length, "document")} that you ticked.`
          : "To ask about particular documents, tick them in the list."}
      </p>
      {groups.map(
        ([key, label, values]) =>
          values.length > 0 && (
            <div class="field" key={key}>
              <span class="label">{label}</span>
              <Chips
                label={label}
                options={values.map((value) => [
                  value,
                  key === "formats" ? value.toUpperCase() : value,
                ])}
                value={filter[key] ?? []}
                onChange={(chosen) => session.narrow({ [key]: chosen })}
              />
            </div>
          ),
      )}
      <div class="columns">
        <TextField
          label="Dated from"
          type="date"
          value={filter.from ?? ""}
          onChange={(from) => session.narrow({ from })}
        />
        <TextField
          label="Until"
          type="date"
          value={filter.to ?? ""}
          onChange={(to) => session.narrow({ to })}
        />
      </div>
      {others.length > 0 && (
        <div class="field">
          <span class="label">Other libraries too</span>
          <Chips
            label="Other libraries too"
            options={others.map(({ id, name }) => [id, name])}
            value={session.also.value}
            onChange={(chosen) => (session.also.value = chosen)}
          />
        </div>
      )}
    </Dialog>
  );
}

export function ScopeButton({ session }: { session: Session }) {
  const scope = describeScope(session.scope.value, session.also.value);
  return (
    <button
      type="button"
      class={scope ? "pill on" : "pill"}
      aria-haspopup="dialog"
      onClick={() => showDialog((close) => <ScopeDialog session={session} close={close} />)}
    >
      <ListFilter />
      <span class="visually-hidden">Scope: </span>
      <span class="clip">{scope || "All documents"}</span>
    </button>
  );
}
