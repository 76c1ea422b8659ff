//! Builds one segment. Adding and merging both go through here, so a merged segment is just what
//! a fresh build would give.

use super::{
    Catalog, DocumentEntry, Names, Record, StoredChunk, StoredDocument,
    attachments::{AttachmentReader, AttachmentWriter},
    document_key, file_stem,
    header::Header,
    inverter::Inverter,
    stored::PageWriter,
};
use crate::{
    Block, Result,
    storage::{NewBlobs, SegmentEntry, encode},
    text::Language,
};

#[derive(Default)]
pub struct SegmentWriter {
    documents: Vec<DocumentEntry>,
    lengths: Vec<u16>,
    catalog: Vec<Record>,
    names: Names,
    inverter: Inverter,
    pages: PageWriter,
    attachments: AttachmentWriter,
}

impl SegmentWriter {
    pub fn chunks(&self) -> u32 {
        self.lengths.len() as u32
    }

    pub fn text_keys(&self) -> &[u64] {
        &self.names.text_keys
    }

    /// The chunks added next belong to this document.
    pub fn begin_new(
        &mut self,
        info: StoredDocument,
        original: &[u8],
        blocks: &[Block],
        out: &mut NewBlobs,
    ) {
        let attachments = self.attachments.write(original, blocks, out);
        self.begin(Record { info, attachments });
    }

    /// As `begin_new`, for a document of another segment.
    pub async fn begin_moved(
        &mut self,
        mut record: Record,
        from: AttachmentReader<'_>,
        out: &mut NewBlobs,
    ) -> Result<()> {
        self.attachments.adopt(&mut record.attachments, from, out).await?;
        self.begin(record);
        Ok(())
    }

    fn begin(&mut self, record: Record) {
        let info = &record.info;
        self.documents.push(DocumentEntry {
            key: document_key(&info.source),
            chunks: 0,
            language: Language::from_tag(&info.language),
            keyword_only: info.keyword_only,
        });
        self.names.sources.push(info.source.clone());
        self.catalog.push(record);
    }

    pub fn add_chunk(&mut self, chunk: &StoredChunk, out: &mut NewBlobs) {
        let (Some(document), Some(record)) = (self.documents.last_mut(), self.catalog.last())
        else {
            unreachable!("a document is begun before its chunks");
        };
        if document.chunks == 0 {
            self.inverter.add_title(&chunk.title, document.language);
        }
        // People search for a file by its name, which then should lead to its beginning.
        let name = file_stem(&record.info.source, &record.info.format)
            .filter(|&name| document.chunks == 0 && name != chunk.title);
        self.lengths.push(self.inverter.add_chunk(chunk.fields().chain(name), document.language));
        document.chunks += 1;
        self.names.ids.push(chunk.id);
        self.names.text_keys.push(chunk.text_key());
        self.pages.push(chunk, out);
    }

    pub fn finish(self, out: &mut NewBlobs) -> SegmentEntry {
        let [postings, positions, words] = self.inverter.finish(out);
        let header = Header {
            documents: self.documents,
            lengths: self.lengths,
            postings,
            positions,
            words,
            pages: self.pages.finish(out),
            names: out.add(encode(&self.names)),
            attachments: self.attachments.finish(out),
        };
        let [catalog, spare_catalog] =
            Catalog::new(self.catalog, header.attachments.clone()).write(out);
        SegmentEntry {
            header: out.add(encode(&header)),
            catalog,
            spare_catalog,
            deleted: Vec::new(),
            vectors: Vec::new(),
        }
    }
}
