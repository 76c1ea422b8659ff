// What a document is about, and which others are like it.

import { GitCompareArrows } from "lucide-preact";
import type { Session } from "../state/session.ts";
import { openSource, showComparison } from "../state/view.ts";
import { Button, Spinner } from "../ui/controls.tsx";
import { useAsync } from "../ui/use-async.ts";
import { DocumentLink } from "./document-link.tsx";

/** `onLeave` is called before it leads elsewhere. */
export function Glance(props: { session: Session; source: string; onLeave(): void }) {
  const { session, source, onLeave } = props;
  const { value: summary, error } = useAsync(() => session.library.summary(source), [source]);
  const { value: similar = [] } = useAsync(() => session.library.similar(source), [source]);
  const leave = (next: () => void) => () => {
    onLeave();
    next();
  };
  return (
    <>
      <section class="glance" aria-label="Summary">
        <h3 class="eyebrow">In its own words</h3>
        {error && <p class="hint">{error.message}</p>}
        {!summary && !error && <Spinner />}
        {summary?.sentences.map((passage) => (
          <button
            key={passage.id}
            type="button"
            class="sentence"
            dir="auto"
            onClick={leave(() =>
              openSource({ ...passage, passage, marks: [[passage.start, passage.end]] }),
            )}
          >
            <span class="pinned">{passage.text}</span>
          </button>
        ))}
        {!!summary?.terms.length && (
          <p class="hint" dir="auto">
            <b>Key terms:</b> {summary.terms.join(", ")}
          </p>
        )}
      </section>
      {similar.length > 0 && (
        <section class="glance" aria-label="Related documents">
          <h3 class="eyebrow">Related documents</h3>
          {similar.map((other) => (
            <div class="row" key={other.source}>
              <DocumentLink
                session={session}
                source={other.source}
                title={other.title}
                onOpen={onLeave}
              />
              {other.isNearDuplicate && (
                <Button
                  small
                  icon={GitCompareArrows}
                  onClick={leave(() => showComparison(other.source, source))}
                >
                  Nearly the same: compare
                </Button>
              )}
            </div>
          ))}
        </section>
      )}
    </>
  );
}
