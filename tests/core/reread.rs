//! A new reading of a stored document. `force` stands in for a newer reader.

use crate::support::*;
use citelet::{
    Block, BlockKind, Document, Place, Warning,
    library::{AddOutcome, Markup, NewDocument},
    retrieve::Filter,
};

/// Each text with its page, and each warning's code with its page. Page 0 is none.
fn reading(pages: &[(u32, &str)], warnings: &[(u32, &str)]) -> NewDocument {
    let page_of = |page: u32| (page > 0).then_some(page);
    let block = |&(page, text): &(u32, &str)| Block {
        place: Place { page: page_of(page), ..Place::default() },
        ..Block::new(BlockKind::Paragraph, text)
    };
    let warning = |&(page, code): &(u32, &str)| Warning {
        code: code.into(),
        message: String::new(),
        page: page_of(page),
    };
    let mut new = text_file("a.pdf", "the same bytes");
    new.document.blocks = pages.iter().map(block).collect();
    new.document.warnings = warnings.iter().map(warning).collect();
    new
}

fn outcome(first: NewDocument, second: NewDocument) -> String {
    let Fixture { library, .. } = Fixture::open(&Default::default());
    wait(library.add(vec![first])).unwrap();
    let again = NewDocument { reread: true, force: true, ..second };
    match wait(library.add(vec![again])).unwrap().remove(0) {
        AddOutcome::Failed { error } => error.code.into(),
        other => format!("{other:?}"),
    }
}

#[test]
fn text_that_ocr_read_is_not_given_up() {
    let first = || reading(&[(1, "Cover"), (2, "Stamp. The boiler was serviced.")], &[]);
    let second = |text: &str, warnings: &[_]| reading(&[(1, "Cover"), (2, text)], warnings);
    for warning in [(2, "no-text-layer"), (0, "no-text-layer"), (0, "unread-pictures")] {
        assert_eq!(outcome(first(), second("Stamp.", &[warning])), "needs-ocr");
    }
    let garbled = second(&"?".repeat(40), &[(2, "unreadable-text")]);
    assert_eq!(outcome(first(), garbled), "needs-ocr");
    let wrong_language = NewDocument { ocr: true, ..second("Stamp.", &[(2, "no-text-found")]) };
    assert_eq!(outcome(first(), wrong_language), "no-text-found");
}

#[test]
fn less_text_or_a_new_warning_alone_is_no_loss() {
    let first = |warnings: &[_]| reading(&[(1, "Give 3045 days of notice.")], warnings);
    let second = |warnings: &[_]| reading(&[(1, "Give 45 days of notice.")], warnings);
    for warnings in [&[][..], &[(0, "unread-pictures")], &[(2, "no-text-layer")]] {
        assert_eq!(outcome(first(&[]), second(warnings)), "Updated");
    }
    let known = [(1, "no-text-layer")];
    assert_eq!(outcome(first(&known), second(&known)), "Updated");
}

#[test]
fn pictures_that_ocr_read_are_not_given_up() {
    let first = || NewDocument { ocr: true, ..reading(&[(0, "Text"), (0, "Label")], &[]) };
    assert_eq!(outcome(first(), reading(&[(0, "Text")], &[])), "needs-ocr");
    let longer = || reading(&[(0, "Text that has grown")], &[(0, "unread-pictures")]);
    assert_eq!(outcome(first(), longer()), "needs-ocr");
    assert_eq!(outcome(first(), NewDocument { ocr: true, ..longer() }), "Updated");
}

#[test]
fn a_reading_of_what_is_gone_adds_nothing() {
    let Fixture { library, .. } = Fixture::with(&[("changed", "The new text.")]);
    let stale = |source| {
        let file = text_file(source, "The old text.");
        NewDocument { replaces: Some(file.hash.clone()), force: true, ..file }
    };
    let outcomes = wait(library.add(vec![stale("changed"), stale("removed")])).unwrap();
    assert_eq!(outcomes, [AddOutcome::Unchanged, AddOutcome::Unchanged]);
}

#[test]
fn a_record_keeps_the_title_that_it_was_given_and_no_other() {
    let read = |new: NewDocument, title: &str| {
        let document = Document { title: title.into(), ..text_file("", title).document };
        NewDocument { source: "note".into(), ..new }.with_markup(
            Markup::Html,
            b"x".into(),
            document,
        )
    };
    for (given, wanted) in [(Some("Mine"), "Mine"), (None, "Better")] {
        let Fixture { library, .. } = Fixture::open(&Default::default());
        let info = || wait(library.list(&Filter::default())).unwrap().remove(0);
        let (title, url) = (given.map(String::from), Some("/note".to_owned()));
        let first = NewDocument { title, url: url.clone(), ..Default::default() };
        wait(library.add(vec![read(first, "Worse")])).unwrap();
        let hash = info().hash;
        let again = NewDocument { replaces: Some(hash.clone()), force: true, ..Default::default() };
        assert_eq!(wait(library.add(vec![read(again, "Better")])).unwrap(), [AddOutcome::Updated]);
        assert_eq!((&*info().title, info().url, info().hash), (wanted, url, hash));
    }
}
