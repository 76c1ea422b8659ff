//! The text of shapes, cells and labels, which Word, PowerPoint and Excel share.

use super::package::{Part, alternative};
use crate::{
    office_math,
    runs::{Font, LinkStart, Runs, Script, Style},
    tree::Element,
};

/// A paragraph to a line.
pub fn text_of(element: Element) -> String {
    Gatherer::default().finish(element)
}

/// As [`text_of`], with the addresses that `part` has for its links.
pub fn linked_text_of(part: &Part, element: Element) -> String {
    Gatherer { part: Some(part), ..Gatherer::default() }.finish(element)
}

#[derive(Default)]
struct Gatherer<'a> {
    part: Option<&'a Part<'a>>,
    runs: Runs,
    /// Each run of a link's label states the link again.
    link: Option<(LinkStart, &'a str)>,
}

impl<'a> Gatherer<'a> {
    fn finish(mut self, element: Element) -> String {
        self.gather(element);
        self.link_to(None);
        self.runs.finish()
    }

    fn link_to(&mut self, address: Option<&'a str>) {
        if let Some((start, open)) = self.link.take_if(|(_, open)| Some(*open) != address) {
            self.runs.end_link(start, open);
        }
        self.link = self.link.or(address.map(|address| (self.runs.start_link(), address)));
    }

    fn gather(&mut self, element: Element) {
        match element.name() {
            "t" => {
                let properties = element
                    .parent()
                    .and_then(|run| run.children().take(4).find(|own| own.name() == "rPr"));
                let link = properties.and_then(|own| own.child("hlinkClick"));
                self.link_to(self.part.zip(link).and_then(|(part, link)| part.address(link)));
                for (text, is_private) in private_use_apart(&element.text()) {
                    self.runs.push(
                        text,
                        properties.map(|own| style(own, is_private)).unwrap_or_default(),
                    );
                }
            }
            "oMath" | "oMathPara" => self.runs.push_formula(&office_math::text(element)),
            "AlternateContent" => alternative(element).into_iter().for_each(|own| self.gather(own)),
            name => {
                if matches!(name, "p" | "br") {
                    self.link_to(None);
                    self.runs.push_plain("\n");
                }
                element.children().for_each(|child| self.gather(child));
            }
        }
    }
}

/// A run names one font for its letters, and another for the signs in the private use area.
fn private_use_apart(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let is_private = |c: char| ('\u{f000}'..='\u{f0ff}').contains(&c);
    let pieces = text.split_inclusive(is_private).flat_map(move |piece| {
        let (letters, sign) = piece.split_at(piece.trim_end_matches(is_private).len());
        [(letters, false), (sign, true)]
    });
    pieces.filter(|(piece, _)| !piece.is_empty())
}

fn style(properties: Element, is_private: bool) -> Style {
    let font = |name| properties.child(name)?.attribute("typeface");
    // In thousandths of a percent of the font's size, or else with a percent sign.
    let shift = properties.attribute("baseline").and_then(|shift| match shift.strip_suffix('%') {
        Some(percent) => percent.parse::<f32>().ok(),
        None => shift.parse::<f32>().ok().map(|thousandths| thousandths / 1000.0),
    });
    Style {
        is_struck: matches!(properties.attribute("strike"), Some("sngStrike" | "dblStrike")),
        script: Script::by_percent(shift.unwrap_or(0.0)),
        font: font("sym")
            .filter(|_| is_private)
            .or(font("latin"))
            .map(Font::named)
            .unwrap_or_default(),
        ..Style::default()
    }
}
