//! PowerPoint 97-2003.

mod directory;
mod drawing;
mod paragraphs;
mod presentation;
mod tables;
mod text_styles;

use super::{properties::Summary, records::Record};
use crate::{
    errors::{ReadWarning, unsupported},
    ole::{Compound, bytes::Bytes},
    writer::Writer,
};
use citelet_document::Result;
use drawing::Drawing;
use presentation::{Presentation, extension, string};

pub const STREAM: &str = "PowerPoint Document";
pub const ADVICE: &str = "Save it as .pptx or PDF in PowerPoint or LibreOffice.";
/// Where a file for both PowerPoint 95 and 97 keeps the newer version.
const DUAL: &str = "/PP97_DUALSTORAGE";
const SLIDE_HEADER: u16 = 1007;
const TRANSITION: u16 = 1017;
const COMMENT: u16 = 12000;

pub fn write(file: &Compound, out: &mut Writer) -> Result<()> {
    let storage = if file.has(DUAL) { DUAL } else { "" };
    if storage.is_empty() && file.has("PersistentStorage Directory") {
        return Err(unsupported("a PowerPoint 95 file", ADVICE));
    }
    let stream = file.stream(&format!("{storage}/{STREAM}"))?;
    let user = file.stream_if_any(&format!("{storage}/Current User"))?;
    let pictures = file.stream_if_any(&format!("{storage}/Pictures"))?;
    let mut presentation = Presentation::open(file, &stream, &user, &pictures)?;
    Summary::of(file).write(out);
    for (number, listed) in (1..).zip(std::mem::take(&mut presentation.slides)) {
        (out.place.slide, out.document.slide_count) = (Some(number), Some(number));
        let Some(slide) = presentation.directory.take(listed.number)? else {
            out.warn(ReadWarning::UnreadSlide { slide: number });
            continue;
        };
        let (first, header) = (out.document.blocks.len(), slide.child(SLIDE_HEADER).body);
        let master = header.u32_at(12);
        Drawing { presentation: &mut presentation, listed, master, number }.write(slide, out)?;
        if let Some(listed) = presentation.notes.remove(&header.u32_at(16))
            && let Some(notes) = presentation.directory.take(listed.number)?
        {
            Drawing { presentation: &mut presentation, listed, master, number }
                .write_notes(notes, out)?;
        }
        write_comments(slide, out);
        if slide.child(TRANSITION).body.u16_at(10) & 4 != 0 {
            out.mark_hidden(first);
        }
    }
    presentation.embedded.finish(out);
    Ok(())
}

fn write_comments(slide: Record, out: &mut Writer) {
    for comment in extension(slide, "___PPT10").all(COMMENT) {
        out.comment(&string(comment, 0), &string(comment, 1).replace('\r', "\n"));
    }
}
