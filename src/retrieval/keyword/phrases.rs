//! Words side by side: quoted phrases, which every result must contain, and open compounds.

use super::{
    group::{Filed, terms_of},
    query::Phrase,
};
use crate::{
    Result,
    index::{Mask, PostingList, postings::Posting},
    retrieval::{Part, Scope},
    site_module::IS_SITE_MODULE,
    storage::Piece,
    text::Languages,
};

/// Narrows the scope to the chunks that have every phrase. If none has, the scope stays as it
/// is and the result is false.
pub async fn require(scope: &mut Scope, phrases: &[Phrase]) -> Result<bool> {
    let mut narrowed = scope.clone();
    for phrase in phrases {
        let found = find(scope, phrase).await?.loose;
        narrowed =
            narrowed.narrowed_to(&Vec::from_iter(found.iter().map(|it| it.chunk..it.chunk + 1)));
    }
    let is_found = phrases.is_empty() || narrowed.admitted_chunks() > 0;
    if is_found {
        *scope = narrowed;
    }
    Ok(is_found)
}

/// Postings for the chunks that are in every list.
pub(super) fn in_all(lists: &[PostingList]) -> Vec<Posting> {
    let Some(shortest) = lists.iter().min_by_key(|list| list.len()) else { return Vec::new() };
    lists.iter().fold(shortest.to_vec(), |kept, list| list.among(&kept))
}

/// What is read of a segment to find the phrase among these chunks.
fn shards(scope: &Scope, part: &Part, phrase: &Phrase, among: &PostingList) -> Vec<Piece> {
    // The site's module has no room for reading ahead.
    if IS_SITE_MODULE || among.touching(&part.chunks()).1.is_empty() {
        return Vec::new();
    }
    let terms = phrase.iter().flat_map(|(word, _)| terms_of(scope, word));
    terms.flat_map(|term| part.segment.shards_of_positions(&term.text)).collect()
}

/// The live chunks that have the phrase, and how often.
pub(super) async fn find(scope: &Scope, phrase: &Phrase) -> Result<PostingList> {
    // The last word comes first, since the second half of a guess is the one that may be no word.
    let mut lists = Vec::new();
    for (word, _) in phrase.iter().rev() {
        let filed = Filed::load(scope, terms_of(scope, word), Languages::default()).await?;
        lists.push(filed.spelt(&str::is_empty));
        if lists.last().is_some_and(PostingList::is_empty) {
            break;
        }
    }
    // Positions are far larger than postings, so they are read only where a chunk has every word.
    let (candidates, mut found) = (PostingList::from(in_all(&lists)), Vec::new());
    scope.prefetch(&|part| shards(scope, part, phrase, &candidates)).await?;
    for part in &scope.parts {
        let (segment, first) = (&part.segment, part.first_chunk);
        let (own, mut wanted) =
            (candidates.touching(&part.chunks()).1, Mask::empty(segment.chunks()));
        own.iter().for_each(|one| wanted.insert(one.chunk - first..one.chunk - first + 1));
        // For each word and each of its stems, its positions and its distance from the first word.
        let mut places = Vec::new();
        for (word, offset) in phrase.iter().filter(|_| !own.is_empty()) {
            for term in terms_of(scope, word) {
                places.push((
                    segment.positions(&term.text, &wanted).await?,
                    *offset,
                    term.languages,
                ));
            }
        }
        for &Posting { chunk, .. } in own {
            let language = segment.document(segment.document_of(chunk - first)).language;
            let mut starts: Option<Vec<u32>> = None;
            for (all, offset, _) in places.iter().filter(|place| place.2.contains(language)) {
                let later = &all[all.partition_point(|place| place.0 < chunk - first)..];
                let here = later.iter().take_while(|place| place.0 == chunk - first);
                let fits =
                    |start: &u32| starts.as_ref().is_none_or(|starts| starts.contains(start));
                starts = Some(
                    here.filter_map(|place| place.1.checked_sub(*offset)).filter(fits).collect(),
                );
            }
            let count = starts.map_or(0, |starts| starts.len() as u32);
            found.extend((count > 0).then_some(Posting { chunk, count }));
        }
    }
    Ok(found.into())
}
