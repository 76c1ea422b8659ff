//! Quoted phrases, which every result must contain.

use super::{matching::terms_of, query::Phrase};
use crate::{Result, index::Segment, retrieval::Scope};

/// Narrows the scope to the chunks that have every phrase. If none has, the scope stays as it
/// is and the result is false.
pub async fn require(scope: &mut Scope, phrases: &[Phrase]) -> Result<bool> {
    if phrases.is_empty() {
        return Ok(true);
    }
    let mut found = Vec::new();
    for part in &scope.parts {
        let mut chunks = chunks_with(scope, &part.segment, &phrases[0]).await?;
        for phrase in &phrases[1..] {
            let others = chunks_with(scope, &part.segment, phrase).await?;
            chunks.retain(|chunk| others.binary_search(chunk).is_ok());
        }
        chunks.retain(|&chunk| part.admits(chunk));
        found.push(chunks);
    }
    if found.iter().all(Vec::is_empty) {
        return Ok(false);
    }
    for (part, chunks) in scope.parts.iter_mut().zip(found) {
        part.narrow(|chunk| chunks.binary_search(&chunk).is_ok());
    }
    Ok(true)
}

async fn chunks_with(scope: &Scope, segment: &Segment, phrase: &Phrase) -> Result<Vec<u32>> {
    let mut starts: Option<Vec<(u32, u32)>> = None;
    for (word, offset) in phrase {
        let mut places = Vec::new();
        for term in terms_of(scope, word, segment.live.languages) {
            let applies = |chunk| {
                term.languages.contains(segment.document(segment.document_of(chunk)).language)
            };
            let positions = segment
                .positions(&term.text)
                .await?
                .into_iter()
                .filter(|&(chunk, _)| applies(chunk));
            places.extend(
                positions
                    .filter_map(|(chunk, position)| Some((chunk, position.checked_sub(*offset)?))),
            );
        }
        places.retain(|place| {
            starts.as_ref().is_none_or(|starts| starts.binary_search(place).is_ok())
        });
        places.sort_unstable();
        starts = Some(places);
    }
    Ok(starts.into_iter().flatten().map(|(chunk, _)| chunk).collect())
}
