//! A page as pdf.js or OCR gives it, and the pieces of lines that layout works with.

use serde::Deserialize;
use std::ops::Range;

/// Baselines nearer than this are one line: less than the tightest line spacing.
const LEVEL_SHIFT: f32 = 0.4;
/// From baseline to baseline, in text that is set anywhere from tight to double-spaced.
const LINE_STEP: Range<f32> = 0.5..2.7;
/// Allows for OCR's estimates, and still tells 10 points from 11.
const SIZE_TOLERANCE: f32 = 0.07;
/// Edges that are meant to meet may miss each other by a letter's width.
pub const SLACK: f32 = 0.5;
/// A line with fewer words may be a label or a cell. One with so many is taken for prose.
pub const PROSE_WORDS: usize = 4;

/// Lengths are in points, from the top left corner of the page as it is shown.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Page {
    pub width: f32,
    pub height: f32,
    /// In the order in which the file draws them.
    pub runs: Vec<Run>,
    /// Why the page could not be read, if so.
    pub failure: Option<String>,
    /// Set when the text comes from OCR: its confidence, from 0 to 100.
    pub confidence: Option<f32>,
}

/// Text in one font, drawn in one go.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Run {
    pub text: String,
    /// For right-to-left text: each glyph's characters, from left to right.
    pub glyphs: Option<Vec<String>>,
    /// Whether a space was drawn before it, however narrow.
    pub spaced: bool,
    /// Where the baseline starts.
    pub x: f32,
    pub y: f32,
    /// The baseline's direction, in degrees clockwise.
    pub angle: f32,
    pub length: f32,
    pub size: f32,
    pub bold: bool,
    pub monospace: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Rect {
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
        self.text.push(' ');
        self.text.push_str(&next.text);
        self.rect = Rect::around([self.rect, next.rect]);
        self.shown = Rect::around([self.shown, next.shown]);
    }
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
}
