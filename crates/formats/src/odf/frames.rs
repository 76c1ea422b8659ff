//! The pictures and objects in an OpenDocument file's frames.

use super::{tables, text::Reader};
use crate::{
    archive::resolve,
    errors::{ReadError, ReadWarning},
    limits, pictures,
    reading_order::Bounds,
    table::{Grid, Header},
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

    fn write_object(&self, folder: String, root: Element, out: &mut Writer) -> Result<()> {
        if self.depth >= limits::ARCHIVE_DEPTH {
            return Err(ReadError::AttachedTooDeep.into());
        }
        let Some(body) = root.find("body").and_then(Element::first_element) else { return Ok(()) };
        let mut reader = Reader::new([root, root]);
        (reader.archive, reader.folder, reader.depth) = (self.archive, folder, self.depth + 1);
        reader.page = self.page;
        match body.find("chart").filter(|_| body.name() == "chart") {
            Some(chart) => write_chart(&mut reader, chart, out),
            None if body.name() == "spreadsheet" => body
                .children_named("table")
                .try_for_each(|sheet| tables::write(&mut reader, sheet, out)),
            None => reader.blocks(body, out),
        }
    }
}

/// A chart carries the table of its values.
fn write_chart<'a>(reader: &mut Reader<'a>, chart: Element<'a>, out: &mut Writer) -> Result<()> {
    let titles = chart.descendants().filter(|node| matches!(node.name(), "title" | "subtitle"));
    out.caption(&titles.map(|title| title.text().trim().to_owned()).collect::<Vec<_>>().join("; "));
    let mut grid = Grid::default();
    for (number, row) in (0..).zip(chart.find_all("table-row")) {
        for (column, cell) in (0..).zip(row.children_named("table-cell")) {
            // The cells also name the range that they came from.
            let text = cell.child("p").map(Element::text).filter(|text| text != "NaN");
            grid.set(number, column, &text.unwrap_or_default())?;
        }
    }
    out.place.page = reader.page;
    grid.write(Header::marked(1), out)
}
