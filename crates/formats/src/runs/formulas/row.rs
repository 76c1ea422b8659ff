//! Sets terms side by side, with the spaces and brackets that keep their meaning on one line.

use super::term::{OPENING, Shape, Term, is_in_brackets, is_relation};

pub fn row(parts: impl IntoIterator<Item = Term>) -> Term {
    let mut parts: Vec<_> = parts.into_iter().filter(|part| !part.text.is_empty()).collect();
    if parts.len() <= 1 {
        return parts.pop().unwrap_or_default();
    }
    let mut text = String::new();
    for (index, part) in parts.iter().enumerate() {
        let (before, after) = (index.checked_sub(1).map(|at| &parts[at]), parts.get(index + 1));
        let is_fraction = part.shape == Shape::Fraction;
        let is_mixed_number = is_fraction
            && before.is_some_and(|whole| whole.shape == Shape::Number)
            && part.text.chars().all(|c| c.is_ascii_digit() || c == '/');
        let touches = |other: &Term| match other.shape {
            Shape::Operator => {
                other.text.starts_with(['/', '÷', '!']) || other.text.starts_with(OPENING)
            }
            _ => other.is_factor(),
        };
        let needs_brackets = is_fraction
            && !is_mixed_number
            && (after.is_some_and(touches)
                || before.is_some_and(|own| touches(own) && !own.text.starts_with(OPENING)));
        let would_run_on = before.is_some_and(|before| {
            let has_word = before.shape == Shape::Word || part.shape == Shape::Word;
            let has_digits = before.shape == Shape::Several || part.shape == Shape::Several;
            let is_digit = |c: char| c.is_ascii_digit();
            (has_word && before.is_factor() && part.is_factor() && !part.text.starts_with(OPENING))
                || (before.shape == Shape::Fraction && part.is_factor() && !text.ends_with(')'))
                || (has_digits && text.ends_with(is_digit) && part.text.starts_with(is_digit))
        });
        let relates = part.shape == Shape::Operator && part.text.starts_with(is_relation);
        let [left, right] = match () {
            () if needs_brackets => ["(", ")"],
            () if relates => [" ", " "],
            // Without the space, the list `1, 200` would be one number.
            () if part.text == ","
                && part.shape == Shape::Operator
                && !is_in_number(before, after) =>
            {
                ["", " "]
            }
            () if is_mixed_number || would_run_on => [" ", ""],
            () => ["", ""],
        };
        text.extend([left, &part.text, right]);
    }
    let shape = match () {
        () if parts.iter().all(|part| part.shape == Shape::Number) => Shape::Number,
        () if is_in_brackets(&text) => Shape::Single,
        () => Shape::Several,
    };
    Term { text, shape }
}

/// Converters from TeX write the comma of `1,000` as an operator.
fn is_in_number(before: Option<&Term>, after: Option<&Term>) -> bool {
    before.is_some_and(|own| own.shape == Shape::Number)
        && after.is_some_and(|own| {
            own.shape == Shape::Number && own.text.split('.').next().map(str::len) == Some(3)
        })
}

/// The cells of a matrix's row, or its rows.
pub fn listed(parts: impl IntoIterator<Item = Term>, separator: &str) -> Term {
    let mut text = String::new();
    for part in parts.into_iter().filter(|part| !part.text.trim().is_empty()) {
        // Equations are aligned by a column that starts at their sign.
        let continues = part.text.trim_start().starts_with(is_relation);
        if !text.is_empty() {
            text.push_str(if continues { " " } else { separator });
        }
        text.push_str(&part.text);
    }
    Term::new(text, Shape::Several)
}
