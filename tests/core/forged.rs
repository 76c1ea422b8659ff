//! Libraries from strangers: wrong in any way, but with every checksum right.

use crate::support::*;
use citelet::{
    Result,
    index::{
        StoredCatalog,
        graph::{self, Graph},
        vectors::{Vector, Vectors, quantize},
    },
    library::{AddOutcome, NewDocument, transfer},
    retrieve::{Filter, SearchOptions},
    storage::{BlobId, Manifest, Piece, bytes_in, decode, encode, is_pack, memory::MemoryStore},
};
use flate2::{Compression, write::ZlibEncoder};
use std::{io::Write, rc::Rc};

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

/// A blob, or if it is one zlib stream, with a zero before it or not, what that holds.
struct Opened {
    content: Vec<u8>,
    before_stream: Option<usize>,
}

impl Opened {
    fn new(blob: &[u8]) -> Self {
        let start = usize::from(blob.first() == Some(&0));
        match inflated(&blob[start..]).filter(|(_, length)| start + length == blob.len()) {
            Some((content, _)) => Self { content, before_stream: Some(start) },
            None => Self { content: blob.to_vec(), before_stream: None },
        }
    }

    fn closed(&self) -> Vec<u8> {
        let Some(start) = self.before_stream else { return self.content.clone() };
        let mut encoder = ZlibEncoder::new(vec![0; start], Compression::fast());
        encoder.write_all(&self.content).unwrap();
        encoder.finish().unwrap()
    }
}

/// The pieces of a pack, as the library's headers name them.
fn pieces_in(store: &MemoryStore, pack: BlobId) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for blob in store.blobs.borrow().values() {
        let content = Opened::new(blob).content;
        let places = (0..content.len()).filter(|&at| content[at..].starts_with(&pack.0));
        pieces.extend(places.filter_map(|at| decode::<Piece>(pack, &content[at..]).ok()));
    }
    pieces.retain(|piece| piece.in_pack.is_some());
    pieces
}

/// Changes a blob, and every name and checksum that leads to it.
fn forge(store: &MemoryStore, id: BlobId, bytes: Vec<u8>) {
    let new = BlobId::of(&bytes);
    if new == id {
        return;
    }
    let mut changes = vec![(id.0.to_vec(), new.0.to_vec())];
    for piece in if is_pack(&bytes) { pieces_in(store, id) } else { Vec::new() } {
        let checksum = Piece::checksum(&bytes_in(&bytes, &piece.range()));
        changes.push((piece.in_pack.unwrap().1.to_vec(), checksum.to_vec()));
    }
    store.blobs.borrow_mut().remove(&id);
    store.blobs.borrow_mut().insert(new, bytes);
    let names_it = || {
        store.blobs.borrow().iter().find_map(|(other, bytes)| {
            let mut opened = Opened::new(bytes);
            let mut changed =
                changes.iter().map(|(old, new)| replace(&mut opened.content, old, new));
            changed.next()?.then(|| changed.for_each(drop))?;
            Some((*other, opened.closed()))
        })
    };
    while let Some((other, bytes)) = names_it() {
        forge(store, other, bytes);
    }
    let mut manifest = store.manifest.borrow_mut();
    replace(manifest.as_mut().unwrap(), &id.0, &new.0);
    sign(manifest.as_mut().unwrap());
}

/// As `forge`, with a change to what the blob holds.
fn forge_content(store: &MemoryStore, id: BlobId, change: impl FnOnce(&mut Vec<u8>)) {
    let mut opened = Opened::new(&store.blobs.borrow()[&id]);
    change(&mut opened.content);
    forge(store, id, opened.closed());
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

/// With packs, and postings in blocks.
fn larger_library() -> Rc<MemoryStore> {
    let store = library();
    let fixture = Fixture::open(&store);
    let clauses =
        (0..140).map(|n| (format!("clause{n}"), format!("The notice period {n} is due.")));
    fixture.add(&Vec::from_iter(clauses));
    fixture.remove("clause7");
    assert!(store.blobs.borrow().values().any(|blob| is_pack(blob)));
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
    let libraries = [library(), larger_library()];
    let rounds = if std::env::var_os("CITELET_ALL_FAULTS").is_some() { 20_000 } else { 600 };
    let mut imported = 0;
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let store = copy_of(&libraries[usize::from(seed % 8 == 0)]);
        let ids: Vec<BlobId> = store.blobs.borrow().keys().copied().collect();
        match ids.get(random.usize(..ids.len() + 2)) {
            Some(&id) => forge_content(&store, id, |bytes| mutate(bytes, 0, &mut random)),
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
    forge_content(&store, entry.catalog[0].id, |bytes| {
        let mut catalog: StoredCatalog = decode(entry.catalog[0].id, bytes).unwrap();
        let parts = &mut catalog.rest[0].0.original;
        *parts = parts.repeat(1000);
        *bytes = encode(&catalog);
    });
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
        for id in holding(&store, good) {
            forge_content(&store, id, |bytes| {
                assert!(replace(bytes, good.as_bytes(), padded.as_bytes()))
            });
        }
        assert_eq!(url_of(Fixture::open(&store)), [None, None]);

        let linked = NewDocument { url: Some(bad.into()), ..record("d", "Text.") };
        let outcomes = wait(Fixture::open(&store).library.add(vec![linked])).unwrap();
        assert!(
            matches!(&outcomes[0], AddOutcome::Failed { error } if error.code == "invalid-input")
        );
    }
}
