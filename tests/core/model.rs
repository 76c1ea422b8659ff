//! Whatever a library has been through, it ranks as a fresh build of the same documents does.

use crate::support::*;
use citelet::{
    library::transfer,
    retrieve::{Mode, SearchOptions},
    storage::memory::MemoryStore,
};
use std::{collections::BTreeMap, rc::Rc};

const WORDS: [&str; 16] = [
    "lease",
    "leases",
    "notice",
    "period",
    "the",
    "of",
    "car",
    "rent.",
    "Deposit",
    "addItem",
    "5.3.2",
    "新幹線",
    "die",
    "Kündigungsfrist",
    "Frist",
    "und",
];

fn text(random: &mut fastrand::Rng, most: usize) -> String {
    (0..random.usize(1..most))
        .map(|_| WORDS[random.usize(..WORDS.len())])
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn random_histories_give_the_results_of_a_fresh_build() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut expected = BTreeMap::new();
        let mut store = Rc::<MemoryStore>::default();
        let mut fixture = Fixture::open(&store);
        for _ in 0..60 {
            let mut source = || format!("doc{}", random.usize(..25));
            let sources = [source(), source(), source()];
            match random.usize(..13) {
                0..6 => {
                    let most = if random.u8(..4) == 0 { 500 } else { 8 };
                    let batch: BTreeMap<_, _> = sources
                        .into_iter()
                        .map(|source| (source, text(&mut random, most)))
                        .collect();
                    fixture.add(&Vec::from_iter(batch.clone()));
                    expected.extend(batch);
                }
                6 | 7 => {
                    fixture.remove(&sources[0]);
                    expected.remove(&sources[0]);
                }
                8 if random.u8(..4) == 0 => wait(fixture.library.compact()).unwrap(),
                8 => wait(fixture.library.tidy()).unwrap(),
                9 => fixture = fixture.embedded(),
                10 => fixture = Fixture::open(&store),
                11 => {
                    // Not the blocks: these records have no file to restore them from.
                    let snapshot = fixture.library.snapshot();
                    let blocks = snapshot.segments.iter().flat_map(|part| part.attachment_ids());
                    let blocks: Vec<_> = blocks.collect();
                    let ids = snapshot.blob_ids().filter(|id| !blocks.contains(&id));
                    if let Some(id) = random.choice(ids.collect::<Vec<_>>()) {
                        store.blobs.borrow_mut().remove(&id);
                        assert_eq!(try_repair(store.clone()).unwrap().damaged, [id.missing()]);
                        fixture = Fixture::open(&store);
                    }
                }
                _ => {
                    let export = Rc::<MemoryStore>::default();
                    wait(fixture.library.export(&*export)).unwrap();
                    store = Rc::default();
                    wait(transfer::import(export, &*store)).unwrap();
                    fixture = Fixture::open(&store);
                }
            }
        }
        let fresh = Fixture::with(&[]);
        fresh.add(&Vec::from_iter(expected));
        let (fixture, fresh) = (fixture.embedded(), fresh.embedded());
        for round in 0..30 {
            let query = if round % 10 == 0 {
                "\"notice period\" depo".into()
            } else {
                text(&mut random, 4)
            };
            let mode = Some([Mode::Keyword, Mode::Semantic, Mode::Hybrid][round % 3]);
            let options = SearchOptions { mode, limit: 30, ..SearchOptions::default() };
            assert_eq!(
                fixture.search(&query, &options),
                fresh.search(&query, &options),
                "seed {seed}, {mode:?}: {query}"
            );
        }
        assert!(is_tidy(&store), "seed {seed} leaked or lost a blob");
    }
}
