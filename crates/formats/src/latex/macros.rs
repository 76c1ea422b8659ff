//! Expands the author's own commands and environments, and follows `\if` where its outcome is known.

use super::{
    scanner::{SILENT_BREAK, Scanner},
    units,
};
use crate::{clean::is_one_of, errors::check_size, limits::MEGABYTE};
use citelet_document::Result;
use std::{collections::HashMap, rc::Rc};

/// Deeper than this, macros call each other and count on a test that is not made here.
const MOST_DEPTH: usize = 16;
/// Macros may write this many times the size of the source, and a few megabytes in any case.
const MOST_GROWTH: u64 = 8;
const LEAST_ALLOWANCE: u64 = 4 * MEGABYTE;
/// Authors change how these look, and they still mean the same.
const STRUCTURAL: &str = "part chapter section subsection subsubsection paragraph subparagraph item caption footnote title \
    author date maketitle cite ref eqref label url href sout begin end par begin{abstract} end{abstract} \
    begin{itemize} end{itemize} begin{enumerate} end{enumerate} begin{thebibliography} end{thebibliography}";
/// A definition with one of these is a program.
const PROGRAMMING: [&str; 7] =
    ["\\@", "\\expandafter", "\\csname", "\\ifx", "\\ifnum", "\\ifdim", "\\ifcase"];

#[derive(Default)]
struct Macro {
    arguments: usize,
    /// For the first argument, which this makes optional.
    default: Option<String>,
    body: String,
}

struct Expander {
    /// An environment's halves are named `begin{name}` and `end{name}`.
    macros: HashMap<String, Rc<Macro>>,
    /// Whether each known test, such as `iffalse`, holds.
    tests: HashMap<String, bool>,
    /// For each open test, whether it is a known one.
    open_tests: Vec<bool>,
    depth: usize,
    text: String,
    written: u64,
    allowance: u64,
}

