//! What a reader needs to move around one document: its outline, and the places of a text.

use super::{Library, PlacedBlock};
use crate::{BlockKind, Result, text::fold};
use serde::Serialize;

/// More are counted, but not listed.
const MAX_MATCHES: usize = 10_000;

/// Offsets count UTF-16 units of the document's text.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Outline {
    pub headings: Vec<Heading>,
    /// The pages or slides that have text.
    pub pages: Vec<PageStart>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Heading {
    pub text: String,
    /// How many of the headings before it it stands under.
    pub depth: u8,
    pub start: u32,
    /// Or its slide.
    pub page: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PageStart {
    pub page: u32,
    pub start: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Occurrences {
    /// The ranges of the first 10,000, in order.
    pub ranges: Vec<(u32, u32)>,
    pub total: u32,
}

impl Library {
    pub async fn outline(&self, source: &str) -> Result<Outline> {
        Ok(outline(self.text(source, 0..u32::MAX).await?.blocks))
    }

    /// Where the document has `text`, whatever its case, accents, quotation marks and line breaks.
    pub async fn find(&self, source: &str, text: &str) -> Result<Occurrences> {
        Ok(find(&self.text(source, 0..u32::MAX).await?.blocks, text))
    }
}

fn outline(blocks: Vec<PlacedBlock>) -> Outline {
    let (mut outline, mut open_levels) = (Outline::default(), Vec::new());
    for PlacedBlock { kind, level, text, place, start, .. } in blocks {
        let page = place.page.or(place.slide);
        if let Some(page) = page
            && outline.pages.last().is_none_or(|last| last.page < page)
        {
            outline.pages.push(PageStart { page, start });
        }
        if kind == BlockKind::Heading {
            open_levels.retain(|&open| open < level);
            outline.headings.push(Heading { text, depth: open_levels.len() as u8, start, page });
            open_levels.push(level);
        }
    }
    outline
}

/// Gives `visit` each character as it is compared, with its range. A run of white space is one space.
fn each_folded<'a>(
    texts: impl Iterator<Item = (u32, &'a str)>,
    visit: &mut dyn FnMut(&str, (u32, u32)),
) {
    let (mut follows_space, mut buffer) = (false, [0; 4]);
    for (start, text) in texts {
        let mut at = start;
        let between_blocks = (start > 0).then_some((' ', 0));
        for (c, length) in
            between_blocks.into_iter().chain(text.chars().map(|c| (c, c.len_utf16())))
        {
            let range = (at, at.saturating_add(length as u32));
            at = range.1;
            match c {
                _ if c.is_whitespace() && follows_space => {}
                _ if c.is_whitespace() => visit(" ", range),
                '‘' | '’' => visit("'", range),
                '“' | '”' | '„' => visit("\"", range),
                '‐'..='—' | '−' => visit("-", range),
                _ if c.is_ascii() => visit(c.to_ascii_lowercase().encode_utf8(&mut buffer), range),
                _ => visit(&fold(c.encode_utf8(&mut buffer)), range),
            }
            follows_space = c.is_whitespace();
        }
    }
}

fn find(blocks: &[PlacedBlock], text: &str) -> Occurrences {
    let texts = || blocks.iter().map(|block| (block.start, &*block.text));
    let (mut wanted, mut whole) = (String::new(), String::new());
    each_folded([(0, text)].into_iter(), &mut |folded, _| wanted.push_str(folded));
    if wanted.trim().is_empty() {
        return Occurrences::default();
    }
    each_folded(texts(), &mut |folded, _| whole.push_str(folded));

    // A second pass maps the matches back, since a range for each byte would take eight times the text.
    let mut starts = whole.match_indices(&wanted).map(|(at, _)| at).peekable();
    let (mut ranges, mut bytes, mut end) = (Vec::<(u32, u32)>::new(), 0, 0);
    each_folded(texts(), &mut |folded, range| {
        let is_accent = folded.is_empty();
        if let Some(last) = ranges.last_mut().filter(|_| bytes < end + usize::from(is_accent)) {
            last.1 = range.1;
        }
        bytes += folded.len();
        // One character may hold two matches, as "ß" does for "s". It counts once.
        while let Some(start) = starts.next_if(|&at| at < bytes && ranges.len() < MAX_MATCHES) {
            if ranges.last().is_none_or(|last| last.1 <= range.0) {
                ranges.push(range);
            }
            end = start + wanted.len();
        }
    });
    Occurrences { total: (ranges.len() + starts.count()) as u32, ranges }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Place, text::utf16_len};

    /// A block's level makes it a heading. Each block is on a page of its own.
    fn blocks(parts: &[(u8, &str)]) -> Vec<PlacedBlock> {
        let mut next = 0;
        let block = |(&(level, text), page): (&(u8, &str), u32)| {
            let kind = if level > 0 { BlockKind::Heading } else { BlockKind::Paragraph };
            let (start, place) = (next, Place { page: Some(page), ..Place::default() });
            next += utf16_len(text) + 2;
            PlacedBlock { kind, level, text: text.into(), place, start, boxes: Vec::new() }
        };
        parts.iter().zip(1..).map(block).collect()
    }

    fn found(paragraphs: &[&str], text: &str) -> Vec<String> {
        let units = Vec::from_iter(paragraphs.join("\n\n").encode_utf16());
        let blocks = blocks(&Vec::from_iter(paragraphs.iter().map(|&text| (0, text))));
        let text_of = |&(start, end): &(u32, u32)| &units[start as usize..end as usize];
        find(&blocks, text).ranges.iter().map(text_of).map(String::from_utf16_lossy).collect()
    }

    #[test]
    fn a_text_is_found_however_it_is_written() {
        assert_eq!(
            found(&["😀 Café, cafe\u{301} or CAFE"], "cafe"),
            ["Café", "cafe\u{301}", "CAFE"]
        );
        assert_eq!(found(&["The ofﬁce’s Straße"], "office's strasse"), ["ofﬁce’s Straße"]);
        assert_eq!(
            found(&["Rent is", "due\n  on 1–5 May"], "is due on 1-5"),
            ["is\n\ndue\n  on 1–5"]
        );
        assert_eq!(found(&["Fuß"], "s"), ["ß"]);
        assert_eq!(found(&["a note", "an other"], "no te"), [""; 0]);
        assert_eq!(found(&["a b"], " "), [""; 0]);
    }

    #[test]
    fn matches_past_the_limit_are_counted() {
        let Occurrences { ranges, total } = find(&blocks(&[(0, &"ab ".repeat(10_500))]), "ab");
        assert_eq!((ranges.len(), ranges.last(), total), (10_000, Some(&(29_997, 29_999)), 10_500));
    }

    #[test]
    fn an_outline_closes_the_gaps_between_levels() {
        let outline = outline(blocks(&[(2, "A"), (4, "B"), (0, "text"), (3, "C"), (2, "D")]));
        let headings = outline.headings.iter().map(|one| (&*one.text, one.depth, one.start));
        assert_eq!(
            Vec::from_iter(headings),
            [("A", 0, 0), ("B", 1, 3), ("C", 1, 12), ("D", 0, 15)]
        );
        assert_eq!(outline.pages[2], PageStart { page: 3, start: 6 });
    }
}
