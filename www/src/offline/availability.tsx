// What works with the network off, and what does not yet.

import { CircleCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import { size } from "../format.ts";
import type { LibraryRecord } from "../state/database.ts";
import { currentLibrary, session } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { Button, Note, Spinner } from "../ui/controls.tsx";
import { Setting } from "../ui/setting.tsx";
import { useAsync } from "../ui/use-async.ts";
import { hostVersion } from "./following.ts";
import { installPrompt, missingFiles, offlineState, online, saveFiles } from "./offline.ts";
import type { OfflineFile } from "./protocol.ts";
import { canBeSaved, savedVersion, saveForOffline, saving } from "./published.ts";

const Ready = () => (
  <span class="verdict strong">
    <CircleCheck /> Available
  </span>
);
const NotYet = () => <span class="verdict">Not yet</span>;

function Files(props: { name: string; hint?: string; wanted(file: OfflineFile): boolean }) {
  const [isSaving, setSaving] = useState(false);
  const { value } = useAsync(missingFiles, [isSaving]);
  const missing = value?.filter(props.wanted);
  function save() {
    setSaving(true);
    return saveFiles(missing ?? []).finally(() => setSaving(false));
  }
  return (
    <Setting name={props.name} hint={props.hint}>
      {!missing || isSaving ? (
        <Spinner />
      ) : missing.length === 0 ? (
        <Ready />
      ) : online.value ? (
        <Button small onClick={save}>
          Save {size(missing.reduce((sum, file) => sum + file.bytes, 0))}
        </Button>
      ) : (
        <NotYet />
      )}
    </Setting>
  );
}

function Models({ open }: { open: Session }) {
  const { download, embedding, documents } = open.status.value;
  const { value: present } = useAsync(
    () => open.library.modelsOnDevice(),
    [download?.model, embedding, saving.value === undefined],
  );
  const models = [
    ["embedder", "Search by meaning"],
    ["reranker", "Reranking"],
  ] as const;
  const hint = `Its model is downloaded ${documents > 0 ? "when it is first needed" : "with your first document"}.`;
  return models.map(([model, name]) => (
    <Setting key={model} name={name} hint={present?.[model] === false ? hint : undefined}>
      {present?.[model] ? <Ready /> : !present || download ? <Spinner /> : <NotYet />}
    </Setting>
  ));
}

function PublishedLibrary({ record }: { record: LibraryRecord }) {
  const progress = saving.value;
  const { value: state } = useAsync(async () => {
    const saved = await savedVersion(record);
    return !saved ? "none" : saved === (hostVersion.value ?? saved) ? "current" : "earlier";
  }, [progress === undefined, hostVersion.value]);
  const name = "This knowledge base";
  if (!canBeSaved(record)) return <Setting name={name} hint="It needs a connection." />;
  const hints = {
    current: "It is kept up to date whenever you open it online.",
    earlier: "An earlier version is saved, and serves offline.",
    none: "Until it is saved, only what you have opened is kept.",
  };
  return (
    <Setting name={name} hint={state && hints[state]}>
      {progress !== undefined ? (
        <progress aria-label="Saving" value={progress} />
      ) : !state ? (
        <Spinner />
      ) : state === "current" ? (
        <Ready />
      ) : (
        <Button small disabled={!online.value} onClick={() => saveForOffline(record)}>
          Save for offline
        </Button>
      )}
    </Setting>
  );
}

export function Availability() {
  const state = offlineState.value;
  const open = session.value;
  const record = currentLibrary.value;
  if (state === "unsupported") {
    return <Note>Working offline needs a browser window that allows service workers.</Note>;
  }
  if (state === "failed") {
    return (
      <Note tone="warning">The app could not be saved for offline use. Reload to try again.</Note>
    );
  }
  const app = { name: "The app", hint: "Adding files, keyword search, PDF pages and quotations." };
  if (state === "saving") {
    return (
      <Setting {...app}>
        <Spinner />
      </Setting>
    );
  }
  const language = `/${settings.value.ocrLanguage}.`;
  return (
    <>
      <Files {...app} wanted={({ part }) => part === "app"} />
      {record?.published && <PublishedLibrary record={record} />}
      {open && !record?.options.keywordOnly && <Models open={open} />}
      <Files
        name="OCR"
        hint="For scanned pages, in the language you last used."
        wanted={({ part, path }) =>
          part === "ocr" || (part === "ocr-language" && path.includes(language))
        }
      />
      {record?.options.runtime === "tract" && (
        <Files name="The tract runtime" wanted={({ part }) => part === "tract"} />
      )}
      {installPrompt.value && (
        <Setting name="Install" hint="Citelet gets its own window and icon.">
          <Button
            small
            onClick={() =>
              installPrompt.value?.prompt().finally(() => (installPrompt.value = undefined))
            }
          >
            Install
          </Button>
        </Setting>
      )}
    </>
  );
}