pub fn expanded(source: &str) -> Result<String> {
    let tests = [("iftrue", true), ("iffalse", false), ("ifmmode", false)]
        .map(|(name, holds)| (name.into(), holds));
    let (macros, open_tests, depth, text, written) = Default::default();
    let allowance = LEAST_ALLOWANCE + MOST_GROWTH * source.len() as u64;
    let mut expander =
        Expander { macros, tests: tests.into(), open_tests, depth, text, written, allowance };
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

/// Without line breaks, so that the lines after it keep their numbers however often it is used.
fn flat(text: &str) -> String {
    text.replace("\n\n", "\\par ").replace('\n', " ").replace(SILENT_BREAK, "")
}

fn calls(body: &str, name: &str) -> bool {
    body.split('\\').skip(1).any(|rest| {
        rest.strip_prefix(name).is_some_and(|after| !after.starts_with(char::is_alphabetic))
    })
}

fn is_test(name: &str) -> bool {
    name.starts_with("if")
        && !is_one_of(name, "iff ifthenelse iftoggle ifbool ifdef ifstrequal ifstrempty")
}

/// Skips a branch that is not taken. Returns whether an `\else` ended it.
fn skip_branch(scanner: &mut Scanner) -> bool {
    let mut depth = 0;
    while !scanner.rest.is_empty() {
        scanner.take_while(|c| c != '\\');
        match scanner.command() {
            name @ ("fi" | "else") if depth == 0 => return name == "else",
            "fi" => depth -= 1,
            name => depth += usize::from(is_test(name)),
        }
    }
    false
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
            if self.define(name, &mut ahead)
                || self.follow_test(name, &mut ahead)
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

    fn define(&mut self, command: &str, scanner: &mut Scanner) -> bool {
        const FORMS: &str = "newcommand renewcommand providecommand DeclareRobustCommand newenvironment renewenvironment \
            DeclareMathOperator DeclareSIUnit NewDocumentCommand RenewDocumentCommand def gdef edef xdef let newacronym acrodef";
        if !is_one_of(command, FORMS) {
            return false;
        }
        scanner.skip("*");
        scanner.option();
        let name = scanner.argument().trim().trim_start_matches('\\').to_owned();
        let mut own = Macro::default();
        let mut is_simple = !name.contains('@');
        match command {
            "def" | "gdef" | "edef" | "xdef" => {
                let parameters = scanner.take_while(|c| c != '{').trim();
                own.arguments = parameters.matches('#').count();
                is_simple &= parameters.len() == 2 * own.arguments;
            }
            "let" => {
                scanner.take_while(|c| c == ' ' || c == '=');
                let target = scanner.argument();
                is_simple &= !target.contains('@');
                let known = self.macros.get(target.trim_start_matches('\\')).cloned();
                let alias = known.unwrap_or_else(|| Rc::new(Macro { body: target.into(), ..own }));
                self.macros
                    .extend((is_simple && !is_one_of(&name, STRUCTURAL)).then_some((name, alias)));
                return true;
            }
            "NewDocumentCommand" | "RenewDocumentCommand" => {
                let kinds = scanner.argument().replace([' ', '+'], "");
                own.arguments = kinds.len();
                is_simple &= kinds.bytes().all(|kind| kind == b'm');
            }
            "newacronym" | "acrodef" => {
                let short = if command == "acrodef" {
                    scanner.option().unwrap_or(&name)
                } else {
                    scanner.argument()
                };
                let (short, long) = (flat(short), flat(scanner.argument()));
                for (form, body) in
                    [("first", format!("{long} ({short})")), ("short", short), ("long", long)]
                {
                    self.macros.insert(
                        format!("{form}{{{name}}}"),
                        Rc::new(Macro { body, ..Macro::default() }),
                    );
                }
                return true;
            }
            _ => {
                own.arguments =
                    scanner.option().and_then(|count| count.trim().parse().ok()).unwrap_or(0);
                own.default = scanner.option().map(flat);
            }
        }
        own.body = flat(scanner.argument());
        if command == "DeclareMathOperator" {
            own.body = format!("\\operatorname{{{}}}", own.body);
        }
        let halves = match command.ends_with("environment") {
            true => {
                let end = Macro {
                    body: format!("{}}}\\par ", flat(scanner.argument())),
                    ..Macro::default()
                };
                own.body.insert(0, '{');
                vec![(format!("begin{{{name}}}"), own), (format!("end{{{name}}}"), end)]
            }
            false => vec![(name, own)],
        };
        let is_program = |own: &Macro| {
            own.arguments > 9 || PROGRAMMING.iter().any(|mark| own.body.contains(mark))
        };
        let is_kept = |name: &String| {
            is_one_of(name, STRUCTURAL)
                || (command == "providecommand" && self.macros.contains_key(name))
        };
        if is_simple
            && !halves
                .iter()
                .any(|(name, own)| is_program(own) || is_kept(name) || calls(&own.body, name))
        {
            self.macros.extend(halves.into_iter().map(|(name, own)| (name, Rc::new(own))));
        }
        true
    }

    fn follow_test(&mut self, name: &str, scanner: &mut Scanner) -> bool {
        let setting = name.strip_suffix("true").or(name.strip_suffix("false"));
        if let Some(holds) = setting.and_then(|test| self.tests.get_mut(&format!("if{test}"))) {
            *holds = name.ends_with("true");
            return true;
        }
        match (name, self.tests.get(name)) {
            ("newif", _) => {
                self.tests.insert(scanner.argument().trim_start_matches('\\').into(), false);
            }
            (_, Some(&holds)) => {
                self.open_tests.extend((holds || skip_branch(scanner)).then_some(true))
            }
            ("else", _) if self.open_tests.pop_if(|is_known| *is_known).is_some() => {
                skip_branch(scanner);
            }
            ("fi", _) => drop(self.open_tests.pop()),
            // Both branches of any other test are kept.
            _ => {
                self.open_tests.extend(is_test(name).then_some(false));
                return false;
            }
        }
        true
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
            self.written += 1 + (text.len() - before) as u64;
            check_size("With its macros expanded, the LaTeX source", self.written, self.allowance)?;
        }
        Ok(text)
    }
}
