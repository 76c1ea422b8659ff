//! Lines such as `NAME;PARAMETER=x:value`, folded at a margin and grouped by `BEGIN` and `END`.

use crate::{encoding, errors::ReadError, limits};
use citelet_document::Result;
use encoding_rs::Encoding;
use mail_parser::decoders::{base64::base64_decode, quoted_printable::quoted_printable_decode};

#[derive(Default)]
pub struct Component {
    pub name: String,
    pub lines: (u32, u32),
    pub properties: Vec<Property>,
    pub children: Vec<Component>,
}

pub struct Property {
    /// The `item1` of `item1.TEL`, which ties a value to its label.
    pub group: String,
    pub name: String,
    parameters: Vec<(String, String)>,
    /// With its escapes.
    pub value: String,
}

impl Component {
    pub fn all(&self, name: &str) -> impl Iterator<Item = &Property> {
        self.properties.iter().filter(move |property| property.name == name)
    }

    pub fn get(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name == name)
    }

    pub fn text(&self, name: &str) -> String {
        self.get(name).map(Property::text).unwrap_or_default()
    }
}

impl Property {
    fn parse(line: &str) -> Option<Self> {
        let mut is_quoted = false;
        let mut unquoted = |c, separator| {
            is_quoted ^= c == '"';
            c == separator && !is_quoted
        };
        let (head, value) = line.split_once(|c| unquoted(c, ':'))?;
        let mut parts = head.split(|c| unquoted(c, ';'));
        let name = parts.next()?.trim().to_ascii_uppercase();
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
        {
            return None;
        }
        let (group, name) = name.rsplit_once('.').unwrap_or(("", &name));
        let parameters = parts.map(|part| {
            // vCard 2.1 names only the value, as in `TEL;WORK`.
            let (key, value) = part.split_once('=').unwrap_or(("TYPE", part));
            let value = value.replace('"', "").replace("^n", " ").replace("^'", "\"");
            (key.to_ascii_uppercase(), value)
        });
        Some(Self {
            group: group.into(),
            name: name.into(),
            parameters: parameters.collect(),
            value: value.into(),
        })
    }

    pub fn parameters(&self, key: &str) -> impl Iterator<Item = &str> {
        self.parameters.iter().filter(move |(own, _)| own == key).map(|(_, value)| &**value)
    }

    pub fn parameter(&self, key: &str) -> Option<&str> {
        self.parameters.iter().find(|(own, _)| own == key).map(|(_, value)| &**value)
    }

    fn is_encoded_as(&self, encoding: &str) -> bool {
        self.parameters("ENCODING")
            .chain(self.parameters("TYPE"))
            .any(|own| own.eq_ignore_ascii_case(encoding))
    }

    pub fn is_binary(&self) -> bool {
        self.is_encoded_as("base64") || self.is_encoded_as("b") || self.value.starts_with("data:")
    }

    pub fn bytes(&self) -> Option<Vec<u8>> {
        base64_decode(self.value.rsplit(',').next()?.as_bytes())
    }

    /// The parts of a value such as a name or an address, which `;` separates.
    pub fn fields(&self) -> Vec<String> {
        let decoded =
            self.is_encoded_as("quoted-printable").then(|| self.quoted_printable()).flatten();
        let mut characters = decoded.as_ref().unwrap_or(&self.value).chars();
        let (mut fields, mut field) = (Vec::new(), String::new());
        while let Some(c) = characters.next() {
            match c {
                ';' => fields.push(std::mem::take(&mut field)),
                '\\' => match characters.next() {
                    Some('n' | 'N') => field.push('\n'),
                    Some(escaped @ (',' | ';' | ':' | '"' | '\\')) => field.push(escaped),
                    other => field.extend(['\\'].into_iter().chain(other)),
                },
                _ => field.push(c),
            }
        }
        fields.push(field);
        fields
    }

    pub fn text(&self) -> String {
        self.fields().join(";").trim().into()
    }

    fn quoted_printable(&self) -> Option<String> {
        let bytes = quoted_printable_decode(self.value.as_bytes())?;
        Some(
            match self.parameter("CHARSET").and_then(|label| Encoding::for_label(label.as_bytes()))
            {
                Some(encoding) => encoding.decode(&bytes).0.into(),
                None => encoding::decode(&bytes)?.text.into(),
            },
        )
    }
}

/// Programs fold at 75 bytes, even within a character. If that is all that keeps such a file from
/// being UTF-8, this is the file with those folds moved behind their characters.
pub fn with_whole_characters(bytes: &[u8]) -> Option<Vec<u8>> {
    let start = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
    if !start.get(..7)?.eq_ignore_ascii_case(b"BEGIN:V") || str::from_utf8(bytes).is_ok() {
        return None;
    }
    let mut mended = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        let fold = match mended[..] {
            _ if !(0x80..0xc0).contains(&byte) => 0,
            [.., b'\r', b'\n', b' ' | b'\t'] => 3,
            [.., b'\n', b' ' | b'\t'] => 2,
            _ => 0,
        };
        mended.insert(mended.len() - fold, byte);
    }
    str::from_utf8(&mended).is_ok().then_some(mended)
}

/// The outermost components, and whether the last was closed.
pub fn parse(source: &str) -> Result<(Vec<Component>, bool)> {
    let mut open = vec![Component::default()];
    let close = |open: &mut Vec<Component>| {
        if let Some((closed, parent)) = open.pop().zip(open.last_mut()) {
            parent.lines.1 = closed.lines.1;
            parent.children.push(closed);
        }
    };
    let mut lines = (1u32..).zip(source.lines()).peekable();
    while let Some((first, line)) = lines.next() {
        let head = line.split(':').next().unwrap_or_default();
        let has_soft_breaks = head.to_ascii_uppercase().contains("QUOTED-PRINTABLE");
        let (mut line, mut last) = (line.to_owned(), first);
        loop {
            let is_soft = has_soft_breaks && line.ends_with('=');
            let Some((number, next)) =
                lines.next_if(|(_, next)| is_soft || next.starts_with([' ', '\t']))
            else {
                break;
            };
            line.truncate(line.len() - usize::from(is_soft));
            line.push_str(&next[usize::from(!is_soft)..]);
            last = number;
        }
        let depth = open.len() - 1;
        open[depth].lines.1 = last;
        match Property::parse(&line) {
            Some(begin) if begin.name == "BEGIN" => {
                if depth >= limits::NESTING {
                    return Err(ReadError::TooDeep.into());
                }
                let name = begin.value.trim().to_ascii_uppercase();
                // Whoever forgets an `END` means no event within an event.
                if open[depth].name == name && depth > 0 {
                    close(&mut open);
                }
                open.push(Component { name, lines: (first, last), ..Component::default() });
            }
            Some(end) if end.name == "END" => {
                let own =
                    open.iter().rposition(|open| open.name.eq_ignore_ascii_case(end.value.trim()));
                (own.unwrap_or(depth).max(1)..=depth).for_each(|_| close(&mut open));
            }
            Some(property) => open[depth].properties.push(property),
            // Some programs break a description's lines without folding them.
            None => {
                if let Some(property) =
                    open[depth].properties.last_mut().filter(|_| !line.is_empty())
                {
                    property.value.extend(["\n", &line]);
                }
            }
        }
    }
    let is_whole = open.len() == 1;
    while open.len() > 1 {
        close(&mut open);
    }
    Ok((open.remove(0).children, is_whole))
}
