//! What stands between `\begin` and `\end`.

use super::{
    page::{Page, Scope},
    scanner::{self, Scanner, VERBATIM, option_value},
};
use crate::{clean::is_one_of, errors::ReadError, limits, writer::label};
use citelet_document::{BlockKind, Result};

const LISTS: &str = "itemize enumerate description compactitem compactenum inparaenum thebibliography list tablenotes";
const EQUATIONS: &str = "equation multline displaymath dmath";
/// Each of their lines has a number.
const ALIGNMENTS: &str = "align alignat flalign gather eqnarray";
/// Environments by how many arguments about their layout they take.
const WITH_ARGUMENTS: [&str; 2] = [
    "tabular longtable supertabular tblr longtblr minipage multicols subfigure subtable spacing thebibliography column \
     otherlanguage adjustbox minted alignat",
    "tabularx tabulary tabular* xltabular wrapfigure wraptable adjustwidth list CJK CJK*",
];
const TABLES: &str = "tabular tabularx tabulary longtable xltabular supertabular tblr longtblr";
const THEOREMS: &str = "theorem lemma corollary proposition definition remark example proof";

impl<'a> Page<'a> {
    pub(super) fn begin(&mut self, scanner: &mut Scanner<'a>) -> Result<()> {
        let name = scanner.argument();
        if name == "math" {
            self.add_formula(scanner.body(name));
            return Ok(());
        }
        let base = name.trim_end_matches('*');
        let is_formula = is_one_of(base, EQUATIONS) || is_one_of(base, ALIGNMENTS);
        let is_code = is_one_of(name, VERBATIM);
        let options = if is_formula || (is_code && !scanner.rest.starts_with('[')) {
            None
        } else {
            scanner.option()
        };
        let count = [name, base]
            .iter()
            .find_map(|name| WITH_ARGUMENTS.iter().position(|names| is_one_of(name, names)));
        if let Some(count) = count {
            scanner.skip_arguments(count + 1);
        }
        if is_formula {
            self.equations(name, scanner.body(name));
            return Ok(());
        }
        self.end_paragraph();
        if is_code || is_one_of(base, "tikzpicture picture pspicture CCSXML") {
            let body = scanner.body(name);
            if base == "tikzpicture" {
                self.drawing(body)?;
            } else if is_code && !is_one_of(base, "comment filecontents") {
                self.add_block((BlockKind::Code, 0), body, body);
            }
            return Ok(());
        }
        if self.scopes.len() >= limits::NESTING {
            return Err(ReadError::TooDeep.into());
        }
        let items = self.numbers_of(base, options.unwrap_or_default());
        self.scopes.push(Scope {
            name,
            first_block: self.out.document.blocks.len(),
            outer_kind: self.kind,
            items,
        });
        match base {
            _ if is_one_of(base, TABLES) => {
                self.table(scanner.body(name))?;
                self.scopes.pop();
            }
            _ if is_one_of(base, LISTS) => {
                let depth = if self.kind.0 == BlockKind::ListItem { self.kind.1 } else { 0 };
                self.kind = (BlockKind::ListItem, (depth + 1).min(9));
                if base == "thebibliography" {
                    self.add_block((BlockKind::Heading, 2), "References", name);
                }
            }
            "subequations" => {
                self.numbering.group = None;
                self.numbering.group = self.numbering.next("Equation").map(|number| (number, 0));
            }
            "abstract" => self.add_block((BlockKind::Heading, 2), "Abstract", name),
            "frame" if scanner.rest.starts_with('{') => self.heading(3, None, scanner)?,
            _ => {
                let standard =
                    is_one_of(base, THEOREMS).then(|| base[..1].to_uppercase() + &base[1..]);
                if let Some(title) = self.theorems.get(name).cloned().or(standard) {
                    let remark = options.map(|remark| self.line_of(remark)).transpose()?;
                    self.marker = format!(
                        "{title}{}. ",
                        remark.map(|remark| format!(" ({remark})")).unwrap_or_default()
                    );
                    self.numbering.current = Default::default();
                }
                // The arguments of an unknown environment are most likely its titles.
                while scanner.rest.starts_with('{') {
                    self.set(scanner.argument())?;
                    self.break_line();
                }
            }
        }
        Ok(())
    }

