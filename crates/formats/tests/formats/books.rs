use crate::{samples::epub, support::*};

#[test]
fn a_book_follows_its_spine_and_names_its_chapters() {
    let book = document("book.epub", zip(&epub()));
    assert_eq!(
        outline(&book),
        ["# Ebb", "It falls.", "note: Twice a day.", "It rises,\nunclosed."]
    );
    let chapters: Vec<_> =
        book.blocks.iter().map(|block| block.place.chapter.as_deref().unwrap()).collect();
    assert_eq!(chapters, ["1. Ebb", "1. Ebb", "1. Ebb", "2. Flood"]);
    assert_eq!((&*book.title, book.language.as_deref()), ("Tides", Some("en")));
}

#[test]
fn a_missing_chapter_is_reported() {
    let mut parts = epub();
    parts.pop();
    assert_eq!(warnings(&document("book.epub", zip(&parts))), ["unread-part"]);
}

#[test]
fn locked_text_is_refused_but_a_locked_font_is_not() {
    let locking = |part: &str| {
        let list = format!(r#"<encryption><CipherReference URI="book/{part}"/></encryption>"#);
        zip(&[epub(), parts(&[("META-INF/encryption.xml", &list)])].concat())
    };
    assert_eq!(failure("book.epub", locking("two.xhtml")).code, "encrypted-file");
    assert_eq!(document("book.epub", locking("font.otf")).blocks.len(), 4);
}
