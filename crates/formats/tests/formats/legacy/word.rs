use super::{word_file::*, *};
use citelet_document::Block;
use citelet_formats::{Content, read_with_pictures};

fn read(file: &File) -> Vec<String> {
    outline_of("a.doc", packed(&file.streams()))
}

fn read_body(body: &[Paragraph]) -> Vec<String> {
    read(&File::of(body))
}

#[test]
fn runs_read_as_they_look() {
    let symbol = [0x09, 0x6a, 1, 0, 0x6d, 0xf0];
    let body = [
        runs(&[("10", &[]), ("6", RAISED), (" of H", &[]), ("2", LOWERED), ("O", &[])]),
        runs(&[("In ", &[]), ("30", STRUCK), ("45 days", &[])]),
        runs(&[("50 ", &[]), ("m", IN_SYMBOL), ("g or 25 ", &[]), ("(", &symbol), ("g", &[])]),
        runs(&[("Seen.", &[]), ("Unseen.", WHITE)]),
        plain("One\x0btwo\x1ethree, hy\x1fphen"),
    ];
    assert_eq!(
        read_body(&body),
        [
            "10⁶ of H₂O",
            "In ~~30~~ 45 days",
            "50 μg or 25 μg",
            "Seen. [hidden] Unseen.",
            "One\ntwo-three, hyphen"
        ]
    );
}

#[test]
fn what_is_deleted_or_hidden_is_left_out() {
    let in_hidden_style = [0x30, 0x4a, HIDDEN_CHARACTERS as u8, 0];
    let opposite_of_style = [0x3c, 0x08, 0x81];
    let body = [
        runs(&[("Pay ", &[]), ("30", DELETED), ("45", &[]), (" (draft)", HIDDEN)])
            .marked("\r", DELETED),
        runs(&[(" euros.", &[]), (" Danube", &in_hidden_style)]),
        plain("Rhine").styled(ANSWER),
        runs(&[("Shown.", &opposite_of_style)]).styled(ANSWER),
        plain("Terms\t3").styled(CONTENTS),
    ];
    assert_eq!(read_body(&body), ["Pay 45 euros.", "Shown."]);
}

fn numbered() -> File {
    let level = |format: u8, label: &str| {
        [
            longs(&[1]),
            vec![format],
            vec![0; 23],
            shorts(&[label.chars().count() as u16]),
            wide(label),
        ]
        .concat()
    };
    let levels = [level(37, "第\0条"), level(4, "\0(\x01)"), level(23, "•").repeat(7)];
    let lists = [shorts(&[1]), longs(&[7]), vec![0; 24], levels.concat()].concat();
    // The second starts the same list anew, at nine.
    let overrides = longs(&[2, 7, 0, 0, 0, 7, 0, 0, 1, 0, 0, 9, 0x10]);
    let items = [(1, 0), (1, 1), (1, 1), (1, 2), (1, 0), (1, 1), (2, 0), (2, 0)];
    let mut body = Vec::from(items.map(|(list, level)| plain("x").listed(list, level)));
    body[0] = plain("Leave").styled(HEADING).listed(1, 0);
    File { tables: vec![(73, lists), (74, overrides)], ..File::of(&body) }
}

#[test]
fn lists_are_counted_in_their_own_numerals() {
    assert_eq!(
        read(&numbered()),
        [
            "# 第一条 Leave",
            "-- 一(a) x",
            "-- 一(b) x",
            "--- x",
            "- 第二条 x",
            "-- 二(a) x",
            "- 第九条 x",
            "- 第十条 x"
        ]
    );
}

fn tables() -> Vec<Paragraph> {
    const MERGED_DOWN: u16 = 0x60;
    const COVERED: u16 = 0x20;
    let mut deleted = row(1, &[("Faro", 1000, 0), ("1", 2000, 0), ("2", 3000, 0)]);
    deleted[3] = deleted[3].clone().marked("\x07", DELETED);
    [
        vec![plain("Staff by site").styled(CAPTION)],
        row(1, &[("Site", 1000, MERGED_DOWN), ("Staff", 3000, 0)]),
        row(1, &[("", 1000, COVERED), ("Role", 2000, 0), ("Count", 3000, 0)]),
        row(1, &[("Porto", 1000, MERGED_DOWN), ("Clerks", 2000, 0), ("4", 3000, 0)]),
        row(1, &[("", 1000, COVERED), ("Fitters", 2000, 0), ("9", 3000, 0)]),
        deleted,
        vec![plain("Between."), plain("Support").ending_cell(1)],
        row(2, &[("Outage", 500, 0), ("2 hours", 900, 0)]),
        row(2, &[("Question", 500, 0), ("3 days", 900, 0)]),
        vec![plain("").ending_cell(1), row_end(1, &[(1000, 0), (2000, 0)]), plain("")],
    ]
    .concat()
}

