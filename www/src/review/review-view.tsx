import type { DocumentInfo, Table } from "citelet";
import { reviewToCsv, reviewToXlsx } from "citelet/export";
import { ChevronDown, Download, ListFilter, Play, Plus, Table2, Trash2 } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { describeScope, ScopeButton } from "../chat/scope.tsx";
import { Work } from "../documents/work-progress.tsx";
import { costLabel, count, number } from "../format.ts";
import type { SavedReview } from "../state/database.ts";
import { changeReview, createReview, deleteReviews } from "../state/reviews.ts";
import { reviewId, reviewsOf, reviewsRevision } from "../state/reviews.ts";
import type { Session } from "../state/session.ts";
import { writer } from "../state/settings.ts";
import { Button, Empty, Note } from "../ui/controls.tsx";
import { confirmAction } from "../ui/dialog.tsx";
import { Menu } from "../ui/menu.tsx";
import { saveFile } from "../ui/transfer.ts";
import { useAsync } from "../ui/use-async.ts";
import { ViewPage } from "../ui/view-page.tsx";
import { fill, fillFailure, filling, optionsFor } from "./filling.ts";
import { Grid } from "./grid.tsx";

const NEW = "new";

const nameOf = ({ columns }: SavedReview) =>
  columns
    .map(({ question }) => question)
    .join(" · ")
    .slice(0, 60) || "No questions";

/** A row for each document as it is now. What was said of an earlier version no longer holds. */
function laidOut({ question, rows }: Table, documents: DocumentInfo[]): Table {
  const known = new Map(rows.map((row) => [row.source, row]));
  const empty = { text: "", citations: [], markers: [], checks: [], state: "pending" as const };
  return {
    question,
    rows: documents.map(({ library, source, title, hash }) => {
      const row = known.get(source);
      return row?.hash === hash ? row : { ...empty, library, source, title, hash };
    }),
  };
}

function FillButton({
  session,
  review,
  open,
}: {
  session: Session;
  review: SavedReview;
  open: number;
}) {
  const { name, url } = writer.value ?? {};
  const { value: cost, loading } = useAsync(
    async () =>
      writer.value &&
      session.library.estimateReview(
        review.columns.map(({ question }) => question),
        optionsFor(review),
      ),
    [review, open, writer.value],
  );
  return (
    <div class="row wrap">
      <Button
        kind="primary"
        icon={Play}
        disabled={!!writer.value && (loading || !cost)}
        onClick={() => fill(session, review)}
      >
        Fill {count(open, "cell")}
      </Button>
      <span class="hint grow">
        {writer.value
          ? cost &&
            `Passages of ${count(cost.documents, "document")} go to ${url?.host ?? name}: ${costLabel(cost)}.`
          : "With no model connected, the cells are quotations."}
      </span>
    </div>
  );
}

function QuestionForm({ onAdd }: { onAdd(question: string): Promise<unknown> }) {
  const [question, setQuestion] = useState("");
  async function submit(event: Event) {
    event.preventDefault();
    if (!question.trim()) return;
    setQuestion("");
    await onAdd(question.trim());
  }
  return (
    <form class="row" onSubmit={submit}>
      <input
        dir="auto"
        aria-label="Question for a new column"
        placeholder="A question for every document"
        value={question}
        onInput={(event) => setQuestion(event.currentTarget.value)}
      />
      <Button type="submit" icon={Plus}>
        Add column
      </Button>
    </form>
  );
}

function TableMenu({
  session,
  all,
  review,
}: {
  session: Session;
  all: SavedReview[];
  review?: SavedReview;
}) {
  const isFree = review && filling.value?.id !== review.id;
  const scope = session.scope.value;
  const remove = () =>
    confirmAction("Delete this table?", nameOf(review!), {
      label: "Delete",
      danger: true,
      run: () => deleteReviews([review!]),
    });
  return (
    <Menu
      class="button plain small"
      items={[
        ...all.map((one) => ({
          label: nameOf(one),
          checked: one === review,
          run: () => (reviewId.value = one.id),
        })),
        "divider",
        { label: "New table", icon: Plus, run: () => (reviewId.value = NEW) },
        isFree &&
          JSON.stringify(scope) !== JSON.stringify(review.filter) && {
            label: "Use the present scope",
            hint: describeScope(scope, []) || "All documents",
            icon: ListFilter,
            run: () => changeReview(review.id, (saved) => (saved.filter = scope)),
          },
        isFree && { label: "Delete this table", icon: Trash2, danger: true, run: remove },
      ]}
    >
      Tables <ChevronDown />
    </Menu>
  );
}

export function ReviewView({ session }: { session: Session }) {
  const { value: all } = useAsync(() => reviewsOf(session.id), [reviewsRevision.value]);
  const review =
    reviewId.value === NEW ? undefined : (all?.find(({ id }) => id === reviewId.value) ?? all?.[0]);
  const filter = review?.filter ?? session.scope.value;
  const { value: documents = [], error } = useAsync(
    () => session.library.list(filter),
    [JSON.stringify(filter), session.revision.value],
  );
  const columns = useMemo(
    () => review?.columns.map((column) => laidOut(column, documents)) ?? [],
    [review, documents],
  );
  const cells = columns.flatMap(({ rows }) => rows);
  const open = cells.filter(({ state }) => state === "pending" || state === "failed").length;
  const running = filling.value?.id === review?.id ? filling.value : undefined;
  const failure = error ?? (fillFailure.value?.id === review?.id ? fillFailure.value : undefined);

  const addColumn = (question: string) =>
    review
      ? changeReview(review.id, (saved) => {
          if (!saved.columns.some((one) => one.question === question))
            saved.columns.push({ question, rows: [] });
        })
      : createReview(session.id, filter, [{ question, rows: [] }]);

  const actions = (
    <>
      {!!all?.length && <TableMenu session={session} all={all} review={review} />}
      {cells.length > open && (
        <Menu
          class="button plain small"
          items={[
            {
              label: "Excel workbook",
              run: async () => saveFile("review.xlsx", await reviewToXlsx({ columns })),
            },
            { label: "CSV", run: () => saveFile("review.csv", reviewToCsv({ columns })) },
          ]}
        >
          <Download /> Export
        </Menu>
      )}
    </>
  );
  return (
    <ViewPage title="Review table" wide actions={actions}>
      {all && <QuestionForm onAdd={addColumn} />}
      {failure && <Note tone="error">{failure.message}</Note>}
      {running ? (
        <Work
          title="Filling the table"
          detail={`${number(cells.length - open)} of ${count(cells.length, "cell")}`}
          done={cells.length - open}
          total={cells.length}
          onCancel={() => running.controller.abort()}
        />
      ) : (
        review && open > 0 && <FillButton session={session} review={review} open={open} />
      )}
      {review ? (
        <>
          <p class="hint">Rows: {describeScope(filter, []) || "all documents"}.</p>
          <Grid {...{ session, documents, columns }} id={review.id} isLocked={!!running} />
        </>
      ) : (
        all && (
          <Empty icon={Table2}>
            <p>
              Each question becomes a column, and each of {count(documents.length, "document")} a
              row.
            </p>
            <ScopeButton session={session} />
          </Empty>
        )
      )}
    </ViewPage>
  );
}
