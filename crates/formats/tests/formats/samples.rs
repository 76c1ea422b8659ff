//! One small file of each kind, read exactly by one test and mutated by another.

use crate::support::{Parts, compound, parts};

pub fn links(all: &[(&str, &str)]) -> String {
    let link = |(index, (kind, target)): (usize, &(&str, &str))| {
        format!(
            r#"<Relationship Id="r{index}" Type="urn:relationships/{kind}" Target="{target}"/>"#
        )
    };
    format!(
        "<Relationships>{}</Relationships>",
        all.iter().enumerate().map(link).collect::<String>()
    )
}

pub fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

pub fn paragraph(text: &str) -> String {
    format!("<w:p>{}</w:p>", run(text))
}

pub fn docx_with(body: &str) -> Parts {
    let related = [
        ("styles", "styles.xml"),
        ("numbering", "numbering.xml"),
        ("footnotes", "notes.xml"),
        ("comments", "comments.xml"),
        ("aFChunk", "page.html"),
    ];
    parts(&[
        ("[Content_Types].xml", "<Types/>"),
        (
            "_rels/.rels",
            &links(&[("officeDocument", "/word/document.xml"), ("core-properties", "core.xml")]),
        ),
        (
            "core.xml",
            "<p><dc:title>Supply terms</dc:title><d:modified>2024-05-06T10:00:00Z</d:modified></p>",
        ),
        ("word/document.xml", &format!("<w:document><w:body>{body}</w:body></w:document>")),
        ("word/_rels/document.xml.rels", &links(&related)),
        ("word/page.html", "<html><h1>Imported</h1><p>From a web page.</p></html>"),
        (
            "word/styles.xml",
            r#"<w:styles><w:style w:styleId="berschrift1"><w:name w:val="heading 1"/><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style></w:styles>"#,
        ),
        (
            "word/numbering.xml",
            r#"<w:numbering><w:abstractNum w:abstractNumId="0">
            <w:lvl w:ilvl="0"><w:start w:val="4"/><w:lvlText w:val="%1."/></w:lvl>
            <w:lvl w:ilvl="1"><w:numFmt w:val="lowerRoman"/><w:lvlText w:val="%1(%2)"/></w:lvl>
            </w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>"#,
        ),
        (
            "word/notes.xml",
            &format!(
                r#"<w:footnotes><w:footnote w:id="7">{}</w:footnote></w:footnotes>"#,
                paragraph("Calendar days.")
            ),
        ),
        (
            "word/comments.xml",
            &format!(
                r#"<w:comments><w:comment w:id="7" w:author="Legal">{}</w:comment></w:comments>"#,
                paragraph("Agreed.")
            ),
        ),
    ])
}

