//! Sentence boundaries. Unicode's rules are not used: they break after "Dr." and "Fig.", and
//! at every line break of wrapped text.

use std::ops::Range;

const ABBREVIATIONS: &[&str] = &[
    "abs", "al", "approx", "art", "bzw", "ca", "cf", "co", "corp", "dr", "eq", "fig", "figs",
    "inc", "jr", "ltd", "mr", "mrs", "ms", "mt", "nr", "pp", "prof", "sec", "sr", "st", "vgl",
    "vol", "vs",
];

/// Abbreviations only where a number follows.
const BEFORE_NUMBERS: &[&str] =
    &["No", "Jan", "Feb", "Mar", "Apr", "Jun", "Jul", "Aug", "Sep", "Sept", "Oct", "Nov", "Dec"];

/// The byte ranges of the sentences, trimmed. Together they cover all but white space.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start = 0;
    for (at, c) in text.char_indices() {
        if at < start {
            continue;
        }
        let after = &text[at + c.len_utf8()..];
        let end = match c {
            '\n' if ends_at_line_break(&text[start..at], after) => at,
            '。' | '！' | '？' | '।' | '؟' => text.len() - skip_closers(after).len(),
            '.' | '!' | '?' | '…' => {
                let rest = skip_references(skip_closers(after));
                if !starts_sentence(rest) || (c == '.' && is_abbreviation(&text[start..at], rest)) {
                    continue;
                }
                text.len() - rest.len()
            }
            _ => continue,
        };
        found.extend(trimmed(text, start..end));
        start = end;
    }
    found.extend(trimmed(text, start..text.len()));
    found
}

fn trimmed(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let rest = text[range.clone()].trim_start();
    let start = range.end - rest.len();
    (!rest.is_empty()).then(|| start..start + rest.trim_end().len())
}

fn skip_closers(text: &str) -> &str {
    text.trim_start_matches(['"', '\'', '”', '’', '“', '»', ')', '」', '』', '）', '~'])
}

/// Footnote marks such as `[23]`, `[^2]` and ², belong to the sentence before them.
fn skip_references(mut text: &str) -> &str {
    while let Some(rest) = text
        .strip_prefix(" [^")
        .or_else(|| text.strip_prefix('['))
        .and_then(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(']'))
    {
        text = rest;
    }
    text.trim_start_matches(['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'])
}

fn starts_sentence(rest: &str) -> bool {
    rest.starts_with(char::is_whitespace) && !rest.trim_start().starts_with(char::is_lowercase)
}

/// A line that goes on in lower case was only wrapped, unless it is a row of a table.
fn ends_at_line_break(before: &str, after: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or(before);
    !after.starts_with(char::is_lowercase) || line.contains(" | ")
}

fn is_abbreviation(before: &str, rest: &str) -> bool {
    let word = before.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or(before);
    let is_initial = word.chars().count() == 1 && word.starts_with(char::is_alphabetic);
    let is_list_number =
        word == before.trim_start() && word.len() < 3 && word.parse::<u8>().is_ok();
    let leads_number = BEFORE_NUMBERS.contains(&word)
        && rest.trim_start().starts_with(|c: char| c.is_ascii_digit());
    is_initial
        || is_list_number
        || leads_number
        || ABBREVIATIONS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    fn split(text: &str) -> Vec<&str> {
        super::sentences(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn abbreviations_initials_and_numbers_end_no_sentence() {
        assert_eq!(
            split("1. Dr. J. Watt paid 3.50 for No. 7, e.g. Tea. \"Why?\" Nobody knew."),
            ["1. Dr. J. Watt paid 3.50 for No. 7, e.g. Tea.", "\"Why?\"", "Nobody knew."]
        );
    }

    #[test]
    fn dates_end_no_sentence_and_footnote_marks_stay_with_theirs() {
        assert_eq!(
            split("It ended on Dec. 31.[2][23] Next came Jan."),
            ["It ended on Dec. 31.[2][23]", "Next came Jan."]
        );
    }

    #[test]
    fn raised_marks_and_the_end_of_a_deletion_stay_with_their_sentence() {
        assert_eq!(
            split("It costs £250.¹² ~~Dogs go free.~~ Cats pay. [^3] Ask us."),
            ["It costs £250.¹²", "~~Dogs go free.~~", "Cats pay. [^3]", "Ask us."]
        );
    }

    #[test]
    fn scripts_without_spaces_split_at_their_own_marks() {
        assert_eq!(split("「速い。」新幹線です。はい"), ["「速い。」", "新幹線です。", "はい"]);
    }

    #[test]
    fn rows_and_paragraphs_split_but_wrapped_lines_do_not() {
        assert_eq!(
            split("a | b\nc | d\n\nA line that\nwraps\n\nend"),
            ["a | b", "c | d", "A line that\nwraps", "end"]
        );
    }
}
