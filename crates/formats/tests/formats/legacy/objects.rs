//! OLE objects, as any Office file embeds them.

use super::*;
use crate::samples::{docx_with, links, paragraph};
use citelet_formats::{Content, read};

fn packaged(name: &str, bytes: &[u8]) -> Vec<u8> {
    let paths = format!("\x02\0{name}\0C:\\Files\\{name}\0\0\0\x03\0\x02\0\0\0t\0");
    [paths.into_bytes(), longs(&[bytes.len() as u32]), bytes.into()].concat()
}

pub fn package(name: &str, bytes: &[u8]) -> Parts {
    let own = packaged(name, bytes);
    vec![("\u{1}Ole10Native".into(), [longs(&[own.len() as u32]), own].concat())]
}

fn equation(records: Vec<u8>) -> Parts {
    vec![("Equation Native".into(), [shorts(&[28]), vec![0; 26], records].concat())]
}

/// (a+b)/2=√49+x², as Equation Editor writes it.
pub fn formula() -> Parts {
    let signs = |text: &str| Vec::from_iter(text.bytes().flat_map(|sign| [2, 0x83, sign, 0]));
    let line = |text| [vec![1], signs(text), vec![0]].concat();
    let template =
        |selector, slots: [Vec<u8>; 2]| [vec![3, selector, 0, 0], slots.concat(), vec![0]].concat();
    let whole = [
        vec![3, 1, 1, 3, 10, 10, 1],
        template(14, [line("a+b"), line("2")]),
        signs("="),
        template(13, [line("49"), vec![0x11]]),
        signs("+x"),
        template(15, [vec![11, 0x11], line("2")]),
        vec![0, 0],
    ];
    equation(whole.concat())
}

/// A chart of Microsoft Graph, whose last row is left out of it.
pub fn chart() -> Parts {
    let item = |kind, body: Vec<u8>| [shorts(&[kind, body.len() as u16]), body].concat();
    let cell = |row, column, format| [shorts(&[row, column]), vec![0], shorts(&[format])].concat();
    let label = |row, column, text: &str| {
        item(4, [cell(row, column, 0), vec![text.len() as u8, 0], text.into()].concat())
    };
    let number = |row, column, format, value: f64| {
        item(3, [cell(row, column, format), value.to_le_bytes().into()].concat())
    };
    let whole = [
        item(0x809, shorts(&[0x680, 5])),
        item(0x41e, [shorts(&[164, 4]), b"\x000.0%".into()].concat()),
        item(0x1053, shorts(&[0, 2])),
        label(0, 1, "North"),
        label(0, 2, "South"),
        label(1, 0, "Churn"),
        number(1, 1, 164, 0.085),
        number(1, 2, 9, 0.12),
        label(2, 0, "West"),
        number(2, 1, 0, 30.6),
        item(0x100d, [vec![0, 0, 4, 1], wide("Loss")].concat()),
        item(0x1027, shorts(&[1, 0, 0])),
    ];
    vec![("Workbook".into(), whole.concat())]
}

fn in_word(program: &str, object: &Parts) -> Vec<u8> {
    let run = format!(
        r#"<w:p><w:r><w:object><o:OLEObject ProgID="{program}" r:id="r0"/></w:object></w:r></w:p>"#
    );
    let mut parts = docx_with(&(paragraph("Text.") + &run));
    set_part(&mut parts, "word/_rels/document.xml.rels", links(&[("oleObject", "oleObject1.bin")]));
    set_part(&mut parts, "word/oleObject1.bin", packed(object));
    zip(&parts)
}

#[test]
fn the_file_in_an_object_is_read() {
    let read_in_word = |object| outline_of("a.docx", in_word("Package", &object));
    assert_eq!(read_in_word(package("notes.txt", b"Inner.")), ["Text.", "## notes.txt", "Inner."]);
    let inner = vec![("Package".into(), zip(&docx_with(&paragraph("Inner."))))];
    assert_eq!(read_in_word(inner), ["Text.", "## oleObject1.bin", "Inner."]);
    let pdf = in_word("AcroExch.Document", &parts(&[("CONTENTS", "%PDF-1.4\n")]));
    let Ok(Content::Mail(whole)) = read("a.docx", &pdf) else { panic!("no PDF for the host") };
    assert_eq!(whole.unread[0].bytes, b"%PDF-1.4\n");
}

#[test]
fn a_file_packaged_in_rtf_is_read() {
    let own = packaged("notes.txt", b"Inner.");
    let object =
        [longs(&[0x501, 2, 8]), b"Package\0".into(), longs(&[0, 0, own.len() as u32]), own];
    let digits = String::from_iter(object.concat().iter().map(|byte| format!("{byte:02x}")));
    let rtf = format!(r"{{\rtf1 Text.{{\object\objemb{{\*\objdata {digits}}}}}\par}}");
    assert_eq!(outline_of("a.rtf", rtf), ["Text.", "## notes.txt", "Inner."]);
}

#[test]
fn an_object_of_another_program_is_named_in_a_warning() {
    let kind = [vec![0; 28], longs(&[14]), b"Visio Drawing\0".into()].concat();
    let read = document("a.docx", in_word("Visio", &vec![("\u{1}CompObj".into(), kind)]));
    assert_eq!(warnings(&read), ["unsupported-format"]);
    assert!(read.warnings[0].message.contains("Visio Drawing"));
}

#[test]
fn old_formulas_keep_their_brackets() {
    assert_eq!(outline_of("a.docx", in_word("Equation.3", &formula()))[1], "(a+b)/2=√49+x²");
    let sign = |sign: char| [vec![2, 0, 0x83], wide(&sign.to_string())].concat();
    let line = |own| [vec![1, 0], sign(own), vec![0]].concat();
    let of_math_type = [
        b"\x05\x01\0\x06\0DSMT6\0\0\x13Win\0\x11\x05Symbol\0".into(),
        vec![18, 0, 1, 0x21, 0x2f, 0, 1, 1, 0, 10, 1, 0, 3, 0, 16, 0x70, 0],
        [line('k'), line('1'), line('n'), sign('∑'), vec![0, 0, 0]].concat(),
    ];
    let bytes = in_word("Equation.DSMT4", &equation(of_math_type.concat()));
    assert_eq!(outline_of("a.docx", bytes)[1], "∑₁^n k");
}

#[test]
fn a_chart_gives_the_values_that_it_shows() {
    assert_eq!(
        outline_of("chart.bin", packed(&chart())),
        ["Loss", "header:  | North | South", "row: Churn | 8.5% | 12%"]
    );
}
