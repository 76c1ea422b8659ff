//! As much of JSX and JavaScript as it takes to find where they end, and the text in them.

/// The value of an attribute.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    /// It has only a name, as `required` has.
    Flag,
    Text(&'a str),
    /// What stands between its braces.
    Expression(&'a str),
}

pub struct Tag<'a> {
    pub name: &'a str,
    pub attributes: Vec<(&'a str, Value<'a>)>,
    pub closes: bool,
    pub is_empty: bool,
    pub length: usize,
}

pub fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || "_$".contains(c)
}

/// The length of the string or comment that starts `code`. An apostrophe in an element's text starts none.
fn opaque_length(code: &str, previous: char) -> Option<usize> {
    let bytes = code.as_bytes();
    match bytes {
        [b'/', b'*', ..] => Some(code.find("*/").map_or(code.len(), |end| end + 2)),
        [b'/', b'/', ..] if previous != ':' => Some(code.find('\n').unwrap_or(code.len())),
        [quote @ (b'"' | b'\'' | b'`'), ..] if !previous.is_alphanumeric() && previous != '\\' => {
            let mut at = 1;
            while bytes.get(at)? != quote {
                if bytes[at] == b'\n' && *quote != b'`' {
                    return None;
                }
                at += if bytes[at] == b'\\' { 2 } else { 1 };
            }
            Some(at + 1)
        }
        _ => None,
    }
}

/// The strings, comments, words and signs of code, each with its offset.
pub fn tokens(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut at, mut previous) = (0, ' ');
    std::iter::from_fn(move || {
        let rest = &code[at..];
        let first = rest.chars().next()?;
        let is_part = |c: char| is_name_part(c) || (c == '.' && first.is_ascii_digit());
        let word = || rest.find(|c| !is_part(c)).unwrap_or(rest.len()).max(first.len_utf8());
        let token = &rest[..opaque_length(rest, previous).unwrap_or_else(word)];
        (at, previous) = (at + token.len(), token.chars().next_back()?);
        Some((at - token.len(), token))
    })
}

/// The length of `code` up to the first token outside all brackets that `is_last`.
pub fn length_until(code: &str, mut is_last: impl FnMut(usize, &str) -> bool) -> Option<usize> {
    let mut depth = 0;
    tokens(code).find_map(|(at, token)| {
        match token {
            "{" | "[" => depth += 1,
            "}" | "]" => depth -= 1,
            _ => {}
        }
        (depth <= 0 && is_last(at, token)).then_some(at + token.len())
    })
}

/// The text of a string, if `code` is one.
pub fn string(code: &str) -> Option<String> {
    let code = code.trim();
    let is_whole =
        code.starts_with(['"', '\'', '`']) && opaque_length(code, ' ') == Some(code.len());
    let mut characters = is_whole.then(|| code[1..code.len() - 1].chars())?;
    let unescaped = std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next().map(|c| if "nt".contains(c) { ' ' } else { c }),
        c => Some(c),
    });
    Some(unescaped.collect())
}

/// The tag that starts `text`, or else how much was searched for its end.
pub fn tag(text: &str) -> Result<Tag<'_>, usize> {
    fn name(text: &str) -> (&str, &str) {
        text.split_at(text.find(|c| !is_name_part(c) && !"-.:@".contains(c)).unwrap_or(text.len()))
    }
    let closes = text.starts_with("</");
    let (own, mut rest) = name(&text[1 + usize::from(closes)..]);
    if !(own.starts_with(char::is_alphabetic) || (own.is_empty() && rest.starts_with('>')))
        || own.contains([':', '@'])
    {
        return Err(0);
    }
    let mut attributes = Vec::new();
    loop {
        rest = rest.trim_start();
        if let Some(after) = rest.strip_prefix('>').or(rest.strip_prefix("/>")) {
            let (is_empty, length) = (rest.starts_with('/'), text.len() - after.len());
            return Ok(Tag { name: own, attributes, closes, is_empty, length });
        }
        let (key, after) = name(rest);
        let stated = after.trim_start().strip_prefix('=').map(str::trim_start);
        let (value, after) = match stated.unwrap_or(after) {
            code if code.starts_with('{') => {
                let end = length_until(code, |_, _| true).ok_or(text.len())?;
                (Value::Expression(&code[1..end - 1]), &code[end..])
            }
            _ if key.is_empty() => return Err(text.len() - rest.len()),
            _ if stated.is_none() => (Value::Flag, after),
            quoted if quoted.starts_with(['"', '\'']) => {
                let (inner, after) = quoted[1..].split_once(&quoted[..1]).ok_or(text.len())?;
                (Value::Text(inner), after)
            }
            bare => (Value::Text(name(bare).0), name(bare).1),
        };
        attributes.push((key, value));
        rest = after;
    }
}
