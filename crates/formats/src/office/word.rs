//! DOCX, read as if every tracked change were accepted.

use super::{
    drawing,
    numbering::Numbering,
    package::{Part, alternative, number_value},
    styles::{Styles, is_on},
};
use crate::{
    errors::ReadWarning,
    inline::Inline,
    table::{Grid, Header},
    text_file,
    tree::{Element, Tree},
    writer::Writer,
};
use citelet_document::{BlockKind, Result};
use std::collections::{HashMap, HashSet};

/// Bounds the work on a mail merge, each of whose letters has its own header and footer.
const MOST_MARGINS: usize = 60;
/// A footer with no more letters is a page number, as in "Page 1 of 9".
const FOOTER_LETTERS: usize = 8;
/// Longer text in a heading's style is a paragraph that was styled by mistake.
const HEADING_CHARACTERS: usize = 200;

pub fn write(part: &Part, root: Element, out: &mut Writer) -> Result<()> {
    let (styles, numbering) = (part.related_tree("styles")?, part.related_tree("numbering")?);
    let notes = ["footnotes", "endnotes", "comments"].map(|kind| part.related_tree(kind));
    let notes = notes.into_iter().collect::<Result<Vec<Tree>>>()?;
    let margins = part.related("header").chain(part.related("footer")).take(MOST_MARGINS);
    let margins = margins.map(|path| part.archive.tree_if_any(path)).collect::<Result<Vec<_>>>()?;
    let all_notes =
        notes.iter().flat_map(|tree| tree.root().children()).flat_map(Element::children);
    let mut reader = Reader {
        part,
        styles: Styles::new(&styles),
        numbering: Numbering::new(&numbering),
        notes: all_notes
            .filter_map(|note| Some(((note.name(), note.attribute("id")?), note)))
            .collect(),
        note_count: 0,
        pending_notes: Vec::new(),
        in_note: false,
        // Word records where its pages broke. Without that record, no page can be known.
        page: root.find("lastRenderedPageBreak").map(|_| 1),
        carried: String::new(),
    };
    reader.blocks(root, out)?;
    // Headers and footers are read once: a letterhead may be the only place that names the sender.
    let mut seen = HashSet::new();
    out.place.page = None;
    for tree in &margins {
        let text = reader.line_of(tree.root())?;
        if text.chars().filter(|c| c.is_alphabetic()).count() > FOOTER_LETTERS
            && seen.insert(text.clone())
        {
            out.note(&text);
        }
    }
    out.promote_emphasis();
    Ok(())
}

struct Reader<'a> {
    part: &'a Part<'a>,
    styles: Styles<'a>,
    numbering: Numbering<'a>,
    /// By kind and id. Each is taken out when it is read.
    notes: HashMap<(&'a str, &'a str), Element<'a>>,
    note_count: u32,
    /// Those that follow the paragraph or table being read, each with its mark.
    pending_notes: Vec<(String, Element<'a>)>,
    /// Set in cells too, whose notes wait for the table's end.
    in_note: bool,
    page: Option<u32>,
    /// The text before a deleted paragraph mark, which joins the next paragraph.
    carried: String,
}

impl<'a> Reader<'a> {
    fn blocks(&mut self, parent: Element<'a>, out: &mut Writer) -> Result<()> {
        for element in parent.children() {
            match element.name() {
                "p" => self.paragraph(element, out)?,
                "tbl" => self.table(element, out)?,
                "altChunk" => self.imported(element, out)?,
                "AlternateContent" => {
                    alternative(element).map_or(Ok(()), |chosen| self.blocks(chosen, out))?
                }
                "del" | "moveFrom" | "sdtPr" | "sectPr" | "tcPr" => {}
                _ => self.blocks(element, out)?,
            }
            if !self.in_note {
                self.write_notes(out)?;
            }
        }
        out.paragraph(&std::mem::take(&mut self.carried));
        Ok(())
    }

    fn line_of(&mut self, element: Element<'a>) -> Result<String> {
        let was_in_note = std::mem::replace(&mut self.in_note, true);
        let line = Writer::default().line_of(|out| self.blocks(element, out));
        self.in_note = was_in_note;
        line
    }

    fn write_notes(&mut self, out: &mut Writer) -> Result<()> {
        let page = self.page;
        for (mark, note) in std::mem::take(&mut self.pending_notes) {
            let text = self.line_of(note)?;
            match note.name() {
                "comment" => out.comment(note.attribute("author").unwrap_or_default(), &text),
                _ => out.note(&format!("{mark} {text}")),
            }
        }
        self.page = page;
        Ok(())
    }

