//! Makes one span of runs that stand side by side.

use super::{
    bidi, glyphs,
    input::Run,
    page::{Rect, Span, printed_length},
    prose,
};
use crate::{
    clean,
    runs::{Runs, Script, Style, scripted},
};
use std::borrow::Cow;

/// Kerning is narrower than this, and the space of a tightly justified line is wider.
const WORD_GAP: f32 = 0.12;
/// pdf.js gives no height, so a line has that of a typical Latin font.
const ASCENT: f32 = 0.8;
const DESCENT: f32 = 0.2;
/// A superscript is smaller and higher than this; small capitals are only smaller.
const MARK_SIZE: f32 = 0.9;
const MARK_RISE: f32 = 0.15;
const INDEX_DROP: f32 = 0.07;
/// Less than this of the line's size, it is text beside a large initial or bracket.
const LEAST_MARK_SIZE: f32 = 0.4;
/// Raised by so much, a few characters are a superscript even at full size.
const FULL_SIZE_RISE: f32 = 0.24;
/// An exponent may be longer than its base, but not longer than this.
const SCRIPT_BYTES: usize = 12;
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
    if let [only] = runs {
        return only;
    }
    let counted = &runs[..runs.len().min(MOST_RUNS)];
    let weight = |run: &Run| -> usize {
        let is_alike = |other: &&Run| {
            other.size == run.size && (other.y - run.y).abs() < INDEX_DROP * run.size
        };
        counted.iter().filter(is_alike).map(|other| other.text.len()).sum()
    };
    let main = counted.iter().rev().max_by_key(|run| weight(run)).unwrap_or(&runs[0]);
    let is_base = |run: &&Run| {
        run.text.contains(char::is_alphanumeric)
            && run.size > main.size
            && script(main, run) != Script::Normal
    };
    let main =
        counted.iter().find(is_base).filter(|_| weight(main) <= SCRIPT_BYTES).unwrap_or(main);
    // Code in a sentence is set up to a fifth smaller than the sentence.
    let is_around_code = |run: &&Run| {
        main.monospace && !run.monospace && (main.size..1.25 * main.size).contains(&run.size)
    };
    runs.iter().find(is_around_code).unwrap_or(main)
}

fn script(run: &Run, main: &Run) -> Script {
    let rise = (main.y - run.y) / main.size;
    let is_small = (LEAST_MARK_SIZE..MARK_SIZE).contains(&(run.size / main.size));
    let is_shifted = run.size == main.size
        && rise.abs() > FULL_SIZE_RISE
        && run.text.len() <= 2
        && run.text.bytes().all(|b| b.is_ascii_digit());
    match rise {
        // The sizes and baselines of a scan's words are estimates.
        _ if run.is_unpainted || !(is_small || is_shifted) => Script::Normal,
        MARK_RISE.. => Script::Raised,
        _ if rise < -INDEX_DROP => Script::Lowered,
        _ => Script::Normal,
    }
}

/// Whether the run is a raised number or sign, such as a footnote's.
fn is_mark(run: &Run, main: &Run) -> bool {
    run.size < MARK_SIZE * main.size
        && run.y < main.y - MARK_RISE * main.size
        && !run.text.contains(char::is_alphabetic)
}

/// Whether a space stands between two runs that are `gap` points apart.
fn is_spaced(before: &Run, after: &Run, gap: f32, main: &Run) -> bool {
    let letters = |run: &Run| run.text.chars().filter(|c| c.is_alphabetic()).count();
    // A footnote's mark is no part of the word after it, but the 14 of ¹⁴C is.
    let parts_mark = is_mark(before, main)
        && !is_mark(after, main)
        && after.text.chars().take_while(|c| c.is_alphanumeric()).count() > 2;
    let has_space = match (&before.glyphs, &after.glyphs) {
        (None, None) => after.spaced,
        (Some(_), Some(_)) => false,
        // Word puts the space on the wrong side of a word in the other direction.
        _ => letters(before) > 1 && letters(after) > 1,
    };
    parts_mark || has_space || gap > WORD_GAP * after.size.max(main.size)
}

fn text_of(runs: &[Run], main: &Run, page_is_right_to_left: bool) -> String {
    let mut edge = f32::MIN;
    let spaced = runs.iter().enumerate().map(|(index, run)| {
        let gap = run.x - edge;
        edge = edge.max(run.x + run.length);
        (index > 0 && is_spaced(&runs[index - 1], run, gap, main), run)
    });
    if runs.iter().all(|run| run.glyphs.is_none()) {
        let (mut text, mut before) = (Runs::default(), Style::default());
        for (is_spaced, run) in spaced {
            let (script, is_struck) = (script(run, main), run.findings.is_struck);
            let style = Style { script, is_struck, ..Style::default() };
            if is_spaced {
                let script = if before.script == script { script } else { Script::Normal };
                text.push(" ", Style { script, is_struck: is_struck && before.is_struck, ..style });
            }
            text.push(&run.text, style);
            before = style;
        }
        return text.finish();
    }
    let mut parts: Vec<Cow<str>> = Vec::new();
    for (is_spaced, run) in spaced {
        parts.extend(is_spaced.then_some(" ".into()));
        let strike = run.findings.is_struck.then_some(Cow::from("~~"));
        parts.extend(strike.clone());
        match (&run.glyphs, script(run, main)) {
            (Some(glyphs), _) => parts.extend(glyphs.iter().map(Cow::from)),
            (None, Script::Normal) => {
                parts.extend(run.text.split_inclusive(|_| true).map(Cow::from))
            }
            (None, script) => parts.push(scripted(&run.text, script).into()),
        }
        parts.extend(strike);
    }
    let right_to_left = page_is_right_to_left || share(runs, |run| run.glyphs.is_some()) > 0.5;
    bidi::reading_order(&parts.iter().map(|part| &**part).collect::<Vec<_>>(), right_to_left)
}

fn tidied(text: &str) -> String {
    prose::without_leaders(&glyphs::without_cjk_spacing(&clean::line(text)))
}

fn addresses(runs: &[Run], main: &Run, whole: &str) -> Vec<(usize, String)> {
    let placed = |(index, run): (usize, &Run)| {
        let address = run.findings.address.clone()?;
        let is_countable = index < MOST_RUNS && runs.iter().all(|run| run.glyphs.is_none());
        let before = is_countable.then(|| tidied(&text_of(&runs[..=index], main, false)));
        Some((printed_length(before.as_deref().unwrap_or(whole)), address))
    };
    runs.iter().enumerate().filter_map(placed).collect()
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
    let (text, size) = (tidied(&text), main.size);
    Span {
        addresses: addresses(runs, main, &text),
        text,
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
        starts_cell: runs[0].findings.starts_cell,
        slot: None,
    }
}
