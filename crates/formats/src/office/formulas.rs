//! The equations of Word and PowerPoint (Office Math), on one line.

use super::package::value;
use crate::{
    runs::formulas::{Formula, grouped},
    tree::Element,
};

pub fn text(math: Element) -> String {
    let mut formula = Formula::default();
    math.children().for_each(|child| write(child, &mut formula));
    formula.finish()
}

fn write(element: Element, formula: &mut Formula) {
    let part = |name| element.child(name).map(text).unwrap_or_default();
    let all = |parent: Element, name| parent.children_named(name).map(text).collect::<Vec<_>>();
    let properties = element.children().find(|child| child.name().ends_with("Pr"));
    let stated = |name, default| properties.and_then(|own| value(own, name)).unwrap_or(default);
    // A function's name or a bracket takes its power as it is.
    let base = || match part("e") {
        whole if whole.chars().all(char::is_alphanumeric) || whole.ends_with([']', '|']) => whole,
        sum => grouped(&sum),
    };
    match element.name() {
        "t" => formula.push(&element.text()),
        "f" if stated("type", "bar") == "noBar" => {
            formula.push(&format!("{}; {}", part("num"), part("den")))
        }
        "f" => formula.fraction(&part("num"), &part("den")),
        "rad" => formula.root(&part("deg"), &part("e")),
        "sSup" | "sSub" | "sSubSup" => {
            formula.push(&base());
            formula.scripts(&part("sub"), &part("sup"));
        }
        "sPre" => {
            formula.push(" ");
            formula.scripts(&part("sub"), &part("sup"));
            formula.push(&base());
        }
        "limLow" | "limUpp" => {
            formula.push(&base());
            let limit = part("lim");
            let is_below = element.name() == "limLow";
            if is_below { formula.scripts(&limit, "") } else { formula.scripts("", &limit) }
        }
        "nary" => {
            formula.push(stated("chr", "∫"));
            formula.scripts(&part("sub"), &part("sup"));
            formula.push(&format!(" {}", part("e")));
        }
        "func" => {
            let argument = part("e");
            let space = if argument.starts_with('(') { "" } else { " " };
            let argument =
                if argument.contains(['+', '-', '−']) { grouped(&argument) } else { argument };
            formula.push(&format!("{}{space}{argument}", part("fName")));
        }
        "d" => {
            let inner = all(element, "e").join(stated("sepChr", "|"));
            formula.push(&[stated("begChr", "("), &inner, stated("endChr", ")")].concat());
        }
        "acc" => formula.push(&(base() + stated("chr", "\u{302}"))),
        "bar" => formula.push(&(base() + "\u{305}")),
        "eqArr" => formula.push(&all(element, "e").join("; ").replace('&', "")),
        "m" if element.child("mr").is_some() => {
            let rows = element.children_named("mr").map(|row| all(row, "e").join(", "));
            formula.push(&rows.collect::<Vec<_>>().join("; "));
        }
        "oMath" => {
            let is_first = !element.earlier_siblings().any(|earlier| earlier.name() == "oMath");
            formula.push(if is_first { "" } else { "\n" });
            formula.push(&text(element));
        }
        name if name.ends_with("Pr") || name == "del" => {}
        _ => element.children().for_each(|child| write(child, formula)),
    }
}
