//! Cuts regions into paragraphs and rows, and rejoins those that a column's end has parted.

use super::{
    body::{self, Body},
    layout,
    page::{Layer, PROSE_WORDS, Rect, SLACK, Span, bounds, ends_short, is_same_size},
    prose,
    region::{self, Draft, Region, Stack, could_follow},
    tables,
};
use citelet_document::BlockKind;

/// A lone line with fewer words, between rows, is a label within the table.
const LABEL_WORDS: usize = 8;
/// Code has an empty line where the step is two of its lines.
const CODE_BLANK_STEP: f32 = 2.2;
/// The least leading that is assumed for body text, and for large text, which is set looser.
const LEADING: f32 = 1.15;
const LARGE_LEADING: f32 = 1.3;
/// Space between paragraphs adds at least this to the line spacing; a superscript adds less.
const PARAGRAPH_STEP: f32 = 1.22;
/// Text larger than this, against the body, may change its weight within one title.
const MIXED_WEIGHT_SIZE: f32 = 1.3;
/// Centred lines share their middle this closely. An indent shifts a line by more than a letter.
const CENTRE_TOLERANCE: f32 = 0.3;
const INDENT: f32 = 0.7;
/// Bounds the search for a paragraph's rest, yet passes a figure's labels.
const MOST_BLOCKS_BETWEEN: usize = 40;

pub fn drafts(layer: Layer, body: &Body) -> Vec<Draft> {
    let (cells, text) = layer.spans.into_iter().partition(|span| span.slot.is_some());
    let mut drafts = drafts_of(layout::regions(text), body);
    mark_notes(&mut drafts, body, layer.page);
    for table in tables::gather(cells) {
        drafts.insert(region::position(&drafts, table.column, |span| span.rect), table);
    }
    drafts.iter_mut().for_each(|draft| draft.is_hidden = layer.is_hidden);
    drafts
}

fn drafts_of(regions: Vec<Region>, body: &Body) -> Vec<Draft> {
    let is_row = |at: usize| regions.get(at).is_some_and(|region| region.cells.len() > 1);
    let is_line = |at: usize| {
        let lines = regions.get(at).map(|region| &region.cells[0][..]);
        matches!(lines, Some([line]) if line.words() < LABEL_WORDS)
    };
    let has_neighbour = |at: usize| {
        let (above, below) = (at.wrapping_sub(1), at + 1);
        is_row(above)
            || is_row(below)
            || (is_line(above) && is_row(at.wrapping_sub(2)))
            || (is_line(below) && is_row(at + 2))
    };
    let is_table_row = |at: usize| {
        let cells = &regions[at].cells;
        cells.len() > 2
            || (is_row(at) && has_neighbour(at) && !prose::is_caption(&cells[0][0].text))
    };
    let in_table: Vec<bool> = (0..regions.len()).map(is_table_row).collect();
    let mut drafts = Vec::new();
    for (Region { mut cells, rect }, in_table) in regions.into_iter().zip(in_table) {
        if in_table {
            drafts.push(Draft::new(BlockKind::TableRow, cells, rect));
            continue;
        }
        if cells.len() == 2 && cells.iter().all(|cell| cell.len() == 1) {
            let second = cells.remove(1).remove(0);
            cells[0][0].absorb(second);
        }
        cells.into_iter().for_each(|stack| split(stack, body, &mut drafts));
    }
    let is_content = |c: char| c.is_alphanumeric() || "☑☒✓✔".contains(c);
    drafts.retain(|draft| draft.spans().any(|line| line.text.contains(is_content)));
    tables::arrange(drafts)
}

fn split(stack: Stack, body: &Body, drafts: &mut Vec<Draft>) {
    let column = bounds(&stack);
    let mut starts = vec![0];
    for at in 1..stack.len() {
        if starts_paragraph(&stack, at, starts[starts.len() - 1], body) {
            starts.push(at);
        }
    }
    starts.push(stack.len());
    let mut spans = stack.into_iter();
    for range in starts.windows(2) {
        let lines: Stack = spans.by_ref().take(range[1] - range[0]).collect();
        let kind = if !body.monospace && lines.iter().all(|line| line.monospace) {
            BlockKind::Code
        } else if prose::opens_item(&lines[0].text) {
            BlockKind::ListItem
        } else {
            BlockKind::Paragraph
        };
        drafts.push(Draft::new(kind, vec![lines], column));
    }
}

