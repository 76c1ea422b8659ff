use super::*;
use crate::llm::Speaker;

fn leases() -> World {
    world(&[
        ("draft.txt", "The flat is bright. The notice period of the lease is 30 days."),
        ("signed.txt", "The flat is bright. The notice period of the lease is 60 days."),
        ("zoo.txt", "Penguins eat fish."),
    ])
}

#[test]
fn both_versions_reach_the_prompt_and_the_answer_is_checked() {
    let world = leases().saying("hm [3]</think>The notice period is 60 days [2].");
    let answer = world.ask("What is the notice period?");
    for part in ["file=\"draft.txt\"", "30 days", "file=\"signed.txt\"", "60 days"] {
        assert!(world.last_prompt().contains(part));
    }
    assert_eq!(
        (&*answer.cited.text, &*answer.reasoning),
        ("The notice period is 60 days [2].", "hm [3]")
    );
    let [citation] = &answer.cited.citations[..] else { panic!("one citation") };
    assert_eq!(citation.source.source, "signed.txt");
    assert_eq!(citation.support.as_ref().unwrap().start, 20);
    assert_eq!(
        answer.coverage,
        Coverage { documents: 3, consulted: 3, cited: 1, unreadable_pages: 0 }
    );
    let stages: Vec<_> = answer.trace.stages.iter().map(|stage| &stage.name).collect();
    assert_eq!(stages, ["strategy", "scope", "context", "generate", "check"]);
    assert!(world.searches.borrow()[0].1.rerank);
}

#[test]
fn with_no_evidence_the_model_is_not_called_unless_forced() {
    let world = leases().saying("Nothing.");
    let answer = world.ask("Who won the cup?");
    assert!(!answer.found && answer.cited.text.contains("do not appear to cover"));
    assert_eq!((world.purposes(), answer.cited.checks), (vec![], vec![]));
    let forced =
        world.try_ask("Who won the cup?", AskOptions { force: true, ..AskOptions::default() });
    assert_eq!(forced.unwrap().cited.text, "Nothing.");
}

#[test]
fn with_no_model_the_best_sentences_are_quoted() {
    let answer = leases().ask("What is the notice period?");
    let quoted = "“The notice period of the lease is 30 days.” [1]\n\n“The notice period of the lease is 60 days.” [2]";
    assert_eq!((answer.strategy, &*answer.cited.text), (Strategy::Quotations, quoted));
    assert_eq!(answer.cited.citations[1].source.source, "signed.txt");

    let answer = world(&[("a", "Penguins [7] eat fish.")]).ask("What do penguins eat?");
    assert_eq!(answer.cited.markers.iter().map(|marker| marker.id).collect::<Vec<_>>(), [1]);
    let summary = world(&[("report.pdf", &long_report())]).ask("Summarise report.pdf");
    assert!(summary.found && summary.cited.citations.len() == 6);
}

#[test]
fn an_overflow_is_repacked_by_rank() {
    let world = World { overflows_at: 500, ..world(&[("report.pdf", &long_report())]).with(echo) };
    let answer = world.ask("What was the output in week 33?");
    assert!(answer.cited.text.contains("231 tonnes") && answer.status == Status::Complete);
    assert_eq!(answer.sources.len(), world.last_prompt().matches("<source").count());
    let context = answer.trace.stage("context").unwrap();
    assert!(context.dropped.iter().any(|dropped| dropped.reason.contains("over the budget")));
    assert!(answer.usage.requests > 1);

    let hopeless = World { overflows_at: 10, ..leases().with(echo) };
    assert_eq!(hopeless.try_ask("Notice?", AskOptions::default()).unwrap_err().code, OVERFLOW);
}

#[test]
fn history_is_bounded_alternates_and_loses_its_old_markers() {
    let world = World { window: 1024, ..leases().saying("notice period") };
    let long = "It is long [1]. ".repeat(500);
    world
        .try_ask("And the notice?", after(&["Old?", "Old.", "How long is the lease?", &long]))
        .unwrap();
    let prompt = world.prompts.borrow()[1].clone();
    let roles: Vec<_> = prompt.messages.iter().map(|message| message.role).collect();
    assert_eq!(roles, [Speaker::System, Speaker::User, Speaker::Assistant, Speaker::User]);
    assert!(prompt.messages[2].content.starts_with("It is long. It"));
}

