//! The paragraphs and notes of a Word file.

use super::{
    drawings::Drawings,
    file::{File, Story, Table},
    formatting::Formatting,
    notes::{self, Note},
    numbering::Numbering,
    paragraphs::{Properties, changed_style, moved_to},
    pending::{Inline, OpenField},
    styles::{ParagraphStyle, Role, Styles},
    text::Text,
};
use crate::{
    errors::ReadError,
    legacy::embedded::Embedded,
    limits,
    ole::bytes::{Bytes, Fields},
    writer::Writer,
};
use citelet_document::{BlockKind, Result};
use std::{
    collections::{BTreeMap, HashSet},
    ops::Range,
};

pub const CELL_END: u16 = 0x07;
const SECTION_END: u16 = 0x0c;
const PARAGRAPH_END: u16 = 0x0d;
/// The first stories among the margins are the lines that part notes from the text.
const SEPARATORS: usize = 6;
/// Longer text in a heading's style is a paragraph that was styled by mistake.
const HEADING_CHARACTERS: usize = 200;

pub fn write(file: &File, out: &mut Writer) -> Result<()> {
    let (text, drawings) = (Text::new(file)?, Drawings::new(file));
    let mut reader = Reader {
        file,
        text: &text,
        styles: Styles::new(file),
        numbering: Numbering::new(file),
        is_on_paper: drawings.anchored.is_empty() && !drawings.has_background,
        drawings,
        notes: notes::all(file),
        note_count: 0,
        pending_notes: Vec::new(),
        fields: Vec::new(),
        objects: HashSet::new(),
        nesting: 0,
        embedded: Embedded::default(),
    };
    reader.story(file.story(Story::Body), out)?;
    reader.embedded.finish(out);
    for (margin, _) in file.ranges(Table::Margins, 0, Story::Margins).skip(SEPARATORS) {
        // Their pictures are logos.
        out.margin(Writer::default().line_of(|out| reader.story(margin, out))?);
    }
    out.promote_emphasis();
    Ok(())
}

pub struct Paragraph<'a> {
    /// Without its mark, which stands at the end of the range.
    pub text: Range<usize>,
    pub role: Role,
    pub properties: Properties<'a>,
    formatting: Formatting,
}

pub(super) struct Reader<'a> {
    pub file: &'a File<'a>,
    pub text: &'a Text<'a>,
    pub styles: Styles<'a>,
    numbering: Numbering<'a>,
    pub drawings: Drawings<'a>,
    /// By the position of their marks. Each is taken out when it is read.
    pub notes: BTreeMap<usize, Note>,
    pub note_count: u32,
    /// Those that follow the paragraph or table being read, each with its mark.
    pub pending_notes: Vec<(String, Note)>,
    /// Those that have begun and not ended. A field may span paragraphs.
    pub fields: Vec<OpenField>,
    /// The numbers of the objects that were read.
    pub objects: HashSet<usize>,
    pub embedded: Embedded,
    /// In how many cells, notes and shapes the reading is.
    nesting: usize,
    /// Whether nothing is drawn behind the text, so that white text cannot be seen.
    is_on_paper: bool,
}

