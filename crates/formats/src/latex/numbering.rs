//! The numbers that LaTeX gives to sections, figures and equations, and that references repeat.

use crate::counter::counter;
use std::collections::HashMap;

pub const SECTIONS: [&str; 6] =
    ["chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph"];

/// By label: what it is on, such as `Table`, and that one's number.
pub type Labels = HashMap<String, (String, String)>;

#[derive(Clone, Default)]
pub struct Numbering {
    /// Numbers are left out where they could be wrong: in a part of a document, and after one.
    pub is_known: bool,
    /// As in the journals of the IEEE and the APS: Section II-A, Table IV.
    is_roman: bool,
    pub has_chapters: bool,
    /// Within `subequations`: their number, and how many have been lettered.
    pub group: Option<(String, u32)>,
    pub in_appendix: bool,
    /// The index in `SECTIONS` of the deepest that has a number.
    pub depth: i32,
    counts: HashMap<String, u32>,
    /// What a `\label` here would refer to.
    pub current: (String, String),
    pub labels: Labels,
}

impl Numbering {
    /// Before macros are expanded, since their definitions may change the numbers.
    pub fn of(source: &str) -> Self {
        const OWN_NUMBERS: [&str; 5] =
            ["{beamer}", "{\\thesection}", "\\thesection{", "\\numberwithin", "\\counterwithin"];
        let has_any = |marks: &[&str]| marks.iter().any(|mark| source.contains(mark));
        let has_chapters = has_any(&["\\chapter{", "\\chapter[", "\\chapter*"]);
        Self {
            is_known: source.contains("\\begin{document}") && !has_any(&OWN_NUMBERS),
            is_roman: has_any(&["{IEEEtran}", "{revtex"]),
            has_chapters,
            depth: if has_chapters { 2 } else { 3 },
            ..Self::default()
        }
    }

    pub fn set(&mut self, name: &str, count: u32) {
        self.counts.insert(name.into(), count);
    }

    fn count(&self, name: &str) -> u32 {
        self.counts.get(name).copied().unwrap_or(0)
    }

    pub fn step(&mut self, name: &str) -> u32 {
        self.set(name, self.count(name).saturating_add(1));
        self.count(name)
    }

    fn section_number(&self, rank: usize) -> String {
        let top = usize::from(!self.has_chapters).min(rank);
        let format = |own| match own - top {
            0 if self.in_appendix => "A",
            0 if self.is_roman => "I",
            1 if self.is_roman && !self.in_appendix => "A",
            _ => "1",
        };
        let parts = (top..=rank).map(|own| counter(self.count(SECTIONS[own]), format(own)));
        parts.collect::<Vec<_>>().join(if self.is_roman { "-" } else { "." })
    }

    pub fn next_section(&mut self, rank: usize) -> Option<String> {
        self.current = Default::default();
        (self.is_known && rank as i32 <= self.depth).then(|| {
            self.step(SECTIONS[rank]);
            let floats = ["figure", "table", "equation"].iter().filter(|_| rank == 0);
            SECTIONS[rank + 1..].iter().chain(floats).for_each(|name| self.set(name, 0));
            self.current =
                (if rank == 0 { "Chapter" } else { "Section" }.into(), self.section_number(rank));
            self.current.1.clone()
        })
    }

    /// For a `Figure`, a `Table` or an `Equation`.
    pub fn next(&mut self, kind: &str) -> Option<String> {
        self.current = Default::default();
        self.is_known.then(|| {
            let chapter = if self.count("chapter") > 0 {
                self.section_number(0) + "."
            } else {
                String::new()
            };
            let format = if self.is_roman && kind == "Table" { "I" } else { "1" };
            let number = match &mut self.group {
                Some((number, count)) if kind == "Equation" => {
                    *count += 1;
                    format!("{number}{}", counter(*count, "lower-alpha"))
                }
                _ => chapter + &counter(self.step(&kind.to_lowercase()), format),
            };
            self.current = (kind.into(), number);
            self.current.1.clone()
        })
    }

    pub fn label(&mut self, name: &str) {
        if !self.current.1.is_empty() {
            self.labels.insert(name.trim().into(), self.current.clone());
        }
    }
}
