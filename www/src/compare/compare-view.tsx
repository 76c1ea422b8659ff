import type { Change, Comparison, Version } from "citelet";
import { ArrowLeftRight, Equal, GitCompareArrows } from "lucide-preact";
import { useState } from "preact/hooks";
import { useDocuments } from "../documents/use-documents.ts";
import { baseName, count, joined, number, placeLabel } from "../format.ts";
import type { Session } from "../state/session.ts";
import { compared, isOpenedBy, openSource } from "../state/view.ts";
import { Check, Empty, IconButton, Note, Spinner, TextField } from "../ui/controls.tsx";
import type { Range } from "../ui/marked-text.tsx";
import { useFirst } from "../ui/show-more.tsx";
import { useAsync } from "../ui/use-async.ts";
import { ViewPage } from "../ui/view-page.tsx";

/** With less in common, the two are hardly versions of one text. */
const LOW_OVERLAP = 0.3;

const hasNumbers = ({ before, after }: Change) =>
  !!(before?.numbers.length || after?.numbers.length);

function Side({ version, is, opener }: { version?: Version; is: "del" | "ins"; opener: string }) {
  if (!version) return <div class="side absent" />;
  const { passage, marks, numbers } = version;
  const Mark = is;
  const pieces = marks.flatMap(([start, end], at) => [
    passage.text.slice(marks[at - 1]?.[1] ?? 0, start),
    <Mark key={start} class={numbers.some(([own]) => own === start) ? "figure" : undefined}>
      {passage.text.slice(start, end)}
    </Mark>,
  ]);
  const inDocument = marks.map(([start, end]): Range => [
    passage.start + start,
    passage.start + end,
  ]);
  return (
    <div class={`side ${is}`}>
      <p class="verbatim" dir="auto">
        {pieces}
        {passage.text.slice(marks.at(-1)?.[1] ?? 0)}
      </p>
      <button
        type="button"
        class="link"
        aria-current={isOpenedBy(opener)}
        onClick={() => openSource({ ...passage, passage, marks: inDocument, opener })}
      >
        <bdi class="clip">{joined(baseName(passage.source), placeLabel(passage))}</bdi>
      </button>
    </div>
  );
}

function Changes({ comparison: { changes, total, overlap } }: { comparison: Comparison }) {
  const [onlyNumbers, setOnlyNumbers] = useState(false);
  const [withRenumbered, setWithRenumbered] = useState(false);
  const renumbered = changes.filter(({ kind }) => kind === "renumbered").length;
  const inNumbers = changes.filter(hasNumbers).length;
  const [shown, more] = useFirst(
    [...changes.entries()].filter(([, one]) =>
      onlyNumbers ? hasNumbers(one) : withRenumbered || one.kind !== "renumbered",
    ),
    100,
  );
  return (
    <>
      <div class="row wrap filters">
        <p class="grow" role="status">
          <b>{count(total, "change")}</b>
          <span class="hint">
            {joined(
              `${Math.floor(100 * overlap)}% of the words are the same`,
              total > changes.length && `the first ${number(changes.length)} are shown`,
            )}
            . Case, punctuation and layout are not compared.
          </span>
        </p>
        {inNumbers > 0 && (
          <Check
            label={`Only numbers (${number(inNumbers)})`}
            value={onlyNumbers}
            onChange={setOnlyNumbers}
          />
        )}
        {renumbered > 0 && (
          <Check
            label={`Renumbering too (${number(renumbered)})`}
            value={withRenumbered}
            onChange={setWithRenumbered}
          />
        )}
      </div>
      {overlap < LOW_OVERLAP && (
        <Note>These have little in common, so they may not be versions of one text.</Note>
      )}
      {total === 0 && !withRenumbered && <Empty icon={Equal}>The two have the same wording.</Empty>}
      <ol class="cards" aria-label="Changes">
        {shown.map(([at, change]) => (
          <li class={`card change ${change.kind}`} key={at}>
            <p class="eyebrow">
              <span class="clip">
                {joined(
                  change.kind,
                  hasNumbers(change) && "number",
                  (change.after ?? change.before)?.passage.headings.at(-1),
                )}
              </span>
            </p>
            <div class="sides">
              <Side version={change.before} is="del" opener={`before ${at}`} />
              <Side version={change.after} is="ins" opener={`after ${at}`} />
            </div>
          </li>
        ))}
      </ol>
      {more}
    </>
  );
}

/** A library may have too many documents for a list, so it suggests those that match. */
function DocumentField({ session, label, side }: { session: Session; label: string; side: 0 | 1 }) {
  const value = compared.value[side] ?? "";
  const { value: suggestions = [] } = useAsync(
    () => session.library.paths({ name: value, limit: 50 }),
    [value, session.revision.value],
  );
  return (
    <TextField
      label={label}
      placeholder="Type or pick a name"
      value={value}
      suggestions={suggestions}
      onChange={(source) => (compared.value = compared.value.with(side, source))}
    />
  );
}

export function CompareView({ session }: { session: Session }) {
  const [before = "", after = ""] = compared.value;
  const found = useDocuments(session, [before, after]);
  const hasBoth = found?.has(before) && found.has(after);
  const { value, error, loading } = useAsync(
    async () => (hasBoth ? session.library.compare(before, after) : undefined),
    [hasBoth, before, after, session.revision.value],
  );
  return (
    <ViewPage title="What changed" wide>
      <div class="row bottom">
        <DocumentField session={session} label="Earlier" side={0} />
        <IconButton
          icon={ArrowLeftRight}
          label="Swap"
          onClick={() => (compared.value = [after, before])}
        />
        <DocumentField session={session} label="Later" side={1} />
      </div>
      {error && <Note tone="error">{error.message}</Note>}
      {!hasBoth ? (
        <Empty icon={GitCompareArrows}>
          <p>Choose two documents here, or tick two in the list.</p>
        </Empty>
      ) : loading ? (
        <Empty icon={Spinner}>Comparing…</Empty>
      ) : (
        value && <Changes comparison={value} />
      )}
    </ViewPage>
  );
}
