//! What a Rust program written against 0.1.0 names, spelt as it was then. This file only grows.
//! `support.rs` implements the host traits with the methods that they had.

use crate::support::*;
#[allow(unused_imports)]
use citelet::{
    Block, BlockKind, Document, Error, Place, Result, TextBox, Warning,
    answer::{Answer, AskOptions, Event, Observer, Services, ask, estimate_notes, write_notes},
    host::{Clock, Embedder, GraphBuilder, Model, Parser, Purpose, Reranker},
    library::{
        AddOutcome, DocumentText, Library, MAX_SEGMENT_CHUNKS, NewDocument, PlacedBlock, Status,
        publish::Extras,
        repair::{Repair, repair},
        transfer::import,
    },
    llm::{Client, Endpoint, Fault, Generator, Request, Response, Transport},
    retrieve::{
        Corpus, Correction, DocumentInfo, Evidence, Filter, Fusion, Hit, Mode, Notice, OnHits,
        Retrieval, Role, SearchOptions, Searcher, Turn, Verdict,
    },
    storage::{BLOB_DAMAGED, BLOB_MISSING, BlobId, BlobSource, Lock, Store, memory::MemoryStore},
    trace::{Stage, Trace},
};

#[test]
fn the_library_has_its_released_methods() {
    let _ = (
        Library::open,
        Library::open_read_only,
        Library::snapshot,
        Library::refresh,
        Library::has_moved_past,
    );
    let _ = (
        Library::add,
        Library::remove,
        Library::tag,
        Library::annotate,
        Library::rebuild,
        Library::tidy,
    );
    let _ = (
        Library::use_model,
        Library::embed_pending,
        Library::build_graph,
        Library::warm,
        Library::status,
    );
    let _ = (Library::list, Library::hash_of, Library::passages, Library::original, Library::text);
    let _ = (Library::export, Library::publish, Library::timeless_manifest);

    let fixture = Fixture::open(&Default::default());
    wait(fixture.library.add(vec![text_file("a/lease.md", "# Rent\n\nIt is due.")])).unwrap();
    let info: DocumentInfo = wait(fixture.library.list(&Filter::default())).unwrap().remove(0);
    assert_eq!((&*info.library, info.embedded, info.file_stem()), ("test", 0, Some("lease")));
    let within = |folder: &str| Filter { folders: Some(vec![folder.into()]), ..Filter::default() };
    assert!(within("a").matcher()(&info) && !within("b").matcher()(&info));
    assert_eq!(fixture.search("due", &keyword()).hits[0].text_in_context(), "Rent\nIt is due.");
    let Error { code, message } = wait(fixture.library.passages("b")).unwrap_err();
    assert_eq!((&*code, &*message), ("document-not-found", "The library has no document \"b\"."));
}
