//! The pictures and objects in an OpenDocument file's frames.

use super::{charts, tables, text::Reader};
use crate::{
    archive::resolve,
    errors::{ReadError, ReadWarning},
    limits, pictures,
    reading_order::Bounds,
    tree::{Element, Tree},
    writer::{Source, Writer},
};
use citelet_document::Result;

pub fn bounds(shape: Element) -> Option<Bounds> {
    // A group states no place of its own.
    let shape =
        shape.walk(|node| node.name() == "g").find(|own| own.attribute("width").is_some())?;
    let length = |name| pictures::points(shape.attribute(name)?);
    Some(Bounds {
        left: length("x")?,
        top: length("y")?,
        width: length("width")?,
        height: length("height")?,
    })
}

impl<'a> Reader<'a> {
    fn path_of(&self, link: Element) -> Option<String> {
        Some(resolve(&format!("{}content.xml", self.folder), link.attribute("href")?))
    }

    /// The content of the object in a frame. It has a folder of its own.
    fn object(&self, frame: Element) -> Option<(String, Tree)> {
        let folder = self.path_of(frame.child("object")?)? + "/";
        let tree = self.archive?.tree(&format!("{folder}content.xml")).ok()?;
        Some((folder, tree))
    }

    /// The formula that a frame holds, if it holds one.
    pub(super) fn formula(&self, frame: Element) -> Option<String> {
        let text = |holder: Element| holder.child("math").map(crate::mathml::text);
        text(frame.child("object")?).or_else(|| text(self.object(frame)?.1.root()))
    }

    pub(super) fn frame(&mut self, frame: Element<'a>, out: &mut Writer) -> Result<()> {
        if let Some(formula) = self.formula(frame) {
            out.paragraph(&formula);
            return Ok(());
        }
        // After the first, a frame's pictures are views of it for other programs.
        match frame.first_element().map(|content| (content.name(), self.path_of(content))) {
            Some(("image", Some(path))) if self.archive.is_some_and(|zip| zip.has(&path)) => {
                let length = |name| pictures::points(frame.attribute(name)?);
                out.picture(Source::Part(path), length("width").zip(length("height")));
            }
            Some(("object-ole", Some(path))) => out.embed(&path.clone(), Source::Part(path)),
            Some(("object", Some(path))) => match self.object(frame) {
                Some((folder, tree)) => self.write_object(folder, tree.root(), out)?,
                None => out.warn(ReadWarning::UnreadObject { name: &path }),
            },
            _ => {}
        }
        self.blocks(frame, out)
    }

    pub(super) fn write_object(
        &self,
        folder: String,
        root: Element,
        out: &mut Writer,
    ) -> Result<()> {
        if self.depth >= limits::ARCHIVE_DEPTH {
            return Err(ReadError::AttachedTooDeep.into());
        }
        let Some(body) = root.find("body").and_then(Element::first_element) else { return Ok(()) };
        let mut reader = Reader::new([root, root]);
        (reader.archive, reader.folder, reader.depth) = (self.archive, folder, self.depth + 1);
        reader.page = self.page;
        match body.find("chart").filter(|_| body.name() == "chart") {
            Some(chart) => {
                out.place.page = self.page;
                charts::write(root, chart, out)
            }
            None if body.name() == "spreadsheet" => body
                .children_named("table")
                .try_for_each(|sheet| tables::write(&mut reader, sheet, out)),
            None => reader.blocks(body, out),
        }
    }
}
