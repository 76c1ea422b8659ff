import type { Answer, Stage, TokenBudget, Trace } from "citelet";
import { Download, SlidersHorizontal } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { BASES, Verdict } from "../chat/answer-parts.tsx";
import { askAgain } from "../chat/asking.ts";
import { PromptText, PURPOSES } from "../chat/prompt-preview.tsx";
import { NameList } from "../documents/adding.tsx";
import { count, duration, joined, number } from "../format.ts";
import { AnswerSettingsDialog } from "../settings/answer-settings.tsx";
import type { Exchange } from "../state/database.ts";
import type { Session } from "../state/session.ts";
import { isNarrow, panel, showView } from "../state/view.ts";
import { Button, Empty, IconButton, Spinner } from "../ui/controls.tsx";
import { showDialog } from "../ui/dialog.tsx";
import { Panel } from "../panel.tsx";
import { saveFile } from "../ui/transfer.ts";
import { RankFlow, rankingStages } from "./rank-flow.tsx";
import {
  byName,
  decisionsOf,
  describePassage,
  detailsOf,
  keywordsOf,
  promptsOf,
  queriesOf,
  stageLabel,
} from "../stages.ts";

const BUDGET_PARTS = ["instructions", "history", "question", "passages", "answer"] as const;

const timeOf = (stages: Stage[]) => stages.reduce((sum, stage) => sum + stage.milliseconds, 0);

function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section>
      <h3 class="eyebrow">{title}</h3>
      {children}
    </section>
  );
}

function showValue(value: unknown): string {
  if (typeof value === "number") return `${Number(value.toFixed(3))}`;
  if (Array.isArray(value)) return value.map(showValue).join(", ") || "none";
  if (typeof value !== "object" || value === null) return `${value ?? "none"}`;
  return Object.entries(value)
    .map(([key, inner]) => `${key}: ${showValue(inner)}`)
    .join("; ");
}

function Stages({ trace }: { trace: Trace }) {
  const groups = byName(trace);
  const longest = Math.max(1, ...groups.map(([, runs]) => timeOf(runs)));
  return (
    <div class="stages">
      {groups.map(([name, runs]) => {
        const last = runs.at(-1);
        const isSkipped = runs.every(({ skipped }) => skipped);
        const facts = {
          skipped: last?.skipped,
          passages: last?.ranking.length || null,
          ...last?.detail,
        };
        return (
          <details key={name} class={isSkipped ? "skipped" : ""}>
            <summary>
              <span>
                {stageLabel(name)} {runs.length > 1 && `×${runs.length}`}
              </span>
              <span class="meter">
                {!isSkipped && <span style={{ width: `${(100 * timeOf(runs)) / longest}%` }} />}
              </span>
              <span>{isSkipped ? "skipped" : duration(timeOf(runs))}</span>
            </summary>
            <dl class="facts">
              {Object.entries(facts)
                .filter(([key, value]) => key !== "prompt" && value !== undefined && value !== null)
                .map(([key, value]) => (
                  <div key={key}>
                    <dt>{key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)}</dt>
                    <dd>{showValue(value)}</dd>
                  </div>
                ))}
            </dl>
          </details>
        );
      })}
      <p class="hint total">{duration(timeOf(trace.stages))} in all</p>
    </div>
  );
}

function Dropped({ answer }: { answer: Answer }) {
  const byReason = new Map<string, string[]>();
  for (const { name, dropped } of answer.trace.stages) {
    for (const passage of dropped) {
      // After a colon come the figures of that one passage.
      const [kind = "", figures] = passage.reason.split(/: (.*)/);
      const reason = `${stageLabel(name)}: ${kind.replace(/\.$/, "")}`;
      const label = joined(describePassage(answer, passage).label, figures);
      if (!byReason.get(reason)?.push(label)) byReason.set(reason, [label]);
    }
  }
  if (byReason.size === 0) return <p class="muted">No passage was dropped.</p>;
  return [...byReason].map(([reason, names]) => (
    <details class="aside" key={reason}>
      <summary>
        {reason} ({count(names.length, "passage")})
      </summary>
      <NameList names={names} />
    </details>
  ));
}

