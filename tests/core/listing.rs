//! Totals, facets, sorting and pages of a search.

use crate::support::*;
use citelet::{
    library::NewDocument,
    retrieve::{Facet, FacetChoice, SearchOptions, Sort},
};
use std::{collections::BTreeSet, rc::Rc};

/// 150 reports with both words, of which each third has them twice, and 30 with one word.
fn library() -> Fixture {
    let fixture = Fixture::open(&Rc::default());
    let document = |at: usize| {
        let text = match at {
            150.. => "Only the boiler valve.".to_owned(),
            _ if at.is_multiple_of(3) => {
                "# One\n\nA boiler leak.\n\n# Two\n\nThe boiler still has its leak.".into()
            }
            _ => format!("The boiler has a leak. {}", "Filler. ".repeat(at % 7)),
        };
        NewDocument {
            date: (!at.is_multiple_of(10)).then(|| format!("202{}-01-{:02}", at % 2, 1 + at % 28)),
            tags: Some(Vec::from_iter((at < 20).then(|| "urgent".to_owned()))),
            ..text_file(&format!("{}/{at}.md", if at < 100 { "north" } else { "south" }), &text)
        }
    };
    for part in [0..70, 70..180] {
        wait(fixture.library.add(part.map(document).collect())).unwrap();
    }
    fixture
}

fn counts(facets: &[Facet]) -> Vec<(&str, u32)> {
    facets.iter().map(|facet| (&*facet.value, facet.documents)).collect()
}

#[test]
fn pages_hold_each_match_once_and_add_up_to_the_total() {
    let fixture = library().embedded();
    for (per_document, sort) in
        [(None, Sort::Relevance), (Some(2), Sort::Relevance), (None, Sort::Oldest)]
    {
        let mut ids = Vec::new();
        for offset in (0..210).step_by(35) {
            let options =
                SearchOptions { offset, limit: 35, per_document, sort: Some(sort), ..keyword() };
            let found = fixture.search("boiler leak", &options);
            let totals = found.totals.unwrap();
            assert_eq!((totals.documents, totals.passages), (150, 200));
            let listed = BTreeSet::from_iter(totals.listed.iter().map(|one| &*one.source));
            assert_eq!(listed, BTreeSet::from_iter(sources(&found.hits)));
            ids.extend(found.hits.into_iter().map(|hit| hit.id));
        }
        assert_eq!((ids.len(), BTreeSet::from_iter(&ids).len()), (200, 200));
    }
}

#[test]
fn either_alternative_is_a_match() {
    let options = SearchOptions { sort: Some(Sort::Relevance), ..keyword() };
    let total = |query| library().search(query, &options).totals.unwrap().documents;
    assert_eq!(
        [total("valve OR leak"), total("boiler -leak"), total("boiler filler OR valve")],
        [180, 30, 116]
    );
}

#[test]
fn a_facet_is_counted_under_the_choices_in_the_others() {
    let facets = FacetChoice {
        folders: vec!["south".into()],
        years: vec!["2021".into()],
        ..FacetChoice::default()
    };
    let found = library()
        .search("boiler leak", &SearchOptions { facets: Some(facets), limit: 99, ..keyword() });
    let totals = found.totals.unwrap();
    assert_eq!((totals.documents, found.hits.len() as u32), (25, totals.passages));
    assert_eq!(counts(&totals.folders), [("north", 50), ("south", 25)]);
    assert_eq!(counts(&totals.years), [("2020", 20), ("2021", 25)]);
    assert_eq!((counts(&totals.formats), counts(&totals.tags)), (vec![("text", 25)], vec![]));
}

#[test]
fn by_date_the_undated_come_last_either_way() {
    let fixture = library();
    for (sort, query) in [(Sort::Newest, "boiler leak"), (Sort::Oldest, "file:north")] {
        let options =
            SearchOptions { sort: Some(sort), limit: 999, per_document: Some(1), ..keyword() };
        let dates =
            Vec::from_iter(fixture.search(query, &options).hits.into_iter().map(|hit| hit.date));
        let (dated, undated) = dates.split_at(dates.len() / 10 * 9);
        assert!(dated.len() >= 90 && undated.iter().all(Option::is_none));
        assert!(
            dated.is_sorted_by(
                |a, b| b.is_some() && if sort == Sort::Newest { a >= b } else { a <= b }
            )
        );
    }
}

#[test]
fn an_offset_alone_passes_over_the_first_of_the_same_ranking() {
    let fixture = library().embedded();
    for per_document in [None, Some(1)] {
        let page = |offset, limit| {
            let found =
                fixture.search("leak", &SearchOptions { offset, limit, per_document, ..keyword() });
            assert_eq!(found.totals, None);
            Vec::from_iter(found.hits.into_iter().map(|hit| hit.id))
        };
        assert_eq!([page(0, 10), page(10, 10)].concat(), page(0, 20));
    }
}

#[test]
fn what_matches_only_by_meaning_is_listed_too() {
    let fixture =
        Fixture::with(&[("garage", "The car."), ("kitchen", "Soup and bread.")]).embedded();
    let found = fixture.search(
        "automobile",
        &SearchOptions { sort: Some(Sort::Newest), ..SearchOptions::default() },
    );
    assert_eq!(
        (sources(&found.hits), found.totals.as_ref().unwrap().passages),
        (vec!["garage"], 1)
    );
}
