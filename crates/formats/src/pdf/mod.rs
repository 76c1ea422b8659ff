//! Turns positioned text, from pdf.js or from OCR, into blocks in reading order.
//!
//! The thresholds in these files are judgements, not fits to data, so each says what it tells apart.
//! Lengths are in ems, that is, in multiples of the font's size, unless they say otherwise.

mod bidi;
mod blocks;
mod body;
mod forms;
mod furniture;
mod glyphs;
mod headings;
mod hyphens;
mod input;
mod layers;
mod layout;
mod letters;
mod ligatures;
mod line;
mod margins;
mod marks;
mod numbering;
mod order;
mod page;
mod paragraphs;
mod pictures;
mod prose;
mod region;
mod rules;
mod sheet;
mod spans;
mod strays;
mod tables;
mod visibility;
mod write;

use crate::{
    clean,
    errors::{ReadError, ReadWarning, damaged},
    writer::{self, Held, Source, Writer},
};
use body::Body;
use citelet_document::{Document, Error, Result, Warning};
use hyphens::Vocabulary;
pub use input::{Findings, Overlay, OverlayKind, Page, Run, Shape, ShapeKind};
use page::Layer;
pub use page::Rect;
use pictures::Showings;
use region::Draft;
use serde::Deserialize;
use sheet::{Origin, Sheet};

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

/// The pages of a PDF or an image, gathered one by one.
#[derive(Default)]
pub struct Pages {
    sheets: Vec<Sheet>,
    /// Gathers the attached files, and the warnings that are no page's.
    out: Writer,
}

impl Pages {
    /// Adds the page with that number, or replaces it.
    pub fn set(&mut self, number: u32, page: Page) {
        let index = number.max(1) as usize - 1;
        self.sheets.resize_with(self.sheets.len().max(index + 1), Sheet::default);
        self.sheets[index].replace(Sheet::new(page));
    }

    /// An attached file, which is read and appended under its name.
    pub fn attach(&mut self, name: &str, bytes: Vec<u8>) {
        self.out.embed(name, Source::Bytes(bytes));
    }

    pub fn in_need_of_ocr(&self) -> Vec<u32> {
        (1..).zip(&self.sheets).filter(|(_, sheet)| sheet.needs_ocr()).map(|own| own.0).collect()
    }

    /// Each page that has text and pictures, and where those are, in points. The host is to read
    /// them with OCR, and to hand each to [`Self::add_picture`].
    pub fn take_pictures(&mut self) -> Vec<(u32, Vec<Rect>)> {
        let mut showings = Showings::of(self.sheets.iter().flat_map(|sheet| &sheet.pictures));
        let pages = (1..).zip(&mut self.sheets).filter(|(_, sheet)| !sheet.needs_ocr());
        let areas = |(number, sheet): (u32, &mut Sheet)| {
            let pictures = sheet.pictures.drain(..).filter(|picture| showings.take(picture));
            (number, pictures.map(|picture| picture.rect).collect::<Vec<_>>())
        };
        pages.map(areas).filter(|(_, areas)| !areas.is_empty()).collect()
    }

    pub fn add_picture(&mut self, number: u32, area: Rect, read: Page) {
        let sheet = self.sheets.get_mut((number as usize).wrapping_sub(1));
        let warning = sheet.and_then(|sheet| sheet.add_picture(area, read)).map(Warning::of);
        let warnings = &mut self.out.document.warnings;
        warnings.extend(warning.filter(|own| !warnings.contains(own)));
    }

    /// The document alone. [`crate::read_pages`] also reads the files that are attached to it.
    pub fn finish(self, format: &str, name: &str, properties: &Properties) -> Result<Document> {
        self.finish_holding(format, name, properties).map(|(document, _)| document)
    }

