//! Notes: what they keep, how they follow their documents, and that no damage to one blob costs any.

use crate::support::*;
use citelet::{
    cite::CitedText,
    library::{
        DocumentChange, NewNote, Note, NoteChange, NoteKind, Pin, Standing, publish::Extras,
        transfer::import,
    },
    storage::memory::MemoryStore,
};
use std::rc::Rc;

const NOTICE: &str = "Either party may end the lease by giving ninety days of written notice.";

fn with_lease() -> (Rc<MemoryStore>, Fixture) {
    let store = Rc::default();
    let fixture = Fixture::open(&store);
    put(&fixture, &format!("# Rent\n\nIt is due 😀 monthly.\n\n# Ending\n\n{NOTICE}"));
    (store, fixture)
}

fn put(fixture: &Fixture, text: &str) {
    wait(fixture.library.add(vec![text_file("lease.md", text)])).unwrap();
}

fn pin(text: &str) -> NewNote {
    let passage = Some(Pin { source: "lease.md".into(), text: text.into(), start: 0 });
    NewNote { passage, ..NewNote::default() }
}

fn write(fixture: &Fixture, comment: &str) -> String {
    wait(fixture.library.add_note(NewNote { comment: comment.into(), ..NewNote::default() }))
        .unwrap()
}

fn notes(fixture: &Fixture) -> Vec<Note> {
    wait(fixture.library.notes("")).unwrap()
}

fn comments(fixture: &Fixture) -> Vec<String> {
    notes(fixture).into_iter().map(|note| note.comment).collect()
}

#[test]
fn a_pin_follows_its_text_and_says_when_that_is_gone() {
    let (_, fixture) = with_lease();
    wait(fixture.library.add_note(pin(NOTICE))).unwrap();
    let state = || {
        let Note { body, standings, .. } = notes(&fixture).remove(0);
        let source = &body.citations[0].source;
        assert_eq!((&*source.text, &*source.library), (NOTICE, "test"));
        (standings[0], source.start, source.headings.join("/"))
    };
    assert_eq!(state(), (Standing::Intact, 37, "Ending".into()));
    put(&fixture, &format!("# Notice\n\n{NOTICE}\n\nMore."));
    assert_eq!(state(), (Standing::Intact, 8, "Notice".into()));
    put(&fixture, &NOTICE.replace("ninety", "sixty"));
    assert_eq!(state().0, Standing::Reworded);
    put(&fixture, "The lease runs for ever.");
    assert_eq!(state().0, Standing::Gone);
    put(&fixture, NOTICE);
    let change = DocumentChange { folder: Some("old".into()), ..DocumentChange::default() };
    wait(fixture.library.update(&["lease.md".into()], &change)).unwrap();
    assert_eq!(state(), (Standing::Intact, 0, String::new()));
    fixture.remove("old/lease.md");
    assert_eq!(state().0, Standing::Removed);
}

#[test]
fn a_pinned_figure_is_whole() {
    let (_, fixture) = with_lease();
    put(&fixture, "The monthly fee is $1,500. It is due now.");
    wait(fixture.library.add_note(pin("thly fee is $1"))).unwrap();
    let note = notes(&fixture).remove(0);
    assert_eq!(
        (&*note.body.text, &*note.standings),
        ("“monthly fee is $1,500” [1]", &[Standing::Intact][..])
    );
    put(&fixture, "The monthly fee is $1,500,000. It is due now.");
    assert_eq!(notes(&fixture)[0].standings, [Standing::Reworded]);
}

