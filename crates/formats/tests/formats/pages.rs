//! Layout from positioned text. Tests through pdf.js are in tests/node/pdf.test.js.

use crate::{mutation::cases, support::*};
use citelet_document::Document;
use citelet_formats::pdf::{Page, Pages, Properties, Rect, Run, Shape, ShapeKind};

pub fn run(text: &str, x: f32, y: f32) -> Run {
    Run {
        text: text.into(),
        x,
        y,
        length: 5.0 * text.chars().count() as f32,
        size: 10.0,
        ..Run::default()
    }
}

pub fn lines(x: f32, y: f32, texts: &[&str]) -> Vec<Run> {
    (0u8..).zip(texts).map(|(line, text)| run(text, x, y + 12.0 * f32::from(line))).collect()
}

pub fn page(runs: Vec<Run>) -> Page {
    Page { width: 600.0, height: 800.0, runs, ..Page::default() }
}

pub fn gathered(all: Vec<Page>) -> Pages {
    let mut pages = Pages::default();
    (1..).zip(all).for_each(|(number, page)| pages.set(number, page));
    pages
}

pub fn finished(pages: Pages) -> Document {
    pages.finish("pdf", "a.pdf", &Properties::default()).unwrap()
}

pub fn read_pages(all: Vec<Page>) -> Vec<String> {
    outline(&finished(gathered(all)))
}

pub fn read(all: Vec<Vec<Run>>) -> Vec<String> {
    read_pages(all.into_iter().map(page).collect())
}

pub fn rect([left, top, right, bottom]: [f32; 4]) -> Rect {
    Rect { left, top, right, bottom }
}

pub fn rule(edges: [f32; 4]) -> Shape {
    Shape { kind: ShapeKind::Line, rect: rect(edges) }
}

const LEFT: [&str; 4] = [
    "The tenant shall give notice of the",
    "end of this lease in writing and no",
    "later than sixty days before it and",
    "shall then hand over all of the keys",
];
const RIGHT: [&str; 4] = [
    "to the landlord or to an agent that",
    "the landlord has named for this and",
    "who shall sign a receipt for each of",
    "the keys on the same day.",
];

#[test]
fn columns_are_read_in_order_however_they_are_drawn() {
    let (left, right) = (lines(50.0, 300.0, &LEFT), lines(300.0, 300.0, &RIGHT));
    let across = left.iter().zip(&right).flat_map(|(a, b)| [a.clone(), b.clone()]).collect();
    for runs in [[left.clone(), right.clone()].concat(), [right, left].concat(), across] {
        assert_eq!(read(vec![runs]), [[LEFT, RIGHT].concat().join(" ")]);
    }
}

#[test]
fn rows_stay_together_however_they_are_drawn() {
    let columns = [
        lines(50.0, 300.0, &["Part", "Bolt", "Nut", "Pin"]),
        lines(150.0, 300.0, &["Count", "5", "60", "7"]),
        lines(250.0, 300.0, &["Shelf", "North", "", "East"]),
    ];
    let by_row =
        (0..4).flat_map(|row| columns.iter().map(move |column| column[row].clone())).collect();
    for runs in [by_row, columns.concat()] {
        assert_eq!(
            read(vec![runs]),
            [
                "header: Part | Count | Shelf",
                "row: Bolt | 5 | North",
                "row: Nut | 60",
                "row: Pin | 7 | East"
            ]
        );
    }
}

#[test]
fn a_wrapped_cell_stays_whole_and_an_empty_one_keeps_its_place() {
    let runs = [
        vec![run("Bolt", 50.0, 300.0)],
        lines(150.0, 300.0, &["holds the frame", "to the wall"]),
        vec![run("5", 300.0, 300.0)],
        vec![run("Nut", 50.0, 330.0), run("6", 300.0, 330.0)],
    ];
    assert_eq!(
        read(vec![runs.concat()]),
        ["row: Bolt | holds the frame to the wall | 5", "row: Nut |  | 6"]
    );
}

