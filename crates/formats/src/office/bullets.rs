//! The bullets and numbers of a shape's paragraphs. As in Word, the numbers are not stored.

use crate::{
    counter::counter,
    runs::{Font, meaningful_bullet},
    tree::Element,
};

pub const LEVELS: usize = 9;

/// The beginnings of the names of PowerPoint's schemes, and the formats of their numbers.
const SCHEMES: [(&str, &str); 17] = [
    ("alphaLc", "a"),
    ("alphaUc", "A"),
    ("romanLc", "i"),
    ("romanUc", "I"),
    ("circleNum", "①"),
    ("arabicDb", "１"),
    ("arabic1", "arabicAlpha"),
    ("arabic2", "arabicAbjad"),
    ("ea1Ch", "一"),
    ("ea1Jpn", "japaneseCounting"),
    ("hebrew", "hebrew2"),
    ("thaiAlpha", "thaiLetters"),
    ("thaiNum", "thaiNumbers"),
    ("hindiAlpha1", "hindiVowels"),
    ("hindiAlpha", "hindiConsonants"),
    ("hindiNum", "hindiNumbers"),
    ("", "1"),
];

/// The element of a paragraph's or a level's properties that says how it is bulleted.
pub fn bullet(properties: Element<'_>) -> Option<Element<'_>> {
    properties
        .children()
        .find(|own| matches!(own.name(), "buNone" | "buChar" | "buAutoNum" | "buBlip"))
}

/// For each level, the scheme and start of its open list, and its latest number.
#[derive(Default)]
pub struct Numbers<'a>([Option<((&'a str, u32), u32)>; LEVELS]);

impl<'a> Numbers<'a> {
    /// Counts a paragraph, and returns what stands before its text.
    pub fn next(&mut self, level: usize, bullet: Option<Element<'a>>) -> String {
        self.0[level + 1..].fill(None);
        let open = self.0[level].take();
        let Some(bullet) = bullet else { return String::new() };
        if bullet.name() != "buAutoNum" {
            let font = bullet.parent().and_then(|own| own.child("buFont")?.attribute("typeface"));
            let sign = bullet.attribute("char").unwrap_or_default();
            return meaningful_bullet(sign, font.map(Font::named).unwrap_or_default());
        }
        let list = (
            bullet.attribute("type").unwrap_or("arabicPeriod"),
            bullet.number("startAt").unwrap_or(1),
        );
        let number =
            open.filter(|open| open.0 == list).map_or(list.1, |open| open.1.saturating_add(1));
        self.0[level] = Some((list, number));
        label(list.0, number)
    }
}

/// A number in a scheme such as `romanLcParenR`.
pub fn label(scheme: &str, number: u32) -> String {
    let format =
        SCHEMES.iter().find(|(start, _)| scheme.starts_with(start)).map_or("", |own| own.1);
    let number = counter(number, format);
    match scheme {
        _ if scheme.ends_with("ParenBoth") => format!("({number})"),
        _ if scheme.ends_with("ParenR") => format!("{number})"),
        _ if scheme.ends_with("Period") => format!("{number}."),
        _ if scheme.ends_with("Minus") => format!("{number}-"),
        _ => number,
    }
}