#[test]
fn no_word_of_a_model_or_the_user_becomes_a_source() {
    let (store, fixture) = with_lease();
    let invented = "The landlord owes the tenant a zeppelin.";
    assert_eq!(
        wait(fixture.library.add_note(pin(invented))).unwrap_err().code,
        "passage-not-found"
    );
    wait(fixture.library.add_note(pin(&NOTICE.replace("ninety", "zeppelin")))).unwrap();
    let answer = Some(CitedText { text: invented.into(), ..CitedText::default() });
    wait(fixture.library.add_note(NewNote { answer, ..NewNote::default() })).unwrap();
    write(&fixture, "Ask about zeppelins.");
    wait(fixture.library.set_instructions("Mention zeppelins.")).unwrap();

    assert_eq!(notes(&fixture)[0].body.text, format!("“{NOTICE}” [1]"));
    assert_eq!(fixture.find("zeppelin"), [""; 0]);
    let found = wait(fixture.library.notes("Zeppelins")).unwrap();
    assert_eq!(
        Vec::from_iter(found.iter().map(|note| note.kind)),
        [NoteKind::Model, NoteKind::Comment]
    );
    let published = Rc::new(MemoryStore::default());
    wait(fixture.library.publish(published.clone(), Extras { originals: true, vectors: true }))
        .unwrap();
    assert!(holds_bytes(&store, "zeppelin") && !holds_bytes(&published, "zeppelin"));
    assert_eq!(Fixture::open(&published).library.instructions(), "");
}

#[test]
fn notes_keep_their_order_across_pages_and_a_change_writes_little() {
    let (store, fixture) = with_lease();
    let mut expected =
        Vec::from_iter((0..100).map(|at| (write(&fixture, &format!("n{at}")), format!("n{at}"))));
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..60 {
        let (moved, to) = (expected.remove(random.usize(..100)), random.usize(..100));
        let before = store.blobs.borrow().clone();
        let change = NoteChange { position: Some(to), ..NoteChange::default() };
        wait(fixture.library.update_note(&moved.0, change)).unwrap();
        expected.insert(to, moved);
        assert!(store.blobs.borrow().keys().filter(|id| !before.contains_key(id)).count() <= 6);
    }
    assert_eq!(comments(&fixture), Vec::from_iter(expected.iter().map(|it| &*it.1)));
    assert!(is_tidy(&store));

    wait(fixture.library.remove_notes(&Vec::from_iter(expected.drain(1..).map(|it| it.0))))
        .unwrap();
    assert_eq!((fixture.library.note_count(), comments(&fixture)), (1, vec![expected.remove(0).1]));
}

#[test]
fn a_deleted_note_is_erased_and_an_empty_or_huge_one_is_refused() {
    let (store, fixture) = with_lease();
    let id = write(&fixture, "The code is swordfish.");
    let code = |comment: String| {
        let change = NoteChange { comment: Some(comment), ..NoteChange::default() };
        wait(fixture.library.update_note(&id, change)).unwrap_err().code
    };
    assert_eq!([code(" ".into()), code("x".repeat(200_001))], ["invalid-input", "too-large"]);
    assert!(holds_bytes(&store, "swordfish"));
    wait(fixture.library.remove_notes(std::slice::from_ref(&id))).unwrap();
    assert!(!holds_bytes(&store, "swordfish"));
    assert_eq!(code("Again.".into()), "note-not-found");
}

#[test]
fn notes_and_instructions_travel_in_an_export() {
    let (_, fixture) = with_lease();
    wait(fixture.library.add_note(pin(NOTICE))).unwrap();
    wait(fixture.library.set_instructions(" Be brief. ")).unwrap();
    let (exported, imported) = (Rc::new(MemoryStore::default()), Rc::new(MemoryStore::default()));
    wait(fixture.library.export(&*exported)).unwrap();
    wait(import(exported, &*imported)).unwrap();
    let copy = Fixture::open(&imported);
    assert_eq!((notes(&copy), copy.library.instructions()), (notes(&fixture), "Be brief.".into()));
}

#[test]
fn the_loss_of_any_blob_or_of_the_manifest_costs_no_note() {
    let (store, fixture) = with_lease();
    (0..40).for_each(|at| drop(write(&fixture, &format!("n{at}"))));
    let ids = Vec::from_iter(store.blobs.borrow().keys().copied().map(Some));
    for lost in ids.into_iter().chain([None]) {
        let damaged = copy_of(&store);
        match lost {
            Some(id) => drop(damaged.blobs.borrow_mut().remove(&id)),
            None => drop(damaged.manifest.take()),
        }
        assert!(!try_repair(damaged.clone()).unwrap().damaged.is_empty());
        assert_eq!(comments(&Fixture::open(&damaged)), comments(&fixture), "{lost:?}");
        assert!(is_tidy(&damaged) && try_repair(damaged).unwrap().damaged.is_empty());
    }
}
