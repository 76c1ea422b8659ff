//! What a page shows besides letters: scripts, strikes, links, fields, colours and pictures.

use crate::{pages::*, support::*};
use citelet_formats::pdf::{Overlay, OverlayKind, Page, Run, Shape, ShapeKind};

fn small(text: &str, x: f32, y: f32) -> Run {
    Run { size: 6.5, length: 3.0 * text.len() as f32, ..run(text, x, y) }
}

fn overlay(kind: OverlayKind, text: &str, edges: [f32; 4]) -> Overlay {
    Overlay { kind, text: text.into(), rect: rect(edges) }
}

fn shape(kind: ShapeKind, edges: [f32; 4]) -> Shape {
    Shape { kind, rect: rect(edges) }
}

fn picture(object: u32, edges: [f32; 4]) -> Shape {
    shape(ShapeKind::Picture { object, pixels: 90_000 }, edges)
}

#[test]
fn scripts_do_not_run_into_their_bases() {
    let power = vec![run("2", 50.0, 300.0), small("32", 55.0, 296.0)];
    let index = vec![run("H", 50.0, 300.0), small("2", 55.0, 302.0), run("O", 58.0, 300.0)];
    let drawn_last = vec![
        run("It costs £250 in all, for each", 50.0, 300.0),
        run("test that we run.", 50.0, 312.0),
        small("1", 115.0, 296.0),
    ];
    assert_eq!(
        read(vec![power, index, drawn_last]),
        ["2³²", "H₂O", "It costs £250¹ in all, for each test that we run."]
    );
}

#[test]
fn a_line_through_words_strikes_them_and_other_lines_do_not() {
    let ruled = |edges| Page {
        shapes: vec![rule(edges)],
        ..page(vec![run("Pay in 3045 days", 50.0, 300.0)])
    };
    let [through, under, grid] =
        [[85.0, 297.0, 95.0, 297.5], [85.0, 301.0, 95.0, 301.5], [10.0, 297.0, 500.0, 297.5]];
    assert_eq!(read_pages(vec![ruled(through)]), ["Pay in ~~30~~ 45 days"]);
    assert_eq!(read_pages(vec![ruled(under), ruled(grid)]), ["Pay in 3045 days"; 2]);

    let overlays = [[50.0, 290.0, 200.0, 302.0], [50.0, 303.0, 96.0, 314.0]]
        .map(|edges| overlay(OverlayKind::Strike, "", edges))
        .into();
    let runs = lines(50.0, 300.0, &["Late payers owe us a", "flat fee. Disputes go on."]);
    assert_eq!(
        read_pages(vec![Page { overlays, ..page(runs) }]),
        ["~~Late payers owe us a flat fee.~~ Disputes go on."]
    );
}

#[test]
fn fonts_of_signs_show_their_signs() {
    let set_in = |font: &str, text: &str, x| Run { font: Some(font.into()), ..run(text, x, 300.0) };
    let dose = vec![
        run("50", 50.0, 300.0),
        set_in("ABCDEF+SymbolMT", "m", 63.0),
        run("g", 68.0, 300.0),
        set_in("Symbol", "×", 76.0),
        run("2", 84.0, 300.0),
    ];
    let ticked = vec![set_in("Wingdings-Regular", "\u{f0fe}", 50.0), run("Paid", 58.0, 300.0)];
    assert_eq!(read(vec![dose, ticked]), ["50 μg × 2", "☑ Paid"]);
    let substituted =
        vec![run("5", 50.0, 300.0), set_in("DAAAAA+OpenSymbol", "m", 55.0), run("g", 60.0, 300.0)];
    assert_eq!(read(vec![substituted]), ["5μg"]);
}

#[test]
fn an_address_follows_its_label_once_unless_the_label_gives_it() {
    let link = |address, edges| overlay(OverlayKind::Link, address, edges);
    let overlays = vec![
        link("https://example.org/ec", [110.0, 291.0, 145.0, 302.0]),
        link("https://example.org/ec", [50.0, 303.0, 70.0, 314.0]),
        link("https://example.com/", [110.0, 303.0, 165.0, 314.0]),
    ];
    let runs = lines(50.0, 300.0, &["Fill in the expense", "form, or at example.com now."]);
    assert_eq!(
        read_pages(vec![Page { overlays, ..page(runs) }]),
        ["Fill in the expense form <https://example.org/ec>, or at example.com now."]
    );
}

#[test]
fn text_is_hidden_if_nobody_sees_it() {
    let area = [40.0, 280.0, 300.0, 320.0];
    let words = || run("Some words", 50.0, 300.0);
    let inked = |colour, shapes_below| Run { colour: Some(colour), shapes_below, ..words() };
    let fill = |colour| vec![shape(ShapeKind::Fill(colour), area)];
    let unpainted = || Run { is_unpainted: true, ..words() };
    for (index, (own, shapes, is_hidden)) in [
        (inked(0xff_ffff, 0), vec![], true),
        (inked(0, 1), fill(0), true),
        (inked(0, 0), fill(0xff_ffff), true),
        (unpainted(), vec![], true),
        (Run { is_masked: true, ..words() }, vec![], true),
        (inked(0xff_ffff, 1), fill(0x00_2060), false),
        (inked(0xff_ffff, 1), vec![picture(1, area)], false),
        (inked(0xcc_cccc, 0), vec![], false),
        (unpainted(), vec![picture(1, area)], false),
    ]
    .into_iter()
    .enumerate()
    {
        let document = finished(gathered(vec![Page { shapes, ..page(vec![own]) }]));
        let block = &document.blocks[0];
        assert_eq!(block.text.starts_with("[hidden] "), is_hidden, "case {index}");
        assert_eq!(&block.text[block.boxes[0].start as usize..], "Some words", "case {index}");
    }
}

