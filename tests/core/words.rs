//! What a query matches.

use crate::support::*;
use citelet::retrieve::{Filter, SearchOptions};

#[test]
fn a_japanese_word_beats_one_that_shares_a_character() {
    let fixture = Fixture::with(&[
        ("airport", "新千歳空港に着きました。"),
        ("train", "東京から新幹線で行きます。"),
    ]);
    assert_eq!(fixture.find("新幹線")[0], "train");
    assert_eq!(highlighted(&fixture, "新幹線"), ["新幹線"]);
}

#[test]
fn chinese_and_thai_match_across_word_boundaries() {
    let fixture = Fixture::with(&[
        ("zh", "我们在北京大学学习历史。"),
        ("other", "今天天气很好。"),
        ("th", "ฉันชอบกินข้าวผัดมาก"),
    ]);
    assert_eq!(fixture.find("京大学学"), ["zh"]);
    assert_eq!(fixture.find("史"), ["zh"]);
    assert_eq!(fixture.find("ข้าวผัด"), ["th"]);
}

#[test]
fn accents_match_in_every_spelling_and_highlights_cover_the_word() {
    for written in ["père", "pe\u{300}re"] {
        let fixture = Fixture::with(&[
            ("fr", &format!("👩‍👧 Le {written} de la mariée est là.")),
            ("en", "A pear is not a peer."),
        ]);
        for query in ["père", "pe\u{300}re", "pere", "PÈRES"] {
            assert_eq!(fixture.find(query), ["fr"], "{query}");
            assert_eq!(highlighted(&fixture, query), [written]);
        }
    }
}

#[test]
fn identifiers_match_whole_and_in_parts_and_the_whole_ranks_first() {
    let fixture = Fixture::with(&[
        ("prose", "Add the item, then check the tool and call us."),
        ("cart", "Use Cart.addItem() when a shopper picks a thing."),
        ("hook", "The check_tool_call hook runs before each request."),
    ]);
    assert_eq!(fixture.find("addItem"), ["cart", "prose"]);
    assert_eq!(fixture.find("check_tool_call"), ["hook", "prose"]);
    assert!(fixture.find("add item").contains(&"cart".to_owned()));
    assert!(fixture.find("tool_call").contains(&"hook".to_owned()));
    assert_eq!(highlighted(&fixture, "Cart.addItem"), ["Cart.addItem"]);
}

#[test]
fn versions_and_codes_match_exactly() {
    let fixture = Fixture::with(&[
        ("a", "Fixed in 5.2.3, see AB-1243."),
        ("b", "Fixed in v5.3.2, see AB-1234."),
        ("c", "Room 530"),
    ]);
    assert_eq!(fixture.find("5.3.2"), ["b"]);
    assert_eq!(fixture.find("5.3"), ["b"]);
    assert_eq!(fixture.find("ab1234")[0], "b");
    assert!(fixture.find("53").is_empty());
}

