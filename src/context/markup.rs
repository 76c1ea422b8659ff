//! The tags that delimit data in a prompt. What is put inside one can neither close it nor open
//! another.

use super::clip;
use std::fmt::Write;

/// Our own tags, and those with which chat templates mark turns and reasoning.
const RESERVED_TAGS: &[&str] =
    &["source", "finding", "think", "system", "s>", "start_of_turn", "end_of_turn", "|", "｜"];
const RESERVED_BRACKETS: &[&str] = &["[INST]", "[/INST]", "[SYSTEM_PROMPT]", "[/SYSTEM_PROMPT]"];
const ATTRIBUTE_TOKENS: usize = 80;

pub struct Element {
    name: &'static str,
    attributes: String,
}

impl Element {
    pub fn new(name: &'static str) -> Self {
        Self { name, attributes: String::new() }
    }

    pub fn with(self, name: &str, value: impl ToString) -> Self {
        self.with_some(name, Some(value))
    }

    pub fn with_some(mut self, name: &str, value: Option<impl ToString>) -> Self {
        let value = value.map(|value| value.to_string()).unwrap_or_default();
        if !value.is_empty() {
            let value = inert(&clip(&value, ATTRIBUTE_TOKENS))
                .replace(|c: char| c.is_control() || c.is_whitespace(), " ")
                .replace('"', "&quot;")
                .replace('<', "&lt;")
                .replace('>', "&gt;");
            let _ = write!(self.attributes, " {name}=\"{value}\"");
        }
        self
    }

    pub fn around(self, text: &str) -> String {
        let Self { name, attributes } = self;
        format!("<{name}{attributes}>\n{}\n</{name}>\n", inert(text.trim()))
    }
}

/// Disarms reserved tags and leaves other angle brackets, so code and formulas can be quoted.
pub fn inert(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        match c {
            '<' | '＜' | '﹤' if starts_reserved_tag(&text[at + c.len_utf8()..]) => {
                safe.push_str("&lt;");
            }
            '[' if RESERVED_BRACKETS.iter().any(|token| text[at..].starts_with(token)) => {
                safe.push_str("&#91;");
            }
            _ => safe.push(c),
        }
    }
    safe
}

fn starts_reserved_tag(after_bracket: &str) -> bool {
    // A model reads past spaces, slashes and invisible characters, so they hide nothing here.
    let is_visible = |c: &char| c.is_alphanumeric() || "<>|｜_".contains(*c);
    let name = after_bracket.chars().take_while(|c| !"<＜﹤".contains(*c)).filter(is_visible);
    let name: String = name.take(16).flat_map(char::to_lowercase).collect();
    RESERVED_TAGS.iter().any(|tag| name.starts_with(tag))
}
