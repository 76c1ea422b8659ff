//! Numbers as people write them, held as decimals so that sums are exact.

use super::notation::plain;

const PLACES: u32 = 12;
pub const ONE: i128 = 10i128.pow(PLACES);
/// A hundred million rows of this cannot overflow a sum.
const LARGEST: i128 = 10i128.pow(18) * ONE;
const SYMBOLS: &str = "$€£¥₹₩₽₺₪₫฿₴₦₱￥";
const CURRENCIES: &str = "USD EUR GBP CHF JPY CNY INR CAD AUD NZD SEK NOK DKK PLN CZK BRL MXN ZAR SGD HKD \
    AED SAR TRY RUB KRW THB IDR MYR PHP ILS HUF RON NGN KES EGP ARS CLP COP Rs Rs. kr kr. Fr. RM Rp S/";
const GROUPING: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
/// In characters. A longer word after a number makes it a name or an address.
const LONGEST_UNIT: usize = 7;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quantity {
    /// In units of one over [`ONE`].
    pub value: i128,
    /// How many decimals were written.
    pub decimals: usize,
    /// A currency, `%`, or a short word such as `kg`.
    pub unit: String,
}

/// A number's text in its parts.
struct Written<'a> {
    before: &'a str,
    digits: &'a str,
    after: &'a str,
    is_negative: bool,
}

impl<'a> Written<'a> {
    fn new(text: &'a str) -> Option<Self> {
        let mut start = text.find(|c: char| c.is_ascii_digit())?;
        let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
        let lead = text[..start].strip_suffix('.');
        start -= usize::from(lead.is_some_and(|lead| !lead.ends_with(char::is_alphabetic)));
        let (before, after) = (&text[..start], &text[end..]);
        let is_bracketed = before.contains('(') && after.contains(')');
        // In "12,-" the dash stands for no cents.
        let after = after.trim_start_matches(",-").trim_start_matches(".-");
        let is_negative = is_bracketed || before.contains(['-', '−', '–']) || after == "-";
        let is_sign = |c: char| c.is_whitespace() || "()+-−–*†".contains(c);
        let (before, after) = (before.trim_matches(is_sign), after.trim_matches(is_sign));
        Some(Self { before, digits: &text[start..end], after, is_negative })
    }

    /// The decimal mark, unless the digits could be read with either, as `1,234` can.
    fn mark(&self) -> Option<char> {
        let at = self.digits.rfind(['.', ','])?;
        let (whole, fraction) = (&self.digits[..at], &self.digits[at + 1..]);
        let (last, other) =
            if self.digits[at..].starts_with('.') { ('.', ',') } else { (',', '.') };
        let could_group = fraction.len() == 3
            && (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && !whole.contains(other);
        if whole.contains(last) { Some(other) } else { (!could_group).then_some(last) }
    }
}

pub fn is_currency(unit: &str) -> bool {
    let is_symbol = unit.ends_with(|c| SYMBOLS.contains(c)) && unit.chars().count() <= 3;
    is_symbol || CURRENCIES.split(' ').any(|code| code == unit)
}

/// The decimal mark that most of the cells show, if any does.
pub fn decimal_mark<'a>(cells: impl Iterator<Item = &'a str>) -> Option<char> {
    let vote = |cell: &str| {
        let written = Written::new(cell)?;
        Quantity::parse(cell, '.')?;
        // "1.234 €" is not a price with three decimals.
        let is_euros = written.after == "€" && written.digits.contains('.');
        written.mark().or(is_euros.then_some(','))
    };
    let commas: i64 = cells.filter_map(vote).map(|mark| if mark == ',' { 1 } else { -1 }).sum();
    (commas != 0).then_some(if commas > 0 { ',' } else { '.' })
}

impl Quantity {
    pub fn whole(count: usize) -> Self {
        Self { value: count as i128 * ONE, ..Self::default() }
    }

