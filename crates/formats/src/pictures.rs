//! The pictures in a document: which are worth OCR, and which are worth a warning without it.

use crate::{
    archive::Archive,
    clean::{self, is_one_of},
    content::Attachment,
    detect::{self, Container},
    errors::ReadWarning,
    writer::{Picture, Source},
};
use citelet_document::{Block, Document, Warning};
use std::collections::{HashMap, HashSet};

/// In square points, two inches by one and a half. Logos and signatures are smaller.
pub const LARGE_AREA: f32 = 144.0 * 108.0;
/// Stands in for the area where a file states none.
const LARGE_BYTES: u64 = 30_000;
/// In points. Less holds no word, and is an icon or a rule.
pub const LEAST_SIZE: (f32, f32) = (36.0, 10.0);
/// A picture that is shown more often is a logo or a background.
pub const MOST_SHOWINGS: usize = 2;

fn is_large(picture: &Picture, archive: Option<&Archive>) -> bool {
    match (picture.size, &picture.source) {
        (Some((width, height)), _) => width * height >= LARGE_AREA,
        (None, Source::Bytes(bytes)) => bytes.len() as u64 >= LARGE_BYTES,
        (None, Source::Part(path)) => archive.and_then(|zip| zip.size(path)) >= Some(LARGE_BYTES),
    }
}

/// Whether it is made of pixels, in a format that OCR decodes.
fn is_raster(source: &Source) -> bool {
    match source {
        Source::Part(path) => {
            !is_one_of(&detect::extension(path), "emf wmf emz wmz svg svm pict pct eps")
        }
        Source::Bytes(bytes) => matches!(detect::container(bytes), Ok(Some(Container::Image))),
    }
}

pub fn counted(count: usize) -> String {
    if count == 1 { "A large picture was".into() } else { format!("{count} large pictures were") }
}

/// The one warning of a document that is read without OCR.
pub fn unread(pictures: &[Picture], archive: Option<&Archive>) -> Option<Warning> {
    let mut showings = HashMap::<&Source, usize>::new();
    for picture in pictures.iter().filter(|picture| is_large(picture, archive)) {
        *showings.entry(&picture.source).or_default() += 1;
    }
    showings.retain(|_, count| *count <= MOST_SHOWINGS);
    let pictures = &counted(showings.len());
    match showings.keys().any(|source| is_raster(source)) {
        _ if showings.is_empty() => None,
        true => Some(Warning::of(ReadWarning::UnreadPictures { pictures })),
        false => Some(Warning::of(ReadWarning::UndecodablePictures { pictures })),
    }
}

/// Keeps a place in the document for the text of each picture, and returns those for the host to
/// read. `reserved` counts the places in the whole file.
pub fn reserve(
    pictures: Vec<Picture>,
    archive: Option<&Archive>,
    reserved: &mut usize,
    document: &mut Document,
) -> Vec<Attachment> {
    let mut seen = HashSet::new();
    let is_wanted = |picture: &&Picture| {
        picture.size.is_none_or(|(width, height)| width >= LEAST_SIZE.0 && height >= LEAST_SIZE.1)
    };
    let (mut unread, mut places, mut undecodable) = (Vec::new(), Vec::new(), 0);
    for picture in pictures.iter().filter(is_wanted).filter(|picture| seen.insert(&picture.source))
    {
        let bytes = is_raster(&picture.source).then(|| picture.source.clone().into_bytes(archive));
        let Some(Ok(bytes)) = bytes else {
            undecodable += usize::from(is_large(picture, archive));
            continue;
        };
        *reserved += 1;
        let attachment = Attachment::picture(*reserved, bytes);
        let (text, place) = (attachment.name.clone(), picture.place.clone());
        places.push((picture.position, Block { text, place, ..Block::default() }));
        unread.push(attachment);
    }
    if undecodable > 0 {
        let pictures = &counted(undecodable);
        document.warnings.push(Warning::of(ReadWarning::UndecodablePictures { pictures }));
    }
    let mut places = places.into_iter().peekable();
    for (index, block) in std::mem::take(&mut document.blocks).into_iter().enumerate() {
        // Within a table, it would part the rows from their header.
        while let Some((_, place)) = places.next_if(|(at, _)| *at <= index && !is_row(&block)) {
            document.blocks.push(place);
        }
        document.blocks.push(block);
    }
    document.blocks.extend(places.map(|(_, place)| place));
    unread
}

fn is_row(block: &Block) -> bool {
    block.kind == citelet_document::BlockKind::TableRow
}

/// A picture's alternative text, unless a program filled it in with a name or a guess.
pub fn description(stated: &str) -> Option<String> {
    const GUESSES: [&str; 3] =
        ["automatically generated", "generated with", "ai-generated content"];
    const NAMES: &str = "picture image img photo graphic figure shape chart diagram object logo icon \
        untitled bild grafik imagen immagine 图片 図";
    const ENDINGS: &str = "png jpg jpeg gif bmp tif tiff emf wmf svg webp pdf eps";
    let text = clean::line(stated);
    let lower = text.to_lowercase();
    let is_filled_in = GUESSES.iter().any(|guess| lower.contains(guess))
        || is_one_of(lower.trim_end_matches(|c: char| !c.is_alphabetic()), NAMES)
        || lower.rsplit_once('.').is_some_and(|(_, ending)| is_one_of(ending, ENDINGS))
        || (!text.contains(' ') && text.contains(['/', '\\', '_', '@']))
        || text.contains(":\\");
    (text.contains(char::is_alphabetic) && !is_filled_in).then_some(text)
}

/// A length such as `2.5cm`, in points.
pub fn points(length: &str) -> Option<f32> {
    const UNITS: [(&str, f32); 6] =
        [("pt", 1.0), ("in", 72.0), ("cm", 28.35), ("mm", 2.835), ("px", 0.75), ("pc", 12.0)];
    UNITS.iter().find_map(|(unit, points)| {
        Some(length.trim().strip_suffix(unit)?.parse::<f32>().ok()? * points)
    })
}
