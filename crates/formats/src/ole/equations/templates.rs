//! Writes the tree of a formula on one line.

use super::parser::{Part, Template};
use crate::runs::formulas::{Formula, grouped};

pub fn line(parts: &[Part]) -> Option<String> {
    let mut formula = Formula::default();
    for part in parts {
        match part {
            Part::Sign(own) => formula.push(&sign(*own)?),
            Part::Accent(number) => formula.push(accent(*number)),
            Part::Line(inner) => formula.push(&line(inner)?),
            Part::Rows(columns, cells) => {
                let rows = Vec::from_iter(slots(cells)?.chunks(*columns).map(|row| row.join(", ")));
                formula.push(&rows.join("; "));
            }
            Part::Template(template, inner) => write_template(*template, inner, &mut formula)?,
        }
    }
    Some(formula.finish())
}

fn slots(parts: &[Part]) -> Option<Vec<String>> {
    let slots = parts.iter().filter(|part| !matches!(part, Part::Sign(_) | Part::Accent(_)));
    slots.map(|slot| line(std::slice::from_ref(slot))).collect()
}

fn write_template(template: Template, parts: &[Part], formula: &mut Formula) -> Option<()> {
    let slots = slots(parts)?;
    let slot = |index: usize| slots.get(index).map_or("", |text| text.trim());
    let signs = parts.iter().filter_map(|part| match part {
        Part::Sign(own) => Some(sign(*own)),
        _ => None,
    });
    match template {
        Template::Brackets => {
            let (left, right) = match &signs.collect::<Option<Vec<_>>>()?[..] {
                [] => ("(".into(), ")".into()),
                [right] if ")]}".contains(&**right) => (String::new(), right.clone()),
                [left, rest @ ..] => (left.clone(), rest.concat()),
            };
            formula.push(&[&left, slot(0), &right].concat());
        }
        Template::Root => formula.root(slot(1), slot(0)),
        Template::Fraction => formula.fraction(slot(0), slot(1)),
        Template::Scripts => formula.scripts(slot(0), slot(1)),
        Template::Operator => {
            let operator = signs.collect::<Option<String>>()? + slot(3);
            formula.push(Some(&operator).filter(|operator| !operator.is_empty())?);
            formula.scripts(slot(1), slot(2));
            formula.push(&format!(" {}", slot(0)));
        }
        Template::Limit => {
            formula.push(slot(0));
            formula.scripts(slot(1), slot(2));
        }
        Template::Decorated(accent) => formula.push(&(grouped(slot(0)) + accent)),
        Template::Unknown => return None,
    }
    Some(())
}

/// MathType keeps spaces, bars and rarer signs in the private use area.
fn sign(stored: char) -> Option<String> {
    Some(match stored {
        '\u{eb00}' | '\u{eb01}' | '\u{ef00}' | '\u{ef01}' => String::new(),
        '\u{eb02}'..='\u{eb08}' | '\u{ef02}'..='\u{ef0a}' => " ".into(),
        '\u{ec07}' | '\u{ec08}' => "|".into(),
        '\u{ec09}' | '\u{ec0a}' => "‖".into(),
        '\u{e000}'..='\u{f8ff}' => return None,
        _ => stored.into(),
    })
}

fn accent(number: u8) -> &'static str {
    match number {
        2 => "\u{307}",
        3 => "\u{308}",
        4 => "\u{20db}",
        5 => "′",
        6 => "″",
        8 => "\u{303}",
        9 => "\u{302}",
        10 => "\u{338}",
        11..=15 => "\u{20d7}",
        16 | 17 => "\u{305}",
        18 => "‴",
        _ => "",
    }
}
