//! Finds the library's words that a query word may have meant.

use crate::{Result, index::words, retrieval::Scope};

/// Each expansion may cost a shard's read, so these two bound a query's time.
const MAX_COMPLETIONS: usize = 16;
const MAX_COMPOUNDS: usize = 40;

/// Sums each word's counts over the segments, and orders the words by rank, then commonest first.
fn in_order(mut found: Vec<(usize, u32, String)>, most: usize) -> Vec<String> {
    found.sort_unstable();
    let mut summed: Vec<(usize, u32, String)> = Vec::new();
    for (rank, count, word) in found {
        match summed.iter_mut().find(|known| known.2 == word) {
            Some(known) => known.1 = known.1.saturating_sub(count),
            None => summed.push((rank, u32::MAX - count, word)),
        }
    }
    summed.sort_unstable();
    summed.into_iter().take(most).map(|(_, _, word)| word).collect()
}

pub async fn completions(scope: &Scope, prefix: &str) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for part in &scope.parts {
        let mut visit = |word: &str, count| {
            // `5.3` goes on as `5.3.2`, but 53 is not the beginning of 530.
            let is_digit = |c: char| c.is_ascii_digit();
            if !(prefix.ends_with(is_digit) && word[prefix.len()..].starts_with(is_digit)) {
                found.push((0, count, word.to_owned()));
            }
        };
        words::starting_with(part.segment.words(), &part.segment.blobs, prefix, &mut visit).await?;
    }
    Ok(in_order(found, MAX_COMPLETIONS))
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
