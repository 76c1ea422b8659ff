//! Tells the lines of MDX apart: code, imports, and text with components.

use crate::clean::is_one_of;

/// The fence that a line opens or closes, such as three backticks.
fn fence(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(|c: char| " \t>-*.".contains(c) || c.is_ascii_digit());
    let mark = line.chars().next().filter(|c| "`~".contains(*c))?;
    let rest = line.trim_start_matches(mark);
    Some(&line[..line.len() - rest.len()]).filter(|fence| fence.len() >= 3 && !rest.contains(mark))
}

/// Follows a line into or out of fenced code, and returns whether it belongs to that.
pub fn is_fenced<'a>(line: &'a str, open: &mut Option<&'a str>) -> bool {
    match (*open, fence(line)) {
        (Some(opener), Some(closer))
            if closer.starts_with(opener) && line.trim_end().ends_with(closer) =>
        {
            *open = None
        }
        (None, None) => return false,
        (None, opener) => *open = opener,
        _ => {}
    }
    true
}

pub fn is_component(name: &str) -> bool {
    name.starts_with(char::is_uppercase) || name.contains('.')
}

pub fn is_import(line: &str) -> bool {
    let line = line.trim_end_matches([';', ' ', '\n']);
    line.strip_prefix("import ").is_some_and(|rest| {
        rest.starts_with(['{', '"', '\''])
            || rest.ends_with('{')
            || rest.contains(" from '")
            || rest.contains(" from \"")
    })
}

pub fn is_export(line: &str) -> bool {
    let word = line.strip_prefix("export ").and_then(|rest| rest.split([' ', '\n']).next());
    word.is_some_and(|word| {
        is_one_of(word, "const let var function async default class *") || word.starts_with('{')
    })
}

pub fn has_components(source: &str) -> bool {
    let mut open = None;
    source.lines().filter(|line| !is_fenced(line, &mut open)).any(|line| {
        let name = line
            .strip_prefix('<')
            .and_then(|rest| rest.split([' ', '>']).next())
            .unwrap_or_default();
        line.starts_with(":::")
            || (is_import(line) && line.contains(" from "))
            || (name.starts_with(char::is_uppercase)
                && name.contains(char::is_lowercase)
                && line.contains("=\""))
    })
}

/// How much at the start of `line` is an escape, a code span or a formula, in which nothing is JSX.
pub fn literal_length(line: &str) -> usize {
    /// So that the cost of marks that never close stays in proportion.
    const LONGEST_BYTES: usize = 1000;
    let line = &line[..line.floor_char_boundary(LONGEST_BYTES)];
    match line.as_bytes() {
        [b'\\', next, ..] if next.is_ascii_punctuation() => 2,
        [b'$', next, ..] if next.is_ascii_digit() || b" {".contains(next) => 1,
        [mark @ (b'`' | b'$'), ..] => {
            let (marks, rest) = line.split_at(line.bytes().take_while(|byte| byte == mark).count());
            marks.len() + rest.find(marks).map_or(0, |end| end + marks.len())
        }
        _ => 1,
    }
}
