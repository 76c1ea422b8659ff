use crate::{samples::*, support::*};

#[test]
fn word_is_read_with_its_changes_accepted() {
    let document = document("terms.docx", zip(&docx()));
    assert_eq!(
        outline(&document),
        [
            "# 4. Notice",
            "-- 4(i) Give 60 days & no less. [^1]",
            "note: [^1] Calendar days.",
            "note: Comment by Legal: Agreed.",
            "-- 4(ii) In writing.",
            "In a box",
            "header: Part | Days",
            "row: Bolt | 5",
            "row: Bolt | 7",
        ]
    );
    let pages: Vec<_> = document.blocks.iter().map(|block| block.place.page.unwrap()).collect();
    assert_eq!(pages, [1, 1, 1, 1, 2, 2, 2, 2, 2]);
    assert_eq!((&*document.title, document.date.as_deref()), ("Supply terms", Some("2024-05-06")));
}

#[test]
fn bold_lines_are_headings_where_no_style_marks_any() {
    let body = format!(
        "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Notice</w:t></w:r></w:p>{}",
        paragraph("Sixty days.")
    );
    let document = document("a.docx", zip(&docx_with(&body)));
    assert_eq!(outline(&document), ["## Notice", "Sixty days."]);
    assert_eq!(document.blocks[0].place.page, None, "the file does not record its pages");
}

#[test]
fn a_deleted_paragraph_mark_joins_two_paragraphs() {
    let body = format!(
        "<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{}</w:p>{}",
        run("Sixty "),
        paragraph("days.")
    );
    assert_eq!(outline_of("a.docx", zip(&docx_with(&body))), ["Sixty days."]);
}

#[test]
fn a_web_page_wrapped_in_a_word_file_is_read() {
    assert_eq!(
        outline_of("a.docx", zip(&docx_with(r#"<w:altChunk r:id="r4"/>"#))),
        ["# Imported", "From a web page."]
    );
}

#[test]
fn slides_come_in_their_shown_order_with_notes_and_charts() {
    let document = document("deck.pptx", zip(&pptx()));
    assert_eq!(
        outline(&document),
        [
            "# Plan",
            "- Ship in May",
            "note: Mention the risk.",
            "header:  | Q1 | Q2",
            "row: Sales | 4.4 | 5"
        ]
    );
    let slides: Vec<_> = document.blocks.iter().map(|block| block.place.slide.unwrap()).collect();
    assert_eq!(slides, [1, 1, 1, 2, 2]);
}

#[test]
fn cells_read_as_their_formats_mean_them() {
    let document = document("plan.xlsx", zip(&xlsx()));
    assert_eq!(
        outline(&document),
        [
            "header: Due | Share | Post code",
            "row: 2024-03-01 | 15% | 01234",
            "row: 2024-03-01 14:30 |  | 0.3",
            "row: 2.50 days | TRUE",
            "# Far",
            "row: 東京",
        ]
    );
    let place = |at: usize| {
        (
            document.blocks[at].place.sheet.as_deref().unwrap(),
            document.blocks[at].place.rows.unwrap().0,
        )
    };
    assert_eq!([place(0), place(2), place(5)], [("Sheet1", 2), ("Sheet1", 5), ("Far", 1_048_576)]);
    assert_eq!(warnings(&document), ["uncomputed-formulas"]);
}

#[test]
fn dates_of_a_mac_workbook_count_from_1904() {
    let mut parts = xlsx();
    parts[1].1 = String::from_utf8_lossy(&parts[1].1)
        .replace("<sheets>", r#"<workbookPr date1904="1"/><sheets>"#)
        .into();
    assert_eq!(outline_of("a.xlsx", zip(&parts))[1], "row: 2028-03-02 | 15% | 01234");
}

#[test]
fn old_workbooks_are_read() {
    let document = document("old.xls", xls());
    assert_eq!(outline(&document), ["# Dates", "row: Due | 2024-03-01"]);
    assert_eq!(document.blocks[1].place.rows, Some((2, 2)));
}

#[test]
fn open_document_files_are_read() {
    let text = document("a.odt", zip(&odt()));
    assert_eq!(
        outline(&text),
        [
            "## Notice",
            "Sixty days [^1]",
            "In a box",
            "note: [^1] Calendar days.",
            "- a) One",
            "- b) Two"
        ]
    );
    assert_eq!(text.blocks[5].place.page, Some(2));

    let sheet = document("a.ods", zip(&ods()));
    assert_eq!(outline(&sheet), ["# Plan", "row: 2024-03-01 | 7 | 7"]);
    assert_eq!(sheet.blocks[1].place.rows, Some((3, 3)));

    let deck = document("a.odp", zip(&odp()));
    assert_eq!(outline(&deck), ["# Plan", "Ship in May", "note: Mention the risk."]);
    assert_eq!(deck.blocks[0].place.slide, Some(2));
}

#[test]
fn rich_text_is_decoded_font_by_font() {
    let document = document("a.rtf", RTF);
    assert_eq!(
        outline(&document),
        [
            "# Notice",
            "Café да 日本 € 😀 [^1]",
            "note: [^1] Calendar days.",
            "- 1. First link <file:x>",
            "header: Part | Days",
            "row: Bolt | 5",
            "End",
        ]
    );
    assert_eq!((&*document.title, document.warnings.len()), ("Terms", 0));
    assert_eq!(
        warnings(&crate::support::document("a.rtf", &RTF[..RTF.len() - 20])),
        ["malformed-content"]
    );
}

#[test]
fn content_decides_when_the_extension_is_wrong_or_missing() {
    let files = [
        ("docx", zip(&docx())),
        ("pptx", zip(&pptx())),
        ("xlsx", zip(&xlsx())),
        ("xls", xls()),
        ("odt", zip(&odt())),
        ("ods", zip(&ods())),
        ("odp", zip(&odp())),
        ("epub", zip(&epub())),
        ("rtf", RTF.into()),
        ("eml", MAIL.into()),
        ("html", HTML.into()),
        ("markdown", MARKDOWN.into()),
        ("csv", CSV.into()),
        ("json", JSON.into()),
        ("subtitles", SUBTITLES.into()),
    ];
    for (format, bytes) in files {
        for path in ["file", "file.txt", "file.pdf", "file.doc", "file.xls", "file.zip"] {
            assert_eq!(document(path, &bytes).format, format, "{path}");
        }
    }
}

#[test]
fn a_file_that_cannot_be_read_says_what_to_do() {
    assert_eq!(failure("a.docx", compound("EncryptedPackage", b"x")).code, "encrypted-file");
    assert!(failure("a.tar.gz", b"\x1f\x8b\x08\0").message.contains("Unpack"));
    assert_eq!(failure("a.bin", [0, 1, 2, 3, 4, 5, 6, 7]).code, "unsupported-format");
    assert_eq!(failure("a.pdf", "Not Found").code, "damaged-file");
    for empty in ["", " \n\n", "\u{feff}"] {
        assert_eq!(failure("a.txt", empty).code, "empty-file");
    }
}

#[test]
fn an_open_documents_letterhead_is_read_once() {
    let mut parts = open_document("<office:text><text:p>Dear all</text:p></office:text>");
    let page = r#"<style:master-page><style:header><text:p>Harbour Clinic</text:p></style:header>
        <style:footer style:display="false"><text:p>An earlier address</text:p></style:footer></style:master-page>"#;
    set_part(
        &mut parts,
        "styles.xml",
        format!("<office:document-styles>{page}{page}</office:document-styles>"),
    );
    assert_eq!(outline_of("a.odt", zip(&parts)), ["Dear all", "note: Harbour Clinic"]);
}
