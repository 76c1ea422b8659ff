//! Styled text from any format, written as plain text that means the same.
//!
//! A reader pushes each run with its [`Style`]. What the style says about the words, such as a
//! power or a deletion, comes out in the notation that docs/notation.md lists.

pub mod fields;
pub mod formulas;
pub mod links;
mod scripts;
mod symbols;

pub use scripts::{Script, scripted};
pub use symbols::Font;

/// Marks what a file holds and does not show, such as a filtered row.
pub const HIDDEN: &str = "[hidden]";

pub fn tick_box(is_ticked: bool) -> &'static str {
    if is_ticked { "☑" } else { "☐" }
}

/// A list's bullet if it says something, as a tick or an empty box does. Most are ornaments.
pub fn meaningful_bullet(sign: &str, font: Font) -> String {
    font.shown(sign).chars().take(1).filter(|&c| "☐☑☒✓✔✗✘".contains(c)).collect()
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub is_bold: bool,
    pub is_struck: bool,
    /// White on a white page.
    pub is_invisible: bool,
    pub script: Script,
    pub font: Font,
}

/// The runs of one paragraph or cell.
#[derive(Default)]
pub struct Runs {
    text: String,
    /// Programs split runs anywhere, even within a number, so a notation waits for its last run.
    script: (Script, usize),
    struck_from: Option<usize>,
    has_unbold_text: bool,
    is_invisible: bool,
}

/// Where a link's label starts.
#[derive(Clone, Copy)]
pub struct LinkStart(usize);

impl Runs {
    pub fn push(&mut self, text: &str, style: Style) {
        if text.is_empty() {
            return;
        }
        self.has_unbold_text = self.has_unbold_text || !(style.is_bold || text.trim().is_empty());
        let text = style.font.shown(text);
        if style.is_invisible != self.is_invisible && !text.trim().is_empty() {
            self.restyle(Style::default(), "");
            self.is_invisible = style.is_invisible;
            self.text.extend([" ", if style.is_invisible { HIDDEN } else { "[shown]" }, " "]);
        }
        if style.script != self.script.0 || style.is_struck != self.struck_from.is_some() {
            self.restyle(style, &text);
        }
        self.text.push_str(&text);
    }

    /// Text that has no style of its own, such as a tab or a note's mark.
    pub fn push_plain(&mut self, text: &str) {
        self.push(
            text,
            Style { is_bold: true, is_invisible: self.is_invisible, ..Style::default() },
        );
    }

    /// A formula must not run into a number before it.
    pub fn push_formula(&mut self, formula: &str) {
        if self.text.ends_with(|c: char| c.is_ascii_digit())
            && formula.starts_with(|c: char| c.is_ascii_digit())
        {
            self.push_plain(" ");
        }
        self.push(formula, Style::default());
    }

    pub fn start_link(&self) -> LinkStart {
        LinkStart(self.text.len())
    }

    fn since(&self, start: LinkStart) -> &str {
        &self.text[self.text.floor_char_boundary(start.0)..]
    }

    /// Adds the address, unless the label that was pushed since `start` gives it.
    pub fn end_link(&mut self, start: LinkStart, address: &str) {
        let Some(address) = links::address_after(self.since(start), address) else { return };
        let space = self.text.split_off(self.text.trim_end().len().max(self.open_from()));
        self.push_plain(&address);
        self.push_plain(&space);
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim_end().is_empty()
    }

    pub fn is_all_bold(&self) -> bool {
        !self.has_unbold_text
    }

    /// The last character pushed, for a reader that collapses white space.
    pub fn last(&self) -> Option<char> {
        self.text.chars().next_back()
    }

    pub fn finish(mut self) -> String {
        self.restyle(Style::default(), "");
        self.text
    }

    /// Where the notation that was opened last starts.
    fn open_from(&self) -> usize {
        self.script.1.max(self.struck_from.unwrap_or(0))
    }

    /// Writes out the notations that end before `next`, and opens those of its style.
    fn restyle(&mut self, style: Style, next: &str) {
        if self.script.0 != Script::Normal {
            let (before, own) = self.text.split_at(self.script.1);
            let written = scripts::between(before, own, next, self.script.0);
            self.text.replace_range(self.script.1.., &written);
        }
        if let Some(start) = self.struck_from.take_if(|_| !style.is_struck) {
            let own = self.text.split_off(start);
            self.push_struck(&own);
            if self.text.ends_with('~') && next.starts_with(char::is_alphanumeric) {
                self.text.push(' ');
            }
        }
        if style.is_struck {
            self.struck_from.get_or_insert(self.text.len());
        }
        self.script = (style.script, self.text.len());
    }

    /// Each sentence is marked by itself, since a passage or a quotation may hold only one of them.
    fn push_struck(&mut self, text: &str) {
        let mut start = 0;
        let ends = text.char_indices().map(|(at, c)| (at + c.len_utf8(), c)).filter(|&(end, c)| {
            "\n。".contains(c) || (".!?;".contains(c) && text[end..].starts_with(' '))
        });
        for end in ends.map(|(end, _)| end).chain([text.len()]) {
            let piece = &text[std::mem::replace(&mut start, end)..end];
            let Some((before, after)) = piece.split_once(piece.trim()) else { continue };
            if piece.trim().is_empty() {
                self.text.push_str(piece);
                continue;
            }
            let is_glued = before.is_empty() && self.text.ends_with(char::is_alphanumeric);
            self.text.extend([
                if is_glued { " " } else { before },
                "~~",
                piece.trim(),
                "~~",
                after,
            ]);
        }
    }
}
