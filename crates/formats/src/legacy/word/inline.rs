//! What stands within a paragraph of a Word file.

use super::{
    formatting::Formatting,
    pending::{Floating, Inline, OpenField},
    reader::Reader,
    text::{FIELD_END, FIELD_RESULT, FIELD_START},
};
use crate::{
    errors::ReadError,
    legacy::embedded::{Object, is_only_picture},
    limits,
    ole::bytes::{Bytes, Fields, utf16},
    runs::{Runs, fields::Field},
};
use citelet_document::Result;
use std::ops::Range;

const PICTURE: u16 = 1;
const ANCHOR: u16 = 8;

impl<'a> Reader<'a> {
    pub(super) fn inline(
        &mut self,
        range: Range<usize>,
        below: Formatting,
        inline: &mut Inline<'a>,
    ) -> Result<()> {
        let text = self.text;
        for result in self.fields.iter_mut().filter_map(|open| open.field.result.as_mut()) {
            *result = inline.runs.start_link();
        }
        let mut position = range.start;
        while position < range.end {
            let run = text.character_modifiers(position);
            let formatting = self.styles.formatting(&run, below);
            for piece in
                text.units[position..run.end.min(range.end)].chunk_by(|a, b| *a.min(b) >= 32)
            {
                let places = position..position + piece.len();
                position = places.end;
                match *piece {
                    _ if self.refer(places.clone(), formatting, &mut inline.runs) => {}
                    [control @ ..32] => self.control(control, places.start, formatting, inline)?,
                    _ => {
                        let formatting = formatting.for_text(piece);
                        let symbols = formatting.symbol.map(|(_, code)| vec![code; piece.len()]);
                        let shown = String::from_utf16_lossy(symbols.as_deref().unwrap_or(piece));
                        self.push(&shown, formatting, &mut inline.runs)
                    }
                }
            }
        }
        Ok(())
    }

    /// The field whose instruction is being read. The result of a field within it is part of that.
    fn instructed(&mut self) -> Option<&mut Field> {
        self.fields.iter_mut().rev().map(|open| &mut open.field).find(|own| own.result.is_none())
    }

    fn push(&mut self, text: &str, formatting: Formatting, runs: &mut Runs) {
        let style = formatting.style(text, &self.styles.fonts);
        match self.instructed() {
            Some(field) if !formatting.is_deleted() => {
                // The name of a field may be in the font of the sign that it shows.
                let is_formula = field.instruction.trim_start().starts_with("EQ ");
                field.instruction += &if is_formula { style.font.shown(text) } else { text.into() }
            }
            None if formatting.is_shown() => runs.push(text, style),
            _ => {}
        }
    }

    /// Marks the notes at these positions, and returns whether that is all there is.
    fn refer(&mut self, places: Range<usize>, formatting: Formatting, runs: &mut Runs) -> bool {
        let mut count = 0;
        for (_, note) in self.notes.extract_if(places.clone(), |_, _| true) {
            count += 1;
            if formatting.is_deleted() || (note.author.is_none() && !formatting.is_shown()) {
                continue;
            }
            self.note_count += u32::from(note.author.is_none());
            let mark = format!("[^{}]", self.note_count);
            if note.author.is_none() {
                runs.push_plain(&format!(" {mark}"));
            }
            self.pending_notes.push((mark, note));
        }
        count == places.len()
    }

    fn control(
        &mut self,
        control: u16,
        position: usize,
        formatting: Formatting,
        inline: &mut Inline<'a>,
    ) -> Result<()> {
        let (file, runs) = (self.file, &mut inline.runs);
        let is_shown = formatting.is_shown() && self.instructed().is_none();
        match control {
            FIELD_START if self.fields.len() >= limits::NESTING => {
                return Err(ReadError::TooDeep.into());
            }
            FIELD_START => self.fields.push(OpenField::default()),
            FIELD_RESULT => self.start_result(formatting, inline),
            FIELD_END => {
                let ended = self.fields.pop();
                let is_shown = formatting.is_shown() && self.instructed().is_none();
                ended.into_iter().filter(|_| is_shown).for_each(|open| open.field.end(runs));
            }
            PICTURE => match (formatting.location, self.fields.last_mut()) {
                (Some(location), Some(OpenField { field, .. })) if field.result.is_none() => {
                    let data = file.data.part(location, file.data.size_at(location));
                    read_form_field(file.container.counted(data)?, field)
                }
                (_, Some(open)) if open.is_object => {}
                (location, _) => {
                    inline.floating.extend(location.filter(|_| is_shown).map(Floating::Picture))
                }
            },
            ANCHOR => {
                let anchored = self.drawings.anchored.remove(&position);
                inline.floating.extend(anchored.filter(|_| is_shown).map(Floating::Shape));
            }
            _ if !is_shown => {}
            0x09 => runs.push_plain("\t"),
            0x0a..=0x0e => runs.push_plain("\n"),
            0x1e => self.push("-", formatting, runs),
            _ => {}
        }
        Ok(())
    }

    /// In the field of an embedded object, this mark has the object's number.
    fn start_result(&mut self, formatting: Formatting, inline: &mut Inline<'a>) {
        let Some(open) = self.fields.last_mut().filter(|open| open.field.result.is_none()) else {
            return;
        };
        open.field.result = Some(inline.runs.start_link());
        let mut words = open.field.instruction.split_whitespace();
        let (Some("EMBED"), Some(number)) = (words.next(), formatting.location) else {
            return;
        };
        let program = words.next().unwrap_or_default().trim_matches('"').to_owned();
        let storage = format!("/ObjectPool/_{}", number as i32);
        open.is_object = !is_only_picture(&program) && self.file.container.has(&storage);
        if open.is_object && formatting.is_shown() && self.objects.insert(number) {
            let object = Object { file: self.file.container, storage: &storage, program: &program };
            match self.embedded.formula(&object) {
                Some(formula) => inline.runs.push_formula(&formula),
                None => inline.floating.push(Floating::Object(storage, program)),
            }
        }
    }
}

/// Takes the state of a tick box or a drop-down list.
fn read_form_field(data: &[u8], field: &mut Field) {
    const NOT_CHOSEN: u16 = 25;
    let mut fields = Fields(data.after(data.u16_at(4).into()));
    let (version, flags) = (fields.u32(), fields.take(6).u16_at(0));
    if version != u32::MAX || !matches!(flags & 3, 1 | 2) {
        return;
    }
    let skip_text = |fields: &mut Fields| {
        fields.counted(2);
        fields.u16();
    };
    skip_text(&mut fields);
    let (default, chosen) = (fields.u16(), flags >> 2 & 31);
    field.choice = if chosen == NOT_CHOSEN { default } else { chosen }.into();
    // Its format, two texts of help and two macros.
    (0..5).for_each(|_| skip_text(&mut fields));
    let count = fields.take(6).u16_at(2).min(NOT_CHOSEN);
    field.entries = (0..count).map(|_| utf16(fields.counted(2))).collect();
}