pub fn docx() -> Parts {
    let clause =
        r#"<w:p><w:pPr><w:numPr><w:ilvl w:val="1"/><w:numId w:val="1"/></w:numPr></w:pPr>"#;
    let text_box = format!("<w:txbxContent>{}</w:txbxContent>", paragraph("In a box"));
    let cell = |properties: &str, text| {
        format!("<w:tc><w:tcPr>{properties}</w:tcPr>{}</w:tc>", paragraph(text))
    };
    docx_with(
        &[
            r#"<w:p><w:pPr><w:pStyle w:val="berschrift1"/></w:pPr>"#,
            &run("Notice"),
            "</w:p>",
            clause,
            &run("Give "),
            "<w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins>",
            &run("60"),
            "</w:ins>",
            &run(" days &amp; no less."),
            r#"<w:r><w:footnoteReference w:id="7"/><w:commentReference w:id="7"/></w:r></w:p>"#,
            clause,
            "<w:r><w:lastRenderedPageBreak/><w:instrText>REF x</w:instrText></w:r><w:moveFrom>",
            &run("Moved away"),
            "</w:moveFrom>",
            &run("In writing."),
            "<w:r><mc:AlternateContent><mc:Choice>",
            &text_box,
            "</mc:Choice><mc:Fallback>",
            &text_box,
            "</mc:Fallback></mc:AlternateContent></w:r></w:p>",
            "<w:tbl><w:tr>",
            &cell("", "Part"),
            &cell("", "Days"),
            "</w:tr><w:tr>",
            &cell(r#"<w:vMerge w:val="restart"/>"#, "Bolt"),
            &cell("", "5"),
            "</w:tr><w:tr><w:trPr><w:del/></w:trPr>",
            &cell("", "Nut"),
            &cell("", "6"),
            "</w:tr><w:tr>",
            &cell("<w:vMerge/>", ""),
            &cell("", "7"),
            "</w:tr></w:tbl>",
        ]
        .concat(),
    )
}

pub fn pptx() -> Parts {
    let shape = |role: &str, text: &str| {
        format!(
            r#"<p:sp><p:nvSpPr><p:ph type="{role}"/></p:nvSpPr><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"#
        )
    };
    let point = |index, value| format!(r#"<c:pt idx="{index}"><c:v>{value}</c:v></c:pt>"#);
    parts(&[
        ("_rels/.rels", &links(&[("officeDocument", "ppt/presentation.xml")])),
        (
            "ppt/presentation.xml",
            r#"<p:presentation><p:sldIdLst><p:sldId id="256" r:id="r1"/><p:sldId id="257" r:id="r0"/></p:sldIdLst></p:presentation>"#,
        ),
        (
            "ppt/_rels/presentation.xml.rels",
            &links(&[("slide", "slides/1.xml"), ("slide", "slides/2.xml")]),
        ),
        (
            "ppt/slides/2.xml",
            &format!(
                "<p:sld><p:grpSp>{}</p:grpSp>{}{}</p:sld>",
                shape("body", "Ship in May"),
                shape("title", "Plan"),
                shape("sldNum", "1")
            ),
        ),
        ("ppt/slides/_rels/2.xml.rels", &links(&[("notesSlide", "../notes.xml")])),
        ("ppt/notes.xml", &format!("<p:notes>{}</p:notes>", shape("body", "Mention the risk."))),
        (
            "ppt/slides/1.xml",
            r#"<p:sld><p:graphicFrame><c:chart r:id="r0"/></p:graphicFrame></p:sld>"#,
        ),
        ("ppt/slides/_rels/1.xml.rels", &links(&[("chart", "../chart.xml")])),
        (
            "ppt/chart.xml",
            &format!(
                "<c:c><c:ser><c:tx>{}</c:tx><c:cat>{}{}</c:cat><c:val>{}{}</c:val></c:ser></c:c>",
                point(0, "Sales"),
                point(0, "Q1"),
                point(1, "Q2"),
                point(0, "4.4000000000000004"),
                point(1, "5")
            ),
        ),
    ])
}

pub fn xlsx() -> Parts {
    parts(&[
        ("_rels/.rels", &links(&[("officeDocument", "xl/workbook.xml")])),
        (
            "xl/workbook.xml",
            r#"<workbook><sheets><sheet name="Sheet1" r:id="r0"/><sheet name="Empty" r:id="r4"/><sheet name="Far" r:id="r1"/></sheets></workbook>"#,
        ),
        (
            "xl/_rels/workbook.xml.rels",
            &links(&[
                ("worksheet", "a.xml"),
                ("worksheet", "b.xml"),
                ("sharedStrings", "strings.xml"),
                ("styles", "styles.xml"),
                ("worksheet", "c.xml"),
            ]),
        ),
        (
            "xl/strings.xml",
            "<sst><si><t>Due</t></si><si><r><t>Sha</t></r><r><t>re</t></r></si><si><t>東京</t><rPh><t>トウキョウ</t></rPh></si></sst>",
        ),
        (
            "xl/styles.xml",
            r#"<s><numFmts><numFmt numFmtId="164" formatCode="00000"/><numFmt numFmtId="165" formatCode="[$-407]d\.m\.yy\ h:mm"/><numFmt numFmtId="166" formatCode="0.00 &quot;days&quot;"/></numFmts>
            <cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="9"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/></cellXfs></s>"#,
        ),
        (
            "xl/a.xml",
            r#"<worksheet><sheetData>
            <row r="2"><c r="B2" t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="inlineStr"><is><t>Post_x000D_code</t></is></c></row>
            <row r="3"><c r="B3" s="1"><v>45352</v></c><c s="2"><v>0.15</v></c><c s="3"><v>1234</v></c></row>
            <row r="5"><c r="B5" s="4"><v>45352.604166666664</v></c><c r="D5"><f>0.1+0.2</f><v>0.30000000000000004</v></c></row>
            <row><c r="B6" s="5"><v>2.5</v></c><c t="b"><v>1</v></c><c><f>B6*2</f></c></row></sheetData></worksheet>"#,
        ),
        (
            "xl/b.xml",
            r#"<worksheet><sheetData><row r="1048576"><c r="XFD1048576" t="s"><v>2</v></c></row></sheetData></worksheet>"#,
        ),
        ("xl/c.xml", "<worksheet><sheetData/></worksheet>"),
    ])
}

/// A BIFF8 workbook with one text cell and one date.
pub fn xls() -> Vec<u8> {
    let record = |kind: u16, data: &[u8]| {
        [&kind.to_le_bytes()[..], &(data.len() as u16).to_le_bytes(), data].concat()
    };
    let begin = |kind: u8| record(0x809, &[0, 6, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let date_style = record(0xe0, &[&[0, 0, 14, 0][..], &[0; 16]].concat());
    let globals = |sheet_at: u32| {
        let sheet = record(0x85, &[&sheet_at.to_le_bytes()[..], b"\0\0\x05\0Dates"].concat());
        [begin(5), date_style.clone(), sheet, record(0xa, &[])].concat()
    };
    let label = record(0x204, b"\x01\0\0\0\0\0\x03\0\0Due");
    let number = record(0x203, &[&[1, 0, 1, 0, 0, 0][..], &45352f64.to_le_bytes()].concat());
    compound(
        "Workbook",
        &[globals(globals(0).len() as u32), begin(0x10), label, number, record(0xa, &[])].concat(),
    )
}

pub fn open_document(body: &str) -> Parts {
    let styles = r#"<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="a" style:num-suffix=")"/></text:list-style>"#;
    parts(&[
        ("mimetype", "application/vnd.oasis.opendocument"),
        (
            "content.xml",
            &format!(
                "<office:document-content>{styles}<office:body>{body}</office:body></office:document-content>"
            ),
        ),
    ])
}

pub fn odt() -> Parts {
    open_document(
        r#"<office:text><text:tracked-changes><text:deletion><text:p>Gone</text:p></text:deletion></text:tracked-changes>
        <text:h text:outline-level="2">Notice</text:h>
        <text:p>Sixty<text:s/><text:span>days</text:span><text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Calendar days.</text:p></text:note-body></text:note><draw:frame><draw:text-box><text:p>In a box</text:p></draw:text-box></draw:frame></text:p>
        <text:soft-page-break/><text:list text:style-name="L"><text:list-item><text:p>One</text:p></text:list-item><text:list-item><text:p>Two</text:p></text:list-item></text:list></office:text>"#,
    )
}

pub fn ods() -> Parts {
    open_document(
        r#"<office:spreadsheet><table:table table:name="Plan"><table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>
        <table:table-row><table:table-cell office:date-value="2024-03-01"><text:p>01.03.24</text:p></table:table-cell><table:table-cell table:number-columns-repeated="2"><text:p>7</text:p></table:table-cell><table:table-cell table:number-columns-repeated="16000"/></table:table-row>
        <table:table-row table:number-rows-repeated="1048000"><table:table-cell table:number-columns-repeated="16384"/></table:table-row></table:table></office:spreadsheet>"#,
    )
}

pub fn odp() -> Parts {
    let frame = |class, text| {
        format!(
            r#"<draw:frame presentation:class="{class}"><draw:text-box><text:p>{text}</text:p></draw:text-box></draw:frame>"#
        )
    };
    let slide =
        [frame("outline", "Ship in May"), frame("title", "Plan"), frame("page-number", "2")]
            .concat();
    let notes = frame("notes", "Mention the risk.");
    open_document(&format!(
        "<office:presentation><draw:page/><draw:page>{slide}<presentation:notes>{notes}</presentation:notes></draw:page></office:presentation>"
    ))
}

pub fn epub() -> Parts {
    parts(&[
        (
            "META-INF/container.xml",
            r#"<container><rootfile full-path="book/content.opf"/></container>"#,
        ),
        (
            "book/content.opf",
            r#"<package><dc:title>Tides</dc:title><dc:language>en</dc:language>
            <item id="b" href="two.xhtml"/><item id="a" href="part%20one.xhtml"/><item id="n" href="nav.xhtml" properties="nav"/>
            <itemref idref="n"/><itemref idref="a"/><itemref idref="b"/></package>"#,
        ),
        (
            "book/nav.xhtml",
            r#"<html><nav><a href="part%20one.xhtml">1. Ebb</a><a href="two.xhtml">2. Flood</a></nav></html>"#,
        ),
        (
            "book/part one.xhtml",
            r#"<html><head><title/></head><body><h1 id="e">Ebb</h1><p>It&nbsp;falls.</p><aside epub:type="footnote">Twice a day.</aside></body></html>"#,
        ),
        ("book/two.xhtml", "<html><body><p>It rises,<br>unclosed."),
    ])
}

pub const RTF: &str = r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial;}{\f2\fcharset128 Mincho;}}
{\stylesheet{\s1 heading 1;}}{\info{\title Terms}{\author Nobody}}{\*\generator Editor}{\header Page}
\pard\s1 Notice\par
\pard Caf\'e9 {\f1 \'e4\'e0} {\f2 \'93\'fa\'96\'7b} \u8364? \u-10179?\u-8704?{\deleted  gone}{\footnote Calendar days.}{\pict\bin2 }}}\par
{\listtext 1.\tab}First {\field{\*\fldinst HYPERLINK x}{\fldrslt link}}\par
\trowd\pard\intbl Part\cell Days\cell\row\intbl Bolt\cell 5\cell\row\pard End\par}";

pub const MAIL: &str = "From: =?UTF-8?Q?B=C3=BCro?= <office@example.com>\r
To: sales@example.com\r
Date: Fri, 1 Mar 2024 09:30:00 +0100\r
Subject: =?ISO-8859-1?Q?K=FCndigung?=\r
Content-Type: multipart/mixed; boundary=b\r
\r
--b\r
Content-Type: text/plain; charset=iso-8859-1\r
Content-Transfer-Encoding: quoted-printable\r
\r
Gr=FC=DFe, see the fi=\r
les.\r
--b\r
Content-Type: text/csv\r
Content-Disposition: attachment; filename=parts.csv\r
\r
part,days\r
bolt,5\r
--b\r
Content-Type: application/pdf; name=terms.pdf\r
Content-Transfer-Encoding: base64\r
\r
JVBERi0xLjQK\r
--b\r
Content-Type: application/octet-stream; name=tool.bin\r
Content-Transfer-Encoding: base64\r
\r
AAECAwQFBgcIAAECAwQFBgcI\r
--b--\r
";

pub const HTML: &str = r##"<!doctype html><html lang="en-GB"><title>Terms – Shop</title><style>p{}</style>
<header><a href="/">Shop</a></header><nav>Menu</nav><div class="cookie-banner">We use cookies.</div>
<div class="sidebar"><a href="/a">Other</a><a href="/b">Pages</a></div>
<h1>Terms</h1><p>Give <b>six</b>ty&nbsp;days,<br>in writing.<script>track()</script><span hidden>Secret</span>
<section id="cookies"><h2>Cookies<a href="#cookies">¶</a></h2><ol start="3"><li><p>Third<ul><li>Inner</ul></ol></section>
<h2 id="parts">Parts</h2><table><tr><th>Part<th>Size<tr><td rowspan=2>Bolt<td>M4<tr><td>M5 | M6</table>
<pre>if x:
    y()</pre><footer>All rights reserved.</footer>"##;

pub const MARKDOWN: &str = "---\ntitle: \"Guide\"\ndate: 2024-03-01\n---\n# Set *up*\n\nA `Vec<T>` holds <name>\nand [links](x).[^n]\n\n\
1. One\n   - Inner\n\n| Part | Days |\n|---|---|\n| Bolt | 5 |\n\n```sh\nmake  all\n```\n\n<div>Raw <b>HTML</b></div>\n\n[^n]: A note.\n";

pub const CSV: &str =
    "name,city,amount\nMüller,\"Zürich, CH\",12.50\nGarcía,Málaga,80\nMartin,,7\n";

pub const JSON: &str = "[\n {\"name\": \"Caf\\u00e9\", \"tags\": [\"a\", \"b\"], \"at\": {\"floor\": 1.50}, \"none\": null},\n // next\n {\"name\": \"Bar\",\n  \"open\": true,}\n]\n";

pub const SUBTITLES: &str = "1\n00:00:06,500 --> 00:00:09,000\n<i>It was</i> a long\n\n2\n00:00:09,000 --> 00:00:11,000\nwinter.\n";
