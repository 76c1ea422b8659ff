//! Mends what typesetters do to single characters.

use super::{
    input::Run,
    letters::{Letter, Letters},
    page::SLACK,
};
use crate::{clean::is_unspaced, runs::Font};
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
        if run.text.trim().is_empty() {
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

/// Bold and shadows are faked by drawing a line, a word or each letter again, a hair to the side.
pub fn without_overprints(runs: Vec<Run>, letters: Letters) -> Vec<Run> {
    let mut kept: Vec<Run> = Vec::with_capacity(runs.len());
    for run in runs {
        let (x, hair) = (run.x, HAIR * run.size);
        let lies_under = |earlier: &&Run| {
            (run.y - earlier.y).abs() < hair
                && (x + run.length).min(earlier.x + earlier.length) - x.max(earlier.x) > hair / 2.0
        };
        let under: Vec<_> = kept.iter().rev().take(OVERPRINT_RUNS).filter(lies_under).collect();
        let is_copy = |earlier: &&Run| {
            earlier.text == run.text && (x - earlier.x).abs() < hair.min(run.length / 2.0)
        };
        if under.iter().any(is_copy) {
            continue;
        }
        let placed = |run: &Run| {
            let x = run.x;
            letters.of(run).into_iter().map(move |letter| (x + letter.start, letter.character))
        };
        let mut drawn: Vec<_> = under.into_iter().flat_map(placed).collect();
        if drawn.is_empty() {
            kept.push(run);
            continue;
        }
        drawn.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_drawn = |letter: Letter| {
            let (start, reach) = (x + letter.start, hair.min((letter.end - letter.start) / 2.0));
            let near = drawn[drawn.partition_point(|own| own.0 < start - reach)..].iter();
            near.take_while(|own| own.0 < start + reach).any(|own| own.1 == letter.character)
        };
        let pieces = letters.split(run.clone(), is_drawn);
        // Where two different texts collide, a letter meets its like by chance.
        let fresh = pieces.iter().filter(|(_, is_drawn)| !is_drawn).map(|(piece, _)| piece);
        let collides = |piece: &Run| {
            let near = &drawn[drawn.partition_point(|own| own.0 < piece.x - hair)..];
            near.first().is_some_and(|own| own.0 < piece.x + piece.length - hair)
        };
        let copied: usize =
            pieces.iter().filter(|piece| piece.1).map(|piece| piece.0.text.chars().count()).sum();
        let only_touches = copied == 1
            && run.text.chars().filter(|&c| c != ' ').count() > 2
            && !letters.overlap(&run);
        if only_touches || fresh.clone().any(collides) {
            kept.push(run);
        } else {
            kept.extend(fresh.cloned());
        }
    }
    // A narrow letter and its copy are so close that pdf.js puts both in one run.
    let mut single = Vec::with_capacity(kept.len());
    for run in kept {
        match letters.overlap(&run) {
            true => single.extend(without_doubles(run, letters)),
            false => single.push(run),
        }
    }
    single
}

fn without_doubles(run: Run, letters: Letters) -> Vec<Run> {
    let mut before: Option<Letter> = None;
    let is_double = |letter: Letter| {
        before.replace(letter).is_some_and(|before| {
            before.character == letter.character && letter.start < before.middle()
        })
    };
    letters
        .split(run, is_double)
        .into_iter()
        .filter(|piece| !piece.1)
        .map(|piece| piece.0)
        .collect()
}

/// Where a font of signs does not say what they are, pdf.js gives the letters that stand for them.
pub fn show_signs(run: &mut Run) {
    let Some(name) = run.font.take() else { return };
    // Such as `ABCDEF+SymbolMT,Bold` or `Wingdings-Regular`.
    let family = name.rsplit('+').next().and_then(|name| name.split([',', '-']).next());
    let font = Font::named(family.unwrap_or_default());
    let font_of = |c: char| match font {
        Font::Symbol if "°±×÷¬®©µ·".contains(c) => Font::Text,
        _ if family == Some("OpenSymbol") => replaced_by_open_symbol(c),
        _ => font,
    };
    let shown = |c: char| font_of(c).shown(c.encode_utf8(&mut [0; 4])).chars().next().unwrap_or(c);
    run.text = run.text.chars().map(shown).collect();
}

/// LibreOffice draws the signs of a missing font in OpenSymbol, and stores the letters that were
/// typed. OpenSymbol has none of these itself, so each is read in the font that it is used in.
fn replaced_by_open_symbol(stored: char) -> Font {
    let is_private = ('\u{f020}'..='\u{f0ff}').contains(&stored);
    match if is_private { char::from(stored as u8) } else { stored } {
        'o' | 'v' | 'ü' | 'û' | 'ý' | 'þ' | 'Ø' => Font::Wingdings,
        'm' | '£' | '³' => Font::Symbol,
        // The private ones are mostly bullets.
        'A'..='Z' | 'a'..='z' if !is_private => Font::Symbol,
        _ => Font::Text,
    }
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
