//! Some PDFs map their ligature glyphs to stray characters, so that "benefits" reads `bene"ts`.
//! The words around each stray character tell which ligature it stands for.

use super::{glyphs::is_unmapped, page::Span};
use std::collections::BTreeMap;

const LIGATURES: [&str; 5] = ["fi", "fl", "ff", "ffi", "ffl"];
/// Pieces of common words, in English and its neighbours, that each hold one ligature.
const FRAGMENTS: &str = "efit efin cific cifie tifie tific nific nfig nfirm nfid ofile ofit erifi ssifi odifi lifie \
    first field figur final find filt file fix finit defici rafi \
    nflu eflec nflic rflow kflow nflat flow flex floor flat flag iefly pflich \
    differ effect ffort offer uffer ffair fford ffset taff offen ffen ffet \
    fficu effici ffici ffice affic ffine ffili ffirm uffix ffline uffle";

fn is_stray(c: char) -> bool {
    is_unmapped(c) || "!\"#$%&↵ſ˚˜ˇ".contains(c)
}

/// The ligature that makes a known fragment of the text on both sides of it.
fn fitting(before: &str, after: &str) -> Option<usize> {
    let before =
        &before[before.floor_char_boundary(before.len().saturating_sub(4))..].to_lowercase();
    let longest_fit = |index: usize| {
        let ligature = LIGATURES[index];
        let fits = |(head, tail): &(&str, &str)| {
            let is_part = head.ends_with('f') || (ligature == "ff" && tail.starts_with(['i', 'l']));
            !is_part && before.ends_with(head) && after.starts_with(tail)
        };
        let around = FRAGMENTS.split(' ').filter_map(|fragment| fragment.split_once(ligature));
        Some((around.filter(fits).map(|(head, tail)| head.len() + tail.len()).max()?, index))
    };
    (0..LIGATURES.len()).filter_map(longest_fit).max().map(|(_, index)| index)
}

fn strays(text: &str) -> impl Iterator<Item = (&str, char, &str)> {
    text.char_indices()
        .filter(|&(_, c)| is_stray(c))
        .map(|(at, c)| (&text[..at], c, &text[at + c.len_utf8()..]))
}

fn is_inside_word(before: &str, after: &str) -> bool {
    let token = before.rsplit(' ').take(1).chain(after.split(' ').take(1));
    let is_address_or_code = token.into_iter().any(|part| part.contains(['/', '=', '_']));
    before.ends_with(char::is_alphabetic)
        && after.starts_with(char::is_lowercase)
        && !is_address_or_code
}

/// Restores ligatures, and drops the other characters that mean nothing.
pub fn restore(mut spans: Vec<&mut Span>) {
    let mut votes = BTreeMap::<char, [usize; LIGATURES.len()]>::new();
    let mut counts = BTreeMap::<char, usize>::new();
    let all = spans.iter().flat_map(|span| strays(&span.text));
    for (before, stray, after) in all.filter(|(before, _, after)| is_inside_word(before, after)) {
        *counts.entry(stray).or_default() += 1;
        if let Some(ligature) = fitting(before, after) {
            votes.entry(stray).or_default()[ligature] += 1;
        }
    }
    // Real punctuation fits a fragment by chance, but not in a quarter of its places.
    votes.retain(|stray, fits| fits.iter().sum::<usize>() * 4 >= counts[stray]);
    for span in &mut spans {
        if !span.text.contains(|c| is_unmapped(c) || votes.contains_key(&c)) {
            continue;
        }
        let mut text = String::with_capacity(span.text.len());
        for (at, c) in span.text.char_indices() {
            let (before, after) = (&span.text[..at], &span.text[at + c.len_utf8()..]);
            let ligature = votes.get(&c).and_then(|counts| {
                let likeliest = (0..counts.len()).max_by_key(|&ligature| counts[ligature])?;
                let touches_word =
                    before.ends_with(char::is_alphabetic) || after.starts_with(char::is_lowercase);
                // A quotation mark or the like is real, unless it stands where none can.
                let is_sure =
                    if c.is_ascii() { is_inside_word(before, after) } else { touches_word };
                let fits = fitting(before, after).filter(|&fit| {
                    is_sure || (counts[fit] > 0 && after.starts_with(char::is_lowercase))
                });
                fits.or(is_sure.then_some(likeliest))
            });
            match ligature {
                Some(ligature) => text.push_str(LIGATURES[ligature]),
                None if is_unmapped(c) => {}
                None => text.push(c),
            }
        }
        span.text = crate::clean::line(&text);
    }
}
