//! The state of the page being set. The files beside this one add what each command does to it.

use super::{
    math,
    numbering::{Labels, Numbering},
    scanner::{SILENT_BREAK, Scanner},
};
use crate::{
    clean,
    errors::{ReadWarning, listed},
    runs::{Runs, Style},
    text::LineIndex,
    writer::Writer,
};
use citelet_document::{BlockKind, Result};
use std::{
    collections::{BTreeSet, HashMap},
    mem::{replace, take},
    ops::Range,
};

/// An open environment.
pub struct Scope<'a> {
    pub name: &'a str,
    /// How many blocks came before it.
    pub first_block: usize,
    pub outer_kind: (BlockKind, u8),
    /// For a numbered list: its last number, and its label with `*` for the number, and that one's format.
    pub items: Option<(u32, String, &'static str)>,
}

#[derive(Default)]
pub struct Unread {
    pub files: BTreeSet<String>,
    pub commands: BTreeSet<String>,
}

pub struct Page<'a> {
    pub out: &'a mut Writer,
    source: &'a str,
    lines: LineIndex,
    /// The paragraph so far, and where it stands in the source.
    pub runs: Runs,
    range: Option<Range<usize>>,
    pub style: Style,
    pub kind: (BlockKind, u8),
    /// The label of a block whose text has not begun.
    pub marker: String,
    /// Footnotes wait for the end of their paragraph.
    pub notes: Vec<(String, (u32, u32))>,
    pub scopes: Vec<Scope<'a>>,
    /// Within a heading or a cell, nothing starts a block.
    pub is_inline: bool,
    /// In a typewriter's font, `--` is two hyphens.
    pub is_typed: bool,
    pub is_german: bool,
    /// The columns and rows that the cell being set covers.
    pub span: (u32, i32),
    pub depth: usize,
    pub numbering: Numbering,
    /// From the run before.
    pub labels: Labels,
    /// The titles of the author's kinds of theorem.
    pub theorems: HashMap<&'a str, String>,
    pub unread: Unread,
}

impl<'a> Page<'a> {
    pub fn new(source: &'a str, numbering: Numbering, labels: Labels, out: &'a mut Writer) -> Self {
        let lines = LineIndex::new(&source.replace(SILENT_BREAK, "\n"));
        let (runs, range, style, kind, marker, notes, scopes) = Default::default();
        let (is_inline, is_typed, is_german, span, depth, theorems, unread) = Default::default();
        Self {
            out,
            source,
            lines,
            runs,
            range,
            style,
            kind,
            marker,
            notes,
            scopes,
            is_inline,
            is_typed,
            is_german,
            span,
            depth,
            numbering,
            labels,
            theorems,
            unread,
        }
    }

    /// Returns the labels that it met.
    pub fn write(mut self) -> Result<Labels> {
        let mut scanner = Scanner::new(self.source);
        let preamble = scanner.until("\\begin{document}");
        if preamble.len() == self.source.len() {
            self.set(self.source)?;
        } else {
            self.read_preamble(preamble)?;
            self.set(scanner.rest)?;
        }
        self.end_paragraph();
        let Unread { files, commands } = self.unread;
        if !files.is_empty() {
            self.out.warn(ReadWarning::UnreadIncludes { names: &listed(files) });
        }
        if !commands.is_empty() {
            self.out.warn(ReadWarning::UnreadCommands { names: &listed(commands) });
        }
        Ok(self.numbering.labels)
    }

    /// Where a piece of the source stands in it.
    fn range_of(&self, piece: &'a str) -> Range<usize> {
        let start = piece.as_ptr().addr().saturating_sub(self.source.as_ptr().addr());
        start..start + piece.len()
    }

    pub fn lines_of(&self, piece: &'a str) -> (u32, u32) {
        self.lines.of(self.range_of(piece.trim()))
    }

    /// Adds the text that a piece of the source stands for.
    pub fn add(&mut self, text: &str, piece: &'a str) {
        self.runs.push(text, self.style);
        self.cover(piece);
    }

    fn cover(&mut self, piece: &'a str) {
        let own = self.range_of(piece);
        self.range = Some(self.range.as_ref().map_or(own.start, |open| open.start)..own.end);
    }

    pub fn add_formula(&mut self, source: &'a str) {
        let formula = math::formula(source);
        if self.style == Style::default() {
            self.runs.push_formula(&formula);
            self.cover(source);
        } else {
            self.add(&formula, source);
        }
    }

    pub fn space(&mut self) {
        self.runs.push(" ", self.style);
    }

    pub fn break_line(&mut self) {
        self.runs.push("\n", self.style);
    }

    pub fn end_paragraph(&mut self) {
        if self.is_inline {
            return self.break_line();
        }
        let text = take(&mut self.runs).finish();
        if let Some(range) = self.range.take().filter(|_| !text.trim().is_empty()) {
            self.out.place.lines = Some(self.lines.of(range));
            self.out.push(self.kind.0, self.kind.1, &(take(&mut self.marker) + text.trim_start()));
        }
        // A note would part a table from its caption.
        if !self.scopes.iter().any(|scope| scope.name.starts_with("table")) {
            for (note, lines) in take(&mut self.notes) {
                self.out.place.lines = Some(lines);
                self.out.note(&note);
            }
        }
    }

    /// A block of its own, such as a heading.
    pub fn add_block(&mut self, kind: (BlockKind, u8), text: &str, piece: &'a str) {
        if self.is_inline {
            return self.add(&format!(" {text} "), piece);
        }
        self.out.place.lines = Some(self.lines_of(piece));
        self.out.push(kind.0, kind.1, text);
    }

    /// The text of a piece of the source, apart from the paragraph.
    pub fn text_of(&mut self, source: &'a str) -> Result<String> {
        let outer = (take(&mut self.runs), self.range.take(), replace(&mut self.is_inline, true));
        self.set(source)?;
        let text = take(&mut self.runs).finish();
        (self.runs, self.range, self.is_inline) = outer;
        Ok(text)
    }

    pub fn line_of(&mut self, source: &'a str) -> Result<String> {
        Ok(clean::on_one_line(self.text_of(source)?.lines().map(|line| (clean::line(line), false))))
    }
}
