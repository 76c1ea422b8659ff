//! A page as pdf.js or OCR gives it.

use super::page::Rect;
use serde::Deserialize;

/// Lengths are in points, from the top left corner of the page as it is shown.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Page {
    pub width: f32,
    pub height: f32,
    /// In the order in which the file draws them.
    pub runs: Vec<Run>,
    pub overlays: Vec<Overlay>,
    /// Where each character starts and ends along its run.
    #[serde(skip)]
    pub edges: Vec<f32>,
    /// In the order in which the file draws them.
    #[serde(skip)]
    pub shapes: Vec<Shape>,
    /// Why the page could not be read, if so.
    pub failure: Option<String>,
    /// Set when the text comes from OCR: its confidence, from 0 to 100.
    pub confidence: Option<f32>,
}

/// Text in one font, drawn in one go.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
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
    /// The font's name, if it may be one of signs.
    pub font: Option<String>,
    /// As 0xRRGGBB, if it is filled with one plain colour.
    pub colour: Option<u32>,
    /// Drawn without ink, as the text over a scan is.
    pub is_unpainted: bool,
    /// Clipped away, or in a layer that is switched off.
    pub is_masked: bool,
    /// How many of the page's shapes are drawn before it.
    pub shapes_below: usize,
    /// Which of the page's pairs of `edges` is its first character's.
    pub first_edge: Option<usize>,
    #[serde(skip)]
    pub findings: Findings,
}

/// What the rest of the page says about a run.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub(super) is_struck: bool,
    /// A ruled line or the like parts it from the text before it, however near that is.
    pub(super) starts_cell: bool,
    /// The address of the link that ends with it, as it is to be written.
    pub(super) address: Option<String>,
}

/// What lies on a page besides its content.
#[derive(Clone, Debug, Deserialize)]
pub struct Overlay {
    pub kind: OverlayKind,
    pub text: String,
    pub rect: Rect,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OverlayKind {
    /// Typed into a field or onto the page.
    Value,
    Ticked,
    Unticked,
    Comment,
    /// One line of a link. The text is its address.
    Link,
    Strike,
    /// The text is the figure's alternative text.
    Figure,
}

/// Something that is drawn and is no text.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub kind: ShapeKind,
    pub rect: Rect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShapeKind {
    /// An opaque rectangle of this colour.
    Fill(u32),
    /// Paint somewhere within its box, with its colour if that is plain.
    Drawing(Option<u32>),
    /// A level or upright stroke.
    Line,
    /// With the number of its object in the file, or 0.
    Picture { object: u32, pixels: u32 },
    /// A curved or slanted stroke.
    Stroke,
}

impl Shape {
    /// Decodes the numbers that js/formats/pdf/shapes.ts writes.
    pub fn list(numbers: &[f32]) -> Vec<Self> {
        let shape = |&[kind, left, top, right, bottom, value, pixels]: &[f32; 7]| {
            let kind = match kind as u8 {
                0 => ShapeKind::Fill(value as u32),
                1 => ShapeKind::Drawing((value >= 0.0).then_some(value as u32)),
                2 => ShapeKind::Line,
                3 => ShapeKind::Picture { object: value as u32, pixels: pixels as u32 },
                _ => ShapeKind::Stroke,
            };
            Self { kind, rect: Rect { left, top, right, bottom } }
        };
        numbers.as_chunks().0.iter().map(shape).collect()
    }
}
