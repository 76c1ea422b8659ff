//! Builds one segment from documents and their chunks.

use super::{
    Catalog, DocumentEntry, Record, StoredChunk, StoredDocument,
    attachments::{AttachmentWriter, Attachments},
    dictionary::Dictionary,
    document_key, file_stem,
    header::Header,
    inverter::Inverter,
    names::{Hashes, path_keys},
    stored::PageWriter,
    terms::TermWriter,
    weights::WordWeights,
    words::Words,
};
use crate::{
    Block, Result,
    storage::{Blobs, Layout, NewBlobs, SegmentEntry, encode_deflated},
    text::{ANALYSER_VERSION, Language},
};
use std::collections::BTreeMap;

/// All of a segment but its dictionaries. A merge fills one too.
pub(super) struct Contents {
    pub layout: Layout,
    generation: u64,
    pub documents: Vec<DocumentEntry>,
    pub lengths: Vec<u16>,
    pub records: Vec<(StoredDocument, Attachments<u32>)>,
    pub hashes: Hashes,
    pub pages: PageWriter,
    pub attachments: AttachmentWriter,
}

impl Contents {
    pub fn new(layout: Layout, generation: u64) -> Self {
        let (documents, lengths, records, hashes) = Default::default();
        let (pages, attachments) = (PageWriter::new(layout), AttachmentWriter::new(layout));
        Self { layout, generation, documents, lengths, records, hashes, pages, attachments }
    }

    pub fn term_writer(&self) -> TermWriter<'_> {
        TermWriter::new(self.layout, &self.documents, &self.lengths)
    }

    pub fn finish(
        self,
        [postings, positions]: [Dictionary; 2],
        words: Words,
        out: &mut NewBlobs,
    ) -> SegmentEntry {
        let sources = self.records.iter().map(|(info, _)| &*info.source);
        let (names, text_keys) =
            self.hashes.write(self.documents.iter().zip(sources), self.layout, out);
        let (resolved, attachments) =
            self.attachments.finish(self.records.iter().map(|(_, own)| own), out);
        let (mut keys, mut records) = (&self.hashes.text_keys[..], Vec::new());
        for (((info, _), attachments), entry) in
            self.records.into_iter().zip(resolved).zip(&self.documents)
        {
            let own = keys.split_off(..entry.chunks as usize).unwrap_or_default();
            records.push(Record { info, attachments, chunks_key: Record::key_of_chunks(own) });
        }
        let header = Header {
            analyser: ANALYSER_VERSION,
            layout: self.layout,
            documents: self.documents,
            lengths: self.lengths,
            postings,
            positions,
            words,
            pages: self.pages.finish(out),
            names,
            text_keys,
            attachments,
            is_first_format: false,
        };
        SegmentEntry {
            header: out.add(encode_deflated(&header)),
            catalog: Catalog::write(records, 0, self.generation, out),
            deleted: Vec::new(),
            must_purge: false,
            vectors: Vec::new(),
        }
    }
}

/// Returns the chunk's length in tokens.
pub(super) fn invert(
    inverter: &mut Inverter,
    info: &StoredDocument,
    language: Language,
    chunk: &StoredChunk,
    is_first: bool,
    weights: &WordWeights,
) -> u16 {
    if is_first {
        inverter.add_title(&chunk.title, language);
        inverter.add_path(path_keys(&info.source));
    }
    inverter.add_impacts(&chunk.impacts);
    // People search for a file by its name, which then should lead to its beginning.
    let name =
        file_stem(&info.source, &info.format).filter(|&name| is_first && name != chunk.title);
    let (repeats, padding) = weights.applied_to(chunk.fields());
    let length =
        inverter.add_chunk(chunk.fields().chain(name).chain(repeats.iter().copied()), language);
    (f32::from(length) - repeats.len() as f32 + padding) as u16
}

pub struct SegmentWriter {
    contents: Contents,
    inverter: Inverter,
    weights: WordWeights,
}

impl SegmentWriter {
    /// `generation` is that of the commit, or 0 where the bytes must not depend on history.
    pub fn new(layout: Layout, generation: u64) -> Self {
        Self {
            contents: Contents::new(layout, generation),
            inverter: Inverter::default(),
            weights: WordWeights::default(),
        }
    }

    /// Returns this writer, and leaves an empty one like it in its place.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.layout(), self.contents.generation))
    }

    pub fn layout(&self) -> Layout {
        self.contents.layout
    }

    pub fn chunks(&self) -> u32 {
        self.contents.lengths.len() as u32
    }

    pub fn text_keys(&self) -> &[u64] {
        &self.contents.hashes.text_keys
    }

    /// The chunks added next belong to this document.
    pub fn begin_new(
        &mut self,
        info: StoredDocument,
        original: &[u8],
        blocks: &[Block],
        out: &mut NewBlobs,
    ) {
        let attachments = self.contents.attachments.write(original, blocks, out);
        self.begin(info, attachments);
    }

    /// As `begin_new`, for a document of another segment.
    pub async fn begin_moved(
        &mut self,
        record: Record,
        from: &Blobs,
        out: &mut NewBlobs,
    ) -> Result<()> {
        let attachments = self.contents.attachments.adopt(&record.attachments, from, out).await?;
        self.begin(record.info, attachments);
        Ok(())
    }

    /// For the document that was last begun.
    pub fn weigh_words(&mut self, weights: BTreeMap<String, f32>) {
        self.weights = WordWeights(weights);
    }

    fn begin(&mut self, info: StoredDocument, attachments: Attachments<u32>) {
        self.weights.0.clear();
        self.contents.documents.push(DocumentEntry {
            key: document_key(&info.source),
            chunks: 0,
            language: Language::from_tag(&info.language),
            keyword_only: info.keyword_only,
        });
        self.contents.records.push((info, attachments));
    }

    pub fn add_chunk(&mut self, chunk: &StoredChunk, out: &mut NewBlobs) {
        let Contents { documents, records, lengths, hashes, pages, .. } = &mut self.contents;
        let (Some(document), Some((info, _))) = (documents.last_mut(), records.last()) else {
            unreachable!("a document is begun before its chunks");
        };
        let is_first = document.chunks == 0;
        lengths.push(invert(
            &mut self.inverter,
            info,
            document.language,
            chunk,
            is_first,
            &self.weights,
        ));
        document.chunks += 1;
        hashes.ids.push(chunk.id);
        hashes.text_keys.push(chunk.text_key());
        pages.push(chunk, out);
    }

    pub fn finish(self, out: &mut NewBlobs) -> SegmentEntry {
        let mut terms = self.contents.term_writer();
        let words = self.inverter.finish(&mut terms, out);
        let dictionaries = terms.finish(out);
        self.contents.finish(dictionaries, words, out)
    }
}
