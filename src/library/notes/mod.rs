//! What the user keeps with a library: notes, and instructions for a model. No index has a note,
//! so that neither the user's words nor a model's can come back as a source.

mod note;
pub(super) mod pages;
mod standing;

pub use note::{NewNote, Note, NoteChange, NoteKind, Pin, Standing};

use super::{Library, locate::locate, transaction::Transaction};
use crate::{
    Result,
    answer::expect_instructions,
    cite::{Citation, CitedText, Marker},
    context::Source,
    storage::{BlobId, encode},
    text::{Language, fold, stem, tokenize, utf16_len},
};
use note::NoteError;
use pages::Notebook;
use rustc_hash::{FxHashMap, FxHashSet};
use standing::in_whole_words;

const MAX_NOTES: u32 = 10_000;

impl Library {
    /// In the user's order: all, or those that have every word of `query`, or a form of it.
    pub async fn notes(&self, query: &str) -> Result<Vec<Note>> {
        let mut words = Vec::new();
        tokenize(query, |token| {
            words.extend(token.kind.is_primary().then(|| token.folded.to_owned()))
        });
        let has_words = |note: &&Note| {
            let texts = Vec::from_iter(note.texts().filter(|_| !words.is_empty()).map(fold));
            let is_in = |word: &str| texts.iter().any(|text| text.contains(word));
            words.iter().all(|word| is_in(word) || is_in(&stem(word, Language::ENGLISH)))
        };
        self.read(async |snapshot| {
            let notebook = Notebook::read(&snapshot.manifest, &snapshot.blobs).await?;
            let mut notes = Vec::from_iter(notebook.notes().filter(has_words).cloned());
            self.check_citations(snapshot, &mut notes).await?;
            Ok(notes)
        })
        .await
    }

    pub fn note_count(&self) -> u32 {
        self.snapshot().manifest.notes.iter().fold(0, |sum, page| sum.saturating_add(page.count))
    }

    /// Puts it last, and returns its id.
    pub async fn add_note(&self, new: NewNote) -> Result<String> {
        let mut transaction = self.begin().await?;
        if self.note_count() >= MAX_NOTES {
            return Err(NoteError::TooMany { most: MAX_NOTES }.into());
        }
        let NewNote { title, comment, passage, answer, is_quoted, model } = new;
        let (kind, mut body) = match (passage, answer) {
            (Some(_), Some(_)) => return Err(NoteError::TwoBodies.into()),
            (Some(pin), None) => (NoteKind::Passage, transaction.quote(&pin).await?),
            (None, Some(answer)) if is_quoted => (NoteKind::Quotations, answer),
            (None, Some(answer)) => (NoteKind::Model, answer),
            (None, None) => (NoteKind::Comment, CitedText::default()),
        };
        // An imported library has another name.
        let own = body.citations.iter_mut().filter(|one| one.source.library == self.name);
        own.for_each(|one| one.source.library.clear());
        let created = self.clock.now().floor();
        let id = BlobId::of(&encode(&(created, transaction.generation()))).to_string();
        let model = model.filter(|_| kind == NoteKind::Model);
        let note =
            Note { id: id.clone(), kind, title, comment, body, model, created, ..Note::default() };
        note.validate()?;
        let mut notebook = transaction.notebook().await?;
        notebook.insert(usize::MAX, note);
        transaction.save(notebook);
        transaction.commit().await.map(|()| id)
    }

    pub async fn update_note(&self, id: &str, change: NoteChange) -> Result<()> {
        let mut transaction = self.begin().await?;
        let mut notebook = transaction.notebook().await?;
        let found = notebook.notes().enumerate().find(|(_, note)| note.id == id);
        let (position, old) = found.ok_or(NoteError::NotFound { id })?;
        let mut note = old.clone();
        note.title = change.title.unwrap_or(note.title);
        note.comment = change.comment.unwrap_or(note.comment);
        note.validate()?;
        notebook.change(&|note| note.id == id, &mut |notes| notes.retain(|note| note.id != id));
        notebook.insert(change.position.unwrap_or(position), note);
        transaction.save(notebook);
        transaction.commit().await
    }

    /// Erases those of the notes that are there.
    pub async fn remove_notes(&self, ids: &[String]) -> Result<()> {
        let mut transaction = self.begin().await?;
        let (mut notebook, ids) = (transaction.notebook().await?, FxHashSet::from_iter(ids));
        let is_meant = |note: &Note| ids.contains(&note.id);
        notebook.change(&is_meant, &mut |notes| notes.retain(|note| !is_meant(note)));
        transaction.save(notebook);
        transaction.commit().await
    }

    /// What a model is told whenever it writes from this library. Empty if nothing is.
    pub fn instructions(&self) -> String {
        self.snapshot().manifest.instructions.clone()
    }

    pub async fn set_instructions(&self, instructions: &str) -> Result<()> {
        expect_instructions(instructions)?;
        let mut transaction = self.begin().await?;
        transaction.manifest.instructions = instructions.trim().to_owned();
        transaction.commit().await
    }
}

impl Transaction<'_> {
    async fn notebook(&self) -> Result<Notebook> {
        Notebook::read(&self.before.manifest, &self.before.blobs).await
    }

    fn save(&mut self, notebook: Notebook) {
        self.manifest.notes = notebook.write(self.generation(), &mut self.blobs);
    }

    /// The document's own words, whatever the caller's copy of them says.
    async fn quote(&self, Pin { source, text: wanted, start }: &Pin) -> Result<CitedText> {
        let text = self.library.whole_text(&self.before, source, u32::MAX).await?;
        let found =
            locate(&text.whole, wanted, *start).ok_or(NoteError::NoSuchPassage { source })?;
        let bytes = in_whole_words(&text.whole, text.byte_at(found.start)..text.byte_at(found.end));
        let source = Source { id: 1, ..text.excerpt(bytes) };
        // A blank line would part the quotation from its marker.
        let quotation = format!("“{}” ", source.text.replace("\n\n", "\n"));
        let start = utf16_len(&quotation);
        Ok(CitedText {
            text: quotation + "[1]",
            citations: vec![Citation { source, support: None }],
            markers: vec![Marker { id: 1, start, end: start + 3, known: true, support: None }],
            ..CitedText::default()
        })
    }

    /// Has the notes cite these documents, given by their old paths, under their new ones.
    pub(super) async fn follow_moves(&mut self, moves: &FxHashMap<&str, String>) -> Result<()> {
        if moves.is_empty() {
            return Ok(());
        }
        let moved = |one: &Source| moves.get(&*one.source).filter(|_| one.library.is_empty());
        let mut notebook = self.notebook().await?;
        let cites_one =
            |note: &Note| note.body.citations.iter().any(|one| moved(&one.source).is_some());
        notebook.change(&cites_one, &mut |notes| {
            for Citation { source, .. } in
                notes.iter_mut().flat_map(|note| &mut note.body.citations)
            {
                source.source = moved(source).unwrap_or(&source.source).clone();
            }
        });
        self.save(notebook);
        Ok(())
    }
}
