//! The author's definitions of commands, environments and acronyms.

use super::scanner::{SILENT_BREAK, Scanner};
use crate::clean::is_one_of;
use std::{collections::HashMap, rc::Rc};

/// Authors change how these look, and they still mean the same.
const STRUCTURAL: &str = "part chapter section subsection subsubsection paragraph subparagraph item caption footnote title \
    author date maketitle cite ref eqref label url href sout begin end par begin{abstract} end{abstract} \
    begin{itemize} end{itemize} begin{enumerate} end{enumerate} begin{thebibliography} end{thebibliography}";
/// A definition with one of these is a program.
const PROGRAMMING: [&str; 7] =
    ["\\@", "\\expandafter", "\\csname", "\\ifx", "\\ifnum", "\\ifdim", "\\ifcase"];

#[derive(Default)]
pub struct Macro {
    pub arguments: usize,
    /// For the first argument, which this makes optional.
    pub default: Option<String>,
    pub body: String,
}

/// An environment's halves are named `begin{name}` and `end{name}`.
pub type Macros = HashMap<String, Rc<Macro>>;

/// Without line breaks, so that the lines after it keep their numbers however often it is used.
pub fn flat(text: &str) -> String {
    text.replace("\n\n", "\\par ").replace('\n', " ").replace(SILENT_BREAK, "")
}

fn calls(body: &str, name: &str) -> bool {
    body.split('\\').skip(1).any(|rest| {
        rest.strip_prefix(name).is_some_and(|after| !after.starts_with(char::is_alphabetic))
    })
}

/// Returns whether the command is a definition. One that is not simple defines nothing.
pub fn define(command: &str, scanner: &mut Scanner, macros: &mut Macros) -> bool {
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
            let known = macros.get(target.trim_start_matches('\\')).cloned();
            let alias = known.unwrap_or_else(|| Rc::new(Macro { body: target.into(), ..own }));
            macros.extend((is_simple && !is_one_of(&name, STRUCTURAL)).then_some((name, alias)));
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
                macros.insert(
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
            let end =
                Macro { body: format!("{}}}\\par ", flat(scanner.argument())), ..Macro::default() };
            own.body.insert(0, '{');
            vec![(format!("begin{{{name}}}"), own), (format!("end{{{name}}}"), end)]
        }
        false => vec![(name, own)],
    };
    let is_program =
        |own: &Macro| own.arguments > 9 || PROGRAMMING.iter().any(|mark| own.body.contains(mark));
    let is_kept = |name: &String| {
        is_one_of(name, STRUCTURAL) || (command == "providecommand" && macros.contains_key(name))
    };
    if is_simple
        && !halves
            .iter()
            .any(|(name, own)| is_program(own) || is_kept(name) || calls(&own.body, name))
    {
        macros.extend(halves.into_iter().map(|(name, own)| (name, Rc::new(own))));
    }
    true
}
