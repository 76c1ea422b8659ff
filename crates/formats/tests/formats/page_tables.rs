//! Tables on pages, with and without ruled lines.

use crate::{mutation::cases, pages::*, support::*};
use citelet_document::{BlockKind, TextBox};
use citelet_formats::pdf::{Page, Run, Shape};

/// Each cell is given with its left edge.
fn row(y: f32, cells: &[(&str, f32)]) -> Vec<Run> {
    cells.iter().map(|&(text, x)| run(text, x, y)).collect()
}

/// A label, and amounts that end at 300, 400 and so on.
fn amounts(y: f32, label: &str, cells: &[&str]) -> Vec<Run> {
    let cell = |(column, text): (u8, &&str)| {
        run(text, 100.0 * f32::from(column) - 5.0 * text.chars().count() as f32, y)
    };
    [run(label, 50.0, y)].into_iter().chain((3..).zip(cells).map(cell)).collect()
}

fn grid(across: &[f32], down: &[f32]) -> Vec<Shape> {
    let (left, right, top, bottom) =
        (across[0], across[across.len() - 1], down[0], down[down.len() - 1]);
    let level = down.iter().map(|&y| rule([left, y, right, y]));
    level.chain(across.iter().map(|&x| rule([x, top, x, bottom]))).collect()
}

#[test]
fn a_statement_keeps_its_signs_its_sections_and_its_whole_header() {
    let runs = [
        row(260.0, &[("(In millions)", 50.0)]),
        row(280.0, &[("Year ended June 30,", 285.0)]),
        amounts(294.0, "", &["2024", "2023"]),
        row(308.0, &[("Income:", 50.0)]),
        row(
            322.0,
            &[
                ("Sales", 50.0),
                ("$", 250.0),
                ("1,200", 275.0),
                ("$", 350.0),
                ("(980", 380.0),
                (")", 409.0),
            ],
        ),
        row(336.0, &[("Gains on the sale of plant and", 50.0)]),
        amounts(348.0, "equipment", &["", "15"]),
        row(362.0, &[("Margin", 50.0), ("12.5", 280.0), ("%", 309.0), ("—", 395.0)]),
    ];
    assert_eq!(
        read(vec![runs.concat()]),
        [
            "(In millions)",
            "header:  | Year ended June 30, 2024 | Year ended June 30, 2023",
            "row: Income:",
            "row: Sales | $1,200 | $(980)",
            "row: Gains on the sale of plant and equipment |  | 15",
            "row: Margin | 12.5% | —",
        ]
    );
}

#[test]
fn a_line_under_a_name_shows_which_columns_it_spans() {
    let runs = [
        row(280.0, &[("Online", 260.0), ("Shop", 480.0)]),
        amounts(296.0, "City", &["Sold", "Back", "Kept"]),
        amounts(312.0, "Ghent", &["310", "27", "5"]),
        amounts(326.0, "Liège", &["90", "4", "61"]),
    ];
    let shapes = vec![rule([255.0, 284.0, 405.0, 284.0]), rule([460.0, 284.0, 505.0, 284.0])];
    assert_eq!(
        read_pages(vec![Page { shapes, ..page(runs.concat()) }])[0],
        "header: City | Online Sold | Online Back | Shop Kept"
    );
}

#[test]
fn ruled_boxes_part_close_cells_and_repeat_merged_labels() {
    let runs = [
        row(312.0, &[("Site", 52.0), ("Trade", 102.0), ("Shift", 137.0)]),
        row(332.0, &[("Fitter Nights", 102.0)]),
        row(342.0, &[("Porto", 52.0)]),
        row(352.0, &[("Clerk", 102.0), ("Days", 137.0)]),
    ];
    let mut shapes = grid(&[50.0, 100.0, 134.5, 200.0], &[300.0, 320.0, 360.0]);
    shapes.push(rule([100.0, 340.0, 200.0, 340.0]));
    let document = finished(gathered(vec![Page { shapes, ..page(runs.concat()) }]));
    assert_eq!(
        outline(&document),
        [
            "header: Site | Trade | Shift",
            "row: Porto | Fitter | Nights",
            "row: Porto | Clerk | Days"
        ]
    );
    let last = &document.blocks[2];
    let boxed: Vec<_> = last
        .boxes
        .iter()
        .map(|own| (&last.text[own.start as usize..own.end as usize], (own.x * 600.0).round()))
        .collect();
    assert_eq!(boxed, [("Clerk", 102.0), ("Days", 137.0)]);
}

