import { tableToCsv, type Answer, type Offer } from "citelet";
import { answerToMarkdown } from "citelet/export";
import {
  Columns3,
  Copy,
  GitCompareArrows,
  Pin,
  Quote,
  RefreshCw,
  Route,
  Sigma,
  Table,
} from "lucide-preact";
import { correctionLabel, costLabel, count, joined, number } from "../format.ts";
import { keywordsOf } from "../stages.ts";
import { RepairOffer } from "../documents/repair.tsx";
import { canPin, pin } from "../pins/pin-dialog.tsx";
import { connectModel } from "../settings/connect.tsx";
import type { Exchange } from "../state/database.ts";
import { createReview } from "../state/reviews.ts";
import type { Session } from "../state/session.ts";
import { writer } from "../state/settings.ts";
import { isGoingOn, whenWorkEnds } from "../state/tabs.ts";
import { openPanel, showComparison } from "../state/view.ts";
import { Button, IconButton, Note, Spinner } from "../ui/controls.tsx";
import { copyText, saveFile } from "../ui/transfer.ts";
import { useAsync } from "../ui/use-async.ts";
import {
  Checks,
  Nearest,
  Reasoning,
  RowTable,
  SourceCards,
  Steps,
  Verdict,
} from "./answer-parts.tsx";
import { draft, regenerate, resumeTable, takeOffer } from "./asking.ts";
import { CitedMarkdown, DraftMarkdown } from "./cited-text.tsx";
import { describeScope } from "./scope.tsx";

interface Props {
  session: Session;
  exchange: Exchange;
}

const ENDINGS = {
  incomplete: "This answer is incomplete.",
  stopped: "Stopped.",
  refused: "You chose not to send the prompt.",
};

function DraftView() {
  if (!draft.value) return null;
  const { activity, text, reasoning, sources, rows, steps } = draft.value;
  return (
    <div class="answer" aria-busy="true">
      <Steps steps={steps} />
      <Reasoning text={reasoning} />
      {text && <DraftMarkdown text={text} sources={sources} />}
      <RowTable rows={rows} name="draft" />
      <p class="activity">
        <Spinner /> {activity}…
      </p>
    </div>
  );
}

function offerLabel(offer: Offer): string {
  const [what, cost] = [count(offer.documents, "document"), costLabel(offer)];
  return offer.strategy === "whole"
    ? `Send ${what} whole (${cost})`
    : `Ask each of ${what} (${cost})`;
}

function coverageLabel({ coverage, found, trace, strategy, usage }: Answer): string {
  const { documents, consulted, unreadablePages } = coverage;
  return joined(
    found
      ? consulted > 0 && `Drew on ${number(consulted)} of ${count(documents, "document")}`
      : `Searched ${count(documents, "document")}`,
    strategy === "whole" && `Sent whole, about ${number(usage.promptTokens)} tokens`,
    unreadablePages && `${count(unreadablePages, "page")} unreadable`,
    ...keywordsOf(trace).corrections.map(correctionLabel),
  );
}

function Ending({ session, exchange }: Props) {
  const { answer, error, rows } = exchange;
  if (answer?.status === "complete") return null;
  const cause = answer ? answer.error : error;
  const text = answer
    ? ENDINGS[answer.status]
    : !error &&
      `The page was closed before the answer ${exchange.streamed ? "was finished" : "came"}.`;
  const canResume = !!(answer?.table ?? rows);
  const again = () => (canResume ? resumeTable : regenerate)(session, exchange);
  return (
    <Note tone={error ? "error" : cause ? "warning" : "info"}>
      <p>
        {text} {cause?.message}
      </p>
      <div class="row wrap">
        <Button small onClick={again}>
          {canResume ? "Read the remaining documents" : "Try again"}
        </Button>
        <RepairOffer error={error} />
        {cause && exchange.model && (
          <Button small kind="quiet" onClick={connectModel}>
            Connection settings
          </Button>
        )}
      </div>
    </Note>
  );
}

