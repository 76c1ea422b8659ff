//! Leaves the commonest words out of a query that has others.

use super::query::{Query, Word};
use crate::text::{self, Language, Languages};

/// Each word worth searching, with the languages in which it is a stop word: "war" counts in an
/// English document but not in a German one. A query of stop words alone keeps them all.
pub fn without_stop_words(query: &Query, held: Languages) -> Vec<(&Word, Languages)> {
    let asked_in = Language::guess(
        &query.words.iter().map(|word| word.typed.as_str()).collect::<Vec<_>>().join(" "),
    );
    let is_foreign =
        asked_in != Language::UNKNOWN && !held.has_kin(asked_in) && query.words.len() > 3;
    let stop_in = |word: &Word| -> Languages {
        let is_stop = |language| text::is_stop_word(&word.folded, language);
        let may_drop = !word.is_required && !word.is_prefix;
        held.iter()
            .filter(|&language| {
                may_drop && (is_stop(language) || (is_foreign && is_stop(asked_in)))
            })
            .collect()
    };
    let kept: Vec<_> = query
        .words
        .iter()
        .map(|word| (word, stop_in(word)))
        .filter(|(_, stop_in)| *stop_in != held)
        .collect();
    // Of two words, neither is dropped: "if let", "the who", "vitamin a".
    let halves_it = query.words.len() == 2 && kept.len() == 1;
    if !halves_it && kept.iter().any(|(_, stop_in)| *stop_in == Languages::default()) {
        return kept;
    }
    query.words.iter().map(|word| (word, Languages::default())).collect()
}