fn starts_paragraph(stack: &[Span], at: usize, start: usize, body: &Body) -> bool {
    let (above, line) = (&stack[at - 1], &stack[at]);
    let size = line.size;
    let step = line.baseline - above.baseline;
    let near = &stack[at.saturating_sub(3)..stack.len().min(at + 3)];
    let is_short = ends_short(above, line, bounds(near).right);
    let has_ended = prose::ends_sentence(&above.text);
    let is_dash = line.text.starts_with(['-', '–', '*']);
    let in_list = prose::opens_item(&stack[start].text);
    let may_start_item = has_ended || is_short || in_list;
    if (prose::after_bullet(&line.text).is_some() && (!is_dash || may_start_item))
        || (prose::opens_numbered(&line.text) && may_start_item)
        || (line.marked && (has_ended || stack[start].marked))
    {
        return true;
    }
    if above.monospace && line.monospace && !body.monospace {
        return step > CODE_BLANK_STEP * size;
    }
    if prose::runs_on(&above.text, &line.text)
        && !is_short
        && (above.bold == line.bold || line.text.starts_with(char::is_lowercase))
    {
        return false;
    }
    // Where sentences run on nearby, their step is this text's line spacing.
    let running = near.windows(2).filter(|pair| prose::runs_on(&pair[0].text, &pair[1].text));
    let spacing = running.map(|pair| pair[1].baseline - pair[0].baseline).reduce(f32::min);
    let least = if size > body::LARGE * body.size { LARGE_LEADING } else { LEADING };
    if step > PARAGRAPH_STEP * spacing.unwrap_or(body.leading.max(least) * size)
        || (above.bold != line.bold && size < MIXED_WEIGHT_SIZE * body.size)
        || (above.monospace != line.monospace && is_short)
    {
        return true;
    }
    let shift = (line.rect.left - above.rect.left) / size;
    let is_centred = shift.abs() > CENTRE_TOLERANCE
        && (line.rect.centre() - above.rect.centre()).abs() < CENTRE_TOLERANCE * size;
    if is_centred && !has_ended {
        return false;
    }
    let is_first = at - 1 == start;
    let is_title = is_first
        && is_short
        && !above.bold
        && size < body::LARGE * body.size
        && line.words() >= above.words() + PROSE_WORDS;
    is_title || (has_ended && (is_short || (shift.abs() > INDENT && !is_first)))
}

/// Footnotes are small, marked, and have no body text below them.
fn mark_notes(drafts: &mut [Draft], body: &Body, page: Rect) {
    let is_small = |draft: &Draft| draft.first().size < body::SMALL * body.size;
    let is_body = |draft: &&Draft| !is_small(draft) && draft.first().words() >= PROSE_WORDS;
    let text: Vec<Rect> =
        drafts.iter().filter(is_body).map(|draft| bounds(draft.lines())).collect();
    for draft in drafts.iter_mut().filter(|draft| draft.is_prose() && is_small(draft)) {
        let first = draft.first();
        let has_mark = first.marked
            || first.text.starts_with(|c: char| c.is_ascii_digit() || "*∗†‡".contains(c));
        let is_below = |own: &Rect| own.top > first.rect.top && own.shared_width(first.rect) > 0.0;
        let is_low = first.baseline > (page.top + page.bottom) / 2.0;
        if has_mark && is_low && first.words() > 1 && !text.iter().any(is_below) {
            (draft.kind, draft.level) = (BlockKind::Note, 0);
        }
    }
}

/// Rejoins paragraphs across columns and figures, and moves footnotes to the end.
pub fn rejoin(drafts: &mut Vec<Draft>) {
    drafts.sort_by_key(|draft| (draft.is_hidden, draft.kind == BlockKind::Note));
    let mut at = 0;
    while at < drafts.len() {
        let draft = &drafts[at];
        let mut following = (at + 1..drafts.len()).take(MOST_BLOCKS_BETWEEN);
        let next = following.find(|&later| could_follow(draft, &drafts[later]));
        // Within a column, a formula or table between the two stays between them.
        let is_display = |between: &Draft| {
            between.is_table()
                || (!between.is_prose() && is_same_size(between.first().size, draft.last().size))
        };
        let interrupts = |next: usize| {
            drafts[next].first().baseline > draft.last().baseline
                && drafts[at + 1..next].iter().any(is_display)
        };
        match next
            .filter(|&next| draft.is_prose() && goes_on(draft, &drafts[next]) && !interrupts(next))
        {
            Some(next) => {
                let mut rest = drafts.remove(next);
                drafts[at].cells[0].append(&mut rest.cells[0]);
                drafts[at].column = rest.column;
            }
            None => at += 1,
        }
    }
}

fn goes_on(draft: &Draft, next: &Draft) -> bool {
    let (last, first) = (draft.last(), next.first());
    if next.kind != BlockKind::Paragraph
        || last.words() < PROSE_WORDS
        || ends_short(last, first, draft.column.right)
    {
        return false;
    }
    let is_next_column =
        first.rect.left > last.rect.right && first.baseline < last.baseline - last.size;
    let is_flush = first.rect.left < next.column.left + SLACK * first.size;
    prose::runs_on(&last.text, &first.text)
        || (is_next_column
            && is_flush
            && draft.lines().len() > 1
            && first.words() >= PROSE_WORDS
            && !prose::ends_sentence(&last.text))
}
