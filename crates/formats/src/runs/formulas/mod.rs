//! A formula from any format on one line, as a person would type it: `(a+b)/2`, `√49`, `1 1/2`, `x²`.
//!
//! A reader builds a [`Term`] for each part. One whose format holds typed text and not single signs
//! pushes that to a [`Formula`].

mod row;
mod term;

use crate::clean;
pub use row::{listed, row};
pub use term::{Shape, Term};

/// The parts of a formula that stand side by side.
#[derive(Default)]
pub struct Formula {
    terms: Vec<Term>,
}

impl Formula {
    /// Adds typed text. Programs split it anywhere, even within a number.
    pub fn push(&mut self, text: &str) {
        for c in text.chars() {
            if c.is_ascii_digit() {
                self.push_digit(c);
                continue;
            }
            let is_mark = matches!(c, '\u{300}'..='\u{36f}' | '\u{20d0}'..='\u{20ff}' | '′'..='‴');
            let shape = match self.terms.last_mut() {
                Some(last) if is_mark || (c.is_numeric() && last.shape == Shape::Single) => {
                    last.text.push(c);
                    continue;
                }
                _ if c.is_alphanumeric() => Shape::Single,
                _ => Shape::Operator,
            };
            self.terms.push(Term::new(c, shape));
        }
    }

    fn push_digit(&mut self, digit: char) {
        if let [.., whole, point] = &mut self.terms[..]
            && whole.shape == Shape::Number
            && matches!(&*point.text, "." | ",")
        {
            whole.text.push_str(&point.text);
            self.terms.pop();
        }
        match self.terms.last_mut() {
            Some(number) if number.shape == Shape::Number => number.text.push(digit),
            _ => self.terms.push(Term::new(digit, Shape::Number)),
        }
    }

    pub fn push_term(&mut self, term: Term) {
        self.terms.push(term);
    }

    pub fn fraction(&mut self, numerator: &str, denominator: &str) {
        self.terms.push(Term::fraction(typed(numerator), typed(denominator)));
    }

    pub fn root(&mut self, degree: &str, radicand: &str) {
        self.terms.push(typed(radicand).root(degree));
    }

    /// An index and a power for what was pushed last. Either may be empty.
    pub fn scripts(&mut self, lowered: &str, raised: &str) {
        let base = self.terms.pop().unwrap_or_default();
        self.terms.push(base.with_scripts(lowered, raised));
    }

    pub fn into_term(self) -> Term {
        row(self.terms)
    }

    pub fn finish(self) -> String {
        clean::line(&self.into_term().text)
    }
}

fn typed(text: &str) -> Term {
    let mut formula = Formula::default();
    formula.push(text.trim());
    formula.into_term()
}

/// In brackets, unless it is a single number or letter.
pub fn grouped(text: &str) -> String {
    typed(text).whole()
}
