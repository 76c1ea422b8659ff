//! The objects that a Word, PowerPoint or Excel file embeds, each of which is a storage or a file.

use super::graph;
use crate::{
    clean,
    errors::ReadWarning,
    ole::{Compound, equations},
    writer::{Source, Writer, label},
};
use citelet_document::Result;

/// Whether a program's objects hold no more than the picture that stands for them.
pub fn is_only_picture(program: &str) -> bool {
    let words = ["Picture", "Photo", "PBrush", "ClipArt", "MSDraw", "CorelDRAW"];
    words.iter().any(|word| program.contains(word)) && !program.starts_with("Word.")
}

pub struct Object<'a> {
    pub file: &'a Compound<'a>,
    pub storage: &'a str,
    /// Such as `Excel.Sheet.8`. LibreOffice states none.
    pub program: &'a str,
}

#[derive(Default)]
pub struct Embedded {
    count: usize,
    unread_formulas: usize,
}

impl Embedded {
    /// What stands in the text for an object that is a formula.
    pub fn formula(&mut self, object: &Object) -> Option<String> {
        let is_formula = object.program.contains("Equation")
            || object.file.has(&format!("{}/{}", object.storage, equations::STREAM));
        is_formula.then(|| {
            let formula = equations::text_in(object.file, object.storage);
            self.unread_formulas += usize::from(formula.is_none());
            formula.unwrap_or_else(|| "[formula]".into())
        })
    }

    /// A name such as `Excel object 2`.
    fn next_name(&mut self, program: &str) -> String {
        self.count += 1;
        let program = program.split('.').next().filter(|name| !name.is_empty());
        clean::line(&format!("{} object {}", label(program.unwrap_or("Embedded")), self.count))
    }

    /// `bytes` gives the object as a file of its own.
    pub fn write(
        &mut self,
        object: &Object,
        bytes: impl FnOnce() -> Result<Vec<u8>>,
        out: &mut Writer,
    ) -> Result<()> {
        if let Some(formula) = self.formula(object) {
            out.paragraph(&formula);
        } else if let Some(chart) = graph::chart(object.file, object.storage)? {
            chart.write(out)?;
        } else if let Ok(bytes) = bytes() {
            out.embed(&self.next_name(object.program), Source::Bytes(bytes));
        } else {
            self.warn_of_damage(object.program, out);
        }
        Ok(())
    }

    pub fn warn_of_damage(&mut self, program: &str, out: &mut Writer) {
        out.warn(ReadWarning::UnreadObject { name: &self.next_name(program) });
    }

    pub fn finish(&self, out: &mut Writer) {
        if self.unread_formulas > 0 {
            out.warn(ReadWarning::UnreadFormulas { count: self.unread_formulas });
        }
    }
}
