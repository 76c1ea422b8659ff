//! Writers that share a store with no lock.

use crate::{
    bucket::{Bucket, Time},
    support::*,
};
use citelet::{
    host::Clock,
    library::Library,
    retrieve::{Filter, Mode, SearchOptions},
    storage::memory::MemoryStore,
};
use futures::future::join_all;
use std::{cell::RefCell, rc::Rc};

#[derive(Default)]
struct World {
    objects: Rc<MemoryStore>,
    time: Rc<Time>,
}

impl World {
    fn machine(&self, delay: impl Fn(&str) -> f64 + 'static) -> (Library, Rc<Bucket>) {
        let bucket = Bucket::new(&self.objects, &self.time, delay);
        let opening = Library::open("test", bucket.clone(), self.time.clone(), Box::new(|| ()));
        (self.time.run(opening).unwrap(), bucket)
    }

    /// A quick one, and one whose `request` takes so long.
    fn pair(&self, request: &'static str, seconds: f64) -> (Library, Library, Rc<Bucket>) {
        let (slow, bucket) =
            self.machine(move |own| if own == request { seconds * 1000.0 } else { 1.0 });
        (self.machine(|_| 1.0).0, slow, bucket)
    }

    /// Runs `late` once `early` is under way.
    fn race<A, B>(&self, early: impl Future<Output = A>, late: impl Future<Output = B>) -> (A, B) {
        let late = async {
            self.time.sleep(100.0).await;
            late.await
        };
        self.time.run(async { futures::join!(early, late) })
    }

    fn whole(&self) -> Fixture {
        assert!(try_repair(copy_of(&self.objects)).unwrap().damaged.is_empty());
        Fixture::open(&self.objects)
    }

    fn add_each(&self, library: &Library, count: usize) {
        for at in 0..count {
            self.time
                .run(library.add(vec![record(&format!("page{at}"), &format!("Page number{at}."))]))
                .unwrap();
        }
    }
}

#[test]
fn a_writer_that_loses_the_swap_commits_the_blobs_that_it_has_written() {
    let world = World::default();
    let (quick, slow, bucket) = world.pair("swap", 1.0);
    world.time.run(quick.tidy()).unwrap();
    world.add_each(&quick, 8);
    let replacing = slow.add(vec![record("page1", "Replaced."), record("new", "Added.")]);
    let (replaced, merged) = world.race(replacing, quick.tidy());
    replaced.and(merged).unwrap();
    assert_eq!((bucket.lost_swaps.get(), bucket.writes.get()), (1, 1));
    let found = world.whole();
    assert_eq!([found.find("replaced"), found.find("added")], [["page1"], ["new"]]);
    assert_eq!(found.find("page").len(), 7);
}

#[test]
fn a_merge_takes_on_the_removals_and_the_vectors_that_overtook_it() {
    let (world, embedder) = (World::default(), WordEmbedder::default());
    let (quick, slow, _) = world.pair("swap", 1.0);
    world.time.run(quick.use_model(model("words"))).unwrap();
    world.time.run(slow.tidy()).unwrap();
    world
        .time
        .run(quick.add(vec![record("kept", "Kept."), record("secret", "Withdrawn.")]))
        .unwrap();
    world.add_each(&quick, 7);
    world.time.run(slow.refresh()).unwrap();
    let overtake = async {
        quick.remove(&["secret".into()]).await?;
        quick.embed_pending(&embedder, &|| false).await
    };
    let (merged, overtaken) = world.race(slow.tidy(), overtake);
    merged.and(overtaken).unwrap();
    let found = world.whole();
    let status = wait(found.library.status()).unwrap();
    assert_eq!(
        (status.documents, status.pending, found.library.snapshot().segments.len()),
        (8, 0, 1)
    );
    let options = SearchOptions { mode: Some(Mode::Semantic), ..SearchOptions::default() };
    assert_eq!(found.search("number5", &options).hits[0].source, "page5");
    assert!(!holds_bytes(&world.objects, "Withdrawn"));
}