#[test]
fn tables_keep_merged_and_nested_cells_apart() {
    let read = document("a.doc", packed(&File::of(&tables()).streams()));
    assert_eq!(read.blocks[0].level, Block::CAPTION);
    assert_eq!(
        outline(&read)[1..],
        [
            "header: Site | Staff Role | Staff Count",
            "row: Porto | Clerks | 4",
            "row: Porto | Fitters | 9",
            "Between.",
            "row: Support | Outage: 2 hours; Question: 3 days",
        ]
    );
}

#[test]
fn a_marked_header_may_hold_numbers() {
    let mut header = row(1, &[("Size", 1000, 0), ("10", 2000, 0)]);
    header[2] = header[2].clone().with(&[0x04, 0x34, 1]);
    let body = [header, row(1, &[("Price", 1000, 0), ("7", 2000, 0)])].concat();
    assert_eq!(read_body(&body), ["header: Size | 10", "row: Price | 7"]);
}

fn with_fields() -> File {
    let text = |text: &str| [shorts(&[text.len() as u16]), wide(text)].concat();
    let field = |kind: u16, chosen: u16, default: u16| {
        let entries = [shorts(&[0xffff, 2, 0]), text("Economy"), text("Business")].concat();
        let own = [
            shorts(&[0xffff, 0xffff, kind | chosen << 2, 0, 0, 0, 0, default]),
            vec![0; 20],
            entries,
        ];
        let mut data = [longs(&[200]), shorts(&[68]), vec![0; 62], own.concat()].concat();
        data.resize(200, 0);
        data
    };
    let control = |name: &str, at, label| {
        runs(&[
            (&format!("\x13 {name} "), &[]),
            ("\x01", &located(at)),
            ("\x15", &[]),
            (label, &[]),
        ])
    };
    let body = [
        control("FORMCHECKBOX", 0, " Hotel"),
        control("FORMCHECKBOX", 200, " Car"),
        control("FORMDROPDOWN", 400, " cabin"),
        plain("\x13 HYPERLINK \"https://example.org/form\" \x14Open\x15 it"),
        plain("\x13 IF \x13 PAGE \x142\x15 = 2 \"Second\" \x14Second\x15 page"),
        plain("1\x13 EQ \\f(1,2)\x15 times \x13 EQ \\r(a\\,b)\x15"),
        plain("\x13EQ \\* jc2 \\* \"Font:MS Mincho\" \\o\\ad(\\s\\up 9(かんじ),漢字)\x15"),
        plain("A field that \x13never ends."),
    ];
    File { data: [field(1, 25, 1), field(1, 0, 1), field(2, 1, 0)].concat(), ..File::of(&body) }
}

#[test]
fn fields_give_what_they_show() {
    assert_eq!(
        read(&with_fields()),
        [
            "☑ Hotel",
            "☐ Car",
            "Business cabin",
            "Open <https://example.org/form> it",
            "Second page",
            "1 1/2 times √(a,b)",
            "漢字",
            "A field that never ends.",
        ]
    );
}

/// Adds a note, a comment, a header, a text box and a picture.
fn annotated(mut file: File) -> File {
    let picture = located(file.data.len());
    file.stories[0].push(runs(&[("It costs £250\x02.\x05\x08", &[]), ("\x01", &picture)]));
    let shape = record(0xf004, 0, &[shape_properties(&[], "The valve from above")]);
    let drawn = [shape, stored_picture()].concat();
    let size = shorts(&[5000, 5000, 1000, 1000]);
    let header =
        [longs(&[68 + drawn.len() as u32]), shorts(&[68, 0x64]), vec![0; 20], size, vec![0; 32]];
    file.data.extend([header.concat(), drawn].concat());
    file.stories[1] = vec![plain("\x02 With tax.")];
    file.stories[2] = vec![plain("Harbour Authority"), plain("Harbour Authority")];
    file.stories[4] = vec![plain("\x05Too much?")];
    file.stories[6] = vec![plain("Boxed.")];
    let mark = |sign, size| [longs(&[file.position(sign), u32::MAX]), vec![0; size]].concat();
    let shapes =
        [record(0xf004, 0, &[]), record(0xf004, 0, &[record(0xf00a, 202, &[longs(&[1026, 0])])])];
    let tables = [
        (2, mark('\x02', 2)),
        (3, longs(&[0, 12])),
        (4, mark('\x05', 30)),
        (5, longs(&[0, 11])),
        (11, longs(&[0, 0, 0, 0, 0, 0, 0, 18, 36])),
        (36, [shorts(&[5]), wide("Legal")].concat()),
        (40, [mark('\x08', 0), longs(&[1026]), vec![0; 22]].concat()),
        (
            50,
            [record(0xf000, 0, &[]), vec![0], record(0xf002, 0, &[record(0xf003, 0, &shapes)])]
                .concat(),
        ),
        (56, [longs(&[0, 7]), vec![0; 14], longs(&[1026, 0])].concat()),
    ];
    file.tables.extend(tables);
    file
}

