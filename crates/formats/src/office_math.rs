//! The equations of Word, PowerPoint and RTF (Office Math).

use crate::{
    clean,
    runs::formulas::{Formula, Shape, Term, listed, row},
    tree::Element,
};

/// Each equation of a paragraph has a line.
pub fn text(math: Element) -> String {
    let line = |equation| clean::line(&content(equation).text);
    match math.child("oMath") {
        Some(_) => Vec::from_iter(math.children_named("oMath").map(line)).join("\n"),
        None => line(math),
    }
}

fn content(element: Element) -> Term {
    let mut formula = Formula::default();
    element.children().for_each(|child| write(child, &mut formula));
    formula.into_term()
}

fn write(element: Element, formula: &mut Formula) {
    let part = |name| element.child(name).map(content).unwrap_or_default();
    let properties = element.children().find(|child| child.name().ends_with("Pr"));
    let stated = |name, default| {
        properties.and_then(|own| own.child(name)?.attribute("val")).unwrap_or(default)
    };
    let is_set = |name: &str| {
        let flag = properties.and_then(|own| own.child(name));
        flag.is_some_and(|own| !matches!(own.attribute("val"), Some("0" | "off" | "false")))
    };
    let term = match element.name() {
        "t" => return formula.push(&element.text()),
        "f" if stated("type", "bar") == "noBar" => Term::binomial(part("num"), part("den")),
        "f" => Term::fraction(part("num"), part("den")),
        "rad" => part("e").root(&part("deg").text),
        "sSup" | "sSub" | "sSubSup" => part("e").with_scripts(&part("sub").text, &part("sup").text),
        "sPre" => part("e").after_scripts(&part("sub").text, &part("sup").text),
        "limLow" => part("e").with_scripts(&part("lim").text, ""),
        "limUpp" => part("e").under(&part("lim").text),
        "nary" => {
            let sign = Term::new(stated("chr", "∫"), Shape::Operator);
            applied(sign.with_scripts(&part("sub").text, &part("sup").text), part("e"))
        }
        "func" => applied(part("fName"), part("e")),
        "d" => listed(all(element, "e"), stated("sepChr", "|"))
            .between(stated("begChr", "("), stated("endChr", ")")),
        "acc" => part("e").under(stated("chr", "^")),
        "bar" if stated("pos", "bot") == "top" => part("e").under("¯"),
        "borderBox" if ["strikeH", "strikeBLTR", "strikeTLBR"].into_iter().any(is_set) => {
            part("e").struck()
        }
        "phant" if matches!(stated("show", "on"), "0" | "off" | "false") => return,
        "eqArr" => {
            // An ampersand marks where the equations are aligned.
            let plain = |line: Term| Term::new(line.text.replace('&', ""), line.shape);
            listed(all(element, "e").map(plain), "; ")
        }
        "m" if element.child("mr").is_some() => {
            listed(element.children_named("mr").map(|own| listed(all(own, "e"), ", ")), "; ")
        }
        name if name.ends_with("Pr") || name == "del" => return,
        _ => return element.children().for_each(|child| write(child, formula)),
    };
    formula.push_term(term);
}

fn all(parent: Element, name: &str) -> impl Iterator<Item = Term> {
    parent.children_named(name).map(content)
}

/// A function or a sum with its argument, whose extent only the layout shows.
fn applied(function: Term, argument: Term) -> Term {
    let is_sum = argument.text.contains(['+', '-', '−']) || argument.shape == Shape::Fraction;
    let argument = if is_sum { Term::new(argument.whole(), Shape::Single) } else { argument };
    let term = row([Term::new(function.text, Shape::Word), argument]);
    Term::new(term.text, Shape::Word)
}
