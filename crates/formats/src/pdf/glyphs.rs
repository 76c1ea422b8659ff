//! Mends what typesetters do to single characters.

use super::page::Run;
use crate::clean::is_unspaced;
use unicode_normalization::char::is_combining_mark;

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
pub fn mend(runs: Vec<Run>) -> Vec<Run> {
    let mut mended: Vec<Run> = Vec::with_capacity(runs.len());
    for mut run in runs {
        mend_text(&mut run.text);
        if run.text.trim().is_empty()
            || mended.iter().rev().take(400).any(|seen| overprints(&run, seen))
        {
            continue;
        }
        if let Some(last) = mended.last_mut() {
            move_accent(last, &mut run);
            if is_drop_cap(last, &run) {
                run.text.insert_str(0, &std::mem::take(&mut last.text));
            }
            mended.pop_if(|last| last.text.is_empty());
        }
        if !run.text.is_empty() {
            mended.push(run);
        }
    }
    mended
}

fn mend_text(text: &mut String) {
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
    (run.y - earlier.y).abs() < 0.15 * run.size
        && (run.x - earlier.x).abs() < (0.15 * run.size).min(run.length / 2.0)
        && run.text == earlier.text
}

/// TeX draws an accent, steps back and draws its letter; or the other way round.
fn move_accent(last: &mut Run, run: &mut Run) {
    let steps_back = run.x < last.x + last.length - 0.15 * run.size && run.x > last.x - run.size;
    if !steps_back || (run.y - last.y).abs() > 0.6 * run.size {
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
        && letter.size > 1.8 * next.size
        && (next.x - letter.x - letter.length).abs() < next.size
        && (letter.y - letter.size..letter.y - 0.5 * next.size).contains(&next.y)
}

/// Justified Chinese and Japanese lines spread their characters, which reads as spaces.
pub fn without_spread(text: &str) -> String {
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
