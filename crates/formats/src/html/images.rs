//! What a picture says in words, and where its pixels are.

use super::{
    css::syntax::pieces,
    markup::{ancestors, attribute, is_heading, is_named, names, opening_text},
    view::View,
};
use crate::{clean, pictures, tree::Element, writer::Source};
use mail_parser::decoders::base64::base64_decode;

/// Finds the picture at an address within the file.
pub type Parts<'a> = &'a dyn Fn(&str) -> Option<Source>;

pub fn description(image: Element) -> Option<String> {
    let stated = attribute(image, "alt").or_else(|| attribute(image, "aria-label"))?;
    let is_sign = stated.trim().chars().count() <= 4 && !stated.contains(char::is_alphabetic);
    // A formula's description is its source, and an emoji's is itself.
    if is_sign || is_named(image, "math tex latex equation formula") {
        return Some(clean::line(stated));
    }
    let is_caption = |text: &String| {
        let figure = ancestors(image).take(2).find(|above| above.name() == "figure");
        let mut last = figure.into_iter().flat_map(|figure| figure.children().rev().take(2));
        last.any(|own| own.name() == "figcaption" && opening_text(own) == *text)
    };
    pictures::description(stated).filter(|text| !is_caption(text))
}

/// A picture that the file holds, and its size in points if the page states it.
pub fn pixels(image: Element, parts: Parts) -> Option<(Source, Option<(f32, f32)>)> {
    let address = attribute(image, "src").or_else(|| image.attribute("href"))?.trim();
    let source = match address.strip_prefix("data:image/") {
        Some(data) => {
            let (kind, digits) = data.split_once(";base64,")?;
            let digits = percent_encoding::percent_decode_str(digits);
            // Unlike other drawings, these are icons nearly always.
            Source::Bytes(
                base64_decode(&Vec::from_iter(digits)).filter(|_| !kind.starts_with("svg"))?,
            )
        }
        None => parts(address)?,
    };
    let length = |key: &str| {
        let mut stated = pieces(names(image, "style"), b";").filter_map(|own| own.split_once(':'));
        let styled = stated.find(|(name, _)| name.trim() == key).map(|(_, length)| length);
        let plain = || Some(names(image, key).trim_end_matches("px").parse::<f32>().ok()? * 0.75);
        styled.map_or_else(plain, pictures::points)
    };
    Some((source, length("width").zip(length("height"))))
}

/// The element if it is a picture, or those that a drawing frames, as books do for a whole page.
pub fn within(element: Element) -> impl Iterator<Item = Element> {
    let framed = (element.name() == "svg").then(|| element.children_named("image"));
    (element.name() == "img").then_some(element).into_iter().chain(framed.into_iter().flatten())
}

/// Whether a picture stands in a heading that has words of its own.
pub fn is_beside_name(view: &View, image: Element) -> bool {
    ancestors(image).take(4).any(|above| is_heading(above) && view.look(above).size > 0)
}
