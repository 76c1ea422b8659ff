//! Turns positioned text, from pdf.js or from OCR, into blocks in reading order.
//!
//! The thresholds in these files are judgements, not fits to data, so each says what it tells apart.
//! Lengths are in ems, that is, in multiples of the font's size, unless they say otherwise.

mod bidi;
mod blocks;
mod body;
mod furniture;
mod glyphs;
mod headings;
mod hyphens;
mod layout;
mod ligatures;
mod line;
mod numbering;
mod order;
mod page;
mod paragraphs;
mod prose;
mod region;
mod spans;
mod tables;

use crate::{
    clean,
    errors::{ReadError, ReadWarning, damaged},
    writer::{self, Writer},
};
use body::Body;
use citelet_document::{Document, Error, Result, Warning};
use hyphens::Vocabulary;
use page::{Layer, Rect, Span};
pub use page::{Page, Run};
use region::Draft;
use serde::Deserialize;

/// Below this, OCR gets many words wrong.
const FAIR_CONFIDENCE: f32 = 60.0;
/// Bullets and symbols are unmapped too. More than so many, and a tenth of a page, are its text.
const GARBLED_CHARACTERS: usize = 20;
/// In shares of the page, about an inch from its edges. Bates numbers and fax lines lie outside.
const TYPE_AREA: Rect = Rect { left: 0.1, top: 0.12, right: 0.9, bottom: 0.88 };

/// What a file says of itself.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Properties {
    /// Whether the file lacks its end marker.
    pub is_cut_short: bool,
    pub title: String,
    pub author: String,
    pub language: String,
    pub date: String,
    /// Each bookmark's title, and its depth from 1.
    pub outline: Vec<(String, u8)>,
    /// What a viewer shows as the number of each page, if the file says.
    pub page_labels: Vec<String>,
}

enum Origin {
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

/// The pages of a PDF or an image, gathered one by one.
#[derive(Default)]
pub struct Pages {
    layers: Vec<Vec<Layer>>,
    origins: Vec<Origin>,
}

impl Pages {
    /// Adds the page with that number, or replaces it.
    pub fn set(&mut self, number: u32, mut page: Page) {
        let characters = || page.runs.iter().flat_map(|run| run.text.chars()).filter(|c| *c != ' ');
        let unmapped = characters().filter(|&c| glyphs::is_unmapped(c)).count();
        let length = page.runs.iter().map(|run| run.text.chars().count()).sum();
        let origin = match (page.failure.take(), page.confidence) {
            (Some(cause), _) => Origin::Failed(cause),
            (_, Some(confidence)) => Origin::Ocr { confidence },
            _ if unmapped > GARBLED_CHARACTERS && unmapped * 10 > length => Origin::Garbled,
            _ => Origin::Text,
        };
        let index = number.max(1) as usize - 1;
        while self.layers.len() <= index {
            self.layers.push(Vec::new());
            self.origins.push(Origin::Text);
        }
        let layers = spans::layers(page);
        // A second reading that found nothing leaves the first as it was.
        if layers.is_empty() && !self.layers[index].is_empty() {
            return;
        }
        self.layers[index] = layers;
        self.origins[index] = origin;
    }

    fn numbers(&self, is_wanted: impl Fn(&[Layer], &Origin) -> bool) -> Vec<u32> {
        let pages = (1..).zip(self.layers.iter().zip(&self.origins));
        let wanted = pages.filter(|(_, (layers, origin))| is_wanted(layers, origin));
        wanted.map(|(number, _)| number).collect()
    }

    /// These may be scans with a stamp on them. Only the host can see whether they hold an image.
    pub fn with_text_only_in_margins(&self) -> Vec<u32> {
        self.numbers(|layers, _| {
            let is_in_margin = |span: &Span| span.shown.lies_outside(TYPE_AREA);
            let is_stamp = |layer: &Layer| layer.is_slanted || layer.spans.iter().all(is_in_margin);
            !layers.is_empty() && layers.iter().all(is_stamp)
        })
    }

    pub fn mark_as_scan(&mut self, number: u32) {
        if let Some(origin) = self.origins.get_mut((number as usize).wrapping_sub(1)) {
            *origin = Origin::StampedScan;
        }
    }

    pub fn in_need_of_ocr(&self) -> Vec<u32> {
        self.numbers(|layers, origin| {
            layers.is_empty() || matches!(origin, Origin::Garbled | Origin::StampedScan)
        })
    }

    pub fn finish(mut self, format: &str, name: &str, properties: &Properties) -> Result<Document> {
        let spans = self.layers.iter_mut().flatten().flat_map(|layer| &mut layer.spans);
        ligatures::restore(spans.collect());
        for layer in self.layers.iter_mut().flatten() {
            layer.spans.retain(|span| !span.text.is_empty());
        }
        let body = Body::of(&self.layers);
        let furniture = furniture::drop_repeated(&mut self.layers, body.size);
        let words = Vocabulary::of(self.layers.iter().flatten().flat_map(|layer| &layer.spans));
        let drafts_of =
            |layer: Layer| paragraphs::drafts(layout::regions(layer.spans), &body, layer.page);
        let page_of = |layers: Vec<Layer>| layers.into_iter().flat_map(drafts_of).collect();
        let mut pages: Vec<Vec<Draft>> = self.layers.into_iter().map(page_of).collect();
        headings::mark_headings(&mut pages, &body, &properties.outline);
        pages.iter_mut().for_each(paragraphs::rejoin);
        for next in 1..pages.len() {
            let (before, after) = pages.split_at_mut(next);
            blocks::dehyphenate_across_pages(&mut before[next - 1], &mut after[0], &words);
        }

        let mut out = Writer::default();
        for ((number, drafts), origin) in (1..).zip(&pages).zip(&self.origins) {
            out.document.warnings.extend(page_warning(number, origin, drafts.is_empty()));
            out.document.blocks.extend(drafts.iter().map(|draft| {
                let mut block = blocks::block(draft, &words);
                block.place.page = Some(number);
                block
            }));
        }
        let is_unread = |(drafts, origin): (&Vec<Draft>, &Origin)| {
            drafts.is_empty() || matches!(origin, Origin::StampedScan)
        };
        if pages.iter().zip(&self.origins).all(is_unread) {
            return Err(no_text(&self.origins, properties));
        }
        if properties.is_cut_short {
            out.warn(ReadWarning::TruncatedPdf);
        }
        if let Some(title) = pages.first().and_then(|drafts| headings::title(drafts, &body)) {
            out.set_title(&blocks::block(title, &words).text);
        }
        out.set_title(&properties.title);
        out.set_authors([&properties.author]);
        out.document.page_numbers = numbering::runs(&properties.page_labels, &furniture);
        out.set_language(&properties.language);
        out.document.date = clean::iso_date(&properties.date);
        out.document.page_count = Some(pages.len() as u32);
        if out.document.title.is_empty() {
            out.document.title = writer::stem(name);
        }
        out.finish(format, name)
    }
}

fn page_warning(page: u32, origin: &Origin, is_empty: bool) -> Option<Warning> {
    let cause = match origin {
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

fn no_text(origins: &[Origin], properties: &Properties) -> Error {
    match origins.first() {
        _ if properties.is_cut_short => damaged("it breaks off"),
        None => damaged("it has no pages"),
        Some(Origin::Failed(cause)) => damaged(cause),
        Some(Origin::Ocr { .. }) => ReadError::NoTextFound.into(),
        Some(_) => ReadError::NoTextLayer.into(),
    }
}
