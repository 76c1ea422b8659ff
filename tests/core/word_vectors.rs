use crate::support::*;
use citelet::{
    library::{general_words, publish::Extras},
    retrieve::{SearchOptions, keyword::Request, site},
    storage::memory::MemoryStore,
    text::Stemmers,
};
use std::rc::Rc;

const PAGES: [(&str, &str); 8] = [
    ("parking", "Car parking, car wash."),
    ("lunch", "Lunch is served in the canteen from noon."),
    ("leave", "Annual leave is thirty days."),
    ("laptops", "Laptops are replaced every third year."),
    ("travel", "Book trains through the travel desk."),
    ("robots", "The automobilx robot sorts the post."),
    ("badges", "Badges open the doors until ten."),
    ("plants", "The plants are watered on Fridays."),
];

fn made_up(number: u32) -> String {
    (0..4).map(|at| char::from(b'a' + (number / 26_u32.pow(at) % 26) as u8)).collect::<String>()
        + "q"
}

fn published() -> Rc<MemoryStore> {
    let store = Rc::new(MemoryStore::default());
    let (own, extras) =
        (Fixture::with(&PAGES).embedded(), Extras { originals: false, vectors: true });
    wait(own.library.publish(store.clone(), extras)).unwrap();
    let real = ["automobile", "canteen", "badges", "noon"].map(String::from);
    let general = Vec::from_iter((0..300).map(made_up).chain(real));
    let copy = Fixture::open(&store);
    let files = wait(copy.library.word_vectors(&general, &*copy.embedder)).unwrap().unwrap();
    store.blobs.borrow_mut().extend(files.blobs);
    store.manifest.replace(Some(files.manifest));
    store
}

/// What a site's search finds, and the words that it corrects.
fn on_site(store: &Rc<MemoryStore>, query: &str, by_meaning: bool) -> (Vec<String>, usize) {
    let request = Request {
        query,
        limit: 5,
        per_document: 1,
        title_weight: 0.5,
        prefix: false,
        languages: None,
        tag_groups: &[],
    };
    let snapshot = Fixture::open(store).library.snapshot();
    let found = wait(site::search(
        Stemmers::default(),
        &snapshot,
        &request,
        &site::Extras { by_meaning, places: &[] },
    ))
    .unwrap();
    (found.hits.into_iter().map(|hit| hit.source).collect(), found.corrections.len())
}

#[test]
fn a_word_that_no_page_has_finds_its_synonym_and_is_not_taken_for_a_typo() {
    let store = published();
    assert_eq!(on_site(&store, "automobile", false), (vec!["robots".into()], 1));
    let (found, corrections) = on_site(&store, "automobile", true);
    assert_eq!((&*found[0], corrections), ("parking", 0));
    assert!(found.len() < 4, "pages that are not near stay out: {found:?}");
    assert_eq!(
        on_site(&store, "automobile -wash", true).0.iter().find(|it| *it == "parking"),
        None
    );
}

#[test]
fn exact_matches_and_typos_fare_as_with_keywords_and_few_chance_words_find_anything() {
    let store = published();
    for query in ["canteen", "cantene", "badge", "canteen noon"] {
        let (by_keyword, by_meaning) =
            (on_site(&store, query, false), on_site(&store, query, true));
        assert_eq!((&by_meaning.0[0], by_meaning.1), (&by_keyword.0[0], by_keyword.1), "{query}");
    }
    let found = (0..100).filter(|&number| !on_site(&store, &made_up(number), true).0.is_empty());
    assert!(found.count() <= 12);
}

#[test]
fn they_stand_in_only_while_the_model_is_missing() {
    let store = published();
    let fixture = Fixture::open(&store);
    let search = |options: SearchOptions| {
        let (found, trace) = fixture.try_search("automobile", &options).unwrap();
        let ran = trace.stages.iter().any(|it| it.name == "word-vectors" && it.skipped.is_none());
        (found.hits[0].source.clone(), ran)
    };
    let with = |word_vectors| SearchOptions { word_vectors, ..Default::default() };
    assert!(!search(with(None)).1);
    assert_eq!(search(with(Some(true))), ("parking".into(), true));
    fixture.embedder.fails_after.set(Some(0));
    assert_eq!(search(with(None)), ("parking".into(), true));
    assert_eq!(search(with(Some(false))), ("robots".into(), false));
    assert_eq!(search(keyword()), ("robots".into(), false));

    let needed = Vec::from_iter(fixture.library.snapshot().blob_ids());
    store.blobs.borrow_mut().retain(|id, _| needed.contains(id));
    let offline = Fixture::open(&store);
    offline.embedder.fails_after.set(Some(0));
    assert_eq!(sources(&offline.search("canteen", &with(None)).hits), ["lunch"]);
}

#[test]
fn no_export_has_them_and_the_first_change_erases_them() {
    let store = published();
    let (fixture, export) = (Fixture::open(&store), Rc::new(MemoryStore::default()));
    wait(fixture.library.export(&*export)).unwrap();
    assert!(is_tidy(&export));
    assert_eq!(on_site(&export, "automobile", true).0, ["robots"]);

    wait(fixture.library.tidy()).unwrap();
    assert_eq!(on_site(&store, "automobile", true).0[0], "parking");
    fixture.remove("lunch");
    wait(fixture.library.tidy()).unwrap();
    assert!(is_tidy(&store) && !holds_bytes(&store, "canteen"));
}

#[test]
fn general_words_are_the_whole_words_of_any_kind_of_vocabulary() {
    let words =
        |entries: &str| general_words(&Vec::from_iter(entries.split(' ').map(String::from)));
    assert_eq!(words("[CLS] a ##ing leave 1999 Paris paris père"), ["leave", "paris", "père"]);
    assert_eq!(words("<s> ▁ ung ▁Urlaub ▁休 ▁отпуск"), ["urlaub", "отпуск"]);
    assert_eq!(words("ing Ġleave Ġ2"), ["leave"]);
}
