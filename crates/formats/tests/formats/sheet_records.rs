//! The workbook of `sheet_samples`, in the binary formats.

use crate::{sheet_samples, support::Parts};

fn shorts(all: &[u16]) -> Vec<u8> {
    all.iter().flat_map(|own| own.to_le_bytes()).collect()
}

fn longs(all: &[u32]) -> Vec<u8> {
    all.iter().flat_map(|own| own.to_le_bytes()).collect()
}

fn utf16(text: &str) -> Vec<u8> {
    shorts(&Vec::from_iter(text.encode_utf16()))
}

fn wide(text: &str) -> Vec<u8> {
    [longs(&[text.encode_utf16().count() as u32]), utf16(text)].concat()
}

const LABELS: [(u16, u16, u16, &str); 12] = [
    (0, 0, 0, "Site"),
    (0, 1, 0, "Load"),
    (0, 3, 0, "Key"),
    (0, 4, 0, "Note"),
    (1, 1, 0, "In"),
    (1, 2, 0, "Out"),
    (2, 0, 0, "Lisbon"),
    (2, 3, 0, "k1"),
    (2, 4, 0, "Open"),
    (3, 3, 0, "k2"),
    (4, 0, 0, "Old"),
    (4, 2, 3, "ü"),
];
const MERGES: [[u16; 4]; 4] = [[0, 1, 0, 0], [0, 0, 1, 2], [2, 3, 0, 0], [2, 3, 1, 1]];
/// Flags, script and name.
const FONTS: [(u16, u16, &str); 5] =
    [(0, 0, "Arial"), (8, 0, "Arial"), (0, 0, "Wingdings"), (0, 0, "Arial"), (0, 1, "Arial")];
/// Font and format.
const STYLES: [[u16; 2]; 4] = [[0, 0], [0, 164], [1, 0], [2, 0]];
/// The tokens that join two operands, and that call `HYPERLINK` with two.
const JOIN: [u8; 1] = [8];
const CALL: [u8; 4] = [0x42, 2, 0x67, 1];

pub fn record(kind: u16, fields: &[&[u8]]) -> Vec<u8> {
    [shorts(&[kind, fields.concat().len() as u16]), fields.concat()].concat()
}

