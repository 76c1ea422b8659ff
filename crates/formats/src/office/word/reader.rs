//! The paragraphs and notes of a Word file.

use super::{numbering::Numbering, styles::Styles};
use crate::{
    errors::ReadWarning,
    inline::Inline,
    office::{
        drawing,
        package::{Part, alternative},
    },
    pictures,
    runs::Runs,
    text_file,
    tree::{Element, Tree},
    writer::{Source, Writer},
};
use citelet_document::{BlockKind, Result};
use std::collections::HashMap;

/// Bounds the work on a mail merge, each of whose letters has its own header and footer.
const MOST_MARGINS: usize = 60;
/// Longer text in a heading's style is a paragraph that was styled by mistake.
const HEADING_CHARACTERS: usize = 200;

pub fn write(part: &Part, root: Element, out: &mut Writer) -> Result<()> {
    let (styles, numbering) = (part.related_tree("styles")?, part.related_tree("numbering")?);
    let open = |path| Ok((Part::open(part.archive, path)?, part.archive.tree_if_any(path)?));
    let margins = part.related("header").chain(part.related("footer")).take(MOST_MARGINS);
    let margins = margins.map(open).collect::<Result<Vec<_>>>()?;
    let notes =
        ["footnotes", "endnotes", "comments"].iter().filter_map(|kind| part.related(kind).next());
    let notes = notes.map(open).collect::<Result<Vec<(Part, Tree)>>>()?;
    let all_notes = notes.iter().flat_map(|(part, tree)| {
        tree.root().children().flat_map(Element::children).map(move |note| (part, note))
    });
    let mut reader = Reader {
        part,
        styles: Styles::new(&styles),
        numbering: Numbering::new(&numbering),
        notes: all_notes
            .filter_map(|(part, note)| Some(((note.name(), note.attribute("id")?), (part, note))))
            .collect(),
        note_count: 0,
        pending_notes: Vec::new(),
        in_note: false,
        // Word records where its pages broke. Without that record, no page can be known.
        page: root.find("lastRenderedPageBreak").map(|_| 1),
        carried: Runs::default(),
        unread_formulas: 0,
        is_on_paper: !root.descendants().any(|node| {
            node.name() == "background"
                || node.attribute("behindDoc") == Some("1")
                || node.name() == "pict"
        }),
    };
    reader.blocks(root, out)?;
    if reader.unread_formulas > 0 {
        out.warn(ReadWarning::UnreadFormulas { count: reader.unread_formulas });
    }
    out.place.page = None;
    for (part, tree) in &margins {
        reader.part = part;
        // Their pictures are logos.
        out.margin(reader.line_of(tree.root(), &mut Writer::default())?);
    }
    out.promote_emphasis();
    Ok(())
}

/// A note, and the part that holds it and its links.
type Note<'a> = (&'a Part<'a>, Element<'a>);

pub(super) struct Reader<'a> {
    pub part: &'a Part<'a>,
    pub styles: Styles<'a>,
    numbering: Numbering<'a>,
    /// By kind and id. Each is taken out when it is read.
    pub notes: HashMap<(&'a str, &'a str), Note<'a>>,
    pub note_count: u32,
    /// Those that follow the paragraph or table being read, each with its mark.
    pub pending_notes: Vec<(String, Note<'a>)>,
    /// Set in cells too, whose notes wait for the table's end.
    in_note: bool,
    pub page: Option<u32>,
    /// The text before a deleted paragraph mark, which joins the next paragraph.
    carried: Runs,
    pub unread_formulas: usize,
    /// Whether nothing is drawn behind the text, so that white text cannot be seen.
    is_on_paper: bool,
}

impl<'a> Reader<'a> {
    pub fn blocks(&mut self, parent: Element<'a>, out: &mut Writer) -> Result<()> {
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
        out.paragraph(&std::mem::take(&mut self.carried).finish());
        Ok(())
    }

