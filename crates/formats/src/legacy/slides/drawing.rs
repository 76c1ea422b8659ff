//! The shapes of a slide or of its notes.

use super::{
    paragraphs::{ACTION, Context, NUMBERING, Paragraph, StoredText, link_of},
    presentation::{Listed, Presentation, extension, string},
    tables,
};
use crate::{
    errors::ReadError,
    legacy::{
        embedded::{Object, is_only_picture},
        records::Record,
        shapes::{DRAWING, Shape},
    },
    limits,
    ole::{Compound, bytes::Bytes},
    reading_order::{self, Bounds},
    runs::links::address_after,
    writer::Writer,
};
use citelet_document::{BlockKind, Result};

const SLIDE_DRAWING: u16 = 1036;
const OBJECT: u16 = 3009;
const PLACEHOLDER: u16 = 3011;
const LISTED_TEXT: u16 = 3998;
const TEXT_BOX: u16 = 0xf00d;
const PLACE_IN_GROUP: u16 = 0xf00f;
const PLACE_ON_SLIDE: u16 = 0xf010;
const CLIENT_DATA: u16 = 0xf011;
const GROUP_SPACE: u16 = 0xf009;
const TABLE_FLAGS: u16 = 0x39f;
/// The placeholders of the date, the slide's number, the footer and the header.
const FURNITURE: std::ops::RangeInclusive<u8> = 7..=10;
const UNITS_IN_A_POINT: f32 = 8.0;

pub struct Drawing<'p, 'a> {
    pub presentation: &'p mut Presentation<'a>,
    pub listed: Listed<'a>,
    pub master: u32,
    /// That of the slide.
    pub number: u32,
}

/// A shape with its text read.
struct Read<'a> {
    shape: Shape<'a>,
    bounds: Option<Bounds>,
    is_title: bool,
    paragraphs: Vec<Paragraph>,
    members: Vec<Read<'a>>,
    has_text: bool,
}

fn rectangle([left, top, right, bottom]: [f32; 4]) -> Bounds {
    Bounds { left, top, width: right - left, height: bottom - top }
}

fn edges(bytes: &[u8]) -> [f32; 4] {
    [0, 4, 8, 12].map(|at| bytes.u32_at(at) as i32 as f32)
}

fn bounds(shape: Shape) -> Option<Bounds> {
    if let Some(place) = shape.record.find(PLACE_IN_GROUP) {
        return Some(rectangle(edges(place.body)));
    }
    let place = shape.record.find(PLACE_ON_SLIDE)?.body;
    let [top, left, right, bottom] = if place.len() < 16 {
        [0, 2, 4, 6].map(|at| place.i16_at(at).into())
    } else {
        edges(place)
    };
    Some(rectangle([left, top, right, bottom]))
}

fn lines(paragraphs: &[Paragraph]) -> String {
    Vec::from_iter(paragraphs.iter().map(|own| &*own.text)).join("\n")
}

