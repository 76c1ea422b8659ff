//! Quantities as the siunitx package sets them: `\qty{50}{\micro\gram}` is 50 µg.

use super::{scanner::Scanner, symbols};
use crate::runs::{Script, scripted};

const UNITS: &str = "femto f pico p nano n micro µ milli m centi c deci d deca da hecto h kilo k mega M giga G tera T peta P \
    kibi Ki mebi Mi gibi Gi tebi Ti ampere A candela cd kelvin K kilogram kg gram g metre m meter m mole mol second s \
    becquerel Bq degreeCelsius °C celsius °C coulomb C farad F gray Gy hertz Hz henry H joule J lumen lm katal kat lux lx \
    newton N ohm Ω pascal Pa radian rad siemens S sievert Sv steradian sr tesla T volt V watt W weber Wb day d degree ° \
    hectare ha hour h litre L liter L arcminute ′ arcsecond ″ minute min tonne t dalton Da decibel dB electronvolt eV \
    angstrom Å bar bar percent \\% byte B bit bit per / squared ² cubed ³ um µm ug µg us µs ul µL uL µL uA µA";
const ABBREVIATIONS: &str = "nm mm cm m km ng mg g kg ns ms s Hz kHz MHz GHz mol mmol A mA mV V kV ml mL l L W mW kW MW kWh J kJ \
    eV keV MeV GeV TeV N kN Pa kPa MPa GPa K dB";

/// What a command of siunitx sets, as TeX that holds in text and in formulas.
pub fn quantity(command: &str, scanner: &mut Scanner) -> Option<String> {
    let (numbers, has_unit) = match command {
        "num" | "numlist" | "ang" => (1, false),
        "numrange" => (2, false),
        "si" | "unit" => (0, true),
        "SI" | "qty" | "SIlist" | "qtylist" => (1, true),
        "SIrange" | "qtyrange" => (2, true),
        _ => return None,
    };
    // The units package puts the number here, and siunitx its settings.
    let stated = scanner.option().filter(|option| !option.contains('='));
    let numbers: Vec<_> =
        (0..numbers).map(|_| scanner.bracketed("{", b'}')).collect::<Option<_>>()?;
    let currency = has_unit.then(|| scanner.option()).flatten().unwrap_or_default();
    let unit = if has_unit {
        unit(scanner.bracketed("{", b'}')?)
    } else {
        if command == "ang" { "°" } else { "" }.into()
    };
    let gap = if unit.is_empty() || unit == "°" { "" } else { " " };
    let values = numbers
        .iter()
        .copied()
        .chain(stated.filter(|_| command == "unit"))
        .flat_map(|list| list.split(';'));
    let values: Vec<_> =
        values.map(|value| format!("{currency}{}{gap}{unit}", number(value))).collect();
    let text = if values.is_empty() {
        unit
    } else {
        values.join(if numbers.len() == 2 { " to " } else { ", " })
    };
    Some(format!("\\text{{{text}}}"))
}

fn number(text: &str) -> String {
    let text = text.trim().replace("+-", "±");
    match text.split_once(['e', 'E']).filter(|(_, power)| power.parse::<i32>().is_ok()) {
        Some((factor, power)) => {
            format!(
                "{factor}{}10{}",
                if factor.is_empty() { "" } else { " × " },
                scripted(power.trim_start_matches('+'), Script::Raised)
            )
        }
        None => text,
    }
}

fn unit(source: &str) -> String {
    const PREFIXES: usize = 17;
    let (mut text, mut scanner, mut power, mut follows_unit) =
        (String::new(), Scanner::new(source), "", false);
    while !scanner.rest.is_empty() {
        if !scanner.rest.starts_with('\\') {
            match scanner.character() {
                "^" => text.push_str(&scripted(scanner.argument(), Script::Raised)),
                "." | "~" => text.push(' '),
                other => text.push_str(other.trim()),
            }
            continue;
        }
        let name = scanner.command();
        match (name, symbols::paired(UNITS, name)) {
            ("square", _) => power = "²",
            ("cubic", _) => power = "³",
            ("tothe", _) => text.push_str(&scripted(scanner.argument(), Script::Raised)),
            ("per" | "squared" | "cubed", Some((_, sign))) => {
                text.push_str(sign);
                follows_unit = name != "per";
            }
            (_, Some((index, sign))) => {
                text.extend([if follows_unit { " " } else { "" }, sign]);
                follows_unit = index >= PREFIXES;
                text.extend(follows_unit.then(|| std::mem::take(&mut power)));
            }
            _ if ABBREVIATIONS.split(' ').any(|known| known == name) => text.push_str(name),
            _ => text.extend(["\\", name, " "]),
        }
    }
    text
}