    pub fn line_of(&mut self, element: Element<'a>, out: &mut Writer) -> Result<String> {
        let was_in_note = std::mem::replace(&mut self.in_note, true);
        let line = out.line_of(|out| self.blocks(element, out));
        self.in_note = was_in_note;
        line
    }

    fn write_notes(&mut self, out: &mut Writer) -> Result<()> {
        let (page, body) = (self.page, self.part);
        for (mark, (part, note)) in std::mem::take(&mut self.pending_notes) {
            self.part = part;
            let text = self.line_of(note, out)?;
            match note.name() {
                "comment" => out.comment(note.attribute("author").unwrap_or_default(), &text),
                _ => out.note(&format!("{mark} {text}")),
            }
        }
        (self.page, self.part) = (page, body);
        Ok(())
    }

    fn paragraph(&mut self, paragraph: Element<'a>, out: &mut Writer) -> Result<()> {
        let mut inline = Inline { runs: std::mem::take(&mut self.carried), ..Inline::default() };
        // A cell or a text box may have any colour.
        let is_in_body = paragraph.parent().is_some_and(|parent| parent.name() == "body");
        let formatting = self
            .styles
            .paragraph_formatting(paragraph)
            .shaded_if(!(self.is_on_paper && is_in_body));
        self.inline(paragraph, formatting, &mut inline);
        let mark = paragraph.child("pPr").and_then(|properties| properties.child("rPr"));
        if mark.is_some_and(|mark| mark.child("del").or(mark.child("moveFrom")).is_some()) {
            self.carried = inline.runs;
            return Ok(());
        }
        out.place.page = inline.page.or(self.page);
        let role = self.styles.role(paragraph);
        // Word does not count a paragraph that is hidden with its mark.
        let own = paragraph.child("pPr").map(|own| self.styles.run_formatting(own));
        let is_hidden =
            inline.runs.is_blank() && own.unwrap_or_default().over(formatting).is_hidden();
        let list = role.list.filter(|_| !is_hidden);
        let label = list.and_then(|(list, level)| self.numbering.next(list, level));
        if !inline.runs.is_blank() && !role.is_contents {
            let is_all_bold = inline.runs.is_all_bold();
            let text =
                label.clone().map_or(String::new(), |label| label + " ") + &inline.runs.finish();
            let is_short = text.chars().count() <= HEADING_CHARACTERS;
            match (role.heading.filter(|_| is_short), role.list) {
                _ if role.is_title && is_short => out.title(&text),
                (Some(level), _) => out.heading(level, &text),
                (_, Some((_, level))) if label.is_some() => {
                    out.push(BlockKind::ListItem, level as u8 + 1, &text)
                }
                _ if role.is_list => out.push(BlockKind::ListItem, 1, &text),
                _ if role.is_code => out.push(BlockKind::Code, 0, &text),
                _ if role.is_caption => out.caption(&text),
                _ if is_all_bold => out.emphasis(&text),
                _ => out.paragraph(&text),
            }
        }
        for element in inline.floating {
            match element.name() {
                "txbxContent" => self.blocks(element, out)?,
                "docPr" => drawing::write_description(Some(element), out),
                "pic" => drawing::write_picture(self.part, element, out),
                "imagedata" => self.old_picture(element, out),
                "OLEObject" => drawing::write_embedded(self.part, element, out),
                _ => drawing::write_linked(self.part, element, out)?,
            }
        }
        Ok(())
    }

    /// A picture as Word wrote it before 2007, in a shape whose size is a style.
    fn old_picture(&self, picture: Element, out: &mut Writer) {
        let shape = picture.parent().unwrap_or(picture);
        out.paragraph(&shape.attribute("alt").and_then(pictures::description).unwrap_or_default());
        let style = shape.attribute("style").unwrap_or_default();
        let length = |name| {
            style.split(';').find_map(|rule| pictures::points(rule.trim().strip_prefix(name)?))
        };
        if let Some(path) = self.part.target(picture, "id") {
            out.picture(Source::Part(path.into()), length("width:").zip(length("height:")));
        }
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
