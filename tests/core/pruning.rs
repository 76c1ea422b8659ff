//! On generated libraries, pruning gives what scoring every posting gives, and merged segments give
//! what fresh ones do.

use crate::support::*;
use citelet::{
    library::NewDocument,
    retrieve::{
        Scope, SearchOptions,
        keyword::{Matches, Query},
    },
};
use std::collections::BTreeMap;

/// By Zipf's law, so that the commonest have long lists. Some have other spellings, or other stems.
fn word(random: &mut fastrand::Rng) -> String {
    const COMMON: [&str; 9] =
        ["lease", "notice", "café", "cafe", "web-site", "website", "thirty", "30", "leases"];
    match (600_f32.powf(random.f32()) as usize - 1, random.u8(..50)) {
        (rank @ ..9, _) => COMMON[rank].into(),
        (_, 0) => "war".into(),
        (rank, _) => [rank / 26, rank % 26]
            .iter()
            .fold("z".into(), |word, &at| format!("{word}{}o", (b'a' + at as u8) as char)),
    }
}

fn words(random: &mut fastrand::Rng, most: usize) -> String {
    Vec::from_iter((0..random.usize(1..=most)).map(|_| word(random))).join(" ")
}

type Plan = BTreeMap<String, (String, &'static str)>;

fn documents(plan: &Plan) -> Vec<NewDocument> {
    let document = |(source, (text, language)): (&String, &(String, &str))| {
        let mut new =
            NewDocument { language: Some(language.to_string()), ..text_file(source, text) };
        new.document.title = text.split(' ').nth(1).unwrap_or_default().into();
        new
    };
    plan.iter().map(document).collect()
}

/// A library with merges, replacements and removals behind it and still to be done, and what it holds.
fn library(random: &mut fastrand::Rng) -> (Fixture, Plan) {
    let (fixture, mut all) = (Fixture::with(&[]), Plan::new());
    for round in 0..10 {
        let mut some = Plan::new();
        for _ in 0..110 {
            let sections =
                (0..random.usize(1..12)).map(|at| format!("# {at}\n\n{}", words(random, 16)));
            let text = Vec::from_iter(sections).join("\n\n");
            let language = if random.u8(..40) == 0 { "de" } else { "en" };
            some.insert(format!("{}.txt", random.usize(..4000)), (text, language));
        }
        wait(fixture.library.add(documents(&some))).unwrap();
        all.extend(some);
        fixture.remove(&all.pop_last().unwrap().0);
        if round == 7 {
            wait(fixture.library.tidy()).unwrap();
        }
    }
    (fixture, all)
}

fn query(random: &mut fastrand::Rng) -> String {
    let text = words(random, 9);
    match random.u8(..8) {
        0 => format!("{text} z{}*", random.lowercase()),
        1 => format!("{text} notcie"),
        _ => text,
    }
}

#[test]
fn pruning_and_merging_change_no_result() {
    let rounds = if std::env::var_os("CITELET_ALL_FAULTS").is_some() { 8 } else { 1 };
    for seed in 0..rounds {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (fixture, plan) = library(random);
        let mut whole = Scope::default();
        whole.add("test", &fixture.library.snapshot());
        assert!(whole.parts[0].segment.chunks() > 4096 && whole.parts.len() > 1);
        let mut blocks = 0;
        for _ in 0..150 {
            let (text, step) = (query(random), [1, 1, 3, 40][random.usize(..4)]);
            let scope = whole.narrowed(|at| at / 100 % step == 0);
            let mut matches =
                wait(Matches::find(&scope, &Query::parse(&text, false), true)).unwrap();
            matches.weigh_within(&scope);
            wait(matches.boost_titles(&scope, [0.0, 0.5][random.usize(..2)])).unwrap();
            blocks += matches.groups().map(|group| group.postings.blocks.len()).sum::<usize>();
            for depth in [0, 1, 10, 100] {
                let best = matches.exhaustive_ranking(&scope, depth);
                assert_eq!(matches.ranking(&scope, depth), best, "seed {seed}: {text}");
            }
        }
        assert!(blocks > 1000, "only {blocks} blocks could have been skipped");

        // Small segments have no blocks, and nothing of them was copied.
        let fresh = Fixture::with(&[]);
        let mut all = documents(&plan);
        while !all.is_empty() {
            wait(fresh.library.add(all.split_off(all.len().saturating_sub(12)))).unwrap();
        }
        for round in 0..60 {
            // Until they are purged, deleted documents have a say in which completions are tried.
            if round == 30 {
                wait(fixture.library.compact()).unwrap();
            }
            let text = match round % 4 {
                0 => format!("\"{} {}\"", word(random), word(random)),
                _ if round < 30 => words(random, 9),
                _ => query(random),
            };
            let options = SearchOptions { title_weight: 0.5, ..keyword() };
            assert_eq!(fixture.search(&text, &options), fresh.search(&text, &options), "{text}");
        }
    }
}

#[test]
fn in_a_huge_vocabulary_common_words_and_near_ones_are_still_completed_and_corrected() {
    let code = |number: usize| {
        String::from_iter(
            [17_576, 676, 26, 1].map(|unit| (b'a' + (number / unit % 26) as u8) as char),
        )
    };
    let codes = Vec::from_iter((0..70_000).map(|number| format!("ref{}q", code(number * 6))));
    let fixture = Fixture::with(&[
        ("codes", &codes.join(" ")),
        ("policy", "A refund is a refund."),
        ("rare", "The reverberation."),
    ]);
    assert_eq!(fixture.find("ref*"), ["codes", "policy"]);
    assert_eq!(fixture.find(&format!("ref{}*", code(240_000))), ["codes"]);
    for (typed, source) in [("rwfund", "policy"), ("reverberatoin", "rare")] {
        assert_eq!(fixture.find(typed), [source]);
    }

    // Each of these reads a few shards, of the 400 KB that the words beginning with "ref" fill.
    for typed in ["ref*", "rwfund"] {
        let blobs = &fixture.library.snapshot().blobs;
        blobs.set_budget(0);
        blobs.set_budget(usize::MAX);
        fixture.find(typed);
        assert!(blobs.cached_bytes() < 250_000, "{typed} read {}", blobs.cached_bytes());
    }
}