#[test]
fn a_follow_up_is_rewritten_and_falls_back_on_the_plain_question() {
    let searched = |rewrite: Result<&'static str>| {
        let world = leases().with(move |prompt| match prompt.purpose {
            Purpose::Rewrite => rewrite.clone().map(Into::into),
            _ => echo(prompt),
        });
        assert!(
            world.try_ask("And its notice?", after(&["Is there a lease?", "Yes."])).unwrap().found
        );
        let (query, options) = world.searches.take().pop().unwrap();
        (query, options.history.len())
    };
    assert_eq!(searched(Ok("Here it is:\nQuery: \"lease notice\"")), ("lease notice".into(), 0));
    assert_eq!(searched(Err(Error::new("down", "Down."))), ("And its notice?".into(), 2));
    assert_eq!(searched(Ok("Gibberish")), ("And its notice?".into(), 2));
}

#[test]
fn variants_and_a_hypothetical_answer_join_the_search() {
    let world = leases().with(|prompt| match prompt.purpose {
        Purpose::Variants => Ok("1. ending a lease\n2. 30 day rule".into()),
        _ => Ok("It is a month.".into()),
    });
    world
        .try_ask("Notice?", AskOptions { multi_query: true, hyde: true, ..AskOptions::default() })
        .unwrap();
    let options = &world.searches.borrow()[0].1;
    assert_eq!(options.variants, ["ending a lease", "30 day rule"]);
    assert_eq!(options.hypothetical.as_deref(), Some("It is a month."));
}

#[test]
fn a_refused_prompt_is_not_sent_and_a_stopped_answer_keeps_its_text() {
    let world = World { approves: false, ..leases().with(echo) };
    for options in [AskOptions::default(), after(&["Lease?", "Yes."]), using(Strategy::PerDocument)]
    {
        assert_eq!(world.try_ask("Notice?", options).unwrap().status, Status::Refused);
    }
    assert_eq!(world.purposes(), []);

    let answer = leases().saying("It is 30 days [1] and<hang>").ask("Notice?");
    assert_eq!((answer.status, answer.cited.citations.len()), (Status::Stopped, 1));
    assert!(answer.trace.stage("generate").unwrap().detail["prompt"].is_object());
}

#[test]
fn the_strategy_follows_the_question() {
    use Strategy::*;
    let names = ["acme contract.pdf", "contract.pdf", "old/summary.txt", "q3_report.docx"];
    let scope = names.map(|name| DocumentInfo { source: name.into(), ..DocumentInfo::default() });
    let cases = [
        ("Summarise Acme contract.pdf, please", Whole, 1),
        ("Give me a short summary of the Q3 report", Whole, 1),
        ("What is contract.pdf about?", Whole, 1),
        ("Summarize these documents", Whole, 4),
        ("Summarise the rules on parking", Retrieve, 4),
        ("Who wrote summary.txt?", Retrieve, 4),
        ("Which contracts renew automatically?", PerDocument, 4),
        ("How many of our supplier agreements have a cap?", PerDocument, 4),
        ("What is the notice period in each contract?", PerDocument, 4),
        ("Which clause of the contract covers notice?", Retrieve, 4),
        ("Which books did she write?", Retrieve, 4),
    ];
    for (question, strategy, documents) in cases {
        let plan = plan::choose(question, &AskOptions::default(), &scope, true).unwrap();
        assert_eq!((plan.strategy, plan.documents.len()), (strategy, documents), "{question}");
    }
    let many = vec![scope[0].clone(); 40];
    let plan = plan::choose("Which contracts renew?", &AskOptions::default(), &many, true).unwrap();
    assert_eq!((plan.strategy, plan.offer.unwrap().requests), (Retrieve, 41));
}

#[test]
fn bad_requests_have_their_own_codes() {
    let code = |question: &str, options| leases().try_ask(question, options).unwrap_err().code;
    assert_eq!(code(" ", AskOptions::default()), "empty-question");
    assert_eq!(code(&"a".repeat(100_001), AskOptions::default()), "question-too-long");
    assert_eq!(code("Notice?", using(Strategy::Research)), "endpoint-needed");
}
