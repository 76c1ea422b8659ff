//! Writes tables through the `Grid` that all formats share, with a box for each line of a cell.

use super::amounts::is_amount;
use crate::{
    pdf::{
        blocks,
        hyphens::Vocabulary,
        page::{Rect, Slot, bounds},
        prose,
        region::Draft,
    },
    table::{Grid, Header, Line},
    writer::Writer,
};
use citelet_document::{Block, BlockKind, Result, TextBox};

/// A footer or a note that was not known for one may stand between the parts of a table.
const MOST_BLOCKS_BETWEEN: usize = 5;

/// Remembers the last table, whose header holds for its rest on the next page.
#[derive(Default)]
pub struct Tables(Option<Written>);

struct Written {
    header: String,
    /// The extent of each column that has text.
    columns: Vec<Rect>,
    page: Option<u32>,
    /// How many blocks the document had after it.
    end: usize,
}

fn columns_of(draft: &Draft, with_header: bool) -> Vec<Rect> {
    let mut cells: Vec<_> = draft.slots.iter().zip(&draft.cells).collect();
    cells.retain(|(slot, _)| slot.columns.0 == slot.columns.1 && (with_header || !slot.is_header));
    cells.sort_by_key(|(slot, _)| slot.columns.0);
    let column = |cells: &[(&Slot, &Vec<_>)]| bounds(cells.iter().flat_map(|(_, lines)| *lines));
    cells.chunk_by(|a, b| a.0.columns == b.0.columns).map(column).collect()
}

impl Tables {
    /// The header that a table without one takes from the table before, and the columns that it names.
    fn inherited(&mut self, draft: &Draft, out: &Writer) -> Option<(Written, Vec<u32>)> {
        let last = self.0.take()?;
        let between = &out.document.blocks[last.end..];
        let is_next_page = last.page.map(|page| page + 1) == out.place.page;
        let is_aside = |block: &Block| match block.kind {
            BlockKind::Note => true,
            _ => {
                block.text.len() < 80
                    && !block.text.ends_with(':')
                    && !prose::is_caption(&block.text)
            }
        };
        // On one page, only the name of a section parts a table.
        let most = if is_next_page { MOST_BLOCKS_BETWEEN } else { 1 };
        if !(is_next_page || last.page == out.place.page)
            || between.len() > most
            || !between.iter().all(is_aside)
        {
            return None;
        }
        let overlap = |own: Rect, at: usize| last.columns[at].shared_width(own);
        let place = |own: &Rect| {
            let best = (0..last.columns.len())
                .max_by(|&a, &b| overlap(*own, a).total_cmp(&overlap(*own, b)))?;
            (overlap(*own, best) > 0.0).then_some(best as u32)
        };
        let places: Vec<u32> = columns_of(draft, true).iter().map(place).collect::<Option<_>>()?;
        (places.is_sorted_by(|a, b| a < b) && places.len() * 4 >= last.columns.len() * 3)
            .then_some((last, places))
    }

