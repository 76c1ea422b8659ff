//! A MathML formula on one line, as a person would type it: `(a+b)/2`, `√49`, `1 1/2`, `x²`.

use crate::{
    clean,
    runs::{Script, scripted},
    tree::Element,
    xml::local_name,
};

/// Each level copies the text below it. Deeper than this, the symbols are only listed.
const MOST_DEPTH: usize = 64;
const RELATIONS: &str = "=≠<>≤≥⩽⩾≈≡≅∼∝∈∉⊂⊃⊆⊇→←↔⇒⇐⇔↦≪≫≔";
const OPENING: [char; 6] = ['(', '[', '{', '⟨', '⌊', '⌈'];
const CLOSING: [char; 6] = [')', ']', '}', '⟩', '⌋', '⌉'];
/// Accents as they stand above a letter, and as they combine with it.
const ACCENTS: [(&str, char); 6] = [
    ("¯‾ˉ―_", '\u{304}'),
    ("^ˆ", '\u{302}'),
    ("~˜", '\u{303}'),
    ("→\u{20d7}", '\u{20d7}'),
    ("˙.", '\u{307}'),
    ("¨", '\u{308}'),
];

pub fn text(math: Element) -> String {
    clean::line(&term(math, 0).text)
}

/// What decides a term's brackets, and the spaces beside it.
#[derive(Clone, Copy, Default, PartialEq)]
enum Shape {
    Number,
    /// A letter, or something in brackets.
    Single,
    /// It would run into a letter beside it, as `sin`, `x_i` and `√2` would.
    Word,
    Operator,
    Fraction,
    #[default]
    Several,
}

#[derive(Default)]
struct Term {
    text: String,
    shape: Shape,
}

impl Term {
    fn new(text: impl Into<String>, shape: Shape) -> Self {
        Self { text: text.into(), shape }
    }

    /// The text as one operand.
    fn whole(self) -> String {
        match self.shape {
            Shape::Fraction | Shape::Several if !self.text.is_empty() => {
                format!("({})", self.text.trim())
            }
            _ => self.text,
        }
    }

    fn is_factor(&self) -> bool {
        self.shape != Shape::Operator && !self.text.trim().is_empty()
    }
}

fn term(element: Element, depth: usize) -> Term {
    if depth > MOST_DEPTH {
        let symbols: Vec<_> = element.descendants().map(Element::own_text).collect();
        return Term::new(symbols.join(" "), Shape::Several);
    }
    let is_blank = |node: &Element| node.name().is_empty() && node.own_text().trim().is_empty();
    let children = element.children().filter(|node| !is_blank(node));
    let mut parts = children.map(|child| term(child, depth + 1));
    let mut next = || parts.next().unwrap_or_default();
    match local_name(element.name()) {
        name @ ("" | "mi" | "mn" | "mo" | "mtext" | "ms" | "ci" | "cn") => token(name, element),
        "annotation" | "annotation-xml" | "mphantom" | "none" | "mprescripts" => Term::default(),
        "mspace" if element.attribute("width").is_some_and(|width| width.starts_with('-')) => {
            Term::default()
        }
        "mspace" => Term::new(" ", Shape::Word),
        "semantics" | "maction" => next(),
        "mfrac" => fraction(element, next(), next()),
        "msqrt" => root(row(parts), ""),
        "mroot" => root(next(), &next().text),
        "msup" => with_scripts(next(), "", &next().text),
        "msub" | "munder" => with_scripts(next(), &next().text, ""),
        "msubsup" | "munderover" => with_scripts(next(), &next().text, &next().text),
        "mover" => accented(next(), &next().text),
        "mmultiscripts" => with_many_scripts(element, parts.collect()),
        "mfenced" => fenced(element, parts),
        "mtable" => listed(parts, "; "),
        "mtr" | "mlabeledtr" => listed(parts, ", "),
        "menclose" if element.attribute("notation").is_some_and(|how| how.contains("strike")) => {
            Term::new(format!("~~{}~~", row(parts).text), Shape::Word)
        }
        "apply" => {
            let operator = element.first_element().map_or("", |first| local_name(first.name()));
            let function = Some(next().text).filter(|text| !text.is_empty());
            let operands = listed(parts, ", ").text;
            Term::new(format!("{}({operands})", function.unwrap_or(operator.into())), Shape::Word)
        }
        _ => row(parts),
    }
}

