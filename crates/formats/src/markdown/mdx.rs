//! MDX as the Markdown that it shows: without its imports, and with the text of its components.

use super::{
    components::{self, Exports},
    jsx::{self, Tag, Value},
};
use crate::{clean::is_one_of, errors::{ReadWarning, listed}, writer::Writer, xml};
use std::collections::{BTreeSet, HashSet};

/// In MDX, what stands in these is Markdown, and no part of a block of HTML.
const WRAPPERS: &str = " div section article aside main center details summary figure figcaption p";
/// How many times the file may be searched through for the ends of brackets that never close.
const FAILED_SEARCHES: usize = 16;

/// The fence that a line opens or closes, such as three backticks.
fn fence(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(|c: char| " \t>-*.".contains(c) || c.is_ascii_digit());
    let mark = line.chars().next().filter(|c| "`~".contains(*c))?;
    let rest = line.trim_start_matches(mark);
    Some(&line[..line.len() - rest.len()]).filter(|fence| fence.len() >= 3 && !rest.contains(mark))
}

/// Follows a line into or out of fenced code, and returns whether it belongs to that.
fn is_fenced<'a>(line: &'a str, open: &mut Option<&'a str>) -> bool {
    match (*open, fence(line)) {
        (Some(opener), Some(closer)) if closer.starts_with(opener) && line.trim_end().ends_with(closer) => *open = None,
        (None, None) => return false,
        (None, opener) => *open = opener,
        _ => {}
    }
    true
}

fn is_component(name: &str) -> bool {
    name.starts_with(char::is_uppercase) || name.contains('.')
}

fn is_import(line: &str) -> bool {
    let line = line.trim_end_matches([';', ' ', '\n']);
    line.strip_prefix("import ").is_some_and(|rest| {
        rest.starts_with(['{', '"', '\'']) || rest.ends_with('{') || rest.contains(" from '") || rest.contains(" from \"")
    })
}

fn is_export(line: &str) -> bool {
    let word = line.strip_prefix("export ").and_then(|rest| rest.split([' ', '\n']).next());
    word.is_some_and(|word| is_one_of(word, "const let var function async default class *") || word.starts_with('{'))
}

pub fn has_components(source: &str) -> bool {
    let mut open = None;
    source.lines().filter(|line| !is_fenced(line, &mut open)).any(|line| {
        let name = line.strip_prefix('<').and_then(|rest| rest.split([' ', '>']).next()).unwrap_or_default();
        (is_import(line) && line.contains(" from "))
            || (name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) && line.contains("=\""))
    })
}

#[derive(Default)]
struct Converter<'a> {
    source: &'a str,
    at: usize,
    markdown: String,
    /// For each line of the Markdown, the offset in the source that it came from.
    origins: Vec<usize>,
    /// For each open element, how far its content is indented, once that is known.
    indents: Vec<Option<usize>>,
    /// The names that have a closing tag. Without one, `<T>` is text.
    closed: HashSet<&'a str>,
    exports: Exports<'a>,
    includes: BTreeSet<String>,
    searched: usize,
}

/// The Markdown for what follows `body`, and where in the source each of its lines came from.
pub fn as_markdown(source: &str, body: usize, out: &mut Writer) -> (String, Vec<usize>) {
    let closed = source.split("</").skip(1).filter_map(|rest| rest.split('>').next()).collect();
    let mut converter = Converter { source, at: body, origins: vec![body], closed, ..Converter::default() };
    let mut open = None;
    while let Some(line) = source[converter.at..].split_inclusive('\n').next() {
        let is_code = is_fenced(line, &mut open);
        converter.convert_line(line, is_code);
    }
    if !converter.includes.is_empty() {
        out.warn(ReadWarning::UnreadIncludes { names: &listed(converter.includes) });
    }
    (converter.markdown, converter.origins)
}

impl<'a> Converter<'a> {
    fn push(&mut self, text: &str) {
        self.markdown.push_str(text);
        self.origins.extend(text.matches('\n').map(|_| self.at));
    }

    fn copy(&mut self, length: usize) {
        self.at += length;
        self.push(&self.source[self.at - length..self.at]);
    }

    /// Text from code is no Markdown.
    fn push_text(&mut self, text: &str) {
        for c in text.chars() {
            self.markdown.extend("\\*_[<#$~&|".contains(c).then_some('\\'));
            self.markdown.push(if c == '\n' { ' ' } else { c });
        }
    }

    fn may_search(&self) -> bool {
        self.searched <= FAILED_SEARCHES * self.source.len()
    }

    fn convert_line(&mut self, line: &'a str, is_code: bool) {
        if !is_code && (is_import(line) || is_export(line)) {
            return self.skip_statement(line);
        }
        // Four spaces would make code of it, and MDX has no such rule.
        let indent = line.len() - line.trim_start_matches([' ', '\t']).len();
        if let Some(content) = self.indents.last_mut().filter(|_| !line.trim().is_empty()) {
            self.at += indent.min(*content.get_or_insert(indent));
        }
        let mut end = self.at + self.source[self.at..].split_inclusive('\n').next().map_or(0, str::len);
        let mut is_first = true;
        while let Some(found) = self.source[self.at..end].find(['<', '{', '`', '\\', '$']).filter(|_| !is_code) {
            is_first &= self.source[self.at..self.at + found].trim().is_empty();
            self.copy(found);
            let (rest, line) = (&self.source[self.at..], &self.source[self.at..end]);
            let is_taken = match rest.as_bytes()[0] {
                b'<' => self.convert_tag(rest, is_first),
                b'{' => self.convert_expression(rest),
                _ => false,
            };
            if !is_taken {
                is_first = false;
                self.copy(literal_length(line));
            } else if self.at >= end {
                end = self.at + self.source[self.at..].split_inclusive('\n').next().map_or(0, str::len);
            }
        }
        self.copy(end - self.at);
    }

