//! `-word`, `OR`, `AND` and fields, and the text that only looks like them.

use crate::support::*;
use citelet::{
    library::NewDocument,
    retrieve::{Mode, SearchOptions, Verdict, keyword},
};

fn library() -> Fixture {
    let fixture = Fixture::with(&[]);
    let file = |source, title: &str, text| {
        let mut file = text_file(source, text);
        file.document.title = title.into();
        file
    };
    let files: Vec<NewDocument> = vec![
        file("zoo/cats.pdf", "Big cats", "The jaguar hunts along the river at night."),
        file("motor/news 2024.docx", "Motor news", "The Jaguar car has a new engine."),
        file(
            "motor/sale.md",
            "Sale",
            "# One\n\nA jaguar poster.\n\n# Two\n\nUsed cars by the river.",
        ),
        file("zoo/otters.md", "Otters", "An otter swims in the river."),
    ];
    wait(fixture.library.add(files)).unwrap();
    fixture.embedded()
}

/// The initials of the files that are found, in order of the alphabet.
fn initials(sources: Vec<&str>) -> String {
    let mut all: Vec<&str> =
        sources.iter().map(|path| &path.split_once('/').unwrap().1[..1]).collect();
    all.sort_unstable();
    all.dedup();
    all.concat()
}

const CASES: [(&str, &str); 24] = [
    ("jaguar -car", "cs"),
    ("-car jaguar", "cs"),
    ("jaguar -engine -poster", "c"),
    ("jaguar -\"new engine\"", "cs"),
    ("jaguar -\"engine new\"", "cns"),
    ("jaguar -eng*", "cs"),
    ("jaguar -engime", "cns"),
    ("jaguar AND river", "c"),
    ("jaguar AND NOT car", "cs"),
    ("jaguar AND otter", ""),
    ("engine OR otter", "no"),
    ("\"new engine\" OR \"otter swims\"", "no"),
    ("river AND (otter OR jaguar)", "co"),
    ("jaguar title:cat", "c"),
    ("jaguar Title:\"motor news\"", "n"),
    ("jaguar -title:news", "cs"),
    ("jaguar file:motor/", "ns"),
    ("jaguar file:\"NEWS 2024\"", "n"),
    ("river file:zoo/*.md", "o"),
    ("jaguar type:pdf", "c"),
    ("jaguar type:word type:.pdf", "cn"),
    ("jaguar type:xlsx", ""),
    ("river -type:md", "c"),
    ("type:md", "os"),
];

#[test]
fn operators_narrow_a_search() {
    let fixture = library();
    for (query, right) in CASES {
        assert_eq!(initials(sources(&fixture.search(query, &keyword()).hits)), right, "{query}");
    }
    assert_ne!(fixture.search("engine OR otter", &keyword()).evidence.verdict, Verdict::None);
}

#[test]
fn they_hold_for_vectors_and_the_reranker_and_are_not_embedded() {
    let fixture = library();
    for mode in [Mode::Hybrid, Mode::Semantic] {
        let options = SearchOptions { mode: Some(mode), rerank: true, ..SearchOptions::default() };
        let scored = |query| -> Vec<_> {
            let hits = fixture.search(query, &options).hits;
            hits.into_iter().map(|hit| (hit.source, hit.text, hit.score)).collect()
        };
        let found = scored("automobile -car");
        assert!(found.len() == 3 && found.iter().all(|hit| !hit.1.contains("car")), "{found:?}");
        assert_eq!(scored("automobile type:pdf").len(), 1);
        assert_eq!(scored("jaguar -zebra -type:xlsx"), scored("jaguar"));
    }
}

#[test]
fn where_results_are_documents_a_word_anywhere_in_one_counts() {
    let fixture = library();
    let of_site = |query, prefix| {
        let request = keyword::Request {
            query,
            limit: 10,
            per_document: 3,
            title_weight: 0.5,
            prefix,
            languages: None,
            tag_groups: &[],
        };
        initials(sources(
            &wait(keyword::search(&fixture.library.snapshot(), &request)).unwrap().hits,
        ))
    };
    let options = SearchOptions { per_document: Some(3), ..keyword() };
    for (query, _) in CASES {
        let found = initials(sources(&fixture.search(query, &options).hits));
        assert_eq!(of_site(query, false), found, "{query}");
    }
    assert_eq!(of_site("jaguar -car", false), "c");
    assert_eq!(of_site("jaguar AND river", false), "cs");
    assert_eq!(of_site("river title:ot", true), "o");
    assert_eq!(of_site("jaguar -eng", true), "cns");
}

#[test]
fn what_only_looks_like_an_operator_is_text() {
    let fixture = Fixture::with(&[
        ("force", "Run git push --force with care."),
        ("cold", "It was -5 degrees."),
        ("env", "Call std::env in php: it works."),
        ("flags", "Give tar -v for more, and run find . -name x."),
        ("verbose", "Verbose output is long."),
        ("css", "Set -webkit-box there."),
        ("schema", "Write type:string and title: in file:///etc/schema."),
        ("terms", "Tea or coffee."),
    ]);
    for (query, first) in [
        ("push --force", "force"),
        ("degrees -5", "cold"),
        ("std::env php:", "env"),
        ("tar -v", "flags"),
        ("find -name", "flags"),
        ("What does -verbose do to output?", "verbose"),
        ("output with -verbose", "verbose"),
        ("-webkit-box", "css"),
        ("type:string", "schema"),
        ("title: write", "schema"),
        ("file:///etc/schema", "schema"),
        ("tea and cake", "terms"),
        ("tea - coffee", "terms"),
        ("IS THERE TEA AND CAKE", "terms"),
        ("Is there tea AND cake?", "terms"),
        ("AND tea OR", "terms"),
    ] {
        assert_eq!(fixture.find(query).first().map(|it| &**it), Some(first), "{query}");
    }
}

#[test]
fn no_mixture_of_operators_is_an_error() {
    let fixture = library();
    let pieces = [
        " ",
        " ",
        " ",
        "-",
        "\"",
        "(",
        ")",
        "?",
        "*",
        "OR",
        " OR ",
        " AND ",
        "NOT ",
        "title:",
        "file:",
        "type:",
        "pdf",
        "car",
        "river",
        "é",
        "🚀",
        "집을",
        "5",
        "&",
        "<http://a>",
        "⁶",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..3000 {
        let query: String =
            (0..random.usize(..10)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let options = SearchOptions { prefix: round % 2 == 0, ..keyword() };
        assert!(fixture.try_search(&query, &options).is_ok(), "{query:?}");
    }
    assert!(fixture.try_search(&"car OR river -otter ".repeat(10_000), &keyword()).is_ok());
}
