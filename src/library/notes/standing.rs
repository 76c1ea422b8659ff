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
    text::utf16_len,
};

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

fn whereabouts(text: &Text, cited: &Source) -> Whereabouts {
    if text.whole[text.byte_at(cited.start)..].starts_with(cited.body()) {
        let start = text.byte_at(cited.start);
        return intact(text, start..start + cited.body().len());
    }
    match locate(&text.whole, cited.body(), cited.start) {
        Some(found) if found.exact => {
            intact(text, text.byte_at(found.start)..text.byte_at(found.end))
        }
        Some(_) => Whereabouts { standing: Standing::Reworded, now: None },
        None => Whereabouts { standing: Standing::Gone, now: None },
    }
}

fn intact(text: &Text, bytes: std::ops::Range<usize>) -> Whereabouts {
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
