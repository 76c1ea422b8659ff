//! The stages of the query path.

use crate::support::*;
use citelet::{
    eval::{Evaluation, Question},
    library::NewDocument,
    retrieve::{Corpus, Filter, Fusion, Role, SearchOptions, Turn, Verdict, keyword},
    trace::Trace,
};
use std::{cell::Cell, collections::BTreeMap, rc::Rc};

fn reranked() -> SearchOptions {
    SearchOptions { rerank: true, ..SearchOptions::default() }
}

#[test]
fn bm25_matches_its_formula() {
    let fixture = Fixture::with(&[("a", "cat cat dog"), ("b", "dog"), ("c", "bird fish")]);
    let trace = fixture.try_search("cat", &keyword()).unwrap().1;
    let expected = (1.0_f32 + 2.5 / 1.5).ln() * 2.0 * 2.2 / (2.0 + 1.2 * (0.25 + 0.75 * 3.0 / 2.0));
    assert!((trace.stage("keyword").unwrap().ranking[0].score - expected).abs() < 1e-5);
}

#[test]
fn hybrid_finds_what_either_search_finds_and_traces_every_stage() {
    let fixture = Fixture::with(&[
        ("synonym", "The automobile."),
        ("code", "Part XK42 of many other listed spare things."),
        ("noise", "Weather."),
    ])
    .embedded();
    for fusion in [Fusion::Blend, Fusion::Rrf] {
        let (found, trace) =
            fixture.try_search("car XK42", &SearchOptions { fusion, ..reranked() }).unwrap();
        assert_eq!(sources(&found.hits)[2], "noise");
        assert!((found.hits.iter().map(|hit| hit.weight).sum::<f32>() - 1.0).abs() < 1e-5);
        let ran: Vec<_> = trace
            .stages
            .iter()
            .filter(|stage| stage.skipped.is_none())
            .map(|stage| &*stage.name)
            .collect();
        assert_eq!(
            ran,
            ["keyword", "vector", "fusion", "feedback", "excerpts", "rerank", "evidence"]
        );
    }
}

#[test]
fn reciprocal_rank_fusion_uses_its_constant() {
    let fixture = Fixture::with(&[("first", "red car"), ("second", "red barn roof")]).embedded();
    let options =
        SearchOptions { fusion: Fusion::Rrf, rrf_constant: 9.0, ..SearchOptions::default() };
    let trace = fixture.try_search("red car", &options).unwrap().1;
    assert!((trace.stage("fusion").unwrap().ranking[1].score - 10.0 / 11.0).abs() < 1e-6);
}

#[test]
fn a_chunk_without_a_vector_is_not_penalised() {
    let fixture =
        Fixture::with(&[("old", "The deposit is held by the agent for some years.")]).embedded();
    fixture.add(&[("new", "Deposit refund.")]);
    assert_eq!(
        sources(&fixture.search("deposit refund", &SearchOptions::default()).hits),
        ["new", "old"]
    );
}

#[test]
fn the_search_module_ranks_as_the_keyword_mode_does() {
    let fixture = Fixture::with(&[
        ("a", "Notice period."),
        ("b", "A notice of a long period of rain."),
        ("c", "Notices."),
    ]);
    let lean = wait(keyword::search(
        &fixture.library.snapshot(),
        &keyword::Request {
            query: "notice peroid",
            limit: 10,
            per_document: 10,
            title_weight: 0.0,
            prefix: false,
            languages: None,
            tag_groups: &[],
        },
    ))
    .unwrap();
    let full = fixture.search("notice peroid", &keyword());
    let essence = |hits: &[citelet::retrieve::Hit]| {
        hits.iter()
            .map(|hit| (hit.id.clone(), hit.score, hit.highlights.clone()))
            .collect::<Vec<_>>()
    };
    assert_eq!((essence(&lean.hits), lean.hits.len()), (essence(&full.hits), 3));
}

#[test]
fn filters_apply_inside_the_searches() {
    let fixture = Fixture::with(&[]);
    let mut documents: Vec<_> =
        (0..300).map(|n| record(&format!("legal-old/{n}.txt"), "Rent rent rent.")).collect();
    let dated = |source, date: &str| NewDocument {
        date: Some(date.into()),
        ..record(source, "Rent is one of many words in here.")
    };
    documents.extend([dated("legal/a.md", "2024-03-31"), dated("legal/b.txt", "2025-01-01")]);
    wait(fixture.library.add(documents)).unwrap();
    wait(fixture.library.tag("legal/b.txt", vec!["signed".into()])).unwrap();
    let fixture = fixture.embedded();
    let list = |entry: &str| Some(vec![entry.to_owned()]);
    let any = Filter::default;
    for (filter, expected) in [
        (Filter { folders: list("legal/"), ..any() }, &["legal/a.md", "legal/b.txt"][..]),
        (Filter { sources: list("legal/b.txt"), ..any() }, &["legal/b.txt"]),
        (Filter { formats: list("md"), ..any() }, &["legal/a.md"]),
        (Filter { tags: list("signed"), ..any() }, &["legal/b.txt"]),
        (Filter { to: Some("2024-03".into()), ..any() }, &["legal/a.md"]),
        (Filter { from: Some("2025".into()), ..any() }, &["legal/b.txt"]),
        (Filter { sources: Some(Vec::new()), ..any() }, &[]),
    ] {
        let hits =
            fixture.search("rent", &SearchOptions { filter, ..SearchOptions::default() }).hits;
        let mut found = sources(&hits);
        found.sort_unstable();
        assert_eq!(found, expected);
    }
    let filter = Filter { from: Some("01/02/2024".into()), ..any() };
    assert_eq!(
        fixture.try_search("rent", &SearchOptions { filter, ..keyword() }).unwrap_err().code,
        "invalid-filter"
    );
}

