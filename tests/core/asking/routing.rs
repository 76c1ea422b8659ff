use super::*;

fn reports() -> Fixture {
    let report = |name: &str, year: u32, margin: u32| {
        let praise =
            format!("# Letter\n{name} thanks all who made {year} a good year for {name}.\n");
        let text = format!(
            "{}# Results\nThe operating margin was {margin}%.\n{}",
            praise.repeat(6),
            padding(14)
        );
        file(&format!("{}_{year}.md", name.to_uppercase().replace(' ', "")), &text)
    };
    Fixture::of(vec![
        report("North Star", 2021, 11),
        report("North Star", 2022, 12),
        report("Halcyon", 2022, 31),
    ])
}

#[test]
fn the_document_is_found_and_then_the_passage() {
    let fixture = reports();
    for (question, margin) in [
        ("North Star's 2022 margin", "12%"),
        (
            "What was the margin of North Star in FY21? Round your answer to one decimal place.",
            "11%",
        ),
        ("What was Halcyon's operating margin?", "31%"),
    ] {
        let answer = fixture.quote(question);
        assert!(
            answer.cited.citations[0].source.text.contains(margin),
            "{question}: {}",
            answer.cited.text
        );
        assert!(answer.trace.stage("route").unwrap().skipped.is_none());
    }
}

#[test]
fn a_topic_in_one_long_title_names_no_document() {
    let titled = |source: &str, title: &str, text: &str| {
        let mut new = file(source, text);
        new.document.title = title.into();
        new
    };
    let mut all: Vec<_> =
        (0..9).map(|n| titled(&format!("{n}.md"), "Enzyme Activation", "Heat slows it.")).collect();
    all.push(titled("long.md", "Activation of Clouds", &padding(14)));
    let answer = Fixture::of(all).quote("Does heat slow enzyme Activation?");
    assert!(answer.trace.stage("route").unwrap().skipped.is_some());
}

#[test]
fn both_sides_of_a_comparison_reach_the_prompt() {
    let prompt = reports().prompt("Compare Halcyon's and North Star's operating margin in 2022");
    assert!(prompt.contains("31%") && prompt.contains("12%"));
}

#[test]
fn a_side_that_is_not_covered_is_named() {
    let answer = reports()
        .quote("What was Halcyon's operating margin, and who sculpted the Parthenon frieze?");
    assert!(answer.cited.text.contains("31%") && has_notice(&answer, "part-not-found"));
}

#[test]
fn an_abbreviation_that_the_document_defines_is_expanded() {
    let text = format!(
        "# Terms\nStaff earn paid time off (PTO).\n{}# Year end\nUnused paid time off lapses in March.\n# Vouchers\nUnused vouchers lapse.",
        padding(6)
    );
    let answer = Fixture::of(vec![file("staff.md", &text)]).quote("When does unused PTO lapse?");
    assert!(answer.cited.citations[0].source.text.contains("March"), "{}", answer.cited.text);
}

#[test]
fn a_name_that_an_opening_only_mentions_does_not_outrank_the_answer() {
    let college = format!("# College\nIt was founded by Edith Maxwell.\n{}", padding(14));
    let optics = format!(
        "{}# Equations\nMaxwell formed a set of twenty scalar equations.\n{}",
        padding(14),
        "# Legacy\nMaxwell is remembered.\n".repeat(4)
    );
    let others = (0..4).map(|n| file(&format!("{n}.md"), &padding(13)));
    let all = [file("college.md", &college), file("optics.md", &optics)].into_iter().chain(others);
    let answer = Fixture::of(all.collect()).quote("How many scalar equations did Maxwell form?");
    assert!(answer.cited.citations[0].source.text.contains("twenty"), "{}", answer.cited.text);
}
