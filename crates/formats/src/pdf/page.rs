//! The pieces of lines that layout works with.

use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Baselines nearer than this are one line: less than the tightest line spacing.
const LEVEL_SHIFT: f32 = 0.4;
/// From baseline to baseline, in text that is set anywhere from tight to double-spaced.
const LINE_STEP: Range<f32> = 0.5..2.7;
/// Allows for OCR's estimates, and still tells 10 points from 11.
const SIZE_TOLERANCE: f32 = 0.07;
/// What a ragged right edge may leave free although the next word would fit.
const RAGGED_EDGE: f32 = 2.0;
/// Edges that are meant to meet may miss each other by a letter's width.
pub const SLACK: f32 = 0.5;
/// A line with fewer words may be a label or a cell. One with so many is taken for prose.
pub const PROSE_WORDS: usize = 4;

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Rect {
    pub fn at(x: f32, y: f32) -> Self {
        Self { left: x, top: y, right: x, bottom: y }
    }

    pub fn around(all: impl IntoIterator<Item = Self>) -> Self {
        let union = |a: Self, b: Self| Self {
            left: a.left.min(b.left),
            top: a.top.min(b.top),
            right: a.right.max(b.right),
            bottom: a.bottom.max(b.bottom),
        };
        all.into_iter().reduce(union).unwrap_or_default()
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub fn middle(self) -> f32 {
        (self.top + self.bottom) / 2.0
    }

    /// The upright box around it, once it is turned clockwise about the page's corner.
    pub fn turned(self, degrees: f32) -> Self {
        if degrees == 0.0 {
            return self;
        }
        let (sin, cos) = degrees.to_radians().sin_cos();
        let corners = [self.left, self.right].map(|x| [(x, self.top), (x, self.bottom)]);
        let corners = corners.into_iter().flatten();
        Self::around(corners.map(|(x, y)| Self::at(x * cos - y * sin, x * sin + y * cos)))
    }

    pub fn in_shares(self, width: f32, height: f32) -> Self {
        let shares =
            [self.left / width, self.top / height, self.right / width, self.bottom / height];
        let [left, top, right, bottom] = shares.map(|at| at.clamp(0.0, 1.0));
        Self { left, top, right, bottom }
    }

    pub fn lies_outside(self, area: Self) -> bool {
        self.shared_width(area) < 0.0 || self.shared_height(area) < 0.0
    }

    pub fn centre(self) -> f32 {
        (self.left + self.right) / 2.0
    }

    /// How far the two overlap from side to side; negative if they do not.
    pub fn shared_width(self, other: Self) -> f32 {
        self.right.min(other.right) - self.left.max(other.left)
    }

    pub fn shared_height(self, other: Self) -> f32 {
        self.bottom.min(other.bottom) - self.top.max(other.top)
    }
}

/// A line of a column or of a cell.
#[derive(Clone, Debug, Default)]
pub struct Span {
    pub text: String,
    /// Turned and mirrored so that the text runs from left to right and from top to bottom.
    pub rect: Rect,
    pub baseline: f32,
    /// In fractions of the page as it is shown.
    pub shown: Rect,
    pub size: f32,
    pub bold: bool,
    pub monospace: bool,
    /// Whether it opens with a raised mark, as a footnote does.
    pub marked: bool,
    /// Whether a ruled line or the like parts it from the span before it.
    pub starts_cell: bool,
    /// Each link's address, after how many characters other than spaces. In the text, it would
    /// mislead every rule that looks at words.
    pub addresses: Vec<(usize, String)>,
    pub slot: Option<Slot>,
}

/// A cell's place among the tables of its layer. Ranges are inclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub table: u32,
    pub rows: (u32, u32),
    pub columns: (u32, u32),
    pub is_header: bool,
}

pub fn printed_length(text: &str) -> usize {
    text.chars().filter(|c| !c.is_whitespace()).count()
}

impl Span {
    pub fn is_level_with(&self, other: &Self) -> bool {
        (self.baseline - other.baseline).abs() < LEVEL_SHIFT * self.size.min(other.size)
    }

    pub fn is_line_above(&self, below: &Self) -> bool {
        let step = (below.baseline - self.baseline) / self.size.max(below.size);
        LINE_STEP.contains(&step) && is_same_size(self.size, below.size)
    }

    pub fn words(&self) -> usize {
        let ideographs = self.text.chars().filter(|&c| crate::clean::is_unspaced(c)).count();
        self.text.split(' ').count() + ideographs / 2
    }

    pub fn absorb(&mut self, next: Self) {
        if next.text.len() > self.text.len() {
            (self.size, self.baseline) = (next.size, next.baseline);
            (self.bold, self.monospace) = (next.bold, next.monospace);
        }
        let before = printed_length(&self.text);
        self.addresses.extend(next.addresses.into_iter().map(|(at, own)| (before + at, own)));
        self.text.push(' ');
        self.text.push_str(&next.text);
        self.rect = Rect::around([self.rect, next.rect]);
        self.shown = Rect::around([self.shown, next.shown]);
    }
}

/// Whether the next line's first word would have fitted on this line.
pub fn ends_short(line: &Span, next: &Span, edge: f32) -> bool {
    let word = next.text.split(' ').next().unwrap_or_default();
    let letters =
        if word.starts_with(crate::clean::is_unspaced) { 2 } else { word.chars().count() };
    let letter_width = next.rect.width() / next.text.chars().count() as f32;
    line.rect.right + letters as f32 * letter_width + RAGGED_EDGE * line.size < edge
}

pub fn is_same_size(a: f32, b: f32) -> bool {
    (a - b).abs() <= SIZE_TOLERANCE * a.max(b)
}

pub fn bounds<'a>(spans: impl IntoIterator<Item = &'a Span>) -> Rect {
    Rect::around(spans.into_iter().map(|span| span.rect))
}

/// A page's text that runs in one direction, in the order in which it is drawn.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub spans: Vec<Span>,
    /// The page's edges, turned as the spans are.
    pub page: Rect,
    pub is_slanted: bool,
    /// Whether nobody sees it, as when it is white on white.
    pub is_hidden: bool,
}
