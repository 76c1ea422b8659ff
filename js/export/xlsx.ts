import { writeXlsx as write } from "hucre/xlsx";

const TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

const widthOf = (column: number) => (column < 2 ? 26 : 50);
const POINTS_PER_LINE = 15;
const MAX_LINES = 16;

/** LibreOffice does not fit a row to its wrapped text by itself. */
function heightOf(cells: string[]): number {
  const lines = cells.map((cell, column) =>
    cell.split("\n").reduce((sum, line) => sum + 1 + Math.floor(line.length / widthOf(column)), 0),
  );
  return POINTS_PER_LINE * Math.min(MAX_LINES, Math.max(...lines));
}

/** One sheet, whose first row and first column stay in view. */
export async function writeXlsx(rows: string[][]): Promise<Blob> {
  const alignment = { wrapText: true, vertical: "top" } as const;
  const styled = rows.flatMap((cells, row) =>
    cells.map(
      (value, column) =>
        [`${row},${column}`, { value, style: { alignment, font: { bold: row === 0 } } }] as const,
    ),
  );
  const sheet = {
    name: "Review",
    rows,
    cells: new Map(styled),
    columns: rows[0]!.map((_, at) => ({ width: widthOf(at) })),
    rowDefs: new Map(rows.map((cells, at) => [at, { height: heightOf(cells) }])),
    freezePane: { rows: 1, columns: 1 },
  };
  return new Blob([(await write({ sheets: [sheet] })) as Uint8Array<ArrayBuffer>], { type: TYPE });
}
