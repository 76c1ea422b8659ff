//! Sets running text. The commands in it are in the files beside this one.

use super::{
    math,
    numbering::{Labels, Numbering},
    scanner::{SILENT_BREAK, Scanner},
};
use crate::{
    clean,
    errors::{ReadError, ReadWarning, listed},
    limits,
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

/// What TeX's fonts make one sign of.
const LIGATURES: [(&str, &str); 8] = [
    ("---", "—"),
    ("--", "–"),
    ("``", "“"),
    ("''", "”"),
    ("!`", "¡"),
    ("?`", "¿"),
    ("`", "‘"),
    ("~", " "),
];
/// Those of babel, in German.
const SHORTHANDS: [(&str, &str); 13] = [
    ("\"a", "ä"),
    ("\"o", "ö"),
    ("\"u", "ü"),
    ("\"A", "Ä"),
    ("\"O", "Ö"),
    ("\"U", "Ü"),
    ("\"s", "ß"),
    ("\"`", "„"),
    ("\"'", "“"),
    ("\"-", ""),
    ("\"|", ""),
    ("\"=", "-"),
    ("\"~", "-"),
];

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
    depth: usize,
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

    /// Sets a group. Any change of style ends with it.
    pub fn set(&mut self, source: &'a str) -> Result<()> {
        if self.depth >= limits::NESTING {
            return Err(ReadError::TooDeep.into());
        }
        self.depth += 1;
        let outer = (self.style, self.is_typed);
        let (mut scanner, mut groups) = (Scanner::new(source), Vec::new());
        while let Some(next) = scanner.rest.chars().next() {
            match next {
                '\\' => self.command(&mut scanner)?,
                '{' => {
                    scanner.take(1);
                    groups.push((self.style, self.is_typed));
                }
                '}' => {
                    scanner.take(1);
                    (self.style, self.is_typed) = groups.pop().unwrap_or(outer);
                }
                '$' => {
                    let closer = if scanner.rest.starts_with("$$") { "$$" } else { "$" };
                    scanner.skip(closer);
                    self.delimited_formula(closer, &mut scanner);
                }
                _ => self.characters(&mut scanner),
            }
        }
        (self.style, self.is_typed) = outer;
        self.depth -= 1;
        Ok(())
    }

    /// No formula runs past the end of its paragraph, so a `$` with no other before that is text.
    pub fn delimited_formula(&mut self, closer: &str, scanner: &mut Scanner<'a>) {
        let is_end = |&(at, byte): &(usize, u8)| {
            let rest = &scanner.rest.as_bytes()[at..];
            rest.starts_with(closer.as_bytes()) || rest.starts_with(b"\n\n") || byte == b'}'
        };
        let end = super::scanner::outermost(scanner.rest)
            .find(is_end)
            .map_or(scanner.rest.len(), |(at, _)| at);
        let source = scanner.take(end);
        if !scanner.skip(closer) {
            return self.add(
                &format!("{}{}", closer.trim_matches(|c| c != '$'), source.replace('\n', " ")),
                source,
            );
        }
        let gap = if matches!(closer, "$$" | "\\]") { " " } else { "" };
        self.runs.push(gap, self.style);
        self.add_formula(source);
        self.runs.push(gap, self.style);
    }

    fn characters(&mut self, scanner: &mut Scanner<'a>) {
        let spaces = scanner.take_while(|c| c.is_ascii_whitespace());
        if spaces.matches('\n').nth(1).is_some() {
            return self.end_paragraph();
        }
        if !spaces.is_empty() {
            let is_joined = self.runs.last().is_some_and(clean::is_unspaced)
                && scanner.rest.starts_with(clean::is_unspaced);
            if !(spaces.chars().all(|c| c == SILENT_BREAK) || (is_joined && spaces.contains('\n')))
            {
                self.space();
            }
            return;
        }
        let word = scanner.take_while(|c| !c.is_ascii() || c.is_ascii_alphanumeric());
        if !word.is_empty() {
            return self.add(word, word);
        }
        let signs = LIGATURES.iter().filter(|(sign, _)| !self.is_typed || *sign == "~");
        let mut signs = signs.chain(SHORTHANDS.iter().filter(|_| self.is_german));
        match signs.find(|(sign, _)| scanner.rest.starts_with(sign)) {
            Some((sign, shown)) => self.add(shown, scanner.take(sign.len())),
            None => {
                let sign = scanner.character();
                self.add(if sign == "&" { " " } else { sign }, sign);
            }
        }
    }
}
