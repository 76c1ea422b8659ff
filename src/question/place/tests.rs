use super::{has_subject, mentions};

fn named(question: &str) -> Vec<&str> {
    mentions(question).into_iter().map(|mention| &question[mention.span]).collect()
}

#[test]
fn places_are_read_as_people_name_them() {
    for (question, place) in [
        ("What is on page 12?", "page 12"),
        ("see p.7", "p.7"),
        ("what does page iv say", "page iv"),
        ("Summarise pages 3-5", "pages 3-5"),
        ("What is on the last slide?", "last slide"),
        ("the last slide of kickoff-talk", "last slide"),
        ("Explain section 4.2", "section 4.2"),
        ("Who pays under clause 12.3(a)?", "clause 12.3(a)"),
        ("Summarise chapter six", "chapter six"),
        ("What is in Appendix C?", "Appendix C"),
        ("the best score in Table 3", "Table 3"),
        ("What is in the Costs sheet?", "Costs sheet"),
        ("What does the introduction say?", "introduction"),
    ] {
        assert_eq!(named(question), [place], "{question}");
    }
}

#[test]
fn ordinary_words_are_no_places() {
    for question in [
        "How do I schedule a meeting?",
        "Why do I get page 404 errors?",
        "What followed the introduction of the euro?",
        "Is the first page load slow?",
        "Does the cover include floods?",
        "Answer like ['Page 2', 'Page 4']",
        "",
    ] {
        assert_eq!(named(question), [""; 0], "{question}");
    }
}

#[test]
fn a_question_may_ask_for_all_that_is_in_a_place() {
    let has = |question| has_subject(question, &mentions(question));
    assert!(!has("What is on page 3?") && !has("what does section 2 say"));
    assert!(has("Which date is on page 3?"));
}