function Budget({ budget }: { budget: TokenBudget }) {
  const used = BUDGET_PARTS.reduce((sum, part) => sum + budget[part], 0);
  return (
    <>
      <div
        class="budget"
        role="img"
        aria-label={`${number(used)} of ${number(budget.window)} tokens`}
      >
        {BUDGET_PARTS.filter((part) => budget[part] > 0).map((part) => (
          <span
            key={part}
            class={`for-${part}`}
            style={{ width: `${(100 * budget[part]) / budget.window}%` }}
          />
        ))}
      </div>
      <ul class="legend">
        {BUDGET_PARTS.map((part) => (
          <li key={part} class={`for-${part}`}>
            {part === "answer" ? "kept for the answer" : part} {number(budget[part])}
          </li>
        ))}
      </ul>
      <p class="hint">
        Estimated tokens, in a window of {number(budget.window)}. Passages could take up to{" "}
        {number(budget.limit)}.
      </p>
    </>
  );
}

function Pipeline({ question, answer }: { question: string; answer: Answer }) {
  const { trace, evidence } = answer;
  const ranked = rankingStages(answer);
  const budget = detailsOf(trace, "context").at(-1)?.budget;
  const prompts = promptsOf(trace);
  const queries = queriesOf(trace);
  const decisions = decisionsOf(trace);
  return (
    <>
      {ranked.length > 0 && (
        <Section title="Searched for">
          {(queries.length > 0 ? queries.slice(0, 8) : [question]).map((query) => (
            <p class="searched" key={query} dir="auto">
              {query}
            </p>
          ))}
          <ul class="terms" aria-label="Keywords">
            {keywordsOf(trace).terms.map((term, index) => (
              <li key={index}>{showValue(term)}</li>
            ))}
          </ul>
          {evidence && (
            <p class="hint">
              <Verdict evidence={evidence} />, judged mainly by {BASES[evidence.basis]} (
              {evidence.score.toFixed(2)}).
            </p>
          )}
        </Section>
      )}
      {decisions.length > 0 && (
        <Section title="Decisions">
          <dl class="facts">
            {decisions.map(({ name, summary }, index) => (
              <div key={index}>
                <dt>{stageLabel(name)}</dt>
                <dd dir="auto">{summary}</dd>
              </div>
            ))}
          </dl>
        </Section>
      )}
      <Section title="Stages">
        <Stages trace={trace} />
      </Section>
      {ranked.length > 0 && (
        <Section title="How passages were ranked">
          <RankFlow answer={answer} stages={ranked} />
        </Section>
      )}
      <Section title="Dropped">
        <Dropped answer={answer} />
      </Section>
      {budget && (
        <Section title="Token budget">
          <Budget budget={budget} />
        </Section>
      )}
      <Section title="Prompt">
        {prompts.length === 0 && <p class="muted">No prompt was sent.</p>}
        {prompts.map((prompt, index) => (
          <details class="aside" key={index} open={index === prompts.length - 1}>
            <summary>{PURPOSES[prompt.purpose]}</summary>
            <PromptText prompt={prompt} />
          </details>
        ))}
      </Section>
    </>
  );
}

export function TracePanel({ session, exchange }: { session: Session; exchange: Exchange }) {
  const { question, settings, filter, model, answer, error } = exchange;
  const json = () => JSON.stringify({ question, settings, filter, model, ...answer }, null, 2);
  const runAgain = () =>
    showDialog(() => (
      <AnswerSettingsDialog
        title="Run again"
        action="Run"
        initial={settings}
        run={(other) => {
          const id = askAgain(session, exchange, other);
          panel.value = isNarrow.value ? undefined : { kind: "trace", exchange: id };
          showView("chat");
        }}
      />
    ));
  const actions = answer && (
    <>
      <Button kind="quiet" small icon={SlidersHorizontal} onClick={runAgain}>
        Run again
      </Button>
      <IconButton
        icon={Download}
        label="Save as JSON"
        onClick={() => saveFile("trace.json", json())}
      />
    </>
  );
  return (
    <Panel label="Why this answer" title="Why this answer" subtitle={question} actions={actions}>
      {answer ? (
        <div class="panel-scroll trace">
          <Pipeline question={question} answer={answer} />
        </div>
      ) : error ? (
        <p class="padded">{error.message}</p>
      ) : (
        <Empty icon={Spinner}>Answering…</Empty>
      )}
    </Panel>
  );
}
