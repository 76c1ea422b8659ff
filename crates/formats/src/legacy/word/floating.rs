//! What a Word file anchors in a paragraph, and is written after it.

use super::{
    drawings::{Anchored, write_inline_picture},
    pending::Floating,
    reader::Reader,
};
use crate::{
    legacy::{embedded::Object, shapes::Shape},
    writer::Writer,
};
use citelet_document::Result;

impl<'a> Reader<'a> {
    pub(super) fn write_floating(
        &mut self,
        all: Vec<Floating<'a>>,
        out: &mut Writer,
    ) -> Result<()> {
        for floating in all {
            match floating {
                Floating::Shape(Anchored { shape, size }) => self.shape(shape, Some(size), out)?,
                Floating::Picture(location) => write_inline_picture(self.file, location, out)?,
                Floating::Object(storage, program) => self.object(&storage, &program, out)?,
            }
        }
        Ok(())
    }

    fn object(&mut self, storage: &str, program: &str, out: &mut Writer) -> Result<()> {
        let file = self.file.container;
        self.embedded.write(&Object { file, storage, program }, || file.repacked(storage, &[]), out)
    }

    fn shape(&mut self, shape: Shape, size: Option<(f32, f32)>, out: &mut Writer) -> Result<()> {
        let first = out.document.blocks.len();
        shape.write_labels(out);
        self.drawings.pictures.show(shape.picture(), size, self.file.container, out)?;
        self.nested(|reader| {
            if let Some(text) = reader.drawings.text_boxes.remove(&shape.id()) {
                reader.story(text, out)?;
            }
            shape.members().try_for_each(|member| reader.shape(member, None, out))
        })?;
        if shape.is_hidden() {
            out.mark_hidden(first);
        }
        Ok(())
    }
}
