use crate::{
    mutation::{cases, check, mutate},
    samples::{self, links},
    sheet_records::{object, record, workbook, xls, xlsb},
    sheet_samples::{EXCEL_XML, ods, xlsx},
    support::*,
};
use zip::CompressionMethod;

#[test]
fn a_workbook_reads_as_it_looks_in_every_format() {
    let files = [
        ("xlsx", zip(&xlsx())),
        ("xlsb", zip(&xlsb())),
        ("ods", zip(&ods())),
        ("xls", compound("Workbook", &xls())),
        ("xls", EXCEL_XML.into()),
    ];
    for (index, (format, bytes)) in files.into_iter().enumerate() {
        let document = document("a.xls", bytes);
        assert_eq!(
            outline(&document),
            [
                "# Depots",
                "header: Site | Load In | Load Out | Key [hidden] | Note",
                "row: Lisbon | 60 kg | ~~30~~ | k1 | Open <https://example.org/form#top>",
                "row: Lisbon | 60 kg (shared) | 5 | k2 | Go <https://example.org/k2>",
                "row: Old | 10⁶ | ✓ |  |  | [hidden]",
                "note: Comment by Ames: Ask first.",
                "# [hidden] Workings",
                "row: 2917 | [hidden]",
            ],
            "file {index}"
        );
        assert_eq!((&*document.format, document.warnings.len()), (format, 0));
    }
}

