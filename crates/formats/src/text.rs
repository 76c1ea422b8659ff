//! Plain text and source code.

use crate::{blobs, clean, writer::Writer};
use citelet_document::BlockKind;
use std::ops::{Range, RangeInclusive};

/// Lines with no empty one between them, as in a log, are cut so that citations stay exact.
pub const BLOCK_LINES: usize = 40;
/// Editors and mail wrap within these widths, up to a line printer's. Other lines end as meant.
const WRAP_WIDTHS: RangeInclusive<usize> = 40..=132;

/// Turns byte offsets into line numbers.
pub struct LineIndex(Vec<usize>);

impl LineIndex {
    pub fn new(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(offset, _)| offset).collect())
    }

    pub fn of(&self, range: Range<usize>) -> (u32, u32) {
        let line = |offset| self.0.partition_point(|&end| end < offset) as u32 + 1;
        (line(range.start), line(range.end.saturating_sub(1).max(range.start)))
    }
}

/// Data pasted from a chat keeps its code fence. The opening line is left empty, so lines keep their numbers.
pub fn unfenced(text: &str) -> &str {
    let inner = text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```"));
    inner.and_then(|inner| Some(&inner[inner.find('\n')?..])).unwrap_or(text)
}

/// Calls `visit` with each run of filled lines, and the number of its first.
fn each_passage<'a>(text: &'a str, mut visit: impl FnMut(u32, &[&'a str])) {
    let mut lines = Vec::new();
    for (number, line) in (1u32..).zip(text.split('\n').chain([""])) {
        let is_blank = line.trim().is_empty();
        let may_cut = lines.len() >= 2 * BLOCK_LINES
            || (lines.len() >= BLOCK_LINES && !line.starts_with(char::is_lowercase));
        if (is_blank || may_cut) && !lines.is_empty() {
            visit(number - lines.len() as u32, &lines);
            lines.clear();
        }
        if !is_blank {
            lines.push(line);
        }
    }
}

fn cite(out: &mut Writer, first: u32, count: usize) {
    out.place.lines = Some((first, first + count as u32 - 1));
}

pub fn write(text: &str, out: &mut Writer) {
    let mut underlines = Vec::new();
    each_passage(&blobs::shortened_keeping_lines(text), |mut first, mut lines| {
        if lines.len() >= 3 && rule_of(lines[0]).is_some() && rule_of(lines[2]).is_some() {
            (first, lines) = (first + 1, &lines[1..]);
        }
        if let [title, underline, rest @ ..] = lines
            && let Some(rule) = rule_of(underline)
            && title.trim().chars().count() <= underline.trim().len() + 2
        {
            if !underlines.contains(&rule) {
                underlines.push(rule);
            }
            cite(out, first, 1);
            let level = underlines.iter().take_while(|&&seen| seen != rule).count() as u8 + 1;
            out.heading(level, title);
            (first, lines) = (first + 2, rest);
        }
        if !lines.is_empty() {
            cite(out, first, lines.len());
            out.paragraph(&unwrap_lines(lines));
        }
    });
}

/// The character that a line of `====` or the like is drawn with.
fn rule_of(line: &str) -> Option<char> {
    let line = line.trim();
    let first = line.chars().next().filter(|c| "=-~^*".contains(*c))?;
    (line.len() >= 3 && line.chars().all(|c| c == first)).then_some(first)
}

/// Rejoins lines that were wrapped at a margin, and keeps the breaks that were meant.
fn unwrap_lines(lines: &[&str]) -> String {
    let width =
        |line: &str| line.trim_end().chars().map(|c| 1 + usize::from(clean::is_unspaced(c))).sum();
    let margin: usize = lines.iter().map(|line| width(line)).max().unwrap_or(0);
    let mut text = lines[0].trim().to_owned();
    for pair in lines.windows(2) {
        let next = pair[1].trim();
        let first_word = next.split(' ').next().unwrap_or_default().chars().count().min(20);
        let was_full = WRAP_WIDTHS.contains(&margin) && width(pair[0]) + first_word + 8 > margin;
        if !was_full || !next.starts_with(|c: char| c.is_alphabetic() || "\"“(".contains(c)) {
            text.push('\n');
        } else if clean::wrap_needs_space(&text, next) {
            text.push(' ');
        }
        text.push_str(next);
    }
    text
}

/// A block ends before an unindented line that follows an empty one, which is where most
/// languages start a definition.
pub fn write_code(text: &str, out: &mut Writer) {
    let mut block = String::new();
    let mut range = (1, 0);
    let mut flush = |block: &mut String, range| {
        out.place.lines = Some(range);
        out.push(BlockKind::Code, 0, &std::mem::take(block));
    };
    each_passage(&blobs::shortened_keeping_lines(text), |first, lines| {
        let last = first + lines.len() as u32 - 1;
        if !lines[0].starts_with([' ', '\t']) || (last - range.0) as usize > BLOCK_LINES {
            flush(&mut block, range);
        }
        if block.is_empty() {
            range.0 = first;
        } else {
            block.extend((range.1..first).map(|_| '\n'));
        }
        block.push_str(&lines.join("\n"));
        range.1 = last;
    });
    flush(&mut block, range);
}
