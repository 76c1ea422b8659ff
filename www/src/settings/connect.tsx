// Choosing the endpoint. Nothing is called until the user presses a button that says so.

import { listModels, providers, testConnection, type Provider, type ProviderId } from "citelet";
import { useEffect, useRef, useState } from "preact/hooks";
import { count, failureOf, number } from "../format.ts";
import {
  assets,
  endpoint,
  isLoopback,
  setEndpoint,
  settings,
  WAIT_MILLISECONDS,
  writer,
} from "../state/settings.ts";
import { Button, Field, Note, Spinner, TextField } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { BrowserModelOffer } from "./browser-model.tsx";
import { RememberKey } from "./remember-key.tsx";
import { LocalGuide } from "./local-guide.tsx";

const LIMITS = [
  ["contextLength", "Context length", 256, 1],
  ["maxAnswerTokens", "Longest answer", 16, 1],
  ["temperature", "Temperature", 0, "any"],
  ["seconds", "Seconds to wait for a reply", 1, 1],
] as const;

type Form = Record<"url" | "model" | "apiKey" | (typeof LIMITS)[number][0], string> & {
  provider: ProviderId;
};
type Outcome = { tone: "good" | "error" | "warning"; text: string } | "waiting";

const providerOf = (id: ProviderId) => providers.find((provider) => provider.id === id);
const originOf = (url: string) => (URL.canParse(url) ? new URL(url).origin : undefined);

function formOf(provider: ProviderId): Form {
  const saved = endpoint.value?.provider === provider ? endpoint.value : undefined;
  return {
    provider,
    url: saved?.url ?? providerOf(provider)?.url ?? "",
    model: saved?.model ?? "",
    apiKey: saved?.apiKey ?? "",
    contextLength: `${saved?.contextLength ?? ""}`,
    maxAnswerTokens: `${saved?.maxAnswerTokens ?? ""}`,
    temperature: `${saved?.temperature ?? ""}`,
    seconds: saved?.timeout ? `${saved.timeout / 1000}` : "",
  };
}

function endpointOf(form: Form) {
  const url = form.url.trim();
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Error("Enter the server's address, starting with http:// or https://.");
  }
  const limits = LIMITS.flatMap(([key]) => (form[key] ? [[key, Number(form[key])] as const] : []));
  const { seconds, ...others } = Object.fromEntries(limits);
  return {
    ...others,
    ...(seconds ? { timeout: seconds * 1000, idleTimeout: seconds * 1000 } : {}),
    provider: form.provider,
    url,
    model: form.model.trim() || undefined,
    apiKey: form.apiKey.trim() || undefined,
  };
}

function ProviderField({ value, onChange }: { value: ProviderId; onChange(id: ProviderId): void }) {
  const options = (list: Provider[]) =>
    list.map(({ id, name }) => (
      <option key={id} value={id}>
        {name}
      </option>
    ));
  return (
    <Field label="Provider">
      {(control) => (
        <select
          {...control}
          autofocus
          value={value}
          onChange={(event) => onChange(event.currentTarget.value as ProviderId)}
        >
          <optgroup label="On your computer">{options(providers.filter((p) => p.local))}</optgroup>
          <optgroup label="Elsewhere">{options(providers.filter((p) => !p.local))}</optgroup>
        </select>
      )}
    </Field>
  );
}

