use super::{CheckKind::*, *};

const TEXTS: [&str; 5] = [
    "Père 𝄞 signed it. Either party may end the lease with thirty days of written notice.",
    "Read rows[3] to get the tenant.",
    "The deposit is $12,500.00 and covers version 5.3.2. Pets are not allowed in the building.",
    "The company earned 2.5 million in the year to 24.12.2020.",
    "Die Kündigungsfrist für den Mietvertrag beträgt 90 Tage und ist schriftlich zu wahren.",
];

fn checked(answer: &str) -> CitedText {
    let source =
        |(text, id): (&str, u32)| Source { id, text: text.into(), start: 100, ..Source::default() };
    check(answer, &TEXTS.into_iter().zip(1..).map(source).collect::<Vec<_>>())
}

fn slice(text: &str, start: u32, end: u32) -> String {
    String::from_utf16(&text.encode_utf16().collect::<Vec<_>>()[start as usize..end as usize])
        .unwrap()
}

fn flags(answer: &str) -> Vec<(CheckKind, String)> {
    checked(answer)
        .checks
        .iter()
        .map(|check| (check.kind, slice(answer, check.start, check.end)))
        .collect()
}

fn ids(answer: &str) -> Vec<u32> {
    checked(answer).markers.iter().map(|marker| marker.id).collect()
}

#[test]
fn code_is_left_alone_lists_resolve_and_an_unknown_id_is_flagged() {
    let answer = "So `items[2]` [1, 3]. So [1][3]. Or [9].\n```js\nitems[4] = [5];\n```\n";
    assert_eq!(ids(answer), [1, 3, 1, 3, 9]);
    let cited: Vec<_> =
        checked(answer).citations.iter().map(|citation| citation.source.id).collect();
    assert_eq!(cited, [1, 3]);
    assert_eq!(flags(answer), [(UnknownSource, "[9]".into())]);
}

#[test]
fn markers_as_models_write_them() {
    assert_eq!(
        ids("a[1]. b [2-4] c [^1] 【2†x】 [Source 3; source 5] ［4］"),
        [1, 2, 3, 4, 1, 2, 3, 5, 4]
    );
    assert_eq!(ids("- item\n\n    more [2]\n\nA stray ` tick [1]"), [2, 1]);
    let none = "rows[3], my_list[1], a[2].b, x[0], [0, 1], [2019], [ref 2], [1](https://a.test), [a], [\
        \n\n    indented[1]\n\n``a`b[1]``\n~~~\n[1]";
    assert_eq!(ids(none), [0; 0]);
}

#[test]
fn each_marker_gets_the_sentence_for_its_own_claim() {
    let answer =
        "𝄞 Pets are not allowed [3], and the deposit is $12,500 [3]. Notice is 30 days.[1]";
    let CitedText { markers, citations, checks, .. } = checked(answer);
    let support = |index: usize| markers[index].support.clone().unwrap();
    assert_eq!(slice(answer, markers[0].start, markers[0].end), "[3]");
    assert!(support(0).text.starts_with("Pets") && support(1).text.starts_with("The deposit"));
    assert_eq!(slice(TEXTS[0], support(2).start - 100, support(2).end - 100), support(2).text);
    assert!(support(2).text.starts_with("Either"));
    assert_eq!(citations[0].support, Some(support(2)));
    assert_eq!(checks, []);
}

#[test]
fn numbers_are_compared_by_value() {
    for right in [
        "1. The deposit is 12500 dollars [3].",
        "The deposit is 12.500,00 [3].",
        "The company earned 2,500,000 in 2020 [4].",
        "The notice period for ending the lease is 90 days [5].",
    ] {
        assert_eq!(flags(right), [], "{right}");
    }
    for (wrong, number) in [
        ("The lease needs 60 days of notice [1].", "60"),
        ("The lease needs sixty-five days of written notice [1].", "sixty-five"),
        ("The deposit is 500 [3].", "500"),
        ("The deposit covers version 5.2.3 [3].", "5.2.3"),
    ] {
        assert_eq!(flags(wrong), [(Number, number.into())]);
    }
}

