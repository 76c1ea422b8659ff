//! A question's operators hold for all that its answer reads.

use super::*;
use citelet::answer::Strategy;

fn library() -> Fixture {
    Fixture::of(vec![
        file(
            "zoo.pdf",
            "# Wild\nThe jaguar hunts at night.\n# Shop\nA toy jaguar car runs on batteries.",
        ),
        file("motor.docx", "The jaguar engine runs on petrol."),
    ])
    .embedded()
}

fn assert_only_wild(prompts: &str) {
    let has = |text| prompts.contains(text);
    assert!(
        has("hunts") && !["batteries", "petrol", "type:", "-car"].into_iter().any(has),
        "{prompts}"
    );
}

#[test]
fn no_strategy_sends_what_is_excluded() {
    for strategy in [Strategy::Auto, Strategy::Whole, Strategy::PerDocument, Strategy::PerPassage] {
        let model = Model::default();
        let options = AskOptions { strategy, ..AskOptions::default() };
        library().ask_with(Some(&model), "When does the jaguar hunt? -car type:pdf", options);
        assert_only_wild(&model.prompts.borrow().concat());
    }
    assert_only_wild(&library().quote("jaguar -car type:pdf").cited.text);
    assert!(!library().quote("jaguar type:xlsx").found);
}

#[test]
fn they_outlast_a_rewrite_and_a_rework() {
    let model = Model::saying(&["jaguar runs at night"]);
    let options = AskOptions { rewrite: true, ..after(&["What is a jaguar?", "A cat."]) };
    library().ask_with(Some(&model), "When does it run? -car -type:docx", options);
    assert_only_wild(&model.last_prompt());

    let model = Model::default();
    library().ask_with(Some(&model), "Shorter, please", after(&["jaguar -car -engine", "A cat."]));
    let prompt = model.last_prompt();
    assert!(
        prompt.contains("hunts") && !prompt.contains("batteries") && !prompt.contains("petrol")
    );
}
