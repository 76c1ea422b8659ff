//! A section of a format that shows a number: its digits, and the text around them.

use super::{
    code::literal,
    stored::{hidden_digits, significant},
};
use ssfmt::{
    FormatOptions, NumberFormat,
    ast::{FormatPart, FractionDenom, Section},
};

/// ssfmt counts in whole numbers, which larger values would overflow.
const LARGEST: f64 = 1e15;
const LARGEST_FRACTION: f64 = 1e4;

enum Digits {
    None,
    General,
    Fixed {
        format: NumberFormat,
        decimals: i32,
    },
    /// A fraction or a power of ten.
    Approximate {
        format: NumberFormat,
        largest: f64,
    },
}

/// ssfmt is given the digits alone. It cuts off a scaled whole number where Excel rounds it, and
/// leaves out or moves the text around a fraction, a power of ten or `General`.
pub struct Amount {
    pub before: String,
    pub after: String,
    digits: Digits,
    /// The power of ten that percent signs and commas give.
    power: i32,
}

impl Amount {
    pub fn new(section: &Section) -> Self {
        use FormatPart::{
            DecimalPoint, Digit, Fraction, GeneralNumber, Percent, Scientific, TextPlaceholder,
            ThousandsSeparator,
        };
        let parts = &section.parts[..];
        let is_value = |part: &FormatPart| {
            matches!(part, Digit(_) | Fraction { .. } | GeneralNumber | TextPlaceholder)
        };
        let Some((first, last)) =
            parts.iter().position(is_value).zip(parts.iter().rposition(is_value))
        else {
            return Self {
                before: literal(parts),
                after: String::new(),
                digits: Digits::None,
                power: 0,
            };
        };
        let first = first - usize::from(parts[..first].ends_with(&[DecimalPoint]));
        let mut own = parts[first..=last].to_vec();
        let point = own.iter().position(|part| *part == DecimalPoint).unwrap_or(own.len());
        let decimals = own[point..].iter().filter(|part| matches!(part, Digit(_))).count() as i32;
        // Each comma after the digits, or just before the point, divides by a thousand.
        let commas =
            own[..point].iter().rev().take_while(|&part| *part == ThousandsSeparator).count();
        own.drain(point - commas..point);
        own.retain(|part| *part != Percent);
        let count = |parts: &[FormatPart], wanted| {
            parts.iter().filter(|&part| *part == wanted).count() as i32
        };
        let thousands = commas as i32 + count(&parts[last..], ThousandsSeparator);
        let has = |is_wanted: fn(&FormatPart) -> bool| own.iter().any(is_wanted);
        let format = NumberFormat::from_sections(vec![Section {
            parts: own.clone(),
            condition: None,
            ..section.clone()
        }]);
        let digits = match () {
            () if has(|part| {
                matches!(
                    part,
                    GeneralNumber
                        | TextPlaceholder
                        | Fraction { denominator: FractionDenom::UpToDigits(5..), .. }
                )
            }) =>
            {
                Digits::General
            }
            () if has(|part| matches!(part, Fraction { .. })) => {
                Digits::Approximate { format, largest: LARGEST_FRACTION }
            }
            () if has(|part| matches!(part, Scientific { .. })) => {
                Digits::Approximate { format, largest: f64::MAX }
            }
            () => Digits::Fixed { format, decimals },
        };
        let power = (2 * count(parts, Percent) - 3 * thousands).clamp(-30, 30);
        Self { before: literal(&parts[..first]), after: literal(&parts[last + 1..]), digits, power }
    }

    pub fn has_digits(&self) -> bool {
        !matches!(self.digits, Digits::None)
    }

    pub fn scaled(&self, value: f64) -> f64 {
        let factor = 10f64.powi(self.power.abs());
        if self.power < 0 { value / factor } else { value * factor }
    }

    /// The digits that are shown, without a sign, and the stored ones if those say more.
    pub fn digits(&self, value: f64, options: &FormatOptions) -> (String, Option<String>) {
        let scaled = self.scaled(value.abs());
        match &self.digits {
            Digits::None => (String::new(), None),
            Digits::Fixed { format, decimals } if scaled < LARGEST => {
                // Excel rounds the decimal 1.005 up, though the nearest float is a little less.
                let nudged =
                    if scaled.fract() == 0.0 { scaled } else { scaled.next_up().next_up() };
                let mut shown = format.format(nudged, options);
                shown.truncate(shown.trim_end_matches([' ', '.']).len());
                if shown.trim_start().is_empty() {
                    shown.push('0');
                }
                (shown, hidden_digits(value, scaled, *decimals))
            }
            Digits::Approximate { format, largest } if scaled < *largest => {
                let shown = format.format(scaled, options);
                let is_off =
                    read_back(&shown).is_none_or(|own| (own - scaled).abs() > scaled * 1e-12);
                (shown.trim().into(), is_off.then(|| significant(scaled)))
            }
            _ => (significant(scaled), None),
        }
    }
}

/// The value of `1 1/2` or `1.5E+03`.
fn read_back(shown: &str) -> Option<f64> {
    let term = |term: &str| match term.split_once('/') {
        Some((above, below)) => Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?),
        None => term.parse().ok(),
    };
    shown.split_whitespace().map(term).sum()
}
