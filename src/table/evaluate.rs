//! Runs a query over all of a table's rows.

use super::{
    computation::Figure,
    date::When,
    describe::describe,
    doubts::{doubts, rows_are},
    filter::select,
    model::{Column, Kind, Table},
    number::Quantity,
    query::{Interval, Operation, Order, Query},
    words::{is_blank, key},
};
use crate::{sort::Order as _, text::fold};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most groups or rows that a result shows.
const MAX_LINES: usize = 50;
/// The most cells of a row that are shown, and the most characters of each.
const MAX_CELLS: usize = 12;
const MAX_CELL_CHARACTERS: usize = 80;

pub struct Outcome {
    pub description: String,
    pub lines: Vec<Line>,
    /// Whether each line is one of the table's rows.
    pub shows_rows: bool,
    /// How many rows went into the result.
    pub counted: usize,
    pub notes: Vec<String>,
}

pub struct Line {
    pub figure: Figure,
    /// The rows behind the figure, in order.
    pub rows: Vec<usize>,
}

/// Rows that give one line.
struct Group {
    label: String,
    rows: Vec<usize>,
    /// What the lines are sorted by. For a date, its day.
    figure: Quantity,
}

struct Evaluation<'a> {
    table: &'a Table,
    query: &'a Query,
    column: Option<usize>,
    /// One for each row, where the operation needs numbers.
    numbers: Vec<Option<Quantity>>,
    /// For each row, the row in which its number's cell starts.
    first_rows: Vec<usize>,
    notes: Vec<String>,
}

/// The error is a sentence that says why the query does not fit the table.
pub fn evaluate(table: &Table, query: &Query) -> Result<Outcome, String> {
    let column = query.column.as_deref().map(|name| table.find(name)).transpose()?;
    if query.limit == Some(0) {
        return Err("The limit is 0.".into());
    }
    let first_rows = column.map(|column| table.first_rows(column)).unwrap_or_default();
    let (numbers, notes) = Default::default();
    let mut run = Evaluation { table, query, column, numbers, first_rows, notes };
    let selection = select(table, &query.conditions)?;
    run.left_out(selection.undecided, "a cell that the conditions need is empty or unreadable");
    let rows = run.with_values(selection.rows)?;
    let is_extreme = matches!(query.operation, Operation::Least | Operation::Most);
    let shows_rows = query.operation == Operation::List || (is_extreme && query.group_by.is_none());
    let mut groups = if shows_rows { run.each_row(&rows)? } else { run.groups(&rows)? };
    for group in &mut groups {
        group.figure = run.aggregate(&group.rows);
    }
    run.rank(&mut groups, shows_rows);
    let lines = groups.into_iter().map(|group| run.line(group, shows_rows)).collect();
    run.notes.extend(doubts(table, query, &rows));
    let description = describe(query, table);
    Ok(Outcome { description, lines, shows_rows, counted: rows.len(), notes: run.notes })
}

fn shortened(cell: &str) -> String {
    match cell.char_indices().nth(MAX_CELL_CHARACTERS) {
        Some((at, _)) => format!("{}…", &cell[..at]),
        None => cell.into(),
    }
}

