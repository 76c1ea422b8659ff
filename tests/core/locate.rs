//! Finding a saved passage in a document that has changed.

use crate::support::*;

/// The text that is found, its offset, and whether it is the same.
fn locate(document: &str, passage: &str, near: u32) -> Option<(String, u32, bool)> {
    let Fixture { library, .. } = Fixture::with(&[("a", document)]);
    let found = wait(library.locate("a", passage, near)).unwrap()?;
    let units: Vec<u16> = document.encode_utf16().collect();
    let text = String::from_utf16(&units[found.start as usize..found.end as usize]).unwrap();
    Some((text, found.start, found.exact))
}

#[test]
fn a_passage_that_moved_is_found_whatever_its_white_space() {
    let found =
        locate("😀 New opening.\n\nRent is due\n\non Monday 🏠", "Rent is due on\nMonday 🏠", 0);
    assert_eq!(found, Some(("Rent is due\n\non Monday 🏠".into(), 17, true)));
}

#[test]
fn of_equal_places_the_nearest_wins() {
    let filler = "Nothing of interest is said in between, at some length, for a line or two.";
    let document = ["The lift passed its test.", filler, "The lift passed its test."].join("\n\n");
    for passage in ["The lift passed its test.", "The lift passed its test!"] {
        let starts = [10, 90].map(|near| locate(&document, passage, near).unwrap().1);
        assert_eq!(starts, [0, 103]);
    }
}

#[test]
fn a_passage_that_is_read_better_is_found_as_it_is_now() {
    let then =
        "The culture held 106 cells in each well. Tenants give 3045 days of notice in writing.";
    let now = "The culture held 10⁶ cells in each well. Tenants give ~~30~~ 45 days of notice in writing.";
    let document =
        format!("The culture held firm for a century, as nobody doubts.\n\n{now}\n\nEnd.");
    assert_eq!(locate(&document, then, 0), Some((now.into(), 56, false)));

    let (then, now) = (
        "每孔培养了106个细胞，随后在室温下静置一夜。",
        "每孔培养了10⁶个细胞，随后在室温下静置一夜。",
    );
    assert_eq!(locate(&format!("前言。\n\n{now}"), then, 0), Some((now.into(), 5, false)));
}

#[test]
fn a_passage_that_is_gone_is_not_found() {
    let document = "Figs keep for months in a cool place. They ripen in the south.";
    for passage in ["Figs keep for a day, and ripen twice a year in the north.", "Plums", " "] {
        assert_eq!(locate(document, passage, 0), None);
    }
}
