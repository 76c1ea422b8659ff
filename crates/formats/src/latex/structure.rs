//! The commands that make blocks: the title, sections, items and captions.

use super::{numbering::SECTIONS, page::Page, scanner::Scanner};
use crate::{
    clean::{self, is_one_of},
    counter::counter,
    runs::links,
    writer::label,
};
use citelet_document::{Block, BlockKind, Result};

/// What may stand in the preamble and is set on the first page.
const TITLING: &str = "title subtitle author date institute affil affiliation address email keywords name phone signature subject";
const INCLUDES: &str = "input include subfile import subimport includepdf lstinputlisting verbatiminput inputminted bibliography addbibresource";
const BREAKS: &str = "par newpage clearpage cleardoublepage pagebreak smallskip medskip bigskip vfill printbibliography";
const PARAGRAPH: (BlockKind, u8) = (BlockKind::Paragraph, 0);

impl<'a> Page<'a> {
    pub(super) fn read_preamble(&mut self, preamble: &'a str) -> Result<()> {
        self.is_german = preamble.contains("german");
        let mut scanner = Scanner::new(preamble);
        let is_numbered = self.numbering.is_known;
        while !scanner.rest.is_empty() {
            scanner.take_while(|c| c != '\\' && c != '{');
            if scanner.group().is_none() {
                let name = scanner.command();
                if is_one_of(name, TITLING)
                    || is_one_of(name, "newtheorem setcounter input addbibresource")
                {
                    let is_starred = scanner.skip("*");
                    self.structure(name, is_starred, &mut scanner)?;
                }
            }
        }
        // What is included here holds settings, and no sections.
        self.numbering.is_known = is_numbered;
        Ok(())
    }

    /// Returns whether the command is one of those.
    pub(super) fn structure(
        &mut self,
        name: &'a str,
        is_starred: bool,
        scanner: &mut Scanner<'a>,
    ) -> Result<bool> {
        match name {
            "begin" => self.begin(scanner)?,
            "end" => self.end(scanner),
            "item" | "bibitem" => self.item(name, scanner)?,
            "caption" | "captionof" | "subcaption" => self.caption(name, is_starred, scanner)?,
            "multicolumn" | "multirow" => self.spanning_cell(name, scanner)?,
            "part" | "frametitle" | "addchap" | "addsec" => {
                self.heading(if name == "frametitle" { 3 } else { 1 }, None, scanner)?
            }
            "endinput" => scanner.rest = &scanner.rest[scanner.rest.len()..],
            "appendix" | "appendices" => {
                self.numbering.in_appendix = true;
                SECTIONS.iter().for_each(|name| self.numbering.set(name, 0));
            }
            "setcounter" => {
                let (counter, value) =
                    (scanner.argument(), scanner.argument().trim().parse::<i32>());
                match (
                    counter,
                    value,
                    self.scopes.last_mut().and_then(|scope| scope.items.as_mut()),
                ) {
                    (_, Err(_), _) => {}
                    ("secnumdepth", Ok(depth), _) => self.numbering.depth = depth,
                    (_, Ok(count), Some(items)) if counter.starts_with("enum") => {
                        items.0 = count.max(0) as u32
                    }
                    (_, Ok(count), _) => self.numbering.set(counter, count.max(0) as u32),
                }
            }
            "newtheorem" => {
                let (environment, _) = (scanner.argument(), scanner.option());
                let title = self.line_of(scanner.argument())?;
                self.theorems.insert(environment, label(&title).into());
                scanner.option();
            }
            _ if is_one_of(name, BREAKS) => self.end_paragraph(),
            _ if is_one_of(name, TITLING) => self.titling(name, scanner)?,
            _ if is_one_of(name, INCLUDES) => {
                scanner
                    .skip_arguments(usize::from(is_one_of(name, "import subimport inputminted")));
                scanner.skip_spaces();
                let path = scanner
                    .group()
                    .unwrap_or_else(|| scanner.take_while(|c| !c.is_whitespace() && c != '\\'));
                let ending = if path.contains('.') {
                    ""
                } else if name == "bibliography" {
                    ".bib"
                } else {
                    ".tex"
                };
                self.unread.files.insert(clean::line(path) + ending);
                self.numbering.is_known &=
                    !is_one_of(name, "input include subfile import subimport");
            }
            _ => {
                let Some(rank) = SECTIONS.iter().position(|&section| section == name) else {
                    return Ok(false);
                };
                let number = if is_starred { None } else { self.numbering.next_section(rank) };
                self.heading(
                    rank as u8 + 1 + u8::from(self.numbering.has_chapters),
                    number,
                    scanner,
                )?;
            }
        }
        Ok(true)
    }

    pub(super) fn heading(
        &mut self,
        level: u8,
        number: Option<String>,
        scanner: &mut Scanner<'a>,
    ) -> Result<()> {
        self.end_paragraph();
        scanner.option();
        let source = scanner.argument();
        let text = format!("{} {}", number.unwrap_or_default(), self.line_of(source)?);
        self.add_block((BlockKind::Heading, level), &text, source);
        Ok(())
    }

