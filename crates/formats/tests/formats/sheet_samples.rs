//! One workbook in each format that is XML. All show the same.

use crate::{
    samples::links,
    support::{Parts, parts},
};

pub fn xlsx() -> Parts {
    let text = |cell: &str, style: u8, text: &str| {
        format!(r#"<c r="{cell}" s="{style}" t="inlineStr"><is><t>{text}</t></is></c>"#)
    };
    let rows = [
        [text("A1", 0, "Site"), text("B1", 0, "Load"), text("D1", 0, "Key"), text("E1", 0, "Note")]
            .concat(),
        [text("B2", 0, "In"), text("C2", 0, "Out")].concat(),
        text("A3", 0, "Lisbon")
            + r#"<c s="1"><v>60</v></c><c s="2"><v>30</v></c>"#
            + &text("D3", 0, "k1")
            + &text("E3", 0, "Open"),
        r#"<c r="C4"><v>5</v></c>"#.to_owned()
            + &text("D4", 0, "k2")
            + r#"<c t="str"><f>HYPERLINK("https://example.org/"&amp;D4,"Go")</f><v>Go</v></c>"#,
        text("A5", 0, "Old") + r#"<c t="s"><v>0</v></c>"# + &text("C5", 3, "ü"),
    ];
    let row = |(index, cells): (usize, &String)| {
        format!(r#"<row r="{}" hidden="{}">{cells}</row>"#, index + 1, u8::from(index == 4))
    };
    let merges = ["A1:A2", "B1:C1", "A3:A4", "B3:B4"]
        .map(|own| format!(r#"<mergeCell ref="{own}"/>"#))
        .concat();
    let sheet = format!(
        r#"<worksheet><cols><col min="4" max="4" hidden="1"/></cols><sheetData>{}</sheetData>
        <mergeCells>{merges}</mergeCells><hyperlinks><hyperlink ref="E3" r:id="web" location="top"/></hyperlinks></worksheet>"#,
        rows.iter().enumerate().map(row).collect::<String>()
    );
    let web = r#"<Relationship Id="web" Type="hyperlink" Target="https://example.org/form" TargetMode="External"/></"#;
    let related = [
        ("worksheet", "a.xml"),
        ("worksheet", "b.xml"),
        ("sharedStrings", "strings.xml"),
        ("styles", "styles.xml"),
    ];
    parts(&[
        ("_rels/.rels", &links(&[("officeDocument", "xl/workbook.xml")])),
        (
            "xl/workbook.xml",
            r#"<workbook><sheet name="Depots" r:id="r0"/><sheet name="Workings" state="veryHidden" r:id="r1"/></workbook>"#,
        ),
        ("xl/_rels/workbook.xml.rels", &links(&related)),
        (
            "xl/strings.xml",
            r#"<sst><si><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>6</t></r></si></sst>"#,
        ),
        (
            "xl/styles.xml",
            r#"<s><numFmts><numFmt numFmtId="164" formatCode="0 &quot;kg&quot;"/></numFmts>
            <fonts><font/><font><strike/></font><font><name val="Wingdings"/></font><font><color theme="0"/></font></fonts>
            <cellXfs><xf/><xf numFmtId="164"/><xf fontId="1"/><xf fontId="2"/><xf fontId="3"/><xf fontId="3" fillId="2"/>
            <xf><extLst><xfpb:xfComplement/></extLst></xf></cellXfs></s>"#,
        ),
        ("xl/a.xml", &sheet),
        ("xl/_rels/a.xml.rels", &links(&[("comments", "comments.xml")]).replace("</", web)),
        (
            "xl/comments.xml",
            r#"<comments><author>Ames</author><comment ref="A3" authorId="0"><text><t>Ames: Ask first.</t></text></comment></comments>"#,
        ),
        ("xl/b.xml", "<worksheet><sheetData><row><c><v>2917</v></c></row></sheetData></worksheet>"),
    ])
}

pub fn ods() -> Parts {
    let cell = |attributes: &str, text: &str| {
        format!("<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>")
    };
    let (down, covered) =
        (r#"table:number-rows-spanned="2""#, "<table:covered-table-cell/>".to_owned());
    let note = "<office:annotation><dc:creator>Ames</dc:creator><text:p>Ask first.</text:p></office:annotation><text:p>";
    let formula = r#"table:formula="of:=HYPERLINK(&quot;https://example.org/&quot;&amp;[.D4];&quot;Go&quot;)""#;
    let rows = [
        vec![
            cell(down, "Site"),
            cell(r#"table:number-columns-spanned="2""#, "Load"),
            covered.clone(),
            cell("", "Key"),
            cell("", "Note"),
        ],
        vec![covered.clone(), cell("", "In"), cell("", "Out")],
        vec![
            cell(down, "Lisbon").replace("<text:p>", note),
            cell(&format!(r#"{down} office:value="60""#), "60 kg"),
            cell(r#"table:style-name="struck" office:value="30""#, "30"),
            cell("", "k1"),
            cell("", r#"<text:a xlink:href="https://example.org/form#top">Open</text:a>"#),
        ],
        vec![
            covered.clone(),
            covered,
            cell(r#"table:style-name="plain""#, "5"),
            cell("", "k2"),
            cell(formula, "Go"),
        ],
        vec![
            cell("", "Old"),
            cell("", r#"10<text:span text:style-name="up">6</text:span>"#),
            cell("", "ü"),
        ],
    ];
    let row = |(index, cells): (usize, &Vec<String>)| {
        let state = if index == 4 { "filter" } else { "visible" };
        let cells = if index == 1 {
            cells.concat().replace("cell >", r#"cell table:style-name="plain">"#)
        } else {
            cells.concat()
        };
        format!(r#"<table:table-row table:visibility="{state}">{cells}</table:table-row>"#)
    };
    let content = format!(
        r#"<office:document-content><style:style style:name="struck"><style:text-properties style:text-line-through-type="single"/></style:style>
        <style:style style:name="up"><style:text-properties style:text-position="super 58%"/></style:style>
        <style:style style:name="signs"><style:text-properties style:font-name="Wingdings"/></style:style>
        <style:style style:name="away"><style:table-properties table:display="false"/></style:style>
        <office:body><office:spreadsheet><table:table table:name="Depots"><table:table-column table:number-columns-repeated="2"/>
        <table:table-column table:default-cell-style-name="signs"/><table:table-column table:visibility="collapse"/>{}</table:table>
        <table:table table:name="Workings" table:style-name="away"><table:table-row>{}</table:table-row></table:table>
        </office:spreadsheet></office:body></office:document-content>"#,
        rows.iter().enumerate().map(row).collect::<String>(),
        cell("", "2917")
    );
    parts(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("content.xml", &content),
    ])
}

pub const EXCEL_XML: &str = r#"<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">
<Styles><Style ss:ID="kg"><NumberFormat ss:Format="0 &quot;kg&quot;"/></Style><Style ss:ID="struck"><Font ss:StrikeThrough="1"/></Style>
<Style ss:ID="signs"><Font ss:FontName="Wingdings"/></Style></Styles>
<Worksheet ss:Name="Depots"><Table><Column ss:Index="4" ss:Hidden="1"/>
<Row><Cell ss:MergeDown="1"><Data>Site</Data></Cell><Cell ss:MergeAcross="1"><Data>Load</Data></Cell><Cell><Data>Key</Data></Cell><Cell><Data>Note</Data></Cell></Row>
<Row><Cell ss:Index="2"><Data>In</Data></Cell><Cell><Data>Out</Data></Cell></Row>
<Row><Cell ss:MergeDown="1"><Data>Lisbon</Data><Comment ss:Author="Ames"><ss:Data>Ask first.</ss:Data></Comment></Cell>
<Cell ss:MergeDown="1" ss:StyleID="kg"><Data ss:Type="Number">60</Data></Cell><Cell ss:StyleID="struck"><Data ss:Type="Number">30</Data></Cell>
<Cell><Data>k1</Data></Cell><Cell ss:HRef="https://example.org/form#top"><Data>Open</Data></Cell></Row>
<Row><Cell ss:Index="3"><Data ss:Type="Number">5</Data></Cell><Cell><Data>k2</Data></Cell>
<Cell ss:Formula="=HYPERLINK(&quot;https://example.org/&quot;&amp;RC[-1],&quot;Go&quot;)"><Data>Go</Data></Cell></Row>
<Row ss:Hidden="1"><Cell><Data>Old</Data></Cell><Cell><ss:Data>10<Sup>6</Sup></ss:Data></Cell><Cell ss:StyleID="signs"><Data>ü</Data></Cell></Row>
</Table></Worksheet>
<Worksheet ss:Name="Workings"><Table><Row><Cell><Data ss:Type="Number">2917</Data></Cell></Row></Table>
<WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet></Workbook>"#;
