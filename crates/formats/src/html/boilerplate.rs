//! Tells a page's content from what surrounds it. Text lost here can never be found, so a name or
//! a look is never enough to drop a large part of the page.

use super::{
    controls::drawn_tick,
    markup::{ancestors, has, is_heading, is_named, is_within, role},
    notices::Topic,
    panels::asks,
    view::View,
};
use crate::{clean::is_one_of, tree::Element};
use std::cell::Cell;

const NAVIGATION_ROLES: &str =
    "navigation banner contentinfo search menu menubar toolbar dialog alertdialog";
/// Words in a class or id that mark boilerplate, if the element has many links too.
const LINK_NAMES: &str = "nav navbar navigation menu menubar sidebar breadcrumb breadcrumbs footer header \
    masthead toolbar pagination pager share sharing social related toc skip topbar navbox";
/// More unlinked text than a paragraph, if it is most of the page's, is content whatever its name.
const CONTENT_BYTES: usize = 400;
/// A cookie notice is a paragraph or so, and a button's label is a word or three.
const NOTICE_BYTES: usize = 600;
const LABEL_BYTES: usize = 20;

#[derive(Clone, Copy, Default)]
struct TextCounts {
    text: usize,
    linked: usize,
    links: usize,
}

pub struct Boilerplate<'a> {
    view: &'a View<'a>,
    counts: Vec<TextCounts>,
    /// By node, once it has been asked.
    verdicts: Vec<Cell<Option<bool>>>,
    topic: Topic,
    /// The element that holds the content.
    pub content: Element<'a>,
    /// Whether the page itself marks that element.
    is_marked: bool,
    /// The page's first `<h1>`.
    title: Option<Element<'a>>,
}

impl<'a> Boilerplate<'a> {
    pub fn of(view: &'a View<'a>) -> Self {
        let root = view.root;
        let seen: Vec<_> = root.walk(|node| view.is_open(node)).collect();
        let mut counts = vec![TextCounts::default(); view.node_count()];
        for node in seen.iter().rev() {
            let own = &mut counts[node.id];
            own.text += node.own_text().trim().bytes().filter(|&byte| byte > b' ').count();
            // Site generators make each heading a link to itself.
            let leads_away =
                |target: &str| !(target.starts_with('#') && node.parent().is_some_and(is_heading));
            if node.name() == "a" && node.attribute("href").is_some_and(leads_away) {
                own.linked = own.text;
                own.links = 1;
            }
            let TextCounts { text, linked, links } = *own;
            if let Some(parent) = node.parent() {
                counts[parent.id].text += text;
                counts[parent.id].linked += linked;
                counts[parent.id].links += links;
            }
        }
        let mut mains = seen.iter().filter(|node| {
            is_main(**node)
                && counts[node.id].text * 10 > counts[root.id].text - counts[root.id].linked
        });
        let main = mains.next().filter(|first| mains.all(|other| is_within(*other, **first)));
        let content = main.copied().unwrap_or(root);
        let title = seen.iter().copied().find(|node| node.name() == "h1");
        let (verdicts, topic) = (vec![Cell::new(None); counts.len()], Topic::of(root, title));
        Self { view, counts, verdicts, topic, content, is_marked: main.is_some(), title }
    }

    pub fn mark(&mut self, content: Element<'a>) {
        (self.content, self.is_marked) = (content, true);
    }

    pub fn covers(&self, element: Element) -> bool {
        let verdict = &self.verdicts[element.id];
        let is_covered = verdict.get().unwrap_or_else(|| self.judge(element));
        verdict.set(Some(is_covered));
        is_covered
    }

    /// The questions of a FAQ are often buttons, however short.
    fn opens_prose(&self, button: Element) -> bool {
        let panel = self.view.panels.opened_by(button).map(|panel| self.counts[panel.id]);
        asks(button)
            || panel.is_some_and(|panel| panel.text > LABEL_BYTES && panel.links == 0)
            || role(button) == "tab"
            || drawn_tick(button).is_some()
    }

    fn judge(&self, element: Element) -> bool {
        if element.id == self.content.id || matches!(element.name(), "html" | "body") {
            return false;
        }
        if has(element, "data-citelet-ignore") {
            return true;
        }
        let TextCounts { text, linked, links } = self.counts[element.id];
        let whole = self.counts[self.content.id];
        if (text - linked) * 2 > whole.text - whole.linked && text - linked > CONTENT_BYTES {
            return false;
        }
        if let Some(heading) = element.parent().filter(|above| is_heading(*above)) {
            let is_control = element.name() == "button" || is_named(element, "editsection");
            return is_control && text < self.counts[heading.id].text;
        }
        let in_article = || {
            self.is_marked
                || ancestors(element)
                    .any(|above| matches!(above.name(), "article" | "section" | "blockquote"))
        };
        let has_title = || element.find("h1").is_some_and(|h1| self.counts[h1.id].linked == 0);
        match element.name() {
            "nav" | "dialog" => return true,
            "button" => return text < LABEL_BYTES && !self.opens_prose(element),
            "header" | "footer" if !in_article() => return !has_title(),
            "aside" if linked * 2 > text => return true,
            _ => {}
        }
        if has(element, "role") && is_one_of(role(element), NAVIGATION_ROLES) {
            return !has_title();
        }
        // A section's id is often made of its heading, which may well be about cookies or menus.
        let is_container = matches!(
            element.name(),
            "div" | "aside" | "ul" | "ol" | "table" | "td" | "span" | "p" | "a" | "form"
        );
        let is_notice = || {
            (1..NOTICE_BYTES).contains(&text)
                && text * 2 < whole.text + 200
                && self.topic.is_notice(element, in_article)
        };
        let is_menu = || linked * 5 > text * 2 && is_named(element, LINK_NAMES) && !has_title();
        let is_link_list =
            || links >= 5 && linked * 10 > text * 9 && text * 2 < whole.text && !in_article();
        // Nodes are numbered in the order of the source.
        let is_menu_above_title = || {
            let follows = |title: Element| element.id < title.id && !is_within(title, element);
            links >= 2 && linked * 2 > text && !self.is_marked && self.title.is_some_and(follows)
        };
        ((is_container || element.name() == "section") && is_notice())
            || (is_container && (is_menu() || is_link_list() || is_menu_above_title()))
    }
}

fn is_main(element: Element) -> bool {
    element.name() == "main" || role(element) == "main"
}