    fn titling(&mut self, name: &str, scanner: &mut Scanner<'a>) -> Result<()> {
        scanner.option();
        let Some(source) = scanner.group().filter(|source| source.trim() != "\\today") else {
            return Ok(());
        };
        self.end_paragraph();
        let mut text = self.text_of(source)?.replace(" ;", ";");
        while let Some(more) = scanner.rest.starts_with('{').then(|| scanner.argument()) {
            text = format!("{text} {}", self.text_of(more)?);
        }
        let unmarked =
            |text: &str| links::split_off(text.split(" [^").next().unwrap_or_default()).0;
        match name {
            "title" => self.out.set_title(&unmarked(&text)),
            "date" => self.out.document.date = clean::iso_date(&text),
            "author" => {
                // Under each name stands its address.
                let names =
                    text.split(';').filter_map(|author| author.trim().lines().next()).map(unmarked);
                let names = names.map(|name| {
                    name.trim_end_matches(|c: char| !c.is_alphabetic() && c != '.').to_owned()
                });
                let earlier = self.out.document.author.take().unwrap_or_default();
                self.out.set_authors(earlier.split("; ").map(String::from).chain(names));
            }
            _ => {}
        }
        self.add_block(
            if name == "title" { (BlockKind::Heading, 1) } else { PARAGRAPH },
            &text,
            source,
        );
        Ok(())
    }

    fn item(&mut self, name: &str, scanner: &mut Scanner<'a>) -> Result<()> {
        if self.is_inline && !self.runs.is_blank() {
            self.runs.push_plain(";");
        }
        self.end_paragraph();
        scanner.bracketed("<", b'>');
        let stated = scanner.option().map(|label| self.line_of(label)).transpose()?;
        let is_term = self.scopes.last().is_some_and(|scope| scope.name == "description");
        let list = self
            .scopes
            .iter_mut()
            .rev()
            .find(|scope| scope.items.is_some() || scope.name.contains("item"));
        let mut mark = match (stated, list.and_then(|scope| scope.items.as_mut())) {
            (Some(label), _) if name == "bibitem" => format!("[{label}]"),
            (Some(label), _) if is_term && label.ends_with(char::is_alphanumeric) => label + ":",
            (Some(label), _) => label,
            (None, Some((count, pattern, format))) => {
                *count = count.saturating_add(1);
                pattern.replacen('*', &counter(*count, format), 1)
            }
            (None, None) => String::new(),
        };
        if !mark.is_empty() {
            let number = label(mark.trim_matches(['(', ')', '[', ']', '.', ':']));
            self.numbering.current = ("Item".into(), number.into());
            mark.push(' ');
        }
        if name == "bibitem" {
            self.numbering.label(&format!("cite {}", scanner.argument().trim()));
        }
        self.add(&mark, scanner.take(0));
        Ok(())
    }

    fn caption(&mut self, name: &str, is_starred: bool, scanner: &mut Scanner<'a>) -> Result<()> {
        self.end_paragraph();
        let is_float = |name: &str| {
            ["table", "figure", "algorithm", "listing"].iter().any(|kind| name.contains(kind))
        };
        let float = self
            .scopes
            .iter()
            .rev()
            .find(|scope| is_float(scope.name))
            .map(|scope| (scope.name, scope.first_block));
        let kind = if name == "captionof" {
            scanner.argument()
        } else {
            float.map_or("", |float| float.0)
        };
        scanner.option();
        let title = ["Table", "Figure", "Algorithm", "Listing"]
            .into_iter()
            .find(|title| kind.contains(&title.to_lowercase()));
        let label = title
            .filter(|_| !is_starred && name != "subcaption" && !kind.starts_with("sub"))
            .map(|title| {
                self.numbering
                    .next(title)
                    .map_or(format!("{title}: "), |number| format!("{title} {number}: "))
            });
        let source = scanner.argument();
        let text = label.unwrap_or_default() + &self.line_of(source)?;
        let before = self.out.document.blocks.len();
        self.add_block(
            (BlockKind::Paragraph, if title == Some("Table") { Block::CAPTION } else { 0 }),
            &text,
            source,
        );
        // A caption under its table goes above it, where it stays with each of the table's passages.
        let blocks = &mut self.out.document.blocks;
        let is_table =
            |block: &Block| matches!(block.kind, BlockKind::TableHeader | BlockKind::TableRow);
        if let Some((_, first)) = float.filter(|_| title == Some("Table") && blocks.len() > before)
        {
            let start = before
                - blocks[first..before].iter().rev().take_while(|block| is_table(block)).count();
            if start == first
                || (blocks[start - 1].kind, blocks[start - 1].level)
                    != (BlockKind::Paragraph, Block::CAPTION)
            {
                blocks[start..].rotate_right(1);
            }
        }
        Ok(())
    }
}
