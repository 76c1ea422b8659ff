//! The numbers of an OpenDocument file's lists and headings, which it does not store.

use crate::{
    counter::counter,
    runs::{Font, meaningful_bullet},
    tree::Element,
};

/// The counts of the open levels of a list, and the style that says how they are written.
#[derive(Default)]
pub struct Numbers<'a> {
    pub style: Option<Element<'a>>,
    pub counts: Vec<u32>,
}

impl<'a> Numbers<'a> {
    fn rule(&self, depth: usize) -> Option<Element<'a>> {
        self.style?.children().find(|rule| rule.number("level") == Some(depth + 1))
    }

    /// Counts an item of the innermost level, and returns what stands before its text.
    pub fn next(&mut self, item: Element) -> String {
        let depth = self.counts.len() - 1;
        let first = self.rule(depth).and_then(|rule| rule.number("start-value")).unwrap_or(1);
        let following = self.counts[depth].saturating_add(1).max(first);
        self.counts[depth] = item.number("start-value").unwrap_or(following);
        self.rule(depth).map(|rule| self.label(rule) + " ").unwrap_or_default()
    }

    fn label(&self, rule: Element) -> String {
        if let Some(sign) = rule.attribute("bullet-char") {
            let properties = rule.child("text-properties");
            let font = properties
                .and_then(|own| own.attribute("font-name").or(own.attribute("font-family")));
            return meaningful_bullet(sign, font.map(Font::named).unwrap_or_default());
        }
        let first = self.counts.len().saturating_sub(rule.number("display-levels").unwrap_or(1));
        let number = |depth| {
            let format = self.rule(depth)?.attribute("num-format")?;
            (!format.is_empty()).then(|| counter(self.counts[depth].max(1), format))
        };
        let numbers: Vec<_> = (first..self.counts.len()).filter_map(number).collect();
        let affix = |name| rule.attribute(name).filter(|_| !numbers.is_empty()).unwrap_or_default();
        format!("{}{}{}", affix("num-prefix"), numbers.join("."), affix("num-suffix"))
    }
}
