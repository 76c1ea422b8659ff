import { Pause, Play, X } from "lucide-preact";
import { useRef } from "preact/hooks";
import { count, joined, number, size, timeLeft } from "../format.ts";
import { RepairOffer } from "./repair.tsx";
import { changeModelOptions } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { Button, IconButton, Note } from "../ui/controls.tsx";
import { confirmAction } from "../ui/dialog.tsx";

const RATE_WINDOW = 30_000;

/** Seconds left at the recent rate, once there is enough to go by. */
function useSecondsLeft(left: number, isRunning: boolean): number | undefined {
  const samples = useRef<{ at: number; left: number }[]>([]).current;
  const at = performance.now();
  if (!isRunning || left > (samples.at(-1)?.left ?? 0)) samples.length = 0;
  if (isRunning && samples.at(-1)?.left !== left) samples.push({ at, left });
  while (samples.length > 2 && at - (samples[0]?.at ?? at) > RATE_WINDOW) samples.shift();
  const first = samples[0];
  if (!first || at - first.at < 1500 || first.left === left) return undefined;
  return ((left / (first.left - left)) * (at - first.at)) / 1000;
}

interface WorkProps {
  title: string;
  detail: string;
  done: number;
  total: number;
  paused?: boolean;
  onPause?(paused: boolean): void;
  onCancel?(): void;
}

export function Work({ title, detail, done, total, paused, onPause, onCancel }: WorkProps) {
  const seconds = useSecondsLeft(total - done, !paused);
  return (
    <div class="work" role="group" aria-label={title}>
      <div class="row">
        <div class="grow">
          <div class="work-title">{title}</div>
          <div class="hint">{joined(detail, paused ? "paused" : seconds && timeLeft(seconds))}</div>
        </div>
        {onPause && (
          <IconButton
            icon={paused ? Play : Pause}
            label={paused ? "Resume" : "Pause"}
            onClick={() => onPause(!paused)}
          />
        )}
        {onCancel && <IconButton icon={X} label="Cancel" onClick={onCancel} />}
      </div>
      <progress aria-label={title} value={done} max={total || 1} />
    </div>
  );
}

function cancelEmbedding(session: Session) {
  return confirmAction(
    "Search by keyword only?",
    "Indexing by meaning stops. Every document can still be found by its words. You can switch it on again under “Search model” in the library menu.",
    { label: "Stop indexing", run: () => changeModelOptions(session, { keywordOnly: true }) },
  );
}

/** All that the library is busy with. */
export function WorkProgress({ session }: { session: Session }) {
  const { intake, rereading } = session;
  const reading = intake.progress.value;
  const again = rereading.progress.value;
  const { download, pending, chunks, embedding, error, unconverted, readOnly } =
    session.status.value;
  return (
    <div class="work-list">
      {reading && (
        <Work
          title="Reading files"
          detail={`${number(reading.filesDone)} of ${number(reading.files)}`}
          done={reading.done}
          total={reading.total}
          paused={intake.paused.value}
          onPause={(paused) => intake.setPaused(paused)}
          onCancel={() => {
            intake.cancel();
            intake.setPaused(false);
          }}
        />
      )}
      {again && (
        <Work
          title="Reading documents again"
          detail={`${number(again.done)} of ${number(again.total)}`}
          done={again.share}
          total={again.total}
          onCancel={() => rereading.cancel()}
        />
      )}
      {unconverted > 0 && !readOnly && !error && (
        <Work
          title="Updating the library's format"
          detail={`${number(chunks - unconverted)} of ${count(chunks, "passage")}`}
          done={chunks - unconverted}
          total={chunks}
        />
      )}
      {download && (
        <Work
          key={download.model}
          title="Downloading a search model"
          detail={`${size(download.loaded)} of ${size(download.total)}`}
          done={download.loaded}
          total={download.total}
        />
      )}
      {pending > 0 && (embedding === "running" || embedding === "paused") && (
        <Work
          title="Indexing by meaning"
          detail={`${number(Math.max(0, chunks - pending))} of ${count(chunks, "passage")}`}
          done={chunks - pending}
          total={chunks}
          paused={embedding === "paused"}
          onPause={(paused) => (paused ? session.library.pause() : session.library.resume())}
          onCancel={reading || again ? undefined : () => cancelEmbedding(session)}
        />
      )}
      {embedding === "failed" && (
        <Note tone="warning">
          <p>
            {pending > 0
              ? "New documents are found by keyword only."
              : unconverted > 0
                ? "The library works, but its format could not be updated."
                : "The library could not be tidied, so what you removed may still be stored."}{" "}
            {error?.message}
          </p>
          <div class="row">
            <RepairOffer error={error} />
            <Button small onClick={() => session.library.resume()}>
              Try again
            </Button>
          </div>
        </Note>
      )}
    </div>
  );
}
