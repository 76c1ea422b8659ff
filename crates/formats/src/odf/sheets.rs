use super::{tables, text::Reader};
use crate::{
    table::{Header, end_sheet, start_sheet},
    tree::Element,
    writer::Writer,
};
use citelet_document::Result;

pub fn write<'a>(reader: &mut Reader<'a>, body: Element<'a>, out: &mut Writer) -> Result<()> {
    for sheet in body.children_named("table") {
        start_sheet(sheet.attribute("name").unwrap_or_default(), out);
        tables::grid(reader, sheet, out)?.write(Header::Sheet, out)?;
        sheet.children_named("shapes").try_for_each(|shapes| reader.blocks(shapes, out))?;
        reader.write_notes(out)?;
        end_sheet(out);
    }
    Ok(())
}
