//! The caps on the size of a segment, and of a library.

use crate::support::*;
use citelet::{
    index::DocumentEntry,
    library::{AddOutcome, MAX_CHUNKS, MAX_SEGMENT_CHUNKS as CAP, NewDocument},
    storage::{BlobId, Layout, decode, encode, memory::MemoryStore},
};
use flate2::{Compression, write::ZlibEncoder};
use std::{io::Write, rc::Rc};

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
fn large_segments_merge_past_the_cap_of_adding() {
    let fixture = Fixture::with(&[]);
    (0..3).for_each(|_| add(&fixture, &[CAP / 2]));
    assert_eq!(tidied(&fixture), [CAP / 2; 3]);
    add(&fixture, &[CAP / 2]);
    assert_eq!(tidied(&fixture), [2 * CAP]);
    assert_eq!(fixture.find("end").len(), 4);
}

#[test]
fn a_full_library_takes_only_what_makes_it_no_larger() {
    let store = Rc::<MemoryStore>::default();
    let fixture = Fixture::open(&store);
    add(&fixture, &[1]);
    // A header that claims many chunks stands in for the minutes of adding them.
    let entry = fixture.library.snapshot().manifest.segments[0].clone();
    let (header, _) = inflated(&store.blobs.borrow()[&entry.header][1..]).unwrap();
    type Start = (u32, Layout, Vec<DocumentEntry>, Vec<u16>);
    let mut start: Start = decode(entry.header, &header).unwrap();
    let rest = &header[encode(&start).len()..];
    (start.2[0].chunks, start.3) = (MAX_CHUNKS - 3, vec![1; MAX_CHUNKS as usize - 3]);
    let mut encoder = ZlibEncoder::new(vec![0], Compression::fast());
    encoder.write_all(&[&encode(&start), rest].concat()).unwrap();
    let header = encoder.finish().unwrap();
    let mut manifest = fixture.library.snapshot().manifest.clone();
    manifest.segments[0].header = BlobId::of(&header);
    store.blobs.borrow_mut().insert(BlobId::of(&header), header);
    store.manifest.replace(Some(manifest.to_bytes()));

    let outcomes = |documents: &[(&str, u32)]| -> Vec<String> {
        let documents = documents.iter().map(|&(name, chunks)| document(name, chunks));
        let outcomes = wait(fixture.library.add(documents.collect())).unwrap().into_iter();
        let name = |outcome| match outcome {
            AddOutcome::Failed { error } => error.code.into(),
            saved => format!("{saved:?}"),
        };
        outcomes.map(name).collect()
    };
    assert_eq!(outcomes(&[("a", 2), ("b", 2), ("c", 1)]), ["Added", "library-full", "Added"]);
    assert_eq!(outcomes(&[("c", 2), ("a", 1), ("d", 1)]), ["library-full", "Updated", "Added"]);
    assert_eq!(wait(fixture.library.status()).unwrap().chunks, MAX_CHUNKS);
}
