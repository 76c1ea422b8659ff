//! A chart, as the values that it shows. The file keeps a copy of those beside each series.

use super::{package::value, shape_text::text_of};
use crate::{
    spreadsheet::{Chart, Points, numbers::Format},
    tree::{Element, Tree},
    writer::Writer,
};
use citelet_document::Result;
use std::collections::HashMap;

pub fn write(tree: &Tree, out: &mut Writer) -> Result<()> {
    let root = tree.root();
    let is_1904 = root
        .find("date1904")
        .is_some_and(|own| !matches!(own.attribute("val"), Some("0" | "false")));
    let title = |own: Element| own.find("v").map_or_else(|| text_of(own), Element::text);
    let mut chart = Chart::new(root.find_all("title").map(title));
    let axes = root
        .find_all("plotArea")
        .flat_map(Element::children)
        .filter(|own| own.name().ends_with("Ax"));
    let axes: HashMap<_, _> = axes.filter_map(|axis| Some((value(axis, "axId")?, axis))).collect();
    let mut plot = (None, Vec::new());
    for series in root.find_all("ser") {
        // A plot names the axis of its categories, and then that of its values.
        if let Some(own) = series.parent().filter(|own| Some(own.id) != plot.0) {
            let ids = own.children_named("axId").filter_map(|id| id.attribute("val"));
            plot = (
                Some(own.id),
                ids.take(2).map(|id| axes.get(id).and_then(|axis| own_format(*axis))).collect(),
            );
        }
        let axis_format = |index: usize| plot.1.get(index).copied().flatten();
        let data = |names: [&str; 2]| names.iter().find_map(|name| series.child(name));
        let categories = data(["cat", "xVal"])
            .map(|own| points(own, [axis_format(0), stored_format(own)], is_1904));
        let label_format = series.child("dLbls").and_then(own_format);
        let values = data(["val", "yVal"])
            .map(|own| points(own, [label_format.or(stored_format(own)), axis_format(1)], is_1904));
        chart.add(name(series), categories.unwrap_or_default(), values.unwrap_or_default());
    }
    // The kinds of chart since Office 2016, such as waterfalls, keep their data apart.
    let mut data: HashMap<_, _> =
        root.find_all("data").map(|own| (own.attribute("id"), own)).collect();
    for series in root.find_all("series") {
        let Some(data) = data.remove(&value(series, "dataId")) else { continue };
        let dimension = |is_of_categories| {
            let mut all = data.children().filter(|own| own.name().ends_with("Dim"));
            let own = all.find(|own| (own.attribute("type") == Some("cat")) == is_of_categories)?;
            Some(points(
                own,
                [own.child("lvl").and_then(|level| level.attribute("formatCode")), None],
                is_1904,
            ))
        };
        chart.add(
            name(series),
            dimension(true).unwrap_or_default(),
            dimension(false).unwrap_or_default(),
        );
    }
    chart.write(out)
}

fn name(series: Element) -> String {
    let cells = series.child("tx").into_iter().flat_map(|name| name.find_all("v"));
    cells.map(Element::text).collect::<Vec<_>>().join(" ")
}

/// The format of an axis or of labels, unless it is that of the cells.
fn own_format(element: Element<'_>) -> Option<&str> {
    let format = element.child("numFmt")?;
    format
        .attribute("formatCode")
        .filter(|_| !matches!(format.attribute("sourceLinked"), Some("1" | "true")))
}

/// The format of the cells that the numbers came from, unless it is the general one.
fn stored_format(data: Element<'_>) -> Option<&str> {
    let code = data.find("formatCode")?.children().next()?.own_text();
    (!Format::parse(code).is_general()).then_some(code)
}

/// Numbers are shown in the first of `codes` that says anything.
fn points(data: Element, codes: [Option<&str>; 2], is_1904: bool) -> Points {
    let formats = codes.into_iter().flatten().map(Format::parse);
    let format = formats.into_iter().find(|format| !format.is_general()).unwrap_or_default();
    let is_text =
        data.walk(|own| own.name() != "pt").any(|own| own.name().to_lowercase().contains("str"));
    let level = |level: Element| -> Points {
        let point = |point: Element| {
            let text = point.text();
            let number = text.trim().parse().ok().filter(|_| !is_text);
            let own =
                point.attribute("formatCode").map(Format::parse).filter(|own| !own.is_general());
            let shown =
                number.map(|number| own.as_ref().unwrap_or(&format).number(number, is_1904));
            Some((point.number("idx")?, shown.unwrap_or(text)))
        };
        level.find_all("pt").filter_map(point).collect()
    };
    // Categories may have levels, such as quarters and then years. An outer one is stated once.
    let mut levels = data.find_all("lvl").take(8).map(level);
    let Some(mut points) = levels.next() else { return level(data) };
    for outer in levels {
        for (index, text) in &mut points {
            if let Some((_, group)) = outer.range(..=index).next_back() {
                *text = format!("{} {text}", crate::writer::label(group));
            }
        }
    }
    points
}
