//! Formulas. KaTeX, MathJax and Wikipedia each hold one twice: as MathML, and as a drawing.

use super::markup::{attribute, classes, names, previous};
use crate::{mathml, tree::Element, xml::local_name};

/// How far into a wrapper its MathML is sought, in children and in levels.
const REACH: usize = 4;

fn is_math(element: Element) -> bool {
    element.name().ends_with("math") && local_name(element.name()) == "math"
}

fn is_wrapper(element: Element) -> bool {
    element.name() == "mjx-container"
        || classes(element).any(|class| {
            matches!(
                class,
                "katex" | "mwe-math-element" | "MathJax" | "MathJax_CHTML" | "MathJax_SVG"
            )
        })
}

fn math_in(wrapper: Element, levels: usize) -> Option<Element> {
    let mut children = wrapper.children().filter(|child| !child.name().is_empty()).take(REACH);
    children.find_map(|child| match is_math(child) {
        true => Some(child),
        false => math_in(child, levels.checked_sub(1)?),
    })
}

/// The formula that an element is, on one line. TeX that was never typeset stays as typed.
pub fn shown(element: Element) -> Option<String> {
    if element.name() == "script" {
        let is_typeset = |before: Element| {
            let drawing = if is_wrapper(before) { Some(before) } else { before.first_element() };
            drawing.is_some_and(|own| is_wrapper(own) && math_in(own, REACH).is_some())
                || (names(before, "class") == "MathJax_Preview"
                    && before.children().next().is_some())
        };
        let is_tex = names(element, "type").starts_with("math/tex");
        return (is_tex && !previous(element).is_some_and(is_typeset)).then(|| element.text());
    }
    if is_math(element) {
        let text = Some(mathml::text(element)).filter(|text| !text.is_empty());
        return text.or_else(|| attribute(element, "alttext").map(String::from));
    }
    if !is_wrapper(element) {
        return None;
    }
    math_in(element, REACH)
        .map(mathml::text)
        .or_else(|| attribute(element, "aria-label").map(String::from))
}
