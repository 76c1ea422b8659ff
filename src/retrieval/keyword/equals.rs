//! Finds a word as it was typed, and apart from that, wherever the same is written another way.

use super::{
    group::{Filed, Group, add_stems, terms_of},
    phrases,
    query::Word,
    spelling::beginnings,
};
use crate::{
    Result,
    retrieval::Scope,
    text::{
        Language, Languages, affixes, fold, is_stop_word,
        spelling::{self, ADDRESS, ALIAS, UMLAUT, has, is_as_typed},
    },
};

/// The postings of the word's own terms: those that are spelt as it was typed, and at least the rest.
pub async fn by_spelling(scope: &Scope, word: &Word, filed: &Filed) -> Result<[Group; 2]> {
    let mut exact = Group { terms: terms_of(scope, &word.folded), ..Group::default() };
    let mut equal = Group { postings: filed.in_text(), ..Group::default() };
    let is_plain = word.spelling.is_empty();
    let differs = |written: &str| written != ADDRESS && !is_as_typed(written, &word.spelling);
    let marked = filed.spelt(&|written| {
        !written.is_empty() && differs(written) == is_plain && written != ADDRESS
    });
    if word.is_guess {
        if !equal.postings.is_empty() && word.weight > 0.0 {
            // "Short-term" is found side by side too.
            let hyphenated = filed.spelt(&|written| has(written, '-'));
            exact.postings = phrases::find(scope, &word.members).await?;
            exact.postings.subtract(&hyphenated, |open, hyphenated| open > hyphenated);
        }
    } else if is_plain {
        // Only the few chunks with another spelling can be anything but exact.
        let others = equal.postings.among(&marked.to_vec()).into();
        exact.postings = std::mem::replace(&mut equal.postings, others);
        exact.postings.subtract(&marked, |all, other| all > other);
    } else {
        exact.postings = equal.postings.among(&marked.to_vec()).into();
    }
    Ok([exact, equal])
}

/// Adds the word's other forms to `equal`.
pub async fn add_others(
    scope: &Scope,
    word: &Word,
    stop_in: Languages,
    equal: &mut Group,
) -> Result<()> {
    let mut others = word.aliases.clone();
    if word.is_flexible {
        others.extend(affixes::with_other_prefixes(&word.folded));
        others.extend(
            has(&word.spelling, UMLAUT).then(|| fold(&spelling::with_digraphs(&word.typed))),
        );
    }
    // The first analyser read 755₈ as 7558.
    if !word.typed.is_ascii() && scope.is_outdated() {
        others.push(fold(&word.typed));
    }
    let mut terms = Vec::new();
    for other in others.iter().filter(|other| **other != word.folded) {
        add_stems(scope, other, &mut terms);
    }
    let found = Filed::load(scope, terms, stop_in).await?.into_group();
    equal.add(&found.postings);
    equal.terms = found.terms;
    for phrase in &word.synonyms {
        equal.add(&phrases::find(scope, phrase).await?);
        phrase.iter().for_each(|(word, _)| add_stems(scope, word, &mut equal.terms));
    }

    let plain = spelling::without_digraphs(&word.folded);
    if word.is_flexible && plain != word.folded {
        let filed = Filed::load(scope, terms_of(scope, &plain), stop_in).await?;
        let with_umlaut = filed.spelt(&|written| has(written, UMLAUT) && !has(written, ALIAS));
        equal.add(&with_umlaut);
        equal.terms.extend(filed.terms.into_iter().filter(|_| !with_umlaut.is_empty()));
    }
    Ok(())
}

/// Where the word is written as several: "web site" for `website`, "add item" for `addItem`.
/// Short words begin many others by chance, so they are tried only for a word that `is_lacking`.
pub async fn written_apart(scope: &Scope, word: &Word, is_lacking: bool) -> Result<Group> {
    let mut found = Group::default();
    if word.may_be_open {
        if !word.is_guess && word.members.len() > 1 {
            found.postings = phrases::find(scope, &word.members).await?;
        }
    } else if word.is_flexible && word.folded.chars().all(char::is_alphabetic) {
        for length in beginnings(scope, &word.folded, if is_lacking { 2 } else { 3 }).await? {
            let (first, second) = word.folded.split_at(length);
            let is_ending = matches!(second, "ed" | "er" | "es" | "ing" | "ly");
            let is_likely = is_lacking || !is_stop_word(first, Language::ENGLISH);
            if second.chars().nth(1).is_some() && !is_ending && is_likely {
                let phrase = vec![(first.to_owned(), 0), (second.to_owned(), 1)];
                found.add(&phrases::find(scope, &phrase).await?);
            }
        }
    }
    Ok(found)
}
