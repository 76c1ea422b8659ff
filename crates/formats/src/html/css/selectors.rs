//! Selectors by tag, class, id, attribute and ancestor. Those of states, such as `:hover`, are not read.

use super::syntax::{unescaped, until};
use crate::{html::markup::attribute, tree::Element};

const MOST_PARTS: usize = 32;

/// What a rule styles: the element, or the text that CSS adds to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    Element,
    Before,
    After,
}

pub enum Part {
    Tag(String),
    Class(String),
    Id(String),
    /// Its name, and a word of its value.
    Attribute(String, Option<String>),
    Parent,
    Ancestor,
}

pub struct Selector {
    parts: Vec<Part>,
    pub target: Target,
}

fn name_at(text: &str) -> Option<(String, &str)> {
    let mut is_escaped = false;
    let end = text.find(|c: char| {
        let belongs = is_escaped || c.is_alphanumeric() || matches!(c, '-' | '_' | '\\');
        is_escaped = c == '\\' && !is_escaped;
        !belongs
    });
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    (!name.is_empty()).then(|| (unescaped(name), rest))
}

/// The classes that a selector asks of the element itself, whether or not the rest can be read.
pub fn own_classes(selector: &str) -> impl Iterator<Item = String> {
    let last = selector.rsplit([' ', '>', '+', '~']).next().unwrap_or_default();
    last.split('.').skip(1).filter_map(|rest| Some(name_at(rest)?.0))
}

impl Selector {
    pub fn parse(mut text: &str) -> Option<Self> {
        let (mut parts, mut target) = (Vec::new(), Target::Element);
        while let Some(first) = text.chars().next() {
            let after = &text[first.len_utf8()..];
            let (part, rest) = match first {
                _ if target != Target::Element || parts.len() > MOST_PARTS => return None,
                '*' => (None, after),
                '.' => name_at(after).map(|(name, rest)| (Some(Part::Class(name)), rest))?,
                '#' => name_at(after).map(|(name, rest)| (Some(Part::Id(name)), rest))?,
                '[' => {
                    let (test, _, rest) = until(after, b"]");
                    (Some(attribute_test(test)?), rest)
                }
                ':' => {
                    let (name, rest) = name_at(after.trim_start_matches(':'))?;
                    match &*name {
                        "before" | "marker" => target = Target::Before,
                        "after" => target = Target::After,
                        "root" => parts.push(Part::Tag("html".into())),
                        "link" => parts.push(Part::Attribute("href".into(), None)),
                        _ => return None,
                    }
                    (None, rest)
                }
                _ if first == '>' || first.is_whitespace() => {
                    match text.trim_start().strip_prefix('>') {
                        Some(rest) => (Some(Part::Parent), rest.trim_start()),
                        None => (Some(Part::Ancestor), text.trim_start()),
                    }
                }
                _ => name_at(text)
                    .map(|(name, rest)| (Some(Part::Tag(name.to_lowercase())), rest))?,
            };
            parts.extend(part);
            text = rest;
        }
        Some(Self { parts, target })
    }

    pub fn specificity(&self) -> u32 {
        let weight = |part: &Part| match part {
            Part::Id(_) => 1 << 16,
            Part::Class(_) | Part::Attribute(..) => 1 << 8,
            Part::Tag(_) => 1,
            Part::Parent | Part::Ancestor => 0,
        };
        self.parts.iter().map(weight).sum()
    }

    /// A class, id or tag that each matching element has. Empty if there is none.
    pub fn key(&self) -> &str {
        let own = self.parts.iter().rev();
        let mut own = own.take_while(|part| !matches!(part, Part::Parent | Part::Ancestor));
        let name = own.find_map(|part| match part {
            Part::Class(name) | Part::Id(name) | Part::Tag(name) => Some(name),
            _ => None,
        });
        name.map_or("", |name| name)
    }

    /// Each test takes from `steps`, and without any left nothing matches.
    pub fn matches(&self, element: Element, steps: &mut usize) -> bool {
        *steps = steps.saturating_sub(1);
        matches(&self.parts, element, steps)
    }
}

fn attribute_test(test: &str) -> Option<Part> {
    let (name, word) = match test.split_once('=') {
        Some((name, word)) => (name.trim_end_matches('~'), Some(unescaped(word.trim()))),
        None => (test, None),
    };
    let is_read = !name.ends_with(['^', '$', '*', '|']);
    is_read.then(|| Part::Attribute(unescaped(name.trim()).replace('|', ":"), word))
}

fn matches(parts: &[Part], element: Element, steps: &mut usize) -> bool {
    let Some((last, earlier)) = parts.split_last() else { return true };
    if *steps == 0 {
        return false;
    }
    *steps -= 1;
    let mut has = |key, word: Option<&String>| {
        attribute(element, key).is_some_and(|value| {
            *steps = steps.saturating_sub(value.len() / 64);
            word.is_none_or(|word| value.split_ascii_whitespace().any(|own| own == word))
        })
    };
    let holds = match last {
        Part::Tag(name) => element.name() == name,
        Part::Class(name) => has("class", Some(name)),
        Part::Id(name) => has("id", Some(name)),
        Part::Attribute(key, word) => has(key, word.as_ref()),
        Part::Parent => return element.parent().is_some_and(|own| matches(earlier, own, steps)),
        Part::Ancestor => {
            let mut above = element;
            while let Some(next) = above.parent().filter(|_| *steps > 0) {
                if matches(earlier, next, steps) {
                    return true;
                }
                above = next;
            }
            false
        }
    };
    holds && matches(earlier, element, steps)
}
