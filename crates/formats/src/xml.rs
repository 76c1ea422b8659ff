use crate::{
    errors::{ReadError, ReadWarning, check_size, damaged},
    limits,
    tree::{Element, Node, ROOT, Tree},
    writer::Writer,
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

/// Writes XML of no known kind: each element's attributes and text, labelled by its name.
pub fn write_any(source: &str, out: &mut Writer) -> Result<()> {
    let tree = parse(source).map_err(|error| match &*error.code {
        "damaged-file" => ReadWarning::InvalidXml.into(),
        _ => error,
    })?;
    tree.root().children().for_each(|child| write(child, out));
    Ok(())
}

fn write(element: Element, out: &mut Writer) {
    let has_text = element.children().any(|child| !child.own_text().trim().is_empty());
    let is_schema = |key: &str| key.starts_with("xmlns") || key.starts_with("xsi:");
    let attributes = element.attributes().filter(|(key, _)| !is_schema(key));
    let mut parts: Vec<_> = attributes.map(|(key, value)| format!("{key}={value}")).collect();
    if has_text {
        parts.push(element.text());
    }
    if !parts.is_empty() {
        let text = crate::clean::line(&parts.join(" "));
        out.paragraph(&format!("{}: {text}", element.name()));
    }
    if !has_text {
        element.children().for_each(|child| write(child, out));
    }
}
