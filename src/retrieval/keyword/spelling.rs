//! Finds the library's words that a query word may have meant.

use crate::{Result, index::words, retrieval::Scope, text::is_stop_word};
use std::collections::BinaryHeap;

/// Each expansion may cost a shard's read, so these bound a query's time.
const MAX_COMPLETIONS: usize = 16;
const MAX_COMPOUNDS: usize = 40;
/// One letter has many more, but they lie side by side.
const MAX_COMPLETIONS_OF_A_LETTER: usize = 64;
/// Once a segment has given this many completions, only its commoner words are gathered.
const MANY_COMPLETIONS: usize = 256;

/// Sums each word's counts over the segments, and orders the words by rank, then commonest first.
/// A heap is less code than a sort.
fn in_order(found: Vec<(usize, u32, String)>, most: usize) -> Vec<String> {
    let all = found.into_iter().map(|(rank, count, word)| (rank, 0, word, count));
    let mut summed: Vec<(usize, u32, String, u32)> = Vec::new();
    for (rank, _, word, count) in BinaryHeap::from(Vec::from_iter(all)).into_sorted_vec() {
        match summed.last_mut().filter(|last| last.2 == word) {
            Some(last) => last.1 = last.1.saturating_sub(count),
            None => summed.push((rank, u32::MAX - count, word, 0)),
        }
    }
    let sorted = BinaryHeap::from(summed).into_sorted_vec();
    sorted.into_iter().take(most).map(|(_, _, word, _)| word).collect()
}

pub async fn completions(scope: &Scope, prefix: &str) -> Result<Vec<String>> {
    let is_letter = prefix.chars().nth(1).is_none();
    let mut found = Vec::new();
    for part in &scope.parts {
        // How many words of each count there were, and the least count that is still gathered.
        let (mut seen, mut least, mut above) = ([0; 64], 0, 0);
        let mut visit = |word: &str, count: u32| {
            // `5.3` goes on as `5.3.2`, but 53 is not the beginning of 530.
            let is_digit = |c: char| c.is_ascii_digit();
            let is_number =
                prefix.ends_with(is_digit) && word[prefix.len()..].starts_with(is_digit);
            let class = (count as usize).min(seen.len() - 1);
            // Whoever types `t` is not looking for "the".
            let is_common = || part.segment.live.languages.iter().any(|it| is_stop_word(word, it));
            if is_number || class < least || (is_letter && is_common()) {
                return;
            }
            found.push((0, count, word.to_owned()));
            (seen[class], above) = (seen[class] + 1, above + 1);
            if above - seen[least] >= MANY_COMPLETIONS {
                (above, least) = (above - seen[least], least + 1);
            }
        };
        words::starting_with(part.segment.words(), &part.segment.blobs, prefix, &mut visit).await?;
    }
    Ok(in_order(found, if is_letter { MAX_COMPLETIONS_OF_A_LETTER } else { MAX_COMPLETIONS }))
}

/// The lengths of the library's words that begin `word`, of `least` letters or more.
pub async fn beginnings(scope: &Scope, word: &str, least: usize) -> Result<Vec<usize>> {
    let mut lengths = Vec::new();
    let Some((start, _)) = word.char_indices().nth(least) else { return Ok(lengths) };
    let mut visit = |other: &str, _: &[u8]| {
        if word.starts_with(other) && !lengths.contains(&other.len()) {
            lengths.push(other.len());
        }
        Some(())
    };
    for part in &scope.parts {
        part.segment.words().between(&part.segment.blobs, &word[..start], word, &mut visit).await?;
    }
    Ok(lengths)
}

/// The stems of the compounds that have `stem` in them, shortest first.
pub async fn compounds(scope: &Scope, stem: &str) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for part in scope.parts.iter().filter(|_| stem.len() >= words::MIN_PART_BYTES) {
        let mut visit = |compound: &str| found.push((compound.len(), 0, compound.to_owned()));
        words::containing(part.segment.words(), &part.segment.blobs, stem, &mut visit).await?;
    }
    Ok(in_order(found, MAX_COMPOUNDS))
}

/// The likeliest corrections first. A `cautious` search is for whole questions, where a short word
/// that the library lacks is more often a real word than a slip.
pub async fn corrections(scope: &Scope, typed: &str, cautious: bool) -> Result<Vec<String>> {
    let letters: Vec<char> = typed.chars().collect();
    if letters.len() < 4 || !letters.iter().all(|c| c.is_alphabetic()) {
        return Ok(Vec::new());
    }
    let reach = if letters.len() >= if cautious { 10 } else { 8 } { 2 } else { 1 };
    let only_slips = letters.len() < if cautious { 7 } else { 5 };
    let own_letters = letter_set(typed);
    let mut found = Vec::new();
    let mut visit = |word: &str, count| {
        let differing = (letter_set(word) ^ own_letters).count_ones() as usize;
        if differing > 2 * reach || word.chars().count().abs_diff(letters.len()) > reach {
            return;
        }
        // Swapped, doubled or undoubled letters: the slips that rarely give another real word.
        let is_slip = differing == 0;
        let distance = strsim::osa_distance(typed, word);
        let lacks_a_letter = word.len() > typed.len() && letters.len() > 4;
        if (1..=reach).contains(&distance) && (is_slip || lacks_a_letter || !only_slips) {
            found.push((distance * 2 + usize::from(!is_slip), count, word.to_owned()));
        }
    };
    // The first letter is seldom wrong, and trusting it keeps the search to a few shards. These
    // beginnings also cover a swap of the first two letters, and a stray one before the word.
    let beginnings =
        [vec![letters[0]], vec![letters[1], letters[0], letters[2]], letters[1..4].to_vec()];
    for part in &scope.parts {
        for beginning in beginnings.iter().take(if letters[0] == letters[1] { 1 } else { 3 }) {
            let beginning = String::from_iter(beginning);
            words::starting_with(part.segment.words(), &part.segment.blobs, &beginning, &mut visit)
                .await?;
        }
    }
    Ok(in_order(found, 4))
}

fn letter_set(word: &str) -> u64 {
    word.chars().fold(0, |set, c| set | 1 << (c as u32 % 64))
}
