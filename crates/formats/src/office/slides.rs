use super::{
    drawing::Drawing,
    package::Part,
    placeholders::{Templates, is_title, placeholder},
    shape_text::{linked_text_of, text_of},
};
use crate::{
    tree::{Element, Tree},
    writer::Writer,
};
use citelet_document::Result;
use std::collections::HashMap;

/// The layouts and masters, each parsed once.
#[derive(Default)]
struct Layouts {
    trees: HashMap<String, Tree>,
    masters: HashMap<String, String>,
}

impl Layouts {
    /// A slide whose layout is broken is still worth reading.
    fn of(&mut self, slide: &Part) -> Templates<'_> {
        let layout = slide.related("slideLayout").next().unwrap_or_default();
        let master = self.masters.entry(layout.into()).or_insert_with(|| {
            let part = Part::open(slide.archive, layout).ok();
            part.and_then(|part| part.related("slideMaster").next().map(String::from))
                .unwrap_or_default()
        });
        for path in [layout, master] {
            let parse = || slide.archive.tree(path).unwrap_or_else(|_| Tree::new());
            self.trees.entry(path.into()).or_insert_with(parse);
        }
        Templates::new(self.trees[layout].root(), self.trees[master].root())
    }
}

pub fn write(presentation: &Part, root: Element, out: &mut Writer) -> Result<()> {
    let slides = root.children_named("sldIdLst").flat_map(|list| list.children_named("sldId"));
    let size = root.child("sldSz").and_then(|size| size.number("cx").zip(size.number("cy")));
    let mut layouts = Layouts::default();
    for (number, slide) in (1..).zip(slides) {
        (out.place.slide, out.document.slide_count) = (Some(number), Some(number));
        let Some(path) = presentation.target(slide, "id") else { continue };
        let part = Part::open(presentation.archive, path)?;
        let tree = part.archive.tree(path)?;
        let first = out.document.blocks.len();
        for title in tree.root().find_all("sp").filter(|shape| is_title(*shape)).take(1) {
            out.heading(1, &linked_text_of(&part, title));
        }
        Drawing { part: &part, templates: layouts.of(&part), size }.write(tree.root(), out)?;
        write_remarks(&part, out)?;
        let shown = tree.root().first_element().and_then(|slide| slide.attribute("show"));
        if matches!(shown, Some("0" | "false")) {
            out.mark_hidden(first);
        }
    }
    Ok(())
}

/// The speaker's notes, and the comments.
fn write_remarks(slide: &Part, out: &mut Writer) -> Result<()> {
    for path in slide.related("notesSlide").take(1) {
        let (part, notes) = (Part::open(slide.archive, path)?, slide.archive.tree_if_any(path)?);
        let is_note = |shape: &Element| matches!(placeholder(*shape), Some("body") | None);
        for shape in notes.root().find_all("sp").filter(is_note) {
            out.note(&linked_text_of(&part, shape));
        }
    }
    for comment in slide.related_tree("comments")?.root().find_all("cm") {
        out.comment("", &comment.child("text").map_or_else(|| text_of(comment), Element::text));
    }
    Ok(())
}