    pub(super) fn end(&mut self, scanner: &mut Scanner<'a>) {
        let name = scanner.argument();
        self.numbering.group.take_if(|_| name == "subequations");
        if name == "document" {
            scanner.take(scanner.rest.len());
        }
        self.end_paragraph();
        if let Some(own) = self.scopes.iter().rposition(|scope| scope.name == name) {
            self.kind = self.scopes[own].outer_kind;
            self.scopes.truncate(own);
        }
    }

    /// How a list is numbered: by its options, as the packages enumitem and enumerate take them, or else by its depth.
    fn numbers_of(&self, name: &str, options: &str) -> Option<(u32, String, &'static str)> {
        const BY_DEPTH: [(&str, &str); 4] = [("*.", "1"), ("(*)", "a"), ("*.", "i"), ("*.", "A")];
        const FORMATS: [(&str, &str); 5] = [
            ("\\arabic*", "1"),
            ("\\alph*", "a"),
            ("\\Alph*", "A"),
            ("\\roman*", "i"),
            ("\\Roman*", "I"),
        ];
        if !name.contains("enum") {
            return (name == "thebibliography").then(|| (0, "[*]".into(), "1"));
        }
        let start = option_value(options, "start")
            .and_then(|start| start.trim().parse::<u32>().ok())
            .unwrap_or(1);
        let stated = match option_value(options, "label") {
            Some(label) => FORMATS
                .iter()
                .find(|(command, _)| label.contains(command))
                .map(|&(command, format)| (label.replace(command, "*"), format)),
            None => FORMATS
                .iter()
                .find(|(_, format)| options.trim_matches(['(', ')', '.']) == *format)
                .map(|&(_, format)| (options.replace(format, "*"), format)),
        };
        let plain = |pattern: String| {
            pattern
                .replace("\\textbf", "")
                .replace("\\bfseries", "")
                .replace("\\emph", "")
                .replace(['{', '}'], "")
        };
        let (pattern, format) = BY_DEPTH
            [self.scopes.iter().filter(|scope| scope.items.is_some()).count() % BY_DEPTH.len()];
        let (pattern, format) =
            stated.map_or((pattern.into(), format), |(pattern, format)| (plain(pattern), format));
        Some((start.saturating_sub(1), pattern, format))
    }

    fn equations(&mut self, name: &str, body: &'a str) {
        let is_aligned = is_one_of(name.trim_end_matches('*'), ALIGNMENTS);
        let rows = if is_aligned { scanner::split(body, &["\\\\"]) } else { vec![body] };
        for row in rows.into_iter().filter(|row| !row.trim().is_empty()) {
            let mut row = Scanner::new(row);
            row.skip_length_option();
            let argument = |command| {
                row.rest.split_once(command).and_then(|(_, rest)| Scanner::new(rest).group())
            };
            let is_numbered = !name.ends_with('*')
                && name != "displaymath"
                && !row.rest.contains("\\nonumber")
                && !row.rest.contains("\\notag");
            let number = argument("\\tag")
                .map(|tag| label(&tag.replace('$', "")).to_owned())
                .or_else(|| is_numbered.then(|| self.numbering.next("Equation"))?);
            if let Some(key) = argument("\\label") {
                self.numbering.current = ("Equation".into(), number.clone().unwrap_or_default());
                self.numbering.label(key);
            }
            self.break_line();
            self.add_formula(row.rest);
            self.runs.push_plain(&number.map(|number| format!(" ({number})")).unwrap_or_default());
        }
        self.break_line();
    }

    /// Of a drawing, only the labels are text.
    fn drawing(&mut self, body: &'a str) -> Result<()> {
        let mut scanner = Scanner::new(body);
        while !scanner.rest.is_empty() {
            scanner.verbatim_until("node");
            let mut ahead = scanner;
            while ahead.option().or_else(|| ahead.bracketed("(", b')')).is_some()
                || ahead.skip(" at")
                || ahead.skip("at")
            {}
            scanner = ahead;
            if let Some(label) = scanner.group() {
                self.set(label)?;
                self.break_line();
            }
        }
        self.end_paragraph();
        Ok(())
    }
}
