//! Writes a number as its format shows it, the same in every locale, and without losing its value.

mod amounts;
mod code;
mod dates;
mod stored;
#[cfg(test)]
mod tests;

use crate::runs::HIDDEN;
use amounts::Amount;
use dates::Moment;
pub use dates::serial;
use ssfmt::{
    FormatOptions,
    ast::{Condition, FormatPart},
};
use std::borrow::Cow;
pub use stored::{shown_with_stored, significant, with_stored};

thread_local! {
    static OPTIONS: FormatOptions = FormatOptions::default();
}

enum Kind {
    Amount(Amount),
    Moment(Moment),
}

/// The default is the general format.
#[derive(Default)]
pub struct Format {
    /// For numbers. The first whose condition holds is used.
    sections: Vec<(Option<Condition>, Kind)>,
    /// What stands before and after a text, if anything does.
    around_text: Option<(String, String)>,
}

impl Format {
    pub fn built_in(id: u32) -> Self {
        Self::parse(code::built_in(id))
    }

    pub fn parse(code: &str) -> Self {
        let mut sections = code::sections(code);
        let count = sections.len();
        let text = sections.pop_if(|last| count == 4 || last.has_text_placeholder());
        let around_text = text.map(|text| {
            match text.parts.iter().position(|part| *part == FormatPart::TextPlaceholder) {
                Some(at) => (code::literal(&text.parts[..at]), code::literal(&text.parts[at..])),
                None => (format!("{} {HIDDEN} ", code::literal(&text.parts)), String::new()),
            }
        });
        let usual: &[Condition] = match sections.len() {
            2 => &[Condition::GreaterOrEqual(0.0)],
            3 => &[Condition::GreaterThan(0.0), Condition::LessThan(0.0)],
            _ => &[],
        };
        let sections = sections.iter().enumerate().map(|(index, section)| {
            let kind = match section.has_date_parts() {
                true => Kind::Moment(Moment::new(section)),
                false => Kind::Amount(Amount::new(section)),
            };
            (section.condition.or(usual.get(index).copied()), kind)
        });
        let has_words = |(before, after): &(String, String)| {
            !(before.trim().is_empty() && after.trim().is_empty())
        };
        Self { sections: sections.collect(), around_text: around_text.filter(has_words) }
    }

    pub fn is_general(&self) -> bool {
        self.sections.is_empty()
    }

    pub fn is_of_time(&self) -> bool {
        matches!(self.sections.first(), Some((_, Kind::Moment(_))))
    }

    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match &self.around_text {
            Some((before, after)) if !text.trim().is_empty() => {
                [before, text, after].concat().into()
            }
            _ => text.into(),
        }
    }

    pub fn number(&self, value: f64, is_1904: bool) -> String {
        let holds = |(condition, _): &(Option<Condition>, Kind)| {
            condition.is_none_or(|own| own.evaluate(value))
        };
        let index = self.sections.iter().position(holds).filter(|_| value.is_finite());
        let shown = OPTIONS.with(|options| match &self.sections[index?].1 {
            Kind::Amount(amount) => Some(self.amount(index?, amount, value, options)),
            Kind::Moment(moment) => moment.shown(value, is_1904, options),
        });
        shown.unwrap_or_else(|| significant(value))
    }

    /// Whether the section takes no positive number, and so has its own way to show a sign.
    fn is_for_negatives(&self, index: usize) -> bool {
        match self.sections[index].0 {
            Some(
                Condition::LessThan(limit)
                | Condition::LessOrEqual(limit)
                | Condition::Equal(limit),
            ) => limit <= 0.0,
            Some(_) => false,
            None => index == 1 && self.sections[0].0 == Some(Condition::GreaterOrEqual(0.0)),
        }
    }

    fn amount(&self, index: usize, amount: &Amount, value: f64, options: &FormatOptions) -> String {
        let (before, after) = (amount.before.trim_start(), amount.after.trim_end());
        if !amount.has_digits() {
            return match before.trim() {
                "" if value == 0.0 => "0".into(),
                "" => format!("{HIDDEN} {}", significant(value)),
                // A word or a tick for yes and no.
                word if [0.0, 1.0].contains(&value) && !word.ends_with(['-', '–', '—']) => {
                    word.into()
                }
                word => with_stored(word, &significant(value)),
            };
        }
        let (digits, stored) = amount.digits(value, options);
        if value == 0.0 && before.trim_end().ends_with(['-', '–', '—']) {
            return with_stored(before, "0");
        }
        let mut sign = if value < 0.0 { "-" } else { "" };
        if value < 0.0 && self.is_for_negatives(index) {
            let is_like_positive = matches!(&self.sections[0].1, Kind::Amount(first)
                if first.before.trim() == before.trim() && first.after.trim() == after.trim());
            if before.contains(['-', '−', '–', '(']) || after.ends_with(['-', '−']) {
                sign = "";
            } else if !is_like_positive {
                // An arrow or `CR` is a sign only to those who know the convention.
                let unit = if after.contains('%') { "%" } else { "" };
                let stored =
                    significant(if unit.is_empty() { value } else { amount.scaled(value) });
                return with_stored(&[before, &digits, after].concat(), &(stored + unit));
            }
        }
        let write = |digits: &str| [sign, before, digits.trim_start(), after].concat();
        stored
            .map_or_else(|| write(&digits), |stored| with_stored(&write(&digits), &write(&stored)))
    }
}
