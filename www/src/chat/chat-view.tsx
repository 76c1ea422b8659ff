import { computed } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { chatId, exchanges } from "../state/chats.ts";
import type { Session } from "../state/session.ts";
import { draft } from "./asking.ts";
import { Composer } from "./composer.tsx";
import { ExchangeView } from "./exchange-view.tsx";
import { FirstQuestion, Welcome } from "./welcome.tsx";

const draftId = computed(() => draft.value?.exchange);

function Thread({ session }: { session: Session }) {
  const scroller = useRef<HTMLDivElement>(null);
  const shown = exchanges.value;

  // A new question goes to the top and stays there, so that its answer is read from the start
  // and does not move while it is written. The style sheet leaves room below it.
  useLayoutEffect(() => {
    const last = scroller.current?.querySelector<HTMLElement>(".exchange:last-child");
    scroller.current?.scrollTo({ top: last?.offsetTop });
  }, [chatId.value, shown.length]);

  return (
    <div class="scroll thread" ref={scroller}>
      <div class="column">
        {shown.map((exchange) => (
          <ExchangeView
            key={exchange.id}
            session={session}
            exchange={exchange}
            isDraft={exchange.id === draftId.value}
          />
        ))}
      </div>
    </div>
  );
}

export function ChatView({ session }: { session: Session }) {
  const { documents, readOnly } = session.status.value;
  const hasQuestions = exchanges.value.length > 0;
  const isEmpty = documents === 0 && !readOnly && !session.intake.progress.value && !hasQuestions;
  return (
    <>
      {hasQuestions ? (
        <Thread session={session} />
      ) : (
        <div class="scroll centred">
          {isEmpty ? <Welcome session={session} /> : <FirstQuestion session={session} />}
        </div>
      )}
      {!isEmpty && <Composer session={session} />}
    </>
  );
}