    fn paragraph(&mut self, paragraph: Element<'a>, out: &mut Writer) -> Result<()> {
        let mut inline = Inline { text: std::mem::take(&mut self.carried), ..Inline::default() };
        self.inline(paragraph, &mut inline);
        let mark = paragraph.child("pPr").and_then(|properties| properties.child("rPr"));
        if mark.is_some_and(|mark| mark.child("del").or(mark.child("moveFrom")).is_some()) {
            self.carried = inline.text;
            return Ok(());
        }
        out.place.page = inline.page.or(self.page);
        let role = self.styles.role(paragraph);
        let label = role.list.and_then(|(list, level)| self.numbering.next(list, level));
        if !inline.text.trim().is_empty() && !role.is_contents {
            let text = label.clone().map_or(String::new(), |label| label + " ") + &inline.text;
            let is_short = text.chars().count() <= HEADING_CHARACTERS;
            match (role.heading.filter(|_| is_short), role.list) {
                _ if role.is_title && is_short => out.title(&text),
                (Some(level), _) => out.heading(level, &text),
                (_, Some((_, level))) if label.is_some() => {
                    out.push(BlockKind::ListItem, level as u8 + 1, &text)
                }
                _ if role.is_list => out.push(BlockKind::ListItem, 1, &text),
                _ if role.is_code => out.push(BlockKind::Code, 0, &text),
                _ if !inline.has_plain_text => out.emphasis(&text),
                _ => out.paragraph(&text),
            }
        }
        for element in inline.floating {
            match element.name() {
                "txbxContent" => self.blocks(element, out)?,
                "docPr" => drawing::write_description(Some(element), out),
                _ => drawing::write_linked(self.part, element, out)?,
            }
        }
        Ok(())
    }

    fn inline(&mut self, parent: Element<'a>, inline: &mut Inline<'a>) {
        for element in parent.children() {
            match element.name() {
                "t" => inline.push_run(&element.text(), is_on(parent, "b"), self.page),
                "tab" | "ptab" => inline.text.push('\t'),
                "br" | "cr" => inline.text.push('\n'),
                "noBreakHyphen" => inline.text.push('-'),
                "lastRenderedPageBreak" => self.page = self.page.map(|page| page + 1),
                "footnoteReference" | "endnoteReference" | "commentReference" => {
                    self.refer(element, inline)
                }
                "txbxContent" | "chart" | "relIds" | "docPr" => inline.floating.push(element),
                "AlternateContent" => {
                    alternative(element).into_iter().for_each(|chosen| self.inline(chosen, inline))
                }
                "r" if is_on(element, "vanish") => {}
                "del" | "moveFrom" | "pPr" | "rPr" | "sdtPr" | "rt" => {}
                "den" | "sup" => {
                    inline.text.push(if element.name() == "den" { '/' } else { '^' });
                    self.inline(element, inline);
                }
                _ => self.inline(element, inline),
            }
        }
    }

    fn refer(&mut self, reference: Element<'a>, inline: &mut Inline) {
        let kind = reference.name().trim_end_matches("Reference");
        let id = reference.attribute("id").unwrap_or_default();
        let Some(note) = self.notes.remove(&(kind, id)) else { return };
        self.note_count += u32::from(kind != "comment");
        let mark = format!("[^{}]", self.note_count);
        if kind != "comment" {
            inline.text.extend([" ", &mark]);
        }
        self.pending_notes.push((mark, note));
    }

    fn table(&mut self, table: Element<'a>, out: &mut Writer) -> Result<()> {
        let property = |row: Element<'a>, name| row.child("trPr")?.child(name);
        let rows: Vec<_> =
            table.find_all("tr").filter(|row| property(*row, "del").is_none()).collect();
        // A table of one column is a frame around ordinary text.
        if rows.iter().all(|row| row.find_all("tc").count() <= 1) {
            let mut cells = rows.iter().flat_map(|row| row.find_all("tc"));
            return cells.try_for_each(|cell| self.blocks(cell, out));
        }
        let mut grid = Grid::default();
        let mut above = HashMap::<u32, String>::new();
        let mut pages = Vec::new();
        for (number, &row) in (0..).zip(&rows) {
            let skipped = property(row, "gridBefore").and_then(|skip| skip.number::<u8>("val"));
            let mut column = u32::from(skipped.unwrap_or(0));
            // Each cell of a row may record the same page break.
            let (start, mut end) = (self.page, self.page);
            for cell in row.find_all("tc") {
                self.page = start;
                let text = self.line_of(cell)?;
                end = end.max(self.page);
                let properties = cell.child("tcPr").unwrap_or(cell);
                let merge = properties.child("vMerge");
                if merge.is_none_or(|own| own.attribute("val") == Some("restart"))
                    || !text.is_empty()
                {
                    above.insert(column, text);
                }
                grid.set(number, column, above.get(&column).map_or("", String::as_str))?;
                column += number_value::<u8>(properties, "gridSpan").map_or(1, u32::from);
            }
            self.page = end;
            pages.resize(grid.row_count(), end);
        }
        let first = out.document.blocks.len();
        let is_marked = rows.first().is_some_and(|row| property(*row, "tblHeader").is_some());
        grid.write(Header::marked(is_marked.into()), out)?;
        for (block, page) in out.document.blocks[first..].iter_mut().zip(pages) {
            block.place.page = page;
        }
        out.place.page = self.page;
        Ok(())
    }

    /// Programs that export to DOCX often just wrap a web page.
    fn imported(&self, link: Element, out: &mut Writer) -> Result<()> {
        let Some(path) = self.part.target(link, "id") else { return Ok(()) };
        match text_file::read_embedded(path, &self.part.archive.bytes(path)?) {
            Some(document) => document
                .blocks
                .into_iter()
                .for_each(|block| out.push_cleaned(block.kind, block.level, block.text)),
            None => out.warn(ReadWarning::UnreadImport),
        }
        Ok(())
    }
}
