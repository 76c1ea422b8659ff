use super::{
    page::Page,
    scanner::{self, Scanner},
};
use crate::table::{Grid, Header};
use citelet_document::Result;

/// With more rows above it, a `\midrule` parts groups of rows.
const HEADER_ROWS: usize = 3;
const MOST_SPAN: i32 = 1000;

/// The parts of a long table in the order in which they are read, without those repeated on each page.
fn parts(body: &str) -> [&str; 3] {
    let mut rest = body;
    let [first_head, head, _, last_foot] =
        ["\\endfirsthead", "\\endhead", "\\endfoot", "\\endlastfoot"].map(|end| {
            let (part, after) = rest.split_once(end)?;
            rest = after;
            Some(part)
        });
    [first_head.or(head).unwrap_or_default(), rest, last_foot.unwrap_or_default()]
}

impl<'a> Page<'a> {
    pub(super) fn spanning_cell(&mut self, name: &str, scanner: &mut Scanner<'a>) -> Result<()> {
        scanner.option();
        let count = scanner
            .argument()
            .trim()
            .parse::<f32>()
            .map_or(1, |count| count as i32)
            .clamp(-MOST_SPAN, MOST_SPAN);
        scanner.skip_arguments(1);
        scanner.option();
        self.set(scanner.argument())?;
        if name == "multirow" {
            self.span.1 = count
        } else {
            self.span.0 = count.max(1) as u32
        }
        Ok(())
    }

    pub(super) fn table(&mut self, body: &'a str) -> Result<()> {
        let (mut cells, mut merges, mut lines, mut header) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        let outer_span = self.span;
        for row in parts(body)
            .into_iter()
            .flat_map(|part| scanner::split(part, &["\\\\", "\\tabularnewline"]))
        {
            let mut row = Scanner::new(row);
            row.skip("*");
            row.skip_length_option();
            let number = lines.len() as u32;
            if header == 0 && lines.len() <= HEADER_ROWS && row.rest.contains("\\midrule") {
                header = lines.len();
            }
            if row.rest.contains("\\caption") && !self.is_inline {
                self.set(row.rest)?;
                continue;
            }
            let (mut column, mut place) = (0, None);
            for source in scanner::split(row.rest, &["&"]) {
                self.span = (1, 1);
                let text = self.line_of(source)?;
                let (columns, rows) = self.span;
                if !text.is_empty() {
                    // A negative count reaches upward.
                    let first =
                        if rows < 0 { number.saturating_add_signed(rows + 1) } else { number };
                    merges.push((
                        first..=number + (rows.max(1) - 1) as u32,
                        column..=column + columns - 1,
                    ));
                    cells.push((first, column, text));
                    // The rules above a row are no part of it.
                    let last = self.lines_of(source).1;
                    place = Some((place.map_or(last, |(first, _)| first), last));
                }
                column = column.saturating_add(columns).min(u32::MAX / 2);
            }
            lines.extend(place);
        }
        self.span = outer_span;
        cells.sort_by_key(|&(row, column, _)| (row, column));
        if self.is_inline {
            let texts = cells.into_iter().map(|(_, _, text)| text).collect::<Vec<_>>();
            self.add(&texts.join("\n"), body);
            return Ok(());
        }
        let mut grid = Grid::default();
        cells.iter().try_for_each(|(row, column, text)| grid.set(*row, *column, text))?;
        merges.into_iter().for_each(|(rows, columns)| grid.merge(rows, columns));
        grid.write_placed(Header::marked(header), self.out, |out, (first, last)| {
            out.place.lines = Some((lines[first as usize].0, lines[last as usize].1));
        })
    }
}
