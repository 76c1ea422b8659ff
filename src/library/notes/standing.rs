//! Whether the documents still say what notes cite, and where.

use super::note::{Note, Standing};
use crate::{
    Place, Result,
    cite::{CitedText, Support},
    context::Source,
    index::Snapshot,
    library::{Library, locate::locate},
    sort::Order,
    storage::{BlobId, Weighed, encode},
    study::Text,
    text::{is_unspaced, utf16_len},
};
use std::ops::Range;

/// Kept until the document changes.
struct Whereabouts {
    standing: Standing,
    /// If it is intact: its range, its place and its headings.
    now: Option<(u32, u32, Place, Vec<String>)>,
}

impl Weighed for Whereabouts {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.now.iter().flat_map(|now| &now.3).map(String::len).sum::<usize>()
    }
}

/// The range, with the rest of any word or figure that it cuts. "$500" is no quotation of "$500,000".
pub fn in_whole_words(text: &str, Range { mut start, mut end }: Range<usize>) -> Range<usize> {
    let is_letter = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    let is_within = |at: usize| {
        let (before, after) = text.split_at(at);
        let (before_mark, after_mark) =
            (before.strip_suffix(['.', ',']), after.strip_prefix(['.', ',']));
        let are_digits =
            |a: &str, b: &str| a.ends_with(char::is_numeric) && b.starts_with(char::is_numeric);
        (before.ends_with(is_letter) && after.starts_with(is_letter))
            || before_mark.is_some_and(|before| are_digits(before, after))
            || after_mark.is_some_and(|after| are_digits(before, after))
    };
    while is_within(start) {
        start = text.floor_char_boundary(start - 1);
    }
    while is_within(end) {
        end = text.ceil_char_boundary(end + 1);
    }
    start..end
}

fn whereabouts(text: &Text, cited: &Source) -> Whereabouts {
    let start = text.byte_at(cited.start);
    let found = match text.whole[start..].starts_with(cited.body()) {
        true => Some((true, start..start + cited.body().len())),
        false => locate(&text.whole, cited.body(), cited.start)
            .map(|found| (found.exact, text.byte_at(found.start)..text.byte_at(found.end))),
    };
    match found {
        Some((true, bytes)) if in_whole_words(&text.whole, bytes.clone()) == bytes => {
            intact(text, bytes)
        }
        Some(_) => Whereabouts { standing: Standing::Reworded, now: None },
        None => Whereabouts { standing: Standing::Gone, now: None },
    }
}

fn intact(text: &Text, bytes: Range<usize>) -> Whereabouts {
    let excerpt = (!bytes.is_empty()).then(|| text.excerpt(bytes));
    let now =
        excerpt.map(|Source { start, end, place, headings, .. }| (start, end, place, headings));
    Whereabouts { standing: Standing::Intact, now }
}

/// Moves a citation, with the sentences in it that support claims.
fn move_citation(body: &mut CitedText, number: usize, now: &(u32, u32, Place, Vec<String>)) {
    let citation = &mut body.citations[number];
    let (source, (start, end, place, headings)) = (&mut citation.source, now.clone());
    (source.place, source.headings) = (place, headings);
    // Where white space has changed, the old offsets still fit the stored text.
    if end - start != utf16_len(source.body()) {
        return;
    }
    let shift = start.wrapping_sub(source.start);
    (source.start, source.end) = (start, end);
    let own = body.markers.iter_mut().filter(|marker| marker.id == source.id);
    for Support { start, end, .. } in
        own.flat_map(|marker| &mut marker.support).chain(&mut citation.support)
    {
        (*start, *end) = (start.wrapping_add(shift), end.wrapping_add(shift));
    }
}

impl Library {
    /// Fills in the notes' standings, and brings their citations up to date.
    pub(super) async fn check_citations(
        &self,
        snapshot: &Snapshot,
        notes: &mut [Note],
    ) -> Result<()> {
        let mut own = Vec::new();
        for (number, note) in notes.iter_mut().enumerate() {
            note.standings = vec![Standing::Unchecked; note.body.citations.len()];
            for (at, citation) in note.body.citations.iter_mut().enumerate() {
                if citation.source.library.is_empty() {
                    citation.source.library.clone_from(&self.name);
                    own.push((snapshot.find(&citation.source.source), number, at));
                }
            }
        }
        // So that each document is read once at most.
        own.order();
        let mut last_read: Option<Text> = None;
        for (document, number, at) in own {
            let Note { body, standings, .. } = &mut notes[number];
            let Some((segment, document)) = document else {
                standings[at] = Standing::Removed;
                continue;
            };
            let (segment, cited) = (&snapshot.segments[segment], &mut body.citations[at].source);
            let info = segment.record(document).await?.info;
            (cited.title, cited.date) = (info.title, info.date);
            let key =
                BlobId::of(&encode(&(segment.entry.header, document, &cited.text, cited.start)));
            let look = async {
                let known = last_read.take().filter(|text| text.info.source == cited.source);
                let text = match known {
                    Some(text) => text,
                    None => self.whole_text(snapshot, &cited.source, u32::MAX).await?,
                };
                self.yield_if_due().await;
                Ok(whereabouts(last_read.insert(text), cited))
            };
            let found = snapshot.blobs.kept(key, look).await?;
            standings[at] = found.standing;
            found.now.iter().for_each(|now| move_citation(body, at, now));
        }
        Ok(())
    }
}
