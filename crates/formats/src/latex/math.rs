//! A formula in TeX, on one line as a person would type it. math-core parses it.

use super::{scanner::Scanner, symbols};
use crate::{
    clean::{self, is_one_of},
    mathml, xml,
};
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay, UnicodeSubstitution};
use unicode_normalization::UnicodeNormalization;

/// The parser recurses, so these keep it within the stack.
const LONGEST_BYTES: usize = 10_000;
const MOST_DEPTH: usize = 48;
/// Commands that the parser would number, refuse or show, by how many arguments they take.
const DROPPED: [&str; 2] = [
    "nonumber notag ce ensuremath xspace protect relax allowbreak qedhere displaybreak boldmath tiny scriptsize footnotesize small large",
    "label tag vspace color textcolor",
];

/// A formula that cannot be parsed stays as it is written.
pub fn formula(source: &str) -> String {
    let source = prepared(source);
    typeset(&source).unwrap_or_else(|| clean::line(&source))
}

/// The sign for a command such as `alpha`, if formulas have one.
pub fn sign(command: &str) -> Option<String> {
    typeset(&format!("\\{command}")).filter(|sign| !sign.contains('\\'))
}

fn prepared(source: &str) -> String {
    let source = source.trim();
    let source =
        source.strip_prefix("\\[").and_then(|rest| rest.strip_suffix("\\]")).unwrap_or(source);
    // Elsewhere, an `&` only lines up the signs of equations.
    let has_columns = ["matrix}", "{array}", "cases}"].iter().any(|name| source.contains(name));
    let (mut text, mut scanner) = (String::new(), Scanner::new(source));
    while !scanner.rest.is_empty() {
        let plain = scanner.take_while(|c| c != '\\');
        text.extend(plain.chars().filter(|&c| c != '&' || has_columns));
        let name = scanner.command();
        match DROPPED.iter().position(|names| is_one_of(name, names)) {
            Some(count) => {
                (0..count).for_each(|_| scanner.skip_arguments(1));
                text.push(' ');
            }
            None if name.is_empty() => {}
            // The parser takes no formula within text within a formula.
            None if is_one_of(name, "text mbox hbox textrm intertext") => {
                for (index, part) in scanner.argument().split('$').enumerate() {
                    text.extend(if index % 2 == 0 {
                        ["\\text{", part, "}"]
                    } else {
                        [" ", part, " "]
                    });
                }
            }
            None => match symbols::text(name).filter(|sign| name.len() > 2 && !sign.is_ascii()) {
                Some(sign) if name.starts_with("text") || name == "euro" => text.push_str(sign),
                _ => text.extend(["\\", name]),
            },
        }
    }
    // With its star, an environment makes up no numbers.
    for name in ["equation", "align", "gather", "multline", "eqnarray"] {
        let starred = if name == "eqnarray" { "align" } else { name };
        text = text.replace(&format!("{{{name}}}"), &format!("{{{starred}*}}"));
    }
    text.replace("{eqnarray*}", "{align*}").replace("{split}", "{aligned}").replace('\r', "")
}

fn typeset(source: &str) -> Option<String> {
    if source.len() > LONGEST_BYTES || depth(source) > MOST_DEPTH {
        return None;
    }
    let config = MathCoreConfig {
        ignore_unknown_commands: true,
        allow_unreliable_rendering: true,
        unicode_substitution: UnicodeSubstitution::Never,
        ..MathCoreConfig::default()
    };
    let converter = LatexToMathML::new(config, Vec::new()).ok()?;
    let convert =
        |source: &str| converter.convert_with_local_state(source, MathDisplay::Block).ok();
    let has_rows = source.contains("\\\\") && !source.starts_with("\\begin");
    let converted = match has_rows {
        true => convert(&format!("\\begin{{aligned}}{source}\\end{{aligned}}")),
        false => convert(source),
    };
    // An empty space only keeps a browser from styling the letter after it.
    let markup = converted?.mathml.replace("<mspace/>", "").replace(['\u{fe00}', '\u{fe01}'], "");
    let text = mathml::text(xml::parse(&markup).ok()?.root());
    // Bold and italic letters are the letters that people search for.
    let plain = |c: char| {
        if ('\u{1d400}'..='\u{1d7ff}').contains(&c) {
            [c].into_iter().nfkc().next().unwrap_or(c)
        } else {
            c
        }
    };
    Some(text.chars().map(plain).collect())
}

/// No less than how deep the formula nests. A command may take the next as its argument.
fn depth(source: &str) -> usize {
    let (mut scanner, mut open, mut chain, mut deepest) = (Scanner::new(source), Vec::new(), 0, 0);
    while !scanner.rest.is_empty() {
        let is_command = scanner.rest.starts_with('\\');
        match if is_command { scanner.command() } else { scanner.character() } {
            "newcommand" | "renewcommand" | "providecommand" | "def" | "gdef" | "let" => {
                return usize::MAX;
            }
            "{" if !is_command => open.push(chain),
            "left" | "begin" => open.push(chain),
            "}" if !is_command => chain = open.pop().unwrap_or(chain),
            "right" | "end" => chain = open.pop().unwrap_or(chain),
            "+" | "-" | "=" | "," | "&" | "\\"
                if !scanner.rest.trim_start().starts_with(['^', '_']) =>
            {
                chain = open.last().copied().unwrap_or(0)
            }
            _ => chain += usize::from(is_command),
        }
        deepest = deepest.max(chain / 2 + open.len());
    }
    deepest
}
