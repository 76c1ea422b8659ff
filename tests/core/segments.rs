//! The cap on a segment's size, which bounds the work of every merge, purge and graph.

use crate::support::*;
use citelet::library::{MAX_SEGMENT_CHUNKS as CAP, NewDocument};

/// A document of exactly this many chunks, the last of which alone has the word "end".
fn document(name: &str, chunks: u32) -> NewDocument {
    let mut new = text_file(name, &format!("{}end", "x\n\n".repeat(chunks as usize - 1)));
    // A chunk ends with its page, unless a paragraph runs on.
    for (page, block) in (1..).zip(&mut new.document.blocks) {
        block.kind = citelet::BlockKind::ListItem;
        block.place.page = Some(page);
    }
    new
}

fn add(fixture: &Fixture, sizes: &[u32]) {
    let first = wait(fixture.library.status()).unwrap().documents as usize;
    let documents = (first..).zip(sizes).map(|(n, &chunks)| document(&format!("doc{n}"), chunks));
    wait(fixture.library.add(documents.collect())).unwrap();
}

/// The chunks in each segment, most first.
fn sizes(fixture: &Fixture) -> Vec<u32> {
    let mut sizes: Vec<u32> =
        fixture.library.snapshot().segments.iter().map(|segment| segment.chunks()).collect();
    sizes.sort_by(|a, b| b.cmp(a));
    sizes
}

fn tidied(fixture: &Fixture) -> Vec<u32> {
    wait(fixture.library.tidy()).unwrap();
    sizes(fixture)
}

#[test]
fn adding_fills_a_segment_to_the_cap_and_then_begins_another() {
    let fixture = Fixture::with(&[]);
    add(&fixture, &[CAP - 1, 1, 1]);
    assert_eq!(sizes(&fixture), [CAP, 1]);
    assert_eq!(fixture.find("end").len(), 3);
}

#[test]
fn a_document_over_the_cap_has_a_segment_to_itself() {
    let fixture = Fixture::with(&[]);
    add(&fixture, &[2, CAP + 1, 3]);
    assert_eq!(sizes(&fixture), [CAP + 1, 3, 2]);
    assert_eq!(tidied(&fixture), [CAP + 1, 3, 2]);
    assert_eq!(fixture.find("end").len(), 3);
}

#[test]
fn a_merge_of_large_segments_leaves_out_what_would_pass_the_cap() {
    let fixture = Fixture::with(&[]);
    for chunks in [CAP / 2, CAP / 2, CAP / 4] {
        add(&fixture, &[chunks]);
    }
    assert_eq!(tidied(&fixture), [CAP, CAP / 4]);
    assert_eq!(fixture.find("end").len(), 3);
}

#[test]
fn a_merge_of_many_small_segments_leaves_out_what_would_pass_the_cap() {
    let fixture = Fixture::with(&[]);
    let small = CAP / 8 - 1;
    for _ in 0..9 {
        add(&fixture, &[small]);
    }
    assert_eq!(tidied(&fixture), [8 * small, small]);
    assert_eq!(fixture.find("end").len(), 9);
}
