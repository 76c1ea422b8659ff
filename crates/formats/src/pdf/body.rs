//! Finds the look of a document's body text.

use super::{
    page::{Layer, Span},
    prose,
};
use std::collections::BTreeMap;

/// Sizes as multiples of the body's: a point less, as for notes; a heading's; and a title's.
pub const SMALL: f32 = 0.94;
pub const LARGE: f32 = 1.15;
pub const DISPLAY: f32 = 1.4;
/// Sizes are counted in steps of so many points, and leading in ems, to even out rounding.
pub const SIZE_STEP: f32 = 0.25;
const LEADING_STEP: f32 = 0.05;
/// A full line of a narrow column has more words than this, and a cell seldom has.
const FULL_LINE_WORDS: usize = 6;

pub struct Body {
    pub size: f32,
    /// The step from line to line, in multiples of the size.
    pub leading: f32,
    pub bold: bool,
    pub monospace: bool,
}

pub fn weighted_mode(weighted: impl Iterator<Item = (f32, usize)>, precision: f32) -> Option<f32> {
    let mut weights = BTreeMap::new();
    for (value, weight) in weighted {
        *weights.entry((value / precision).round() as i32).or_insert(0) += weight;
    }
    weights.into_iter().rev().max_by_key(|entry| entry.1).map(|entry| entry.0 as f32 * precision)
}

impl Body {
    pub fn of(pages: &[Vec<Layer>]) -> Self {
        let layers = || pages.iter().flatten();
        let spans = || layers().flat_map(|layer| &layer.spans);
        // The cells of a large table must not outvote the text around it.
        let weight =
            |span: &Span| span.text.len() * if span.words() > FULL_LINE_WORDS { 4 } else { 1 };
        let is_mostly = |has: fn(&Span) -> bool| {
            2 * spans().filter(|span| has(span)).map(weight).sum::<usize>()
                > spans().map(weight).sum()
        };
        let steps = layers()
            .flat_map(|layer| layer.spans.windows(2))
            .filter(|pair| {
                pair[0].is_line_above(&pair[1])
                    && pair[0].words() >= FULL_LINE_WORDS
                    && !prose::ends_sentence(&pair[0].text)
            })
            .map(|pair| ((pair[1].baseline - pair[0].baseline) / pair[0].size, 1));
        let sizes = spans().map(|span| (span.size, weight(span)));
        // With no text to go by, TeX's defaults.
        Self {
            size: weighted_mode(sizes, SIZE_STEP).unwrap_or(10.0),
            leading: weighted_mode(steps, LEADING_STEP).unwrap_or(1.2),
            bold: is_mostly(|span| span.bold),
            monospace: is_mostly(|span| span.monospace),
        }
    }
}
