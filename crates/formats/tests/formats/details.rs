//! Authors, and the numbers that are printed on pages.

use crate::{samples, support::*};
use citelet_document::PageLabel;
use citelet_formats::pdf::{Page, Pages, Properties, Run};

fn author(path: &str, bytes: impl AsRef<[u8]>) -> Option<String> {
    document(path, bytes).author
}

/// Puts `elements` before the title in a package's properties.
fn with_properties(mut package: Parts, elements: &str) -> Vec<u8> {
    for (_, bytes) in &mut package {
        let text = String::from_utf8_lossy(bytes);
        *bytes = text.replace("<dc:title", &format!("{elements}<dc:title")).into_bytes();
    }
    zip(&package)
}

#[test]
fn each_format_names_its_author() {
    let ada = "<dc:creator>Ada Byron</dc:creator>";
    let meta = "<meta><dc:creator>An Editor</dc:creator><meta:initial-creator>Ada Byron</meta:initial-creator></meta>";
    let files = [
        ("a.docx", with_properties(samples::docx(), ada)),
        ("a.epub", with_properties(samples::epub(), ada)),
        ("a.odt", {
            let mut package = samples::odt();
            package.retain(|(path, _)| path != "meta.xml");
            zip(&[package, parts(&[("meta.xml", meta)])].concat())
        }),
        ("a.html", r#"<html><meta name="Author" content="Ada Byron"><p>Notes."#.into()),
        ("a.eml", "From: Ada Byron <a@b.example>\nTo: c@b.example\nSubject: Hi\n\nNotes.".into()),
        ("a.rtf", r"{\rtf1{\info{\author Ada Byron}{\operator Eve}}Notes.\par}".into()),
        ("a.md", "---\nauthor: \"Ada Byron\"\n---\nNotes.".into()),
        ("b.md", "---\nauthor:\n  name: Ada Byron\n  url: b.example\n---\nNotes.".into()),
    ];
    for (path, bytes) in files {
        assert_eq!(author(path, bytes).as_deref(), Some("Ada Byron"), "{path}");
    }
    for list in ["[Ada, 'Bo Li']", "\n  - Ada\n  - Bo Li"] {
        let source = format!("---\nauthors: {list}\ntags:\n  - x\n---\nNotes.");
        assert_eq!(author("a.md", source).unwrap(), "Ada; Bo Li");
    }
}

#[test]
fn an_account_or_a_program_is_no_author() {
    for junk in ["Microsoft Office User", "user1", "python-docx", "Administrator", " ", r"AD\jo"] {
        let file = with_properties(samples::docx(), &format!("<dc:creator>{junk}</dc:creator>"));
        assert_eq!(author("a.docx", file), None, "{junk}");
    }
}

#[test]
fn a_mailbox_has_an_author_only_if_one_person_sent_it_all() {
    let mail = |from| {
        format!(
            "From x Mon Jan  1 00:00:00 2024\nFrom: {from} <a@b.example>\nTo: c@b.example\nSubject: Hi\n\nNotes.\n\n"
        )
    };
    assert_eq!(author("a.mbox", mail("Ada") + &mail("Ada")).unwrap(), "Ada");
    assert_eq!(author("a.mbox", mail("Ada") + &mail("Bo") + &mail("Ada")), None);
}

/// The position of each of the `wanted` numbers, in a PDF with these footers and page labels.
fn positions(footers: &[&str], labels: &[&str], wanted: &[&str]) -> Vec<Option<u32>> {
    let run = |text: &str, y| {
        let length = 5.0 * text.len() as f32;
        Run { text: text.into(), x: 280.0, y, length, size: 10.0, ..Run::default() }
    };
    let mut pages = Pages::default();
    for (number, footer) in (1..).zip(footers) {
        let runs = vec![run("The tide falls twice a day.", 300.0), run(footer, 770.0)];
        pages.set(number, Page { width: 600.0, height: 800.0, runs, ..Page::default() });
    }
    let page_labels = labels.iter().map(|&label| label.into()).collect();
    let properties = Properties { page_labels, ..Properties::default() };
    let runs = pages.finish("pdf", "a.pdf", &properties).unwrap().page_numbers;
    let position = |label: PageLabel| runs.iter().find_map(|run| run.position_of(&label));
    wanted.iter().map(|text| position(PageLabel::parse(text).unwrap())).collect()
}

#[test]
fn printed_numbers_are_read_from_the_footers() {
    let book = ["", "ii", "iii", "iv", "", "2", "- 3 -", "", "5"];
    let found = [Some(1), Some(4), Some(5), Some(8), None];
    assert_eq!(positions(&book, &[], &["i", "IV", "1", "4", "6"]), found);
    let guide = ["", "Tides 2024 | Page 1", "Tides 2024 | Page 2", "Tides 2024 | Page 3"];
    assert_eq!(positions(&guide, &[], &["2", "2024"]), [Some(3), None]);
    assert_eq!(positions(&["", "3", "5", "7", "9"], &[], &["6", "7"]), [Some(4), Some(4)]);
    assert_eq!(positions(&["1", "2", "3"], &[], &["2"]), [None], "the same as the position");
    assert_eq!(positions(&["7", "40", "12"], &[], &["7", "40"]), [None, None], "out of step");
}

#[test]
fn a_files_own_labels_come_first_unless_they_only_count_the_pages() {
    let footers = ["", "1", "2", "3"];
    let labels = ["Cover", "i", "A-1", "A-2"];
    assert_eq!(positions(&footers, &labels, &["a-2", "i", "2"]), [Some(4), Some(2), None]);
    assert_eq!(positions(&footers, &["1", "2", "3", "4"], &["2"]), [Some(3)]);
}
