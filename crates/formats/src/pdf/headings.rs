//! Finds the headings, which stand out from the body text.

use super::{
    body::{self, Body, SIZE_STEP, weighted_mode},
    prose,
    region::Draft,
};
use citelet_document::BlockKind;
use std::collections::HashMap;

/// The lines and characters past which large text is a pull quote, and bold text is emphasis.
const LARGE_LIMIT: (usize, usize) = (4, 200);
const BODY_SIZED_LIMIT: (usize, usize) = (2, 120);
/// A heading may be a sentence, if it is no longer than a line.
const SENTENCE_CHARACTERS: usize = 60;
/// A title is among a page's first blocks, below a logo or a date, and a step above the body's size.
const TITLE_BLOCKS: usize = 5;
const TITLE_SIZE: f32 = 1.1;
/// A later heading so much larger than the first makes that a journal's name or a label.
const FAR_LARGER: f32 = 1.2;

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

fn text_of(draft: &Draft) -> String {
    draft.lines().iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
}

fn is_heading(draft: &Draft, body: &Body, bookmarks: &HashMap<String, u8>) -> bool {
    if !draft.is_prose() || draft.is_hidden || draft.lines().len() > LARGE_LIMIT.0 {
        return false;
    }
    let (first, text) = (draft.first(), text_of(draft));
    let (length, letters) = (text.chars().count(), letters(&text));
    let is_wordy = letters.chars().count() >= 2 && letters.chars().count() * 2 >= length;
    if !is_wordy
        || length > LARGE_LIMIT.1
        || text.contains('…')
        || text.starts_with('•')
        || prose::is_caption(&text)
        || prose::states_units(&text)
    {
        return false;
    }
    let is_sentence = text.ends_with(['.', ',', ';', '。']);
    if first.size >= body::LARGE * body.size {
        return !(is_sentence && (length > SENTENCE_CHARACTERS || text.ends_with('。')))
            && (first.size >= body::DISPLAY * body.size || !text.starts_with(char::is_lowercase));
    }
    let is_capitals =
        prose::section_depth(&text).is_some() && text == text.to_uppercase() && letters.is_ascii();
    let is_bookmarked =
        bookmarks.contains_key(&letters) && !text.ends_with(|c: char| c.is_ascii_digit());
    first.size >= body::SMALL * body.size
        && draft.lines().len() <= BODY_SIZED_LIMIT.0
        && length <= BODY_SIZED_LIMIT.1
        && !is_sentence
        && !text.starts_with(char::is_lowercase)
        && ((first.bold && !body.bold) || is_capitals || is_bookmarked)
}

/// Marks headings, and ranks them by their size, then by their weight and their numbering.
pub fn mark_headings(pages: &mut [Vec<Draft>], body: &Body, outline: &[(String, u8)]) {
    let bookmarks: HashMap<_, _> =
        outline.iter().map(|(title, depth)| (letters(title), *depth)).collect();
    let mut headings: Vec<&mut Draft> = Vec::new();
    for drafts in pages {
        // A page that is all in large type, as a slide is, has a body of its own, unless it is a cover.
        let lines = drafts.iter().flat_map(Draft::spans);
        let size = weighted_mode(lines.map(|line| (line.size, line.text.len())), SIZE_STEP)
            .filter(|_| drafts.len() > 4);
        let body = Body { size: size.map_or(body.size, |size| size.max(body.size)), ..*body };
        headings.extend(drafts.iter_mut().filter(|draft| is_heading(draft, &body, &bookmarks)));
    }
    let rank = |draft: &Draft| {
        let (first, text) = (draft.first(), text_of(draft));
        let depth = prose::section_depth(&text)
            .or(bookmarks.get(&letters(&text)).map(|&depth| depth.into()));
        (-(first.size.round() as i32), !first.bold, depth.unwrap_or(1))
    };
    // A level counts the headings that are open above it, not all the styles in the document.
    let mut open = Vec::new();
    for draft in headings {
        let own = rank(draft);
        open.retain(|outer| *outer < own);
        open.push(own);
        (draft.kind, draft.level) = (BlockKind::Heading, open.len().min(9) as u8);
    }
}

/// The first large heading near the top of the first page, unless a far larger one follows.
pub fn title<'a>(drafts: &'a [Draft], body: &Body) -> Option<&'a Draft> {
    let is_title = |draft: &&Draft| {
        let text = text_of(draft);
        draft.kind == BlockKind::Heading
            && draft.first().size >= TITLE_SIZE * body.size
            && prose::section_depth(&text).is_none()
            && !text.to_lowercase().ends_with("contents")
    };
    drafts.iter().take(TITLE_BLOCKS).filter(is_title).reduce(|first, later| {
        if later.first().size > FAR_LARGER * first.first().size { later } else { first }
    })
}
