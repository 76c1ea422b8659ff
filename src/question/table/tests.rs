use super::queries;
use crate::{
    Block, BlockKind,
    table::{Table, evaluate, tables},
};

const DELIVERIES: &str = "Order ID | Date | Depot | Status | Units | Amount (£) | Driver
101 | 2024-01-15 | Leeds | Paid | 2 | 100.50 | Ames
102 | 2024-03-02 | York | Overdue | 5 | 700 | Bell
103 | 2024-03-20 | Leeds | Overdue | 1 | 1,200
104 | 2024-05-09 | Milton Keynes | Paid | 4 | 40 | Ames
105 | 2025-03-01 | York | Paid | 8 | 650 | Ames
Total |  |  |  | 20 | 2,690.50";

fn table(text: &str) -> Table {
    let block = |(at, line)| {
        (0, Block::new(if at == 0 { BlockKind::TableHeader } else { BlockKind::TableRow }, line))
    };
    tables(text.lines().enumerate().map(block).collect()).remove(0)
}

/// Each figure, after its group or the first cell of its row.
fn answer(question: &str) -> String {
    let table = table(DELIVERIES);
    let outcomes = queries(&Vec::from_iter(question.split(" >> ")), &table, "deliveries.csv")
        .into_iter()
        .map(|query| evaluate(&table, &query).unwrap());
    let figures = outcomes.flat_map(|outcome| outcome.lines).map(|line| {
        let label = line.figure.label.split(';').next().unwrap().trim_start_matches("Order ID: ");
        format!("{label} {}", line.figure.text).trim().to_owned()
    });
    figures.collect::<Vec<_>>().join(", ")
}

#[test]
fn plain_wordings_give_the_figures() {
    for (question, expected) in [
        ("total Amount for the Leeds depot", "1,300.50"),
        ("What is the total amount?", "2,690.50"),
        ("How much did we spend in Milton Keynes?", "40"),
        ("sum of amount excluding Leeds", "1,390"),
        ("total amount for Leeds and York", "Leeds 1,300.50, York 1,350"),
        ("total amount for Leeds and York together", "2,650.50"),
        ("total amount in March 2024", "1,900"),
        ("total amount between February and May 2024", "1,940"),
        ("total amount per year", "2024 2,040.50, 2025 650"),
        ("total amount over 600", "2,550"),
        ("total units where amount is under £200", "6"),
        ("What is the total amount for order 103?", "1,200"),
        ("average units by status", "Paid 4.67, Overdue 3"),
        ("median amount", "650.00"),
        ("How many rows have status Overdue?", "2"),
        ("how many deliveries are not paid", "2"),
        ("How many deliveries were overdue after 10 March 2024?", "1"),
        ("how many rows have at least 5 units", "2"),
        ("how many deliveries have no driver?", "1"),
        ("How many units for York?", "13"),
        ("How many depots are there?", "3"),
        ("the largest amount", "103 1,200"),
        ("the two smallest deliveries by amount", "104 40, 101 100.50"),
        ("top 2 depots by total amount", "York 1,350, Leeds 1,300.50"),
        ("Which depot has the highest amount?", "York 1,350, 103 1,200"),
        ("Which driver has the most deliveries?", "Ames 3"),
        ("Which month had the highest total amount?", "March 2024 1,900"),
        ("the latest delivery for Leeds", "103 2024-03-20"),
        ("Which depot spent the most?", "York 1,350"),
        ("total amount but Leeds", "1,390"),
        ("how many deliveries have not been paid", "2"),
        ("how many deliveries have a driver", "4"),
        ("total amount between November and March 2025", "650"),
        ("total amount in March and May 2024", "1,940"),
        ("total amount through March 2024", "2,000.50"),
        ("total amount in 2024 vs 2025", "2024 2,040.50, 2025 650"),
        ("total amount for Leeds >> and in 2025? >> And York?", "650"),
        ("total amount in May 2024 >> what about March?", "1,900"),
        ("list the overdue deliveries", "102, 103"),
    ] {
        assert_eq!(answer(question), expected, "{question}");
    }
}

#[test]
fn a_word_that_the_table_does_not_explain_gives_no_figure() {
    for question in [
        "total amount for Bristol",
        "total amount before tax",
        "total amount last month",
        "total weight for Leeds",
        "How many days of leave does Leeds get?",
        "How many people live in the north?",
        "total amount not counting refunds",
        "How much can I spend in York?",
        "How many refunds did Ames get?",
        "total amount for Leeds or Overdue",
        "how many deliveries are under 100 or over 1000",
        "total amount for Leeds in 2024 and York in 2025",
        "Is the average amount above 500?",
        "how many depots have a total over 900",
        "total amount for depots with more than 1 deliveries",
        "average number of deliveries per depot",
        "average of the top 2 amounts",
        "highest and lowest amount",
        "total and average amount for York",
        "",
    ] {
        assert_eq!(answer(question), "", "{question}");
    }
}

#[test]
fn what_a_column_counts_is_added_up() {
    let table =
        table("Year | Wild Ducks | Survey Date\n2019 | 120 | 2019-04-02\n2020 | 135 | 2020-05-01");
    let figure = |question| {
        let query = queries(&[question], &table, "ducks.csv").pop()?;
        Some(evaluate(&table, &query).unwrap().lines.remove(0).figure.text)
    };
    assert_eq!(figure("how many ducks were there in total?").as_deref(), Some("255"));
    assert_eq!(figure("which year had the most ducks").as_deref(), Some("135"));
    assert_eq!(figure("average number of geese between 2019 and 2020"), None);
    assert_eq!(figure("how many herons in 2020"), None);
}

#[test]
fn prices_are_not_added_up_and_numbers_are_read_as_their_column_is() {
    let table = table(
        "Product | Quantity | Unit Price | Rush\nWidget | 5 | 1.250,50 € | Yes\nWidget | 2 | 6.000,00 € | No\nGadget | 1 | 0,40 € | No",
    );
    let figures = |question| {
        let figure = |query| evaluate(&table, &query).unwrap().lines.remove(0).figure.text;
        queries(&[question], &table, "orders.csv").into_iter().map(figure).collect::<Vec<_>>()
    };
    assert_eq!(figures("How much does a Widget cost?"), [""; 0]);
    assert_eq!(figures("How many Widgets were sold?"), ["7", "2"]);
    assert_eq!(figures("how many orders are rush"), ["1"]);
    assert_eq!(figures("how many orders have a price over 5.000"), ["1"]);
    assert_eq!(figures("how many orders have a price over .5"), ["2"]);
}
