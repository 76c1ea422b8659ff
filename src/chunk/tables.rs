//! Finds a document's tables, and what each of their chunks must repeat to be understood.

use super::{
    TARGET,
    captions::{self, is_caption, is_units_note, states_units},
    same_part, size, split,
};
use crate::{Block, BlockKind};
use std::ops::Range;

const MAX_HEADER: usize = 120;
const MAX_CAPTION_LINE: usize = 40;
const MAX_CAPTION: usize = 60;

pub struct Table {
    /// Its header and rows.
    pub blocks: Range<usize>,
    /// The blocks that belong in one chunk: a small table with its captions, or a large one's start.
    pub together: Range<usize>,
    /// Each of these is empty, or ends with a line break.
    pub caption: String,
    pub header: String,
    /// Whether the first chunk lacks some of the caption, unless that is repeated there too.
    pub repeats_at_start: bool,
}

fn is_in_table(block: &Block) -> bool {
    matches!(block.kind, BlockKind::TableHeader | BlockKind::TableRow)
}

fn extents(blocks: &[Block]) -> Vec<Range<usize>> {
    let mut extents = Vec::<Range<usize>>::new();
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| is_in_table(block)) {
        let goes_on = |last: &&mut Range<usize>| {
            last.end == index
                && block.kind == BlockKind::TableRow
                && same_part(&blocks[index - 1].place, &block.place)
        };
        match extents.last_mut().filter(goes_on) {
            Some(last) => last.end += 1,
            None => extents.push(index..index + 1),
        }
    }
    extents
}

/// For each table, whether the caption after it could be its own. Where tables and captions take
/// turns, the last of them shows on which side the captions stand.
fn may_be_captioned_below(blocks: &[Block], extents: &[Range<usize>]) -> Vec<bool> {
    let mut found = vec![false; extents.len()];
    for (at, own) in extents.iter().enumerate().rev() {
        let is_table_near = extents.get(at + 1).is_some_and(|next| {
            let between = &blocks[own.end..next.start];
            between.len() <= 2 && between.iter().skip(1).all(is_units_note)
        });
        found[at] =
            blocks.get(own.end).is_some_and(is_caption) && (!is_table_near || found[at + 1]);
    }
    found
}

pub fn tables(blocks: &[Block]) -> Vec<Table> {
    let extents = extents(blocks);
    let below = may_be_captioned_below(blocks, &extents);
    let (mut tables, mut claimed) = (Vec::<Table>::new(), 0);
    for (at, own) in extents.iter().enumerate() {
        let first = &blocks[own.start];
        let mut lines = captions::above(&blocks[claimed..own.start], first);
        let (start, above) = (own.start - lines.len(), lines.len());
        lines.reverse();
        let is_next_above_table = extents.get(at + 1).is_some_and(|next| next.start == own.end + 1);
        let after = blocks.get(own.end).filter(|next| match is_caption(next) {
            true => below[at] && !blocks[start..own.start].iter().any(is_caption),
            false => is_units_note(next) && !is_next_above_table,
        });
        claimed = own.end + usize::from(after.is_some());
        lines.extend(after.map(|block| block.text.trim()));
        let is_small = blocks[start..claimed]
            .iter()
            .try_fold(TARGET, |room, block| room.checked_sub(size(&block.text)))
            .is_some();
        let repeats_at_start = lines.len() > above && !is_small;
        let has_header = first.kind == BlockKind::TableHeader;
        let rows = &blocks[own.start + usize::from(has_header)..own.end];
        lines.extend(
            rows.iter().take(2).map(|row| row.text.trim_matches([' ', '|'])).find(is_units_row),
        );
        let header = if has_header { as_line(&first.text, MAX_HEADER) } else { String::new() };
        // A header that comes again on the next page goes on with the same table.
        let is_continued = |earlier: &&Table| {
            let page = blocks[earlier.blocks.end - 1].place.page;
            has_header
                && earlier.header == header
                && page.is_some_and(|page| Some(page + 1) == first.place.page)
        };
        let inherited = tables.last().filter(|_| lines.is_empty()).filter(is_continued);
        tables.push(Table {
            blocks: own.clone(),
            together: start..if is_small { claimed } else { own.end.min(own.start + 2) },
            repeats_at_start: repeats_at_start || inherited.is_some(),
            caption: inherited.map_or_else(|| caption(&lines), |earlier| earlier.caption.clone()),
            header,
        });
    }
    tables
}

fn is_units_row(row: &&str) -> bool {
    !row.contains(" | ") && size(row) <= MAX_CAPTION_LINE && states_units(row)
}

fn as_line(text: &str, budget: usize) -> String {
    format!("{}\n", split::head(text, budget))
}

/// As many lines as fit. The units are worth most, and then the nearest lines.
fn caption(lines: &[&str]) -> String {
    let shortened = |line: &&str| match states_units(line)
        && !states_units(split::head(line, MAX_CAPTION_LINE))
    {
        true => format!(
            "{} … {}",
            split::head(line, MAX_CAPTION_LINE * 2 / 3),
            as_line(units_clause(line), MAX_CAPTION_LINE / 2)
        ),
        false => as_line(line, MAX_CAPTION_LINE),
    };
    let mut lines: Vec<String> = lines.iter().map(shortened).collect();
    while lines.len() > 1 && size(&lines.concat()) > MAX_CAPTION {
        lines.remove(lines.iter().position(|line| !states_units(line)).unwrap_or(0));
    }
    lines.concat()
}

fn units_clause(line: &str) -> &str {
    let starts = line
        .rmatch_indices(['(', ',', '.'])
        .map(|(at, _)| line[at..].trim_start_matches([',', '.', ' ']));
    starts.take(4).find(|rest| states_units(rest)).unwrap_or_default()
}
