//! Summaries, topics, near-duplicates and suggested questions.

use crate::support::*;
use citelet::{host::Thresholds, retrieve::Filter};
use std::{collections::BTreeSet, rc::Rc};

const SUBJECTS: [(&str, [&str; 3]); 3] = [
    ("bees", ["honey harvest", "queen cells", "hive"]),
    ("ships", ["cargo hold", "ballast tanks", "harbour"]),
    ("bread", ["sourdough starter", "rye flour", "oven"]),
];

fn report(words: [&str; 3], seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let sentence = |_| {
        let [a, b, c] = [(); 3].map(|()| words[random.usize(..3)]);
        format!("The {a} and the {b} of the {c} were in the weekly record {}.", random.u32(..))
    };
    Vec::from_iter((0..30).map(sentence)).join("\n\n")
}

fn library() -> Fixture {
    let fixture = Fixture::open(&Rc::default());
    for (number, (name, words)) in (0_u64..).zip(SUBJECTS) {
        let file = |at| text_file(&format!("{name}-{at}.md"), &report(words, 10 * number + at));
        wait(fixture.library.add((0..4).map(file).collect())).unwrap();
    }
    let copy = report(SUBJECTS[0].1, 1).replacen("weekly", "daily", 2);
    wait(fixture.library.add(vec![text_file("bees-copy.md", &copy)])).unwrap();
    fixture
}

#[test]
fn topics_hold_their_own_documents_and_are_named_by_their_own_terms() {
    let fixture = library().embedded();
    fixture.add(&[("late", "It has no vector yet.")]);
    let overview = wait(fixture.library.overview(&Filter::default(), Thresholds::COSINE)).unwrap();
    assert_eq!((overview.topics.len(), &*overview.ungrouped), (3, &["late".to_owned()][..]));
    for (name, words) in SUBJECTS {
        let topic =
            overview.topics.iter().find(|topic| topic.sources[0].starts_with(name)).unwrap();
        assert!(
            topic.sources.len() >= 4 && topic.sources.iter().all(|source| source.starts_with(name))
        );
        assert_eq!(
            BTreeSet::from_iter(topic.terms[..3].iter().map(|it| &**it)),
            BTreeSet::from(words)
        );
    }
    let pairs = Vec::from_iter(overview.near_duplicates.into_iter().map(|pair| pair.sources));
    assert_eq!(pairs, [("bees-1.md".into(), "bees-copy.md".into())]);
}

#[test]
fn only_a_copy_of_the_text_is_a_near_duplicate() {
    let fixture = library();
    let similar = || {
        wait(fixture.library.similar("bees-1.md", Thresholds { weak: 0.3, strong: 0.7 })).unwrap()
    };
    assert_eq!(similar(), []);
    fixture.try_embed("words").unwrap();
    let found =
        BTreeSet::from_iter(similar().into_iter().map(|one| (one.source, one.is_near_duplicate)));
    let expected = ["0", "2", "3", "copy"].map(|name| (format!("bees-{name}.md"), name == "copy"));
    assert_eq!(found, BTreeSet::from(expected));
}

#[test]
fn a_summary_is_cited_and_its_terms_are_not_everyones() {
    let fixture = library();
    let opening = "This report describes how the honey harvest of each hive was weighed.";
    let text = format!(
        "© 2020 All rights reserved by the owners of the honey harvest.\n\n{opening}\n\n{}",
        report(SUBJECTS[0].1, 99)
    );
    wait(
        fixture.library.add(vec![text_file("new.md", &text), text_file("list.md", "eggs\n\nmilk")]),
    )
    .unwrap();
    let summary = wait(fixture.library.summary("new.md")).unwrap();
    assert_eq!((summary.sentences.len(), &*summary.sentences[0].text), (3, opening));
    let units = Vec::from_iter(text.encode_utf16());
    for sentence in &summary.sentences {
        assert_eq!(
            String::from_utf16_lossy(&units[sentence.start as usize..sentence.end as usize]),
            sentence.text
        );
    }
    assert_eq!(
        BTreeSet::from_iter(summary.terms[..2].iter().map(|it| &**it)),
        ["honey harvest", "queen cells"].into()
    );
    assert_eq!(wait(fixture.library.summary("list.md")).unwrap().sentences[0].text, "eggs\n\nmilk");
}

#[test]
fn a_summary_says_what_a_thing_is_and_not_where_to_look() {
    let fixture = library();
    let pointer =
        "For the honey harvest and the queen cells, refer to the third part of this report.";
    let definition = "Apis Ltd is a family firm that has kept bees in the valley for a long time.";
    let text = format!("{pointer}\n\n{definition}\n\n{}", report(SUBJECTS[0].1, 99));
    wait(fixture.library.add(vec![text_file("new.md", &text)])).unwrap();
    assert_eq!(wait(fixture.library.summary("new.md")).unwrap().sentences[0].text, definition);
}

#[test]
fn suggested_questions_are_about_the_scope() {
    let fixture = library();
    let ask = |source: &str| {
        let filter = Filter { sources: Some(vec![source.into()]), ..Filter::default() };
        wait(fixture.library.suggest_questions(&filter)).unwrap()
    };
    let questions = ask("ships-0.md");
    assert!(
        questions.contains(&"What does ships-0.md say about ballast tanks?".into()),
        "{questions:?}"
    );
    assert!(questions.iter().all(|question| question.contains("ships-0.md")));
    assert_eq!(ask("nothing.md"), [""; 0]);
}