#[test]
fn quotations_must_be_in_the_cited_passage() {
    assert_eq!(flags("It says “either party may … with thirty days” [1]."), []);
    assert_eq!(
        flags("It says \"either party must end the lease\" [1]."),
        [(Quotation, "either party must end the lease".into())]
    );
}

#[test]
fn a_claim_that_the_passage_lacks_or_negates_is_flagged() {
    for claim in
        ["Penguins migrate across Antarctica in winter", "Pets are allowed in the building"]
    {
        assert_eq!(flags(&format!("{claim}. [3]")), [(Unsupported, format!("{claim}."))]);
    }
    assert_eq!(flags("No, pets aren't allowed in the building [3]."), []);
}

#[test]
fn only_claims_need_a_citation() {
    let answer = "## Terms of the rental lease\nThese are the main lease terms:\n\n\
        The lease needs written notice. Either party may end it [1]. The landlord owns a yacht.\n\
        The sources do not mention parking fees. Would you like more lease details?";
    assert_eq!(flags(answer), [(Uncited, "The landlord owns a yacht.".into())]);
}

#[test]
fn markers_can_be_taken_out() {
    assert_eq!(retain_markers("A [1, 9]. B [9]. `c[9]`", &[], |id| id == 1), "A [1]. B. `c[9]`");
}

#[test]
fn any_prefix_of_an_odd_answer_can_be_checked() {
    let answer = "[1] 「新幹線です。」【3】 “é. É [1]” ٣٫٥ 1'000 twenty-\n[2]\n| a | b |\n|-|-|\n| 1,2,3 [4]|\n```\né";
    for (end, _) in answer.char_indices() {
        let cited = checked(&answer[..end]);
        assert!(cited.checks.iter().all(|check| !slice(answer, check.start, check.end).is_empty()));
    }
}

fn messages(passage: &str, claim: &str) -> Vec<String> {
    let source = Source { id: 1, text: passage.into(), ..Source::default() };
    check(&format!("{claim} [1]."), &[source]).checks.into_iter().map(|one| one.message).collect()
}

const LEASE: &str = "Either party may end the lease with 60 days of written notice. The deposit is \
    returned within 14 days. The landlord inspects the flat two times a year. Disputes are heard by \
    the courts of Leeds. The fee rose from 10 pounds in May to 25 euros in June.";

#[test]
fn a_number_from_elsewhere_in_the_passage_is_flagged() {
    for (claim, original, changed) in [
        ("Either party may end the lease with 14 days of notice", "60", "14"),
        ("The deposit is returned within 60 days", "14", "60"),
        ("The landlord inspects the flat three times a year", "two", "three"),
        ("The fee rose from 25 pounds in May", "10", "25"),
    ] {
        let message = format!("The cited passage has {original} here, not {changed}.");
        assert_eq!(messages(LEASE, claim), [message]);
    }
    for claim in [
        "The lease may end with 60 days of notice, and the deposit is returned within 14 days",
        "The fee rose to 25 euros from 10 pounds",
        "The landlord inspects the flat 2 times a year",
    ] {
        assert_eq!(messages(LEASE, claim), [""; 0], "{claim}");
    }
    let fees = "Cats cost 30 per month. The monthly fee for dogs is 40.";
    assert_eq!(messages(fees, "Dogs cost 40 per month"), [""; 0]);
}

#[test]
fn a_number_keeps_its_scale() {
    let claim = "The company earned 2.5 billion";
    assert_eq!(flags(&format!("{claim} [4].")), [(Number, "2.5 billion".into())]);
    assert_eq!(messages("In billions\nThe company earned | 2.5", claim), [""; 0]);
}

