//! Words side by side: quoted phrases, which every result must contain, and open compounds.

use super::{
    group::{Filed, Group, terms_of},
    query::Phrase,
};
use crate::{Result, index::postings::Posting, retrieval::Scope, text::Languages};

/// Narrows the scope to the chunks that have every phrase. If none has, the scope stays as it
/// is and the result is false.
pub async fn require(scope: &mut Scope, phrases: &[Phrase]) -> Result<bool> {
    let mut narrowed = scope.clone();
    for phrase in phrases {
        let found = Group { postings: find(scope, phrase).await?, ..Group::default() };
        narrowed.keep(&|at| found.contains(at));
    }
    let is_found = phrases.is_empty() || narrowed.admitted_chunks() > 0;
    if is_found {
        *scope = narrowed;
    }
    Ok(is_found)
}

/// The live chunks that have the phrase, and how often.
pub(super) async fn find(scope: &Scope, phrase: &Phrase) -> Result<Vec<Posting>> {
    // Positions are far larger than postings, so they are read only where a chunk has every word.
    // The last word comes first, since the second half of a guess is the one that may be no word.
    let mut candidates: Option<Vec<Posting>> = None;
    for (word, _) in phrase.iter().rev() {
        let filed = Filed::load(scope, terms_of(scope, word), Languages::default()).await?;
        let own = Group { postings: filed.spelt(&str::is_empty), ..Group::default() };
        let kept = candidates.get_or_insert_with(|| own.postings.clone());
        kept.retain(|posting| own.contains(posting.chunk));
        if kept.is_empty() {
            break;
        }
    }
    let (candidates, mut found) = (candidates.unwrap_or_default(), Vec::new());
    let mut rest = &candidates[..];
    for part in &scope.parts {
        let (segment, first) = (&part.segment, part.first_chunk);
        let own;
        (own, rest) =
            rest.split_at(rest.partition_point(|one| one.chunk < first + segment.chunks()));
        // For each word and each of its stems, its positions and its distance from the first word.
        let mut places = Vec::new();
        for (word, offset) in phrase.iter().filter(|_| !own.is_empty()) {
            for term in terms_of(scope, word) {
                places.push((segment.positions(&term.text).await?, *offset, term.languages));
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
    Ok(found)
}