    pub(crate) fn finish_holding(
        self,
        format: &str,
        name: &str,
        properties: &Properties,
    ) -> Result<(Document, Held)> {
        let Self { mut sheets, mut out } = self;
        let Laid { pages, body, words, furniture } = lay_out(&mut sheets, properties);
        let is_unread = |(drafts, sheet): (&Vec<Draft>, &Sheet)| {
            drafts.is_empty() || matches!(sheet.origin, Origin::StampedScan)
        };
        // A portfolio's own page may be no more than a cover.
        if pages.iter().zip(&sheets).all(is_unread) && out.held.files.is_empty() {
            return Err(no_text(sheets.first().map(|sheet| &sheet.origin), properties));
        }
        let showings = Showings::of(sheets.iter().flat_map(|sheet| &sheet.pictures));
        let (mut tables, mut unread) = (tables::Tables::default(), 0);
        for ((number, drafts), sheet) in (1..).zip(&pages).zip(&sheets) {
            match sheet.warning(number, drafts.is_empty()) {
                Some(warning) => out.document.warnings.push(warning),
                None => {
                    unread +=
                        sheet.pictures.iter().filter(|own| showings.is_worth_warning(own)).count()
                }
            }
            out.place.page = Some(number);
            write::page(drafts, &sheet.asides, &words, &mut tables, &mut out)?;
        }
        if unread > 0 {
            out.warn(ReadWarning::UnreadPictures { pictures: &crate::pictures::counted(unread) });
        }
        if properties.is_cut_short {
            out.warn(ReadWarning::TruncatedPdf);
        }
        if let Some(title) = pages.first().and_then(|drafts| headings::title(drafts, &body)) {
            out.set_title(&blocks::block(title, title.lines(), &words).text);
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
        let held = std::mem::take(&mut out.held);
        Ok((out.finish(format, name)?, held))
    }
}

struct Laid {
    pages: Vec<Vec<Draft>>,
    body: Body,
    words: Vocabulary,
    /// The text of each page's headers and footers.
    furniture: Vec<Vec<String>>,
}

/// Takes the text out of the sheets, and sorts it into paragraphs, headings and tables.
fn lay_out(sheets: &mut [Sheet], properties: &Properties) -> Laid {
    let mut layers: Vec<_> =
        sheets.iter_mut().map(|sheet| std::mem::take(&mut sheet.layers)).collect();
    ligatures::restore(layers.iter_mut().flatten().flat_map(|layer| &mut layer.spans).collect());
    for layer in layers.iter_mut().flatten() {
        layer.spans.retain(|span| !span.text.is_empty());
    }
    let body = Body::of(&layers);
    let furniture = furniture::drop_repeated(&mut layers, body.size);
    let words = Vocabulary::of(layers.iter().flatten().flat_map(|layer| &layer.spans));
    let drafts_of = |layers: Vec<Layer>| -> Vec<Draft> {
        layers.into_iter().flat_map(|layer| paragraphs::drafts(layer, &body)).collect()
    };
    let mut pages: Vec<_> = layers.into_iter().map(drafts_of).collect();
    headings::mark_headings(&mut pages, &body, &properties.outline);
    pages.iter_mut().for_each(paragraphs::rejoin);
    for next in 1..pages.len() {
        let (before, after) = pages.split_at_mut(next);
        blocks::dehyphenate_across_pages(&mut before[next - 1], &mut after[0], &words);
    }
    for (drafts, sheet) in pages.iter_mut().zip(sheets) {
        sheet.insets.drain(..).for_each(|inset| write::insert_picture(drafts, drafts_of(inset)));
    }
    Laid { pages, body, words, furniture }
}

fn no_text(first: Option<&Origin>, properties: &Properties) -> Error {
    match first {
        _ if properties.is_cut_short => damaged("it breaks off"),
        None => damaged("it has no pages"),
        Some(Origin::Failed(cause)) => damaged(cause),
        Some(Origin::Ocr { .. }) => ReadError::NoTextFound.into(),
        Some(_) => ReadError::NoTextLayer.into(),
    }
}