#[test]
fn no_query_is_an_error_and_the_c_languages_differ() {
    let fixture = Fixture::with(&[
        ("c", "Written in C for speed."),
        ("cpp", "Written in C++ for speed."),
        ("csharp", "Written in C# for speed."),
        ("rust", "Call std::env::args to read them, as in php."),
        ("hamlet", "To be, or not to be."),
    ])
    .embedded();
    for (query, first) in [
        ("C", "c"),
        ("C++", "cpp"),
        ("c#", "csharp"),
        ("std::env::args", "rust"),
        ("php:", "rust"),
        ("\"call std", "rust"),
        ("to be or not", "hamlet"),
    ] {
        assert_eq!(fixture.find(query)[0], first, "{query}");
    }
    assert_eq!(fixture.find("C++").len(), 1);
    let pieces = [
        "\"",
        "*",
        " ",
        "a",
        "\0",
        "é",
        "\u{301}",
        "新",
        "👩‍👧",
        "::",
        "-",
        "5.",
        "++",
        "\u{ad}",
        "İ",
        "ﷺ",
        "_",
        "speed",
        "\u{1}",
        "ß",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..2000 {
        let query: String =
            (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let options = SearchOptions { prefix: round % 2 == 0, ..SearchOptions::default() };
        assert!(fixture.try_search(&query, &options).is_ok(), "{query:?}");
    }
    assert_eq!(fixture.find(&"hamlet args ".repeat(50_000))[0], "rust");
}

#[test]
fn typos_are_corrected_and_shown() {
    let fixture = Fixture::with(&[
        ("mail", "You will receive a letter."),
        ("setup", "The configuration file."),
    ]);
    for (typed, searched, source) in [
        ("recieve", "receive", "mail"),
        ("configuraton", "configuration", "setup"),
        ("ocnfiguration", "configuration", "setup"),
    ] {
        let found = fixture.search(typed, &keyword());
        assert_eq!(sources(&found.hits), [source]);
        assert_eq!(
            (found.corrections[0].typed.as_str(), found.corrections[0].searched.as_str()),
            (typed, searched)
        );
    }
    assert!(
        fixture.search("recieve", &SearchOptions { typos: false, ..keyword() }).hits.is_empty()
    );
}

#[test]
fn a_correction_never_outranks_an_exact_match() {
    let fixture = Fixture::with(&[
        ("near", "Form, form, form."),
        ("exact", "A long text that has the word farm just once in it."),
    ]);
    assert_eq!(fixture.find("farm"), ["exact"]);
}

#[test]
fn a_question_keeps_real_words_that_the_library_lacks() {
    let fixture = Fixture::with(&[("a", "The mouse lives in the field near the river.")]);
    assert!(
        fixture
            .search("Which house stands near the river bank?", &keyword())
            .corrections
            .is_empty()
    );
}

#[test]
fn words_are_stemmed_in_their_documents_language() {
    let fixture = Fixture::with(&[
        ("en", "The war was running for years."),
        ("de", "Es war einmal eine Stadt mit vielen Häusern."),
        ("ru", "Мы читали интересные книги."),
        ("es", "Los niños cantaban en las calles de la ciudad."),
    ]);
    for (query, source) in
        [("runs", "en"), ("Haus", "de"), ("книга", "ru"), ("cantar", "es"), ("war years", "en")]
    {
        assert_eq!(fixture.find(query), [source], "{query}");
    }
}

#[test]
fn parts_of_german_compounds_match_below_the_word_itself() {
    let fixture = Fixture::with(&[
        ("compound", "Die Kündigungsfrist beträgt drei Monate."),
        ("word", "Die Frist für den Antrag endet nach einer langen Zeit im Mai."),
        ("middle", "Die Haftpflichtversicherung ist teuer."),
    ]);
    assert_eq!(fixture.find("Frist"), ["word", "compound"]);
    assert_eq!(fixture.find("Kündigung"), ["compound"]);
    assert_eq!(fixture.find("Pflichten"), ["middle"]);
    assert_eq!(highlighted(&fixture, "Versicherung"), ["Haftpflichtversicherung"]);
}

#[test]
fn a_quoted_phrase_is_required_in_both_searches() {
    let fixture = Fixture::with(&[
        ("apart", "A period of notice, and notice again."),
        ("together", "The notice period is long."),
    ])
    .embedded();
    assert_eq!(
        sources(&fixture.search("\"notice period\"", &SearchOptions::default()).hits),
        ["together"]
    );
    assert_eq!(fixture.find("“period of notice”"), ["apart"]);
    let found = fixture.search("\"long notice\"", &keyword());
    assert_eq!((found.hits.len(), found.notices[0].code.as_str()), (2, "phrase-not-found"));
}

#[test]
fn prefixes_match_on_request_and_below_the_whole_word() {
    let fixture = Fixture::with(&[
        ("longer", "Carpets everywhere."),
        ("whole", "A car stands outside the house."),
    ]);
    assert_eq!(fixture.find("car"), ["whole"]);
    assert_eq!(fixture.find("car*"), ["whole", "longer"]);
    assert_eq!(fixture.find("everywh"), ["longer"]);
    assert_eq!(
        sources(&fixture.search("car", &SearchOptions { prefix: true, ..keyword() }).hits),
        ["whole", "longer"]
    );
}

#[test]
fn a_stop_word_counts_in_a_query_of_two_words() {
    let fixture = Fixture::with(&[
        ("plain", "Let the bindings be."),
        ("pair", "Use if let for one of the patterns."),
    ]);
    assert_eq!(fixture.find("if let")[0], "pair");
    assert_eq!(fixture.find("if only let")[0], "plain");
}

#[test]
fn languages_that_share_a_script_are_told_apart() {
    let documents = [
        (
            "bg",
            "Наемателят трябва да уведоми наемодателя три месеца преди края на договора. Наемът се плаща всеки месец по банков път, а сметките за ток и вода са за сметка на наемателя.",
        ),
        (
            "fa",
            "مستأجر باید سه ماه پیش از پایان قرارداد به صاحبخانه اطلاع دهد. اجاره هر ماه پرداخت می‌شود و هزینه‌های آب و برق بر عهده مستأجر است.",
        ),
        (
            "ru",
            "Арендатор должен уведомить арендодателя за три месяца до окончания договора. Арендная плата вносится каждый месяц, а счета за воду и электричество оплачивает арендатор.",
        ),
        (
            "uk",
            "Орендар повинен повідомити орендодавця за три місяці до закінчення договору. Орендна плата сплачується щомісяця, а рахунки за воду й електроенергію оплачує орендар.",
        ),
    ];
    let fixture = Fixture::with(&documents);
    let listed = wait(fixture.library.list(&Filter::default())).unwrap();
    let languages: Vec<&str> = listed.iter().map(|info| &*info.language).collect();
    assert_eq!(languages, ["bg", "fa", "ru", "uk"]);

    let filter = Filter { languages: Some(vec!["uk-UA".into()]), ..Filter::default() };
    let found =
        fixture.search("Коли оплачують рахунки за воду?", &SearchOptions { filter, ..keyword() });
    assert_eq!(sources(&found.hits), ["uk"]);
    let unrelated = fixture.search(
        "Хто виграв чемпіонат світу з футболу у три?",
        &SearchOptions {
            filter: Filter { sources: Some(vec!["uk".into()]), ..Filter::default() },
            ..keyword()
        },
    );
    assert_eq!(unrelated.evidence.verdict, citelet::retrieve::Verdict::None);
}
