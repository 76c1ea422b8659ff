//! Statements set `$`, `)` and `%` apart from their numbers, so that the digits line up.

use crate::{clean::is_one_of, pdf::page::Span};

const CURRENCIES: [char; 8] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₪'];
/// A closing sign follows closely. Further off, it is a column of units.
const SUFFIX_REACH: f32 = 2.0;

fn is_currency(text: &str) -> bool {
    let sign =
        text.trim_end_matches(['(', ' ']).trim_start_matches(|c: char| c.is_ascii_uppercase());
    text.len() <= 6 && sign.chars().count() == 1 && sign.starts_with(CURRENCIES)
}

/// Stands for nothing, or for no meaningful figure.
fn is_nil(text: &str) -> bool {
    let bare = text.trim_matches(|c| CURRENCIES.contains(&c) || " %".contains(c));
    (!bare.is_empty() && bare.len() <= 9 && bare.chars().all(|c| "-–—−*".contains(c)))
        || is_one_of(bare, "N/A n/a NA NM nm N/M n.m. n.a.")
}

/// A number with its signs, a note's mark or a short unit, or what stands in for one.
pub fn is_amount(text: &str) -> bool {
    const MOST_LETTERS: usize = 3;
    const LONGEST_BYTES: usize = 32;
    let number = text.split('^').next().unwrap_or(text).trim_end_matches([' ', '…']);
    // `1 year` may name a column, but `4.5 years` and `3 million` do not.
    let number = match number.rsplit_once(' ') {
        Some((figure, unit))
            if unit.bytes().all(|b| b.is_ascii_lowercase())
                && (unit.ends_with("illion")
                    || figure.trim_end_matches(['.', ',']).contains(['.', ','])) =>
        {
            figure
        }
        _ => number,
    };
    let opening = number.trim_start_matches(|c: char| c.is_ascii_uppercase());
    let opening = if opening.starts_with(CURRENCIES) { opening } else { number };
    text.len() <= LONGEST_BYTES
        && (is_nil(number)
            || (number.contains(|c: char| c.is_ascii_digit())
                && !opening.starts_with(char::is_alphabetic)
                && opening.chars().filter(|c| c.is_alphabetic()).count() <= MOST_LETTERS))
}

/// Such as `2024`, `2024¹`, `2023/24` or `2025-2027`, which name columns.
pub fn is_period(text: &str) -> bool {
    let is_year =
        |part: &str| part.len() == 4 && (part.starts_with("19") || part.starts_with("20"));
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty());
    !text.starts_with(CURRENCIES)
        && numbers.next().is_some_and(is_year)
        && numbers.count() <= 1
        && !text.contains(['.', ','])
}

/// Joins each sign that stands alone on the line to its number.
pub fn join_signs(line: &mut Vec<Span>) {
    if line.len() < 2 {
        return;
    }
    // In much of Europe, the sign follows.
    let signs_follow = line.last().is_some_and(|last| last.text.ends_with(CURRENCIES));
    for mut span in std::mem::take(line) {
        let Some(last) = line.last_mut() else {
            line.push(span);
            continue;
        };
        let is_near = span.rect.left - last.rect.right < SUFFIX_REACH * span.size;
        let is_suffix = span.text.chars().all(|c| ")% ".contains(c))
            || (signs_follow && is_currency(&span.text))
            || (span.size < 0.9 * last.size
                && span.baseline < last.baseline - 0.1 * last.size
                && span.text.len() < 10);
        let is_prefix = (is_currency(&last.text) && !signs_follow) || last.text == "(";
        if (is_prefix && is_amount(&span.text)) || (is_suffix && is_near && is_amount(&last.text)) {
            let (size, baseline) =
                if is_prefix { (span.size, span.baseline) } else { (last.size, last.baseline) };
            last.absorb(span);
            (last.size, last.baseline) = (size, baseline);
            tighten(&mut last.text);
            continue;
        }
        // A long label may reach the sign of its first amount.
        if let Some((label, sign)) = last.text.rsplit_once(' ')
            && is_currency(sign)
            && !signs_follow
            && is_amount(&span.text)
            && !span.text.starts_with(CURRENCIES)
        {
            span.text.insert_str(0, sign);
            last.text.truncate(label.len());
            last.rect.right -= last.size;
        }
        line.push(span);
    }
}

/// `$ (1,200 )` becomes `$(1,200)`.
pub fn tighten(text: &mut String) {
    if !text.contains(' ') || !is_amount(text) {
        return;
    }
    let mut tight = String::with_capacity(text.len());
    for word in text.split(' ').filter(|word| *word != "…") {
        let is_prefix =
            (tight.ends_with(CURRENCIES) && is_currency(&tight)) || tight.ends_with('(');
        if !(tight.is_empty() || is_prefix || word.starts_with([')', '%'])) {
            tight.push(' ');
        }
        tight.push_str(word);
    }
    *text = tight;
}