function ConnectDialog({ close }: { close(): void }) {
  const [form, setForm] = useState(formOf(endpoint.value?.provider ?? "ollama"));
  const [remember, setRemember] = useState(settings.value.endpoint?.apiKey !== undefined);
  const [models, setModels] = useState<string[]>([]);
  const [outcome, setOutcome] = useState<Outcome>();
  const probing = useRef(new AbortController());
  const status = useRef<HTMLDivElement>(null);
  useEffect(() => () => probing.current.abort(), []);
  useEffect(
    () => void (outcome && status.current?.scrollIntoView({ block: "nearest" })),
    [outcome],
  );

  const provider = providerOf(form.provider);
  const address = URL.canParse(form.url) ? new URL(form.url) : undefined;
  const isRemote = address?.host && !isLoopback(address);

  function change(part: Partial<Form>) {
    probing.current.abort();
    setOutcome(undefined);
    setForm((before) => ({ ...before, ...part }));
  }

  function changeUrl(url: string) {
    // A saved key must not follow the address to another server.
    const isSavedKey = form.apiKey === endpoint.value?.apiKey;
    const isElsewhere = originOf(url) !== originOf(endpoint.value?.url ?? "");
    change(isSavedKey && isElsewhere ? { url, apiKey: "" } : { url });
  }

  async function probe(work: (signal: AbortSignal) => Promise<Outcome>) {
    probing.current.abort();
    const { signal } = (probing.current = new AbortController());
    setOutcome("waiting");
    const result = await work(signal).catch((error): Outcome => ({
      tone: "error",
      text: failureOf(error).message,
    }));
    if (!signal.aborted) setOutcome(result);
  }

  async function findModels(signal: AbortSignal): Promise<Outcome> {
    const found = (await listModels(endpointOf(form), { assets, signal })).map(({ id }) => id);
    setModels(found);
    // Among many, which to use and pay for is the user's choice.
    const first =
      provider?.local || found.length === 1 ? found.find((id) => !/embed/i.test(id)) : "";
    setForm((before) => ({ ...before, model: before.model || (first ?? "") }));
    if (found.length > 0) return { tone: "good", text: `Found ${count(found.length, "model")}.` };
    return {
      tone: "warning",
      text: "The server answers, but lists no model. Download or load one.",
    };
  }

  async function test(signal: AbortSignal): Promise<Outcome> {
    const tested = { timeout: WAIT_MILLISECONDS, ...endpointOf(form) };
    const { error, contextLength } = await testConnection(tested, { assets, signal });
    if (error) return { tone: "error", text: error.message };
    const window = contextLength ? ` Its window is ${number(contextLength)} tokens.` : "";
    return { tone: "good", text: `The model answers.${window}` };
  }

  async function disconnect() {
    await setEndpoint(undefined);
    close();
  }

  return (
    <Dialog
      title="Connect a model"
      wide
      action={{ label: "Save", run: () => setEndpoint(endpointOf(form), remember) }}
      extra={
        <>
          <Button onClick={() => probe(test)} disabled={!form.model}>
            Test
          </Button>
          {writer.value && (
            <Button kind="quiet" onClick={disconnect}>
              Disconnect
            </Button>
          )}
        </>
      }
    >
      <p class="muted">
        A model writes answers from the passages that Citelet finds. It is sent the passages that it
        has to read, their file names and the conversation.
      </p>
      <BrowserModelOffer onChosen={close} />
      <ProviderField
        value={form.provider}
        onChange={(id) => {
          change(formOf(id));
          setModels([]);
        }}
      />
      {provider?.local && <LocalGuide provider={provider.id} />}
      <div class="columns">
        <TextField
          label="Address"
          type="url"
          required
          value={form.url}
          placeholder="https://…/v1"
          onChange={changeUrl}
        />
        <TextField
          label={provider?.needsKey ? "API key" : "API key, if it needs one"}
          type="password"
          value={form.apiKey}
          onChange={(apiKey) => change({ apiKey })}
        />
      </div>
      <RememberKey apiKey={form.apiKey} value={remember} onChange={setRemember} />
      <div class="row bottom">
        <TextField
          label={form.provider === "azure" ? "Deployment" : "Model"}
          required
          value={form.model}
          suggestions={models}
          onChange={(model) => change({ model })}
        />
        <Button onClick={() => probe(findModels)}>Find models</Button>
      </div>
      <div role="status" ref={status} class="when-filled">
        {outcome === "waiting" ? (
          <p class="activity">
            <Spinner /> Waiting for the server…
          </p>
        ) : (
          outcome && <Note tone={outcome.tone}>{outcome.text}</Note>
        )}
      </div>
      {isRemote && (
        <Note tone={address.protocol === "http:" ? "warning" : "info"}>
          Passages of your documents will leave this device for <b>{address.host}</b>
          {address.protocol === "http:" && ", unencrypted"}.
        </Note>
      )}
      <details class="aside">
        <summary>Limits</summary>
        <div class="columns">
          {LIMITS.map(([key, label, min, step]) => (
            <TextField
              key={key}
              type="number"
              placeholder={key === "seconds" ? `${WAIT_MILLISECONDS / 1000}` : "Automatic"}
              {...{ label, min, step }}
              value={form[key]}
              onChange={(text) => change({ [key]: text })}
            />
          ))}
        </div>
      </details>
    </Dialog>
  );
}

export const connectModel = () => showDialog((close) => <ConnectDialog close={close} />);
