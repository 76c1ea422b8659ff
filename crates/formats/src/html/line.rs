//! The text of one block, with HTML's rules for white space.

use crate::{
    clean::is_unspaced,
    runs::{LinkStart, Runs, Style},
};

/// What the layout puts between two texts that the source has side by side.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Gap {
    #[default]
    None,
    /// Nothing is known, so only numbers are kept apart.
    Possible,
    Space,
    Line,
}

#[derive(Default)]
pub struct Line {
    runs: Runs,
    gap: Gap,
    /// Whether only white space has come since a `<br>`.
    pub is_after_break: bool,
}

impl Line {
    pub fn leave(&mut self, gap: Gap) {
        if gap > self.gap {
            self.gap = gap;
        }
    }

    /// Text whose line breaks are only those of the source.
    pub fn push_wrapped(&mut self, text: &str, style: Style) {
        for (index, line) in text.split('\n').enumerate() {
            let line = if index > 0 { line.trim_start() } else { line };
            let joins =
                || self.runs.last().is_some_and(is_unspaced) && line.starts_with(is_unspaced);
            if index > 0 && !joins() {
                self.push(" ", style);
            }
            self.push(line, style);
        }
    }

    pub fn push(&mut self, text: &str, style: Style) {
        let Some(first) = text.chars().next() else { return };
        self.close_gap(first);
        self.is_after_break = self.is_after_break && text.trim_start().is_empty();
        self.runs.push(text, style);
    }

    /// Text that stands for a picture or a control. It is no part of a word, nor in the font around it.
    pub fn push_apart(&mut self, text: &str, style: Style) {
        self.leave(Gap::Space);
        self.push(text, Style { font: Default::default(), ..style });
        self.leave(Gap::Space);
    }

    fn close_gap(&mut self, next: char) {
        let gap = std::mem::take(&mut self.gap);
        let Some(last) = self.runs.last().filter(|_| gap != Gap::None) else { return };
        // With only a space, `12` and `400` would read as one number.
        let is_number = last.is_ascii_digit() && next.is_ascii_digit();
        let is_attached = last.is_whitespace()
            || next.is_whitespace()
            || "([“‘$€£¥/-−".contains(last)
            || ".,;:!?)]”’%/-".contains(next)
            || (is_unspaced(last) && is_unspaced(next));
        self.runs.push_plain(match gap {
            Gap::Line if last == '\n' || next == '\n' => "",
            Gap::Line => "\n",
            _ if is_number => "; ",
            Gap::Space if !is_attached => " ",
            _ => "",
        });
    }

    pub fn push_break(&mut self) {
        self.runs.push_plain("\n");
        (self.gap, self.is_after_break) = (Gap::None, true);
    }

    pub fn start_link(&self) -> LinkStart {
        self.runs.start_link()
    }

    pub fn end_link(&mut self, start: LinkStart, address: &str) {
        self.runs.end_link(start, address);
    }

    /// `None` if it is blank.
    pub fn finish(self) -> Option<String> {
        (!self.runs.is_blank()).then(|| self.runs.finish())
    }
}
