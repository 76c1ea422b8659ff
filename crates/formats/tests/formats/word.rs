use crate::{samples::*, support::*};

const FORM: &str = r#"<w:p><w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>
<w:r><w:instrText> FORMCHECKBOX </w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r><w:r><w:t> Parking for </w:t></w:r>
<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="a bicycle"/><w:listEntry w:val="a van"/></w:ddList></w:ffData></w:fldChar></w:r>
<w:r><w:instrText> FORMDROPDOWN </w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r></w:p>"#;

const LINKS: &str = r#"<w:p><w:fldSimple w:instr='HYPERLINK "https://example.org/a b"'><w:r><w:t>Apply</w:t></w:r></w:fldSimple><w:r><w:t> at </w:t></w:r>
<w:fldSimple w:instr='HYPERLINK "https://www.example.org/"'><w:r><w:t>example.org</w:t></w:r></w:fldSimple></w:p>"#;

const WHITE: &str = r#"<w:p><w:r><w:t>Seen.</w:t></w:r><w:r><w:rPr><w:color w:val="FFFFFF"/></w:rPr><w:t>Unseen.</w:t></w:r></w:p>
<w:p><w:pPr><w:shd w:fill="000080"/></w:pPr><w:r><w:rPr><w:color w:val="FFFFFF"/></w:rPr><w:t>On blue.</w:t></w:r></w:p>"#;

fn formula() -> String {
    let part = |name, text| format!("<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>");
    let fraction =
        |above, below| format!("<m:f>{}{}</m:f>", part("num", above), part("den", below));
    let root = format!("<m:rad><m:deg/>{}</m:rad>", part("e", "x+1"));
    let formulas =
        [fraction("p-q", "3"), format!("<m:r><m:t>2</m:t></m:r>{}", fraction("3", "4")), root];
    formulas.map(|own| format!("<w:p><m:oMath>{own}</m:oMath></w:p>")).concat()
}

fn cell(properties: &str, content: &str) -> String {
    let content = if content.starts_with('<') { content.into() } else { paragraph(content) };
    format!("<w:tc><w:tcPr>{properties}</w:tcPr>{content}</w:tc>")
}

fn table(rows: &[&[String]]) -> String {
    let rows = rows.iter().map(|cells| format!("<w:tr>{}</w:tr>", cells.concat()));
    format!("<w:tbl>{}</w:tbl>", String::from_iter(rows))
}

fn merged_table() -> String {
    let (starts, goes_on) = (r#"<w:vMerge w:val="restart"/>"#, "<w:vMerge/>");
    let plain = |text| cell("", text);
    let inner = table(&[&[plain("Day"), plain("4")], &[plain("Night"), plain("6")]]);
    table(&[
        &[cell(starts, "Ward"), cell(r#"<w:gridSpan w:val="2"/>"#, "Staff")],
        &[cell(goes_on, ""), plain("Nurses"), plain("Porters")],
        &[cell(starts, "North"), plain("12"), plain("3")],
        &[cell(goes_on, ""), plain(&inner), plain("2")],
    ])
}

pub fn sample() -> Parts {
    docx_with(&[FORM, LINKS, WHITE, &formula(), &merged_table()].concat())
}

fn read(body: &str) -> Vec<String> {
    outline_of("a.docx", zip(&docx_with(body)))
}

#[test]
fn a_form_shows_what_was_ticked_and_chosen() {
    assert_eq!(read(FORM), ["☑ Parking for a van"]);
}

#[test]
fn an_address_is_kept_unless_the_label_gives_it() {
    assert_eq!(read(LINKS), ["Apply <https://example.org/a%20b> at example.org"]);
}

#[test]
fn white_text_is_marked_only_on_white_paper() {
    assert_eq!(read(WHITE), ["Seen. [hidden] Unseen.", "On blue."]);
}

#[test]
fn a_formula_gets_the_brackets_that_its_layout_stood_for() {
    assert_eq!(read(&formula()), ["(p-q)/3", "2 3/4", "√(x+1)"]);
}

#[test]
fn merged_and_nested_cells_keep_their_meaning() {
    assert_eq!(
        read(&merged_table()),
        [
            "header: Ward | Staff Nurses | Staff Porters",
            "row: North | 12 | 3",
            "row: North | Day: 4; Night: 6 | 2"
        ]
    );
}

#[test]
fn a_style_hides_and_raises_as_direct_formatting_does() {
    let styled = |style, text| {
        format!(r#"<w:r><w:rPr><w:rStyle w:val="{style}"/></w:rPr><w:t>{text}</w:t></w:r>"#)
    };
    let mut parts =
        docx_with(&format!("<w:p>{}{}{}</w:p>", run("5 m"), styled("Up", "3"), styled("Key", "!")));
    let styles = r#"<w:styles><w:style w:styleId="Up"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>
        <w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style><w:style w:styleId="Key"><w:basedOn w:val="Secret"/></w:style></w:styles>"#;
    set_part(&mut parts, "word/styles.xml", styles);
    assert_eq!(outline_of("a.docx", zip(&parts)), ["5 m³"]);
}

#[test]
fn a_list_is_numbered_in_its_own_numerals() {
    for (format, number, wanted) in [
        ("chineseCounting", 21, "二十一"),
        ("chineseLegalSimplified", 3, "叁"),
        ("ideographTraditional", 2, "乙"),
        ("ganada", 3, "다"),
        ("hebrew1", 15, "טו"),
        ("russianLower", 4, "г"),
        ("decimalEnclosedCircle", 7, "⑦"),
        ("decimalZero", 7, "07"),
        ("ordinal", 22, "22nd"),
    ] {
        let mut parts = docx_with(&format!(
            r#"<w:p><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>{}</w:p>"#,
            run("Item")
        ));
        let numbering = format!(
            r#"<w:numbering><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="{number}"/><w:numFmt w:val="{format}"/><w:lvlText w:val="(%1)"/></w:lvl>
            </w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>"#
        );
        set_part(&mut parts, "word/numbering.xml", numbering);
        assert_eq!(outline_of("a.docx", zip(&parts)), [format!("- ({wanted}) Item")]);
    }
}

#[test]
fn an_embedded_file_is_read_or_named_in_a_warning() {
    let with_object = |bytes: Vec<u8>| {
        let object = r#"<w:p><w:r><w:object><o:OLEObject r:id="r0"/></w:object></w:r></w:p>"#;
        let mut parts = docx_with(&(paragraph("See the prices.") + object));
        set_part(&mut parts, "word/_rels/document.xml.rels", links(&[("package", "prices.docx")]));
        set_part(&mut parts, "word/prices.docx", bytes);
        document("a.docx", zip(&parts))
    };
    let inner = zip(&docx_with(&paragraph("Bolts cost 4.")));
    assert_eq!(
        outline(&with_object(inner.clone())),
        ["See the prices.", "## prices.docx", "Bolts cost 4."]
    );
    let damaged = with_object(inner[..inner.len() / 2].into());
    assert_eq!(warnings(&damaged), ["damaged-file"]);
    assert!(damaged.warnings[0].message.contains("prices.docx"));
}