#[test]
fn several_libraries_rank_as_one() {
    let documents = [
        ("a", "Red car."),
        ("b", "Red barn by the road."),
        ("c", "A blue car on the road."),
        ("d", "Rain."),
    ];
    let (one, other) =
        (Fixture::with(&documents[..2]).embedded(), Fixture::with(&documents[2..]).embedded());
    let mut both = one.searcher();
    both.libraries.push(other.library.clone());
    let found =
        wait(both.search("red car", &SearchOptions::default(), &mut Trace::default())).unwrap();
    assert_eq!(
        found,
        Fixture::with(&documents).embedded().search("red car", &SearchOptions::default())
    );
}

#[test]
fn the_reranker_refines_first_results_within_its_depth_and_budget() {
    let mut documents: Vec<_> =
        (0..30).map(|n| (format!("doc{n}"), format!("Rent {n} and other long words"))).collect();
    documents.extend([("first".into(), "Rent".into()), ("answer".into(), "Rent logit=8".into())]);
    let fixture = Fixture::with(&[]);
    fixture.add(&documents);
    let shown = Rc::new(Cell::new(String::new()));
    let mut searcher = fixture.searcher();
    let first = shown.clone();
    searcher.on_first_hits = Some(Box::new(move |hits| first.set(hits[0].source.clone())));
    let found = wait(searcher.search(
        "rent",
        &SearchOptions { rerank_depth: 20, ..reranked() },
        &mut Trace::default(),
    ))
    .unwrap();
    assert_eq!(
        (&*shown.take(), &*found.hits[0].source, fixture.reranker.0.take()),
        ("first", "answer", 20)
    );

    fixture.search("rent", &SearchOptions { rerank_budget: Some(0.0), ..reranked() });
    assert_eq!(fixture.reranker.0.get(), 6);
}

#[test]
fn the_reranker_refuses_only_what_the_words_do_not_vouch_for() {
    for (logit, verdict) in [(8, Verdict::Strong), (-10, Verdict::Weak), (-12, Verdict::None)] {
        let fixture = Fixture::with(&[("a", &format!("The rent is high. logit={logit}"))]);
        let evidence = fixture.search("When is the rent for the garage due?", &reranked()).evidence;
        assert_eq!((evidence.verdict, &*evidence.basis), (verdict, "reranker"));
        assert_eq!(evidence.confidence >= 0.5, verdict != Verdict::None);
        assert_ne!(
            fixture.search("Is the rent high?", &reranked()).evidence.verdict,
            Verdict::None
        );
    }
    assert_eq!(
        Fixture::with(&[("a", "Rent.")]).search("volcano", &reranked()).evidence.verdict,
        Verdict::None
    );
}

#[test]
fn an_unsure_reranker_keeps_the_order() {
    let first = |logit: i32| {
        let fixture = Fixture::with(&[
            ("a", "The rent is due."),
            ("b", &format!("The rent is due. logit={logit}")),
        ]);
        fixture
            .search("rent", &SearchOptions { rerank_weight: 0.95, ..reranked() })
            .hits
            .remove(0)
            .source
    };
    assert_eq!((&*first(-6), &*first(-4)), ("a", "b"));
}

#[test]
fn english_models_never_deny_another_language() {
    let fixture =
        Fixture::with(&[("de", "Die Miete ist am ersten Tag des Monats fällig.")]).embedded();
    for question in ["Wann ist die Miete fällig?", "When is the rent due?"] {
        let found = fixture.search(question, &reranked());
        assert_ne!(found.evidence.verdict, Verdict::None, "{question}");
        assert_eq!(found.notices[0].code, "english-only-model");
    }
    assert_eq!(fixture.reranker.0.get(), 0);

    let swahili = Fixture::with(&[("sw", "Kodi inalipwa siku ya kwanza kila mwezi.")]).embedded();
    assert_ne!(
        swahili.search("Kodi inalipwa siku gani?", &reranked()).evidence.verdict,
        Verdict::None
    );
    assert_eq!(swahili.reranker.0.get(), 0);
}

