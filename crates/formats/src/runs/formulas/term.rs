//! A part of a formula, and the ways in which parts are stacked.

use crate::{
    clean,
    runs::{Script, scripted},
};

pub(super) const OPENING: [char; 6] = ['(', '[', '{', '⟨', '⌊', '⌈'];
const CLOSING: [char; 6] = [')', ']', '}', '⟩', '⌋', '⌉'];
/// Accents as they stand above a letter, and as they combine with it.
const ACCENTS: [(&str, char); 6] = [
    ("¯‾ˉ―_\u{304}\u{305}", '\u{304}'),
    ("^ˆ\u{302}", '\u{302}'),
    ("~˜\u{303}", '\u{303}'),
    ("→\u{20d7}", '\u{20d7}'),
    ("˙.\u{307}", '\u{307}'),
    ("¨\u{308}", '\u{308}'),
];

/// What decides a term's brackets, and the spaces beside it.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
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
pub struct Term {
    pub text: String,
    pub shape: Shape,
}

impl Term {
    pub fn new(text: impl Into<String>, shape: Shape) -> Self {
        Self { text: text.into(), shape }
    }

    /// The text as one operand.
    pub fn whole(self) -> String {
        let text = self.text.trim();
        let has_parts = match self.shape {
            Shape::Fraction | Shape::Several => true,
            Shape::Word => text.contains(' '),
            _ => false,
        };
        if has_parts && !text.is_empty() { format!("({text})") } else { text.into() }
    }

    pub(super) fn is_factor(&self) -> bool {
        self.shape != Shape::Operator && !self.text.trim().is_empty()
    }

    pub fn fraction(above: Self, below: Self) -> Self {
        Self::new(format!("{}/{}", above.whole(), below.whole()), Shape::Fraction)
    }

    /// One above the other with no bar between them.
    pub fn binomial(above: Self, below: Self) -> Self {
        Self::new(format!("{} choose {}", above.whole(), below.whole()), Shape::Several)
    }

    pub fn root(self, degree: &str) -> Self {
        let sign = match degree.trim() {
            "" | "2" => "√".into(),
            "3" => "∛".into(),
            "4" => "∜".into(),
            _ => format!("{}√", script(degree, Script::Raised)),
        };
        Self::new(sign + &self.whole(), Shape::Word)
    }

    /// With an index and a power. Either may be empty.
    pub fn with_scripts(self, lower: &str, upper: &str) -> Self {
        let scripts = script(lower, Script::Lowered) + &script(upper, Script::Raised);
        let is_open = scripts.contains(['^', '_']) || self.shape == Shape::Word;
        let is_sum = self.shape == Shape::Operator && !self.text.ends_with(CLOSING);
        let is_power =
            !upper.is_empty() && self.text.contains(|c| is_raised(c) || "^√∛∜".contains(c));
        let base = match self.shape {
            _ if scripts.is_empty() => return self,
            Shape::Word | Shape::Single if is_power && !is_in_brackets(&self.text) => {
                format!("({})", self.text)
            }
            // A unit, such as `cm`.
            Shape::Several if self.text.chars().all(char::is_alphabetic) => self.text,
            _ => self.whole(),
        };
        Self::new(base + &scripts, if is_open || is_sum { Shape::Word } else { Shape::Single })
    }

    /// With scripts before it, as in ¹⁴C.
    pub fn after_scripts(self, lower: &str, upper: &str) -> Self {
        let scripts = script(lower, Script::Lowered) + &script(upper, Script::Raised);
        let gap = if scripts.contains(['^', '_']) { " " } else { "" };
        if scripts.is_empty() {
            self
        } else {
            Self::new(scripts + gap + &self.whole(), Shape::Word)
        }
    }

    /// With an accent, or with anything else that stands above it.
    pub fn under(self, above: &str) -> Self {
        match ACCENTS.iter().find(|(forms, _)| !above.is_empty() && forms.contains(above)) {
            // Every digit of a recurring decimal has the bar.
            Some(&(_, mark)) if self.shape == Shape::Number => Self::new(
                String::from_iter(self.text.chars().flat_map(|c| [c, mark])),
                Shape::Number,
            ),
            Some((_, mark)) => Self::new(format!("{}{mark}", self.whole()), Shape::Single),
            None => self.with_scripts("", above),
        }
    }

    pub fn between(self, opening: &str, closing: &str) -> Self {
        let shape = match (opening, closing) {
            ("", "") => self.shape,
            ("", _) | (_, "") => Shape::Several,
            _ => Shape::Single,
        };
        Self::new([opening, self.text.trim(), closing].concat(), shape)
    }

    pub fn struck(self) -> Self {
        Self::new(format!("~~{}~~", self.text.trim()), Shape::Word)
    }
}

fn is_raised(c: char) -> bool {
    matches!(c, '¹' | '²' | '³' | '⁰'..='ⁿ')
}

fn script(text: &str, position: Script) -> String {
    let text = clean::line(text);
    let is_spacing = |c: char| is_relation(c) || c == ',';
    let words = Vec::from_iter(text.split(' '));
    let tight =
        words.chunk_by(|left, right| left.ends_with(is_spacing) || right.starts_with(is_spacing));
    let text = Vec::from_iter(tight.map(<[_]>::concat)).join(" ");
    // A power of a power cannot be raised again.
    let is_scripted = text.contains(|c| is_raised(c) || matches!(c, '₀'..='₎'));
    match (text.as_str(), position) {
        ("", _) => text,
        ("∘", Script::Raised) => "°".into(),
        (_, Script::Raised) if is_scripted => format!("^({text})"),
        _ if is_scripted => format!("_({text})"),
        _ => scripted(&text, position),
    }
}

pub(super) fn is_relation(c: char) -> bool {
    "=≠<>≤≥⩽⩾≈≡≅∼∝∈∉⊂⊃⊆⊇→←↔⇒⇐⇔↦≪≫≔".contains(c)
}

pub(super) fn is_in_brackets(text: &str) -> bool {
    let mut open = 0;
    let closes_first = |c: char| {
        open += i32::from(OPENING.contains(&c)) - i32::from(CLOSING.contains(&c));
        open <= 0
    };
    text.starts_with(OPENING)
        && text.chars().position(closes_first) == Some(text.chars().count() - 1)
}
