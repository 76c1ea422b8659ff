import type { DocumentInfo, Row, Table } from "citelet";
import { Ellipsis, Eraser, Trash2 } from "lucide-preact";
import { CitedMarkdown } from "../chat/cited-text.tsx";
import { DocumentLink } from "../documents/document-link.tsx";
import { changeReview } from "../state/reviews.ts";
import type { Session } from "../state/session.ts";
import { confirmAction } from "../ui/dialog.tsx";
import { Menu } from "../ui/menu.tsx";
import { useFirst } from "../ui/show-more.tsx";

function Cell({ row, name }: { row: Row; name: string }) {
  if (row.state === "pending") return <span class="visually-hidden">Not asked yet</span>;
  if (row.state === "silent")
    return <span class="muted">{row.quoted ? "Nothing found" : "Does not say"}</span>;
  if (row.state === "failed") return <span class="muted">Failed: {row.error?.message}</span>;
  return <CitedMarkdown cited={row} name={name} quotations={row.quoted} />;
}

function ColumnMenu({ id, question }: { id: string; question: string }) {
  const confirm = (label: string, left: Table[]) => () =>
    confirmAction(`${label}?`, question, {
      label,
      danger: true,
      run: () =>
        changeReview(id, (review) => {
          review.columns = review.columns.flatMap((one) =>
            one.question === question ? left : one,
          );
        }),
    });
  return (
    <Menu
      class="icon-button"
      label={`Actions for ${question}`}
      items={[
        {
          label: "Clear the answers",
          icon: Eraser,
          run: confirm("Clear the answers", [{ question, rows: [] }]),
        },
        {
          label: "Remove the column",
          icon: Trash2,
          danger: true,
          run: confirm("Remove the column", []),
        },
      ]}
    >
      <Ellipsis />
    </Menu>
  );
}

interface Props {
  session: Session;
  id: string;
  documents: DocumentInfo[];
  /** Each has a row for each document, in the same order. */
  columns: Table[];
  isLocked: boolean;
}

export function Grid({ session, id, documents, columns, isLocked }: Props) {
  const [shown, more] = useFirst(documents, 50);
  return (
    <>
      <div class="table-scroll review-grid" tabIndex={0} role="region" aria-label="Answers">
        <table>
          <thead>
            <tr>
              <th>Document</th>
              {columns.map(({ question }) => (
                <th key={question}>
                  <div class="row">
                    <bdi class="grow">{question}</bdi>
                    {!isLocked && <ColumnMenu id={id} question={question} />}
                  </div>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map(({ source, title }, at) => (
              <tr key={source}>
                <th scope="row">
                  <DocumentLink session={session} source={source} title={title} />
                </th>
                {columns.map(({ question, rows }) => (
                  <td key={question}>
                    <Cell row={rows[at]!} name={`${question} ${source}`} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {more}
    </>
  );
}
