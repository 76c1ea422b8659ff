//! Notes are stored in order, in pages, so that a change writes one or two. Nothing could rebuild a
//! note, so each page is stored twice.

use super::note::Note;
use crate::{
    Result,
    storage::{BlobId, Blobs, Manifest, NewBlobs, NotePage, Weighed, decode, encode_deflated},
};
use std::rc::Rc;

const NOTES_A_PAGE: usize = 32;
/// Tells a page from other blobs, where there is no manifest to do so.
const MARK: &str = "citelet notes";

pub struct Page {
    pub notes: Vec<Note>,
    /// Of the commit that wrote it.
    pub generation: u64,
    bytes: usize,
}

impl Weighed for Page {
    fn bytes(&self) -> usize {
        2 * self.bytes
    }
}

impl Page {
    /// Past the cache.
    pub async fn read(blobs: &Blobs, id: BlobId) -> Result<Self> {
        let bytes = blobs.inflate_value(id, &blobs.read(id).await?).await?;
        let (mark, _is_spare, generation, json): (&str, bool, u64, &str) = decode(id, &bytes)?;
        let notes = serde_json::from_str(json).ok().filter(|_| mark == MARK);
        Ok(Self { notes: notes.ok_or_else(|| id.damaged())?, generation, bytes: bytes.len() })
    }
}

pub fn write_pages(notes: &[Note], generation: u64, out: &mut NewBlobs) -> Vec<NotePage> {
    // Evenly, so that a full page does not split off one note after another.
    let length = notes.len().div_ceil(notes.len().div_ceil(NOTES_A_PAGE).max(1)).max(1);
    let write = |notes: &[Note]| {
        let json = serde_json::to_string(notes).expect("notes are plain data");
        let [id, spare] = [false, true]
            .map(|is_spare| out.add(encode_deflated(&(MARK, is_spare, generation, &json))));
        NotePage { id, spare, count: notes.len() as u32 }
    };
    notes.chunks(length).map(write).collect()
}

/// All notes, and the changes to them that are still to be written.
pub struct Notebook {
    stored: Vec<(NotePage, Rc<Page>)>,
    /// By page. With none stored, there is still one, for the first note.
    changed: Vec<Option<Vec<Note>>>,
}

impl Notebook {
    pub async fn read(manifest: &Manifest, blobs: &Blobs) -> Result<Self> {
        let mut stored = Vec::new();
        for &entry in &manifest.notes {
            let read = async {
                match Page::read(blobs, entry.id).await {
                    Err(error) => Page::read(blobs, entry.spare).await.map_err(|_| error),
                    page => page,
                }
            };
            stored.push((entry, blobs.kept(entry.id, read).await?));
        }
        Ok(Self { changed: vec![None; stored.len().max(1)], stored })
    }

    fn page(&self, number: usize) -> &[Note] {
        let stored = self.stored.get(number).map(|(_, page)| &page.notes);
        self.changed[number].as_ref().or(stored).map_or(&[], Vec::as_slice)
    }

    fn page_to_change(&mut self, number: usize) -> &mut Vec<Note> {
        let notes = self.changed[number].take().unwrap_or_else(|| self.page(number).to_vec());
        self.changed[number].insert(notes)
    }

    pub fn notes(&self) -> impl Iterator<Item = &Note> {
        (0..self.changed.len()).flat_map(|number| self.page(number))
    }

    /// Past the end, it becomes the last.
    pub fn insert(&mut self, mut position: usize, note: Note) {
        let mut number = 0;
        while number + 1 < self.changed.len() && position > self.page(number).len() {
            position -= self.page(number).len();
            number += 1;
        }
        let notes = self.page_to_change(number);
        notes.insert(position.min(notes.len()), note);
    }

    /// Gives `change` each page that has a note which `is_meant`.
    pub fn change(
        &mut self,
        is_meant: &dyn Fn(&Note) -> bool,
        change: &mut dyn FnMut(&mut Vec<Note>),
    ) {
        for number in 0..self.changed.len() {
            if self.page(number).iter().any(is_meant) {
                change(self.page_to_change(number));
            }
        }
    }

    pub fn write(self, generation: u64, out: &mut NewBlobs) -> Vec<NotePage> {
        let mut entries = Vec::new();
        for (number, changed) in self.changed.iter().enumerate() {
            match changed {
                Some(notes) => entries.extend(write_pages(notes, generation, out)),
                None => entries.extend(self.stored.get(number).map(|(entry, _)| *entry)),
            }
        }
        entries
    }
}