impl<'a> Reader<'a> {
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting >= limits::NESTING {
            return Err(ReadError::TooDeep.into());
        }
        self.nesting += 1;
        let outcome = read(self);
        self.nesting -= 1;
        outcome
    }

    pub fn story(&mut self, range: Range<usize>, out: &mut Writer) -> Result<()> {
        let outer = std::mem::take(&mut self.fields);
        let paragraphs = self.paragraphs(range)?;
        self.blocks(&paragraphs, 0, out)?;
        self.fields = outer;
        Ok(())
    }

    fn paragraphs(&self, story: Range<usize>) -> Result<Vec<Paragraph<'a>>> {
        let (file, text) = (self.file, self.text);
        let (mut paragraphs, mut start) = (Vec::new(), story.start);
        let end = story.end.min(text.units.len());
        for mark in story.start..end {
            let is_mark = match text.units[mark] {
                PARAGRAPH_END | CELL_END => true,
                // The same character is a page break within a paragraph.
                SECTION_END => text.paragraph_modifiers(mark).end == mark + 1,
                _ => false,
            };
            if !is_mark && mark + 1 < end {
                continue;
            }
            if paragraphs.len() >= limits::BLOCKS {
                return Err(ReadError::TooManyBlocks.into());
            }
            let own = text.paragraph_modifiers(mark);
            let ParagraphStyle { role, properties, formatting } =
                self.styles.paragraph(changed_style(own.changes).unwrap_or(own.filed.u16_at(0)));
            let list = match moved_to(own.filed.after(2)) {
                Some(offset) => {
                    file.container.counted(Fields(file.data.after(offset)).counted(1))?
                }
                None => own.filed.after(2),
            };
            let properties = properties.with(list).with(own.changes);
            let text = start..mark + usize::from(!is_mark);
            paragraphs.push(Paragraph { text, role, properties, formatting });
            start = mark + 1;
        }
        Ok(paragraphs)
    }

    /// `depth` is the number of tables around these paragraphs.
    pub fn blocks(&mut self, all: &[Paragraph<'a>], depth: usize, out: &mut Writer) -> Result<()> {
        let is_in_table = |paragraph: &Paragraph| paragraph.properties.depth() > depth;
        let mut inline = Inline::default();
        for group in all.chunk_by(|a, b| is_in_table(a) && is_in_table(b)) {
            if is_in_table(&group[0]) {
                out.paragraph(&std::mem::take(&mut inline.runs).finish());
                self.nested(|reader| reader.table(group, depth + 1, out))?;
            } else {
                self.paragraph(&group[0], &mut inline, out)?;
            }
            self.write_floating(std::mem::take(&mut inline.floating), out)?;
            if self.nesting == 0 {
                self.write_notes(out)?;
            }
        }
        out.paragraph(&inline.runs.finish());
        Ok(())
    }

    pub fn formatting_of_mark(&self, paragraph: &Paragraph) -> Formatting {
        let mark = self.text.character_modifiers(paragraph.text.end);
        self.styles.formatting(&mark, paragraph.formatting)
    }

    fn write_notes(&mut self, out: &mut Writer) -> Result<()> {
        for (mark, note) in std::mem::take(&mut self.pending_notes) {
            let text = self.nested(|reader| out.line_of(|out| reader.story(note.text, out)))?;
            match note.author {
                Some(author) => out.comment(&author, &text),
                None => out.note(&format!("{mark} {text}")),
            }
        }
        Ok(())
    }

    /// The text before a deleted paragraph mark stays in `inline`, and joins the next paragraph.
    fn paragraph(
        &mut self,
        paragraph: &Paragraph,
        inline: &mut Inline<'a>,
        out: &mut Writer,
    ) -> Result<()> {
        let Paragraph { role, properties, .. } = *paragraph;
        // A cell or a text box may have any colour.
        let is_shaded = properties.is_shaded || !self.is_on_paper || self.nesting > 0;
        self.inline(paragraph.text.clone(), paragraph.formatting.shaded_if(is_shaded), inline)?;
        let mark = self.formatting_of_mark(paragraph);
        if mark.is_deleted() {
            return Ok(());
        }
        let runs = std::mem::take(&mut inline.runs);
        // Word does not count a paragraph that is hidden with its mark, or is only a section's end.
        let is_section_end = self.text.units.get(paragraph.text.end) == Some(&SECTION_END);
        if runs.is_blank() && (!mark.is_shown() || is_section_end) {
            return Ok(());
        }
        let label = self.numbering.next(properties.list, properties.list_level, &self.styles.fonts);
        if runs.is_blank() || role == Role::Contents {
            return Ok(());
        }
        let is_all_bold = runs.is_all_bold();
        let text = format!("{} {}", label.as_deref().unwrap_or_default(), runs.finish());
        let heading = match role {
            Role::Heading(level) => Some(level),
            _ => properties.outline_level.filter(|&level| level < 9).map(|level| level + 1),
        };
        let is_short = text.chars().count() <= HEADING_CHARACTERS;
        match (role, heading.filter(|_| is_short)) {
            (Role::Title, _) if is_short => out.title(&text),
            (_, Some(level)) => out.heading(level, &text),
            _ if label.is_some() => out.push(BlockKind::ListItem, properties.list_level + 1, &text),
            (Role::List, _) => out.push(BlockKind::ListItem, 1, &text),
            (Role::Code, _) => out.push(BlockKind::Code, 0, &text[1..]),
            (Role::Caption, _) => out.caption(&text),
            _ if is_all_bold => out.emphasis(&text),
            _ => out.paragraph(&text),
        }
        Ok(())
    }
}
