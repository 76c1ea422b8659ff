//! Formulas on one line, with the brackets that their layout stood for.

use super::scripts::{Script, scripted};

fn is_term(text: &str) -> bool {
    let base = text.trim_end_matches(|c: char| c.is_numeric() && !c.is_ascii());
    let is_number = base.chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
    let inner = base.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    is_number || base.chars().count() == 1 || inner.is_some_and(|inner| !inner.contains(['(', ')']))
}

/// In brackets, unless it is a single number or letter.
pub fn grouped(text: &str) -> String {
    let text = text.trim();
    if is_term(text) { text.into() } else { format!("({text})") }
}

/// The parts of a formula that stand side by side.
#[derive(Default)]
pub struct Formula {
    text: String,
    /// Where the last part starts, if a letter or digit after it would read as its continuation.
    open_from: Option<usize>,
}

impl Formula {
    pub fn push(&mut self, text: &str) {
        if let Some(start) = self.open_from.take_if(|_| !text.is_empty())
            && text.starts_with(|c: char| c.is_alphanumeric() || "(√".contains(c))
        {
            match self.text[start..].starts_with(['^', '_']) {
                true => self.text.push(' '),
                false => self.text.replace_range(start.., &format!("({})", &self.text[start..])),
            }
        }
        self.text.push_str(text);
    }

    fn push_open(&mut self, text: &str) {
        self.push(text);
        self.open_from = Some(self.text.len() - text.len());
    }

    pub fn fraction(&mut self, numerator: &str, denominator: &str) {
        // One and a half is not eleven halves.
        if self.open_from.is_none() && self.text.ends_with(char::is_alphanumeric) {
            self.text.push(' ');
        }
        self.push_open(&format!("{}/{}", grouped(numerator), grouped(denominator)));
    }

    pub fn root(&mut self, degree: &str, radicand: &str) {
        let sign = match degree.trim() {
            "" | "2" => "√".into(),
            "3" => "∛".into(),
            "4" => "∜".into(),
            degree => format!(" {}√", scripted(degree, Script::Raised)),
        };
        self.push_open(&(sign + &grouped(radicand)));
    }

    /// An index and a power for what was pushed last. Either may be empty.
    pub fn scripts(&mut self, lowered: &str, raised: &str) {
        for (text, script) in [(lowered.trim(), Script::Lowered), (raised.trim(), Script::Raised)] {
            let written = if text.is_empty() { continue } else { scripted(text, script) };
            let is_open = written.starts_with(['^', '_']) && !written.ends_with(')');
            self.open_from = is_open.then_some(self.text.len());
            self.text.push_str(&written);
        }
    }

    pub fn finish(self) -> String {
        self.text
    }
}