    /// `mark` is the decimal mark to assume where the text leaves it open.
    pub fn parse(text: &str, mark: char) -> Option<Self> {
        let text = plain(text)?;
        let written = Written::new(&text)?;
        if !written.before.is_empty() && !is_currency(written.before) {
            return None;
        }
        let (power, after) = scale(written.after, !written.before.is_empty());
        let is_unit = after.chars().count() <= LONGEST_UNIT
            && after.chars().all(|c| c.is_alphabetic() || "%°/²³".contains(c));
        if !is_unit && !is_currency(after) {
            return None;
        }
        let (digits, exponent) = match written.digits.split_once(['e', 'E']) {
            Some((digits, exponent)) => (digits, exponent.parse::<i8>().ok()?),
            None => (written.digits, 0),
        };
        let mark = Written { digits, ..written }.mark().unwrap_or(mark);
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        let whole = ungrouped(whole)?;
        if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let fraction = &fraction[..fraction.len().min(18)];
        let mantissa: i128 = format!("{whole}{fraction}").parse().ok()?;
        let decimals = fraction.len() as i32 - power - i32::from(exponent);
        let shift = PLACES as i32 - decimals;
        let factor = 10i128.checked_pow(shift.unsigned_abs())?;
        let value =
            if shift < 0 { divide(mantissa, factor) } else { mantissa.checked_mul(factor)? };
        let unit = match if written.before.is_empty() { after } else { written.before } {
            "USD" | "US$" | "dollars" => "$",
            "EUR" | "euro" | "euros" => "€",
            "GBP" => "£",
            "percent" => "%",
            unit => unit,
        };
        (value < LARGEST).then(|| Self {
            value: if written.is_negative { -value } else { value },
            decimals: decimals.clamp(0, PLACES as i32) as usize,
            unit: unit.into(),
        })
    }

    /// As [`Self::parse`], with what only a cell's format writes: `1 1/2`, `12 pcs.`, `40 employees`.
    pub fn of_cell(text: &str, mark: char) -> Option<Self> {
        if let Some(number) = Self::parse(text, mark) {
            return Some(number);
        }
        let is_word = |word: &str| word.trim_end_matches('.').chars().all(char::is_lowercase);
        let (number, unit) =
            text.rsplit_once(' ').filter(|(_, word)| is_word(word)).unwrap_or((text, ""));
        let number = Self::parse(number, mark).or_else(|| Self::fraction(number))?;
        number.unit.is_empty().then(|| Self { unit: unit.trim_end_matches('.').into(), ..number })
    }

    fn fraction(text: &str) -> Option<Self> {
        let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
        let (whole, fraction) = text.split_once(' ').unwrap_or(("0", text));
        // With a zero in front, it is a month.
        let part = |digits: &str| digits.parse::<u8>().ok().filter(|_| !digits.starts_with('0'));
        let (above, below) = fraction.split_once('/')?;
        let (above, below) = part(above).zip(part(below)).filter(|(above, below)| above < below)?;
        let value = i128::from(whole.parse::<u32>().ok()?) * ONE
            + divide(i128::from(above) * ONE, below.into());
        Some(Self { value: sign * value, ..Self::default() })
    }

    /// Rounded to two more significant digits than a whole number has, and two decimals at least.
    pub fn divided_by(self, count: usize) -> Self {
        let value = divide(self.value, count as i128);
        let zeros = PLACES.saturating_sub(value.unsigned_abs().checked_ilog10().unwrap_or(PLACES));
        let places = (zeros + 2).max(self.decimals as u32).min(PLACES);
        let step = 10i128.pow(PLACES - places);
        Self { value: divide(value, step) * step, ..self }
    }

    pub fn is_money(&self) -> bool {
        is_currency(&self.unit)
    }

    pub fn to_f64(&self) -> f64 {
        format!("{}e-{PLACES}", self.value).parse().unwrap_or_default()
    }
}