    fn skip_statement(&mut self, line: &'a str) {
        let rest = &self.source[self.at..];
        // An import ends with its line, and an export with its paragraph.
        let is_last = |at: usize, token: &str| {
            token == "\n" && (is_import(line) || ["\n", "export ", "import "].iter().any(|next| rest[at + 1..].starts_with(next)))
        };
        let length = self.code_length(rest, is_last);
        let statement = &rest[..length.unwrap_or(line.len())];
        self.at += statement.len();
        self.push("\n");
        let path = || jsx::tokens(statement).filter_map(|(_, token)| jsx::string(token)).last();
        if is_import(line) {
            self.includes.extend(path().filter(|path| path.ends_with(".md") || path.ends_with(".mdx")));
        } else if let Some((name, code)) = statement.strip_prefix("export const ").and_then(|rest| rest.split_once('=')) {
            self.exports.0.insert(name.trim(), code.trim().trim_end_matches(';'));
        }
    }

    /// The length of the code that starts `rest`. One that never ends is charged for the search.
    fn code_length(&mut self, rest: &str, is_last: impl FnMut(usize, &str) -> bool) -> Option<usize> {
        let length = self.may_search().then(|| jsx::length_until(rest, is_last)).flatten();
        self.searched += length.unwrap_or(rest.len());
        length
    }

    /// Only a comment, a string or a number is known without running the code. The rest stays as written.
    fn convert_expression(&mut self, rest: &'a str) -> bool {
        let Some(length) = self.code_length(rest, |_, _| true) else { return false };
        let code = self.exports.resolve(&rest[1..length - 1]).trim();
        let is_comment = code.starts_with("/*") && code.ends_with("*/");
        let is_exported_number = code.parse::<f64>().is_ok() && !rest[1..].trim_start().starts_with(code);
        match jsx::string(code).or_else(|| is_exported_number.then(|| code.into())) {
            Some(text) => self.push_text(&text),
            None if is_comment => {}
            None => return false,
        }
        self.at += length;
        true
    }

    fn convert_tag(&mut self, rest: &'a str, is_first: bool) -> bool {
        let parsed = if self.may_search() { jsx::tag(rest) } else { Err(0) };
        let Ok(tag) = parsed.map_err(|searched| self.searched += searched) else { return false };
        let opens = !tag.closes && !tag.is_empty && self.closed.contains(tag.name);
        let is_bare = tag.attributes.iter().all(|(_, value)| matches!(value, Value::Flag));
        if !opens && !tag.closes && !tag.is_empty && is_bare {
            return false;
        }
        let is_replaced = is_component(tag.name) || is_one_of(tag.name, WRAPPERS);
        let is_last = rest[tag.length..].trim_start_matches([' ', '\t']).starts_with('\n');
        let is_block = is_replaced && is_first && (is_last || !tag.is_empty || tag.length == rest.len());
        if opens {
            self.indents.push(None);
        } else if tag.closes {
            self.indents.pop();
        }
        let lines = if is_component(tag.name) { components::shown(&tag, &mut self.exports) } else { Vec::new() };
        let is_parted = is_block && (is_last || !lines.is_empty()) || (is_replaced && is_first && tag.closes);
        let gap = if is_parted { "\n\n" } else if lines.is_empty() { "" } else { " " };
        if is_parted || is_block {
            self.markdown.truncate(self.markdown.trim_end_matches([' ', '\t']).len());
        }
        self.push(if is_block { "\n\n" } else { gap });
        for line in lines {
            self.push_text(&line);
            self.push(gap);
        }
        if !is_replaced {
            self.push(&as_html(&tag));
        }
        self.at += tag.length;
        true
    }
}

/// How much at the start of `line` is an escape, a code span or a formula, in which nothing is JSX.
fn literal_length(line: &str) -> usize {
    /// So that the cost of marks that never close stays in proportion.
    const LONGEST_BYTES: usize = 1000;
    let line = &line[..line.floor_char_boundary(LONGEST_BYTES)];
    match line.as_bytes() {
        [b'\\', next, ..] if next.is_ascii_punctuation() => 2,
        [b'$', next, ..] if next.is_ascii_digit() || b" {".contains(next) => 1,
        [mark @ (b'`' | b'$'), ..] => {
            let (marks, rest) = line.split_at(line.bytes().take_while(|byte| byte == mark).count());
            marks.len() + rest.find(marks).map_or(0, |end| end + marks.len())
        }
        _ => 1,
    }
}

/// The tag on one line, and without the attributes that are code.
fn as_html(tag: &Tag) -> String {
    let attributes = tag.attributes.iter().filter(|(key, _)| !key.is_empty()).filter_map(|&(key, value)| {
        let text = match value {
            Value::Flag => String::new(),
            Value::Text(text) => xml::unescaped(text),
            Value::Expression(code) => jsx::string(code).or_else(|| code.trim().parse::<u32>().ok().map(|number| number.to_string()))?,
        };
        let key = if key == "className" { "class" } else { key };
        Some(format!(" {key}=\"{}\"", quick_xml::escape::escape(text.replace('\n', " "))))
    });
    let (name, attributes) = (tag.name, attributes.collect::<String>());
    match (tag.closes, tag.is_empty && name != "br") {
        (true, _) => format!("</{name}>"),
        (_, true) => format!("<{name}{attributes}></{name}>"),
        _ => format!("<{name}{attributes}>"),
    }
}
