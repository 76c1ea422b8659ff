//! The text that a browser adds: the numbers of list items, and what `::before` and `::after` say.

use super::{
    css::{
        Declared, Property,
        syntax::{arguments, pieces, unescaped, words},
    },
    markup::{attribute, has, names},
};
use crate::{clean::is_one_of, counter::counter, runs::Font, tree::Element};

const MOST_COUNTERS: usize = 64;
const LONGEST_BYTES: usize = 256;
const ITEM: &str = "list-item";
const BULLETS: &str = "disc circle square disclosure-open disclosure-closed";

struct Counter {
    name: String,
    /// That of the element that made it. It lasts until that one's parent ends.
    depth: usize,
    value: i32,
    /// What a list item adds.
    step: i32,
}

/// CSS counters. Elements must come in the order of the page.
#[derive(Default)]
pub struct Counters(Vec<Counter>);

impl Counters {
    pub fn enter(&mut self, element: Element, declared: &Declared, depth: usize) {
        while self.0.pop_if(|own| own.depth > depth).is_some() {}
        match element.name() {
            "ol" if has(element, "reversed") => {
                let items = || element.children_named("li").count() as i32;
                let start = element.number("start").unwrap_or_else(items);
                self.reset(ITEM, start.saturating_add(1), -1, depth + 1);
            }
            "ol" | "ul" | "menu" => {
                let start = element.number::<i32>("start").unwrap_or(1);
                self.reset(ITEM, start.saturating_sub(1), 1, depth + 1);
            }
            "li" => {
                if let Some(own) = self.find(ITEM, depth) {
                    own.value =
                        element.number("value").unwrap_or(own.value.saturating_add(own.step));
                }
            }
            _ => {}
        }
        self.count(declared, depth);
    }

    pub fn count(&mut self, declared: &Declared, depth: usize) {
        for (name, value) in changes(declared.get(Property::CounterReset), 0) {
            self.reset(name, value, 1, depth);
        }
        for (name, step) in changes(declared.get(Property::CounterIncrement), 1) {
            if let Some(own) = self.find(name, depth) {
                own.value = own.value.saturating_add(step);
            }
        }
    }

    fn reset(&mut self, name: &str, value: i32, step: i32, depth: usize) {
        self.0.retain(|own| own.depth != depth || own.name != name);
        if self.0.len() < MOST_COUNTERS {
            let at = self.0.partition_point(|own| own.depth <= depth);
            self.0.insert(at, Counter { name: name.into(), depth, value, step });
        }
    }

    fn find(&mut self, name: &str, depth: usize) -> Option<&mut Counter> {
        if !self.0.iter().any(|own| own.name == name) {
            self.reset(name, 0, 1, depth);
        }
        self.0.iter_mut().rfind(|own| own.name == name)
    }

    fn values(&self, name: &str) -> impl Iterator<Item = i32> {
        self.0.iter().filter(move |own| own.name == name).map(|own| own.value)
    }

    /// What stands before the list item that was entered last, if that is more than a bullet.
    pub fn marker(&self, numerals: &str) -> Option<String> {
        if numerals.starts_with(['"', '\'']) {
            return meaningful(unescaped(numerals) + " ");
        }
        let is_numbered = numerals != "none" && !is_one_of(numerals, BULLETS);
        let number = written(self.values(ITEM).last().filter(|_| is_numbered)?, numerals);
        let is_ideographic = number.ends_with(crate::clean::is_unspaced) && numerals != "thai";
        Some(number + if is_ideographic { "、" } else { ". " })
    }

    /// The text of a `content` property, if it is more than an ornament.
    pub fn content(&self, element: Element, declared: &Declared) -> Option<String> {
        let part = |word: &str| {
            if let Some(name) = arguments(word, "attr") {
                return names(element, name.trim()).to_owned();
            }
            if let Some(list) = arguments(word, "counter") {
                let mut list = pieces(list, b",");
                let value = self.values(list.next().unwrap_or_default()).last();
                return written(value.unwrap_or(0), list.next().unwrap_or_default());
            }
            if let Some(list) = arguments(word, "counters") {
                let mut list = pieces(list, b",");
                let [name, joint, numerals] = [(); 3].map(|()| list.next().unwrap_or_default());
                let numbers = self.values(name).map(|value| written(value, numerals));
                return numbers.collect::<Vec<_>>().join(&unescaped(joint));
            }
            if word.starts_with(['"', '\'']) { unescaped(word) } else { String::new() }
        };
        // After a slash comes the same for screen readers. Quoted parts need no space between them.
        let parts = words(declared.get(Property::Content))
            .take_while(|word| *word != "/")
            .flat_map(adjacent_parts);
        let text: String = parts.map(part).collect();
        let family = declared.get(Property::FontFamily).split(',').next().unwrap_or_default();
        // In a font of icons, a letter or a word names a picture.
        meaningful(Font::named(family).shown(&text).into()).filter(|_| !family.contains("icon"))
    }
}

/// Parts `"("counter(item)")"`, as minifiers write it.
fn adjacent_parts(mut word: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = word.chars().next()?;
        let last = if matches!(first, '"' | '\'') { first } else { ')' };
        let after = first.len_utf8();
        let end = word[after..].find(last).map_or(word.len(), |at| after + at + 1);
        let part;
        (part, word) = word.split_at(end);
        Some(part)
    })
}

fn meaningful(text: String) -> Option<String> {
    let says_something = |c: char| c.is_alphanumeric() || "✓✔✅☑✗✘✕✖❌☒☐$€£¥%".contains(c);
    (text.len() <= LONGEST_BYTES && text.contains(says_something)).then_some(text)
}

fn written(value: i32, numerals: &str) -> String {
    u32::try_from(value).map_or_else(|_| value.to_string(), |number| counter(number, numerals))
}

/// Reads a list such as `chapter section 2`.
fn changes(list: &str, usual: i32) -> impl Iterator<Item = (&str, i32)> {
    let mut words = list.split_ascii_whitespace().filter(|word| *word != "none").peekable();
    std::iter::from_fn(move || {
        let name = words.next()?;
        let number = words.peek().and_then(|word| word.parse().ok());
        words.next_if(|_| number.is_some());
        Some((name, number.unwrap_or(usual)))
    })
}

/// The numerals that an element sets for the list items in it, by their name in CSS.
pub fn numerals<'a>(element: Element<'a>, declared: &Declared<'a>) -> Option<&'a str> {
    let is_kind = |word: &&str| {
        !is_one_of(word, "inside outside inherit initial unset revert") && !word.ends_with(')')
    };
    words(declared.get(Property::ListStyle)).find(is_kind).or_else(|| {
        let name =
            Some(element.name()).filter(|name| matches!(*name, "ol" | "ul" | "menu" | "li"))?;
        match (attribute(element, "type"), name) {
            (Some("a"), _) => Some("lower-alpha"),
            (Some("A"), _) => Some("upper-alpha"),
            (Some("i"), _) => Some("lower-roman"),
            (Some("I"), _) => Some("upper-roman"),
            (Some("1"), _) | (_, "ol") => Some("decimal"),
            (_, "li") => None,
            _ => Some("disc"),
        }
    })
}
