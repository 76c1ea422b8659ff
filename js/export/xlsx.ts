import { writeXlsx as write } from "hucre/xlsx";

const TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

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
    columns: rows[0]!.map((_, at) => ({ width: at < 2 ? 26 : 50 })),
    freezePane: { rows: 1, columns: 1 },
  };
  return new Blob([(await write({ sheets: [sheet] })) as Uint8Array<ArrayBuffer>], { type: TYPE });
}
