use crate::{
    clean::{self, is_one_of},
    writer::Writer,
};

/// Starts a sheet, with its name as a heading unless that is only the program's default.
pub fn start_sheet(name: &str, out: &mut Writer) {
    const DEFAULTS: &str =
        "sheet tabelle feuil feuille hoja foglio planilha blad ark arkusz лист シート 工作表";
    out.place = Default::default();
    out.place.sheet = Some(clean::line(name));
    let lower = name.to_lowercase();
    if !is_one_of(lower.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' '), DEFAULTS) {
        out.heading(1, name);
    }
}

/// Drops the heading of a sheet that turned out empty.
pub fn end_sheet(out: &mut Writer) {
    let sheet = out.place.sheet.take();
    out.document.blocks.pop_if(|last| {
        last.place.rows.is_none() && last.place.sheet == sheet && sheet.as_ref() == Some(&last.text)
    });
}
