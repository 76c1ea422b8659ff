use super::{
    drawing::{self, is_title, placeholder},
    package::Part,
    shape_text::text_of,
};
use crate::{errors::ReadWarning, tree::Element, writer::Writer};
use citelet_document::Result;

pub fn write(presentation: &Part, root: Element, out: &mut Writer) -> Result<()> {
    let slides = root.children_named("sldIdLst").flat_map(|list| list.children_named("sldId"));
    for (number, slide) in (1..).zip(slides) {
        (out.place.slide, out.document.slide_count) = (Some(number), Some(number));
        let Some(path) = presentation.target(slide, "id") else { continue };
        let part = Part::open(presentation.archive, path)?;
        let tree = part.archive.tree(path)?;
        let before = out.document.blocks.len();
        for title in tree.root().find_all("sp").filter(|shape| is_title(*shape)).take(1) {
            out.heading(1, &text_of(title));
        }
        drawing::write(&part, tree.root(), out)?;
        let notes = part.related_tree("notesSlide")?;
        let is_note = |shape: &Element| matches!(placeholder(*shape), Some("body") | None);
        for shape in notes.root().find_all("sp").filter(is_note) {
            out.note(&text_of(shape));
        }
        for comment in part.related_tree("comments")?.root().find_all("cm") {
            out.comment("", &comment.child("text").map_or_else(|| text_of(comment), Element::text));
        }
        if out.document.blocks.len() == before && tree.root().find("pic").is_some() {
            out.warn(ReadWarning::PictureSlide { slide: number });
        }
    }
    Ok(())
}