impl Evaluation<'_> {
    fn left_out(&mut self, count: usize, reason: &str) {
        if count > 0 {
            self.notes.push(format!("{} left out because {reason}.", rows_are(count)));
        }
    }

    fn is_of_dates(&self) -> bool {
        self.column.is_some_and(|column| self.table.columns[column].kind == Kind::Date)
    }

    /// Those of the rows that have what the operation needs.
    fn with_values(&mut self, mut rows: Vec<usize>) -> Result<Vec<usize>, String> {
        use Operation::{Count, Distinct, Least, List, Most};
        let table = self.table;
        let column = match (self.query.operation, self.column) {
            (List, _) | (Count, None) => return Ok(rows),
            (_, column) => column.ok_or("The operation names no column.")?,
        };
        let name = &table.columns[column].name;
        let matching = rows.len();
        let is_empty = |&row: &usize| is_blank(table.rows[row].cell(column));
        let is_struck = |row: &&usize| is_empty(row) && table.rows[**row].has_struck_text(column);
        let struck = rows.iter().filter(is_struck).count();
        rows.retain(|row| !is_empty(row));
        self.left_out(struck, &format!("{name} is struck out"));
        self.left_out(matching - struck - rows.len(), &format!("{name} is empty"));
        let day = |when: When| Quantity::whole(when.first as usize);
        self.numbers = match (self.query.operation, table.columns[column].kind) {
            (Count | Distinct, _) => return Ok(rows),
            (_, Kind::Number) => table.numbers(column),
            (Least | Most, Kind::Date) => {
                table.dates(column).cells.into_iter().map(|cell| cell.map(day)).collect()
            }
            _ => return Err(format!("“{name}” does not hold numbers.")),
        };
        let (rows, unread): (Vec<usize>, Vec<usize>) =
            rows.iter().partition(|&&row| self.numbers[row].is_some());
        if let Some(&row) = unread.first() {
            let example = shortened(table.rows[row].cell(column));
            self.left_out(unread.len(), &format!("{name} cannot be read, as in “{example}”"));
        }
        Ok(rows)
    }

    /// Each row's unit, if the rows do not share one: dollars and euros cannot be added.
    fn mixed_units(&self, rows: &[usize]) -> Option<Vec<&str>> {
        let is_currency = |&column: &usize| key(&self.table.columns[column].header) == "currency";
        let currencies = self.table.of_kind(Kind::Text).find(is_currency);
        let unit = |&row: &usize| match self.numbers.get(row).and_then(Option::as_ref) {
            Some(number) if !number.unit.is_empty() => &*number.unit,
            Some(_) if !self.is_of_dates() => {
                currencies.map_or("", |at| self.table.rows[row].cell(at))
            }
            _ => "",
        };
        let units: Vec<&str> = rows.iter().map(unit).collect();
        let mut stated =
            units.iter().filter(|unit| !unit.is_empty()).map(|it| it.trim_end_matches('s'));
        let first = stated.next()?;
        stated.any(|unit| !unit.eq_ignore_ascii_case(first)).then_some(units)
    }

    fn each_row(&self, rows: &[usize]) -> Result<Vec<Group>, String> {
        if self.mixed_units(rows).is_some() {
            return Err("The values are in different units, and cannot be ranked.".into());
        }
        let alone =
            |&row| Group { label: String::new(), rows: vec![row], figure: Quantity::default() };
        Ok(rows.iter().map(alone).collect())
    }

    /// In the order in which they first come, or by date.
    fn groups(&mut self, rows: &[usize]) -> Result<Vec<Group>, String> {
        let (table, query) = (self.table, self.query);
        let by = query.group_by.as_deref().map(|name| table.find(name)).transpose()?;
        let dates = by.filter(|&by| table.columns[by].kind == Kind::Date).map(|by| table.dates(by));
        let when = |row: usize| {
            Some(dates.as_ref()?.cells[row]?.widened(query.interval.unwrap_or(Interval::Day)))
        };
        let units = self.mixed_units(rows);
        if units.is_some() && by.is_some() && (query.order.is_some() || query.limit.is_some()) {
            return Err("The values are in different units, and cannot be ranked.".into());
        }
        let mut groups: Vec<Group> = Vec::new();
        let mut places = FxHashMap::default();
        for (index, &row) in rows.iter().enumerate() {
            let name = by.map(|by| match (when(row), table.rows[row].cell(by)) {
                (Some(when), _) => when.to_string(),
                (_, cell) if is_blank(cell) => "(empty)".into(),
                (_, cell) => cell.into(),
            });
            let unit = units.as_ref().map(|units| match units[index] {
                "" => "with no unit".into(),
                unit => format!("in {unit}"),
            });
            let label = name.into_iter().chain(unit).collect::<Vec<String>>().join(", ");
            let place = *places.entry(fold(&label)).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Group { label, rows: Vec::new(), figure: Quantity::default() });
            }
            groups[place].rows.push(row);
        }
        if units.is_some() {
            self.notes.push("The values are in different units, which are kept apart.".into());
        }
        groups.order_by_key(|group| when(group.rows[0]).map_or(u32::MAX, |when| when.first));
        let is_count = matches!(query.operation, Operation::Count | Operation::Distinct);
        if groups.is_empty() && by.is_none() && is_count {
            groups.push(Group {
                label: String::new(),
                rows: Vec::new(),
                figure: Quantity::default(),
            });
        }
        Ok(groups)
    }

    fn aggregate(&self, rows: &[usize]) -> Quantity {
        // The rows of one merged cell follow each other.
        let cells = || rows.chunk_by(|&a, &b| self.first_rows.get(a) == self.first_rows.get(b));
        let numbers = || cells().filter_map(|rows| self.numbers.get(rows[0])?.as_ref());
        let values = || numbers().map(|number| number.value);
        let figure = |value: Option<i128>| Quantity {
            value: value.unwrap_or(0),
            decimals: numbers().map(|number| number.decimals).max().unwrap_or(0),
            unit: numbers().map(|number| &number.unit).max().cloned().unwrap_or_default(),
        };
        match self.query.operation {
            Operation::Count | Operation::List => Quantity::whole(rows.len()),
            Operation::Distinct => {
                let cell = |&row: &usize| self.column.map(|at| fold(self.table.rows[row].cell(at)));
                Quantity::whole(rows.iter().map(cell).collect::<FxHashSet<_>>().len())
            }
            Operation::Sum => figure(Some(values().sum())),
            Operation::Mean => figure(Some(values().sum())).divided_by(cells().count()),
            Operation::Median => {
                let mut sorted: Vec<i128> = values().collect();
                sorted.order();
                figure(Some((sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2))
            }
            Operation::Least => figure(values().min()),
            Operation::Most => figure(values().max()),
        }
    }

    /// Sorts, and keeps as many as were asked for, with their ties.
    fn rank(&mut self, groups: &mut Vec<Group>, shows_rows: bool) {
        let Query { operation, order, limit, .. } = *self.query;
        let (order, limit) = match operation {
            Operation::List => (None, None),
            Operation::Least if shows_rows => (Some(Order::Lowest), limit.or(Some(1))),
            Operation::Most if shows_rows => (Some(Order::Highest), limit.or(Some(1))),
            _ if self.query.group_by.is_none() => (None, None),
            _ => (order.or(limit.map(|_| Order::Highest)), limit),
        };
        if let Some(order) = order {
            let sign = if order == Order::Highest { -1 } else { 1 };
            groups.order_by_key(|group| sign * group.figure.value);
        }
        if let Some(limit) = limit.filter(|&limit| limit < groups.len()) {
            let last = groups[limit - 1].figure.value;
            let ties =
                groups[limit..].iter().take_while(|group| group.figure.value == last).count();
            groups.truncate(limit + ties);
            if ties > 0 {
                self.notes.push("Ties are included.".into());
            }
        }
        if groups.len() > MAX_LINES {
            let all = Quantity::whole(groups.len());
            self.notes.push(format!("Only the first {MAX_LINES} of {all} are shown."));
            groups.truncate(MAX_LINES);
        }
    }

    fn line(&self, Group { label, rows, figure }: Group, shows_rows: bool) -> Line {
        let label = if shows_rows { self.labelled(rows[0]) } else { shortened(&label) };
        let is_extreme = matches!(self.query.operation, Operation::Least | Operation::Most);
        let holds_figure = |&&row: &&usize| {
            self.numbers[row].as_ref().is_some_and(|number| number.value == figure.value)
        };
        let (text, value) = match self.column {
            _ if self.query.operation == Operation::List => (String::new(), None),
            // As the table writes it, since that may be a date or a year.
            Some(column) if is_extreme => {
                let cell =
                    rows.iter().find(holds_figure).map(|&row| self.table.rows[row].cell(column));
                (cell.unwrap_or_default().into(), (!self.is_of_dates()).then(|| figure.to_f64()))
            }
            _ => (figure.to_string(), Some(figure.to_f64())),
        };
        Line { figure: Figure { label, text, value }, rows }
    }

    /// A row as its columns' names and values, without the value that it is ranked by.
    fn labelled(&self, row: usize) -> String {
        let ranked = self.column.filter(|_| self.query.operation != Operation::List);
        let cell = |(at, column): (usize, &Column)| {
            let cell = Some(self.table.rows[row].written(at))
                .filter(|it| !it.is_empty() && Some(at) != ranked);
            let gap = if column.header.is_empty() { "" } else { ": " };
            // Part of an address would lead nowhere.
            let cell = cell.map(|it| if it.ends_with('>') { it.into() } else { shortened(it) });
            Some(format!("{}{gap}{}", shortened(&column.header), cell?))
        };
        let cells = self.table.columns.iter().enumerate().filter_map(cell);
        cells.take(MAX_CELLS).collect::<Vec<_>>().join("; ")
    }
}
