//! Equal things match however they are written, and the form that was typed ranks first.

use crate::support::*;
use citelet::retrieve::SearchOptions;

/// The texts that the query finds among these, best first.
fn ranked<'a>(query: &str, texts: &[&'a str]) -> Vec<&'a str> {
    let fixture = Fixture::with(&[]);
    fixture.add(&Vec::from_iter(
        (0..).zip(texts).map(|(at, text)| (format!("{at}"), text.to_string())),
    ));
    fixture.find(query).iter().map(|source| texts[source.parse::<usize>().unwrap()]).collect()
}

/// Each line is a query, the text that must rank first, and one that must rank lower if at all.
fn assert_first(cases: &str) {
    let is_wrong = |line: &&str| {
        let [query, right, near] = line.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        // Both ways round, since ties go by the source.
        [[right, near], [near, right]]
            .iter()
            .any(|texts| ranked(query, texts).first() != Some(&right))
    };
    let wrong: Vec<&str> = cases.lines().map(str::trim).filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Each spelling finds every other, below itself, although its own passage is the longest.
fn assert_equal(sets: &[&[&str]]) {
    let mut wrong = Vec::new();
    for set in sets {
        for (typed, other) in
            set.iter().flat_map(|typed| set.iter().map(move |other| (typed, other)))
        {
            let exact = format!("The note that we sent last spring says {typed} near its end.");
            let equal = format!("It says {other} here.");
            let found = ranked(typed, &[&equal, &exact, "Nothing of the kind is here."]);
            if typed != other && found != [&exact, &equal] {
                wrong.push(format!("{typed}, {other}: {found:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn numbers_match_by_value() {
    assert_equal(&[
        &[
            "3400000",
            "3,400,000",
            "3.400.000",
            "3 400 000",
            "3'400'000",
            "34,00,000",
            "3.4 million",
        ],
        &["85", "85.00", "85,00", "085", "eighty-five"],
        &["1234.5", "1,234.50", "1.234,50"],
        &["30", "thirty"],
        &["3rd", "third"],
    ]);
    assert_first(
        "3400000 | The bridge cost 3 400 000 kronor to build. | The tunnel cost 340000 kronor.
        2750000 | Das Grundstück wurde für 2.750.000 Euro verkauft. | Die Halle wurde für 275000 Euro verkauft.
        fee 85 | The cancellation fee comes to 85.00 per booking. | The fee is 850.
        invoice 482 | Invoice INV-000482 was paid by bank transfer. | Invoice INV-004820 was paid.
        INV-482 | Invoice INV-000482 was paid by bank transfer. | Invoice INV-004820 was paid.
        30 days notice | Either party may end the contract with thirty days notice. | Tenants get ninety days notice.
        thirty days | Either party may end the contract within 30 days. | Thirsty days.
        twenty five | The hall has room for 25 guests at its tables. | Twenty men and five dogs.
        14 Tage | Die Frist für den Widerruf beträgt vierzehn Tage. | Es sind vierzig Tage.",
    );
    assert!(ranked("400000", &["It cost 3 400 000 kronor."]).is_empty());
}

#[test]
fn dates_match_by_day() {
    assert_equal(&[&["2025-03-14", "14 March 2025", "March 14, 2025", "14.03.2025", "3/14/2025"]]);
    assert_first(
        "14 March 2025 | The lease was signed on 2025-03-14 by both parties. | The survey was on 2025-06-14.
        14 March 2025 | The lease was signed on 2025-03-14 by both parties. | The march of 14 May 2025.
        2024-11-27 | The boiler was serviced on 27 November 2024 by the fitter. | It broke on 27 July 2024.
        March 2025 | The lease was signed on 14/03/2025 by both parties. | It was 14/06/2025.
        14 March | The lease was signed on 2025-03-14 by both parties. | It was 2025-06-14.
        2025-03-14 | 契約は2025年3月14日に締結されました。 | 2025年6月14日です。
        Maxim 25 March 2016 | Maxim closed its plant in the valley on 03/25/2016. | 03/25/2016, 03/25/2016.
        3. Mai 2024 | Der Vertrag wurde am 03.05.2024 geschlossen. | Es war am 05.03.2024.",
    );
}

#[test]
fn compounds_match_open_closed_and_hyphenated() {
    assert_equal(&[
        &["database", "data base", "data-base"],
        &["login", "log in", "log-in"],
        &["user_token", "userToken", "user-token", "user token"],
        &["R&D", "R & D", "R and D"],
    ]);
    assert_first(
        "longterm | We prefer long term contracts with our growers. | The school term felt long.
        website | The web site is copied to a mirror every hour. | A spider spun its web on the site.
        data base | The database is copied to tape every night. | The base holds data.
        login | You must log in with your staff number. | The logic of the rule is simple.
        signup | You can sign up at the front desk today. | The signal is weak.
        online | The whole catalogue went on line last year. | The outline is short.
        short term | We offer short-term lets to all of our visiting staff. | The school term felt short.
        short-term | We offer short term lets to all of our visiting staff. | The school term felt short.
        state of the art | Our state-of-the-art lab opens to all students in May. | The art of the state.
        stack-list | Run stack-list to see every deployment that you own. | List the stack.
        email | Send an email to the office when you have arrived. | Send an e-mail.
        R&D | Spending on R&D doubled after the merger was completed last spring. | Take ramp R to gate D.
        Marks & Spencer | We bought all the shirts at Marks and Spencer in town. | Spencer marks essays.
        --force | Pass --force to write over the files that are there. | Never use force.",
    );
}

#[test]
fn a_word_that_is_found_another_way_is_not_corrected() {
    let fixture = Fixture::with(&[("a", "Log in within 30 days."), ("b", "The logic is thirsty.")]);
    for query in ["login", "thirty"] {
        let found = fixture.search(query, &keyword());
        assert_eq!((sources(&found.hits), found.corrections.len()), (vec!["a"], 0), "{query}");
    }
}

#[test]
fn words_match_through_their_affixes_and_digraphs() {
    assert_equal(&[&["Köln", "Koeln"], &["Århus", "Aarhus"]]);
    assert_first(
        "집 | 우리는 집에서 저녁을 먹었습니다. | 우리는 수집에서 배웁니다.
        책을 | 그 책은 도서관에 있습니다. | 그 가방을 교실에 두었습니다.
        학교에서 | 우리 학교는 아주 크고 오래되었습니다. | 식당에서 먹다.
        חוזה | הסעיף הזה מופיע בחוזה החדש. | הסעיף הזה מופיע במכתב החדש.
        והחוזה | הסעיף הזה מופיע בחוזה החדש. | הסעיף הזה מופיע במכתב החדש.
        مدرسة | ذهب الولد إلى البيت وللمدرسة اليوم. | ذهب الولد إلى السوق.
        Müller | Der Antrag wurde gestern von Frau Müller geprüft. | Das ist Frau Mueller.
        🚀 | Release notes: the new editor is out 🚀 | Release notes: the old editor is gone 🐛
        👍 | Thanks a lot 👍🏽 | Thanks 👎",
    );
    assert!(ranked("poet", &["The pot is hot."]).is_empty());
}

#[test]
fn the_readers_notations_match_as_people_type_them() {
    assert_equal(&[&["10⁶", "10^6"], &["m²", "m2", "m^2"], &["µg", "ug", "mcg"]]);
    assert_first(
        "10^6 | The limit is 10⁶ cells for each sample that is taken. | Take 6 of the 10.
        2x10^4 | The limit is 2×10⁴ cells for each sample that is taken. | Take 4 of the 10.
        h2o | Add some H₂O to the flask. | Add some H₂S.
        250 | The test costs £250¹ at the clinic. | It costs 2501.
        30 | The term is ~~30~~ 45 days. | It is 3045.
        50 μg | Take 50 µg of it with water each day. | Take 50 mg.
        hidden | Old rate: 395 [hidden] | New rate: 450",
    );
    for query in ["106", "2501", "7558"] {
        assert!(ranked(query, &["10⁶, £250¹ and 755₈."]).is_empty(), "{query}");
    }
}

#[test]
fn highlights_cover_what_was_found_in_the_place_of_the_query() {
    for (query, text, marked) in [
        ("login", "In time, log in here.", "log in"),
        ("data base", "A database.", "database"),
        ("3400000", "Pay 3 400 000 now.", "3 400 000"),
        ("2025-03-14", "On March 14, 2025.", "March 14, 2025"),
        ("🚀", "👩‍👧 Out 🚀 now.", "🚀"),
        ("form", "The form <https://example.org/form>.", "form"),
        ("ec41 claim", "Open <https://example.org/?ec-41>.", "ec-41"),
    ] {
        assert_eq!(highlighted(&Fixture::with(&[("a", text)]), query), [marked]);
    }
}

#[test]
fn an_address_is_found_but_crowds_nothing() {
    let links = "Home <https://example.org/install/install> ".repeat(5);
    let prose = "You can install it in a few minutes, if your machine has the room for it.";
    assert_eq!(ranked("install", &[&links, prose]), [prose, &links]);

    let linked = "Use the form <https://example.org/a/very/long/path/ec-41> today.";
    let fixture = Fixture::with(&[("linked", linked), ("plain", "Use the form today.")]).embedded();
    let hits = fixture.search("\"form today\"", &keyword()).hits;
    assert_eq!((hits.len(), hits[0].score), (2, hits[1].score));
    assert_eq!(fixture.find("ec-41"), ["linked"]);
    assert_eq!(fixture.find("form -path").len(), 2);
    assert!(fixture.embedder.passages.borrow().iter().all(|text| text == "Use the form today."));
}

#[test]
fn a_prefix_may_have_one_letter() {
    let many = (b'a'..=b'z').map(|letter| format!("p{0}x p{0}x ", char::from(letter)));
    let fixture = Fixture::with(&[("many", &many.collect::<String>()), ("rare", "The parking.")]);
    assert_eq!(fixture.find("p*"), ["many", "rare"]);
    assert_eq!(fixture.search("p", &SearchOptions { prefix: true, ..keyword() }).hits.len(), 2);
    assert!(fixture.find("p").is_empty() && fixture.find("t*").is_empty());
}
