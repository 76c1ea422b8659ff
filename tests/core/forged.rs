//! Libraries from strangers: wrong in any way, but with every checksum right.

use crate::support::*;
use citelet::{
    Result,
    index::{
        Catalog,
        graph::{self, Graph},
        vectors::{Vector, Vectors, quantize},
    },
    library::{AddOutcome, NewDocument, transfer},
    retrieve::{Filter, SearchOptions},
    storage::{BlobId, Manifest, decode, encode, memory::MemoryStore},
};
use std::rc::Rc;

/// The magic word and the version come before the manifest's checksum.
const CHECKSUM: std::ops::Range<usize> = 8..24;

fn replace(bytes: &mut [u8], old: &[u8], new: &[u8]) -> bool {
    let places: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(old)).collect();
    places.iter().for_each(|&at| bytes[at..][..new.len()].copy_from_slice(new));
    !places.is_empty()
}

fn sign(manifest: &mut [u8]) {
    let checksum = BlobId::of(&manifest[CHECKSUM.end..]);
    manifest[CHECKSUM].copy_from_slice(&checksum.0);
}

/// Changes a blob, and every name that leads to it.
fn forge(store: &MemoryStore, id: BlobId, bytes: Vec<u8>) {
    let new = BlobId::of(&bytes);
    if new == id {
        return;
    }
    store.blobs.borrow_mut().remove(&id);
    store.blobs.borrow_mut().insert(new, bytes);
    let names_it = || {
        let mut blobs = store.blobs.borrow().clone().into_iter();
        blobs.find_map(|(other, mut bytes)| {
            replace(&mut bytes, &id.0, &new.0).then_some((other, bytes))
        })
    };
    while let Some((other, bytes)) = names_it() {
        forge(store, other, bytes);
    }
    let mut manifest = store.manifest.borrow_mut();
    replace(manifest.as_mut().unwrap(), &id.0, &new.0);
    sign(manifest.as_mut().unwrap());
}

fn mutate(bytes: &mut Vec<u8>, from: usize, random: &mut fastrand::Rng) {
    let at = random.usize(from..bytes.len());
    match random.u8(..5) {
        0 => bytes[at] = random.u8(..),
        1 => bytes[at] = bytes[at].wrapping_add(1),
        2 => bytes[at] = 0,
        // The largest number there is, where a small one stood.
        3 => drop(bytes.splice(at..=at, [0xff, 0xff, 0xff, 0xff, 0x0f])),
        _ => bytes.truncate(at),
    }
}

fn library() -> Rc<MemoryStore> {
    let store = Rc::default();
    let fixture = Fixture::open(&store);
    let linked = NewDocument {
        url: Some("https://example.org/lease".into()),
        ..text_file("a", "# Rent\n\nIt is due.\n\n# End\n\nThe notice period is long.")
    };
    wait(fixture.library.add(vec![
        linked,
        record("b", "Die Kündigungsfrist ist lang."),
        record("c", "Gone."),
    ]))
    .unwrap();
    fixture.embedded().remove("c");
    store
}

/// Each step may fail, but must end and not panic.
fn use_in_every_way(store: &Rc<MemoryStore>) -> Vec<Result<()>> {
    let fixture = match Fixture::try_open(store.clone()) {
        Ok(fixture) => fixture,
        Err(error) => return vec![Err(error)],
    };
    let library = &fixture.library;
    let search = |query| fixture.try_search(query, &SearchOptions::default()).map(drop);
    vec![
        search("\"notice period\" lon* due"),
        search("Frist notcie"),
        wait(library.list(&Filter::default())).map(drop),
        wait(library.text("a", 1..u32::MAX)).map(drop),
        wait(library.original("a")).map(drop),
        wait(library.export(&MemoryStore::default())),
        fixture.try_embed("words"),
    ]
}

