//! What a shape takes over from the layout and the master of its slide.

use crate::{reading_order::Bounds, tree::Element};

/// A layout has a dozen placeholders. This bounds the search in a forged one.
const MOST_PLACEHOLDERS: usize = 200;

fn marker(shape: Element<'_>) -> Option<Element<'_>> {
    shape.first_element().filter(|own| own.name().starts_with("nv"))?.find("ph")
}

/// What a shape is for on its slide: `title`, `body`, `sldNum` and so on.
pub fn placeholder(shape: Element<'_>) -> Option<&str> {
    Some(marker(shape)?.attribute("type").unwrap_or("body"))
}

pub fn is_title(shape: Element) -> bool {
    matches!(placeholder(shape), Some("title" | "ctrTitle"))
}

/// Where a shape says that it stands.
pub fn bounds(shape: Element) -> Option<Bounds> {
    let holder = shape.child("spPr").or_else(|| shape.child("grpSpPr")).unwrap_or(shape);
    let (corner, size) =
        holder.child("xfrm").and_then(|own| own.child("off").zip(own.child("ext")))?;
    let (left, top) = (corner.number("x")?, corner.number("y")?);
    Some(Bounds { left, top, width: size.number("cx")?, height: size.number("cy")? })
}

/// The placeholders of a slide's layout and of its master.
#[derive(Default)]
pub struct Templates<'a> {
    layout: Vec<Element<'a>>,
    master: Vec<Element<'a>>,
    body_style: Option<Element<'a>>,
}

impl<'a> Templates<'a> {
    pub fn new(layout: Element<'a>, master: Element<'a>) -> Self {
        let placeholders = |root: Element<'a>| {
            let shapes = root.find("spTree").into_iter().flat_map(Element::children);
            shapes.take(MOST_PLACEHOLDERS).filter(|shape| marker(*shape).is_some()).collect()
        };
        let body_style =
            master.first_element().and_then(|own| own.child("txStyles")?.child("bodyStyle"));
        Self { layout: placeholders(layout), master: placeholders(master), body_style }
    }

    /// The shapes that this one fills in, nearest first.
    pub fn inherited(&self, shape: Element) -> impl Iterator<Item = Element<'a>> {
        let index = |shape| marker(shape).map(|own| own.number("idx").unwrap_or(0u32));
        let in_layout = self.layout.iter().find(|own| index(**own) == index(shape));
        let in_master = self.master.iter().find(|own| placeholder(**own) == placeholder(shape));
        in_layout.into_iter().chain(in_master).copied()
    }

    /// The lists of rules for the levels of a shape's paragraphs, nearest first.
    pub fn list_styles(&self, shape: Element<'a>) -> Vec<Element<'a>> {
        let shapes = std::iter::once(shape).chain(self.inherited(shape));
        let own = shapes.filter_map(|shape| shape.child("txBody")?.child("lstStyle"));
        own.chain(self.body_style.filter(|_| placeholder(shape) == Some("body"))).collect()
    }
}