#[test]
fn a_digit_in_a_name_counts_where_the_passage_has_its_like() {
    let claim = "The furnace burns coke, releasing lots of CO2 during Q4";
    let mut missing = messages("The furnace burns coke in Q3.", claim);
    missing.retain(|message| message.contains("not found"));
    assert_eq!(missing, ["4 was not found in the cited passage."]);
}

#[test]
fn a_number_that_names_a_source_is_no_claim() {
    assert_eq!(messages(LEASE, "Passage 1 says that the deposit is returned"), [""; 0]);
    assert_eq!(messages(LEASE, "The deposit is returned as resource 1").len(), 1);
}

#[test]
fn a_swapped_name_is_flagged_but_an_abbreviation_is_not() {
    assert_eq!(
        messages(LEASE, "Disputes are heard by the courts of Bristol"),
        ["Bristol was not found in the cited passage."]
    );
    let passage = "Disputes over the lease are heard by the courts of the United Kingdom.";
    assert_eq!(messages(passage, "Disputes over the lease are heard by courts in the UK"), [""; 0]);
}

#[test]
fn a_long_rewording_passes_if_it_keeps_a_core_of_the_passage() {
    let frame = "To avoid needless trouble later, remember that it is essential to";
    assert_eq!(messages(LEASE, &format!("{frame} give written notice to end the lease")), [""; 0]);
    assert_eq!(messages(LEASE, &format!("{frame} insure the flat against floods")).len(), 1);
}

#[test]
fn common_syllables_do_not_support_a_claim() {
    let passage = "การเช่าบ้านต้องมีการแจ้งล่วงหน้าเป็นเวลาหกสิบวัน";
    assert_eq!(messages(passage, "การเช่าบ้านต้องแจ้งล่วงหน้า"), [""; 0]);
    assert_eq!(messages(passage, "นกเพนกวินมีการอพยพข้ามทวีปในฤดูหนาว").len(), 1);
}

#[test]
fn the_excerpt_is_short_and_has_the_part_that_matters() {
    let sentence = "the boiler gets a service each autumn";
    for separator in [". And ", " é "] {
        let filler = ["nothing of note happened on that day"; 200].join(separator);
        let text = [&*filler, sentence, &filler].join(separator);
        let source = Source { id: 1, text, ..Source::default() };
        let (claim, sources) = ("An engineer looks at the boiler in autumn [1].", [source]);
        let review = futures::executor::block_on(review(claim, &sources, async || true));
        let excerpt = review.reworded[0].excerpt.text();
        assert!(excerpt.contains(sentence) && excerpt.len() < 700, "{excerpt}");
    }
}

#[test]
fn a_footnote_mark_that_was_copied_is_no_marker() {
    let source = Source { id: 1, text: "Rent is due. [^2]".into(), ..Source::default() };
    let cited = check("Rent is due [^2] [^1].", &[source]);
    assert_eq!(Vec::from_iter(cited.markers.iter().map(|marker| marker.id)), [1]);
}

#[test]
fn a_long_answer_is_checked_to_its_end_at_the_right_offsets() {
    for joint in [". ", ".\n", " "] {
        let claim = format!("Père 𝄞 may end the “lease with” thirty days of notice [1]{joint}");
        let answer = claim.repeat(2000) + "The deposit is $99 [3].";
        let cited = checked(&answer);
        let last = cited.checks.iter().rfind(|check| check.kind == Number).unwrap();
        assert_eq!(
            (cited.markers.len(), slice(&answer, last.start, last.end)),
            (2001, "99".into())
        );
    }
}

#[test]
fn a_check_that_is_stopped_still_resolves_the_markers() {
    let sources = [Source { id: 1, text: TEXTS[2].into(), ..Source::default() }];
    let stopped = review("The deposit is $99 [1].", &sources, async || false);
    let cited = futures::executor::block_on(stopped).settle();
    assert_eq!((cited.citations.len(), cited.markers.len(), cited.checks.len()), (1, 1, 0));
}
