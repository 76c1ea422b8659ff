// Offers the browser's own language model, where it has one.

import { browserModel, browserModelState } from "citelet";
import { useEffect, useRef, useState } from "preact/hooks";
import { failureOf } from "../format.ts";
import { changeSettings, settings } from "../state/settings.ts";
import { Button, Note } from "../ui/controls.tsx";
import { useAsync } from "../ui/use-async.ts";

export function BrowserModelOffer({ onChosen }: { onChosen(): void }) {
  const { value: state } = useAsync(browserModelState, []);
  const [share, setShare] = useState<number>();
  const [error, setError] = useState<string>();
  const loading = useRef(new AbortController());
  useEffect(() => () => loading.current.abort(), []);
  if (!state || state === "unavailable") return null;
  if (settings.value.usesBrowserModel)
    return <Note tone="good">This browser's own model writes your answers.</Note>;

  async function choose() {
    setShare(0);
    try {
      await browserModel({ onProgress: setShare, signal: loading.current.signal });
      await changeSettings({ usesBrowserModel: true, endpoint: undefined });
      onChosen();
    } catch (thrown) {
      setError(failureOf(thrown).message);
      setShare(undefined);
    }
  }

  return (
    <Note tone={error ? "error" : "info"}>
      <p>
        {error ?? "This browser has a small model of its own, which needs no server."}
        {!error && state !== "available" && " It first downloads it, which may take gigabytes."}
      </p>
      <Button small onClick={choose} disabled={share !== undefined}>
        {share === undefined ? "Use this browser's model" : `Loading: ${Math.floor(share * 100)}%`}
      </Button>
    </Note>
  );
}