#[test]
fn a_change_to_a_document_that_another_writer_has_changed_is_made_again_on_top_of_that() {
    let world = World::default();
    let (quick, slow, _) = world.pair("swap", 1.0);
    world.add_each(&quick, 1);
    let (page, tag) = (["page0".to_owned()], |name: &str| [name.to_owned()]);
    let (lost, _) = world
        .race(slow.change_tags(&page, &tag("lost"), &[]), quick.change_tags(&page, &tag("a"), &[]));
    assert_eq!(lost.unwrap_err().code, "write-conflict");
    let again = slow.retrying(async || slow.change_tags(&page, &tag("c"), &[]).await);
    world.race(again, quick.change_tags(&page, &tag("b"), &[])).0.unwrap();
    assert_eq!(
        wait(world.whole().library.list(&Filter::default())).unwrap()[0].tags,
        ["a", "b", "c"]
    );
}

#[test]
fn a_writer_so_slow_that_its_blobs_are_swept_writes_them_again() {
    let world = World::default();
    let (quick, slow, bucket) = world.pair("swap", 5.0);
    let adding = slow.retrying(async || slow.add(vec![record("late", "Belated.")]).await);
    let (added, swept) = world.race(adding, quick.tidy());
    added.and(swept).unwrap();
    assert_eq!((bucket.writes.get(), world.whole().find("belated")), (2, vec!["late".into()]));
}

#[test]
fn a_sweeper_that_stalls_deletes_nothing_that_is_named_again_and_holds_nobody_up_for_long() {
    for seconds in [5.0, 600.0] {
        let world = World::default();
        let (quick, slow, _) = world.pair("delete", seconds);
        let same = || vec![record("page", "The very same blobs.")];
        world
            .time
            .run(async { slow.add(same()).await.and(slow.remove(&["page".into()]).await) })
            .unwrap();
        let start = world.time.now();
        let adding = async {
            quick.retrying(async || quick.add(same()).await).await.unwrap();
            world.time.now() - start
        };
        assert!(world.race(slow.tidy(), adding).1 < 25_000.0);
        assert_eq!(world.whole().find("same"), ["page"]);
    }
}

#[test]
fn four_writers_end_with_the_documents_and_the_ranking_of_one_and_each_embeds_its_share() {
    const ROUNDS: usize = 12;
    let text = |writer: usize, round: usize| {
        format!("Report w{writer} r{round} {}", "apple ".repeat(1 + (writer * 7 + round) % 5))
    };
    let work = async |library: &Library, embedder: &WordEmbedder, writer: usize| {
        library.retrying(async || library.use_model(model("words")).await).await?;
        for round in 0..ROUNDS {
            let name = |round: usize| format!("{writer}/{}", round % 9);
            let add = async || library.add(vec![record(&name(round), &text(writer, round))]).await;
            library.retrying(add).await?;
            library.retrying(async || library.embed_pending(embedder, &|| false).await).await?;
            if round % 5 == 4 {
                library.retrying(async || library.remove(&[name(round - 1)]).await).await?;
            }
            library.retrying(async || library.tidy().await).await?;
        }
        citelet::Result::<()>::Ok(())
    };
    let alone = Fixture::open(&Default::default());
    (0..4).for_each(|writer| wait(work(&alone.library, &alone.embedder, writer)).unwrap());
    let ranking = |fixture: &Fixture, mode| {
        let hits = fixture
            .search("apple report", &SearchOptions { limit: 99, mode: Some(mode), ..keyword() })
            .hits;
        Vec::from_iter(hits.into_iter().map(|hit| (hit.id, hit.score)))
    };

    for seed in 0..4 {
        let world = World::default();
        let machines = [0, 1, 2, 3].map(|writer| {
            let random = RefCell::new(fastrand::Rng::with_seed(seed * 4 + writer));
            let (library, bucket) =
                world.machine(move |_| 1.0 + random.borrow_mut().f64().powi(8) * 900.0);
            library.take_share(&[]);
            (library, bucket, WordEmbedder::default())
        });
        let all = machines.iter().enumerate().map(|(writer, own)| work(&own.0, &own.2, writer));
        world.time.run(join_all(all)).into_iter().for_each(Result::unwrap);
        for (writer, (_, bucket, embedder)) in machines.iter().enumerate() {
            let expected =
                Vec::from_iter((0..ROUNDS).map(|round| text(writer, round).trim().to_owned()));
            assert_eq!(*embedder.passages.borrow(), expected, "seed {seed}");
            assert!(bucket.lost_swaps.get() > 0);
        }
        for mode in [Mode::Keyword, Mode::Semantic] {
            assert_eq!(ranking(&world.whole(), mode), ranking(&alone, mode), "seed {seed}");
        }
        assert!(is_tidy(&world.objects), "seed {seed}");
    }
}
