//! An OpenDocument chart. It carries the table of its values, and their formats among its styles.

use crate::{
    spreadsheet::{Chart, Points, address, numbers::Format},
    tree::Element,
    writer::Writer,
};
use citelet_document::Result;
use std::collections::HashMap;

/// `root` has the chart and its styles.
pub fn write(root: Element, chart: Element, out: &mut Writer) -> Result<()> {
    let styles =
        root.walk(|node| node.name() != "body").filter(|node| node.name().ends_with("style"));
    let styles: HashMap<_, _> =
        styles.filter_map(|style| Some((style.attribute("name")?, style))).collect();
    let format = |element: Element| {
        let name = styles.get(element.attribute("style-name")?)?.attribute("data-style-name")?;
        Some(Format::parse(&code(*styles.get(name)?))).filter(|format| !format.is_general())
    };
    let axes: Vec<_> = chart.find_all("axis").take(8).collect();
    let axis = |name| {
        axes.iter().copied().find(|axis| axis.attribute("name") == Some(name)).and_then(format)
    };
    let series: Vec<_> = chart.find_all("series").collect();
    let titles = chart.descendants().filter(|node| matches!(node.name(), "title" | "subtitle"));
    let mut all = Chart::new(titles.map(Element::text));
    let mut lines = lines(chart, series.first().is_some_and(|first| is_in_row(*first))).into_iter();
    let categories =
        lines.next().map(|cells| points(&cells, axis("primary-x"))).unwrap_or_default();
    let mut categories = Some(categories);
    for (index, cells) in lines.enumerate() {
        let own = series.get(index).copied();
        let axis = axis(own.and_then(|own| own.attribute("attached-axis")).unwrap_or("primary-y"));
        let name =
            cells.iter().find(|cell| cell.0 == 0).map(|cell| text(cell.1)).unwrap_or_default();
        all.add(
            name,
            categories.take().unwrap_or_default(),
            points(&cells, own.and_then(format).or(axis)),
        );
    }
    all.write(out)
}

/// A chart of a sheet has each series in a column of its table, wherever the cells were.
fn is_in_row(series: Element) -> bool {
    let range = series.attribute("values-cell-range-address").unwrap_or_default();
    let ends = range.strip_prefix("local-table.").and_then(|range| range.split_once(':'));
    let ends = ends.and_then(|(first, last)| address(first).zip(address(last.rsplit('.').next()?)));
    ends.is_some_and(|(first, last)| first.0 == last.0 && first.1 != last.1)
}

/// The categories and then each series, with the position of each cell. The name is at 0.
fn lines(chart: Element<'_>, are_rows: bool) -> Vec<Vec<(u32, Element<'_>)>> {
    let mut lines = Vec::new();
    for (row, cells) in chart.find_all("table-row").enumerate() {
        for (column, cell) in cells.children_named("table-cell").enumerate() {
            let (line, position) = if are_rows { (row, column) } else { (column, row) };
            lines.resize_with(lines.len().max(line + 1), Vec::new);
            lines[line].push((position as u32, cell));
        }
    }
    lines
}

/// A cell also names the range that it came from, and has a list if its category has levels.
fn text(cell: Element) -> String {
    let paragraphs = cell.find_all("p").map(Element::text).filter(|text| text != "NaN");
    paragraphs.collect::<Vec<_>>().join(" ")
}

fn points(cells: &[(u32, Element)], format: Option<Format>) -> Points {
    let format = format.unwrap_or_default();
    let point = |&(position, cell): &(u32, Element)| {
        let number = cell.number::<f64>("value").filter(|number| number.is_finite());
        Some((
            position.checked_sub(1)?,
            number.map_or_else(|| text(cell), |own| format.number(own, false)),
        ))
    };
    cells.iter().filter_map(point).collect()
}

/// A style for numbers, as Excel's code for it.
fn code(style: Element) -> String {
    // A style that hands positive numbers on to another has the sign of the negative ones.
    let is_of_negatives = style.child("map").is_some();
    let part = |part: Element| match part.name() {
        "number" => {
            let Some(decimals) = part.number::<u8>("decimal-places") else {
                return "General".into();
            };
            let whole = if part.attribute("grouping") == Some("true") { "#,##0" } else { "0" };
            let thousands = part
                .number::<f64>("display-factor")
                .map_or(0, |factor| factor.log10() as usize / 3);
            let point = if decimals > 0 { "." } else { "" };
            format!("{whole}{point}{}{}", "0".repeat(decimals.into()), ",".repeat(thousands.min(4)))
        }
        "text" | "currency-symbol" => {
            let text =
                part.text().replace(|c| c == '"' || (is_of_negatives && "-()".contains(c)), "");
            let percent = if style.name() == "percentage-style" { "\"%\"" } else { "%" };
            format!("\"{}\"", text.replace('%', percent))
        }
        "year" => "yyyy".into(),
        "month" => "mmm".into(),
        "day" => "d".into(),
        "hours" if style.attribute("truncate-on-overflow") == Some("false") => "[h]".into(),
        "hours" => "h".into(),
        "minutes" => "mm".into(),
        "seconds" => "ss".into(),
        _ => String::new(),
    };
    // Minutes are told from months by the colon and the seconds after them.
    style.children().map(part).collect::<String>().replace("\":\"", ":")
}
