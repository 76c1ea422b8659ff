//! Cuts CSS at its delimiters, in one pass and without ever failing.

use std::borrow::Cow;

/// Where the string ends that opens at `start`.
fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while bytes.get(at).is_some_and(|&byte| byte != bytes[start] && byte != b'\n') {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at
}

pub fn without_comments(source: &str) -> Cow<'_, str> {
    if !source.contains("/*") {
        return source.into();
    }
    let (bytes, mut kept, mut start, mut at) = (source.as_bytes(), String::new(), 0, 0);
    while at < bytes.len() {
        match bytes[at] {
            b'"' | b'\'' => at = string_end(bytes, at),
            b'/' if bytes.get(at + 1) == Some(&b'*') => {
                kept.push_str(&source[start..at]);
                start = source[at + 2..].find("*/").map_or(source.len(), |end| at + end + 4);
                at = start - 1;
            }
            _ => {}
        }
        at += 1;
    }
    (kept + &source[start..]).into()
}

/// The text before the first of `stops` that is in no string or bracket, that stop, and the rest.
pub fn until<'a>(text: &'a str, stops: &[u8]) -> (&'a str, Option<u8>, &'a str) {
    let (bytes, mut depth, mut at) = (text.as_bytes(), 0usize, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'a'..=b'z' | b'-' | b'0'..=b'9' => {}
            _ if depth == 0 && stops.contains(&byte) => {
                return (&text[..at], Some(byte), &text[at + 1..]);
            }
            b'\\' => at += 1,
            b'"' | b'\'' => at = string_end(bytes, at),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
    (text, None, "")
}

/// The pieces between `stops`, trimmed, without the empty ones.
pub fn pieces<'a>(mut text: &'a str, stops: &'a [u8]) -> impl Iterator<Item = &'a str> {
    let next = move || {
        let (piece, _, rest) = until(Some(text).filter(|rest| !rest.is_empty())?, stops);
        text = rest;
        Some(piece.trim())
    };
    std::iter::from_fn(next).filter(|piece| !piece.is_empty())
}

pub fn words(value: &str) -> impl Iterator<Item = &str> {
    pieces(value, b" \t\r\n")
}

/// The inside of `name(…)`.
pub fn arguments<'a>(value: &'a str, name: &str) -> Option<&'a str> {
    value.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')
}

/// A name or a string, without its quotation marks and escapes.
pub fn unescaped(text: &str) -> String {
    let inner = text.strip_prefix(['"', '\'']).and_then(|rest| rest.strip_suffix(['"', '\'']));
    let (mut plain, mut rest) = (String::new(), inner.unwrap_or(text));
    while let Some((before, escape)) = rest.split_once('\\') {
        plain.push_str(before);
        let digits = escape.bytes().take(6).take_while(u8::is_ascii_hexdigit).count();
        let mut after = escape[digits..].chars();
        match u32::from_str_radix(&escape[..digits], 16) {
            Ok(code) => {
                plain.extend(char::from_u32(code));
                rest = after.as_str().strip_prefix(' ').unwrap_or(after.as_str());
            }
            Err(_) => {
                plain.extend(after.next());
                rest = after.as_str();
            }
        }
    }
    plain + rest
}