impl<'a> Drawing<'_, 'a> {
    /// Leaves out the footer, which every slide repeats.
    fn read(
        &mut self,
        shapes: &mut dyn Iterator<Item = Shape<'a>>,
        depth: usize,
    ) -> Result<Vec<Read<'a>>> {
        if depth >= limits::NESTING {
            return Err(ReadError::TooDeep.into());
        }
        let mut all = Vec::new();
        for shape in shapes {
            let data = shape.record.child(CLIENT_DATA);
            if FURNITURE.contains(&data.child(PLACEHOLDER).body.u8_at(4)) {
                continue;
            }
            let own = shape.record.child(TEXT_BOX);
            let listed = own.find(LISTED_TEXT).map(|index| index.body.size_at(0));
            let listed = listed.and_then(|index| self.listed.texts.get_mut(index)?.take());
            let mut text = listed.unwrap_or_else(|| own.children().collect::<StoredText>());
            extension(data, "___PPT9").all(NUMBERING).for_each(|numbering| text.add(numbering));
            if text.is_only_field() {
                continue;
            }
            let (is_title, paragraphs) = (text.is_title(), text.paragraphs(&self.context()));
            let members = self.read(&mut shape.members(), depth + 1)?;
            let has_text = !paragraphs.is_empty() || members.iter().any(|own| own.has_text);
            all.push(Read {
                shape,
                bounds: bounds(shape),
                is_title,
                paragraphs,
                members,
                has_text,
            });
        }
        Ok(all)
    }

    fn context(&self) -> Context<'_> {
        let Presentation { masters, fonts, links, .. } = &*self.presentation;
        let master = masters.get(&self.master).copied().unwrap_or_default();
        Context { master, fonts, links, slide: self.number }
    }

    fn read_page(&mut self, page: Record<'a>) -> Result<Vec<Read<'a>>> {
        self.read(&mut Shape::all_in(page.child(SLIDE_DRAWING).child(DRAWING)), 0)
    }

    pub fn write(mut self, slide: Record<'a>, out: &mut Writer) -> Result<()> {
        let mut shapes = self.read_page(slide)?;
        if let Some(index) = shapes.iter().position(|own| own.is_title && own.has_text) {
            out.heading(1, &lines(&shapes.remove(index).paragraphs));
        }
        self.write_group(&shapes, None, out)
    }

    pub fn write_notes(mut self, notes: Record<'a>, out: &mut Writer) -> Result<()> {
        let mut shapes = self.read_page(notes)?;
        shapes.reverse();
        while let Some(shape) = shapes.pop() {
            out.note(&lines(&shape.paragraphs));
            shapes.extend(shape.members.into_iter().rev());
        }
        Ok(())
    }

    /// A group measures in units of its own. `scale` turns those into the slide's.
    fn write_group(
        &mut self,
        shapes: &[Read],
        scale: Option<(f32, f32)>,
        out: &mut Writer,
    ) -> Result<()> {
        // A background would join all that lies on it into one block.
        let (texts, others): (Vec<_>, Vec<_>) = shapes.iter().partition(|own| own.has_text);
        for own in
            [texts, others].iter().flat_map(|all| reading_order::sorted(all, |own| own.bounds))
        {
            let first = out.document.blocks.len();
            self.write_shape(own, scale.unwrap_or((1.0, 1.0)), out)?;
            let on_slide = own.bounds.filter(|_| scale.is_none());
            if own.shape.is_hidden()
                || on_slide.is_some_and(|own| own.is_outside(self.presentation.size))
            {
                out.mark_hidden(first);
            }
        }
        Ok(())
    }

    fn write_shape(&mut self, own: &Read, scale: (f32, f32), out: &mut Writer) -> Result<()> {
        let (shape, data) = (own.shape, own.shape.record.child(CLIENT_DATA));
        let size = own.bounds.map(|own| (own.width * scale.0, own.height * scale.1));
        shape.write_labels(out);
        if shape.number(TABLE_FLAGS).is_some_and(|flags| flags & 1 == 1) && shape.is_group() {
            let cells =
                own.members.iter().filter_map(|own| Some((own.bounds?, lines(&own.paragraphs))));
            return tables::write(cells.collect(), out);
        } else if shape.is_group() {
            let space = rectangle(edges(shape.record.child(GROUP_SPACE).body));
            let scale = size.map_or(scale, |size| (size.0 / space.width, size.1 / space.height));
            return self.write_group(&own.members, Some(scale), out);
        }
        let first = out.document.blocks.len();
        for Paragraph { text, depth } in &own.paragraphs {
            match depth {
                Some(depth) => out.push(BlockKind::ListItem, *depth, text),
                None => out.paragraph(text),
            }
        }
        // A button is a link as a whole.
        let address = self.presentation.links.get(&link_of(data.variant(ACTION, 0)));
        if let Some((last, address)) = out.document.blocks[first..].last_mut().zip(address) {
            last.text.extend(address_after(&last.text, address));
        }
        let object =
            data.find(OBJECT).and_then(|id| self.presentation.objects.remove(&id.body.u32_at(0)));
        if !object.map_or(Ok(false), |object| self.write_object(object, out))? {
            let size = size.map(|size| (size.0 / UNITS_IN_A_POINT, size.1 / UNITS_IN_A_POINT));
            self.presentation.pictures.show(shape.picture(), size, self.presentation.file, out)?;
        }
        Ok(())
    }

    /// Returns whether that makes its picture needless, which is only an icon or a view of it.
    fn write_object(&mut self, object: Record, out: &mut Writer) -> Result<bool> {
        let (program, presentation) = (string(object, 2), &mut *self.presentation);
        if is_only_picture(&program) {
            return Ok(false);
        }
        let bytes = presentation.object_file(object)?.unwrap_or_default();
        let Ok(file) = &Compound::open(&bytes) else {
            presentation.embedded.warn_of_damage(&program, out);
            return Ok(false);
        };
        let object = Object { file, storage: "", program: &program };
        presentation.embedded.write(&object, || Ok(bytes.clone()), out).map(|()| true)
    }
}
