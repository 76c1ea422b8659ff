use super::*;

fn contracts() -> World {
    world(&[
        ("a.txt", "This contract renews automatically each year."),
        ("b.txt", "The rent is due monthly."),
        ("c.txt", "This contract renews automatically each month."),
    ])
}

fn read_or_none(prompt: &Prompt) -> Result<String> {
    if wording(prompt).contains("rent is due") { Ok("NONE.".into()) } else { echo(prompt) }
}

fn states(answer: &Answer) -> Vec<RowState> {
    answer.table.as_ref().unwrap().rows.iter().map(|row| row.state).collect()
}

#[test]
fn what_fits_is_offered_whole_and_sent_with_a_steady_prefix() {
    let world = world(&[("report.pdf", &long_report())]).with(echo);
    let frugal = AskOptions { budget: 1000, ..AskOptions::default() };
    let offers = world.try_ask("What was the output in week 3?", frugal).unwrap().offers;
    assert_eq!((offers[0].strategy, offers[0].requests), (Strategy::Whole, 1));
    let answer = world.try_ask("Any trend?", using(Strategy::Whole)).unwrap();
    world
        .try_ask(
            "And then?",
            AskOptions { strategy: Strategy::Whole, ..after(&["Any trend?", "Up."]) },
        )
        .unwrap();
    let prompts = world.prompts.borrow();
    assert_eq!((answer.sources.len(), prompts.len()), (60, 3));
    assert!(
        prompts[1].messages[..2] == prompts[2].messages[..2] && prompts[1].messages[1].ends_prefix
    );
    assert!(offers[0].tokens >= prompts[1].tokens);
}

#[test]
fn a_summary_reads_all_of_a_long_document_in_parts() {
    let text = long_report() + &long_report().replace('\n', " ").replace("week", "month");
    for (window, overflows_at) in [(700, usize::MAX), (100_000, 600)] {
        let world = world(&[("other.txt", "Penguins eat fish."), ("report.pdf", &text)]);
        let world = World {
            window,
            overflows_at,
            ..world.with(|prompt| echo(prompt).map(|text| crate::context::clip(&text, 60)))
        };
        let answer = world.ask("Summarise report.pdf");
        let sent: String = world.prompts.borrow().iter().map(wording).collect();
        assert!(
            (1..=60).all(|n| sent.contains(&format!("week {n} was"))
                && sent.contains(&format!("month {n} was")))
        );
        assert!(!sent.contains("Penguins"));
        assert_eq!(
            (answer.status, world.purposes().pop()),
            (Status::Complete, Some(Purpose::Merge))
        );
        assert_eq!(answer.cited.citations[0].source.id, 1);
        let traced =
            answer.trace.stages.iter().filter(|stage| stage.detail.get("prompt").is_some());
        assert_eq!(traced.count(), 6);
    }
}

#[test]
fn each_document_is_asked_and_the_findings_are_merged_once() {
    let world = contracts().with(read_or_none);
    let answer = world.ask("Which contracts renew automatically?");
    assert_eq!(world.purposes(), [Purpose::Read, Purpose::Read, Purpose::Read, Purpose::Merge]);
    assert_eq!(states(&answer), [RowState::Answered, RowState::Silent, RowState::Answered]);
    let cited: Vec<_> =
        answer.cited.citations.iter().map(|citation| &citation.source.source).collect();
    assert_eq!(cited, ["a.txt", "c.txt"]);
    assert_eq!((answer.coverage.consulted, answer.cited.checks), (3, vec![]));
}

#[test]
fn a_row_cannot_cite_another_documents_source() {
    let world = contracts().with(|prompt| {
        if prompt.purpose == Purpose::Read { Ok("Renews [1].".into()) } else { echo(prompt) }
    });
    let answer = world.ask("Which contracts renew automatically?");
    assert_eq!(answer.cited.text, "Renews [1]. Renews. Renews.");
    assert!(!answer.table.unwrap().rows[2].cited.markers[0].known);
}

