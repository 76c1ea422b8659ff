use crate::{
    errors::{ReadError, check_size, damaged},
    limits,
    tree::{Node, ROOT, Tree},
};
use citelet_document::Result;
use quick_xml::{
    Reader,
    escape::{resolve_html5_entity, unescape_with},
    events::{BytesStart, Event},
};
use std::borrow::Cow;

pub enum Token<'a> {
    Open(&'a BytesStart<'a>),
    Text(&'a str),
    Close(&'a str),
}

pub fn local_name(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

pub fn tag_name<'a>(tag: &'a BytesStart) -> &'a str {
    local_name(tag.name().0)
}

pub fn attributes<'a>(tag: &'a BytesStart) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> {
    let mut all = tag.attributes();
    all.with_checks(false);
    all.map_while(|attribute| attribute.ok()).map(|attribute| {
        let unescaped = match unescape_with(&attribute.value, resolve_html5_entity) {
            Ok(Cow::Owned(value)) => Some(Cow::Owned(value)),
            _ => None,
        };
        (attribute.key.0, unescaped.unwrap_or(attribute.value))
    })
}

/// Streams the tokens of well-formed XML. Entities that a document declares are never expanded.
pub fn scan(source: &str, mut visit: impl FnMut(Token) -> Result<()>) -> Result<()> {
    let mut reader = Reader::from_str(source);
    let mut depth = 0;
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(_) if depth >= limits::NESTING => return Err(ReadError::TooDeep.into()),
            Event::Start(tag) => {
                depth += 1;
                visit(Token::Open(&tag))?;
            }
            Event::Empty(tag) => {
                visit(Token::Open(&tag))?;
                visit(Token::Close(tag_name(&tag)))?;
            }
            Event::End(tag) => {
                depth -= 1;
                visit(Token::Close(local_name(tag.name().0)))?;
            }
            Event::Text(text) => visit(Token::Text(&text))?,
            Event::CData(text) => visit(Token::Text(&text))?,
            Event::GeneralRef(entity) => match entity.resolve_char_ref() {
                Ok(Some(c)) => visit(Token::Text(c.encode_utf8(&mut [0; 4])))?,
                _ => visit(Token::Text(resolve_html5_entity(&entity).unwrap_or(" ")))?,
            },
            Event::Eof if depth > 0 => return Err(damaged("its XML breaks off")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

pub fn parse(source: &str) -> Result<Tree> {
    check_size("The document's XML", source.len() as u64, limits::TREE_BYTES)?;
    let mut tree = Tree::new();
    let mut current = ROOT;
    scan(source, |token| {
        match token {
            Token::Open(tag) => {
                let attributes =
                    attributes(tag).map(|(key, value)| (key.into(), (*value).into())).collect();
                let node = Node { name: tag_name(tag).into(), attributes, ..Node::default() };
                let id = tree.create(node);
                tree.append(current, id);
                current = id;
            }
            Token::Text(text) => tree.append_text(current, text),
            Token::Close(_) => current = tree.nodes[current].parent.unwrap_or(ROOT),
        }
        Ok(())
    })?;
    Ok(tree)
}

/// Text with its entities resolved. An `&` that starts none stays.
pub fn unescaped(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (entity, rest) = piece.split_at(piece.find(';').map_or(0, |end| end + 1));
        let entity = format!("&{entity}");
        plain.extend([
            unescape_with(&entity, resolve_html5_entity).as_deref().unwrap_or(&entity),
            rest,
        ]);
    }
    plain
}
