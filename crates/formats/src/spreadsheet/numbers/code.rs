//! Parses a format's code, after rewriting what ssfmt would misread.

use crate::clean::is_one_of;
use ssfmt::{
    NumberFormat,
    ast::{FormatPart, Section},
};

/// In characters, as in Excel.
const LONGEST: usize = 255;
/// Charts store the name that their program's language has for it.
const GENERAL: &str = "general standard standaard estándar generale geral genel yleinen ogólny основной g/標準 g/通用格式 g/표준";
/// Stands for a slash that is quoted, and so makes no fraction.
const SLASH: &str = "\u{2215}";

/// Empty for the general format, and for a code that is none.
pub fn sections(code: &str) -> Vec<Section> {
    if code.chars().nth(LONGEST).is_some() || is_one_of(&code.trim().to_lowercase(), GENERAL) {
        return Vec::new();
    }
    let parse = |are_letters_text| NumberFormat::parse(&rewritten(code, are_letters_text)).ok();
    // In `0.00 USD`, the letters are no seconds and days.
    let is_mixed = |section: &Section| {
        section.has_date_parts()
            && section.parts.iter().any(|part| matches!(part, FormatPart::Digit(_)))
    };
    let format = parse(false).filter(|format| !format.sections().iter().any(is_mixed));
    let mut sections =
        format.or_else(|| parse(true)).map_or(Vec::new(), |own| own.sections().to_vec());
    for part in sections.iter_mut().flat_map(|section| &mut section.parts) {
        if let FormatPart::Literal(text) | FormatPart::EscapedLiteral(text) = part {
            *text = text.replace(SLASH, "/");
        }
    }
    sections
}

fn rewritten(code: &str, are_letters_text: bool) -> String {
    let (mut plain, mut rest) = (String::new(), code.chars());
    while let Some(c) = rest.next() {
        let is_general =
            |after: &str| after.get(..6).is_some_and(|own| own.eq_ignore_ascii_case("eneral"));
        let quoted = |text: String| format!("\"{}\"", text.replace('/', SLASH));
        plain += &match c {
            '"' => quoted(rest.by_ref().take_while(|&c| c != '"').collect()),
            '\\' => format!("\\{}", rest.next().unwrap_or(' ')).replace('/', SLASH),
            '[' => format!("[{}]", String::from_iter(rest.by_ref().take_while(|&c| c != ']'))),
            // The character after these only gives a width, or fills the cell.
            '_' => rest.next().map(|_| " ").unwrap_or_default().into(),
            '*' => rest.next().map(|_| "").unwrap_or_default().into(),
            // With nothing after it, it would be parsed as an empty section, which hides the value.
            'G' | 'g' if is_general(rest.as_str()) => {
                rest.nth(5).map(|_| "General\"\"").unwrap_or_default().into()
            }
            _ if are_letters_text && c.is_alphabetic() => quoted(c.into()),
            _ => c.to_string(),
        };
    }
    plain
}

/// The code of a format that files name only by its number.
pub fn built_in(id: u32) -> &'static str {
    match id {
        // Excel states these with the currency of its locale. A library that does not means dollars.
        5 | 6 | 42 => "$#,##0;($#,##0)",
        7 | 8 | 44 => "$#,##0.00;($#,##0.00)",
        41 => "#,##0;(#,##0)",
        43 => "#,##0.00;(#,##0.00)",
        47 => "mm:ss.0",
        // Those of East Asian and Thai versions.
        27..=36 | 50..=58 | 71..=81 => "yyyy-mm-dd",
        _ => ssfmt::format_code_from_id(id).unwrap_or("General"),
    }
}

/// What these parts show whatever the value.
pub fn literal(parts: &[FormatPart]) -> String {
    let text = |part| match part {
        &FormatPart::Literal(ref text) | &FormatPart::EscapedLiteral(ref text) => text.as_str(),
        FormatPart::Locale(locale) => locale.currency.as_deref().unwrap_or_default(),
        FormatPart::Percent => "%",
        FormatPart::DecimalPoint => ".",
        _ => "",
    };
    parts.iter().map(text).collect()
}
