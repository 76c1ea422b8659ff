use super::*;

fn handbook() -> Fixture {
    let text = "# Opening hours\n9 to 5\n\
        # Induction\nBring these on your first day:\n- a passport\n- bank details\n- two photographs\nLunch is provided.\n\
        # Prices\n= Plan | Seats | Price\nBasic | 3 | £12\nTeam | 20 | £70\n\
        # Garage\nThe garage has a deposit of £200. The garage is cleaned on Fridays.\n\
        # Cellar\nThe cellar is cleaned on Mondays. The cellar has a deposit of £75.";
    Fixture::of(vec![file("handbook.md", text)])
}

/// The first quotation, and what is marked in it.
fn first(answer: &Answer) -> (String, Vec<String>) {
    let units: Vec<u16> = answer.cited.text.encode_utf16().collect();
    let end = answer.cited.markers[0].start;
    let text =
        |(start, end): (u32, u32)| String::from_utf16_lossy(&units[start as usize..end as usize]);
    let marks = answer.cited.highlights.iter().copied().filter(|mark| mark.1 <= end);
    (text((0, end - 1)), marks.map(text).collect())
}

#[test]
fn whole_units_are_quoted_with_the_answer_marked() {
    let fixture = handbook();
    for (question, quoted, marked) in [
        ("What are the opening hours?", "Opening hours: “9 to 5”", None),
        (
            "What should I bring on my first day?",
            "“Bring these on your first day:\na passport\nbank details\ntwo photographs”",
            None,
        ),
        ("What is the price of the Team plan?", "Plan: Team; Seats: 20; Price: £70", Some("£70")),
        (
            "How much is the deposit for the garage?",
            "“The garage has a deposit of £200.”",
            Some("£200"),
        ),
    ] {
        let (text, marks) = first(&fixture.quote(question));
        assert_eq!(text, quoted);
        assert!(marked.is_none_or(|marked| marks == [marked]), "{question}: {marks:?}");
    }
}

#[test]
fn a_follow_up_is_quoted_with_the_earlier_subject() {
    let history = after(&["How much is the deposit for the garage?", "£200 [1]"]);
    let answer = handbook().ask_with(None, "And for the cellar?", history);
    assert_eq!(first(&answer), ("“The cellar has a deposit of £75.”".into(), vec!["£75".into()]));
}

#[test]
fn each_part_of_a_question_gets_its_quotation() {
    let answer =
        handbook().quote("When is the garage cleaned, and what is the price of the Basic plan?");
    assert!(
        answer.cited.text.contains("Fridays") && answer.cited.text.contains("£12"),
        "{}",
        answer.cited.text
    );
}

#[test]
fn a_value_is_never_put_under_a_guessed_name() {
    let text = "# Sales\n=  |  | 2023 |  | 2022\nTurnover | $ | 90 | $ | 80\n# Speeds\n= Model | Small Large\nCheetah | 3 | 9";
    let fixture = Fixture::of(vec![file("figures.pdf", text)]);
    assert_eq!(first(&fixture.quote("turnover")).0, "Turnover — 2023: $90; 2022: $80");
    assert_eq!(first(&fixture.quote("cheetah")).0, "Cheetah: 3; 9");
}

#[test]
fn a_hidden_row_is_quoted_with_its_columns_and_its_mark() {
    let text = "# Prices\n= Plan | Seats | Price\nBasic | 3 | £12\nTeam | 20 | £70 | [hidden]";
    let answer = Fixture::of(vec![file("a.md", text)]).quote("What is the price of the Team plan?");
    assert_eq!(first(&answer).0, "Plan: Team; Seats: 20; Price: £70; [hidden]");
}

#[test]
fn a_struck_figure_is_not_marked_as_the_answer() {
    let fixture = Fixture::of(vec![file("a.md", "The garage has a deposit of ~~£150~~ £200.")]);
    assert_eq!(first(&fixture.quote("How much is the deposit for the garage?")).1, ["£200"]);
}
