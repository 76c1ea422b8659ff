//! Makes one span of runs that stand side by side.

use super::{
    bidi, glyphs,
    page::{Rect, Run, Span},
    prose,
};
use crate::clean;

/// Kerning is narrower than this, and the space of a tightly justified line is wider.
const WORD_GAP: f32 = 0.12;
/// pdf.js gives no height, so a line has that of a typical Latin font.
const ASCENT: f32 = 0.8;
const DESCENT: f32 = 0.2;
/// A superscript is smaller and higher than this; small capitals are only smaller.
const MARK_SIZE: f32 = 0.9;
const MARK_RISE: f32 = 0.15;
/// A bold line may still have its number or its colon in regular type.
const BOLD_SHARE: f32 = 0.9;
/// Bounds the quadratic search for a line's main run.
const MOST_RUNS: usize = 64;

pub fn end(runs: &[Run]) -> f32 {
    runs.iter().map(|run| run.x + run.length).fold(f32::MIN, f32::max)
}

/// How much of the runs' text is in those that are `counted`.
fn share(runs: &[Run], counted: impl Fn(&Run) -> bool) -> f32 {
    let length = |run: &Run| run.text.len() as f32;
    runs.iter().filter(|run| counted(run)).map(length).sum::<f32>()
        / runs.iter().map(length).sum::<f32>()
}

/// The run whose size and baseline are the line's.
fn main_run(runs: &[Run]) -> &Run {
    let weight = |run: &Run| share(runs, |other| other.size == run.size);
    let heaviest = runs.iter().take(MOST_RUNS).max_by(|a, b| weight(a).total_cmp(&weight(b)));
    let main = heaviest.unwrap_or(&runs[0]);
    // Code in a sentence is set up to a fifth smaller than the sentence.
    let is_around_code = |run: &&Run| {
        main.monospace && !run.monospace && (main.size..1.25 * main.size).contains(&run.size)
    };
    runs.iter().find(is_around_code).unwrap_or(main)
}

/// Whether the run is a raised number or sign, such as a footnote's.
fn is_mark(run: &Run, main: &Run) -> bool {
    run.size < MARK_SIZE * main.size
        && run.y < main.y - MARK_RISE * main.size
        && !run.text.contains(char::is_alphabetic)
}

/// What stands between two runs that are `gap` points apart.
fn joint(before: &Run, after: &Run, gap: f32, main: &Run) -> &'static str {
    let is_digit = |c: char| c.is_ascii_digit();
    let letters = |run: &Run| run.text.chars().filter(|c| c.is_alphabetic()).count();
    let is_exponent = is_mark(after, main)
        && !is_mark(before, main)
        && before.text.ends_with(is_digit)
        && after.text.starts_with(|c| is_digit(c) || "-−".contains(c));
    // A footnote's mark is no part of the word beside it, but the 2 of m² is.
    let ends_word = before.text.chars().rev().take_while(|c| c.is_alphabetic()).count() > 2
        || before.text.ends_with(['.', ',']);
    let parts_mark = (is_mark(after, main) && ends_word)
        || (is_mark(before, main)
            && after.text.starts_with(char::is_alphanumeric)
            && !is_mark(after, main));
    let has_space = match (&before.glyphs, &after.glyphs) {
        (None, None) => after.spaced,
        (Some(_), Some(_)) => false,
        // Word puts the space on the wrong side of a word in the other direction.
        _ => letters(before) > 1 && letters(after) > 1,
    };
    match () {
        // Set beside a number, a raised digit would change its value.
        () if is_exponent => "^",
        () if parts_mark || has_space || gap > WORD_GAP * after.size.max(main.size) => " ",
        () => "",
    }
}

fn text_of(runs: &[Run], main: &Run, page_is_right_to_left: bool) -> String {
    let is_mixed = runs.iter().any(|run| run.glyphs.is_some());
    let mut parts: Vec<&str> = Vec::new();
    let mut edge = f32::MIN;
    for (index, run) in runs.iter().enumerate() {
        if index > 0 {
            let joint = joint(&runs[index - 1], run, run.x - edge, main);
            parts.extend((!joint.is_empty()).then_some(joint));
        }
        edge = edge.max(run.x + run.length);
        match &run.glyphs {
            Some(glyphs) => parts.extend(glyphs.iter().map(String::as_str)),
            None if is_mixed => parts.extend(run.text.split_inclusive(|_| true)),
            None => parts.push(&run.text),
        }
    }
    if !is_mixed {
        return parts.concat();
    }
    let right_to_left = page_is_right_to_left || share(runs, |run| run.glyphs.is_some()) > 0.5;
    bidi::reading_order(&parts, right_to_left)
}

pub fn span_of(runs: &[Run], page_is_right_to_left: bool) -> Span {
    let main = main_run(runs);
    let mut text = text_of(runs, main, page_is_right_to_left);
    if text.ends_with('\u{ad}') {
        text.push('-');
    }
    // Word draws its bullets from symbol fonts, whose characters mean nothing.
    if text.starts_with(glyphs::is_unmapped) && text.chars().nth(1).is_none_or(|c| c == ' ') {
        text = text.replacen(glyphs::is_unmapped, "•", 1);
    }
    let size = main.size;
    Span {
        text: prose::without_leaders(&glyphs::without_cjk_spacing(&clean::line(&text))),
        rect: Rect {
            left: runs[0].x,
            top: main.y - ASCENT * size,
            right: end(runs),
            bottom: main.y + DESCENT * size,
        },
        baseline: main.y,
        shown: Rect::default(),
        size,
        bold: share(runs, |run| run.bold) >= BOLD_SHARE,
        monospace: runs.iter().all(|run| run.monospace),
        marked: is_mark(&runs[0], main),
    }
}
