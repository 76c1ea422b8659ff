//! Running text: groups, spaces, ligatures and the formulas within it.

use super::{
    page::Page,
    scanner::{SILENT_BREAK, Scanner, outermost},
};
use crate::{clean, errors::ReadError, limits};
use citelet_document::Result;

/// What TeX's fonts make one sign of.
const LIGATURES: [(&str, &str); 8] = [
    ("---", "—"),
    ("--", "–"),
    ("``", "“"),
    ("''", "”"),
    ("!`", "¡"),
    ("?`", "¿"),
    ("`", "‘"),
    ("~", " "),
];
/// Those of babel, in German.
const SHORTHANDS: [(&str, &str); 13] = [
    ("\"a", "ä"),
    ("\"o", "ö"),
    ("\"u", "ü"),
    ("\"A", "Ä"),
    ("\"O", "Ö"),
    ("\"U", "Ü"),
    ("\"s", "ß"),
    ("\"`", "„"),
    ("\"'", "“"),
    ("\"-", ""),
    ("\"|", ""),
    ("\"=", "-"),
    ("\"~", "-"),
];

impl<'a> Page<'a> {
    /// Sets a group. Any change of style ends with it.
    pub fn set(&mut self, source: &'a str) -> Result<()> {
        if self.depth >= limits::NESTING {
            return Err(ReadError::TooDeep.into());
        }
        self.depth += 1;
        let outer = (self.style, self.is_typed);
        let (mut scanner, mut groups) = (Scanner::new(source), Vec::new());
        while let Some(next) = scanner.rest.chars().next() {
            match next {
                '\\' => self.command(&mut scanner)?,
                '{' => {
                    scanner.take(1);
                    groups.push((self.style, self.is_typed));
                }
                '}' => {
                    scanner.take(1);
                    (self.style, self.is_typed) = groups.pop().unwrap_or(outer);
                }
                '$' => {
                    let closer = if scanner.rest.starts_with("$$") { "$$" } else { "$" };
                    scanner.skip(closer);
                    self.delimited_formula(closer, &mut scanner);
                }
                _ => self.characters(&mut scanner),
            }
        }
        (self.style, self.is_typed) = outer;
        self.depth -= 1;
        Ok(())
    }

    /// No formula runs past the end of its paragraph, so a `$` with no other before that is text.
    pub fn delimited_formula(&mut self, closer: &str, scanner: &mut Scanner<'a>) {
        let is_end = |&(at, byte): &(usize, u8)| {
            let rest = &scanner.rest.as_bytes()[at..];
            rest.starts_with(closer.as_bytes()) || rest.starts_with(b"\n\n") || byte == b'}'
        };
        let end = outermost(scanner.rest).find(is_end).map_or(scanner.rest.len(), |(at, _)| at);
        let source = scanner.take(end);
        if !scanner.skip(closer) {
            return self.add(
                &format!("{}{}", closer.trim_matches(|c| c != '$'), source.replace('\n', " ")),
                source,
            );
        }
        let gap = if matches!(closer, "$$" | "\\]") { " " } else { "" };
        self.runs.push(gap, self.style);
        self.add_formula(source);
        self.runs.push(gap, self.style);
    }

    fn characters(&mut self, scanner: &mut Scanner<'a>) {
        let spaces = scanner.take_while(|c| c.is_ascii_whitespace());
        if spaces.matches('\n').nth(1).is_some() {
            return self.end_paragraph();
        }
        if !spaces.is_empty() {
            let is_joined = self.runs.last().is_some_and(clean::is_unspaced)
                && scanner.rest.starts_with(clean::is_unspaced);
            if !(spaces.chars().all(|c| c == SILENT_BREAK) || (is_joined && spaces.contains('\n')))
            {
                self.space();
            }
            return;
        }
        let word = scanner.take_while(|c| !c.is_ascii() || c.is_ascii_alphanumeric());
        if !word.is_empty() {
            return self.add(word, word);
        }
        let signs = LIGATURES.iter().filter(|(sign, _)| !self.is_typed || *sign == "~");
        let mut signs = signs.chain(SHORTHANDS.iter().filter(|_| self.is_german));
        match signs.find(|(sign, _)| scanner.rest.starts_with(sign)) {
            Some((sign, shown)) => self.add(shown, scanner.take(sign.len())),
            None => {
                let sign = scanner.character();
                self.add(if sign == "&" { " " } else { sign }, sign);
            }
        }
    }
}
