use super::{Format, serial, shown_with_stored};

#[track_caller]
fn check(cases: &[(&str, f64, &str)]) {
    let shown = |&(code, value, _): &(&str, f64, &str)| Format::parse(code).number(value, false);
    let wrong: Vec<_> = cases
        .iter()
        .map(|case| (case, shown(case)))
        .filter(|(case, shown)| case.2 != shown)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn units_currencies_and_scales_are_shown() {
    check(&[
        ("General", 0.1 + 0.2, "0.3"),
        ("Standard", 45000.0, "45000"),
        ("@", 1234.5, "1234.5"),
        (r#"0 "kg""#, 60.0, "60 kg"),
        (r#""Lot "General" m²""#, 12.5, "Lot 12.5 m²"),
        (r#""R$" #,##0.00"#, 1450.0, "R$ 1,450.00"),
        ("[$R$-416] #,##0.00", -380.0, "-R$ 380.00"),
        (r"#,##0.00\ [$€-407]", 5.0, "5.00 €"),
        ("0.00 USD", 5.0, "5.00 USD"),
        (r"_-* #,##0\ _D_M_-", 1200.0, "1,200"),
        ("#,##0,", 1_250_000.0, "1,250"),
        (r#"[>=1000000]0.0,,"M";[>=1000]0.0,"K";0"#, 2_500_000.0, "2.5M"),
        (r#"[>=1000000]0.0,,"M";[>=1000]0.0,"K";0"#, -12.0, "-12"),
        ("0.0%", 0.085, "8.5%"),
        ("0.##", 5.0, "5"),
        ("#", 0.0, "0"),
        ("00000", 2134.0, "02134"),
        (r"[<=9999999]###\-####;\(###\)\ ###\-####", 5_551_234_567.0, "(555) 123-4567"),
        (r"00\.000\.000\/0000\-00", 1_234_567_000_189.0, "01.234.567/0001-89"),
        (r#"# ?/?" in""#, 1.5, "1 1/2 in"),
        (r#"0.00E+00" mol""#, 1500.0, "1.50E+03 mol"),
        (r#""Yes";;"No""#, 0.0, "No"),
    ]);
}

#[test]
fn a_sign_is_never_lost() {
    check(&[
        ("#,##0;(#,##0)", -1250.0, "(1,250)"),
        ("0;[Red]0", -5.0, "-5"),
        ("0;[Red]-0", -5.0, "-5"),
        ("[Red][<0]0;0", -5.0, "-5"),
        ("[<100]0;0.0", -5.0, "-5"),
        ("▲0%;▼0%", -0.05, "▼5% (=-5%)"),
        ("General;-General", -5.0, "-5"),
        ("# ?/?", -0.5, "-1/2"),
        ("[h]:mm;-[h]:mm", -0.0625, "-1:30"),
        ("[h]:mm", -0.0625, "-1:30"),
    ]);
}

#[test]
fn what_a_format_hides_follows_what_it_shows() {
    const ACCOUNTING: &str = r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)"#;
    check(&[
        ("0", 2.5, "3 (=2.5)"),
        ("0.00", 1.005, "1.01 (=1.005)"),
        ("0.00", 100.0 / 3.0, "33.33"),
        ("0", 1.0 / 3.0, "0 (=0.333)"),
        ("0.00", 0.1 + 0.2 - 0.3, "0.00"),
        ("#,##0,", 1_250_600.0, "1,251 (=1250.6)"),
        ("0.00E+00", 123_456_789_012.0, "1.23E+11 (=123456789012)"),
        ("?/?", 0.3, "2/7 (=0.3)"),
        (ACCOUNTING, -1234.5, "$(1,234.50)"),
        (ACCOUNTING, 0.0, "$- (=0)"),
        (r#"[>100]"High";0"#, 140.0, "High (=140)"),
        (";;;", 7.0, "[hidden] 7"),
    ]);
    assert_eq!(Format::parse(";;;").text("key").trim(), "[hidden] key");
    assert_eq!(Format::parse(r#"@" Ltd""#).text("Ames"), "Ames Ltd");
    assert_eq!(Format::parse(ACCOUNTING).text("Ames"), "Ames");
}

#[test]
fn dates_have_one_reading_and_times_are_as_shown() {
    check(&[
        ("dd/mm/yy", 45352.0, "2024-03-01"),
        ("m/d/yy h:mm;@", 45352.604166666664, "2024-03-01 14:30"),
        ("dddd, mmmm d", 45352.0, "Friday 2024-03-01"),
        ("mmm-yy", 45689.0, "February 2025"),
        ("mmm-yy", 45716.0, "February 2025 (=2025-02-28)"),
        ("dd/mm/yy", -3.0, "-3"),
        ("mm:ss", 4.0 / 1440.0, "04:00"),
        ("mm:ss", 64.0 / 1440.0, "04:00 (=1:04:00)"),
        ("mm:ss.00", 62.35 / 86400.0, "01:02.35"),
        ("[h]:mm", 1.5625, "37:30"),
        ("[mm]:ss", 0.0625, "90:00"),
        ("h:mm AM/PM", 0.604166666666, "2:30 PM"),
        ("h:mm", 45352.25, "6:00 (=2024-03-01 06:00)"),
    ]);
    assert_eq!(serial("2024-03-01T06:00:00.000", false), Some(45352.25));
    assert_eq!(serial("1850-03-01", false), None);
}

#[test]
fn a_stored_text_gets_the_digits_that_it_hides() {
    for (shown, value, expected) in [
        ("1.235 €", 1234.56, "1.235 € (=1234,56 €)"),
        ("1.234,56 €", 1234.56, "1.234,56 €"),
        ("8%", 0.075, "8% (=7.5%)"),
        ("1,250", 1_250_000.0, "1,250"),
        ("5,00 €", -5.0, "-5,00 €"),
        ("1,23E+05", 123_456.0, "1,23E+05 (=123456)"),
        ("555-1234", 5_551_234.0, "555-1234"),
    ] {
        assert_eq!(shown_with_stored(shown.into(), value), expected);
    }
}

#[test]
fn no_code_or_value_panics() {
    const PIECES: &str = "0 # ? . , ; % @ * _ E+ e / \\ \" [ ] [h] [<1] [$€-1] General yy mmm d h mm ss .000 AM/PM B2 é 16 - ????";
    let pieces: Vec<_> = PIECES.split(' ').chain([" "]).collect();
    let mut seed = 1u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % limit
    };
    for _ in 0..20_000 {
        let code: String = (0..=below(9)).map(|_| pieces[below(pieces.len())]).collect();
        let format = Format::parse(&code);
        for value in [
            0.0,
            -1.5,
            1e-300,
            60.0,
            9_999.000_000_001,
            2_958_465.999_999,
            1e14,
            f64::MAX,
            f64::NAN,
        ] {
            assert!(!format.number(value, below(2) == 0).is_empty(), "{code} of {value}");
        }
    }
}
