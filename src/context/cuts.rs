//! What the end of a chunk cuts in two. It goes by the text alone, so it serves any stored library.

use crate::{retrieval::Hit, text::skip_utf16};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    Sentence,
    List,
    Table,
}

pub fn is_row(line: &str) -> bool {
    line.contains(" | ")
}

/// "(a) …", "3. …", "• …".
pub fn is_list_item(line: &str) -> bool {
    let (mark, _) = line.split_once(' ').unwrap_or_default();
    let label = mark.trim_start_matches('(').strip_suffix([')', '.']);
    let is_label = |label: &str| match label.len() {
        1 => label.starts_with(char::is_alphanumeric),
        2..=4 => label.parse::<u8>().is_ok() || label.chars().all(|c| "ivx".contains(c)),
        _ => false,
    };
    ["-", "–", "•", "*", "●", "▪", "◦"].contains(&mark) || label.is_some_and(is_label)
}

pub fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '”', '’', '\'', ')', ']'])
        .ends_with(['.', '!', '?', '。', '！', '？', '।', '؟'])
}

pub fn first_line(hit: &Hit) -> &str {
    skip_utf16(&hit.text, hit.lead).lines().next().unwrap_or_default()
}

pub fn last_line(hit: &Hit) -> &str {
    hit.text.lines().next_back().unwrap_or_default()
}

/// Of two chunks that follow each other in a document.
pub fn cut_between(first: &Hit, next: &Hit) -> Option<Cut> {
    let (last, opening) = (last_line(first), first_line(next));
    let is_same_part = (&first.headings, &first.place.sheet, first.place.slide)
        == (&next.headings, &next.place.sheet, next.place.slide);
    // One unit of white space parts the items of a list, and two part paragraphs.
    let is_next_line = next.start == first.end + 1;
    let has_lines =
        |text: &str| text.rsplit("\n\n").next().is_some_and(|block| block.contains('\n'));
    // A table's first chunk may repeat a caption too, if that stands below the table.
    let repeated = &next.text[..next.text.len() - skip_utf16(&next.text, next.lead).len()];
    let goes_on = repeated.lines().next_back().is_some_and(|line| first.text.contains(line));
    match () {
        () if goes_on || (is_row(last) && is_row(opening) && is_next_line) => Some(Cut::Table),
        () if !is_same_part || is_row(last) || next.start < first.end => None,
        () if last.ends_with(':')
            || last.ends_with(';')
            || (is_next_line && has_lines(&first.text)) =>
        {
            Some(Cut::List)
        }
        () if is_list_item(last)
            && is_list_item(opening)
            && !opening.starts_with(char::is_numeric) =>
        {
            Some(Cut::List)
        }
        () if !ends_sentence(last) && (is_next_line || opening.starts_with(char::is_lowercase)) => {
            Some(Cut::Sentence)
        }
        () => None,
    }
}
