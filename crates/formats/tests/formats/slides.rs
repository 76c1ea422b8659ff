use crate::{samples::*, support::*};

pub fn shape(left: u32, top: u32, paragraphs: &str) -> String {
    format!(
        r#"<p:sp><p:nvSpPr><p:cNvPr/></p:nvSpPr><p:spPr><a:xfrm><a:off x="{left}" y="{top}"/><a:ext cx="90" cy="90"/></a:xfrm></p:spPr><p:txBody>{paragraphs}</p:txBody></p:sp>"#
    )
}

fn text(left: u32, top: u32, text: &str) -> String {
    shape(left, top, &format!("<a:p><a:r><a:t>{text}</a:t></a:r></a:p>"))
}

pub fn slide(shapes: &str) -> String {
    format!("<p:sld><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:sld>")
}

pub fn deck(slides: &[&str]) -> Parts {
    let paths = Vec::from_iter((0..slides.len()).map(|index| format!("{index}.xml")));
    let ids =
        String::from_iter((0..slides.len()).map(|index| format!(r#"<p:sldId r:id="r{index}"/>"#)));
    let mut all = parts(&[
        ("_rels/.rels", &links(&[("officeDocument", "deck.xml")])),
        (
            "deck.xml",
            &format!(
                r#"<p:presentation><p:sldIdLst>{ids}</p:sldIdLst><p:sldSz cx="1000" cy="1000"/></p:presentation>"#
            ),
        ),
        (
            "_rels/deck.xml.rels",
            &links(&Vec::from_iter(paths.iter().map(|path| ("slide", &**path)))),
        ),
    ]);
    paths.iter().zip(slides).for_each(|(path, slide)| set_part(&mut all, path, *slide));
    all
}

fn numbered() -> String {
    let item = |(level, scheme, text)| {
        format!(
            r#"<a:p><a:pPr lvl="{level}"><a:buAutoNum type="{scheme}"/></a:pPr><a:r><a:t>{text}</a:t></a:r></a:p>"#
        )
    };
    let items = [
        (0, "arabicPeriod", "Pack"),
        (1, "alphaLcParenR", "Tent"),
        (0, "arabicPeriod", "Go"),
        (1, "alphaLcParenR", "North"),
    ];
    slide(&shape(0, 0, &items.map(item).concat()))
}

fn hidden() -> String {
    slide(&text(0, 0, "Old plan")).replace("<p:sld>", r#"<p:sld show="0">"#)
}

fn two_columns() -> String {
    slide(
        &[
            text(0, 0, "Before"),
            text(0, 200, "Slow"),
            text(500, 0, "After"),
            text(500, 200, "Fast"),
        ]
        .concat(),
    )
}

pub fn sample() -> Parts {
    deck(&[&numbered(), &hidden(), &two_columns()])
}

fn read(slide: &str) -> Vec<String> {
    outline_of("a.pptx", zip(&deck(&[slide])))
}

#[test]
fn shapes_are_read_by_where_they_stand() {
    let shuffled = [
        text(0, 400, "Third"),
        text(500, 0, "Second"),
        text(0, 0, "First"),
        text(0, 600, "Fourth"),
    ];
    assert_eq!(read(&slide(&shuffled.concat())), ["First", "Second", "Third", "Fourth"]);
}

#[test]
fn a_grid_of_shapes_is_read_the_way_that_it_was_made() {
    assert_eq!(read(&two_columns()), ["Before", "Slow", "After", "Fast"]);
    let by_rows =
        [text(0, 0, "Start"), text(500, 0, "May"), text(0, 200, "End"), text(500, 200, "June")];
    assert_eq!(read(&slide(&by_rows.concat())), ["Start", "May", "End", "June"]);
}

#[test]
fn numbers_are_counted_for_each_level() {
    assert_eq!(read(&numbered()), ["- 1. Pack", "-- a) Tent", "- 2. Go", "-- a) North"]);
}

#[test]
fn what_a_show_leaves_out_is_marked() {
    assert_eq!(read(&hidden()), ["[hidden] Old plan"]);
    assert_eq!(
        read(&slide(&(text(0, 0, "Shown") + &text(1200, 0, "Parked")))),
        ["Shown", "[hidden] Parked"]
    );
}