#[test]
fn no_forgery_panics_and_what_is_imported_can_be_rewritten() {
    let whole = library();
    let ids: Vec<BlobId> = whole.blobs.borrow().keys().copied().collect();
    let rounds = if std::env::var_os("CITELET_ALL_FAULTS").is_some() { 20_000 } else { 600 };
    let mut imported = 0;
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let store = copy_of(&whole);
        match ids.get(random.usize(..ids.len() + 2)) {
            Some(id) => {
                let mut bytes = store.blobs.borrow()[id].clone();
                mutate(&mut bytes, 0, &mut random);
                forge(&store, *id, bytes);
            }
            None => {
                let mut manifest = store.manifest.borrow_mut();
                mutate(manifest.as_mut().unwrap(), CHECKSUM.end, &mut random);
                sign(manifest.as_mut().unwrap());
            }
        }
        use_in_every_way(&copy_of(&store));
        let target = Rc::<MemoryStore>::default();
        if wait(transfer::import(store.clone(), &*target)).is_ok() {
            imported += 1;
            assert_eq!(wait(Fixture::open(&target).library.tidy()), Ok(()), "seed {seed}");
        } else if try_repair(store.clone()).is_ok() {
            assert_eq!(try_repair(store.clone()), Ok(Default::default()), "seed {seed}");
            use_in_every_way(&store);
        }
    }
    assert!((rounds / 10..rounds * 9 / 10).contains(&imported), "{imported} were imported");
}

#[test]
fn a_forged_graph_is_refused_or_can_be_walked() {
    let mut random = fastrand::Rng::with_seed(1);
    let rows: Vec<_> =
        (0..130).map(|_| quantize(&[(); 3].map(|()| random.f32() - 0.5)).unwrap()).collect();
    let values = Vectors::encode(&rows.iter().map(|row| Vector(row)).collect::<Vec<_>>());
    let (whole, id) = (graph::build(values.clone()).unwrap(), BlobId::of(&values));
    let vectors = Vectors::decode(id, values).unwrap();
    assert!(Graph::decode(id, &whole, &vectors).is_ok());
    // Most of a graph's bytes say "no link", five at a time.
    let links: Vec<_> = (0..whole.len()).filter(|&at| ![0xff, 0x0f].contains(&whole[at])).collect();
    for _ in 0..150 {
        let (mut bytes, at) = (whole.clone(), links[random.usize(..links.len())]);
        bytes.splice(at..=at, encode(&random.u32(..260)));
        if let Ok(graph) = Graph::decode(id, &bytes, &vectors) {
            assert!(!graph.search(&vectors, vectors.get(random.usize(..130))).is_empty());
        }
    }
}

#[test]
fn a_small_library_cannot_name_one_blob_until_memory_runs_out() {
    let manifest = Fixture::open(&library()).library.snapshot().manifest.clone();
    let entry = &manifest.segments[0];
    let mut many_batches = entry.clone();
    many_batches.vectors = vec![entry.vectors[0].clone(); 1000];
    for (segments, code) in
        [(vec![entry.clone(); 1000], "manifest-damaged"), (vec![many_batches], "blob-damaged")]
    {
        let store = library();
        store.manifest.replace(Some(Manifest { segments, ..manifest.clone() }.to_bytes()));
        assert_eq!(Fixture::try_open(store).err().unwrap().code, code);
    }

    let store = library();
    let mut catalog: Catalog =
        decode(entry.catalog, &store.blobs.borrow()[&entry.catalog]).unwrap();
    let parts = &mut catalog.records[0].attachments.original;
    *parts = parts.repeat(1000);
    forge(&store, entry.catalog, encode(&catalog));
    assert_eq!(wait(Fixture::open(&store).library.original("a")).unwrap_err().code, "blob-damaged");
}

#[test]
fn an_address_that_runs_code_is_neither_stored_nor_given_out() {
    let good = "https://example.org/lease";
    for bad in ["javascript:alert(1)", " \u{1}JaVa\tScr\nipt:alert(1)", "data:text/html,<script>"] {
        let store = library();
        let url_of = |fixture: Fixture| {
            let listed = wait(fixture.library.list(&Filter::default())).unwrap().remove(0).url;
            [listed, fixture.search("notice", &keyword()).hits.remove(0).url]
        };
        assert_eq!(url_of(Fixture::open(&store)), [Some(good.to_owned()), Some(good.to_owned())]);
        let padded = format!("{bad:0$}", good.len());
        for (id, mut bytes) in library().blobs.take() {
            if replace(&mut bytes, good.as_bytes(), padded.as_bytes()) {
                forge(&store, id, bytes);
            }
        }
        assert_eq!(url_of(Fixture::open(&store)), [None, None]);

        let linked = NewDocument { url: Some(bad.into()), ..record("d", "Text.") };
        let outcomes = wait(Fixture::open(&store).library.add(vec![linked])).unwrap();
        assert!(
            matches!(&outcomes[0], AddOutcome::Failed { error } if error.code == "invalid-input")
        );
    }
}
