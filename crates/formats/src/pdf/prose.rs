//! What the characters of a line say about its role.

use crate::clean::is_one_of;

const BULLETS: &str = "•◦▪▫●○■□‣⁃·∙◆◇❖➢➤►▶✓✔-–*";
/// Twenty ideographs, or thirty Arabic letters: a narrow column's line, and more than a label.
const FULL_LINE_BYTES: usize = 60;

pub fn is_bullet(text: &str) -> bool {
    text.chars().count() == 1 && (BULLETS.contains(text) || text == "o")
}

/// The text after a line's bullet, if it has one.
pub fn after_bullet(text: &str) -> Option<&str> {
    let first = text.chars().next().filter(|&c| BULLETS.contains(c))?;
    let rest = &text[first.len_utf8()..];
    rest.strip_prefix(' ').or((!"-–*·".contains(first) && !rest.is_empty()).then_some(rest))
}

pub fn is_roman(word: &str) -> bool {
    let is_made_of = |digits: &str| word.chars().all(|c| digits.contains(c));
    (1..=6).contains(&word.len()) && (is_made_of("ivxl") || is_made_of("IVXL"))
}

/// Such as `3`, `3.1`, `(a)`, `iv.` or `[12]`.
pub fn is_numbering(word: &str) -> bool {
    let bare = word.trim_start_matches(['(', '[']).trim_end_matches(['.', ')', ']']);
    let is_number =
        |part: &str| (1..=3).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit());
    let is_letter = bare.len() == 1 && bare.starts_with(char::is_alphabetic);
    bare.split('.').all(is_number) || (bare.len() < word.len() && (is_letter || is_roman(bare)))
}

/// Whether the line opens with a number or letter that is set off as a list's.
pub fn opens_numbered(text: &str) -> bool {
    text.split_once(' ')
        .is_some_and(|(first, _)| is_numbering(first) && first.ends_with(['.', ')', ']']))
}

pub fn opens_item(text: &str) -> bool {
    after_bullet(text).is_some() || opens_numbered(text)
}

/// 2 for a line that opens with `3.1`.
pub fn section_depth(text: &str) -> Option<usize> {
    let number = text.split_once(' ')?.0.trim_end_matches('.');
    (is_numbering(number) && number.starts_with(|c: char| c.is_ascii_digit()))
        .then(|| number.split('.').count())
}

pub fn ends_sentence(text: &str) -> bool {
    const CLOSING: &str = "\"'”’»)」）~⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾";
    let unquoted = text.trim_end_matches(|c| CLOSING.contains(c)).trim_end();
    let unmarked = unquoted.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(' ');
    unmarked.unwrap_or(unquoted).ends_with(['.', '!', '?', ':', '。', '！', '？', '：', '؟', '।'])
}

/// Whether the second line plainly goes on with the first one's sentence.
pub fn runs_on(before: &str, after: &str) -> bool {
    let after = after.trim_start_matches('~');
    // In a script without capitals, only the first line's length can tell.
    let is_caseless = after.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase())
        && before.len() >= FULL_LINE_BYTES;
    !ends_sentence(before)
        && (after.starts_with(char::is_lowercase) || is_caseless)
        && !opens_numbered(after)
}

pub fn is_caption(text: &str) -> bool {
    const LABELS: &str = "figure fig. table abbildung abb. tabelle tableau figura tabla tabella listing example exhibit";
    let mut words = text.split(' ');
    words.next().is_some_and(|label| is_one_of(&label.to_lowercase(), LABELS))
        && words.next().is_some_and(|number| number.starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether it is a line such as `(In millions, except per share data)` or `(unaudited)`.
pub fn states_units(text: &str) -> bool {
    const WORDS: &str = "thousands millions billions thousand million billion 000 000s lakhs crores unaudited \
        tsd mio mrd teur tausend millionen milliers miles millones milioni migliaia milhares milhões";
    let lower = text.to_lowercase();
    (text.starts_with('(') || lower.starts_with("in "))
        && lower.split(|c: char| !c.is_alphanumeric()).any(|word| is_one_of(word, WORDS))
}

/// Shortens the rows of dots and the blanks of a table of contents or a form.
pub fn without_leaders(text: &str) -> String {
    let is_leader = |c| matches!(c, '.' | '_' | '·' | '…' | ' ');
    let mut kept = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(is_leader) {
        let length = rest[start..].find(|c| !is_leader(c)).unwrap_or(rest.len() - start);
        let leader = &rest[start..start + length];
        kept.push_str(&rest[..start]);
        let is_longer_than_ellipsis = leader.chars().filter(|&c| c != ' ').count() > 4;
        kept.push_str(if is_longer_than_ellipsis { " … " } else { leader });
        rest = &rest[start + length..];
    }
    kept.push_str(rest);
    kept.trim().to_owned()
}
