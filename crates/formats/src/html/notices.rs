//! Tells a banner about cookies or a newsletter from a page that is about them.

use super::markup::{attribute, has, is_heading, is_named, names, opening_text};
use crate::tree::{Element, NodeId};

/// What the class or id of a notice holds.
const SUBJECTS: [&str; 4] = ["cookie", "consent", "gdpr", "newsletter"];
const ADVERTISEMENTS: &str = "advert advertisement ads";
/// Words for something that lies over a page, or asks for a click.
const BANNER_NAMES: &str =
    "banner bar popup popover modal overlay toast prompt wall signup subscribe";
/// A notice has no more, and one that seems to is not searched further.
const MOST_NODES: usize = 200;

/// What a page's title says that it is about.
pub struct Topic {
    titles: String,
    heading: Option<NodeId>,
}

impl Topic {
    pub fn of(root: Element, heading: Option<Element>) -> Self {
        let title = root.child("html").and_then(|html| html.child("head")?.child("title"));
        let titles: String = title.into_iter().chain(heading).map(opening_text).collect();
        Self { titles: titles.to_lowercase(), heading: heading.map(|own| own.id) }
    }

    fn is(&self, subject: &str) -> bool {
        let is_privacy = ["privacy", "cookie", "datenschutz", "confidentialit", "privacidad"];
        self.titles.contains(subject)
            || (subject != "newsletter" && is_privacy.iter().any(|word| self.titles.contains(word)))
    }

    /// For an element with little text.
    pub fn is_notice(&self, element: Element, in_article: impl Fn() -> bool) -> bool {
        let own = [names(element, "class"), names(element, "id")];
        if own == ["", ""] {
            return false;
        }
        let own = own.join(" ").to_ascii_lowercase();
        let Some(subject) = SUBJECTS.into_iter().find(|subject| own.contains(subject)) else {
            return own.contains("ad") && is_named(element, ADVERTISEMENTS) && !in_article();
        };
        let holds = |test: fn(Element) -> bool| element.walk(|_| true).take(MOST_NODES).any(test);
        let (is_banner, has_button) = (is_named(element, BANNER_NAMES), holds(is_button));
        if is_banner {
            return has_button || !in_article();
        }
        if self.is(subject) {
            // Nodes are numbered in the order of the source.
            let is_above = self.heading.is_some_and(|heading| element.id < heading);
            return (has_button || is_above) && !holds(is_heading) && !in_article();
        }
        // Patients and parents give consent too.
        let is_about_cookies = || {
            subject != "consent" || holds(|own| own.own_text().to_lowercase().contains("cookie"))
        };
        let is_loose = element.parent().is_some_and(|parent| parent.name() == "body");
        (has_button || is_named(element, "notice") || (is_loose && !holds(is_heading)))
            && is_about_cookies()
            && !in_article()
    }
}

fn is_button(element: Element) -> bool {
    match element.name() {
        "button" => true,
        "input" => matches!(attribute(element, "type"), Some("submit" | "button")),
        _ => {
            attribute(element, "href") == Some("#")
                || has(element, "onclick")
                || is_named(element, "btn button")
        }
    }
}
