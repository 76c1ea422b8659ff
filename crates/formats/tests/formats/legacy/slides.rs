use super::{slides_file::*, *};
use flate2::{Compression, write::ZlibEncoder};

fn read(file: &File) -> Vec<String> {
    outline_of("a.ppt", packed(&file.streams()))
}

#[test]
fn shapes_are_read_from_the_top_after_the_title() {
    let footer = record(0xf011, 0, &[record(3011, 0, &[longs(&[0, 9])])]);
    let shapes = [
        label(2000, OTHER, "Then leave."),
        label(1000, BODY, "Stop\rClose\x0bit"),
        shape(4000, &[footer, text_box(&[text(OTHER, "Company name")])]),
        label(-900, OTHER, "Parked."),
        label(3000, TITLE, "Alarm"),
    ];
    assert_eq!(
        read(&File::of(&shapes)),
        ["# Alarm", "[hidden] Parked.", "- Stop", "- Close\nit", "Then leave."]
    );
}

fn edited() -> File {
    let from_outline = |index| shape(100, &[text_box(&[record(3998, 0, &[longs(&[index])])])]);
    let hidden = record(1017, 0, &[longs(&[0, 0]), shorts(&[0, 4])]);
    let comment =
        extension("___PPT10", &[record(12000, 0, &[string(0, "Sales"), string(1, "Sure?")])]);
    File {
        stored: vec![
            slide(0, &[drawing(&[label(100, OTHER, "Madrid")]), hidden]),
            slide(0, &[drawing(&[label(100, OTHER, "Old price")])]),
            record(1008, 0, &[drawing(&[label(100, NOTES, "Speak up.")])]),
            slide(0, &[drawing(&[label(100, OTHER, "Removed")])]),
        ],
        slides: vec![
            (4, [text(TITLE, "Prices"), text(BODY, "New price")].concat()),
            (3, Vec::new()),
        ],
        notes: vec![5],
        edits: vec![(4, slide(5, &[drawing(&[from_outline(1), from_outline(0)]), comment]))],
        ..File::default()
    }
}

#[test]
fn only_the_live_slides_are_read_in_their_order() {
    let read = document("a.ppt", packed(&edited().streams()));
    assert_eq!(
        outline(&read),
        [
            "# Prices",
            "- New price",
            "note: Speak up.",
            "note: Comment by Sales: Sure?",
            "[hidden] Madrid"
        ]
    );
    assert_eq!((read.blocks[4].place.slide, read.slide_count), (Some(2), Some(2)));
}

#[test]
fn a_missing_slide_is_named() {
    let mut file = edited();
    file.slides.push((99, Vec::new()));
    let read = document("a.ppt", packed(&file.streams()));
    assert_eq!(read.warnings[0].message, "Slide 3 is missing or damaged.");
}

fn styled() -> Vec<u8> {
    let plain = |count| longs(&[count, 0]);
    let with = |mask, value| [longs(&[1, mask]), shorts(&[value])].concat();
    let runs = [plain(2), with(0x8_0000, 30), plain(4), with(0x1_0000, 1), plain(7)];
    let styles = record(4001, 0, &[longs(&[15]), shorts(&[0]), longs(&[0]), runs.concat()]);
    let link = [
        record(4082, 0, &[record(4083, 0, &[longs(&[0, 7])])]),
        record(4063, 0, &[longs(&[10, 14])]),
    ];
    shape(100, &[text_box(&[text(OTHER, "106 50 mg Open"), styles, link.concat()])])
}

fn link() -> Vec<u8> {
    record(4055, 0, &[record(4051, 0, &[longs(&[7])]), string(1, "https://example.org/dose")])
}

#[test]
fn runs_read_as_they_look() {
    let file = File { shared: vec![record(1033, 0, &[link()])], ..File::of(&[styled()]) };
    assert_eq!(read(&file), ["10⁶ 50 μg Open <https://example.org/dose>"]);
}

