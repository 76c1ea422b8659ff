use super::{tables, text::Reader};
use crate::{spreadsheet::write_sheet, table::Header, tree::Element, writer::Writer};
use citelet_document::Result;

pub fn write<'a>(reader: &mut Reader<'a>, body: Element<'a>, out: &mut Writer) -> Result<()> {
    for sheet in body.children_named("table") {
        let properties = reader.style_of(sheet).and_then(|style| style.child("table-properties"));
        let is_hidden = properties.is_some_and(|own| own.attribute("display") == Some("false"));
        write_sheet(sheet.attribute("name").unwrap_or_default(), is_hidden, out, |out| {
            sheet.children_named("forms").try_for_each(|forms| reader.block(forms, out))?;
            reader.look.is_on_paper = sheet.child("conditional-formats").is_none();
            let (grid, drawings) = tables::grid(reader, sheet, true, out)?;
            reader.look.is_on_paper = false;
            grid.write(Header::Sheet, out)?;
            drop(grid);
            reader.write_notes(out)?;
            for drawing in drawings.into_iter().chain(sheet.children_named("shapes")) {
                reader.block(drawing, out)?;
            }
            Ok(())
        })?;
    }
    Ok(())
}