#[test]
fn a_follow_up_keeps_its_subject_and_a_new_topic_drops_it() {
    let fixture = Fixture::with(&[
        (
            "acme",
            "Acme makes anvils. The advantages of buying there are price and speed of delivery.",
        ),
        ("globex", "Globex has advantages."),
        ("leave", "Parental leave lasts twelve weeks."),
    ])
    .embedded();
    let ask = |earlier: &[&str], question| {
        let turns = |text: &&str| {
            [
                Turn { role: Role::User, content: (*text).into() },
                Turn { role: Role::Assistant, content: "Yes.".into() },
            ]
        };
        fixture
            .search(
                question,
                &SearchOptions {
                    history: earlier.iter().flat_map(turns).collect(),
                    ..SearchOptions::default()
                },
            )
            .hits
    };
    assert_eq!(ask(&[], "What are its advantages?")[0].source, "globex");
    assert_eq!(ask(&["What does Acme make?"], "What are its advantages?")[0].source, "acme");
    assert_eq!(
        ask(&["What does Acme make?", "Is it old?"], "And the advantages?")[0].source,
        "acme"
    );
    for new_topic in ["How long is parental leave?", "What is Globex and what are its advantages?"]
    {
        assert_eq!(
            ask(&["What does Acme make?"], new_topic)[0],
            ask(&[], new_topic)[0],
            "{new_topic}"
        );
    }
}

#[test]
fn the_evaluator_reports_each_stage_down_to_the_prompt() {
    let fixture = Fixture::with(&[("wrong", "Rent"), ("right", "Rent is due monthly. logit=9")]);
    let question = Question {
        id: "q".into(),
        text: "rent -parking".into(),
        grades: BTreeMap::from([("right".into(), 1)]),
        answer: Some("due  Monthly".into()),
        ..Question::default()
    };
    let mut evaluation = Evaluation::default();
    for question in [question, Question { text: "volcano".into(), ..Question::default() }] {
        wait(evaluation.ask(&fixture.searcher(), question, &reranked(), 2000)).unwrap();
    }
    let report = evaluation.finish();
    let stages: Vec<_> = report
        .stages
        .iter()
        .map(|stage| (&*stage.name, stage.metrics.mrr10, stage.answered.unwrap()))
        .collect();
    assert_eq!(
        stages,
        [
            ("keyword", 0.5, 0.0),
            ("document", 0.5, 0.0),
            ("excerpts", 0.5, 0.0),
            ("rerank", 1.0, 1.0),
            ("prompt", 1.0, 1.0)
        ]
    );
    assert_eq!((report.answerable.strong, report.unanswerable.none), (1, 1));
    assert_eq!(report.run, [("q".to_owned(), vec!["right".to_owned(), "wrong".to_owned()])]);
}

#[test]
fn a_title_can_outweigh_repetition() {
    let fixture =
        Fixture::with(&[("often", "Borrow, borrow and borrow again."), ("other", "Weather.")]);
    let named = NewDocument { source: "named".into(), ..NewDocument::default() };
    let named = named.with_text("Borrowing", "References let a function use a value.");
    wait(fixture.library.add(vec![named])).unwrap();
    let first = |title_weight| {
        fixture.search("borrow", &SearchOptions { title_weight, ..keyword() }).hits[0]
            .source
            .clone()
    };
    assert_eq!([first(0.0), first(1.0)], ["often", "named"]);
}

#[test]
fn per_document_counts_documents_and_caps_their_hits() {
    let paragraphs: Vec<String> =
        (0..6).map(|n| format!("Cider {n}. {}", "cider press ".repeat(60))).collect();
    let long = paragraphs.join("\n\n");
    let fixture = Fixture::with(&[
        ("long", &long),
        ("short", "Some cider."),
        ("last", "One more word on cider vinegar."),
    ]);
    let options = SearchOptions { limit: 2, per_document: Some(2), ..keyword() };
    assert_eq!(sources(&fixture.search("cider", &options).hits), ["long", "long", "short"]);
}

#[test]
fn a_model_says_what_its_scores_mean() {
    struct Strict(MarkReranker);

    #[async_trait::async_trait(?Send)]
    impl citelet::host::Reranker for Strict {
        async fn score(&self, query: &str, passages: &[String]) -> citelet::Result<Vec<f32>> {
            self.0.score(query, passages).await
        }

        fn thresholds(&self) -> citelet::host::Thresholds {
            citelet::host::Thresholds { weak: 3.0, strong: 8.0 }
        }
    }

    let fixture = Fixture::with(&[("lease", "The rent is due. logit=4")]);
    let options = SearchOptions { rerank: true, ..keyword() };
    assert_eq!(fixture.search("rent", &options).evidence.verdict, Verdict::Strong);
    let mut searcher = fixture.searcher();
    searcher.reranker = Some(std::rc::Rc::new(Strict(MarkReranker::default())));
    let found = wait(searcher.search("rent", &options, &mut Default::default())).unwrap();
    assert_eq!(found.evidence.verdict, Verdict::Weak);
}
