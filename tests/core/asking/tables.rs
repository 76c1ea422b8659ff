use super::*;
use citelet::table::QueryAuthor;

/// 400 rows, of which the 200 for Leeds add up to 40,000.
fn deliveries() -> Fixture {
    let row =
        |n: u32| format!("Parcel {n} | {} | {n}\n", if n % 2 == 1 { "Leeds" } else { "York" });
    let text = format!("= Item | Depot | Amount\n{}", (1..=400).map(row).collect::<String>());
    Fixture::of(vec![
        file("deliveries.csv", &text),
        file("notes.md", "The total eclipse was seen in Leeds."),
    ])
}

fn figure(answer: &Answer) -> Option<f64> {
    answer.computation.as_ref()?.results[0].figures[0].value
}

#[test]
fn a_total_counts_every_row_and_cites_them() {
    let answer = deliveries().quote("total Amount for the Leeds depot");
    assert_eq!(figure(&answer), Some(40_000.0));
    assert!(
        answer.cited.text.starts_with("Total Amount where Depot is Leeds: 40,000 [1]"),
        "{}",
        answer.cited.text
    );
    assert!(answer.cited.text.contains("200 of the 400 rows in deliveries.csv"));
    assert!(answer.cited.citations.iter().all(|one| one.source.text.contains("Leeds")));
}

#[test]
fn a_follow_up_varies_the_query() {
    let answer =
        deliveries().ask_with(None, "And for York?", after(&["total Amount for Leeds", "40,000"]));
    assert_eq!(figure(&answer), Some(40_200.0));
}

#[test]
fn a_question_that_only_sounds_like_a_query_is_searched() {
    let answer = deliveries().quote("Where was the total eclipse seen?");
    assert!(answer.computation.is_none() && answer.cited.text.contains("eclipse"));
}

const UNPLAIN: &str = "What is the total amount for the West Yorkshire city?";

#[test]
fn a_model_writes_the_query_from_the_columns() {
    let model = Model::saying(&[r#"```json
        {"table": 1, "operation": "sum", "column": "Amount", "conditions": [{"column": "Depot", "test": "is", "value": "leeds"}]}
        ```"#]);
    let answer = deliveries().ask_with(Some(&model), UNPLAIN, AskOptions::default());
    assert!(
        model.last_prompt().contains("\"Depot\" (text), such as: Leeds; York")
            && !model.last_prompt().contains("Parcel 200")
    );
    assert_eq!(
        (figure(&answer), answer.computation.unwrap().by),
        (Some(40_000.0), QueryAuthor::Model)
    );
}

#[test]
fn where_no_query_fits_both_are_told_that_rows_are_missing() {
    for reply in [
        "NONE",
        r#"{"operation": "sum", "column": "Weight"}"#,
        r#"{"operation": "sum", "column": "Amount", "where": "1=1"}"#,
        r#"{"table": 9, "operation": "count"}"#,
    ] {
        let model = Model::saying(&[reply]);
        let answer = deliveries().ask_with(
            Some(&model),
            UNPLAIN,
            AskOptions { budget: 1000, force: true, ..AskOptions::default() },
        );
        assert!(answer.computation.is_none() && has_notice(&answer, "partial-table"), "{reply}");
        assert!(model.last_prompt().contains("only part of a table"));
    }
}

#[test]
fn a_whole_table_needs_no_warning() {
    let fixture = Fixture::of(vec![file("keys.csv", "= Key | Door\nK1 | Garage\nK2 | Cellar")]);
    assert!(!fixture.prompt("Which key opens the garage?").contains("only part"));
}

#[test]
fn a_rule_is_not_computed_from_what_was_spent() {
    let spent = file("expenses.csv", "= Kind | Amount\nMeals | 400\nMeals | 12\nTaxi | 9");
    let fixture =
        Fixture::of(vec![spent, file("policy.md", "The maximum amount for meals is £30.")]);
    assert!(fixture.quote("What is the maximum amount for meals?").cited.text.contains("£30"));
    assert_eq!(figure(&fixture.quote("the largest amount for meals")), Some(400.0));
}
