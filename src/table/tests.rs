use super::{Condition, Operation, Query, Test, evaluate, tables};
use crate::{Block, BlockKind};

/// The figures with their labels, and the notes. `only` is a value of the second column.
fn run(text: &str, operation: Operation, column: &str, only: &str) -> (String, String) {
    let block = |(at, line)| {
        (0, Block::new(if at == 0 { BlockKind::TableHeader } else { BlockKind::TableRow }, line))
    };
    let table = tables(text.lines().enumerate().map(block).collect()).remove(0);
    let condition = Condition {
        column: table.columns[1].name.clone(),
        test: Test::Is,
        values: vec![only.into()],
        not: false,
    };
    let query = Query {
        operation,
        column: (!column.is_empty()).then(|| column.into()),
        conditions: Vec::from_iter((!only.is_empty()).then_some(condition)),
        ..Query::default()
    };
    let outcome = evaluate(&table, &query).unwrap();
    let figures = outcome.lines.into_iter().map(|line| line.figure.label + &line.figure.text);
    (figures.collect::<Vec<_>>().join(", "), outcome.notes.join(" "))
}

fn sum(text: &str, column: &str) -> (String, String) {
    run(text, Operation::Sum, column, "")
}

#[test]
fn a_merged_amount_counts_once() {
    let budgets = "Site | Team | Budget
Lisbon | Clerks | 1,200
Lisbon | Drivers | 1,200 (shared)
Porto | Clerks | 1,200
Porto | Fitters | 1,200 (shared)
Faro | Drivers | 600
All Total | Sites | 3,000";
    let (total, notes) = sum(budgets, "Budget");
    assert_eq!(total, "3,000");
    assert!(notes.contains("counts once") && notes.contains("total row"), "{notes}");
    assert_eq!(run(budgets, Operation::Mean, "Budget", "").0, "1,000");
    assert_eq!(run(budgets, Operation::Sum, "Budget", "Drivers").0, "1,800");
    assert_eq!(run(budgets, Operation::Count, "", "").0, "5");

    let sideways = "Item | Q1 | Q2\nRent | 50 | 50 (shared)\nFuel | 50 | 50 (shared)\nTax | 1 | 2";
    assert_eq!([sum(sideways, "Q1").0, sum(sideways, "Q2").0], ["101", "102"]);
}

#[test]
fn hidden_rows_and_columns_count_and_are_named() {
    let rates =
        "Item | Cost [hidden] | Note\nVan | 450\nCar | 395 |  | [hidden]\nBus | 5 | old | [hidden]";
    let expected = ("850".into(), "2 rows are hidden in the file, and counted.".into());
    assert_eq!(sum(rates, "Cost"), expected);
    assert_eq!(run(rates, Operation::Count, "Note", "").0, "1");
}

#[test]
fn what_is_struck_out_does_not_count() {
    let terms = "No | Client | Days
1 | Ames | ~~30~~ 45
2 | ~~Bell~~ Cole | 10
3 | ~~Dunn~~ | ~~90~~
4 | Eads | ~~7~~";
    let (total, notes) = sum(terms, "Days");
    assert_eq!(total, "55");
    assert_eq!(
        notes,
        "1 row is left out because Days is struck out. 1 row is struck out, and not counted."
    );
    assert_eq!(run(terms, Operation::Sum, "Days", "Cole").0, "10");
}

#[test]
fn formatted_numbers_add_up() {
    for (cells, total) in [
        (["60 kg", "2.5 kg"], "62.5 kg"),
        (["60 kg", "250 g"], "in kg60 kg, in g250 g"),
        (["R$ 5,00", "R$ 1.450,50"], "R$1,455.50"),
        (["(1,250)", "2,000"], "750"),
        (["$ (1,250.00)", "$ 50.00"], "-$1,200.00"),
        (["3 (=2.5)", "(1,235) (=(1,234.56))"], "-1,232.06"),
        (["1 1/2", "3/4"], "2.25"),
        (["40 employees", "2 employees"], "42 employees"),
        (["12 pcs.", "3 pcs."], "15 pcs"),
        (["120 <https://example.org/a>", "5"], "125"),
    ] {
        let table = format!("Item | Value\nOne | {}\nTwo | {}", cells[0], cells[1]);
        assert_eq!(sum(&table, "Value").0, total, "{cells:?}");
    }
}

#[test]
fn a_total_of_rounded_rows_is_still_a_total() {
    let shares = "Site | Team | Cost\nA | x | 33.33\nB | y | 33.33\nC | z | 33.33\nNorth Total | all | 100.00";
    assert_eq!(sum(shares, "Cost").0, "99.99");
}

#[test]
fn a_listed_row_keeps_its_address() {
    let forms = "Form | Link\nLeave | Open <https://example.org/lr>\nClaim | Ask";
    let listed = run(forms, Operation::List, "", "Open").0;
    assert_eq!(listed, "Form: Leave; Link: Open <https://example.org/lr>");
}
