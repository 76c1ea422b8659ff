//! The pictures on pages that have text of their own: which are worth OCR, and which a warning.

use super::{
    input::{Page, Shape, ShapeKind},
    page::Rect,
};
use crate::pictures::{LARGE_AREA, LEAST_SIZE, MOST_SHOWINGS};
use std::collections::HashMap;

/// A scan has at least so many pixels.
const SCAN_PIXELS: u32 = 400_000;
/// In points. Some programs cut a picture into strips, which meet this closely.
const SEAM: f32 = 1.0;
/// Bounds the comparison of each picture with each run.
const MOST_ON_PAGE: usize = 200;

#[derive(Clone, Copy)]
pub struct Picture {
    /// In points.
    pub rect: Rect,
    /// Its object in the file, or 0.
    object: u32,
    pixels: u32,
}

impl Picture {
    pub fn could_be_scan(&self) -> bool {
        self.pixels >= SCAN_PIXELS
    }

    fn is_large(&self) -> bool {
        self.rect.width() * self.rect.height() >= LARGE_AREA
    }

    fn continues(&self, above: &Self) -> bool {
        let (a, b) = (above.rect, self.rect);
        (a.left - b.left).abs().max((a.right - b.right).abs()) < SEAM && a.shared_height(b) > -SEAM
    }
}

/// The page's pictures that could hold a word, and that no layer of text lies on already.
pub fn unread(page: &Page) -> Vec<Picture> {
    let mut pictures: Vec<Picture> = Vec::new();
    for &Shape { kind, rect } in &page.shapes {
        let ShapeKind::Picture { object, pixels } = kind else { continue };
        let own = Picture { rect, object, pixels };
        match pictures.last_mut().filter(|last| own.continues(last)) {
            Some(last) => {
                last.rect = Rect::around([last.rect, rect]);
                last.pixels = last.pixels.saturating_add(pixels);
            }
            None => pictures.push(own),
        }
    }
    pictures.retain(|own| own.rect.width() >= LEAST_SIZE.0 && own.rect.height() >= LEAST_SIZE.1);
    pictures.truncate(MOST_ON_PAGE);
    // An OCR layer has no ink, or lies beneath its scan.
    let last =
        page.shapes.iter().rposition(|shape| matches!(shape.kind, ShapeKind::Picture { .. }));
    pictures.retain(|own| {
        let is_scan = own.rect.width() * own.rect.height() > 0.8 * page.width * page.height;
        let mut layer = page
            .runs
            .iter()
            .filter(|run| run.is_unpainted || (is_scan && Some(run.shapes_below) <= last));
        !layer.any(|run| !own.rect.lies_outside(Rect::at(run.x, run.y)))
    });
    pictures
}

/// How often each object is shown.
pub struct Showings(HashMap<u32, usize>);

impl Showings {
    pub fn of<'a>(pictures: impl Iterator<Item = &'a Picture>) -> Self {
        let mut counts = HashMap::new();
        pictures.for_each(|picture| *counts.entry(picture.object).or_default() += 1);
        counts.remove(&0);
        Self(counts)
    }

    /// A picture that is shown often is a logo or a background.
    pub fn is_worth_warning(&self, picture: &Picture) -> bool {
        picture.is_large()
            && self.0.get(&picture.object).is_none_or(|&count| count <= MOST_SHOWINGS)
    }

    /// Whether OCR is to read it here. One that is shown often is read only once.
    pub fn take(&mut self, picture: &Picture) -> bool {
        match self.0.get_mut(&picture.object) {
            Some(count) if *count > MOST_SHOWINGS => std::mem::replace(count, 0) > 0,
            count => count.is_none_or(|count| *count > 0),
        }
    }
}

/// Moves what OCR read in a picture to its place on a page of that size, without the words that
/// `known` rectangles, in shares of the page, already give.
pub fn placed(mut read: Page, area: Rect, (width, height): (f32, f32), known: &[Rect]) -> Page {
    let scale = area.width() / read.width.max(1.0);
    for run in &mut read.runs {
        (run.x, run.y) = (area.left + run.x * scale, area.top + run.y * scale);
        (run.length, run.size) = (run.length * scale, run.size * scale);
    }
    read.runs.retain(|run| {
        let middle = run.y - 0.3 * run.size;
        let own = Rect { left: run.x, top: middle, right: run.x + run.length, bottom: middle }
            .in_shares(width, height);
        let over = known.iter().filter(|rect| !rect.lies_outside(own));
        2.0 * over.map(|rect| rect.shared_width(own)).sum::<f32>() < own.width()
    });
    Page { width, height, ..read }
}
