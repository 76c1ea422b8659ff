//! Finds the encoding of text that may not state it, or may state it wrongly.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE};
use std::borrow::Cow;

const SAMPLE_BYTES: usize = 1 << 16;

pub struct Decoded<'a> {
    /// With `\n` for every line ending.
    pub text: Cow<'a, str>,
    pub encoding: &'static str,
    /// Whether some bytes meant nothing in that encoding.
    pub lossy: bool,
}

/// The text in `bytes`, or `None` if they are not text.
pub fn decode(bytes: &[u8]) -> Option<Decoded<'_>> {
    let (text, encoding, lossy) = match utf32(bytes) {
        Some(text) => (Cow::Owned(text), "UTF-32", false),
        None => {
            let (text, encoding, lossy) = detect(bytes).decode(bytes);
            (text, encoding.name(), lossy)
        }
    };
    is_text(&text).then(|| Decoded { text: unix_lines(text), encoding, lossy })
}

fn unix_lines(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text;
    }
    // A doubled carriage return comes of converting line endings twice.
    Cow::Owned(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

fn is_text(text: &str) -> bool {
    let sample = || text.trim_end_matches(['\0', '\x1a']).chars().take(SAMPLE_BYTES);
    let is_odd =
        |c: &char| (c.is_control() && !c.is_whitespace() && *c != '\x1b') || *c == '\u{fffd}';
    sample().filter(is_odd).count() <= 1 + sample().count() / 25
}

fn utf32(bytes: &[u8]) -> Option<String> {
    let (mark, units) = bytes.split_first_chunk::<4>()?;
    let read = match mark {
        [0xff, 0xfe, 0, 0] => u32::from_le_bytes,
        [0, 0, 0xfe, 0xff] => u32::from_be_bytes,
        _ => return None,
    };
    units.as_chunks::<4>().0.iter().map(|unit| char::from_u32(read(*unit))).collect()
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    if let Some(encoding) = Encoding::for_bom(bytes).map(|(e, _)| e).or_else(|| bare_utf16(bytes)) {
        return encoding;
    }
    if bytes.is_ascii() && bytes.windows(3).any(|escape| escape == b"\x1b$B") {
        return ISO_2022_JP;
    }
    if is_mostly_utf8(bytes) {
        return UTF_8;
    }
    declared(bytes).unwrap_or_else(|| guess_legacy(bytes))
}

/// Legacy encodings seldom form valid sequences, so a few bad bytes among many good ones are damage.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    match std::str::from_utf8(bytes) {
        Ok(_) => return true,
        Err(error) if error.error_len().is_none() && !bytes[..error.valid_up_to()].is_ascii() => {
            return true;
        }
        Err(_) => {}
    }
    let (mut good, mut bad) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        good += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        bad += usize::from(!chunk.invalid().is_empty());
    }
    good >= 4 * bad
}

pub fn guess_legacy(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Only lines with other characters than ASCII tell anything, and they may come late.
    let mut budget = 4 * SAMPLE_BYTES;
    for line in bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()) {
        let fed = line.len().min(budget);
        detector.feed(&line[..fed], false);
        budget -= fed;
        if budget == 0 {
            break;
        }
    }
    detector.guess(None, Utf8Detection::Deny)
}

/// The `charset` of a web page, or the `encoding` of XML.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).to_ascii_lowercase();
    if !head.trim_start().starts_with('<') {
        return None;
    }
    let (_, rest) = head.split_once("charset=").or_else(|| head.split_once("encoding="))?;
    let label =
        rest.trim_start_matches(['"', '\'']).split(['"', '\'', ' ', ';', '>', '/']).next()?;
    // These were ruled out already: the file was saved again and kept its old label.
    Encoding::for_label_no_replacement(label.as_bytes())
        .filter(|encoding| ![UTF_8, UTF_16LE, UTF_16BE].contains(encoding))
}

fn bare_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(4096) & !1];
    let has_controls = sample.iter().any(|&byte| byte < 9 || (14..27).contains(&byte));
    if !has_controls {
        return None;
    }
    let score = |encoding: &'static Encoding| {
        let (text, _) = encoding.decode_without_bom_handling(sample);
        let count = text.chars().count().max(1);
        let is_sound = |c: char| {
            matches!(c, '\t' | '\n' | '\r' | ' '..='~' | '\u{a0}'..='\u{6ff}' | '\u{900}'..='\u{eff}')
                || matches!(c, '\u{1e00}'..='\u{22ff}' | '\u{3000}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}')
                || matches!(c, '\u{ac00}'..='\u{d7a3}' | '\u{ff00}'..='\u{ffef}' | '\u{1f000}'..='\u{1faff}')
        };
        // Any bytes make ideographs, but only real text has spaces, line ends or punctuation too.
        let breaks = text.chars().filter(|c| " \n\t,。、，".contains(*c)).count();
        let sound = text.chars().filter(|&c| is_sound(c)).count();
        let ascii = text.chars().filter(char::is_ascii_graphic).count();
        (sound * 100 >= count * 95 && (breaks * 100 >= count || ascii * 2 > count))
            .then_some(breaks + ascii)
    };
    [UTF_16LE, UTF_16BE]
        .into_iter()
        .filter_map(|e| Some((score(e)?, e)))
        .max_by_key(|s| s.0)
        .map(|s| s.1)
}
