//! As much of CSS as changes what a page says, for a desktop's screen before any click.

mod declarations;
mod selectors;
pub mod syntax;

use super::markup::{attribute, classes};
use crate::tree::Element;
pub use declarations::{Colour, Declaration, Declared, Property, parse as parse_declarations};
use selectors::Selector;
pub use selectors::Target;
use std::collections::{HashMap, HashSet};
use syntax::{arguments, pieces, unescaped, until, without_comments, words};

const SCREEN_POINTS: f32 = 960.0;

struct Rule {
    selector: Selector,
    /// Its index in `Sheet::bodies`.
    body: usize,
}

#[derive(Default)]
pub struct Sheet {
    bodies: Vec<Vec<Declaration>>,
    /// By [`Selector::key`].
    rules: HashMap<String, Vec<Rule>>,
    /// The classes that some state shows, as `.item.open .answer` does `answer`.
    shown_by_state: HashSet<String>,
    /// Whether a rule that could not be read sets a background.
    pub has_unread_background: bool,
    pub imports: Vec<String>,
}

/// A rule that matches, in the order of the cascade.
pub struct Match<'a> {
    pub specificity: u32,
    pub order: (usize, usize),
    pub target: Target,
    pub declarations: &'a [Declaration],
}

impl Sheet {
    pub fn parse(source: &str) -> Self {
        let (source, mut sheet) = (without_comments(source), Self::default());
        let mut rest = &*source;
        while !rest.is_empty() {
            let (prelude, stop, after) = until(rest, b"{};");
            // Word wraps its sheet in an HTML comment.
            let prelude = prelude.trim().trim_start_matches("<!--").trim_start();
            rest = after;
            if stop == Some(b'{') && !is_open_group(prelude) {
                let body;
                (body, _, rest) = until(rest, b"}");
                if !prelude.starts_with('@') {
                    sheet.add(prelude, body);
                }
            } else if let Some(link) =
                prelude.strip_prefix("@import").and_then(|own| words(own).next())
            {
                sheet.imports.push(unescaped(arguments(link, "url").unwrap_or(link)));
            }
        }
        sheet
    }

    fn add(&mut self, selectors: &str, body: &str) {
        let declarations = declarations::parse(body);
        if declarations.is_empty() {
            return;
        }
        let shows = declarations.iter().any(|own| match own.property {
            Property::Display => own.value != "none",
            Property::Visibility => own.value == "visible",
            Property::Height => !own.value.starts_with('0'),
            _ => false,
        });
        let paints = declarations
            .iter()
            .any(|own| matches!(own.property, Property::Background | Property::BackgroundImage));
        for text in pieces(selectors, b",") {
            if shows && text.matches(['.', ':', '[']).count() > 1 {
                self.shown_by_state.extend(selectors::own_classes(text));
            }
            match Selector::parse(text) {
                Some(selector) => {
                    let rules = self.rules.entry(selector.key().into()).or_default();
                    rules.push(Rule { selector, body: self.bodies.len() });
                }
                None => self.has_unread_background |= paints && !text.contains(":hover"),
            }
        }
        self.bodies.push(declarations);
    }

    /// Adds the rules for an element, as long as `steps` last. `position` is the sheet's among others.
    pub fn find<'a>(
        &'a self,
        element: Element,
        position: usize,
        steps: &mut usize,
        found: &mut Vec<Match<'a>>,
    ) {
        let keys = ["", element.name()].into_iter().chain(attribute(element, "id"));
        for key in keys.chain(classes(element)) {
            for Rule { selector, body } in self.rules.get(key).into_iter().flatten() {
                if *steps == 0 {
                    return;
                }
                if selector.matches(element, steps) {
                    let declarations = &self.bodies[*body];
                    *steps = steps.saturating_sub(declarations.len());
                    let (specificity, target) = (selector.specificity(), selector.target);
                    found.push(Match {
                        specificity,
                        order: (position, *body),
                        target,
                        declarations,
                    });
                }
            }
        }
    }

    pub fn may_show(&self, element: Element) -> bool {
        classes(element).any(|class| self.shown_by_state.contains(class))
    }
}

/// Whether this starts a group of rules that apply.
fn is_open_group(prelude: &str) -> bool {
    match prelude.strip_prefix("@media") {
        Some(queries) => is_for_screen(queries),
        None => {
            prelude.starts_with("@layer")
                || (prelude.starts_with("@supports") && !prelude.contains("not"))
        }
    }
}

pub fn is_for_screen(queries: &str) -> bool {
    let holds = |term: &str| match term.trim_matches(['(', ')']).split_once(':') {
        Some((feature, length)) => match (feature.trim(), declarations::points(length.trim())) {
            ("min-width", Some(least)) => least <= SCREEN_POINTS,
            ("max-width", Some(most)) => most >= SCREEN_POINTS,
            _ => false,
        },
        None => matches!(term, "all" | "screen" | "only" | "and"),
    };
    queries.to_ascii_lowercase().split(',').any(|query| words(query).all(holds))
}
