//! Mends what typesetters do to single characters.

use super::page::{Run, SLACK};
use crate::clean::is_unspaced;
use unicode_normalization::char::is_combining_mark;

/// Less than the narrowest letter, so a run this near is drawn over another and not beside it.
const HAIR: f32 = 0.15;
/// Bounds the search for an overprinted run, yet covers a paragraph that is drawn twice.
const OVERPRINT_RUNS: usize = 400;
/// An accent over a capital is raised, but by less than a line.
const ACCENT_RISE: f32 = 0.6;
/// A drop cap spans two lines or more.
const DROP_CAP_SIZE: f32 = 1.8;

/// Whether a font gave no meaning for this character.
pub fn is_unmapped(c: char) -> bool {
    (c.is_control() && !c.is_whitespace())
        || matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{fffd}' | '\u{f0000}'..)
}

fn combining(accent: char) -> Option<char> {
    const ACCENTS: &str = "`\u{300}´\u{301}ˆ\u{302}˜\u{303}¯\u{304}˘\u{306}˙\u{307}¨\u{308}˚\u{30a}˝\u{30b}ˇ\u{30c}¸\u{327}˛\u{328}";
    let position = ACCENTS.chars().step_by(2).position(|listed| listed == accent)?;
    ACCENTS.chars().nth(2 * position + 1)
}

/// Takes runs that are all turned upright, in the order drawn.
pub fn repair(runs: Vec<Run>) -> Vec<Run> {
    let mut repaired: Vec<Run> = Vec::with_capacity(runs.len());
    for mut run in runs {
        repair_text(&mut run.text);
        if run.text.trim().is_empty()
            || repaired.iter().rev().take(OVERPRINT_RUNS).any(|seen| overprints(&run, seen))
        {
            continue;
        }
        if let Some(last) = repaired.last_mut() {
            move_accent(last, &mut run);
            if is_drop_cap(last, &run) {
                run.text.insert_str(0, &std::mem::take(&mut last.text));
            }
            repaired.pop_if(|last| last.text.is_empty());
        }
        if !run.text.is_empty() {
            repaired.push(run);
        }
    }
    repaired
}

fn repair_text(text: &mut String) {
    // Control characters may stand for ligatures, so they are kept from being cleaned away.
    if text.contains(char::is_control) {
        let private = |c: char| {
            char::from_u32(0xf0000 + c as u32).filter(|_| is_unmapped(c) && c.is_control())
        };
        *text = text.chars().map(|c| private(c).unwrap_or(c)).collect();
    }
    if is_letter_spaced(text) {
        text.retain(|c| c != ' ');
    }
}

/// Five or more spaced capitals that could be a word, and are not labels such as `A B C D E`.
fn is_letter_spaced(text: &str) -> bool {
    let letters = || text.chars().step_by(2);
    text.len() >= 9
        && text.chars().skip(1).step_by(2).all(|c| c == ' ')
        && letters().all(char::is_uppercase)
        && letters().any(|c| "AEIOU".contains(c))
        && !letters().is_sorted()
}

/// Bold and shadows are faked by drawing the text again, a hair to the side.
fn overprints(run: &Run, earlier: &Run) -> bool {
    (run.y - earlier.y).abs() < HAIR * run.size
        && (run.x - earlier.x).abs() < (HAIR * run.size).min(run.length / 2.0)
        && run.text == earlier.text
}

/// TeX draws an accent, steps back and draws its letter; or the other way round.
fn move_accent(last: &mut Run, run: &mut Run) {
    let steps_back = run.x < last.x + last.length - HAIR * run.size && run.x > last.x - run.size;
    if !steps_back || (run.y - last.y).abs() > ACCENT_RISE * run.size {
        return;
    }
    let (Some(before), Some(after)) = (last.text.chars().last(), run.text.chars().next()) else {
        return;
    };
    if let Some(mark) = combining(before).filter(|_| after.is_alphabetic()) {
        last.text.pop();
        let letter = if after == 'ı' { 'i' } else { after };
        run.text.replace_range(..after.len_utf8(), &format!("{letter}{mark}"));
    } else if let Some(mark) = combining(after).filter(|_| before.is_alphabetic()) {
        last.text.push(mark);
        run.text.remove(0);
    }
}

fn is_drop_cap(letter: &Run, next: &Run) -> bool {
    letter.text.chars().count() == 1
        && letter.text.starts_with(char::is_uppercase)
        && next.text.starts_with(char::is_alphabetic)
        && letter.size > DROP_CAP_SIZE * next.size
        && (next.x - letter.x - letter.length).abs() < next.size
        && (letter.y - letter.size..letter.y - SLACK * next.size).contains(&next.y)
}

/// Justified Chinese and Japanese lines spread their characters, which reads as spaces.
pub fn without_cjk_spacing(text: &str) -> String {
    let is_ideograph = |c: char| is_unspaced(c) && c >= '\u{3000}';
    let mut kept = String::with_capacity(text.len());
    for word in text.split(' ') {
        if !(kept.is_empty()
            || kept.ends_with(is_ideograph) && word.starts_with(is_ideograph)
            || word.starts_with(is_combining_mark))
        {
            kept.push(' ');
        }
        kept.push_str(word);
    }
    kept
}