#[test]
fn a_cell_drawn_late_returns_to_its_row() {
    let row = |y| [150.0, 200.0, 250.0].map(|x| run("1", x, y)).to_vec();
    let runs = [
        vec![run("Bolt", 50.0, 300.0)],
        row(300.0),
        row(314.0),
        row(328.0),
        vec![run("Nut", 50.0, 314.0), run("Pin", 50.0, 328.0)],
    ];
    assert_eq!(
        read(vec![runs.concat()]),
        ["Bolt", "Nut", "Pin"].map(|name| format!("row: {name} | 1 | 1 | 1"))
    );
}

#[test]
fn a_hyphen_goes_unless_the_word_has_one() {
    let texts = [
        "A long-term plan needs an ex-",
        "planation of each and any long-",
        "term cost, and all of the pre-",
        "and post-war costs of the Anglo-",
        "Saxon kind.",
    ];
    assert_eq!(
        read(vec![lines(50.0, 300.0, &texts)]),
        [
            "A long-term plan needs an explanation of each and any long-term cost, and all of the pre- and post-war costs of the Anglo-Saxon kind."
        ]
    );
}

#[test]
fn a_word_broken_across_pages_is_whole() {
    let pages = vec![
        lines(50.0, 600.0, &["It ends with an agree-"]),
        lines(50.0, 200.0, &["ment of both parties."]),
    ];
    assert_eq!(read(pages), ["It ends with an agreement", "of both parties."]);
}

#[test]
fn what_only_looks_like_a_running_header_is_kept() {
    let page = |number: usize| {
        let body = lines(50.0, 300.0, &[LEFT[number]]);
        [
            vec![
                run(&format!("Invoice {}", 1001 + number), 50.0, 40.0),
                run(&format!("Page {} of 3", number + 1), 50.0, 770.0),
            ],
            body,
        ]
        .concat()
    };
    assert_eq!(
        read((0..3).map(page).collect()),
        ["Invoice 1001", LEFT[0], "Invoice 1002", LEFT[1], "Invoice 1003", LEFT[2]]
    );
    let only_line = || lines(50.0, 40.0, &["The same on each page"]);
    assert_eq!(read(vec![only_line(), only_line()]).len(), 2);
}

#[test]
fn totals_and_the_fields_of_records_are_no_furniture() {
    let sheet = |number: usize, foot: &str, y: f32| {
        let folio = run(&format!("Page {} of 3", number + 1), 280.0, 785.0);
        vec![run(LEFT[number], 50.0, 300.0), run(foot, 50.0, y), folio]
    };
    for (feet, y) in [
        (["Total 1,240", "Total 1,475", "Total 1,900"], 760.0),
        (["Carried forward 12", "Carried forward 13", "Carried forward 14"], 760.0),
        (["Boxes 12", "Boxes 30", "Boxes 41"], 760.0),
        (["Result: Passed", "Result: Passed", "Result: Failed"], 760.0),
        (["Fit for use", "Fit for use", "Fit for use"], 670.0),
    ] {
        let wanted: Vec<_> = (0..3).flat_map(|at| [LEFT[at], feet[at]]).collect();
        assert_eq!(read((0..3).map(|at| sheet(at, feet[at], y)).collect()), wanted);
    }
}

#[test]
fn a_page_number_right_under_short_text_is_dropped() {
    let sheet = |at: usize| {
        vec![
            run(LEFT[at], 50.0, 200.0),
            run(&(at + 7).to_string(), 300.0, 300.0 + 50.0 * at as f32),
        ]
    };
    assert_eq!(read((0..4).map(sheet).collect()), LEFT);
}

#[test]
fn watermarks_and_line_numbers_are_dropped() {
    let page = |line: &str| {
        let numbered = (1..=20u8).flat_map(|number| {
            let y = 200.0 + 20.0 * f32::from(number);
            [run(&number.to_string(), 20.0, y), run(line, 80.0, y)]
        });
        numbered.chain([Run { angle: -45.0, size: 60.0, ..run("DRAFT", 200.0, 500.0) }]).collect()
    };
    assert_eq!(
        read(vec![page(LEFT[1]), page(LEFT[2])]),
        [[LEFT[1]; 20].join(" "), [LEFT[2]; 20].join(" ")]
    );
}

