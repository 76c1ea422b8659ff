//! What may reach the model, and what may not.

use super::*;
use citelet::answer::{DrawnOn, Strategy};

fn office() -> Fixture {
    Fixture::of(vec![
        file("safe.md", "The code of the safe is 4711."),
        file("door.md", "The code of the door is on the rota."),
        file("log.md", &padding(40)),
    ])
}

#[test]
fn a_turn_that_drew_on_a_document_out_of_scope_is_left_out() {
    let fixture = office();
    let sent = |drawn_on: &str, scope: Option<&str>| {
        let mut options = after(&["What is the code of the safe?", "It is 4711 [1]."]);
        options.history_sources =
            vec![vec![], vec![DrawnOn { source: drawn_on.into(), ..DrawnOn::default() }]];
        options.search.filter.sources = scope.map(|source| vec![source.into()]);
        let model = Model::saying(&["What is the code of the door?"]);
        let answer = fixture.ask_with(Some(&model), "And of the door?", options);
        (
            model.prompts.take().concat().contains("It is 4711"),
            has_notice(&answer, "turns-left-out"),
        )
    };
    assert_eq!(sent("safe.md", None), (true, false));
    assert_eq!(sent("safe.md", Some("door.md")), (false, true));
    assert_eq!(sent("removed.md", None), (false, true));
}

#[test]
fn a_rework_sends_no_source_that_has_left_the_scope() {
    let (fixture, model) = (office(), Model::default());
    let question = "What is the code of the safe?";
    let last_sources = Some(fixture.quote(question).sources);
    let mut options = AskOptions { last_sources, ..after(&[question, "It is 4711 [1]."]) };
    options.search.filter.sources = Some(vec!["door.md".into()]);
    fixture.ask_with(Some(&model), "Make that shorter", AskOptions { force: true, ..options });
    let sent = model.prompts.take().concat();
    assert!(sent.contains("rota") && !sent.contains("4711"), "{sent}");
}

#[test]
fn beyond_the_limit_a_whole_document_is_offered_and_not_sent() {
    let fixture = office();
    let ask = |strategy, limit| {
        let options =
            AskOptions { strategy, max_auto_tokens: limit, budget: 600, ..AskOptions::default() };
        fixture.ask_with(Some(&Model::default()), "Summarise log.md", options)
    };
    let held = ask(Strategy::Auto, Some(2000));
    assert!(held.usage.requests == 0 && has_notice(&held, "not-sent-unasked"));
    assert!(held.offers[0].strategy == Strategy::Whole && held.offers[0].tokens > 2000);
    for (strategy, limit) in
        [(Strategy::Auto, None), (Strategy::Auto, Some(50_000)), (Strategy::Whole, Some(2000))]
    {
        assert_eq!(ask(strategy, limit).strategy, Strategy::Whole);
    }
}