    pub fn write(&mut self, draft: &Draft, words: &Vocabulary, out: &mut Writer) -> Result<()> {
        let cells: Vec<Block> =
            draft.cells.iter().map(|cell| blocks::block(draft, cell, words)).collect();
        let mut grid = Grid::default();
        for (slot, cell) in draft.slots.iter().zip(&cells) {
            set(&mut grid, *slot, &cell.text, draft)?;
        }
        let body =
            draft.slots.iter().filter(|slot| slot.is_header).map(|slot| slot.rows.0 + 1).max();
        let mut lines = Vec::new();
        grid.lines(Header::Marked(body.unwrap_or(0)), &mut |line| lines.push(line))?;

        let own_header = lines
            .iter()
            .find(|line| line.kind == BlockKind::TableHeader)
            .filter(|_| body.is_some());
        let is_next_page = self.0.as_ref().is_some_and(|last| last.page != out.place.page);
        // A first row of words passes for a header, unless the table plainly goes on.
        let is_doubtful = |header: &Line| {
            let is_bold = draft
                .slots
                .iter()
                .zip(&draft.cells)
                .any(|(slot, lines)| slot.is_header && lines[0].bold);
            let has_numbers = lines.iter().any(|line| line.text.split(" | ").any(is_amount));
            let last = self.0.as_ref().filter(|last| last.end == out.document.blocks.len());
            is_next_page
                && !is_bold
                && !has_numbers
                && last.is_some_and(|last| last.header != header.text)
        };
        let may_inherit = own_header.is_none_or(is_doubtful);
        let inherited = may_inherit.then(|| self.inherited(draft, out)).flatten();
        let mut written = own_header.map(|line| Written {
            header: line.text.clone(),
            columns: columns_of(draft, true),
            page: None,
            end: 0,
        });
        let has_header = written.is_some() && inherited.is_none();
        let mut places = None;
        if let Some((last, own)) = inherited {
            if last.end < out.document.blocks.len() {
                out.push_cleaned(BlockKind::TableHeader, 0, last.header.clone());
            }
            places = (own.len() < last.columns.len()).then_some(own);
            written = Some(last);
        }
        for Line { kind, rows, text } in lines {
            let text = places.as_deref().map(|places| spread(&text, places)).unwrap_or(text);
            let first = draft.slots.partition_point(|slot| slot.rows.0 < rows.0);
            let count = draft.slots[first..].partition_point(|slot| slot.rows.0 <= rows.1);
            let boxes = boxes(&text, &cells[first..first + count]);
            let (kind, level) = match kind {
                BlockKind::Paragraph => (kind, Block::CAPTION),
                BlockKind::TableHeader if has_header => (kind, 0),
                _ => (BlockKind::TableRow, 0),
            };
            blocks::push(Block { level, boxes, ..Block::new(kind, text) }, out);
        }
        self.0 = written.map(|own| Written {
            page: out.place.page,
            end: out.document.blocks.len(),
            ..own
        });
        Ok(())
    }
}

fn set(
    grid: &mut Grid,
    Slot { rows, columns, is_header, .. }: Slot,
    text: &str,
    draft: &Draft,
) -> Result<()> {
    /// A longer text is a remark that needs the room, and no value of each column.
    const SHARED_BYTES: usize = 60;
    let reach = columns.0..=columns.1;
    let is_lowest = || {
        let mut header = draft.slots.iter().take_while(|slot| slot.is_header);
        !header.any(|slot| slot.rows.0 > rows.0 && reach.contains(&slot.columns.0))
    };
    // The names of narrow columns may stand as close as the words of one name.
    let are_names = || {
        text.split(' ').count() == reach.clone().count()
            && text.split(' ').all(|word| word.starts_with(char::is_uppercase))
    };
    if is_header && columns.0 < columns.1 && are_names() && is_lowest() {
        return reach
            .zip(text.split(' '))
            .try_for_each(|(column, name)| grid.set(rows.0, column, name));
    }
    let is_shared = is_header || columns.0 == 0 || text.len() <= SHARED_BYTES;
    grid.merge(rows.0..=rows.1, if is_shared { reach } else { columns.0..=columns.0 });
    grid.set(rows.0, columns.0, text)
}

/// A row with its cells in these columns, where some of the header's are empty on this page.
fn spread(row: &str, places: &[u32]) -> String {
    let (mut text, mut previous) = (String::new(), 0);
    for (index, cell) in row.split(" | ").enumerate() {
        let place = places.get(index).copied().unwrap_or(previous + 1);
        text.extend(std::iter::repeat_n(" | ", (place - previous) as usize).chain([cell]));
        previous = place;
    }
    text
}

/// The cells' boxes, moved to where their texts are in the row's.
fn boxes(row: &str, cells: &[Block]) -> Vec<TextBox> {
    let (mut boxes, mut from) = (Vec::new(), 0);
    for cell in cells {
        // The cells of a header of several rows are not in the order of its text.
        let found =
            row[from..].find(&cell.text).map(|at| from + at).or_else(|| row.find(&cell.text));
        from = found.map_or(from, |at| at + cell.text.len());
        boxes.extend(cell.boxes.iter().map(|&line| match found {
            Some(at) => {
                TextBox { start: line.start + at as u32, end: line.end + at as u32, ..line }
            }
            None => TextBox { start: 0, end: row.len() as u32, ..line },
        }));
    }
    boxes.sort_by_key(|line| line.start);
    boxes
}