impl std::fmt::Display for Quantity {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let whole = (self.value.abs() / ONE).to_string();
        let mut number = String::new();
        for (at, digit) in whole.char_indices() {
            if at > 0 && (whole.len() - at).is_multiple_of(3) {
                number.push(',');
            }
            number.push(digit);
        }
        let fraction = format!("{:01$}", self.value.abs() % ONE, PLACES as usize);
        let mut places = fraction.trim_end_matches('0').len().max(self.decimals);
        if places == 1 && self.is_money() {
            places = 2;
        }
        if places > 0 {
            number.extend([".", &fraction[..places]]);
        }
        let (sign, unit) = (if self.value < 0 { "-" } else { "" }, &*self.unit);
        match unit {
            "" | "%" => write!(out, "{sign}{number}{unit}"),
            _ if unit.ends_with(|c| SYMBOLS.contains(c)) => write!(out, "{sign}{unit}{number}"),
            _ => write!(out, "{sign}{number} {unit}"),
        }
    }
}

/// Rounds halves away from zero.
fn divide(value: i128, by: i128) -> i128 {
    value / by + (value % by) / (by - by / 2)
}

/// The power of ten that a word such as "k" gives, and what follows it.
fn scale(after: &str, is_money: bool) -> (i32, &str) {
    let (word, rest) =
        after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
    let is_money = is_money || is_currency(rest.trim());
    let power = match word {
        "k" | "K" | "thousand" => 3,
        "M" | "mn" | "million" | "Mio" => 6,
        "bn" | "billion" => 9,
        // Otherwise metres and bytes.
        "m" if is_money => 6,
        "B" | "b" if is_money => 9,
        _ => return (0, after),
    };
    (power, rest.trim())
}

/// The digits alone, if they are grouped in threes, or as in India.
fn ungrouped(whole: &str) -> Option<String> {
    let groups: Vec<&str> =
        whole.split(|c| GROUPING.contains(&c) || c == ',' || c == '.').collect();
    let is_grouped = match &groups[..] {
        [first, middle @ .., last] => {
            let are = |length| middle.iter().all(|group| group.len() == length);
            (1..=3).contains(&first.len()) && last.len() == 3 && (are(3) || are(2))
        }
        _ => true,
    };
    Some(groups.concat()).filter(|all| is_grouped && all.bytes().all(|byte| byte.is_ascii_digit()))
}

#[test]
fn reads_numbers_as_people_write_them() {
    for (written, read) in [
        ("$1,234.50", "$1,234.50"),
        ("1.234,50 €", "€1,234.50"),
        ("1 234", "1,234"),
        ("1'234.5", "1,234.5"),
        ("12,34,567", "1,234,567"),
        ("1.234.567", "1,234,567"),
        ("(300)", "-300"),
        ("$ (1,200)", "-$1,200"),
        ("−4,5", "-4.5"),
        ("12%", "12%"),
        ("3k", "3,000"),
        ("£1.25m", "£1,250,000"),
        ("5 m", "5 m"),
        (".5", "0.5"),
        ("0,125", "0.125"),
        ("1.5e3", "1,500"),
        ("CHF 20.-", "20 CHF"),
        ("10⁶", "1,000,000"),
        ("2.5 × 10^-3 kg", "0.0025 kg"),
        ("£250¹", "£250"),
        ("£10²", "£10"),
        ("12%¹,²", "12%"),
        ("12 m²", "12 m²"),
        ("~~30~~ 45", "45"),
        ("45 <https://example.org/7>", "45"),
    ] {
        assert_eq!(Quantity::parse(written, '.').unwrap().to_string(), read, "{written}");
    }
    assert_eq!(Quantity::parse("1.234", ',').unwrap().value, 1234 * ONE);
    for text in ["2³²", "2^8", "755₈", "~~30~~", "1,200 (shared)"] {
        assert_eq!(Quantity::parse(text, '.'), None, "{text}");
    }
    let huge = "9".repeat(60);
    for text in ["tbc", "10-20", "INV-7", "2024-03-05", "1,23,4", "<5", "1e99", "12 High St", &huge]
    {
        assert_eq!(Quantity::parse(text, '.'), None, "{text}");
    }
}