#[test]
fn letters_that_are_each_drawn_twice_are_read_once() {
    let pair = |at: usize| run(&"Bold 48"[at..(at + 2).min(7)], 50.3 + 5.0 * at as f32, 300.0);
    let runs = [run("B", 50.0, 300.0)].into_iter().chain((0..7).map(pair)).collect();
    assert_eq!(read(vec![runs]), ["Bold 48"]);
}

#[test]
fn values_and_ticks_stand_with_their_labels() {
    let value = |text, edges| overlay(OverlayKind::Value, text, edges);
    let beside = Page {
        overlays: vec![
            value("Okafor", [200.0, 288.0, 400.0, 304.0]),
            value("Lagos", [200.0, 318.0, 400.0, 334.0]),
        ],
        ..page(vec![run("Surname", 50.0, 300.0), run("City", 50.0, 330.0)])
    };
    assert_eq!(read_pages(vec![beside]), ["row: Surname | Okafor", "row: City | Lagos"]);

    let below = Page {
        overlays: vec![
            value("Ada", [50.0, 303.0, 190.0, 319.0]),
            value("Okafor", [200.0, 303.0, 400.0, 319.0]),
        ],
        ..page(vec![run("First name", 50.0, 300.0), run("Surname", 200.0, 300.0)])
    };
    assert_eq!(read_pages(vec![below]), ["First name Ada", "Surname Okafor"]);

    let labels = || {
        page(vec![run("Insured?", 50.0, 300.0), run("Yes", 215.0, 300.0), run("No", 315.0, 300.0)])
    };
    let square = |x: f32| [x, 291.0, x + 10.0, 301.0];
    let fields = vec![
        overlay(OverlayKind::Unticked, "", square(200.0)),
        overlay(OverlayKind::Ticked, "", square(300.0)),
    ];
    let sides =
        |[l, t, r, b]: [f32; 4]| [[l, t, r, t], [l, b, r, b], [l, t, l, b], [r, t, r, b]].map(rule);
    let mut shapes = [sides(square(200.0)), sides(square(300.0))].concat();
    shapes.push(shape(ShapeKind::Stroke, [302.0, 293.0, 308.0, 299.0]));
    for form in [Page { overlays: fields, ..labels() }, Page { shapes, ..labels() }] {
        assert_eq!(read_pages(vec![form]), ["row: Insured? | ☐ Yes | ☑ No"]);
    }
}

#[test]
fn alternative_text_stands_where_its_figure_does_and_comments_come_last() {
    let overlays = vec![
        overlay(OverlayKind::Comment, "Check this", [500.0, 190.0, 520.0, 210.0]),
        overlay(OverlayKind::Figure, "A map of the site", [50.0, 250.0, 300.0, 400.0]),
        overlay(OverlayKind::Figure, "image1.png", [50.0, 500.0, 300.0, 600.0]),
    ];
    let runs = vec![run("Above.", 50.0, 200.0), run("Below.", 50.0, 450.0)];
    assert_eq!(
        read_pages(vec![Page { overlays, ..page(runs) }]),
        ["Above.", "A map of the site", "Below.", "note: Comment: Check this"]
    );
}

#[test]
fn large_pictures_are_read_by_ocr_or_reported_once() {
    let (logo, area) = (picture(1, [300.0, 20.0, 500.0, 150.0]), [50.0, 250.0, 350.0, 400.0]);
    let sheet = |shapes| Page {
        shapes,
        ..page(vec![
            run("Above.", 50.0, 200.0),
            run("Typed over", 50.0, 300.0),
            run("Below.", 50.0, 450.0),
        ])
    };
    let pages = || {
        gathered(vec![
            sheet(vec![logo, picture(2, area)]),
            sheet(vec![logo, picture(3, area)]),
            sheet(vec![logo]),
        ])
    };
    let unread = finished(pages());
    assert_eq!(warnings(&unread), ["unread-pictures"]);
    assert!(unread.warnings[0].message.starts_with("2 large"));

    let mut pages = pages();
    let wanted = pages.take_pictures();
    assert_eq!(
        wanted.iter().map(|(page, areas)| (*page, areas.len())).collect::<Vec<_>>(),
        [(1, 2), (2, 1)]
    );
    let seen = |confidence| Page {
        width: 300.0,
        height: 150.0,
        confidence: Some(confidence),
        ..page(vec![run("Typed over", 0.0, 50.0), run("Valve B", 0.0, 100.0)])
    };
    pages.add_picture(1, rect(area), seen(90.0));
    pages.add_picture(2, rect(area), seen(20.0));
    let read = finished(pages);
    assert_eq!(outline(&read)[..5], ["Above.", "Typed over", "Valve B", "Below.", "Above."]);
    assert_eq!((warnings(&read), outline(&read).len()), (vec!["uncertain-ocr"], 10));

    let layered = Page {
        shapes: vec![picture(1, area)],
        ..page(vec![Run { is_unpainted: true, ..run("Read already", 60.0, 300.0) }])
    };
    assert!(gathered(vec![layered.clone()]).take_pictures().is_empty());
    assert!(finished(gathered(vec![layered])).warnings.is_empty());
}
