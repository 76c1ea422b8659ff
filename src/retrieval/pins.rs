//! Puts first the documents that a library's owner has pinned to a query.

use super::{
    Scope, Scored,
    keyword::synonyms::{are_alike, phrase_of},
};
use crate::{
    index::{document_key, search_box_key},
    site_module::IS_SITE_MODULE,
    storage::PinnedResult,
    text::is_stop_word,
};

/// Without stop words, unless it has no others.
fn telling_words(scope: &Scope, text: &str) -> Vec<String> {
    let mut words = Vec::from_iter(phrase_of(text).into_iter().map(|(word, _)| word));
    let is_telling = |word: &String| !scope.languages().iter().any(|it| is_stop_word(word, it));
    if words.iter().any(is_telling) {
        words.retain(is_telling);
    }
    words
}

/// The first chunk of the document, if the scope admits it.
fn opening_of(scope: &Scope, library: &str, source: &str) -> Option<u32> {
    let key = if IS_SITE_MODULE { search_box_key(source) } else { document_key(source) };
    scope.parts.iter().filter(|part| part.library == library).find_map(|part| {
        // Not `Segment::find`, whose sort a site's module has no room for.
        let number =
            part.segment.live_documents().find(|&it| part.segment.document(it).key == key)?;
        let mut chunks = part.segment.chunks_of(number);
        chunks.find(|&chunk| part.admits(chunk)).map(|chunk| part.first_chunk + chunk)
    })
}

/// Leads the ranking with the best passage of each. Returns whether there was any.
pub fn put_first(
    scope: &Scope,
    library: &str,
    pins: &[PinnedResult],
    query: &str,
    ranking: &mut Vec<Scored>,
) -> bool {
    let typed = if pins.is_empty() { Vec::new() } else { telling_words(scope, query) };
    let has_all = |all: &[String], wanted: &[String]| {
        wanted.iter().all(|word| all.iter().any(|own| are_alike(scope, own, word)))
    };
    let applies = |pin: &&PinnedResult| {
        let own = telling_words(scope, &pin.query);
        has_all(&own, &typed) && has_all(&typed, &own)
    };
    let (score, mut is_any) = (ranking.first().map_or(1.0, |best| best.score), false);
    for pin in pins.iter().rev().filter(applies) {
        let Some(opening) = opening_of(scope, library, &pin.source) else { continue };
        let own = scope.chunks_of_document(opening);
        let best = ranking.iter().position(|one| own.contains(&one.at));
        let at = best.map_or(opening, |rank| ranking.remove(rank).at);
        ranking.insert(0, Scored { at, score });
        is_any = true;
    }
    is_any
}
