//! How one element is shown: by its tag, by the rules that win for it, and by what it inherits.

use super::{
    css::{Colour, Declared, Property},
    markup::{attribute, classes, has, is_block, is_heading, names, role},
};
use crate::{
    runs::{Font, Script, Style},
    tree::Element,
};

/// In points. Text moved so far is off any screen.
const FAR: f32 = 700.0;
/// Bytes of text that may be a power or a note's mark, though CSS only shifts it.
const MARK_BYTES: u32 = 8;

/// How an element stands among its neighbours.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Flow {
    #[default]
    Inline,
    /// In the line, with room around it.
    Apart,
    /// Lines of its own, within its paragraph.
    Lines,
    Block,
    Table,
    Row,
    Cell,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Presence {
    #[default]
    Shown,
    /// It is for screen readers, and says in words what an icon beside it shows.
    Label,
    /// Rows of a table that a filter may have hidden.
    Filtered,
    /// It takes room and shows nothing.
    Blank,
    Absent,
}

#[derive(Clone, Copy, Default)]
pub struct Look {
    pub flow: Flow,
    pub presence: Presence,
    pub style: Style,
    /// Whether the line breaks of its source are shown.
    pub keeps_lines: bool,
    /// Whether one of its children is a [`Presence::Label`].
    pub has_label: bool,
    /// The bytes of its text.
    pub size: u32,
}

/// What an element hands down to its children.
#[derive(Clone, Copy)]
pub struct Inherited {
    pub style: Style,
    pub keeps_lines: bool,
    /// Unseen with all that is in it, whatever that declares.
    pub is_concealed: bool,
    /// The flow that it forces on them, as a flexbox does.
    item_flow: Flow,
    colour: Colour,
    background: Colour,
    is_tiny: bool,
}

impl Inherited {
    /// `is_known` says that all the page's style rules are.
    pub fn of_page(is_known: bool) -> Self {
        Self {
            style: Style::default(),
            keeps_lines: false,
            is_concealed: false,
            item_flow: Flow::Inline,
            colour: if is_known { Colour::BLACK } else { Colour::Unknown },
            background: if is_known { Colour::WHITE } else { Colour::Unknown },
            is_tiny: false,
        }
    }

    /// Becomes that of a child, and returns the child's flow.
    pub fn enter(
        &mut self,
        element: Element,
        declared: &Declared,
        size: u32,
        is_known: bool,
    ) -> Flow {
        let flow = match flow(element, declared) {
            Flow::Inline | Flow::Apart if self.item_flow != Flow::Inline => self.item_flow,
            flow => flow,
        };
        self.item_flow = match declared.get(Property::Display) {
            "flex" if declared.get(Property::FlexDirection).contains("column") => Flow::Lines,
            "flex" | "inline-flex" | "grid" | "inline-grid" => Flow::Apart,
            _ => Flow::Inline,
        };
        match declared.get(Property::WhiteSpace) {
            "" => {}
            stated => self.keeps_lines = stated.starts_with("pre") || stated == "break-spaces",
        }
        let family = match (declared.get(Property::FontFamily), element.name()) {
            ("", "font") => names(element, "face"),
            (family, _) => family,
        };
        if !family.is_empty() && family != "inherit" {
            self.style.font = Font::named(family.split(',').next().unwrap_or(family));
        }
        self.style.is_struck |= is_struck(element, declared);
        if let Some(script) = script(element, declared, flow, size) {
            self.style.script = script;
        }
        self.paint(element, declared, is_known);
        flow
    }

    fn paint(&mut self, element: Element, declared: &Declared, is_known: bool) {
        let is_over_others = matches!(declared.get(Property::Position), "absolute" | "fixed");
        if !is_known && (has(element, "class") || has(element, "id")) {
            (self.colour, self.background, self.is_tiny) =
                (Colour::Unknown, Colour::Unknown, false);
        } else if is_over_others {
            self.background = Colour::Unknown;
        }
        let colour = |property, key| match declared.get(property) {
            "" => Some(Colour::of(&attribute(element, key)?.trim().to_ascii_lowercase())),
            "inherit" => None,
            stated => Some(Colour::of(stated)),
        };
        let name = element.name();
        let usual = matches!(name, "a" | "button" | "mark").then_some(Colour::Unknown);
        let own = colour(Property::Colour, if name == "body" { "text" } else { "color" });
        self.colour = own.or(usual).unwrap_or(self.colour);
        let background = colour(Property::Background, "bgcolor");
        let has_picture = !matches!(declared.get(Property::BackgroundImage), "" | "none")
            || (matches!(name, "body" | "table" | "td") && has(element, "background"));
        match background {
            _ if has_picture => self.background = Colour::Unknown,
            None | Some(Colour::Transparent) => {}
            Some(background) => self.background = background,
        }
        match declared.get(Property::FontSize) {
            "" => self.is_tiny &= name != "font",
            stated if stated.ends_with('%') && stated != "0%" => {}
            _ => self.is_tiny = declared.points(Property::FontSize).is_some_and(|size| size <= 1.0),
        }
    }

