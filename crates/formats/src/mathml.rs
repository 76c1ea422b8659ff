//! MathML, in web pages, books and OpenDocument files.

use crate::{
    clean,
    runs::formulas::{Shape, Term, listed, row},
    tree::Element,
    xml::local_name,
};

/// Each level copies the text below it. Deeper than this, the symbols are only listed.
const MOST_DEPTH: usize = 64;

pub fn text(math: Element) -> String {
    clean::line(&term(math, 0).text)
}

fn term(element: Element, depth: usize) -> Term {
    if depth > MOST_DEPTH {
        let symbols: Vec<_> = element.descendants().map(Element::own_text).collect();
        return Term::new(symbols.join(" "), Shape::Several);
    }
    let is_blank = |node: &Element| node.name().is_empty() && node.own_text().trim().is_empty();
    let children = element.children().filter(|node| !is_blank(node));
    let mut parts = children.map(|child| term(child, depth + 1));
    let mut next = || parts.next().unwrap_or_default();
    match local_name(element.name()) {
        name @ ("" | "mi" | "mn" | "mo" | "mtext" | "ms" | "ci" | "cn") => token(name, element),
        "annotation" | "annotation-xml" | "mphantom" | "none" | "mprescripts" => Term::default(),
        "mspace" if element.attribute("width").is_some_and(|width| width.starts_with('-')) => {
            Term::default()
        }
        "mspace" => Term::new(" ", Shape::Word),
        "semantics" | "maction" => next(),
        "mfrac" if has_no_bar(element) => Term::binomial(next(), next()),
        "mfrac" => Term::fraction(next(), next()),
        "msqrt" => row(parts).root(""),
        "mroot" => next().root(&next().text),
        "msup" => next().with_scripts("", &next().text),
        "msub" | "munder" => next().with_scripts(&next().text, ""),
        "msubsup" | "munderover" => next().with_scripts(&next().text, &next().text),
        "mover" => next().under(&next().text),
        "mmultiscripts" => with_many_scripts(element, parts.collect()),
        "mfenced" => fenced(element, parts),
        "mtable" => listed(parts, "; "),
        "mtr" | "mlabeledtr" => listed(parts, ", "),
        "menclose" if element.attribute("notation").is_some_and(|how| how.contains("strike")) => {
            row(parts).struck()
        }
        "menclose" if element.attribute("notation") == Some("radical") => row(parts).root(""),
        "apply" => {
            let operator = element.first_element().map_or("", |first| local_name(first.name()));
            let function = Some(next().text).filter(|text| !text.is_empty());
            let operands = listed(parts, ", ").text;
            Term::new(format!("{}({operands})", function.unwrap_or(operator.into())), Shape::Word)
        }
        _ => row(parts),
    }
}

fn token(name: &str, element: Element) -> Term {
    // The invisible operators: function application, times, separator and plus.
    let source = element.text().replace(['\u{2061}', '\u{2062}', '\u{2064}'], "");
    let source = source.replace('\u{2063}', ",");
    let text = source.trim();
    match name {
        "mtext" if text.is_empty() && !source.is_empty() => Term::new(" ", Shape::Word),
        "mn" | "cn" => Term::new(text, Shape::Number),
        _ if text.chars().filter(|c| c.is_alphabetic()).count() > 1 => Term::new(text, Shape::Word),
        "mo" => Term::new(text, Shape::Operator),
        "mtext" if source.ends_with(char::is_whitespace) => Term::new(text, Shape::Word),
        _ => Term::new(text, Shape::Single),
    }
}

fn has_no_bar(fraction: Element) -> bool {
    let thickness = fraction.attribute("linethickness").unwrap_or("1");
    thickness.trim_end_matches(char::is_alphabetic).parse() == Ok(0.0)
}

/// The base, pairs of a lower and an upper script after it, and then pairs before it, as in ¹⁴C.
fn with_many_scripts(element: Element, mut parts: Vec<Term>) -> Term {
    let mut children = element.children().filter(|child| !child.name().is_empty());
    let divider = children.position(|child| local_name(child.name()) == "mprescripts");
    let before = divider.map(|at| parts.split_off(at + 1)).unwrap_or_default();
    let every_other = |scripts: &[Term], first: usize| -> String {
        scripts.iter().skip(first).step_by(2).map(|script| &*script.text).collect()
    };
    let (lower, upper) = (every_other(&parts, 1), every_other(&parts, 2));
    let base = parts.into_iter().next().unwrap_or_default().with_scripts(&lower, &upper);
    base.after_scripts(&every_other(&before, 0), &every_other(&before, 1))
}

fn fenced(element: Element, parts: impl Iterator<Item = Term>) -> Term {
    let given = |name, usual| element.attribute(name).unwrap_or(usual);
    let separator = given("separators", ",").trim().chars().next();
    let inner = listed(parts, &separator.map(|c| format!("{c} ")).unwrap_or_default());
    inner.between(given("open", "("), given("close", ")"))
}