#[test]
fn notes_boxes_and_pictures_follow_their_paragraph() {
    let bytes = packed(&annotated(File::default()).streams());
    let read = document("a.doc", &bytes);
    assert_eq!(
        outline(&read),
        [
            "It costs £250 [^1].",
            "Boxed.",
            "The valve from above",
            "note: [^1] With tax.",
            "note: Comment by Legal: Too much?",
            "note: Harbour Authority",
        ]
    );
    assert_eq!(warnings(&read), ["unread-pictures"]);
    let Ok(Content::Mail(whole)) = read_with_pictures("a.doc", &bytes) else {
        panic!("no picture")
    };
    assert_eq!(whole.unread[0].bytes, PNG);
}

fn embedding(program: &str, number: usize) -> Paragraph {
    let start = format!("See \x13 EMBED {program} ");
    runs(&[(&start, &[]), ("\x14", &located(number)), ("\x01\x15.", &[])])
}

#[test]
fn embedded_objects_are_read_or_named() {
    let objects = [
        ("Equation.3", objects::formula()),
        ("Equation.3", parts(&[("Equation Native", "?")])),
        ("Word.Document.8", File::of(&[plain("Inner.")]).streams()),
        ("Package", objects::package("prices.csv", b"part,price\nbolt,5")),
        ("Visio.Drawing.11", parts(&[("VisioDocument", "?")])),
    ];
    let body = objects.iter().enumerate().map(|(number, own)| embedding(own.0, number));
    let mut streams = File::of(&Vec::from_iter(body)).streams();
    for (number, (_, own)) in objects.into_iter().enumerate() {
        streams.extend(within(&format!("ObjectPool/_{number}"), own));
    }
    let read = document("a.doc", packed(&streams));
    assert_eq!(outline(&read)[..2], ["See (a+b)/2=√49+x².", "See [formula]."]);
    assert_eq!(
        outline(&read)[5..],
        ["## Word object 1", "Inner.", "## prices.csv", "header: part | price", "row: bolt | 5"]
    );
    assert_eq!(warnings(&read), ["unread-part", "unsupported-format"]);
    assert!(read.warnings[1].message.contains("Visio object 3"));
}

#[test]
fn a_quick_save_gives_only_the_live_text() {
    // The stored text ends with `é` and a mark in one byte each.
    let mut file = File::of(&[plain("old 30 Pay 6\u{0de9}")]);
    let piece = |place: u32, change| [vec![0; 2], longs(&[place]), shorts(&[change])].concat();
    let pieces = [
        piece(1024 + 14, 0),
        piece(1024 + 8, 1),
        piece(1024 + 22, 0x1d0),
        piece(1 << 30 | (2 * (1024 + 24)), 0),
    ];
    let table = [longs(&[0, 4, 6, 7, 9]), pieces.concat()].concat();
    let changes = [&[1, 3, 0], STRUCK, &[2]].concat();
    file.tables.push((33, [changes, longs(&[table.len() as u32]), table].concat()));
    let mut streams = file.streams();
    streams[0].1[76] = 9;
    assert_eq!(outline_of("a.doc", packed(&streams)), ["Pay ~~30~~ ⁶é"]);
}

#[test]
fn an_encrypted_file_says_so() {
    let mut streams = File::of(&[plain("Secret.")]).streams();
    streams[0].1[11] |= 1;
    assert_eq!(failure("a.doc", packed(&streams)).code, "encrypted-file");
}

#[test]
fn word_95_is_read_as_plain_text_with_a_warning() {
    let text = b"Gr\xfc\xdfe aus M\xfcnchen, \x13 DATE \x141995\x15\ra\x07b\x07\x07";
    let mut main =
        [shorts(&[0xa5dc, 104]), vec![0; 20], longs(&[768, 768 + text.len() as u32])].concat();
    main.resize(768, 0);
    let read = document("a.doc", compound("WordDocument", &[&main, &text[..]].concat()));
    assert_eq!(outline(&read), ["Grüße aus München, 1995", "a | b"]);
    assert_eq!(warnings(&read), ["unread-part"]);
}

#[test]
fn deep_nesting_and_endless_references_are_refused() {
    let code = |file: File| failure("a.doc", packed(&file.streams())).code;
    assert_eq!(code(File::of(&[plain("x").with(&[0x49, 0x66, 0, 0, 1, 0])])), "too-deep");
    assert_eq!(code(File::of(&[plain(&("\x13".repeat(300) + &"\x15".repeat(300)))])), "too-deep");
    let pictures = runs(&[(&"\x01".repeat(5000), &located(0))]);
    let data = [longs(&[100_000]), vec![0; 100_000]].concat();
    assert_eq!(code(File { data, ..File::of(&[pictures]) }), "damaged-file");
}

pub fn sample() -> Parts {
    let (mut file, lists) = (with_fields(), numbered());
    file.stories[0]
        .extend([tables(), lists.stories[0].clone(), vec![embedding("Equation.3", 1)]].concat());
    file.tables = lists.tables;
    [annotated(file).streams(), within("ObjectPool/_1", objects::formula())].concat()
}