#[test]
fn glyphs_are_mended() {
    let accent = vec![run("Gr¨", 50.0, 300.0), run("une Wiese", 60.0, 300.0)];
    let overprinted = vec![run("Bold", 50.0, 300.0), run("Bold", 50.3, 300.0)];
    let power = vec![
        run("10", 50.0, 300.0),
        Run { size: 7.0, ..run("3", 60.0, 296.0) },
        run("units", 70.0, 300.0),
    ];
    let ligatures =
        vec![run("a di#erent \"le bene\"ts \"us\" in C# o\u{e}ce tra\u{e}c", 50.0, 300.0)];
    assert_eq!(
        read(vec![accent, overprinted, power, ligatures]),
        [
            "Grüne Wiese",
            "Bold",
            "10³ units",
            "a different file benefits \"us\" in C# office traffic"
        ]
    );
}

#[test]
fn right_to_left_text_is_put_in_reading_order() {
    let drawn = |glyphs: &[&str], x| Run {
        glyphs: Some(glyphs.iter().map(|&glyph| glyph.into()).collect()),
        ..run(&glyphs.concat(), x, 300.0)
    };
    // From left to right: the last word, a number, and the first word with its lam-alef ligature.
    let runs = vec![
        drawn(&["م", "و", "ي"], 100.0),
        run("30", 119.0, 300.0),
        drawn(&["ل", "لا", "خ"], 133.0),
    ];
    assert_eq!(read(vec![runs]), ["خلال 30 يوم"]);
}

#[test]
fn a_page_of_meaningless_glyphs_is_reported() {
    let garbled = lines(50.0, 300.0, &["\u{e001}\u{e002}\u{3}".repeat(20).as_str()]);
    let document = finished(gathered(vec![page(lines(50.0, 300.0, &LEFT)), page(garbled)]));
    assert_eq!(
        (warnings(&document), document.warnings[0].page),
        (vec!["unreadable-text"], Some(2))
    );
}

#[test]
fn any_arrangement_of_words_is_read_without_loss_and_with_sound_boxes() {
    for seed in 0..cases() {
        let mut random = Random(seed);
        let count = 1 + random.below(60);
        let word = |index: usize| {
            let around = ["", "", "", "é ", "東京 ", "• ", "1. ", "The long line of many words "];
            let text = format!(
                "{}w{index}w{}",
                random.pick(&around),
                random.pick(&["", "", ".", " ab-", " 12"])
            );
            let placed = run(
                &text,
                random.pick(&[50.0, 60.0, 90.0, 200.0, 330.0]),
                200.0 + random.pick(&[4.0, 12.0]) * random.below(30) as f32,
            );
            Run {
                size: random.pick(&[10.0, 10.0, 10.0, 7.0, 18.0]),
                bold: random.below(6) == 0,
                angle: random.pick(&[0.0, 0.0, 0.0, 0.0, 90.0, 33.0]),
                ..placed
            }
        };
        let document = finished(gathered(vec![page((0..count).map(word).collect())]));
        let text = outline(&document).join(" ");
        for index in 0..count {
            assert_eq!(
                text.matches(&format!("w{index}w")).count(),
                1,
                "seed {seed}, word {index}: {text}"
            );
        }
        for block in &document.blocks {
            assert!(!block.boxes.is_empty(), "seed {seed}");
            for line in &block.boxes {
                assert!(
                    block.text.get(line.start as usize..line.end as usize).is_some(),
                    "seed {seed}"
                );
                assert!(
                    line.x >= 0.0
                        && line.x + line.width <= 1.001
                        && line.y >= 0.0
                        && line.y + line.height <= 1.001,
                    "seed {seed}"
                );
            }
        }
    }
}
