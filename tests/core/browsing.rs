//! Pages and counts of a library's documents.

use crate::support::*;
use citelet::{
    library::{Facet, NewDocument, PageRequest},
    retrieve::Filter,
};

fn shelf() -> Fixture {
    let fixture = Fixture::with(&[("b/10.txt", "Ten."), ("gone", "Gone."), ("Zoo", "Zebras.")]);
    fixture.add(&[("b/2.txt", "Two."), ("b/c/003.txt", "Three.")]);
    let titled = NewDocument { source: "Éclair".into(), ..NewDocument::default() };
    wait(
        fixture
            .library
            .add(vec![titled.with_text("Crème pâtissière", "Whisk."), text_file("a.md", "A.")]),
    )
    .unwrap();
    fixture.remove("gone");
    fixture
}

fn paths(fixture: &Fixture, request: PageRequest) -> (Vec<String>, usize) {
    let page = wait(fixture.library.page(&request)).unwrap();
    let paths = Vec::from_iter(page.documents.into_iter().map(|info| info.source));
    assert_eq!(wait(fixture.library.paths(&request)).unwrap(), paths);
    (paths, page.total)
}

#[test]
fn pages_are_in_a_file_managers_order_and_follow_changes() {
    let fixture = shelf();
    let all = ["a.md", "b/2.txt", "b/10.txt", "b/c/003.txt", "Éclair", "Zoo"].map(String::from);
    assert_eq!(paths(&fixture, PageRequest::default()), (all.to_vec(), 6));
    for offset in [0, 4, 6, usize::MAX] {
        let page = paths(&fixture, PageRequest { offset, limit: 3, ..PageRequest::default() });
        assert_eq!(page, (all.iter().skip(offset).take(3).cloned().collect(), 6));
    }
    let named =
        |name: &str| paths(&fixture, PageRequest { name: name.into(), ..Default::default() });
    assert_eq!([named(" CREME ").0, named("b/c").0], [["Éclair"], ["b/c/003.txt"]]);

    let filter = Filter { tags: Some(vec!["new".into()]), ..Filter::default() };
    let tagged = || paths(&fixture, PageRequest { filter: filter.clone(), ..Default::default() }).0;
    assert!(tagged().is_empty());
    wait(fixture.library.change_tags(&all[4..], &["new".into()], &[])).unwrap();
    fixture.remove("Zoo");
    assert_eq!(tagged(), ["Éclair"]);
}

#[test]
fn counts_have_facets_and_a_revision_that_only_a_change_moves() {
    let fixture = shelf();
    let counts = || wait(fixture.library.counts(&Filter::default())).unwrap();
    let pairs =
        |facets: Vec<Facet>| Vec::from_iter(facets.into_iter().map(|it| (it.value, it.documents)));
    assert_eq!(counts().documents, 6);
    assert_eq!(pairs(counts().folders), [("b".into(), 3), ("b/c".into(), 1)]);
    assert_eq!(pairs(counts().formats), [("record".into(), 5), ("text".into(), 1)]);

    let before = counts();
    wait(fixture.library.tidy()).unwrap();
    fixture.try_embed("words").unwrap();
    assert_eq!(counts(), before);

    let [some, tags] =
        [["Zoo", "a.md", "absent"], ["x", "y", "x"]].map(|all| all.map(String::from));
    wait(fixture.library.change_tags(&some, &tags, &[])).unwrap();
    wait(fixture.library.change_tags(&some[..1], &[], &tags[..1])).unwrap();
    assert_eq!(pairs(counts().tags), [("x".into(), 1), ("y".into(), 2)]);
    assert_ne!(counts().revision, before.revision);
}
