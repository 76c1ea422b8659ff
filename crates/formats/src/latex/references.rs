//! The commands that point elsewhere: links, references, citations, notes and pictures.

use super::{
    page::Page,
    scanner::{Scanner, option_value},
};
use crate::{clean::is_one_of, pictures};
use citelet_document::Result;

const CITATIONS: &str = "cite citep citet citealp citealt citeauthor citeyear parencite textcite autocite footcite Cite Citet Textcite onlinecite supercite";

impl<'a> Page<'a> {
    /// Returns whether the command is one of those.
    pub(super) fn reference(&mut self, name: &'a str, scanner: &mut Scanner<'a>) -> Result<bool> {
        let address =
            |source: &str| source.replace("\\textasciitilde", "~").replace(['\\', '{', '}'], "");
        match name {
            "url" | "path" => self.add(&address(scanner.delimited()), name),
            "href" => {
                scanner.option();
                let (target, start) = (address(scanner.argument()), self.runs.start_link());
                self.set(scanner.argument())?;
                self.runs.end_link(start, &target);
            }
            "label" => self.numbering.label(scanner.argument()),
            "ref" | "eqref" | "autoref" | "cref" | "Cref" | "vref" | "pageref" | "nameref" => {
                let shown = scanner.argument().split(',').map(str::trim).map(|key| {
                    match (self.labels.get(key), name) {
                        (None, _) | (_, "pageref" | "nameref") => format!("[{key}]"),
                        (Some((_, number)), "ref" | "vref") => number.clone(),
                        (Some((_, number)), "eqref") => format!("({number})"),
                        (Some((kind, number)), _) => format!("{kind} {number}"),
                    }
                });
                self.add(&shown.collect::<Vec<_>>().join(", "), name);
            }
            _ if is_one_of(name, CITATIONS) => {
                let remarks = [scanner.option(), scanner.option()];
                let keys = scanner.argument().split(',').map(str::trim);
                let number = |key: &str| {
                    self.labels
                        .get(&format!("cite {key}"))
                        .map_or(key.into(), |label| label.1.clone())
                };
                let mut parts: Vec<String> = keys.map(number).collect();
                for remark in remarks.into_iter().flatten().filter(|remark| !remark.is_empty()) {
                    parts.push(self.line_of(remark)?);
                }
                let gap =
                    if self.runs.last().is_some_and(char::is_alphanumeric) { " " } else { "" };
                self.add(&format!("{gap}[{}]", parts.join(", ")), name);
            }
            "footnote" | "thanks" | "tablefootnote" | "footnotetext" | "footnotemark"
            | "marginpar" | "todo" => self.note(name, scanner)?,
            "includegraphics" => {
                let stated = scanner.option().and_then(|options| option_value(options, "alt"));
                let description = pictures::description(&self.line_of(stated.unwrap_or_default())?);
                self.add(&format!(" {} ", description.unwrap_or_default()), name);
                scanner.argument();
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn note(&mut self, name: &'a str, scanner: &mut Scanner<'a>) -> Result<()> {
        let stated = scanner.option().and_then(|number| number.parse().ok());
        let mut label = "Note:".to_owned();
        if !is_one_of(name, "marginpar todo") {
            // A mark and its text come apart, and are counted apart.
            let counters = [("marks", "footnotetext"), ("notes", "footnotemark")];
            let counted = counters.iter().filter(|(_, other)| *other != name && stated.is_none());
            label = format!(
                "[^{}]",
                counted
                    .map(|(counter, _)| self.numbering.step(counter))
                    .last()
                    .or(stated)
                    .unwrap_or(0)
            );
            if name != "footnotetext" {
                self.runs.push_plain(&format!(" {label}"));
            }
        }
        if name != "footnotemark" {
            let source = scanner.argument();
            let note = format!("{label} {}", self.line_of(source)?);
            self.notes.push((note, self.lines_of(source)));
        }
        Ok(())
    }
}