fn numbered() -> Vec<u8> {
    let level = |count, level| [longs(&[count]), shorts(&[level]), longs(&[0])].concat();
    let scheme = |count, index: u16| [longs(&[count, 0x400]), shorts(&[index << 10])].concat();
    let styles = [level(2, 0), level(4, 1), level(2, 0), scheme(2, 0), scheme(4, 1), scheme(2, 2)];
    let numbers =
        |scheme, start| [longs(&[3 << 24]), shorts(&[1, scheme, start]), longs(&[0, 0])].concat();
    let schemes = record(4012, 0, &[numbers(3, 2), numbers(9, 1), numbers(3, 2)]);
    let data = record(0xf011, 0, &[extension("___PPT9", &[schemes])]);
    shape(600, &[data, text_box(&[text(BODY, "W\rX\rY\rZ"), record(4001, 0, &styles)])])
}

#[test]
fn numbered_lists_are_counted() {
    assert_eq!(read(&File::of(&[numbered()])), ["- 2. W", "-- a) X", "-- b) Y", "- 3. Z"]);
}

fn staff() -> Vec<u8> {
    table(&[
        ("Fitters", [1, 2, 2, 3]),
        ("Clerks", [1, 1, 2, 2]),
        ("Porto", [0, 1, 1, 3]),
        ("", [0, 1, 2, 1]),
        ("Role", [1, 0, 2, 1]),
        ("Site", [0, 0, 1, 1]),
    ])
}

#[test]
fn a_table_is_put_together_from_its_rectangles() {
    assert_eq!(
        read(&File::of(&[staff()])),
        ["header: Site | Role", "row: Porto | Clerks", "row: Porto | Fitters"]
    );
}

fn with_object(mut file: File, program: &str, object: &[u8], size: usize) -> File {
    let mut compressed = ZlibEncoder::new(longs(&[size as u32]), Compression::fast());
    compressed.write_all(object).unwrap();
    let number = file.stored.len() as u32 + 3;
    let own =
        record(4044, 0, &[record(4035, 0, &[longs(&[1, 0, 8, 0, number])]), string(2, program)]);
    let frame = shape(100, &[record(0xf011, 0, &[record(3009, 0, &[longs(&[8])])])]);
    let picture = shape(900, &[shape_properties(&[(0x4104, 1)], "The valve from above")]);
    file.stored.extend([
        record(4113, 1, &[compressed.finish().unwrap()]),
        slide(0, &[drawing(&[frame, picture])]),
    ]);
    file.slides.push((number + 1, Vec::new()));
    File { shared: vec![record(1033, 0, &[link(), own])], ..file }
}

#[test]
fn objects_and_alternative_text_are_read() {
    let read_with = |program, object: Parts| {
        let object = packed(&object);
        read(&with_object(File::default(), program, &object, object.len()))
    };
    let notes = objects::package("notes.txt", b"Inner.");
    assert_eq!(read_with("Package", notes), ["The valve from above", "## notes.txt", "Inner."]);
    assert_eq!(read_with("Equation.3", objects::formula())[0], "(a+b)/2=√49+x²");
    assert_eq!(read_with("MSGraph.Chart.8", objects::chart())[2], "row: Churn | 8.5% | 12%");
}

#[test]
fn what_is_too_large_or_too_deep_is_refused() {
    let code = |file: File| failure("a.ppt", packed(&file.streams())).code;
    assert_eq!(code(with_object(File::default(), "Package", b"x", 600 << 20)), "too-large");
    let grouped = |inner, _| record(0xf003, 0, &[record(0xf004, 0, &[]), inner]);
    assert_eq!(code(File::of(&[(0..300).fold(label(0, OTHER, "x"), grouped)])), "too-deep");
}

#[test]
fn an_encrypted_file_says_so() {
    let mut streams = edited().streams();
    streams[1].1[12..16].copy_from_slice(&longs(&[0xf3d1_c4df]));
    assert_eq!(failure("a.ppt", packed(&streams)).code, "encrypted-file");
}

pub fn sample() -> Parts {
    let (mut file, object) = (edited(), packed(&objects::formula()));
    file.edits.push((3, slide(0, &[drawing(&[styled(), numbered(), staff()])])));
    with_object(file, "Equation.3", &object, object.len()).streams()
}
