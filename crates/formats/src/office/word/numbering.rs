//! Word stores no list numbers, only rules for them. People cite "clause 4.2", so we count.

use crate::{
    counter::counter,
    office::package::{number_value, value},
    runs::{Font, meaningful_bullet},
    tree::{Element, Tree},
};
use std::collections::{HashMap, HashSet};

const LEVELS: usize = 9;

pub struct Numbering<'a> {
    lists: HashMap<&'a str, Element<'a>>,
    definitions: HashMap<&'a str, Element<'a>>,
    /// By definition, since lists that share one go on counting.
    counts: HashMap<&'a str, [Option<u32>; LEVELS]>,
    started: HashSet<(usize, usize)>,
}

fn at_level<'a>(element: Element<'a>, name: &str, level: usize) -> Option<Element<'a>> {
    element.children_named(name).find(|child| child.number("ilvl") == Some(level))
}

impl<'a> Numbering<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let by_id = |name, key| {
            let all = tree.root().find_all(name);
            all.filter_map(|found| Some((found.attribute(key)?, found))).collect()
        };
        Self {
            lists: by_id("num", "numId"),
            definitions: by_id("abstractNum", "abstractNumId"),
            counts: HashMap::new(),
            started: HashSet::new(),
        }
    }

    /// Counts an item and returns its label, which is empty for a bullet. `None` if there is no such list.
    pub fn next(&mut self, list: &str, level: usize) -> Option<String> {
        let list = *self.lists.get(list).filter(|_| level < LEVELS)?;
        let id = value(list, "abstractNumId")?;
        let mut definition = *self.definitions.get(id)?;
        if let Some(style) = value(definition, "numStyleLink") {
            let is_linked = |other: &&Element| value(**other, "styleLink") == Some(style);
            definition =
                *self.definitions.values().filter(is_linked).min_by_key(|other| other.id)?;
        }
        let rule = |level| {
            let own = at_level(list, "lvlOverride", level).and_then(|own| own.child("lvl"));
            own.or(at_level(definition, "lvl", level))
        };
        let start =
            |level| rule(level).and_then(|rule| number_value(rule, "start")).unwrap_or(1u32);
        let restart = at_level(list, "lvlOverride", level)
            .and_then(|own| number_value(own, "startOverride"))
            .filter(|_| self.started.insert((list.id, level)));

        let counts = self.counts.entry(id).or_default();
        let following = counts[level].map(|count| count.saturating_add(1));
        counts[level] = restart.or(following).or(Some(start(level)));
        counts[level + 1..].fill(None);
        let own = rule(level)?;
        if value(own, "numFmt") == Some("bullet") {
            let font = own.find("rFonts").and_then(|fonts| fonts.attribute("ascii"));
            let sign = value(own, "lvlText").unwrap_or_default();
            return Some(meaningful_bullet(sign, font.map(Font::named).unwrap_or_default()));
        }
        let mut label =
            value(own, "lvlText").unwrap_or_default().chars().take(80).collect::<String>();
        for (outer, count) in counts.iter_mut().enumerate().take(level + 1) {
            let format = rule(outer)
                .and_then(|rule| rule.find("numFmt"))
                .and_then(|format| format.attribute("format").or(format.attribute("val")))
                .filter(|_| own.child("isLgl").is_none());
            let number = counter(*count.get_or_insert(start(outer)), format.unwrap_or_default());
            label = label.replace(&format!("%{}", outer + 1), &number);
        }
        Some(label)
    }
}
