import { useState } from "preact/hooks";
import type { LibraryRecord } from "../state/database.ts";
import { changeModelOptions, libraries } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { Note, SelectField, TextField } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { acceptForm, EmbeddingFields, formOf } from "./embedding-fields.tsx";

const PRESETS = [
  ["all-MiniLM-L6-v2", "English, fast (MiniLM, 23 MB)"],
  ["e5-small-v2", "English, larger (E5 small, up to 134 MB)"],
  ["paraphrase-multilingual-MiniLM-L12-v2", "Multilingual (MiniLM, up to 480 MB)"],
] as const;

type Choice = (typeof PRESETS)[number][0] | "url" | "endpoint" | "none";

function choiceOf(
  { keywordOnly, model, embeddingEndpoint }: LibraryRecord["options"],
  inUse = "",
): Choice {
  if (keywordOnly) return "none";
  if (embeddingEndpoint || (!model && inUse.startsWith("endpoint:"))) return "endpoint";
  // A model's id begins with its name.
  const name = model ?? (inUse.replace(/@.*/, "") || PRESETS[0][0]);
  return PRESETS.find(([preset]) => preset === name)?.[0] ?? "url";
}

function LibrarySettings({ session }: { session: Session }) {
  const options = libraries.value.find(({ id }) => id === session.id)?.options ?? {};
  const initial = choiceOf(options, session.status.value.model);
  const [choice, setChoice] = useState(initial);
  const [url, setUrl] = useState(initial === "url" ? (options.model ?? "") : "");
  const [runtime, setRuntime] = useState(options.runtime ?? "auto");
  const [workers, setWorkers] = useState(`${options.workers ?? ""}`);

  const [server, setServer] = useState(
    formOf(options.embeddingEndpoint, session.status.value.model),
  );

  function run() {
    const named = choice === "url" ? url.trim() || undefined : choice;
    return changeModelOptions(session, {
      keywordOnly: choice === "none",
      model: choice === "none" ? options.model : choice === "endpoint" ? undefined : named,
      embeddingEndpoint: choice === "endpoint" ? acceptForm(server) : undefined,
      runtime,
      workers: Number(workers) || undefined,
    });
  }

  return (
    <Dialog title="Search model" action={{ label: "Save", run }}>
      <p class="muted">
        This model {choice !== "endpoint" && "runs on your device, and "}lets a search go by meaning
        as well as by words.
      </p>
      <SelectField<Choice>
        label="Model"
        value={choice}
        onChange={setChoice}
        options={[
          ...PRESETS,
          ["url", "Another, by address"],
          ["endpoint", "A model on a server"],
          ["none", "None: keywords only"],
        ]}
      />
      {choice === "url" && (
        <TextField
          label="Address of the model's folder"
          type="url"
          required={initial !== "url"}
          value={url}
          onChange={setUrl}
        />
      )}
      {choice === "endpoint" && (
        <EmbeddingFields
          form={server}
          onChange={setServer}
          documents={session.status.value.documents}
        />
      )}
      {choice !== initial && choice !== "none" && choice !== "endpoint" && (
        <Note>
          The library is indexed with it in the background, and stays searchable meanwhile.
          {choice !== "url" &&
            " If this site does not host the model, it comes from huggingface.co."}
        </Note>
      )}
      {choice !== "none" && choice !== "endpoint" && (
        <div class="columns">
          <SelectField
            label="Runtime"
            value={runtime}
            onChange={setRuntime}
            options={[
              ["auto", "Automatic"],
              ["fused", "Fused: the processor"],
              ["webgpu", "WebGPU: the graphics card"],
              ["tract", "tract: any ONNX encoder"],
            ]}
          />
          <TextField
            label="Workers"
            type="number"
            min={1}
            max={32}
            placeholder="Automatic"
            value={workers}
            onChange={setWorkers}
          />
        </div>
      )}
    </Dialog>
  );
}

export const showLibrarySettings = (session: Session) =>
  showDialog(() => <LibrarySettings session={session} />);