#[test]
fn rows_within_one_ruled_box_stay_apart() {
    let runs = [
        row(312.0, &[("Model", 52.0), ("Mean", 152.0), ("Best", 202.0)]),
        row(332.0, &[("Small", 52.0), ("0.5", 152.0), ("0.7", 202.0)]),
        row(344.0, &[("Large", 52.0), ("0.6", 152.0), ("0.9", 202.0)]),
    ];
    let shapes = grid(&[50.0, 150.0, 200.0, 250.0], &[300.0, 320.0, 350.0]);
    assert_eq!(
        read_pages(vec![Page { shapes, ..page(runs.concat()) }])[1..],
        ["row: Small | 0.5 | 0.7", "row: Large | 0.6 | 0.9"]
    );
}

#[test]
fn a_header_holds_on_the_next_page() {
    let first = [
        amounts(600.0, "Part", &["Count", "Price"]),
        amounts(614.0, "Bolt", &["5", "0.40"]),
        amounts(628.0, "Nut", &["60", "0.10"]),
    ];
    let rest =
        [amounts(200.0, "Pin", &["7", "0.05"]), amounts(214.0, "Rod", &["2", "3.00"])].concat();
    let direct = read(vec![first.concat(), rest.clone()]);
    assert_eq!(direct[2..], ["row: Nut | 60 | 0.10", "row: Pin | 7 | 0.05", "row: Rod | 2 | 3.00"]);
    let noted = [first.concat(), row(690.0, &[("Continued overleaf", 50.0)])].concat();
    assert_eq!(
        read(vec![noted, rest])[3..6],
        ["Continued overleaf", "header: Part | Count | Price", "row: Pin | 7 | 0.05"]
    );
}

#[test]
fn any_table_is_read_without_loss_and_with_sound_boxes() {
    for seed in 0..cases() {
        let mut random = Random(seed);
        let (mut runs, mut marks) = (Vec::new(), Vec::new());
        for (line, column) in
            (0..2 + random.below(9)).flat_map(|line| (0..5).map(move |column| (line, column)))
        {
            let mark = (7000 + marks.len()).to_string();
            let around = [
                ("", ""),
                ("", ""),
                ("(", ")"),
                ("Name ", ""),
                ("a long name of many words ", " é"),
                ("", " | x"),
            ];
            let (before, after) =
                random.pick(if column == 0 || line < 2 { &around[2..] } else { &around[..4] });
            let x = 50.0 + 90.0 * column as f32 + random.pick(&[0.0, 0.0, 0.0, 12.0, 45.0]);
            let y = 200.0 + 14.0 * line as f32 + random.pick(&[0.0, 0.0, 0.0, 0.0, 6.0]);
            if random.below(5) > 0 {
                runs.extend(
                    (random.below(9) == 0).then(|| run(random.pick(&["$", "%"]), x - 15.0, y)),
                );
                runs.push(Run { bold: line == 0, ..run(&format!("{before}{mark}{after}"), x, y) });
                marks.push(mark);
            }
        }
        runs.push(run("The end.", 50.0, 600.0));
        let down: Vec<_> = (0..11u8).map(|line| 190.0 + 14.0 * f32::from(line)).collect();
        let mut shapes = grid(&[45.0, 135.0, 225.0, 315.0, 405.0, 590.0], &down);
        let gaps = random.pick(&[1, 2, 6, 100]);
        shapes.retain(|_| random.below(gaps) > 0);
        let document = finished(gathered(vec![Page { shapes, ..page(runs) }]));
        let text = outline(&document).join("\n");
        for mark in marks {
            assert!(text.contains(&mark), "seed {seed}: {mark} is not in\n{text}");
        }
        for block in &document.blocks {
            let is_sound =
                |own: &TextBox| block.text.get(own.start as usize..own.end as usize).is_some();
            // A header that is said again stands nowhere.
            let has_boxes = !block.boxes.is_empty() || block.kind == BlockKind::TableHeader;
            assert!(has_boxes && block.boxes.iter().all(is_sound), "seed {seed}");
        }
    }
}
