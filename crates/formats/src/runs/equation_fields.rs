//! Word's `EQ` field, which sets formulas such as `\f(1,2)`, and readings above ideographs.

use super::formulas::Formula;

/// Switches within each other. Deeper ones stay as they are typed.
const DEEPEST: usize = 16;

/// What the instruction after `EQ` shows.
pub fn text(instruction: &str) -> String {
    // Settings such as `\* jc2` come first.
    let mut rest = instruction.trim();
    while let Some(setting) = rest.strip_prefix("\\*").map(str::trim_start) {
        let end = setting
            .strip_prefix('"')
            .map_or_else(|| setting.find(' '), |own| Some(own.find('"')? + 2));
        rest = setting[end.unwrap_or(setting.len())..].trim_start();
    }
    argument(&mut rest, 0)
}

/// Within a switch, it ends before a separator or a closing bracket.
fn argument(rest: &mut &str, depth: usize) -> String {
    let (mut formula, mut brackets) = (Formula::default(), 0usize);
    while let Some(sign) = rest.chars().next() {
        match sign {
            ',' | ';' | ')' if depth > 0 && brackets == 0 => break,
            '(' => brackets += 1,
            ')' => brackets = brackets.saturating_sub(1),
            '\\' if rest.starts_with("\\* ") => *rest = "",
            '\\' if depth < DEEPEST && rest[1..].starts_with(|c: char| c.is_ascii_alphabetic()) => {
                write_switch(rest, depth + 1, &mut formula);
                continue;
            }
            '\\' => *rest = &rest[1..],
            _ => {}
        }
        let length = rest.chars().next().map_or(0, char::len_utf8);
        formula.push(&rest[..length]);
        *rest = &rest[length..];
    }
    formula.finish()
}

fn write_switch(rest: &mut &str, depth: usize, formula: &mut Formula) {
    // In `\lc\(`, the bracket is an option.
    let opens = |&(at, _): &(usize, &str)| !rest[..at].ends_with('\\');
    let start = rest.match_indices('(').find(opens).map_or(rest.len(), |(at, _)| at);
    let switch = rest[..start].to_ascii_lowercase().replace(' ', "");
    *rest = &rest[start..];
    let mut all = Vec::new();
    while let Some(inner) = rest.strip_prefix(['(', ',', ';']) {
        *rest = inner;
        all.push(argument(rest, depth));
    }
    *rest = rest.strip_prefix(')').unwrap_or(rest);
    let has = |option| switch.contains(option);
    match (switch.as_bytes()[1], &all[..]) {
        (b'f', [numerator, denominator]) => formula.fraction(numerator, denominator),
        (b'r', [radicand]) => formula.root("", radicand),
        (b'r', [degree, radicand]) => formula.root(degree, radicand),
        (b's', [raised, lowered]) => formula.scripts(lowered, raised),
        (b's', [lowered]) if has("\\do") => formula.scripts(lowered, ""),
        (b's', [raised]) if has("\\up") => formula.scripts("", raised),
        (b'i', [lower, upper, operand]) => {
            formula.push(if has("\\su") {
                "∑"
            } else if has("\\pr") {
                "∏"
            } else {
                "∫"
            });
            formula.scripts(lower, upper);
            formula.push(&format!(" {operand}"));
        }
        (b'b', _) => formula.push(&format!("({})", all.join(", "))),
        // What is raised above a word is its reading.
        (b'o', [reading, word]) if reading.starts_with('^') => formula.push(word),
        (b'o', _) => formula.push(&all.join(" ")),
        _ => formula.push(&all.join(", ")),
    }
}