fn token(name: &str, element: Element) -> Term {
    // The invisible operators: function application, times, separator and plus.
    let source = element.text().replace(['\u{2061}', '\u{2062}', '\u{2064}'], "");
    let source = source.replace('\u{2063}', ",");
    let text = source.trim();
    match name {
        "mtext" if text.is_empty() && !source.is_empty() => Term::new(" ", Shape::Word),
        "mn" | "cn" => Term::new(text, Shape::Number),
        _ if text.chars().filter(|c| c.is_alphabetic()).count() > 1 => Term::new(text, Shape::Word),
        "mo" => Term::new(text, Shape::Operator),
        "mtext" if source.ends_with(char::is_whitespace) => Term::new(text, Shape::Word),
        _ => Term::new(text, Shape::Single),
    }
}

fn row(parts: impl Iterator<Item = Term>) -> Term {
    let mut parts: Vec<_> = parts.filter(|part| !part.text.is_empty()).collect();
    if parts.len() <= 1 {
        return parts.pop().unwrap_or_default();
    }
    let mut text = String::new();
    for (index, part) in parts.iter().enumerate() {
        let (before, after) = (index.checked_sub(1).map(|at| &parts[at]), parts.get(index + 1));
        let is_fraction = part.shape == Shape::Fraction;
        let is_mixed_number = is_fraction
            && before.is_some_and(|whole| whole.shape == Shape::Number)
            && part.text.chars().all(|c| c.is_ascii_digit() || c == '/');
        let touches = |other: &Term| match other.shape {
            Shape::Operator => {
                other.text.starts_with(['/', '÷', '!']) || other.text.starts_with(OPENING)
            }
            _ => other.is_factor(),
        };
        let needs_brackets = is_fraction
            && !is_mixed_number
            && (after.is_some_and(touches)
                || before.is_some_and(|own| touches(own) && !own.text.starts_with(OPENING)));
        let would_run_on = before.is_some_and(|before| {
            let has_word = before.shape == Shape::Word || part.shape == Shape::Word;
            let has_digits = before.shape == Shape::Several || part.shape == Shape::Several;
            let is_digit = |c: char| c.is_ascii_digit();
            (has_word && before.is_factor() && part.is_factor() && !part.text.starts_with(OPENING))
                || (before.shape == Shape::Fraction && part.is_factor() && !text.ends_with(')'))
                || (has_digits && text.ends_with(is_digit) && part.text.starts_with(is_digit))
        });
        let is_relation = part.shape == Shape::Operator && RELATIONS.contains(&part.text);
        let [left, right] = match () {
            () if needs_brackets => ["(", ")"],
            () if is_relation => [" ", " "],
            // Without the space, the list `1, 200` would be one number.
            () if part.text == ","
                && part.shape == Shape::Operator
                && !is_in_number(before, after) =>
            {
                ["", " "]
            }
            () if is_mixed_number || would_run_on => [" ", ""],
            () => ["", ""],
        };
        text.extend([left, &part.text, right]);
    }
    let shape = match () {
        () if parts.iter().all(|part| part.shape == Shape::Number) => Shape::Number,
        () if is_in_brackets(&text) => Shape::Single,
        () => Shape::Several,
    };
    Term { text, shape }
}

/// Converters from TeX write the comma of `1,000` as an operator.
fn is_in_number(before: Option<&Term>, after: Option<&Term>) -> bool {
    before.is_some_and(|own| own.shape == Shape::Number)
        && after.is_some_and(|own| own.shape == Shape::Number && own.text.len() == 3)
}

fn is_in_brackets(text: &str) -> bool {
    let mut open = 0;
    let closes_first = |c: char| {
        open += i32::from(OPENING.contains(&c)) - i32::from(CLOSING.contains(&c));
        open <= 0
    };
    text.starts_with(OPENING)
        && text.chars().position(closes_first) == Some(text.chars().count() - 1)
}

