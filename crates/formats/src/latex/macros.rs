//! Expands the author's own commands and environments.

use super::{
    conditions::Tests,
    definitions::{self, Macro, Macros, flat},
    scanner::{SILENT_BREAK, Scanner},
    units,
};
use crate::{errors::check_size, limits::MEGABYTE};
use citelet_document::Result;

/// Deeper than this, macros call each other and count on a test that is not made here.
const MOST_DEPTH: usize = 16;
/// Macros may write this many times the size of the source, and a few megabytes in any case.
const MOST_GROWTH: u64 = 8;
const LEAST_ALLOWANCE: u64 = 4 * MEGABYTE;
#[derive(Default)]
struct Expander {
    macros: Macros,
    tests: Tests,
    depth: usize,
    text: String,
    written: u64,
    allowance: u64,
}

pub fn expanded(source: &str) -> Result<String> {
    let allowance = LEAST_ALLOWANCE + MOST_GROWTH * source.len() as u64;
    let mut expander = Expander { allowance, ..Expander::default() };
    expander.expand(source)?;
    Ok(expander.text)
}

/// Keeps a command's name from running into the letters after it.
fn append(text: &mut String, piece: &str) {
    const LONGEST_NAME: usize = 64;
    let before = text
        .bytes()
        .rev()
        .take(LONGEST_NAME)
        .enumerate()
        .find(|(_, byte)| !byte.is_ascii_alphabetic());
    if piece.starts_with(|c: char| c.is_ascii_alphabetic()) && matches!(before, Some((1.., b'\\')))
    {
        text.push(' ');
    }
    text.push_str(piece);
}

impl Expander {
    fn expand(&mut self, source: &str) -> Result<()> {
        let mut scanner = Scanner::new(source);
        loop {
            append(&mut self.text, scanner.take_while(|c| c != '\\'));
            let start = scanner.rest;
            if start.is_empty() {
                return Ok(());
            }
            let (name, whole) = scanner.command_with_verbatim();
            let mut ahead = scanner;
            if definitions::define(name, &mut ahead, &mut self.macros)
                || self.tests.follow(name, &mut ahead)
                || self.replace(name, &mut ahead)?
            {
                scanner = ahead;
                let breaks =
                    start[..start.len() - scanner.rest.len()].matches(['\n', SILENT_BREAK]);
                self.text.extend(breaks.map(|_| SILENT_BREAK));
            } else {
                self.text.push_str(whole);
            }
        }
    }

    /// Writes what the command stands for, if it is the author's or gives a quantity.
    fn replace(&mut self, command: &str, scanner: &mut Scanner) -> Result<bool> {
        let form = match command {
            "begin" | "end" => command,
            "gls" | "Gls" | "glspl" | "ac" | "acp" => "first",
            "acrshort" | "acs" => "short",
            "acrlong" | "acl" => "long",
            _ => "",
        };
        let key = (!form.is_empty() && !self.macros.contains_key(command))
            .then(|| scanner.bracketed("{", b'}'))
            .flatten();
        let name = key.map_or(command.into(), |key| format!("{form}{{{key}}}"));
        let may_expand = self.depth < MOST_DEPTH;
        let text = match self.macros.get(&name).filter(|_| may_expand) {
            Some(own) => self.filled_in(&own.clone(), scanner)?,
            None if may_expand && let Some(quantity) = units::quantity(command, scanner) => {
                self.charge(quantity.len())?;
                flat(&quantity)
            }
            None => return Ok(false),
        };
        // An acronym is spelt out only once.
        if let Some(short) = key
            .filter(|_| form == "first")
            .and_then(|key| self.macros.get(&format!("short{{{key}}}")))
        {
            self.macros.insert(name, short.clone());
        }
        self.depth += 1;
        self.expand(&text)?;
        self.depth -= 1;
        Ok(true)
    }

    fn charge(&mut self, bytes: usize) -> Result<()> {
        self.written += bytes as u64;
        check_size("With its macros expanded, the LaTeX source", self.written, self.allowance)
    }

    fn filled_in(&mut self, own: &Macro, scanner: &mut Scanner) -> Result<String> {
        let first =
            own.default.as_ref().map(|default| scanner.option().map_or(default.clone(), flat));
        let mut arguments = Vec::from_iter(first);
        arguments.extend((arguments.len()..own.arguments).map(|_| flat(scanner.argument())));
        let (mut text, mut body) = (String::new(), Scanner::new(&own.body));
        while !body.rest.is_empty() {
            let before = text.len();
            append(&mut text, body.take_while(|c| c != '#' && c != '\\'));
            if body.skip("#") {
                let sign = body.character();
                let argument = sign
                    .parse()
                    .ok()
                    .and_then(|number: usize| arguments.get(number.checked_sub(1)?));
                append(&mut text, argument.map_or(sign, |argument| argument));
            } else if body.skip("\\") {
                text.extend(["\\", body.character()]);
                text.push_str(body.take_while(|c| c.is_ascii_alphabetic()));
            }
            self.charge(1 + text.len() - before)?;
        }
        Ok(text)
    }
}
