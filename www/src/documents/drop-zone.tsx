import { Upload } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { currentLibrary, embeddingUrl } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { addFiles } from "./adding.tsx";
import { fromDrop } from "./gather.ts";

/** Takes files dropped anywhere on the page. */
export function DropZone({ session }: { session: Session | undefined }) {
  // Entering a child comes before leaving its parent, so the two are counted.
  const [depth, setDepth] = useState(0);

  useEffect(() => {
    const listening = new AbortController();
    const on = (
      type: `drag${"enter" | "over" | "leave"}` | "drop",
      act: (t: DataTransfer) => void,
    ) =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          // Otherwise the browser leaves the app to show the file.
          event.preventDefault();
          act(event.dataTransfer);
        },
        listening,
      );
    on("dragenter", () => setDepth((n) => n + 1));
    on("dragleave", () => setDepth((n) => Math.max(0, n - 1)));
    on("dragover", (transfer) => (transfer.dropEffect = "copy"));
    on("drop", async (transfer) => {
      setDepth(0);
      if (session) await addFiles(session, await fromDrop(transfer));
    });
    return () => listening.abort();
  }, [session]);

  if (depth === 0 || !session || session.status.value.readOnly) return null;
  return (
    <div class="drop-zone" aria-hidden="true">
      <Upload />
      <strong>Drop to add to {currentLibrary.value?.name}</strong>
      <span>
        {embeddingUrl.value
          ? `Their text goes to ${embeddingUrl.value.host}.`
          : "Files stay on this device."}
      </span>
    </div>
  );
}
