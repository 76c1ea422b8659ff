use super::{Role, analyse, tokenize};

fn forms(text: &str, role: Role) -> String {
    let mut found = Vec::new();
    analyse(text, &mut |form| found.extend((form.role == role).then(|| form.folded.to_owned())));
    found.join(" ")
}

fn assert_aliases(cases: &[(&str, &str)]) {
    let wrong = cases.iter().map(|&(text, right)| (text, right, forms(text, Role::Alias)));
    let wrong: Vec<_> = wrong.filter(|(_, right, found)| right != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn numbers_have_one_usual_form() {
    assert_aliases(&[
        ("3 400 000", "3400000"),
        ("3\u{202f}400\u{202f}000,50", "3400000.5"),
        ("2.750.000", "2750000"),
        ("1'234'567.00", "1234567"),
        ("12,34,567", "1234567"),
        ("1.234,56", "1234.56"),
        ("2.500", "2500 2.5"),
        ("0.500", "0.5"),
        ("85.00 and 85,50", "85 85.5"),
        ("(.5)", "0.5"),
        ("INV-000482 INV000482", "482 482"),
        ("٠٠٤٢", "42"),
        ("3.4 million, $2.50m, 5k", "3400000 2.5 2500000 5000"),
        ("850, 1,000, 3.25, 5.3.2, 1,2,3, 0, 5 m, in 2024 300 came, 192.168.100.1", ""),
    ]);
}

#[test]
fn number_words_are_read_as_far_as_they_make_one_number() {
    assert_aliases(&[
        ("Thirty days", "30"),
        ("twenty-five, twenty five", "25 25"),
        ("two three", "2 3"),
        ("one hundred and twenty", "120"),
        ("a thousand and one", "1001"),
        ("two million three hundred thousand", "2300000"),
        ("twenty and five", "20 5"),
        ("the third and the twenty-first", "3rd 21st"),
        ("fünfundzwanzig, dreißig", "25 30"),
        ("vingt et un, treinta y cinco", "21 35"),
        ("millions, per million, once, seize", ""),
    ]);
}

#[test]
fn dates_have_one_usual_form() {
    for date in [
        "14 March 2025",
        "the 14th of March, 2025",
        "Mar. 14, 2025",
        "14-Mar-25",
        "14. März 2025",
        "14 de marzo de 2025",
        "14/03/2025",
        "3/14/25",
        "14.03.2025",
        "14. 3. 2025",
        "2025/3/14",
        "2025-03-14T09",
        "report_2025_03_14",
        "20250314",
        "2025年3月14日",
        "2025년 3월 14일",
    ] {
        assert!(forms(date, Role::Alias).starts_with("2025-03 --03-14 2025-03-14"), "{date}");
    }
    assert_aliases(&[
        ("2025-03-14", "2025-03 --03-14"),
        ("3/4/2025", "2025-04 --04-03 2025-04-03 2025-03 --03-04 2025-03-04"),
        ("March 2025; 14 March; March 14th", "2025-03 --03-14 --03-14"),
        ("5.3.12, 1-2-3, 40/13/2025, 2019-20, 1 2 2025, May we", ""),
    ]);
}

#[test]
fn notations_are_read_as_people_type_them() {
    assert_aliases(&[
        ("10⁶ 10^6 10^(6) 10⁻³ 10^-3", "10^6 10^6 10^6 10^-3 10^-3"),
        ("m² km^2 Ca²⁺ footnote¹", "m2 km2 ca2"),
        ("µg μg 50mcg μέρος", "ug ug ug"),
        ("R&D, Marks & Spencer, a && b", "r&d marks&spencer"),
    ]);
    assert_eq!(forms("£250¹ 755₈ H₂O", Role::Token(super::Kind::Word)), "250 755 h2o");
    assert_eq!(forms("🚀 👍🏽 ❤️ 🇸🇪🇩🇪 → ©", Role::Symbol), "🚀 👍 ❤ 🇸🇪 🇩🇪");
}

#[test]
fn an_address_takes_no_positions() {
    let text = "the form <https://example.org/ec-41> today";
    assert_eq!(analyse(text, &mut |_| ()), 3);
    assert!(forms(text, Role::Address).contains("ec 41"));
}

/// A published library cannot be rebuilt, so it must still have what a query asks for.
#[test]
fn any_text_keeps_the_tokens_of_the_first_analyser() {
    let pieces = "1 0 000 25 2025 03 . , - / _ ^ ( ² ⁻ & ' March one hundred and of million k $ µ 년 집 을 \
        新 🚀 🇸 é \u{301} ٣ A th";
    let pieces: Vec<&str> = pieces.split(' ').chain([" ", " ", "\u{a0}"]).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String =
            (0..random.usize(..10)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let (mut earlier, mut now) = (Vec::new(), Vec::new());
        tokenize(&text, |token| earlier.push((token.folded.to_owned(), token.position)));
        analyse(&text, &mut |form| {
            assert!(text.get(form.range.clone()).is_some() && !form.folded.is_empty(), "{text}");
            if matches!(form.role, Role::Token(_)) {
                now.push((form.folded.to_owned(), form.position));
            }
        });
        assert_eq!(earlier, now, "{text}");
    }
}
