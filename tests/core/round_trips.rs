//! What a query costs where every read is a trip over a network.

use crate::{
    bucket::{Bucket, Time},
    support::*,
};
use citelet::{
    host::Clock,
    library::Library,
    retrieve::{Corpus, SearchOptions, Searcher},
    storage::memory::MemoryStore,
    trace::Trace,
};
use std::rc::Rc;

#[test]
fn a_cold_hybrid_query_takes_six_round_trips_with_the_opening() {
    let mut random = fastrand::Rng::with_seed(1);
    let words =
        Vec::from_iter((0..3000).map(|_| String::from_iter((0..6).map(|_| random.lowercase()))));
    let mut text = |count| {
        Vec::from_iter((0..count).map(|_| &*words[(random.f32().powi(2) * 3000.0) as usize]))
            .join(" ")
    };
    let (objects, time) = (Rc::<MemoryStore>::default(), Rc::<Time>::default());
    let local = Fixture::open(&objects);
    // One segment with coded vectors, and one with plain ones.
    for numbers in [0..4200, 4200..4250] {
        local.add(&Vec::from_iter(numbers.map(|at| (format!("record{at}"), text(6)))));
    }
    let local = local.embedded();
    wait(local.library.tidy()).unwrap();

    for query in [text(6), text(8), text(2)] {
        let (start, options, mut trace) = (time.now(), SearchOptions::default(), Trace::default());
        let hits = time.run(async {
            let library = Library::open_read_only(
                "test",
                Bucket::new(&objects, &time, |_| 1.0),
                time.clone(),
            )
            .await?;
            let searcher = Searcher {
                libraries: vec![Rc::new(library)],
                clock: time.clone(),
                ..local.searcher()
            };
            searcher.search(&query, &options, &mut trace).await.map(|found| found.hits)
        });
        assert_eq!(
            sources(&hits.unwrap())[..5],
            sources(&local.search(&query, &SearchOptions { exact: true, ..options }).hits)[..5]
        );
        let stages = Vec::from_iter(trace.stages.iter().map(|it| (&it.name, it.milliseconds)));
        assert!(time.now() - start <= 6.0, "{query}: {stages:?}");
    }
}
