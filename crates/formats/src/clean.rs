//! Makes the same words the same characters, whichever program wrote them.

use std::borrow::Cow;
use unicode_normalization::{UnicodeNormalization, is_nfc};

fn is_invisible(c: char) -> bool {
    (c.is_control() && !c.is_whitespace())
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffc}')
}

/// Ligatures, shaped Arabic letters, and radicals that fonts put in place of ideographs.
fn is_presentation_form(c: char) -> bool {
    matches!(c, '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2e80}'..='\u{2fd5}')
        || matches!(c, '\u{fe10}'..='\u{fe19}' | '\u{fe30}'..='\u{fe48}')
}

/// Logs keep the escape sequences that coloured them in a terminal.
fn without_colour_codes(text: &str) -> impl Iterator<Item = &str> {
    let mut pieces = text.split("\x1b[");
    pieces.next().into_iter().chain(pieces.map(|piece| {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit() || ";?".contains(c));
        rest.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(rest)
    }))
}

/// Mends the characters and leaves the white space.
pub fn characters(text: &str) -> Cow<'_, str> {
    if !text.chars().any(|c| is_invisible(c) || is_presentation_form(c))
        && (text.is_ascii() || is_nfc(text))
    {
        return Cow::Borrowed(text);
    }
    let mut mended = String::with_capacity(text.len());
    for c in without_colour_codes(text).flat_map(str::chars).filter(|&c| !is_invisible(c)) {
        if is_presentation_form(c) {
            mended.extend([c].into_iter().nfkc());
        } else {
            mended.push(c);
        }
    }
    Cow::Owned(mended.nfc().collect())
}

/// Mended text with single spaces and no line breaks.
pub fn line(text: &str) -> String {
    let mut cleaned = String::with_capacity(text.len());
    for word in characters(text).split_whitespace() {
        if !cleaned.is_empty() {
            cleaned.push(' ');
        }
        cleaned.push_str(word);
    }
    cleaned
}

/// As [`line`], keeping single line breaks.
pub fn lines(text: &str) -> String {
    text.split('\n').map(line).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

/// Joins lines, each given with whether it is an item of its own. Numbers stay apart: `12 400` is one.
pub fn on_one_line(lines: impl Iterator<Item = (String, bool)>) -> String {
    let (mut joined, mut after_item) = (String::new(), false);
    for (line, is_item) in lines.filter(|(line, _)| !line.is_empty()) {
        let is_apart = (std::mem::replace(&mut after_item, is_item) || is_item)
            && !joined.ends_with(['.', ',', ';', ':', '!', '?', '。']);
        let is_digit = |c: char| c.is_ascii_digit();
        joined.push_str(match () {
            () if joined.is_empty() => "",
            () if is_apart || (joined.ends_with(is_digit) && line.starts_with(is_digit)) => "; ",
            () => " ",
        });
        joined.push_str(&line);
    }
    joined
}

/// Keeps indentation.
pub fn code(text: &str) -> String {
    let text = characters(text);
    let lines: Vec<_> = text.lines().map(str::trim_end).collect();
    lines.join("\n").trim_matches('\n').to_owned()
}

/// Whether the character's script puts no spaces between words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3000}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}')
        || matches!(c, '\u{ff00}'..='\u{ff9f}' | '\u{20000}'..='\u{323af}' | '\u{e00}'..='\u{eff}')
}

/// Whether a line that was wrapped between these two texts had a space there.
pub fn wrap_needs_space(before: &str, after: &str) -> bool {
    !(before.ends_with(is_unspaced) && after.starts_with(is_unspaced))
}

/// The `YYYY-MM-DD` with which a timestamp starts.
pub fn iso_date(timestamp: &str) -> Option<String> {
    let date = timestamp.trim().get(..10)?;
    let number = |range| date.get(range).and_then(|digits: &str| digits.parse::<u32>().ok());
    let valid = date.split('-').map(str::len).eq([4, 2, 2])
        && number(0..4)? > 1601
        && (1..=12).contains(&number(5..7)?)
        && (1..=31).contains(&number(8..10)?);
    valid.then(|| date.to_owned())
}

/// A title from a file's properties, unless it is one that programs fill in by themselves.
pub fn title(stated: &str) -> Option<String> {
    const DEFAULTS: &str = "untitled|untitled document|no title|title|document|unknown|none|\
        presentation|powerpoint presentation|slide|word document|layout|(anonymous)|about:blank";
    const FILE_ENDINGS: &str = "doc docx dvi eps indd odt pdf ppt pptx ps qxd rtf tex tif txt xls xlsx exe htm html wpd pmd qxp cdr ai fm";
    let title = line(stated);
    let lower = title.to_lowercase();
    let unnumbered = lower.trim_end_matches(|c: char| c.is_ascii_digit() || " -".contains(c));
    let is_junk = !title.contains(char::is_alphabetic)
        || title.contains('\u{fffd}')
        || DEFAULTS.split('|').any(|default| default == unnumbered)
        || lower.starts_with("microsoft word - ")
        || lower.starts_with("microsoft powerpoint - ")
        || lower.rsplit_once('.').is_some_and(|(_, ending)| is_one_of(ending, FILE_ENDINGS));
    (!is_junk).then_some(title)
}

/// An author from a file's properties, unless it is an account or a program.
pub fn author(stated: &str) -> Option<String> {
    const LONGEST_BYTES: usize = 500;
    const PLACEHOLDERS: &str = "admin administrator administrador administrateur anonymous author \
        autor auteur benutzer computer creator default guest n/a name none null owner pc root staff \
        system temp test unknown unspecified user usuario utente utilisateur \
        acer asus dell hp lenovo toshiba microsoft windows office word excel powerpoint writer \
        adobe acrobat calibre docx libreoffice openoffice openpyxl pptx pptxgenjs python sheetjs \
        apache poi xlsxwriter latex tex scanner \
        a authorized corporation customer de for licensed my preferred registered the valued your";
    let author = line(stated);
    let lower = author.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphabetic() && c != '/');
    let is_junk = words.filter(|word| !word.is_empty()).all(|word| is_one_of(word, PLACEHOLDERS))
        || author.contains(['\u{fffd}', '\\'])
        || author.len() > LONGEST_BYTES;
    (!is_junk).then_some(author)
}

/// Whether `word` is in a list of words with spaces between them.
pub fn is_one_of(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// An ISO timestamp as a sheet's dates are spelt: without its `T`, and without a time of zero.
pub fn plain_timestamp(timestamp: &str) -> String {
    let (date, time) = timestamp.split_once('T').unwrap_or((timestamp, ""));
    match time.get(..8).unwrap_or(time) {
        "" | "00:00:00" => date.into(),
        time if time.len() == 8 => format!("{date} {}", time.strip_suffix(":00").unwrap_or(time)),
        time => format!("{date} {time}"),
    }
}
