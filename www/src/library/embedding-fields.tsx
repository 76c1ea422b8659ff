// Choosing a server that embeds. It gets whole documents, so nothing is saved without consent.

import { providers, type ProviderId } from "citelet";
import { count } from "../format.ts";
import { RememberKey } from "../settings/remember-key.tsx";
import type { LibraryRecord } from "../state/database.ts";
import { passingKeys } from "../state/session.ts";
import { isLoopback } from "../state/settings.ts";
import { Check, Note, SelectField, TextField } from "../ui/controls.tsx";

type Saved = LibraryRecord["options"]["embeddingEndpoint"];

interface Form extends Record<"url" | "model" | "apiKey", string> {
  provider: ProviderId;
  remembersKey: boolean;
  /** The origin that the user has agreed to. */
  agreedTo?: string;
  /** The origin that the saved key is for. */
  keyIsFor?: string;
}

const EMBEDDING = providers.filter(({ protocol }) => protocol !== "anthropic");

const urlOf = (provider: ProviderId) => providers.find(({ id }) => id === provider)?.url ?? "";
const addressOf = (url: string) =>
  /^\s*https?:\/\/./i.test(url) && URL.canParse(url) ? new URL(url) : undefined;

/** An imported library has the name of its model, and no more. */
export function formOf(saved: Saved, modelId = ""): Form {
  const { provider = "ollama", url = urlOf(provider), apiKey } = saved ?? {};
  return {
    provider,
    url,
    model: saved?.model ?? /^endpoint:([^@~]*)/.exec(modelId)?.[1] ?? "",
    apiKey: apiKey ?? passingKeys.get(url) ?? "",
    remembersKey: apiKey !== undefined,
    agreedTo: saved && addressOf(url)?.origin,
    keyIsFor: addressOf(url)?.origin,
  };
}

/** What is to be saved. A key that is not remembered is held until the page closes. */
export function acceptForm({ provider, remembersKey, agreedTo, ...typed }: Form): Saved {
  const [url, model, apiKey] = [typed.url.trim(), typed.model.trim(), typed.apiKey.trim()];
  const address = addressOf(url);
  if (!address) throw new Error("Enter the server's address, starting with http:// or https://.");
  if (address.origin !== agreedTo)
    throw new Error(`Tick the box to let the library's text go to ${address.host}.`);
  passingKeys.set(url, apiKey);
  return { provider, url, model, ...(remembersKey && apiKey ? { apiKey } : {}) };
}

export function EmbeddingFields(props: {
  form: Form;
  documents: number;
  onChange(form: Form): void;
}) {
  const { form, documents } = props;
  const address = addressOf(form.url);
  const change = (part: Partial<Form>) => props.onChange({ ...form, ...part });
  // A saved key must not follow the address to another server.
  const moveTo = (url: string) =>
    form.keyIsFor && form.keyIsFor !== addressOf(url)?.origin
      ? { url, apiKey: "", keyIsFor: undefined }
      : { url };

  return (
    <>
      <div class="columns">
        <SelectField<ProviderId>
          label="Provider"
          value={form.provider}
          onChange={(provider) => change({ ...moveTo(urlOf(provider)), provider, apiKey: "" })}
          options={EMBEDDING.map(({ id, name }) => [id, name])}
        />
        <TextField
          label="Address"
          type="url"
          required
          value={form.url}
          placeholder="https://…/v1"
          onChange={(url) => change(moveTo(url))}
        />
      </div>
      <div class="columns">
        <TextField
          label="Embedding model"
          required
          value={form.model}
          placeholder="nomic-embed-text"
          onChange={(model) => change({ model })}
        />
        <TextField
          label="API key, if it needs one"
          type="password"
          value={form.apiKey}
          onChange={(apiKey) => change({ apiKey })}
        />
      </div>
      <RememberKey
        apiKey={form.apiKey}
        value={form.remembersKey}
        onChange={(remembersKey) => change({ remembersKey })}
      />
      {address && (
        <>
          <Note tone={isLoopback(address) ? "info" : "warning"}>
            The whole text of{" "}
            {documents > 0 && `this library's ${count(documents, "document")} and of `}every file
            that you add goes to <b>{address.host}</b>
            {isLoopback(address)
              ? ", on this device"
              : address.protocol === "http:" && ", unencrypted"}
            . So does every search.
          </Note>
          <Check
            label={`Send this library's text to ${address.host}`}
            value={form.agreedTo === address.origin}
            onChange={(agrees) => change({ agreedTo: agrees ? address.origin : undefined })}
          />
        </>
      )}
    </>
  );
}
