//! A page as a browser would show it: the look of each node, found in one walk.

use super::{
    css::{self, Declaration, Declared, Match, Property, Sheet, Target},
    generated::{self, Counters},
    looks::{self, Flow, Inherited, Look, Presence},
    markup::{attribute, holds_no_text, names},
    panels::{Panels, is_message},
};
use crate::tree::{Element, NodeId, Tree};
use std::{collections::HashMap, rc::Rc};

/// Matching rules to elements could take their product. Past this, the rest is read without rules.
const STEPS_FOR_EACH_NODE: usize = 200;
const MOST_SHEETS: usize = 32;
/// More hidden text than this is no label or message, and may well be shown by a script.
const MESSAGE_BYTES: u32 = 200;
/// So little unseen text only lines up its neighbours, as a white bracket does in a table.
const FILLER_BYTES: u32 = 2;
const LABEL_BYTES: u32 = 40;

/// Gives the style sheet at an address, with those that it imports. Empty if they are elsewhere.
pub type Sheets<'a> = &'a mut dyn FnMut(&str) -> Vec<Rc<Sheet>>;

pub struct View<'a> {
    pub root: Element<'a>,
    looks: Vec<Look>,
    generated: HashMap<(NodeId, Target), String>,
    pub panels: Panels<'a>,
    /// All of them, shown or not.
    pub links: Vec<Element<'a>>,
    /// Whether it has a style sheet that is not at hand.
    pub is_styled_elsewhere: bool,
}

impl<'a> View<'a> {
    pub fn of(tree: &'a Tree, linked: Sheets) -> Self {
        let root = tree.root();
        let is_entered = |node: Element| !holds_no_text(node.name()) || node.name() == "head";
        let mut nodes: Vec<_> = root.walk(is_entered).collect();
        let mut looks = vec![Look::default(); tree.nodes.len()];
        for node in nodes.iter().rev() {
            looks[node.id].size += node.own_text().trim().len() as u32;
            if let Some(parent) = node.parent() {
                looks[parent.id].size += looks[node.id].size;
            }
        }
        nodes.retain(|node| !node.name().is_empty());
        let (sheets, is_styled_elsewhere) = sheets(&nodes, linked);
        let (generated, panels) = (HashMap::new(), Panels::of(&nodes));
        let links = nodes.iter().copied().filter(|node| node.name() == "a").collect();
        let mut view = Self { root, looks, generated, panels, links, is_styled_elsewhere };
        view.style(&sheets, nodes.iter().any(|node| node.name() == "script"));
        view
    }

    pub fn node_count(&self) -> usize {
        self.looks.len()
    }

    pub fn look(&self, node: Element) -> &Look {
        &self.looks[node.id]
    }

    pub fn is_shown(&self, node: Element) -> bool {
        matches!(self.look(node).presence, Presence::Shown | Presence::Label)
    }

    /// Whether its children are text of the page.
    pub fn is_open(&self, node: Element) -> bool {
        self.is_shown(node) && !holds_no_text(node.name())
    }

    /// A list item's number, or what CSS adds to an element.
    pub fn generated(&self, element: Element, target: Target) -> Option<&str> {
        self.generated.get(&(element.id, target)).map(String::as_str)
    }

    fn style(&mut self, sheets: &[Rc<Sheet>], has_scripts: bool) {
        let is_known =
            !self.is_styled_elsewhere && !sheets.iter().any(|sheet| sheet.has_unread_background);
        let mut steps = self.looks.len() * STEPS_FOR_EACH_NODE;
        // Programs repeat a few long `style` attributes on every element.
        let mut inline = HashMap::<&str, Vec<Declaration>>::new();
        let (mut counters, mut matches) = (Counters::default(), Vec::new());
        let mut pending = vec![(self.root, 0, Inherited::of_page(is_known), Rc::from("disc"))];
        while let Some((element, depth, mut inherited, mut numerals)) = pending.pop() {
            matches.clear();
            for (position, sheet) in sheets.iter().enumerate() {
                sheet.find(element, position, &mut steps, &mut matches);
            }
            matches.sort_unstable_by_key(|rule| (rule.specificity, rule.order));
            let mut declared = cascade(&matches, Target::Element).unwrap_or_default();
            if let Some(own) = attribute(element, "style") {
                declared.add(inline.entry(own).or_insert_with(|| css::parse_declarations(own)));
            }
            let (size, was_invisible) = (self.look(element).size, inherited.is_invisible());
            let flow = inherited.enter(element, &declared, size, is_known);
            self.looks[element.id].flow = flow;
            let is_toggled = || sheets.iter().any(|sheet| sheet.may_show(element));
            let presence = self.presence(element, &declared, is_toggled).unwrap_or_else(|| {
                inherited.is_concealed = true;
                Presence::Shown
            });
            // With a script, nearly all that is transparent waits to fade in.
            inherited.is_concealed |= !has_scripts
                && declared.get(Property::Opacity).parse() == Ok(0.0)
                && declared.get(Property::Motion).is_empty()
                && !is_toggled();
            inherited.style.is_invisible = inherited.is_invisible();
            let is_filler = inherited.style.is_invisible
                && !was_invisible
                && (1..=FILLER_BYTES).contains(&size)
                && element.first_element().is_none();
            let look = &mut self.looks[element.id];
            look.presence = if is_filler { Presence::Blank } else { presence };
            (look.style, look.keeps_lines) = (inherited.style, inherited.keeps_lines);
            if matches!(look.presence, Presence::Absent | Presence::Blank) {
                continue;
            }
            if let Some(parent) = element.parent().filter(|_| presence == Presence::Label) {
                self.looks[parent.id].has_label |= size > 0;
            }
            if let Some(own) = generated::numerals(element, &declared) {
                numerals = own.into();
            }
            counters.enter(element, &declared, depth);
            self.generate(element, &matches, &mut counters, &numerals, depth);
            if !holds_no_text(element.name()) {
                let children = element.children().filter(|child| !child.name().is_empty());
                let handed = |child| (child, depth + 1, inherited, numerals.clone());
                pending.extend(children.rev().map(handed));
            }
        }
    }

