//! Tells the closed parts of accordions and tabs, which a click shows, from what a page holds back.

use super::markup::{
    ancestors, attribute, has, is_heading, is_named, is_note, is_within, opening_text, previous,
    role,
};
use crate::{
    clean::is_one_of,
    tree::{Element, NodeId},
};
use std::collections::HashMap;

const PANEL_NAMES: &str = "accordion accordions answer answers faq faqs collapse collapsed collapsible \
    disclosure expand expandable expander spoiler tab tabs tabbed tabcontent tabpane tabpanel pane panel \
    toggle slide carousel";
const OPENER_NAMES: &str = "accordion collapsible disclosure expander faq question toggle trigger";
/// What is shown after an event, or over the page.
const MESSAGE_ROLES: &str =
    "alert alertdialog dialog listbox log menu navigation search status tooltip";
const MESSAGE_NAMES: &str = "alert error errors invalid success thanks toast snackbar spinner loading \
    modal popup overlay tooltip dropdown menu submenu nav navbar preheader template";
/// A longer tab is no mere label.
const TAB_BYTES: usize = 100;

#[derive(Default)]
pub struct Panels<'a> {
    /// By the element that is opened: what opens it.
    openers: HashMap<NodeId, Element<'a>>,
    /// The reverse.
    opened: HashMap<NodeId, Element<'a>>,
}

impl<'a> Panels<'a> {
    pub fn of(elements: &[Element<'a>]) -> Self {
        let (mut named, mut tabs, mut targets) = (HashMap::new(), HashMap::new(), Vec::new());
        for &element in elements {
            for (key, value) in element.attributes() {
                let mut opens = |id| _ = named.entry(id).or_insert(element);
                match key {
                    "id" => targets.push((value, element)),
                    "role" if value == "tab" => {
                        tabs.extend(attribute(element, "id").map(|id| (id, element)));
                    }
                    "role" if value == "tabpanel" && !has(element, "id") => {
                        targets.push(("", element));
                    }
                    "aria-controls" | "popovertarget" => value.split(' ').for_each(opens),
                    "onclick" => value.split(['\'', '"', '#']).skip(1).for_each(opens),
                    "href" => value.strip_prefix('#').into_iter().for_each(opens),
                    _ if key.starts_with("data-") && key.ends_with("target")
                        || key == "data-tab" =>
                    {
                        opens(value.trim_start_matches('#'));
                    }
                    _ => {}
                }
            }
        }
        named.remove("");
        let mut panels = Self::default();
        for (id, panel) in targets {
            let tab = attribute(panel, "aria-labelledby").and_then(|label| tabs.get(label));
            if let Some(&opener) = tab.or_else(|| named.get(id)) {
                panels.pair(opener, panel);
            }
        }
        panels
    }

    fn pair(&mut self, opener: Element<'a>, panel: Element<'a>) {
        self.openers.insert(panel.id, opener);
        self.opened.insert(opener.id, panel);
    }

    /// Whether a hidden element is one that people open. `is_toggled` says that a style rule can.
    pub fn can_open(&mut self, element: Element<'a>, is_toggled: bool) -> bool {
        if role(element) == "tabpanel" || is_note(element) {
            return true;
        }
        if is_message(element) {
            return false;
        }
        if self.openers.contains_key(&element.id) {
            return true;
        }
        if let Some(opener) = previous(element).filter(|&before| is_opener(before)) {
            self.pair(opener, element);
            return true;
        }
        let is_part = |own: Element| is_named(own, PANEL_NAMES);
        is_toggled
            || (role(element) == "region" && has(element, "aria-labelledby"))
            || is_part(element)
            || (element.name() != "span" && element.parent().is_some_and(is_part))
    }

    /// What a button opens.
    pub fn opened_by(&self, opener: Element) -> Option<Element<'a>> {
        self.opened.get(&opener.id).copied()
    }

    /// The tab that names a panel. Tabs stand in a row above all panels, so each is read with its own.
    pub fn tab_of(&self, panel: Element) -> Option<Element<'a>> {
        self.openers.get(&panel.id).copied().filter(|&tab| {
            (role(tab) == "tab" || is_named(tab, "tab tablink tablinks"))
                && self.opened[&tab.id].id == panel.id
                && tab.id < panel.id
                && !is_within(panel, tab)
                && opening_text(tab).len() <= TAB_BYTES
        })
    }
}

pub fn is_message(element: Element) -> bool {
    // An answer's id is often made of its question, which may well be about an error.
    let is_answer = || is_named(element, "answer accordion faq");
    is_one_of(role(element), MESSAGE_ROLES)
        || has(element, "aria-live")
        || element.name() == "dialog"
        || (is_named(element, MESSAGE_NAMES) && !is_answer())
}

/// Whether it is a question or a title that is there to be clicked.
pub fn asks(element: Element) -> bool {
    is_named(element, "accordion collapsible faq question")
        || opening_text(element).trim_end_matches(['+', ' ']).ends_with(['?', '？', '؟'])
}

fn is_opener(element: Element) -> bool {
    let is_control = |own: Element| match own.name() {
        // What follows a form's button is its outcome.
        "button" if !has(own, "aria-expanded") => {
            attribute(own, "type") != Some("submit")
                && !ancestors(own).take(4).any(|above| above.name() == "form")
        }
        "summary" | "dt" => true,
        _ => has(own, "aria-expanded") || has(own, "onclick") || role(own) == "button",
    };
    is_control(element)
        || is_named(element, OPENER_NAMES)
        || (is_heading(element)
            && (asks(element) || element.first_element().is_some_and(is_control)))
}
