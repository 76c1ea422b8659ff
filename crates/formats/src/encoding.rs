//! Text from bytes. encoding_rs decodes and chardetng guesses; each step around them names the
//! files that the two alone would misread.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::borrow::Cow;

/// These bound the work on a large file: how much is searched for a label, judged, and guessed from.
const HEAD_BYTES: usize = 1 << 12;
const JUDGED_CHARACTERS: usize = 1 << 16;
const GUESSED_BYTES: usize = 1 << 18;

pub struct Decoded<'a> {
    /// With `\n` for every line ending.
    pub text: Cow<'a, str>,
    pub encoding: &'static str,
    /// Whether some bytes meant nothing in that encoding.
    pub lossy: bool,
}

/// The text in `bytes`, or `None` if they are not text. A byte order mark overrules all else.
pub fn decode(bytes: &[u8]) -> Option<Decoded<'_>> {
    let known = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let known = known.or_else(|| unmarked_utf16(bytes)).or_else(|| utf8(bytes));
    let (mut text, encoding, lossy) =
        known.or_else(|| declared(bytes)).unwrap_or_else(|| guess(bytes)).decode(bytes);
    if !is_text(&text) {
        return None;
    }
    if text.contains('\r') {
        // Python's csv module doubles the carriage return on Windows.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into();
    }
    Some(Decoded { text, encoding: encoding.name(), lossy })
}

/// Any bytes decode in some code page, but one in nine of random ones is a control character.
fn is_text(text: &str) -> bool {
    let sample = || text.trim_end_matches(['\0', '\x1a']).chars().take(JUDGED_CHARACTERS);
    let is_odd =
        |c: &char| (c.is_control() && !c.is_whitespace() && *c != '\x1b') || *c == '\u{fffd}';
    sample().filter(is_odd).count() <= 1 + sample().count() / 25
}

/// chardetng rules UTF-8 out at the first bad byte, and would garble all of a log that was cut
/// inside a character. Legacy text seldom forms valid sequences, so four to each bad one will do.
/// ISO-2022-JP, as in Japanese mail, is valid UTF-8 too, and shows by its escapes.
fn utf8(bytes: &[u8]) -> Option<&'static Encoding> {
    if let Ok(text) = str::from_utf8(bytes) {
        let is_iso_2022_jp = text.is_ascii() && text.contains("\x1b$B");
        return Some(if is_iso_2022_jp { encoding_rs::ISO_2022_JP } else { UTF_8 });
    }
    let valid =
        bytes.utf8_chunks().flat_map(|chunk| chunk.valid().matches(|c: char| !c.is_ascii()));
    let invalid = bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty());
    (valid.count() >= 4 * invalid.count()).then_some(UTF_8)
}

/// The legacy encoding that fits best. Lines of ASCII tell nothing, and the others may come late.
pub fn guess(bytes: &[u8]) -> &'static Encoding {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii());
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&Vec::from_iter(lines.flatten().take(GUESSED_BYTES).copied()), false);
    detector.guess(None, Utf8Detection::Deny)
}

/// The `charset` of a web page, or the `encoding` of XML. A short page is too little to guess from.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]).to_ascii_lowercase();
    let (before, rest) = head.split_once("charset=").or_else(|| head.split_once("encoding="))?;
    let label =
        rest.trim_start_matches(['"', '\'']).split(['"', '\'', ' ', ';', '>', '/']).next()?;
    // Unicode was ruled out already: the file was saved again and kept its old label.
    Encoding::for_label_no_replacement(label.as_bytes()).filter(|encoding| {
        before.trim_start().starts_with('<') && encoding.output_encoding() != UTF_8
    })
}

/// Windows tools such as wsl.exe and sqlcmd write UTF-16 with no mark, which neither library detects.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(HEAD_BYTES) & !1];
    // Text in any other encoding has no such control bytes.
    if !sample.iter().any(|&byte| byte < 9 || (14..27).contains(&byte)) {
        return None;
    }
    let score = |encoding: &'static Encoding| {
        let (text, _) = encoding.decode_without_bom_handling(sample);
        let count = text.chars().count().max(1);
        let is_common = |c: char| {
            matches!(c, '\t' | '\n' | '\r' | ' '..='~' | '\u{a0}'..='\u{6ff}' | '\u{900}'..='\u{eff}')
                || matches!(c, '\u{1e00}'..='\u{22ff}' | '\u{3000}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}')
                || matches!(c, '\u{ac00}'..='\u{d7a3}' | '\u{ff00}'..='\u{ffef}' | '\u{1f000}'..='\u{1faff}')
        };
        // Any bytes make ideographs, but only real text has spaces, line ends or punctuation too.
        let breaks = text.chars().filter(|c| " \n\t,。、，".contains(*c)).count();
        let common = text.chars().filter(|&c| is_common(c)).count();
        let ascii = text.chars().filter(char::is_ascii_graphic).count();
        (common * 100 >= count * 95 && (breaks * 100 >= count || ascii * 2 > count))
            .then_some(breaks + ascii)
    };
    let scored = [UTF_16LE, UTF_16BE].into_iter().filter_map(|order| Some((score(order)?, order)));
    scored.max_by_key(|(score, _)| *score).map(|(_, order)| order)
}