#[test]
fn a_table_resumes_after_a_stop_a_failure_or_a_changed_file() {
    let question = "Which contracts renew automatically?";
    let resume = |answer: &Answer| {
        let stored = serde_json::json!({ "resume": answer.table });
        serde_json::from_value::<AskOptions>(stored).unwrap()
    };
    let at_third = |reply: Result<String>| {
        contracts().with(move |prompt| {
            if wording(prompt).contains("c.txt") { reply.clone() } else { read_or_none(prompt) }
        })
    };
    let stopped = at_third(Ok(HANG.into())).ask(question);
    let failed = at_third(Err(Error::new("down", "Down."))).ask(question);
    assert_eq!((stopped.status, states(&stopped)[2]), (Status::Stopped, RowState::Pending));
    assert_eq!((failed.status, states(&failed)[2]), (Status::Incomplete, RowState::Failed));
    for earlier in [&stopped, &failed] {
        let world = contracts().with(read_or_none);
        let answer = world.try_ask(question, resume(earlier)).unwrap();
        assert_eq!(world.purposes(), [Purpose::Read, Purpose::Merge]);
        assert_eq!((answer.cited.citations.len(), answer.coverage.consulted), (2, 3));
        assert_eq!(answer.cited.checks, []);
    }
    let mut changed = contracts().with(read_or_none);
    changed.files[0].1 = "This contract never renews.".into();
    assert!(changed.try_ask(question, resume(&stopped)).unwrap().cited.text.contains("never"));
    assert_eq!(changed.try_ask("Other?", resume(&stopped)).unwrap_err().code, "invalid-option");
}

#[test]
fn a_small_window_asks_each_passage_and_weights_the_merge() {
    let text = |n: u32| {
        format!("The fee is {n} pounds. {}", "It is paid to the office by the tenant. ".repeat(14))
    };
    let world = World {
        window: 520,
        ..world(&[("a", &text(1)), ("b", &text(2)), ("c", &text(3))]).saying("A fee [1].")
    };
    assert_eq!(world.ask("What is the fee?").strategy, Strategy::PerPassage);
    assert_eq!(world.purposes(), [Purpose::Read, Purpose::Read, Purpose::Read, Purpose::Merge]);
    assert_eq!(world.last_prompt().matches("weight=\"0.33\"").count(), 3);
}

#[test]
fn research_searches_and_reads_within_its_bound() {
    let filler = "Nothing.\n".repeat(9);
    let files = [
        ("a", &*format!("Ann owns the boat.\n{filler}")),
        ("b", &*format!("{filler}Harbour rules.\nThe berth costs 40.")),
    ];
    let replies =
        RefCell::new(vec!["It costs 40.", "READ: [6]", "I need more.\n**SEARCH:** harbour"]);
    let researcher = world(&files).with(move |_| Ok(replies.borrow_mut().pop().unwrap().into()));
    let options = AskOptions { max_steps: 3, ..using(Strategy::Research) };
    let answer = researcher.try_ask("What does Ann pay?", options).unwrap();
    let steps: Vec<_> = answer.steps.iter().map(|step| (step.action, &*step.input)).collect();
    assert_eq!(steps, [("search", "What does Ann pay?"), ("search", "harbour"), ("read", "b")]);
    assert!(researcher.last_prompt().contains("The berth costs 40."));

    let repetitive = world(&files).saying("SEARCH: boat");
    assert_eq!(repetitive.try_ask("Ann?", using(Strategy::Research)).unwrap().steps.len(), 2);
}

#[test]
fn notes_are_estimated_saved_on_a_stop_and_resumed() {
    let calls = Cell::new(0);
    let world = world(&[("report.pdf", &long_report())]).with(move |_| {
        calls.set(calls.get() + 1);
        Ok(if calls.get() == 11 { HANG } else { "From the plant's\nreport." }.into())
    });
    let world = World { window: 2048, ..world };
    let estimate = || {
        world.serve(async |services| estimate_notes(services, &Filter::default()).await).unwrap()
    };
    let write =
        || world.serve(async |services| write_notes(services, &Filter::default()).await).unwrap();
    assert_eq!((estimate().chunks, world.purposes()), (60, vec![]));
    let first = write();
    assert_eq!((first.status, first.written, first.remaining), (Status::Stopped, 10, 50));
    let (expected, second) = (estimate().usage, write());
    assert_eq!(
        (second.written, second.remaining, second.usage.requests),
        (50, 0, expected.requests)
    );
    assert!(
        (1.0..1.1).contains(&(expected.prompt_tokens as f32 / second.usage.prompt_tokens as f32))
    );
    assert_eq!(world.notes.borrow()["report.pdf#59"], "From the plant's report.");
    assert!(
        world.last_prompt().contains("week 1 was") && world.last_prompt().contains("week 59 was")
    );
    assert_eq!(write().usage.requests, 0);
}
