//! Finds the headings, which stand out from the body text.

use super::{
    body::{Body, commonest},
    prose,
    region::Draft,
};
use citelet_document::BlockKind;
use std::collections::HashMap;

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

fn text_of(draft: &Draft) -> String {
    draft.lines().iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
}

fn is_heading(draft: &Draft, body: &Body, bookmarks: &HashMap<String, u8>) -> bool {
    if !draft.is_prose() || draft.lines().len() > 4 {
        return false;
    }
    let (first, text) = (draft.first(), text_of(draft));
    let (length, letters) = (text.chars().count(), letters(&text));
    let is_wordy = letters.chars().count() >= 2 && letters.chars().count() * 2 >= length;
    if !is_wordy
        || length > 200
        || text.contains('…')
        || text.starts_with('•')
        || prose::is_caption(&text)
    {
        return false;
    }
    let is_sentence = text.ends_with(['.', ',', ';', '。']);
    if first.size >= 1.15 * body.size {
        return !(is_sentence && (length > 60 || text.ends_with('。')))
            && (first.size >= 1.4 * body.size || !text.starts_with(char::is_lowercase));
    }
    let is_capitals =
        prose::section_depth(&text).is_some() && text == text.to_uppercase() && letters.is_ascii();
    let is_bookmarked =
        bookmarks.contains_key(&letters) && !text.ends_with(|c: char| c.is_ascii_digit());
    first.size >= 0.94 * body.size
        && draft.lines().len() <= 2
        && length <= 120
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
        // A page that is all in large type, as a slide is, has a body of its own.
        let lines = drafts.iter().flat_map(Draft::spans);
        let size = commonest(lines.map(|line| (line.size, line.text.len())), 0.25)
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
            && draft.first().size >= 1.1 * body.size
            && prose::section_depth(&text).is_none()
            && !text.to_lowercase().ends_with("contents")
    };
    drafts.iter().take(5).filter(is_title).reduce(|first, later| {
        if later.first().size > 1.2 * first.first().size { later } else { first }
    })
}