/// The first sheet has these rows, and these parts beside it, each with the kind of its link.
fn sheet_with(rows: &str, related: &[(&str, &str)]) -> citelet_document::Document {
    let paths: Vec<_> = (0..related.len()).map(|index| format!("part{index}.xml")).collect();
    let own: Vec<_> =
        related.iter().zip(&paths).map(|(part, path)| (part.0, path.as_str())).collect();
    let mut all = xlsx();
    all.retain(|(path, _)| !path.contains("/a.xml") && path != "xl/workbook.xml");
    all.extend(parts(&[
        ("xl/workbook.xml", r#"<workbook><sheet name="Sheet1" r:id="r0"/></workbook>"#),
        ("xl/a.xml", &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
        ("xl/_rels/a.xml.rels", &links(&own)),
    ]));
    all.extend(
        related.iter().zip(&paths).map(|(part, path)| (format!("xl/{path}"), part.1.into())),
    );
    document("a.xlsx", zip(&all))
}

#[test]
fn a_row_of_measures_is_no_header() {
    let row = |name| format!(r#"<row><c t="str"><v>{name}</v></c><c s="1"><v>60</v></c></row>"#);
    let rows = ["Flour", "Sugar"].map(row).concat();
    assert_eq!(outline(&sheet_with(&rows, &[])), ["row: Flour | 60 kg", "row: Sugar | 60 kg"]);
    assert_eq!(outline_of("a.csv", "Plan,3 months\nBasic,12\n")[0], "header: Plan | 3 months");
}

#[test]
fn white_letters_are_hidden_only_on_white() {
    let rows = r#"<row><c s="4"><v>1</v></c><c s="5"><v>2</v></c></row>"#;
    assert_eq!(outline(&sheet_with(rows, &[])), ["row: [hidden] 1 | 2"]);
    assert_eq!(outline(&sheet_with(rows, &[("table", "<table/>")])), ["row: 1 | 2"]);
}

#[test]
fn a_formula_gives_its_link_even_if_shared_or_never_computed() {
    let rows = r#"<row><c><v>7</v></c><c><f t="shared" si="0">HYPERLINK(CONCATENATE("https://a.example/",$A1),"Case")</f></c></row>
        <row><c><v>8</v></c><c t="str"><f t="shared" si="0"/><v>Case</v></c></row>
        <row><c><v>9</v></c><c t="str"><f>HYPERLINK("https://a.example/"&amp;LOWER(A3),"Case")</f><v>Case</v></c></row>"#;
    assert_eq!(
        outline(&sheet_with(rows, &[])),
        [
            "row: 7 | Case <https://a.example/7>",
            "row: 8 | Case <https://a.example/8>",
            "row: 9 | Case"
        ]
    );
}

#[test]
fn a_tick_box_is_read_in_its_row() {
    let rows = r#"<row><c><v>1</v></c></row><row><c><v>2</v></c></row><row><c><v>3</v></c><c s="6" t="b"><v>1</v></c></row>"#;
    let shape = |kind, anchor, more| {
        format!(
            r#"<v:shape><v:textbox>Paid<br></v:textbox><x:ClientData ObjectType="{kind}"><x:Anchor>{anchor}</x:Anchor>{more}</x:ClientData></v:shape>"#
        )
    };
    let boxes = |state| {
        format!(
            "<xml>{}{}</xml>",
            shape("Checkbox", "1,0,0,0,2,0,1,-2", ""),
            shape("Checkbox", "1,0,0,17,2,0,2,1", state)
        )
    };
    let expected = ["row: 1 | ☐ Paid", "row: 2 | ☑ Paid", "row: 3 | ☑"];
    let copy = "<wsDr><mc:AlternateContent><mc:Choice><sp><txBody><p><t>Paid</t></p></txBody></sp></mc:Choice></mc:AlternateContent></wsDr>";
    let by_excel = [("vmlDrawing", &*boxes("<x:Checked>1</x:Checked>")), ("drawing", copy)];
    assert_eq!(outline(&sheet_with(rows, &by_excel)), expected);
    let (off, on) =
        (r#"<a objectType="CheckBox"/>"#, r#"<a objectType="CheckBox" checked="Checked"/>"#);
    assert_eq!(
        outline(&sheet_with(
            rows,
            &[("vmlDrawing", &boxes("")), ("ctrlProp", off), ("ctrlProp", on)]
        )),
        expected
    );
    let list = shape("Drop", "1,0,0,0,2,0,1,0", "<x:Sel>2</x:Sel>");
    assert_eq!(warnings(&sheet_with(rows, &[("vmlDrawing", &list)])), ["unread-part"]);

    let objects = [
        object(0x0b, 1, 0, b"\x12\0\x02\0\x01\0", "Paid"),
        object(0x0b, 2, 1, &[], "Sent"),
        object(6, 3, 5, &[], "In a box"),
    ];
    let old = compound("Workbook", &workbook(0x600, &[], &[(b"Sheet1", 0, objects.concat())]));
    assert_eq!(outline_of("a.xls", old)[..], ["header: ☑ Paid", "row: ☐ Sent", "In a box"]);
}

#[test]
fn threads_shapes_and_embedded_files_are_read() {
    let note = r#"<comments><author>tc={1}</author><comment ref="A1" authorId="0"><t>Your version of Excel…</t></comment></comments>"#;
    let thread =
        r#"<all><threadedComment ref="A1"><text>Is this net?</text></threadedComment></all>"#;
    let anchor = |row, shape| {
        format!(
            "<xdr:anchor><xdr:from><xdr:col>0</xdr:col><xdr:row>{row}</xdr:row></xdr:from>{shape}</xdr:anchor>"
        )
    };
    let drawing = format!(
        "<wsDr>{}{}</wsDr>",
        anchor(9, r#"<sp><nvSpPr><cNvPr hidden="1"/></nvSpPr><p><t>Draft</t></p></sp>"#),
        anchor(2, r#"<pic><nvPicPr><cNvPr descr="Map of the depot"/></nvPicPr></pic>"#)
    );
    let related = [
        ("comments", note),
        ("threadedComment", thread),
        ("drawing", &drawing),
        ("package", "Agreed prices"),
    ];
    assert_eq!(
        outline(&sheet_with("<row><c><v>1</v></c></row>", &related)),
        [
            "row: 1",
            "note: Comment: Is this net?",
            "Map of the depot",
            "[hidden] Draft",
            "## part3.xml",
            "Agreed prices"
        ]
    );
}

#[test]
fn a_file_within_an_old_workbook_is_read() {
    let mut file =
        cfb::CompoundFile::open(std::io::Cursor::new(compound("Workbook", &xls()))).unwrap();
    file.create_storage("MBD0001").unwrap();
    let mut stream = file.create_stream("MBD0001/Package").unwrap();
    std::io::Write::write_all(
        &mut stream,
        &zip(&samples::docx_with(&samples::paragraph("Agreed prices"))),
    )
    .unwrap();
    drop(stream);
    assert!(outline_of("a.xls", file.into_inner().into_inner()).contains(&"Agreed prices".into()));
}

#[test]
fn a_workbook_of_excel_95_is_read_in_its_code_page() {
    let globals = [
        record(0x42, &[&1251u16.to_le_bytes()]),
        record(0x41e, &[b"\xa4\0\x040.0%"]),
        record(0xe0, &[b"\0\0\xa4\0"]),
    ];
    let cells = [
        record(0x204, &[&[0; 6], b"\x02\0\xc4\xe0"]),
        record(0x203, &[b"\0\0\x01\0\0\0", &0.15f64.to_le_bytes()]),
    ];
    let stream = workbook(0x500, &globals.concat(), &[(b"\xcc\xe0\xe9", 0, cells.concat())]);
    assert_eq!(outline_of("a.xls", compound("Book", &stream)), ["# Май", "row: Да | 15.0%"]);
}

#[test]
fn a_locked_or_broken_workbook_is_an_error() {
    let locked = workbook(0x600, &record(0x2f, &[&[0; 6]]), &[]);
    assert_eq!(failure("a.xls", compound("Workbook", &locked)).code, "encrypted-file");
    let whole = xls();
    assert_eq!(
        failure("a.xls", compound("Workbook", &whole[..whole.len() - 9])).code,
        "damaged-file"
    );
}

fn chart(xml: &str) -> Vec<String> {
    let mut deck = samples::pptx();
    deck.iter_mut().find(|(path, _)| path == "ppt/chart.xml").unwrap().1 = xml.into();
    outline_of("a.pptx", zip(&deck)).split_off(3)
}

fn points(code: &str, values: &[&str]) -> String {
    let point = |(index, value)| format!(r#"<pt idx="{index}"><v>{value}</v></pt>"#);
    let all = values.iter().enumerate().filter(|(_, value)| !value.is_empty()).map(point);
    format!("<formatCode>{code}</formatCode>{}", all.collect::<String>())
}

#[test]
fn a_chart_shows_dates_and_values_in_their_formats() {
    let months = points("mmm yyyy", &["45658", "45689"]);
    let series = |categories: &str, values: &str| {
        format!("<ser><tx><v>Churn</v></tx><cat>{categories}</cat><val>{values}</val></ser>")
    };
    let stored = series(&months, &points("0.0%", &["0.12", "0.085"]));
    let expected = ["Lost", "header:  | January 2025 | February 2025", "row: Churn | 12.0% | 8.5%"];
    assert_eq!(chart(&format!("<c><title><t>Lost</t></title>{stored}</c>")), expected);

    let plain = series(&months, &points("Standard", &["0.12", "0.085"]));
    let axis = r#"<valAx><axId val="2"/><numFmt formatCode="0.0%" sourceLinked="0"/></valAx>"#;
    let by_axis = format!(
        r#"<plotArea><lineChart>{plain}<axId val="1"/><axId val="2"/></lineChart>{axis}</plotArea>"#
    );
    assert_eq!(chart(&by_axis), expected[1..]);

    let levels = format!(
        "<multiLvlStrCache><lvl>{}</lvl><lvl>{}</lvl></multiLvlStrCache>",
        points("", &["Q3", "Q4", "Q1"]),
        points("", &["2024", "", "2025"])
    );
    assert_eq!(
        chart(&series(&levels, &points("", &["1", "2", "3"])))[0],
        "header:  | 2024 Q3 | 2024 Q4 | 2025 Q1"
    );

    let days = series(&points("d/m", &["45658"; 13]), &points("0%", &["0.5"; 13]));
    assert_eq!(chart(&days)[..2], ["header:  | Churn", "row: 2025-01-01 | 50%"]);

    let waterfall = r#"<c><data id="0"><strDim type="cat"><lvl><pt idx="0">Rent</pt></lvl></strDim>
        <numDim type="val"><lvl formatCode="$0"><pt idx="0">-5</pt></lvl></numDim></data>
        <series><tx><v>Change</v></tx><dataId val="0"/></series></c>"#;
    assert_eq!(chart(waterfall), ["header:  | Rent", "row: Change | -$5"]);
}

#[test]
fn an_open_document_chart_has_the_formats_of_its_axes() {
    let mut text = samples::open_document(
        r#"<office:text><draw:frame><draw:object xlink:href="./Chart"/></draw:frame></office:text>"#,
    );
    let chart = r#"<root><date-style name="D"><month/><text> </text><year/></date-style>
        <percentage-style name="P"><number decimal-places="1"/><text>%</text></percentage-style>
        <style name="x" data-style-name="D"/><style name="y" data-style-name="P"/>
        <body><chart><chart><axis name="primary-x" style-name="x"/><axis name="primary-y" style-name="y"/><series/>
        <table-row><table-cell/><table-cell><p>Churn</p></table-cell></table-row>
        <table-row><table-cell value="45689"/><table-cell value="0.085"/></table-row></chart></chart></body></root>"#;
    text.extend(parts(&[("Chart/content.xml", chart)]));
    assert_eq!(outline_of("a.odt", zip(&text)), ["header:  | February 2025", "row: Churn | 8.5%"]);
}

#[test]
fn mutated_workbooks_never_panic() {
    let mutated = |original: &[u8], seed| {
        let (mut bytes, mut random) = (original.to_vec(), Random(seed));
        // Bytes that are only replaced leave the records apart, so that their fields are read.
        if seed % 2 == 0 {
            mutate(&mut bytes, &mut random);
        }
        for _ in 0..(seed % 2 * 3).min(bytes.len() as u64) {
            let at = random.below(bytes.len());
            bytes[at] = random.pick(&[0, 1, 9, 0x7f, 0xff]);
        }
        bytes
    };
    let in_part = |mut parts: Parts, seed: u64| {
        let part = (seed / 2) as usize % parts.len();
        parts[part].1 = mutated(&parts[part].1, seed);
        zip_with(&parts, CompressionMethod::Stored)
    };
    type Mutant<'a> = &'a dyn Fn(u64) -> Vec<u8>;
    let files: [(&str, Mutant); 5] = [
        ("a.xls", &|seed| compound("Workbook", &mutated(&xls(), seed))),
        ("a.xml", &|seed| mutated(EXCEL_XML.as_bytes(), seed)),
        ("a.xlsx", &|seed| in_part(xlsx(), seed)),
        ("a.xlsb", &|seed| in_part(xlsb(), seed)),
        ("a.ods", &|seed| in_part(ods(), seed)),
    ];
    for (path, file) in files {
        let read = (0..cases()).filter(|&seed| check(path, &file(seed), seed)).count() as u64;
        assert!(read > cases() / 10, "{path}: {read} were read, so the mutations test little");
    }
}