fn fraction(element: Element, above: Term, below: Term) -> Term {
    let thickness = element.attribute("linethickness").unwrap_or("1");
    match thickness.trim_end_matches(char::is_alphabetic).parse::<f32>() {
        Ok(0.0) => Term::new(format!("{} choose {}", above.whole(), below.whole()), Shape::Several),
        _ => {
            let operand = |part: Term| match part.text.trim().contains(' ') {
                true if part.shape == Shape::Word => format!("({})", part.text),
                _ => part.whole(),
            };
            Term::new(format!("{}/{}", operand(above), operand(below)), Shape::Fraction)
        }
    }
}

fn root(radicand: Term, degree: &str) -> Term {
    let sign = match degree {
        "" | "2" => "√".into(),
        "3" => "∛".into(),
        "4" => "∜".into(),
        _ => format!("{}√", script(degree, Script::Raised)),
    };
    Term::new(sign + &radicand.whole(), Shape::Word)
}

fn script(text: &str, position: Script) -> String {
    let text = clean::line(text);
    // A power of a power cannot be raised again.
    let is_scripted = |c: char| matches!(c, '¹' | '²' | '³' | '⁰'..='₎');
    match (text.as_str(), position) {
        ("", _) => text,
        ("∘", Script::Raised) => "°".into(),
        (_, Script::Raised) if text.contains(is_scripted) => format!("^({text})"),
        _ if text.contains(is_scripted) => format!("_({text})"),
        _ => scripted(&text, position),
    }
}

fn with_scripts(base: Term, lower: &str, upper: &str) -> Term {
    let scripts = script(lower, Script::Lowered) + &script(upper, Script::Raised);
    let is_open = scripts.contains(['^', '_']) || base.shape == Shape::Word;
    let is_sum = base.shape == Shape::Operator && !base.text.ends_with(CLOSING);
    let is_power = !upper.is_empty() && base.text.contains(['^', '√', '¹', '²', '³']);
    let base = match base.shape {
        Shape::Word | Shape::Single if is_power && !is_in_brackets(&base.text) => {
            format!("({})", base.text)
        }
        _ => base.whole(),
    };
    Term::new(base + &scripts, if is_open || is_sum { Shape::Word } else { Shape::Single })
}

fn accented(base: Term, above: &str) -> Term {
    let accent = ACCENTS.iter().find(|(forms, _)| !above.is_empty() && forms.contains(above));
    match accent {
        // Every digit of a recurring decimal has the bar.
        Some(&(_, mark)) if base.shape == Shape::Number => {
            Term::new(String::from_iter(base.text.chars().flat_map(|c| [c, mark])), Shape::Number)
        }
        Some((_, mark)) => Term::new(format!("{}{mark}", base.whole()), Shape::Single),
        None => with_scripts(base, "", above),
    }
}

/// The base, pairs of a lower and an upper script after it, and then pairs before it, as in ¹⁴C.
fn with_many_scripts(element: Element, mut parts: Vec<Term>) -> Term {
    let mut children = element.children().filter(|child| !child.name().is_empty());
    let divider = children.position(|child| local_name(child.name()) == "mprescripts");
    let before = divider.map(|at| parts.split_off(at + 1)).unwrap_or_default();
    let written = |scripts: &[Term]| -> String {
        let positions = [Script::Lowered, Script::Raised].into_iter().cycle();
        scripts.iter().zip(positions).map(|(own, position)| script(&own.text, position)).collect()
    };
    let after = written(parts.get(1..).unwrap_or_default());
    let base = parts.into_iter().next().unwrap_or_default().whole();
    Term::new(written(&before) + &base + &after, Shape::Word)
}

fn fenced(element: Element, parts: impl Iterator<Item = Term>) -> Term {
    let given = |name, usual| element.attribute(name).unwrap_or(usual);
    let separator = given("separators", ",").trim().chars().next();
    let inner = listed(parts, &separator.map(|c| format!("{c} ")).unwrap_or_default()).text;
    Term::new(format!("{}{inner}{}", given("open", "("), given("close", ")")), Shape::Single)
}

fn listed(parts: impl Iterator<Item = Term>, separator: &str) -> Term {
    let mut text = String::new();
    for part in parts.filter(|part| !part.text.trim().is_empty()) {
        // Equations are aligned by a column that starts at their sign.
        let continues = part.text.trim_start().starts_with(|c| RELATIONS.contains(c));
        if !text.is_empty() {
            text.push_str(if continues { " " } else { separator });
        }
        text.push_str(&part.text);
    }
    Term::new(text, Shape::Several)
}
