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