/** With `isEarlier`, it shows the answer that `exchange` has failed to replace. */
function AnswerView({
  session,
  exchange,
  answer,
  isEarlier,
}: Props & { answer: Answer; isEarlier?: boolean }) {
  const id = isEarlier ? `${exchange.id} earlier` : exchange.id;
  const model = isEarlier ? exchange.earlier?.model : exchange.model;
  const { table, found, evidence, compared } = answer;
  const isOwn = ({ library }: { library: string }) => library === session.library.name;
  const quotations = answer.strategy === "quotations";
  const isForced = exchange.settings.force;
  return (
    <div class="answer">
      {answer.computation && (
        <p class="eyebrow">
          <Sigma /> Computed from a table
        </p>
      )}
      {answer.trace.stages.some(({ name }) => name === "quote") && (
        <p class="eyebrow">
          <Quote /> Quoted from your documents
        </p>
      )}
      <Steps steps={answer.steps} />
      <Reasoning text={answer.reasoning} />
      <CitedMarkdown cited={answer} name={id} quotations={quotations} />
      {table && <RowTable rows={table.rows} name={id} />}
      {!isEarlier && <Ending session={session} exchange={exchange} />}
      <SourceCards citations={answer.citations} name={id} />
      <Nearest passages={answer.nearest} name={id} />
      <Checks answer={answer} />
      {answer.notices.map(({ code, message }) => (
        <p class="hint" key={code + message}>
          {message}
        </p>
      ))}
      <div class="row wrap offers">
        {compared && isOwn(compared.before) && isOwn(compared.after) && (
          <Button
            small
            icon={GitCompareArrows}
            onClick={() => showComparison(compared.before.source, compared.after.source)}
          >
            See all side by side
          </Button>
        )}
        {table?.rows.every(isOwn) && (
          <Button
            small
            icon={Columns3}
            onClick={() => createReview(session.id, exchange.filter, [table])}
          >
            Add more questions
          </Button>
        )}
        {!found && !isForced && evidence?.verdict === "none" && (
          <Button small onClick={() => regenerate(session, exchange, { force: true })}>
            {writer.value ? "Ask the model anyway" : "Quote the closest passages"}
          </Button>
        )}
        {writer.value &&
          answer.offers.map((offer) => (
            <button
              key={offer.strategy}
              type="button"
              class="link"
              onClick={() =>
                takeOffer(
                  session,
                  isEarlier ? { ...exchange, ...exchange.earlier } : exchange,
                  offer,
                )
              }
            >
              {offerLabel(offer)}
            </button>
          ))}
      </div>
      <div class="answer-foot">
        {evidence && <Verdict evidence={evidence} />}
        <span class="hint grow">
          {joined(coverageLabel(answer), answer.usage.requests > 0 && model)}
        </span>
        <div class="row tight">
          {answer.trace.stages.length > 0 && (
            <Button
              kind="quiet"
              small
              icon={Route}
              onClick={() => openPanel({ kind: "trace", exchange: id })}
            >
              Why this answer
            </Button>
          )}
          {answer.citations.length > 0 && canPin(session.library.name) && (
            <IconButton
              icon={Pin}
              label="Pin this answer"
              onClick={() =>
                pin(session, { title: exchange.question.slice(0, 500), answer, model })
              }
            />
          )}
          {table && (
            <IconButton
              icon={Table}
              label="Save the table as CSV"
              onClick={() => saveFile("answers.csv", tableToCsv(table))}
            />
          )}
          <IconButton
            icon={Copy}
            label="Copy with sources"
            onClick={() => copyText(answerToMarkdown(answer))}
          />
          <IconButton
            icon={RefreshCw}
            label="Regenerate"
            onClick={() => regenerate(session, exchange)}
          />
        </div>
      </div>
    </div>
  );
}

/** What there is of an answer that never came to an end, or is being written in another tab. */
function Unfinished({ session, exchange }: Props) {
  const { id, rows = [], error } = exchange;
  const { value: isElsewhere } = useAsync<boolean>(
    async (signal, showMeanwhile) => {
      if (await isGoingOn(id)) showMeanwhile(true);
      await whenWorkEnds(id, signal);
      return false;
    },
    [exchange],
  );
  return (
    <div class="answer">
      <RowTable rows={rows} name={id} />
      {isElsewhere && !error ? (
        <p class="activity">
          <Spinner /> Being answered in another tab…
        </p>
      ) : (
        (error || isElsewhere === false) && <Ending session={session} exchange={exchange} />
      )}
    </div>
  );
}

export function ExchangeView({ session, exchange, isDraft }: Props & { isDraft: boolean }) {
  const { question, answer, filter, also, earlier, streamed } = exchange;
  const scope = describeScope(filter, also);
  return (
    <article class="exchange">
      <h2 class="question" dir="auto">
        {question}
      </h2>
      {(scope || exchange.firstAskedAt) && (
        <p class="hint">
          {joined(exchange.firstAskedAt && "Run again with other settings", scope)}
        </p>
      )}
      {earlier?.answer && !isDraft && (
        <>
          <AnswerView session={session} exchange={exchange} answer={earlier.answer} isEarlier />
          <p class="eyebrow ruled attempt">New attempt</p>
        </>
      )}
      {streamed && !isDraft && (
        <div class="answer">
          <DraftMarkdown {...streamed} />
        </div>
      )}
      {isDraft ? (
        <DraftView />
      ) : answer ? (
        <AnswerView session={session} exchange={exchange} answer={answer} />
      ) : (
        <Unfinished session={session} exchange={exchange} />
      )}
    </article>
  );
}
