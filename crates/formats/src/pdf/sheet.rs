//! One page, from the time when it is handed over until the document is written.

use super::{
    glyphs,
    input::{Overlay, OverlayKind, Page},
    layers,
    page::{Layer, Rect, Span},
    pictures::{self, Picture},
};
use crate::{clean, errors::ReadWarning, pictures::description};
use citelet_document::{BlockKind, Warning};

/// Below this, OCR gets many words wrong.
const FAIR_CONFIDENCE: f32 = 60.0;
/// Bullets and symbols are unmapped too. More than so many, and a tenth of a page, are its text.
const GARBLED_CHARACTERS: usize = 20;
/// In shares of the page, about an inch from its edges. Bates numbers and fax lines lie outside.
const TYPE_AREA: Rect = Rect { left: 0.1, top: 0.12, right: 0.9, bottom: 0.88 };

#[derive(Default)]
pub enum Origin {
    #[default]
    Text,
    /// Its fonts do not say which characters they draw.
    Garbled,
    /// An image, with text only in its margins.
    StampedScan,
    Failed(String),
    Ocr {
        confidence: f32,
    },
}

/// Text that belongs to a place on the page, and has no lines there: a comment, or alternative text.
pub struct Aside {
    pub kind: BlockKind,
    pub text: String,
    pub shown: Rect,
}

#[derive(Default)]
pub struct Sheet {
    pub layers: Vec<Layer>,
    pub origin: Origin,
    pub asides: Vec<Aside>,
    /// Those that OCR has not read.
    pub pictures: Vec<Picture>,
    /// What OCR read in each of the others.
    pub insets: Vec<Vec<Layer>>,
    size: (f32, f32),
}

impl Sheet {
    pub fn new(mut page: Page) -> Self {
        layers::drop_unplaced(&mut page);
        page.runs.iter_mut().for_each(glyphs::show_signs);
        let characters = || page.runs.iter().flat_map(|run| run.text.chars());
        let unmapped = characters().filter(|&c| glyphs::is_unmapped(c)).count();
        let is_garbled = unmapped > GARBLED_CHARACTERS && unmapped * 10 > characters().count();
        let has_text = page.runs.iter().any(|run| !run.text.trim().is_empty());
        let asides = page.overlays.iter().filter_map(|own| aside(own, &page, has_text)).collect();
        let pictures = pictures::unread(&page);
        let layers = layers::layers(&mut page);
        let is_in_margin = |span: &Span| span.shown.lies_outside(TYPE_AREA);
        let is_stamp = |layer: &Layer| layer.is_slanted || layer.spans.iter().all(is_in_margin);
        let is_stamped = !layers.is_empty() && layers.iter().all(is_stamp);
        let origin = match (page.failure, page.confidence) {
            (Some(cause), _) => Origin::Failed(cause),
            (_, Some(confidence)) => Origin::Ocr { confidence },
            _ if is_garbled => Origin::Garbled,
            _ if is_stamped && pictures.iter().any(Picture::could_be_scan) => Origin::StampedScan,
            _ => Origin::Text,
        };
        Self {
            layers,
            origin,
            asides,
            pictures,
            insets: Vec::new(),
            size: (page.width, page.height),
        }
    }

    /// Takes a second reading of the same page. One that found nothing leaves the first as it was.
    pub fn replace(&mut self, mut second: Self) {
        if self.layers.is_empty() || !second.layers.is_empty() {
            second.asides.append(&mut self.asides);
            *self = second;
        }
    }

    pub fn needs_ocr(&self) -> bool {
        self.layers.is_empty() || matches!(self.origin, Origin::Garbled | Origin::StampedScan)
    }

    /// Takes what OCR read at `area`, and says what is wrong with that, if anything.
    pub fn add_picture(&mut self, area: Rect, read: Page) -> Option<ReadWarning<'static>> {
        if read.failure.is_some() {
            return Some(ReadWarning::UndecodablePictures { pictures: "A picture was" });
        }
        let layers =
            self.layers.iter().chain(self.insets.iter().flatten()).filter(|layer| !layer.is_hidden);
        let known: Vec<_> = layers.flat_map(|layer| &layer.spans).map(|span| span.shown).collect();
        let mut page = pictures::placed(read, area, self.size, &known);
        // OCR makes up letters for a photo, so what it is unsure of is left out.
        if !page.runs.is_empty() && page.confidence.is_some_and(|own| own < FAIR_CONFIDENCE) {
            return Some(ReadWarning::UncertainPicture);
        }
        layers::drop_unplaced(&mut page);
        self.insets.push(layers::layers(&mut page));
        None
    }

    pub fn warning(&self, page: u32, is_empty: bool) -> Option<Warning> {
        let cause = match &self.origin {
            Origin::Failed(cause) => ReadWarning::DamagedPage { page, cause },
            Origin::Garbled => ReadWarning::GarbledPage { page },
            Origin::StampedScan => ReadWarning::StampedScan { page },
            Origin::Text if is_empty => ReadWarning::BlankPage { page },
            Origin::Ocr { .. } if is_empty => ReadWarning::BlankOcr { page },
            Origin::Ocr { confidence } if *confidence < FAIR_CONFIDENCE => {
                ReadWarning::UncertainOcr { page }
            }
            _ => return None,
        };
        Some(Warning { page: Some(page), ..Warning::of(cause) })
    }
}

fn aside(Overlay { kind, text, rect }: &Overlay, page: &Page, has_text: bool) -> Option<Aside> {
    let (kind, text) = match kind {
        OverlayKind::Figure => (BlockKind::Paragraph, description(text)?),
        OverlayKind::Comment if !text.trim().is_empty() => {
            (BlockKind::Note, format!("Comment: {}", clean::line(text)))
        }
        // Typed onto a scan, it has no label to stand beside.
        OverlayKind::Value if !has_text => (BlockKind::Paragraph, clean::line(text)),
        _ => return None,
    };
    Some(Aside { kind, text, shown: rect.in_shares(page.width, page.height) })
}
