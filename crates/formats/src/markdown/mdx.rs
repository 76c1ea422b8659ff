//! MDX as the Markdown that it shows: without its imports, and with the text of its components.

use super::{
    components::{self, Exports},
    jsx::{self, Value},
    mdx_lines::{is_component, is_export, is_fenced, is_import, literal_length},
};
use crate::{
    clean::is_one_of,
    errors::{ReadWarning, listed},
    writer::Writer,
};
use std::collections::{BTreeSet, HashSet};

/// In MDX, what stands in these is Markdown, and no part of a block of HTML.
const WRAPPERS: &str = " div section article aside main center details summary figure figcaption p";
/// How many times the file may be searched through for the ends of brackets that never close.
const FAILED_SEARCHES: usize = 16;

struct Element {
    /// How far its content is indented, once that is known.
    indent: Option<usize>,
    is_block: bool,
}

#[derive(Default)]
struct Converter<'a> {
    source: &'a str,
    at: usize,
    markdown: String,
    /// For each line of the Markdown, the offset in the source that it came from.
    origins: Vec<usize>,
    open: Vec<Element>,
    /// The names that have a closing tag. Without one, `<T>` is text.
    closed: HashSet<&'a str>,
    exports: Exports<'a>,
    includes: BTreeSet<String>,
    searched: usize,
}

/// The Markdown for what follows `body`, and where in the source each of its lines came from.
pub fn as_markdown(source: &str, body: usize, out: &mut Writer) -> (String, Vec<usize>) {
    let closed = source.split("</").skip(1).filter_map(|rest| rest.split('>').next()).collect();
    let mut converter =
        Converter { source, at: body, origins: vec![body], closed, ..Converter::default() };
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
        if let Some(title) = components::admonition(line).filter(|_| !is_code) {
            self.push(&format!("\n{title}\n"));
            self.at += line.len();
            return self.push("\n");
        }
        // Four spaces would make code of it, and MDX has no such rule.
        let indent = line.len() - line.trim_start_matches([' ', '\t']).len();
        if let Some(element) = self.open.last_mut().filter(|_| !line.trim().is_empty()) {
            self.at += indent.min(*element.indent.get_or_insert(indent));
        }
        let mut end =
            self.at + self.source[self.at..].split_inclusive('\n').next().map_or(0, str::len);
        let mut is_first = true;
        while let Some(found) =
            self.source[self.at..end].find(['<', '{', '`', '\\', '$']).filter(|_| !is_code)
        {
            is_first &= self.source[self.at..self.at + found].trim().is_empty();
            self.copy(found);
            let (rest, line) = (&self.source[self.at..], &self.source[self.at..end]);
            let is_taken = match rest.as_bytes()[0] {
                b'<' => self.convert_tag(rest, line, is_first),
                b'{' => self.convert_expression(rest),
                _ => false,
            };
            if !is_taken {
                is_first = false;
                self.copy(literal_length(line));
            } else if self.at >= end {
                end = self.at
                    + self.source[self.at..].split_inclusive('\n').next().map_or(0, str::len);
            }
        }
        self.copy(end - self.at);
    }

    fn skip_statement(&mut self, line: &'a str) {
        let rest = &self.source[self.at..];
        // An import ends with its line, and an export with its paragraph.
        let is_last = |at: usize, token: &str| {
            token == "\n"
                && (is_import(line)
                    || ["\n", "export ", "import "]
                        .iter()
                        .any(|next| rest[at + 1..].starts_with(next)))
        };
        let length = self.code_length(rest, is_last);
        let statement = &rest[..length.unwrap_or(line.len())];
        self.at += statement.len();
        self.push("\n");
        let path = || jsx::tokens(statement).filter_map(|(_, token)| jsx::string(token)).last();
        if is_import(line) {
            self.includes
                .extend(path().filter(|path| path.ends_with(".md") || path.ends_with(".mdx")));
        } else if let Some((name, code)) =
            statement.strip_prefix("export const ").and_then(|rest| rest.split_once('='))
        {
            self.exports.0.insert(name.trim(), code.trim().trim_end_matches(';'));
        }
    }

    /// The length of the code that starts `rest`. One that never ends is charged for the search.
    fn code_length(
        &mut self,
        rest: &str,
        is_last: impl FnMut(usize, &str) -> bool,
    ) -> Option<usize> {
        let length = self.may_search().then(|| jsx::length_until(rest, is_last)).flatten();
        self.searched += length.unwrap_or(rest.len());
        length
    }

    /// Only a comment, a string or a number is known without running the code. The rest stays as written.
    fn convert_expression(&mut self, rest: &'a str) -> bool {
        let Some(length) = self.code_length(rest, |_, _| true) else { return false };
        let code = self.exports.resolve(&rest[1..length - 1]).trim();
        let is_comment = code.starts_with("/*") && code.ends_with("*/");
        let is_exported_number =
            code.parse::<f64>().is_ok() && !rest[1..].trim_start().starts_with(code);
        match jsx::string(code).or_else(|| is_exported_number.then(|| code.into())) {
            Some(text) => self.push_text(&text),
            None if is_comment => {}
            None => return false,
        }
        self.at += length;
        true
    }

    fn convert_tag(&mut self, rest: &'a str, line: &str, is_first: bool) -> bool {
        let parsed = if self.may_search() { jsx::tag(rest) } else { Err(0) };
        let Ok(tag) = parsed.map_err(|searched| self.searched += searched) else { return false };
        let opens = !tag.closes && !tag.is_empty && self.closed.contains(tag.name);
        let is_bare = tag.attributes.iter().all(|(_, value)| matches!(value, Value::Flag));
        if !opens && !tag.closes && !tag.is_empty && is_bare {
            return false;
        }
        let is_replaced = is_component(tag.name) || is_one_of(tag.name, WRAPPERS);
        let lines = if is_component(tag.name) {
            components::shown(&tag, &mut self.exports)
        } else {
            Vec::new()
        };
        let after = rest[tag.length..].trim_start_matches([' ', '\t']);
        let is_last = after.is_empty() || after.starts_with('\n');
        // An element is a block if it has its lines to itself.
        let fills_line =
            || line.trim_end().strip_suffix('>').is_some_and(|line| line.ends_with(tag.name));
        let mut is_block = is_replaced && is_first && (is_last || (opens && fills_line()));
        if opens {
            self.open.push(Element { indent: None, is_block });
        } else if tag.closes {
            is_block |= self.open.pop().is_some_and(|element| element.is_block);
        }
        let gap = if is_block {
            "\n\n"
        } else if lines.is_empty() {
            ""
        } else {
            " "
        };
        self.push(gap);
        for line in lines {
            self.push_text(&line);
            self.push(gap);
        }
        if !is_replaced {
            self.push(&components::as_html(&tag));
        }
        self.at += tag.length;
        true
    }
}
