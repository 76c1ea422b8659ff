//! Tells a page's content from what surrounds it. Text lost here can never be found, so a name or
//! a look is never enough to drop a large part of the page.

use crate::{
    clean::is_one_of,
    tree::{Element, Tree},
};

const NEVER_TEXT: &str = "head title script style template svg canvas iframe object select datalist \
    textarea audio video map rp rt annotation annotation-xml";
const NAVIGATION_ROLES: &str =
    "navigation banner contentinfo search menu menubar toolbar dialog alertdialog";
/// Words in a class or id that mark boilerplate, if the element has many links too.
const LINK_NAMES: &str = "nav navbar navigation menu menubar sidebar breadcrumb breadcrumbs footer header \
    masthead toolbar pagination pager share sharing social related toc skip topbar navbox";
/// Those that mark it, links or not.
const NOTICE_NAMES: &str = "cookie cookies consent gdpr advert advertisement ads newsletter";
/// More unlinked text than a paragraph, if it is most of the page's, is content whatever its name.
const CONTENT_BYTES: usize = 400;
/// A cookie notice is a paragraph or so, and a button's label is a word or three.
const NOTICE_BYTES: usize = 600;
const LABEL_BYTES: usize = 20;

/// Whether a browser shows none of the element's text.
pub fn is_hidden(element: Element) -> bool {
    let hides = |style: &str| style.to_ascii_lowercase().replace(' ', "").contains("display:none");
    is_one_of(element.name(), NEVER_TEXT)
        || element.attribute("hidden").is_some_and(|value| value != "until-found")
            && element.attribute("role") != Some("tabpanel")
        || element.attribute("style").is_some_and(hides)
}

#[derive(Clone, Copy, Default)]
struct TextCounts {
    text: usize,
    linked: usize,
    links: usize,
}

pub struct Boilerplate<'a> {
    counts: Vec<TextCounts>,
    /// The element that holds the content.
    pub content: Element<'a>,
    /// Whether the page itself marks that element.
    is_marked: bool,
    /// The page's first `<h1>`.
    title: Option<Element<'a>>,
}

impl<'a> Boilerplate<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let root = tree.root();
        let seen: Vec<_> = root.walk(|node| !is_hidden(node)).collect();
        let mut counts = vec![TextCounts::default(); tree.nodes.len()];
        for node in seen.iter().rev() {
            let own = &mut counts[node.id];
            own.text += node.own_text().split_whitespace().map(str::len).sum::<usize>();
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
        let main = mains.next().filter(|first| mains.all(|other| is_within(*other, first.id)));
        let content = main.copied().unwrap_or(root);
        Self { counts, content, is_marked: main.is_some(), title: root.find("h1") }
    }

    pub fn mark(&mut self, content: Element<'a>) {
        (self.content, self.is_marked) = (content, true);
    }

    pub fn covers(&self, element: Element) -> bool {
        if element.id == self.content.id || is_one_of(element.name(), "html body") {
            return false;
        }
        if element.attribute("data-citelet-ignore").is_some() {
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
                    .any(|above| is_one_of(above.name(), "article section blockquote"))
        };
        let has_title = || element.find("h1").is_some_and(|h1| self.counts[h1.id].linked == 0);
        match element.name() {
            "nav" | "dialog" => return true,
            // The questions of a FAQ are often buttons.
            "button" => return text < LABEL_BYTES,
            "header" | "footer" if !in_article() => return !has_title(),
            "aside" if linked * 2 > text => return true,
            _ => {}
        }
        if element.attribute("role").is_some_and(|role| is_one_of(role, NAVIGATION_ROLES)) {
            return !has_title();
        }
        // A section's id is often made of its heading, which may well be about cookies or menus.
        let is_container = is_one_of(element.name(), "div aside ul ol table td span p a form");
        let is_notice = || {
            !in_article()
                && text < NOTICE_BYTES
                && text * 2 < whole.text + 200
                && is_named(element, NOTICE_NAMES)
        };
        let is_menu = || linked * 5 > text * 2 && is_named(element, LINK_NAMES) && !has_title();
        let is_link_list =
            || links >= 5 && linked * 10 > text * 9 && text * 2 < whole.text && !in_article();
        // Nodes are numbered in the order of the source.
        let is_menu_above_title = || {
            let follows = |title: Element| element.id < title.id && !is_within(title, element.id);
            links >= 2 && linked * 2 > text && !self.is_marked && self.title.is_some_and(follows)
        };
        is_container && (is_notice() || is_menu() || is_link_list() || is_menu_above_title())
    }
}

fn is_heading(element: Element) -> bool {
    is_one_of(element.name(), "h1 h2 h3 h4 h5 h6")
}

fn is_main(element: Element) -> bool {
    element.name() == "main" || element.attribute("role") == Some("main")
}

fn ancestors(element: Element) -> impl Iterator<Item = Element> {
    std::iter::successors(element.parent(), |above| above.parent())
}

fn is_within(element: Element, container: usize) -> bool {
    ancestors(element).any(|above| above.id == container)
}

fn is_named(element: Element, names: &str) -> bool {
    let labels = ["class", "id"].into_iter().filter_map(|key| element.attribute(key));
    labels
        .flat_map(|label| label.split(|c: char| !c.is_ascii_alphabetic()))
        .any(|word| is_one_of(&word.to_ascii_lowercase(), names))
}
