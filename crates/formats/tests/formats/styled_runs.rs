//! One styled sentence means the same in every format that can say it.

use crate::{samples::*, slides, support::*};

#[derive(Clone, Copy)]
enum Look {
    Plain,
    Raised,
    Lowered,
    Struck,
    Symbol,
    Wingdings,
}
use Look::*;

type Sentence<'a> = &'a [(Look, &'a str)];

fn each(sentence: Sentence, write: impl Fn(usize, &str) -> String) -> String {
    sentence.iter().map(|&(look, text)| write(look as usize, text)).collect()
}

fn as_docx(sentence: Sentence) -> Vec<u8> {
    let properties = [
        "",
        r#"<w:vertAlign w:val="superscript"/>"#,
        r#"<w:vertAlign w:val="subscript"/>"#,
        "<w:strike/>",
        r#"<w:rFonts w:ascii="Symbol"/>"#,
        r#"<w:rFonts w:ascii="Wingdings"/>"#,
    ];
    let runs = each(sentence, |look, text| {
        format!("<w:r><w:rPr>{}</w:rPr><w:t>{text}</w:t></w:r>", properties[look])
    });
    zip(&docx_with(&format!("<w:p>{runs}</w:p>")))
}

fn as_pptx(sentence: Sentence) -> Vec<u8> {
    let properties = [
        ">",
        r#" baseline="30000">"#,
        r#" baseline="-25000">"#,
        r#" strike="sngStrike">"#,
        r#"><a:latin typeface="Symbol"/>"#,
        r#"><a:latin typeface="Wingdings"/>"#,
    ];
    let runs = each(sentence, |look, text| {
        format!("<a:r><a:rPr{}</a:rPr><a:t>{text}</a:t></a:r>", properties[look])
    });
    zip(&slides::deck(&[&slides::slide(&slides::shape(0, 0, &format!("<a:p>{runs}</a:p>")))]))
}

fn as_odt(sentence: Sentence) -> Vec<u8> {
    let properties = [
        "",
        r#"style:text-position="super 58%""#,
        r#"style:text-position="-33% 58%""#,
        r#"style:text-line-through-style="solid""#,
        r#"style:font-name="Symbol""#,
        r#"style:font-name="Wingdings""#,
    ];
    let style = |(look, own)| {
        format!(r#"<style:style style:name="T{look}"><style:text-properties {own}/></style:style>"#)
    };
    let styles: String = properties.into_iter().enumerate().map(style).collect();
    let runs = each(sentence, |look, text| {
        format!(r#"<text:span text:style-name="T{look}">{text}</text:span>"#)
    });
    let mut parts = open_document(&format!("<office:text><text:p>{runs}</text:p></office:text>"));
    parts.push(("styles.xml".into(), format!("<office:styles>{styles}</office:styles>").into()));
    zip(&parts)
}

fn as_rtf(sentence: Sentence) -> Vec<u8> {
    let words = ["", r"\super ", r"\sub ", r"\strike ", r"\f1 ", r"\f2 "];
    let escaped = |c: char| if c.is_ascii() { c.into() } else { format!(r"\'{:02x}", c as u32) };
    let runs = each(sentence, |look, text| {
        format!("{{{}{}}}", words[look], String::from_iter(text.chars().map(escaped)))
    });
    format!(r"{{\rtf1{{\fonttbl{{\f0 Arial;}}{{\f1\fcharset2 Symbol;}}{{\f2\fcharset2 Wingdings;}}}}\f0 {runs}\par}}").into()
}

#[track_caller]
fn assert_reads(sentence: Sentence, wanted: &str) {
    for (path, write) in [
        ("a.docx", as_docx as fn(Sentence) -> Vec<u8>),
        ("a.pptx", as_pptx),
        ("a.odt", as_odt),
        ("a.rtf", as_rtf),
    ] {
        assert_eq!(outline_of(path, write(sentence)), [wanted], "{path}");
    }
}

#[test]
fn raised_and_lowered_text_never_joins_its_base() {
    assert_reads(&[(Plain, "At most 10"), (Raised, "6"), (Plain, " cells")], "At most 10⁶ cells");
    assert_reads(
        &[(Plain, "10"), (Raised, "-"), (Raised, "1"), (Raised, "2"), (Plain, " g")],
        "10⁻¹² g",
    );
    assert_reads(&[(Plain, "H"), (Lowered, "2"), (Plain, "O")], "H₂O");
    assert_reads(
        &[(Plain, "V"), (Lowered, "max"), (Plain, " is 2"), (Raised, "n")],
        "V_(max) is 2^n",
    );
    assert_reads(&[(Plain, "2"), (Raised, "n"), (Plain, "3")], "2^(n)3");
    assert_reads(&[(Plain, "10"), (Raised, "1.5")], "10^(1.5)");
}

#[test]
fn ordinals_and_signs_are_written_as_people_type_them() {
    assert_reads(&[(Plain, "the 21"), (Raised, "st"), (Plain, " day")], "the 21st day");
    assert_reads(&[(Plain, "at 20 "), (Raised, "o"), (Plain, "C")], "at 20 °C");
    assert_reads(&[(Plain, "Brand"), (Raised, "TM")], "Brand™");
}

#[test]
fn struck_text_is_marked_sentence_by_sentence() {
    assert_reads(
        &[(Plain, "within "), (Struck, "3"), (Struck, "0"), (Plain, "45 days")],
        "within ~~30~~ 45 days",
    );
    assert_reads(
        &[(Struck, "No pets. No smoking. "), (Plain, "Ask us.")],
        "~~No pets.~~ ~~No smoking.~~ Ask us.",
    );
}

#[test]
fn a_picture_font_gives_the_sign_that_it_shows() {
    assert_reads(
        &[(Plain, "50 "), (Symbol, "m"), (Plain, "g if "), (Symbol, "³"), (Plain, " 12")],
        "50 μg if ≥ 12",
    );
    assert_reads(
        &[(Wingdings, "þ"), (Plain, " Yes "), (Wingdings, "¨"), (Plain, " No")],
        "☑ Yes ☐ No",
    );
}