    fn generate(
        &mut self,
        element: Element,
        matches: &[Match],
        counters: &mut Counters,
        numerals: &str,
        depth: usize,
    ) {
        if let Some(marker) = (element.name() == "li").then(|| counters.marker(numerals)).flatten()
        {
            self.generated.insert((element.id, Target::Before), marker);
        }
        for target in [Target::Before, Target::After] {
            let Some(declared) = cascade(matches, target) else { continue };
            counters.count(&declared, depth + 1);
            let is_shown = declared.get(Property::Display) != "none"
                && declared.get(Property::Opacity) != "0"
                && declared.get(Property::Visibility) != "hidden";
            let content = counters.content(element, &declared);
            if let Some(text) = content.filter(|_| is_shown) {
                self.generated.insert((element.id, target), text);
            }
        }
    }

    /// `None` is for text that is not seen, but is kept and marked so.
    fn presence(
        &mut self,
        element: Element<'a>,
        declared: &Declared,
        is_toggled: impl Fn() -> bool,
    ) -> Option<Presence> {
        let Look { size, flow, .. } = *self.look(element);
        let is_marked = attribute(element, "hidden").is_some_and(|value| value != "until-found");
        let is_removed = match declared.get(Property::Display) {
            "" => is_marked,
            display => display == "none",
        };
        let is_blank = matches!(declared.get(Property::Visibility), "hidden" | "collapse");
        if !is_removed && !is_blank && !looks::is_collapsed(declared) {
            let is_alone = |parent| self.look(parent).size <= size + 4 && size <= LABEL_BYTES;
            return match () {
                () if looks::is_for_screen_readers(element) => Some(Presence::Label),
                () if !looks::is_off_screen(declared) || size == 0 => Some(Presence::Shown),
                () => element.parent().is_some_and(is_alone).then_some(Presence::Label),
            };
        }
        let is_plainly_removed =
            is_marked || (is_removed && names(element, "style").contains("none"));
        // Pages hide themselves until a script has run.
        let is_page = matches!(element.name(), "html" | "body" | "main")
            || (!is_plainly_removed
                && size > MESSAGE_BYTES
                && size > self.look(self.root).size / 2);
        if is_page || self.panels.can_open(element, is_toggled()) {
            Some(Presence::Shown)
        } else if is_message(element) {
            Some(Presence::Absent)
        } else if flow == Flow::Row || element.name() == "tbody" {
            Some(Presence::Filtered)
        } else if size > MESSAGE_BYTES && !is_plainly_removed {
            None
        } else {
            Some(if is_removed { Presence::Absent } else { Presence::Blank })
        }
    }
}

fn cascade<'a>(matches: &[Match<'a>], target: Target) -> Option<Declared<'a>> {
    let mut declared = None;
    for rule in matches.iter().filter(|rule| rule.target == target) {
        declared.get_or_insert_with(Declared::default).add(rule.declarations);
    }
    declared
}

/// The page's style sheets in order, and whether any is missing.
fn sheets(elements: &[Element], linked: Sheets) -> (Vec<Rc<Sheet>>, bool) {
    let (mut sheets, mut source, mut is_any_missing) = (Vec::new(), String::new(), false);
    let is_sheet = |element: &&Element| match element.name() {
        "link" => names(**element, "rel").eq_ignore_ascii_case("stylesheet"),
        name => name == "style",
    };
    let mut link = |address: &str, sheets: &mut Vec<_>| {
        let found = if sheets.len() < MOST_SHEETS { linked(address) } else { Vec::new() };
        is_any_missing |= found.is_empty();
        sheets.extend(found.into_iter().take(MOST_SHEETS));
    };
    for &element in elements.iter().filter(is_sheet) {
        match element.name() {
            _ if !css::is_for_screen(names(element, "media")) => {}
            "link" => link(names(element, "href"), &mut sheets),
            _ => source.extend([&element.text().replace("-->", ""), "\n"]),
        }
    }
    if !source.is_empty() {
        let own = Sheet::parse(&source);
        own.imports.iter().for_each(|address| link(address, &mut sheets));
        sheets.push(own.into());
    }
    (sheets, is_any_missing)
}