/// A name, whether it is hidden, and records.
type Sheet = (&'static [u8], u8, Vec<u8>);

/// The stream of a workbook of Excel 97, or of the `version` before.
pub fn workbook(version: u16, globals: &[u8], sheets: &[Sheet]) -> Vec<u8> {
    let framed = |kind: u16, records: &[u8]| {
        [&record(0x809, &[&shorts(&[version, kind, 0, 0])]), records, &record(0xa, &[])].concat()
    };
    let bodies: Vec<_> = sheets.iter().map(|sheet| framed(0x10, &sheet.2)).collect();
    let head = |mut start: usize| {
        let entry = |((name, state, _), body): (&Sheet, &Vec<u8>)| {
            start += body.len();
            let flags = if version == 0x600 { &[0][..] } else { &[] };
            record(
                0x85,
                &[
                    &longs(&[(start - body.len()) as u32]),
                    &[*state, 0, name.len() as u8],
                    flags,
                    name,
                ],
            )
        };
        framed(
            5,
            &[globals.to_vec(), sheets.iter().zip(&bodies).flat_map(entry).collect()].concat(),
        )
    };
    [head(head(0).len()), bodies.concat()].concat()
}

/// An object with its text. `more` follows its common fields.
pub fn object(kind: u16, id: u16, row: u16, more: &[u8], text: &str) -> Vec<u8> {
    let anchor = shorts(&[0xf, 0xf004, 26, 0, 0, 0xf010, 18, 0, 0, 1, 0, row, 0, 2, 0, row + 1, 0]);
    let records = [
        record(0xec, &[&anchor]),
        record(0x5d, &[&shorts(&[0x15, 18, kind, id]), &[0; 14], more]),
        record(0x1b6, &[&[0; 10], &shorts(&[text.len() as u16, 0])]),
        record(0x3c, &[&[0], text.as_bytes()]),
    ];
    records.concat()
}

pub fn xls() -> Vec<u8> {
    let font = |(flags, script, name): (u16, u16, &str)| {
        record(
            0x31,
            &[
                &shorts(&[200, flags, 8, 400, script, 0, 0]),
                &[name.len() as u8, 0],
                name.as_bytes(),
            ],
        )
    };
    let globals = [
        FONTS.map(font).concat(),
        record(0x41e, &[&shorts(&[164, 6]), b"\x000 \"kg\""]),
        STYLES.map(|own| record(0xe0, &[&shorts(&own), &[0; 16]])).concat(),
        // The string runs on into the next record, where its characters are wide. The fifth font is 5.
        record(0xfc, &[&[0; 8], &shorts(&[3]), &[8], &shorts(&[1]), b"10"]),
        record(0x3c, &[&[1], &utf16("6"), &shorts(&[2, 5])]),
    ];
    let label = |(row, column, style, text): (u16, u16, u16, &str)| {
        record(
            0x204,
            &[&shorts(&[row, column, style, text.chars().count() as u16]), &[1], &utf16(text)],
        )
    };
    let tokens = [
        &b"\x17\x14\0https://example.org/\x44"[..],
        &shorts(&[3, 3]),
        &JOIN,
        b"\x17\x02\0Go",
        &CALL,
    ]
    .concat();
    let address = utf16("https://example.org/form\0");
    let sheet = [
        record(0x7d, &[&shorts(&[3, 3, 0, 0, 1])]),
        record(0x208, &[&shorts(&[4, 0, 0, 0, 0, 0, 0x20])]),
        LABELS.map(label).concat(),
        record(
            0xbd,
            &[
                &shorts(&[2, 1, 1]),
                &longs(&[60 << 2 | 2]),
                &shorts(&[2]),
                &longs(&[3000 << 2 | 3]),
                &shorts(&[2]),
            ],
        ),
        record(0x203, &[&shorts(&[3, 2, 0]), &5f64.to_le_bytes()]),
        record(
            0x06,
            &[&shorts(&[3, 4, 0, 0, 0, 0, 0xffff, 0, 0, 0, tokens.len() as u16]), &tokens],
        ),
        record(0x207, &[b"\x02\0\0Go"]),
        record(0xfd, &[&shorts(&[4, 1, 0, 0, 0])]),
        object(0x19, 7, 2, &[], "Ask first."),
        record(0x1c, &[&shorts(&[2, 0, 0, 7, 4]), b"\0Ames"]),
        record(0xe5, &[&shorts(&[4]), &shorts(MERGES.as_flattened())]),
        record(
            0x1b8,
            &[
                &shorts(&[2, 2, 4, 4]),
                &[0; 20],
                &longs(&[0x0b]),
                &[0xe0; 16],
                &longs(&[address.len() as u32]),
                &address,
                &wide("top\0"),
            ],
        ),
    ];
    let workings = record(0x27e, &[&[0; 6], &longs(&[2917 << 2 | 2])]);
    workbook(
        0x600,
        &globals.concat(),
        &[(b"Depots", 0, sheet.concat()), (b"Workings", 1, workings)],
    )
}

pub fn xlsb() -> Parts {
    let record = |kind: u16, fields: &[&[u8]]| {
        let kind =
            if kind < 0x80 { vec![kind as u8] } else { vec![kind as u8 | 0x80, (kind >> 7) as u8] };
        [kind, vec![fields.concat().len() as u8], fields.concat()].concat()
    };
    let font = |(flags, script, name): (u16, u16, &str)| {
        record(43, &[&shorts(&[200, flags, 400, script]), &[0; 13], &wide(name)])
    };
    let styles = [
        record(44, &[&shorts(&[164]), &wide("0 \"kg\"")]),
        FONTS.map(font).concat(),
        record(47, &[&shorts(&[0, 9, 1, 0])]),
        record(617, &[]),
        STYLES.map(|[font, format]| record(47, &[&shorts(&[0, format, font, 0])])).concat(),
    ];
    let text = |text: &str| [vec![0x17], shorts(&[text.len() as u16]), utf16(text)].concat();
    let tokens = [
        &text("https://example.org/")[..],
        &[0x44],
        &longs(&[3]),
        &shorts(&[3]),
        &JOIN,
        &text("Go"),
        &CALL,
    ]
    .concat();
    let label = |(row, column, style, text): (u16, u16, u16, &str)| {
        ((row, column), record(6, &[&longs(&[column.into(), style.into()]), &wide(text)]))
    };
    let mut cells = LABELS.map(label).to_vec();
    cells.extend([
        ((2, 1), record(2, &[&longs(&[1, 1, 60 << 2 | 2])])),
        ((2, 2), record(16, &[&longs(&[2]), &30f64.to_le_bytes()])),
        ((3, 2), record(5, &[&longs(&[2, 0]), &5f64.to_le_bytes()])),
        (
            (3, 4),
            record(
                8,
                &[&longs(&[4, 0]), &wide("Go"), &[0; 2], &longs(&[tokens.len() as u32]), &tokens],
            ),
        ),
        ((4, 1), record(7, &[&longs(&[1, 0, 0])])),
    ]);
    cells.sort();
    let row = |cells: &[((u16, u16), Vec<u8>)]| {
        let number = cells[0].0.0;
        let start = record(
            0,
            &[&longs(&[number.into(), 0]), &[0, 0, 0, if number == 4 { 0x10 } else { 0 }]],
        );
        start.into_iter().chain(cells.iter().flat_map(|cell| cell.1.clone())).collect::<Vec<_>>()
    };
    let sheet = [
        record(60, &[&longs(&[3, 3, 0, 0, 1])]),
        cells.chunk_by(|a, b| a.0.0 == b.0.0).flat_map(row).collect(),
        MERGES.map(|own| record(176, &[&longs(&own.map(u32::from))])).concat(),
        record(494, &[&longs(&[2, 2, 4, 4]), &wide("web"), &wide("top")]),
    ];
    let entry = |state, id, name| record(156, &[&longs(&[state, 0]), &wide(id), &wide(name)]);
    let comments = [
        record(632, &[&wide("Ames")]),
        record(635, &[&longs(&[0, 2, 2, 0, 0])]),
        record(637, &[&[0], &wide("Ask first.")]),
    ];
    let binary = [
        ("xl/workbook.bin", [entry(0, "r0", "Depots"), entry(2, "r1", "Workings")].concat()),
        ("xl/styles.bin", styles.concat()),
        ("xl/strings.bin", record(19, &[&[1], &wide("106"), &longs(&[1]), &shorts(&[2, 4])])),
        ("xl/a.bin", sheet.concat()),
        ("xl/comments.bin", comments.concat()),
        (
            "xl/b.bin",
            [record(0, &[&[0; 12]]), record(2, &[&longs(&[0, 0, 2917 << 2 | 2])])].concat(),
        ),
    ];
    let links = sheet_samples::xlsx().into_iter().filter(|(path, _)| path.ends_with(".rels"));
    let links = links.map(|(path, text)| {
        (
            path.replace(".xml", ".bin"),
            String::from_utf8(text).unwrap().replace(".xml", ".bin").into(),
        )
    });
    links.chain(binary.map(|(path, bytes)| (path.into(), bytes))).collect()
}
