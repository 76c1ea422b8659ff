use super::{Element, estimate_tokens};
use crate::{
    Place,
    chunk::{extend_place, same_page},
    retrieval::Hit,
    text::{skip_utf16, utf16_len},
};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The widest gap between two chunks that can only be the separator of two blocks.
const BLOCK_GAP: u32 = 2;

/// A passage under the number by which it is cited. Offsets count UTF-16 units.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Source {
    /// The n of `[n]`.
    pub id: u32,
    /// The ids of the hits in it, in reading order: neighbouring chunks are joined.
    pub chunks: Vec<String>,
    pub library: String,
    pub source: String,
    pub title: String,
    pub url: Option<String>,
    pub date: Option<String>,
    pub headings: Vec<String>,
    #[serde(flatten)]
    pub place: Place,
    /// From `lead` on, the document's text from `start` to `end`. Where chunks were joined, a space
    /// may stand for a line break, or the reverse.
    pub text: String,
    pub lead: u32,
    pub start: u32,
    pub end: u32,
    pub score: f32,
    pub weight: f32,
}

impl Source {
    pub fn new(id: u32, hit: &Hit) -> Self {
        let hit = hit.clone();
        Self {
            id,
            chunks: vec![hit.id],
            library: hit.library,
            source: hit.source,
            title: hit.title,
            url: hit.url,
            date: hit.date,
            headings: hit.headings,
            place: hit.place,
            text: hit.text,
            lead: hit.lead,
            start: hit.start,
            end: hit.end,
            score: hit.score,
            weight: hit.weight,
        }
    }

    /// The caption and header of a table that starts before it.
    pub(crate) fn repeated(&self) -> &str {
        &self.text[..self.text.len() - self.body().len()]
    }

    /// The text without a table's repeated caption and header.
    pub fn body(&self) -> &str {
        skip_utf16(&self.text, self.lead)
    }

    /// Where a byte range of the body lies in the document's text.
    pub fn locate(&self, range: Range<usize>) -> Range<u32> {
        let start = self.start + utf16_len(&self.body()[..range.start]);
        start..start + utf16_len(&self.body()[range])
    }

    /// The same source, cut down to a byte range of its body.
    pub fn excerpt(&self, range: Range<usize>) -> Self {
        let text = format!("{}{}", self.repeated(), &self.body()[range.clone()]);
        let Range { start, end } = self.locate(range);
        Self { text, start, end, ..self.clone() }
    }

    /// Whether `next` goes on where this ends, in a place that one citation can name.
    pub(super) fn runs_into(&self, next: &Self) -> bool {
        (&self.library, &self.source, &self.headings)
            == (&next.library, &next.source, &next.headings)
            && same_page(&self.place, &next.place)
            && self.start < next.start
            && self.end < next.end
            && next.start <= self.end + BLOCK_GAP
    }

    /// Appends a source that this [runs into](Self::runs_into), with any overlap given once.
    pub(super) fn join(mut self, next: &Self) -> Self {
        // The gap is white space that neither chunk holds. One unit of it parts the lines of a
        // list or table, or else the sentences of a paragraph that was split.
        let has_lines =
            |text: &str| text.contains(" | ") || text.replace("\n\n", "").contains('\n');
        let gap = next.start.saturating_sub(self.end) as usize;
        let is_prose = gap == 1 && !has_lines(&self.text) && !has_lines(&next.text);
        self.text.push_str(&if is_prose { " " } else { "\n" }.repeat(gap));
        self.text.push_str(skip_utf16(next.body(), self.end.saturating_sub(next.start)));
        self.end = next.end;
        self.chunks.extend_from_slice(&next.chunks);
        extend_place(&mut self.place, &next.place);
        self.score = self.score.max(next.score);
        self.weight += next.weight;
        self
    }

    /// As the model sees it.
    pub fn render(&self) -> String {
        self.element().around(&disarm_references(&self.text))
    }

    pub fn tokens(&self) -> usize {
        estimate_tokens(&self.render())
    }

    /// The opening tag, which repeats nothing that another attribute says.
    fn element(&self) -> Element {
        let place = &self.place;
        let range = |(first, last): (u32, u32)| format!("{first}-{last}");
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let adds_to_path = !letters(&self.source).contains(&letters(&self.title));
        let section = self.headings.iter().filter(|heading| **heading != self.title);
        Element::new("source")
            .with("id", self.id)
            .with("file", &self.source)
            .with_some("title", adds_to_path.then_some(&self.title))
            .with("section", section.map(String::as_str).collect::<Vec<_>>().join(" / "))
            .with_some("chapter", place.chapter.as_ref())
            .with_some("page", place.page)
            .with_some("slide", place.slide)
            .with_some("sheet", place.sheet.as_ref())
            .with_some("rows", place.rows.map(range))
            .with_some("lines", place.lines.map(range))
            .with_some("date", self.date.as_ref())
    }
}

/// A paper's own `[12]` would be copied into the answer and read as source 12, so it becomes
/// `[ref 12]`. An index, as in `items[2]`, and a list of numbers in code are left alone.
fn disarm_references(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    let mut in_reference_run = false;
    for (index, piece) in text.split('[').enumerate() {
        if index > 0 {
            let inside = piece.split_once(']').map_or("", |(inside, _)| inside);
            let is_numbers = inside.starts_with(|c: char| c.is_ascii_digit())
                && inside.chars().all(|c| c.is_ascii_digit() || ", -–".contains(c));
            let is_code = safe
                .ends_with(|c: char| c.is_ascii_alphanumeric() || "_)]([`".contains(c))
                || safe.trim_end().ends_with('=');
            let is_reference = is_numbers && (!is_code || in_reference_run);
            safe.push_str(if is_reference { "[ref " } else { "[" });
            in_reference_run = is_reference && piece.len() == inside.len() + 1;
        }
        safe.push_str(piece);
    }
    safe
}
