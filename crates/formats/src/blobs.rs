//! Encoded data within text, such as a photo in base64. Nobody reads it, and it would fill
//! passages and the dictionary with noise, so it is cut short. Ids, hashes and keys are shorter, and stay.

use citelet_document::Block;
use std::{borrow::Cow, ops::Range};

/// Twice a SHA-512 hash in hexadecimal.
const LEAST_LENGTH: usize = 256;
/// A `data:` address says what follows, so less will do.
const LEAST_ANNOUNCED: usize = 40;
/// Encoders wrap their lines at 60 characters or more.
const LEAST_WIDTH: usize = 60;
/// Lines of hexadecimal digits in any other width are a list of hashes or keys.
const HEX_WIDTHS: [usize; 7] = [60, 72, 76, 78, 80, 100, 120];
/// Enough to tell the kind of data, and one blob from another.
const KEPT_LENGTH: usize = 12;
/// People look for a public SSH key, of which the longest in use has this many characters.
const LONGEST_KEY: usize = 1400;

/// Cuts the blobs in a document short. Text with boxes must keep its offsets.
pub fn shorten_all(blocks: &mut [Block]) {
    for block in blocks.iter_mut().filter(|block| block.boxes.is_empty()) {
        if let Cow::Owned(text) = shortened(&block.text) {
            block.text = text;
        }
    }
}

pub fn shortened(text: &str) -> Cow<'_, str> {
    cut(text, false)
}

/// For a whole file, in which each line must keep its number.
pub fn shortened_keeping_lines(text: &str) -> Cow<'_, str> {
    cut(text, true)
}

fn cut(text: &str, keeps_lines: bool) -> Cow<'_, str> {
    let (mut short, mut copied, mut from) = (String::new(), 0, 0);
    while let Some(first) = next_long_run(text.as_bytes(), from) {
        let is_announced = text[..first.start].ends_with("base64,");
        let (end, width) = wrapped_end(text.as_bytes(), first.clone(), is_announced);
        let data = &text[first.start..end];
        from = end;
        if is_announced || is_encoded(data, width) {
            let kept = if is_announced { "" } else { &data[..KEPT_LENGTH] };
            short.extend([&text[copied..first.start], kept, "… [encoded data]"]);
            short.extend(data.matches('\n').filter(|_| keeps_lines));
            copied = end;
        }
    }
    if copied == 0 { text.into() } else { (short + &text[copied..]).into() }
}

fn is_digit(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_')
}

fn run_at(bytes: &[u8], start: usize) -> Range<usize> {
    let end = start + bytes[start..].iter().take_while(|&&byte| is_digit(byte)).count();
    start..end + bytes[end..].iter().take(2).take_while(|&&byte| byte == b'=').count()
}

/// Looks from the far end of each stretch, so that most of ordinary text is never looked at.
fn next_long_run(bytes: &[u8], mut from: usize) -> Option<Range<usize>> {
    loop {
        match bytes.get(from..from + LEAST_ANNOUNCED)?.iter().rposition(|&byte| !is_digit(byte)) {
            Some(other) => from += other + 1,
            None => return Some(run_at(bytes, from)),
        }
    }
}

/// Where the data ends that starts with `first`, and the width of its lines if it has several.
/// By now their breaks may be spaces, or the `; ` that parts numbers in a cell.
fn wrapped_end(bytes: &[u8], first: Range<usize>, is_announced: bool) -> (usize, Option<usize>) {
    let next_line = |line: &Range<usize>| {
        let is_gap =
            |&(at, byte): &(usize, &u8)| byte.is_ascii_whitespace() || (at, byte) == (0, &b';');
        let gap = bytes[line.end..].iter().enumerate().take_while(is_gap).count();
        let breaks = bytes[line.end..line.end + gap].iter().filter(|&&byte| byte == b'\n').count();
        (gap > 0 && breaks <= 1 && bytes[line.end - 1] != b'=')
            .then(|| run_at(bytes, line.end + gap))
    };
    // The start of an address takes up some of the first line.
    let fits = |width| width == first.len() || (is_announced && width > first.len());
    let second = next_line(&first).filter(|line| line.len() >= LEAST_WIDTH && fits(line.len()));
    let Some(mut last) = second else { return (first.end, None) };
    let width = last.len();
    while let Some(line) = next_line(&last).filter(|line| (1..=width).contains(&line.len())) {
        if line.len() < width {
            let is_last = is_last_line(&bytes[line.clone()], bytes.get(line.end));
            return (if is_last { line.end } else { last.end }, Some(width));
        }
        last = line;
    }
    (last.end, Some(width))
}

/// Whether a short line is the rest of the data, and no word, number or key that follows it.
fn is_last_line(line: &[u8], next: Option<&u8>) -> bool {
    let is_word =
        line[1..].iter().all(u8::is_ascii_lowercase) || !line.iter().any(u8::is_ascii_lowercase);
    !line.starts_with(b"--")
        && next.is_none_or(|byte| byte.is_ascii_whitespace() || b"\"'<)".contains(byte))
        && (line.ends_with(b"=") || line.len() > 20 || (line.len().is_multiple_of(4) && !is_word))
}

/// Long paths, numbers and sequences of genes are made of the same characters, in other shares.
fn is_encoded(data: &str, width: Option<usize>) -> bool {
    let count = |test: fn(&u8) -> bool| data.bytes().filter(test).count();
    let length = count(|&byte| is_digit(byte));
    if length < LEAST_LENGTH || (data.starts_with("AAAAB3Nza") && length <= LONGEST_KEY) {
        return false;
    }
    let (lower, upper) = (count(u8::is_ascii_lowercase), count(u8::is_ascii_uppercase));
    let digits = count(u8::is_ascii_digit);
    // One more may be the `x` of `0x`.
    if count(u8::is_ascii_hexdigit) + 1 >= length {
        let is_list = width.is_some_and(|width| !HEX_WIDTHS.contains(&width));
        return digits > 0 && digits < length && !is_list;
    }
    // Lines of base64 have signs, or come in its usual width. A list of tokens has neither.
    let is_list = width.is_some_and(|width| width != 76 && !data.contains(['+', '/', '=']));
    lower > 0 && upper * 5 > length && digits + count(|byte| b"+/=".contains(byte)) > 0 && !is_list
}
