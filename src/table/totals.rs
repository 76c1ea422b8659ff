//! Tells a table's own totals from its data, so that nothing is counted twice.

use super::{
    model::{Kind, Table},
    number::{ONE, Quantity},
    row::Row,
    words::is_blank,
};

const TOTAL_WORDS: &[&str] = &[
    "total",
    "totals",
    "subtotal",
    "subtotals",
    "sum",
    "average",
    "mean",
    "overall",
    "gesamt",
    "summe",
    "gesamtsumme",
    "zwischensumme",
    "insgesamt",
    "totaal",
    "subtotaal",
    "totale",
    "totaux",
    "totalt",
    "summa",
    "suma",
    "razem",
    "toplam",
    "Итого",
    "Всего",
    "合计",
    "合計",
    "总计",
    "小计",
    "小計",
];
const QUALIFIERS: [&str; 4] = ["grand", "sub", "sous", "all"];
/// Rows with no label are tested by their sums only in tables up to this long.
const MAX_STATEMENT_ROWS: usize = 500;
/// Smaller numbers add up to their neighbour by chance.
const TELLING: i128 = 100 * ONE;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    None,
    /// "Total Energies" or "Leeds Total": a name or a total.
    Possible,
    /// "Total" or "Total current assets".
    Plain,
}

fn label(cell: &str) -> Label {
    let words = || cell.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_in = |list: &[&str], word: &str| list.iter().any(|own| own.eq_ignore_ascii_case(word));
    if !words().take(1).chain(words().next_back()).any(|word| is_in(TOTAL_WORDS, word)) {
        return Label::None;
    }
    let mut rest = words().filter(|word| !is_in(TOTAL_WORDS, word) && !is_in(&QUALIFIERS, word));
    let is_plain = rest.all(|word| !word.starts_with(char::is_uppercase));
    if is_plain { Label::Plain } else { Label::Possible }
}

pub fn remove_totals(table: &mut Table) {
    let (width, count) = (table.columns.len(), table.rows.len());
    let label_of = |row: &Row| (0..row.width()).map(|at| label(row.cell(at))).max();
    let labels: Vec<Label> = table.rows.iter().filter_map(label_of).collect();
    let is_usually_filled =
        |&column: &usize| table.cells(column).filter(|cell| !is_blank(cell)).count() * 2 > count;
    let naming: Vec<usize> = (0..width)
        .filter(|&at| table.columns[at].kind != Kind::Number || table.has_years(at))
        .filter(is_usually_filled)
        .collect();
    let gaps = |row: &Row| naming.iter().filter(|&&at| is_blank(row.cell(at))).count();
    let is_unnamed = |row: &Row| !naming.is_empty() && gaps(row) == naming.len();
    let is_statement = naming.len() == 1 && count <= MAX_STATEMENT_ROWS;
    let has_labels = labels.iter().any(|&label| label != Label::None);
    if !has_labels && !is_statement && !table.rows.iter().any(is_unnamed) {
        return;
    }
    let each_once = |column| -> Vec<Option<Quantity>> {
        let numbers = table.numbers(column).into_iter().zip(&table.rows);
        numbers.map(|(number, row)| number.filter(|_| !row.is_shared(column))).collect()
    };
    let numbers: Vec<_> = table.of_kind(Kind::Number).map(each_once).collect();
    // Each column's sum from the top, and since the last total.
    let mut sums = vec![(0, 0); numbers.len()];
    let mut rows_above = 0;
    let mut is_total = Vec::with_capacity(count);
    for (index, row) in table.rows.iter().enumerate() {
        let value = |column: usize| numbers[column][index].as_ref().map_or(0, |it| it.value);
        let adds_up = |least: i128| {
            let is_sum = |&at: &usize| [sums[at].0, sums[at].1].contains(&value(at));
            (0..numbers.len()).filter(|&at| value(at).abs() >= least).filter(is_sum).count()
        };
        let is_sparse = gaps(row) > 0;
        let adds_up_rounded = |at: usize| {
            let is_near = |sum| is_near(numbers[at][index].as_ref(), sum, rows_above);
            labels[index] != Label::None && (is_near(sums[at].0) || is_near(sums[at].1))
        };
        let is_sum = rows_above >= 2 && (adds_up(1) > 0 || (0..numbers.len()).any(adds_up_rounded));
        let verdict = match labels[index] {
            Label::Plain => is_sum || is_sparse_total(row, &naming) || naming.len() <= 1,
            Label::Possible => is_sum || (is_sparse && is_sparse_total(row, &naming)),
            Label::None if is_unnamed(row) => is_sum,
            Label::None => {
                is_statement && rows_above >= 2 && adds_up(TELLING) >= numbers.len().max(2)
            }
        };
        for (column, (all, recent)) in sums.iter_mut().enumerate() {
            if verdict {
                *recent = 0;
            } else {
                (*all, *recent) = (*all + value(column), *recent + value(column));
            }
        }
        rows_above += usize::from(!verdict);
        is_total.push(verdict);
    }
    let mut verdicts = is_total.into_iter();
    table.rows.retain(|_| verdicts.next() == Some(false));
    table.totals = count - table.rows.len();
}

/// Whether the rounding of so many rows explains how far their sum is from a total, and chance does not.
fn is_near(total: Option<&Quantity>, sum: i128, rows: usize) -> bool {
    total.is_some_and(|total| {
        let rounding = ONE / 10i128.pow(total.decimals as u32) * rows as i128 / 2;
        (total.value - sum).abs() <= rounding.min(total.value.abs() / 1000) && sum != 0
    })
}

/// A total has its label and at most its group's name, where a row of data names much more.
fn is_sparse_total(row: &Row, naming: &[usize]) -> bool {
    let others = naming.iter().map(|&at| row.cell(at)).filter(|cell| label(cell) == Label::None);
    let (blank, filled): (Vec<_>, Vec<_>) = others.partition(|cell| is_blank(cell));
    let is_subtotal = |&at: &usize| row.cell(at).eq_ignore_ascii_case("subtotal");
    filled.len() <= blank.len().min(1) || naming.iter().any(is_subtotal)
}
