//! Pictures in documents: their alternative text, the warning without OCR, and their text with it.

use crate::{samples::*, support::*};
use citelet_document::{Block, BlockKind, Document};
use citelet_formats::{Content, read_with_pictures};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

fn picture(link: usize, inches: u32, description: &str) -> String {
    let side = inches * 914_400;
    format!(
        r#"<w:p><w:r><w:drawing><wp:docPr descr="{description}"/><pic:pic><a:blip r:embed="r{link}"/>
        <pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="{side}" cy="{side}"/></a:xfrm></pic:spPr></pic:pic></w:drawing></w:r></w:p>"#
    )
}

fn illustrated(body: &[String]) -> Vec<u8> {
    let mut parts = docx_with(&body.concat());
    let images = [("image", "a.png"), ("image", "b.png"), ("image", "c.emf")];
    set_part(&mut parts, "word/_rels/document.xml.rels", links(&images));
    images.iter().for_each(|(_, name)| set_part(&mut parts, &format!("word/{name}"), PNG));
    zip(&parts)
}

#[test]
fn large_pictures_earn_one_warning_and_logos_none() {
    let warned = |pictures: &[String]| {
        document("a.docx", illustrated(&[paragraph("Text."), pictures.concat()])).warnings
    };
    let [warning] = &warned(&[picture(0, 4, ""), picture(1, 4, "")])[..] else { panic!() };
    assert_eq!(warning.code, "unread-pictures");
    assert!(warning.message.starts_with("2 large pictures"));
    assert_eq!(warned(&[picture(0, 1, "")]), []);
    assert_eq!(warned(&vec![picture(0, 4, ""); 5]), []);
    assert_eq!(warned(&[picture(2, 4, "")])[0].code, "unread-part");
    assert_eq!(failure("a.docx", illustrated(&[picture(0, 4, "")])).code, "no-text-layer");
}

#[test]
fn alternative_text_is_read_unless_a_program_filled_it_in() {
    let texts = [
        "The valve, seen from above",
        "Picture 3",
        "IMG_2041.jpg",
        "A dog. Description automatically generated",
    ];
    assert_eq!(
        outline_of("a.docx", illustrated(&texts.map(|text| picture(0, 1, text)))),
        texts[..1]
    );
}

#[test]
fn the_text_of_a_picture_stands_where_the_picture_does() {
    let file = illustrated(&[
        paragraph("Before."),
        picture(0, 4, ""),
        paragraph("After."),
        picture(1, 4, ""),
    ]);
    let Ok(Content::Mail(mut whole)) = read_with_pictures("a.docx", &file) else { panic!() };
    let [first, second] = &std::mem::take(&mut whole.unread)[..] else { panic!() };
    assert_eq!(first.bytes, PNG);
    let blocks = vec![Block::heading(1, "STOP"), Block::new(BlockKind::Paragraph, "Valve 7")];
    whole.attach(&first.name, Ok(Document { blocks, ..Document::default() }));
    whole.attach(&second.name, Err(failure("b.png", [0; 40])));
    let document = whole.finish().unwrap();
    assert_eq!(outline(&document), ["Before.", "STOP", "Valve 7", "After."]);
    assert_eq!(warnings(&document), ["unread-part"]);
}
