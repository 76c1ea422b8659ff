//! Follows `\iffalse` and the author's own switches. Of any other test, both branches are kept.

use super::scanner::Scanner;
use std::collections::HashMap;

#[derive(Default)]
pub struct Tests {
    /// Whether each switch holds, by its name without the `if`.
    switches: HashMap<String, bool>,
    /// For each open test, whether its outcome is known.
    open: Vec<bool>,
    /// Once a branch has no end, the tests are not understood, and nothing more is skipped.
    is_lost: bool,
}

/// Whether a `\fi` will end the command. Those of packages that take arguments need none.
fn is_test(name: &str, rest: &str) -> bool {
    name.starts_with("if") && name != "iff" && !rest.starts_with('{')
}

impl Tests {
    /// Returns whether the command has been dealt with.
    pub fn follow(&mut self, name: &str, scanner: &mut Scanner) -> bool {
        let switch = name.strip_suffix("true").or(name.strip_suffix("false"));
        if let Some(holds) = switch.and_then(|switch| self.switches.get_mut(switch)) {
            *holds = name.ends_with("true");
            return true;
        }
        let outcome = name.strip_prefix("if").and_then(|test| match test {
            "true" | "false" | "mmode" => Some(test == "true"),
            _ => self.switches.get(test).copied(),
        });
        match (name, outcome) {
            ("newif", _) => {
                self.switches.insert(scanner.argument().trim_start_matches("\\if").into(), false);
            }
            (_, Some(holds)) => {
                let is_open = holds || self.skip_branch(scanner);
                self.open.extend(is_open.then_some(true));
            }
            ("else", _) if self.open.pop_if(|is_known| *is_known).is_some() => {
                self.skip_branch(scanner);
            }
            ("fi", _) => self.open.truncate(self.open.len().saturating_sub(1)),
            _ => {
                self.open.extend(is_test(name, scanner.rest).then_some(false));
                return false;
            }
        }
        true
    }

    /// Returns whether an `\else` ended the branch.
    fn skip_branch(&mut self, scanner: &mut Scanner) -> bool {
        let (mut ahead, mut depth) = (*scanner, 0);
        while !self.is_lost {
            self.is_lost = ahead.rest.is_empty();
            ahead.take_while(|c| c != '\\');
            match ahead.command() {
                name @ ("fi" | "else") if depth == 0 => {
                    *scanner = ahead;
                    return name == "else";
                }
                "fi" => depth -= 1,
                name => depth += usize::from(is_test(name, ahead.rest)),
            }
        }
        false
    }
}
