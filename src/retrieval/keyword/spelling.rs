//! Finds the library's words that a query word may have meant.

use crate::{
    Result,
    index::words::{self, Scan},
    retrieval::{Scope, scope::Part},
    text::is_stop_word,
};
use std::collections::BinaryHeap;

/// Each expansion may cost a shard's read, so these bound a query's time.
const MAX_COMPLETIONS: usize = 16;
const MAX_COMPOUNDS: usize = 40;
/// One letter has many more, but they lie side by side.
const MAX_COMPLETIONS_OF_A_LETTER: usize = 64;
/// Once a segment has given this many completions, only its commoner words are gathered.
const MANY_COMPLETIONS: usize = 256;
/// Of a large vocabulary, a scan reads the common words and so many shards of the rest, which hold
/// about 1,500 words each. These are judgements.
const COMPLETION_SHARDS: usize = 2;
const CORRECTION_SHARDS: usize = 8;

async fn prefetch(scope: &Scope, scans: &[Scan<'_>]) -> Result<()> {
    scope
        .prefetch(&|part| scans.iter().flat_map(|it| part.segment.words().shards(it)).collect())
        .await
}

async fn scan(scope: &Scope, scans: &[Scan<'_>], visit: &mut dyn FnMut(&str, u32)) -> Result<()> {
    prefetch(scope, scans).await?;
    for Part { segment, .. } in &scope.parts {
        for scan in scans {
            segment.words().scan(&segment.blobs, scan, visit).await?;
        }
    }
    Ok(())
}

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
    let scans = [Scan { prefix, near: prefix, shards: COMPLETION_SHARDS }];
    prefetch(scope, &scans).await?;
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
        part.segment.words().scan(&part.segment.blobs, &scans[0], &mut visit).await?;
    }
    Ok(in_order(found, if is_letter { MAX_COMPLETIONS_OF_A_LETTER } else { MAX_COMPLETIONS }))
}

/// The lengths of the library's words that begin `word`, of `least` letters or more.
pub async fn beginnings(scope: &Scope, word: &str, least: usize) -> Result<Vec<usize>> {
    let ends = word.char_indices().skip(least).map(|(end, _)| end);
    let ranges = Vec::from_iter(ends.map(|end| (&word[..end], [&word[..end], "\0"].concat())));
    let shards = |Part { segment, .. }: &Part| {
        ranges.iter().flat_map(|(start, end)| segment.words().all.shards(start, end)).collect()
    };
    scope.prefetch(&shards).await?;
    let mut lengths = Vec::new();
    for (start, end) in &ranges {
        for Part { segment, .. } in &scope.parts {
            if lengths.last() != Some(&start.len()) {
                let mut visit = |_: &str, _: &[u8]| {
                    lengths.push(start.len());
                    Some(())
                };
                segment.words().all.between(&segment.blobs, start, end, &mut visit).await?;
            }
        }
    }
    Ok(lengths)
}

/// The stems of the compounds that have `stem` in them, shortest first.
pub async fn compounds(scope: &Scope, stem: &str) -> Result<Vec<String>> {
    let (mut found, prefix) = (Vec::new(), &words::tail_prefix(stem));
    let mut visit = |key: &str, _| {
        found.extend(words::compound_with(key, stem).map(|compound| (compound.len(), 0, compound)));
    };
    if stem.len() >= words::MIN_PART_BYTES {
        scan(scope, &[Scan { prefix, near: prefix, shards: CORRECTION_SHARDS }], &mut visit)
            .await?;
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
    let beginnings = [&letters[..1], &[letters[1], letters[0], letters[2]], &letters[1..4]]
        .map(String::from_iter);
    let scans = [(0, typed), (1, &beginnings[1]), (2, &typed[beginnings[0].len()..])]
        .map(|(at, near)| Scan { prefix: &beginnings[at], near, shards: CORRECTION_SHARDS });
    scan(scope, &scans[..if letters[0] == letters[1] { 1 } else { 3 }], &mut visit).await?;
    Ok(in_order(found, 4))
}

fn letter_set(word: &str) -> u64 {
    word.chars().fold(0, |set, c| set | 1 << (c as u32 % 64))
}