    pub fn is_invisible(&self) -> bool {
        self.is_concealed || self.is_tiny || self.colour.vanishes_on(self.background)
    }
}

fn flow(element: Element, declared: &Declared) -> Flow {
    let name = element.name();
    let display = declared.get(Property::Display);
    match (name, display) {
        ("table", _) => return Flow::Table,
        ("tr", _) => return Flow::Row,
        ("td" | "th", _) => return Flow::Cell,
        (_, "table") => return Flow::Table,
        (_, "table-row") => return Flow::Row,
        (_, "table-cell") => return Flow::Cell,
        // Some programs that write filings put each figure in a `div`.
        ("div", "inline") => return Flow::Inline,
        _ => {}
    }
    match role(element) {
        "table" | "grid" | "treegrid" => return Flow::Table,
        "row" => return Flow::Row,
        "cell" | "gridcell" | "columnheader" | "rowheader" => return Flow::Cell,
        _ => {}
    }
    if is_block(name) || is_heading(element) {
        return Flow::Block;
    }
    let has_room = |side| declared.points(side).is_some_and(|room| room >= 2.0);
    match display {
        "block" | "flex" | "grid" | "flow-root" | "list-item" => Flow::Lines,
        "inline-block" | "inline-flex" | "inline-grid" | "inline-table" => Flow::Apart,
        _ if matches!(declared.get(Property::Float), "left" | "right")
            || declared.get(Property::Position) == "absolute"
            || matches!(name, "button" | "label")
            || (name == "span"
                && (has_room(Property::SpaceLeft) || has_room(Property::SpaceRight))) =>
        {
            Flow::Apart
        }
        // The style sheets of the usual frameworks are in other files.
        "" => classes(element).find_map(flow_of_class).unwrap_or_default(),
        _ => Flow::Inline,
    }
}

fn flow_of_class(class: &str) -> Option<Flow> {
    match class {
        "block" | "d-block" | "is-block" => Some(Flow::Lines),
        "inline-block" | "d-inline-block" | "badge" => Some(Flow::Apart),
        _ => None,
    }
}

fn is_struck(element: Element, declared: &Declared) -> bool {
    match declared.get(Property::Decoration) {
        _ if element.name() == "del" => true,
        "" => {
            matches!(element.name(), "s" | "strike")
                || classes(element).any(|class| {
                    matches!(
                        class,
                        "line-through" | "text-decoration-line-through" | "strikethrough"
                    )
                })
        }
        stated => stated.contains("line-through"),
    }
}

fn script(element: Element, declared: &Declared, flow: Flow, size: u32) -> Option<Script> {
    match element.name() {
        "sup" => return Some(Script::Raised),
        "sub" => return Some(Script::Lowered),
        _ if !matches!(flow, Flow::Inline | Flow::Apart) => return None,
        _ => {}
    }
    let upward = match declared.get(Property::VerticalAlign) {
        "super" => return Some(Script::Raised),
        "sub" => return Some(Script::Lowered),
        _ if size > MARK_BYTES || flow != Flow::Inline => return None,
        _ if element.name() == "a" && is_note_mark(element) => return Some(Script::Raised),
        "top" | "text-top" if !declared.get(Property::FontSize).is_empty() => Some(2.0),
        "" | "baseline" if declared.get(Property::Position) == "relative" => {
            declared.points(Property::Top).map(|down| -down).or(declared.points(Property::Bottom))
        }
        _ => declared.points(Property::VerticalAlign),
    };
    // A pixel or two only lines it up.
    match upward? {
        2.0.. => Some(Script::Raised),
        ..-1.6 => Some(Script::Lowered),
        _ => None,
    }
}

fn is_note_mark(link: Element) -> bool {
    role(link) == "doc-noteref" || link.prefixed_attribute("type") == Some("noteref")
}

/// Whether it is squeezed to nothing, as a closed panel or a mail's preview is.
pub fn is_collapsed(declared: &Declared) -> bool {
    declared.get(Property::Overflow) == "hidden" && declared.points(Property::Height) == Some(0.0)
}

pub fn is_off_screen(declared: &Declared) -> bool {
    let is_far = |property| declared.points(property).is_some_and(|offset| offset < -FAR);
    let clip = declared.get(Property::Clip);
    is_far(Property::Indent)
        || (matches!(declared.get(Property::Position), "absolute" | "fixed")
            && ([Property::Left, Property::Top, Property::SpaceLeft].into_iter().any(is_far)
                || clip.starts_with("inset(50%")
                || (clip.starts_with("rect(") && !clip.contains(|c| matches!(c, '2'..='9')))))
}

#[rustfmt::skip]
pub fn is_for_screen_readers(element: Element) -> bool {
    classes(element).any(|class| matches!(
        class,
        "sr-only" | "visually-hidden" | "visuallyhidden" | "screen-reader-text" | "screenreader-only"
            | "show-for-sr" | "is-sr-only" | "govuk-visually-hidden" | "element-invisible"
            | "a-offscreen" | "offscreen" | "a11y-hidden" | "u-visually-hidden"
    ))
}
