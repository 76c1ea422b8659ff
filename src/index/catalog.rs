//! What a segment knows about its documents, beyond what a plain search needs, in pages.

use super::{StoredDocument, attachments::Attachments, first_format, links};
use crate::{
    Result,
    site_module::IS_SITE_MODULE,
    storage::{
        BlobId, Blobs, CatalogPage, NewBlobs, Piece, Weighed, decode, encode, encode_deflated,
        is_first_format,
    },
};
use serde::{Deserialize, Serialize};

/// A change of one document's tags writes this much twice, less what compression saves.
const PAGE_BYTES: usize = 64 << 10;
/// What the allocations of a record's fields take, beyond their content.
const ALLOCATION_BYTES: usize = 160;

/// One page. It is enough to find its documents' files and blocks, and so to rebuild them.
#[derive(Debug)]
pub struct Catalog {
    pub records: Vec<Record>,
    /// Of the commit that wrote its segment. Without a manifest, it tells the later of two versions.
    pub generation: u64,
    encoded_bytes: usize,
}

/// A page as it is stored. The details come first, since a site's search reads no further.
#[derive(Serialize, Deserialize)]
pub struct StoredCatalog {
    details: Vec<StoredDocument>,
    pub rest: Vec<(Attachments, [u8; 8])>,
    generation: u64,
    /// Gives the second copy a name of its own.
    is_spare: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Record {
    pub info: StoredDocument,
    pub attachments: Attachments,
    /// Lets a repair that has cut the document again tell whether its vectors still fit.
    pub chunks_key: [u8; 8],
}

impl Record {
    pub fn key_of_chunks(text_keys: &[u64]) -> [u8; 8] {
        Piece::checksum(&encode(text_keys))
    }
}

impl Catalog {
    pub async fn read(blobs: &Blobs, id: BlobId) -> Result<Self> {
        let mut bytes = blobs.read(id).await?;
        let is_first = is_first_format(&bytes);
        if !is_first {
            bytes = blobs.inflate_value(id, &bytes).await?;
        }
        let (details, rest, generation): (Vec<StoredDocument>, Vec<_>, _) = if IS_SITE_MODULE {
            (decode(id, &bytes)?, Vec::new(), 0)
        } else if is_first {
            let records = first_format::catalog(id, &bytes)?.into_iter();
            let (details, rest) = records.map(|(info, own)| (info, (own, [0; 8]))).unzip();
            (details, rest, 0)
        } else {
            let StoredCatalog { details, rest, generation, .. } = decode(id, &bytes)?;
            (details, rest, generation)
        };
        let is_sound =
            || details.len() == rest.len() && rest.iter().all(|own| own.0.has_sound_size());
        if !IS_SITE_MODULE && !is_sound() {
            return Err(id.damaged());
        }
        let (mut rest, mut records) = (rest.into_iter(), Vec::with_capacity(details.len()));
        for mut info in details {
            info.url.take_if(|url| links::runs_code(url));
            let none = || (Attachments { original: Vec::new(), sections: Vec::new() }, [0; 8]);
            let (attachments, chunks_key) = rest.next().unwrap_or_else(none);
            records.push(Record { info, attachments, chunks_key });
        }
        Ok(Self { records, generation, encoded_bytes: bytes.len() })
    }

    /// Writes the records of the documents from number `first` on, as one page or several.
    pub fn write(
        records: impl IntoIterator<Item = Record>,
        mut first: u32,
        generation: u64,
        out: &mut NewBlobs,
    ) -> Vec<CatalogPage> {
        let (mut pages, mut open, mut bytes) = (Vec::new(), Vec::new(), 0);
        let mut records = records.into_iter().peekable();
        while let Some(record) = records.next() {
            bytes += encode(&record).len();
            open.push(record);
            if bytes >= PAGE_BYTES || records.peek().is_none() {
                let columns =
                    open.drain(..).map(|own| (own.info, (own.attachments, own.chunks_key)));
                let (details, rest) = columns.unzip();
                let mut page = StoredCatalog { details, rest, generation, is_spare: false };
                let [id, spare] = [false, true].map(|is_spare| {
                    page.is_spare = is_spare;
                    out.add(encode_deflated(&page))
                });
                let may_have_metadata = page.details.iter().any(|it| !it.all_metadata().is_empty());
                pages.push(CatalogPage { first, id, spare, may_have_metadata });
                (first, bytes) = (first + page.details.len() as u32, 0);
            }
        }
        pages
    }
}

impl Weighed for Catalog {
    fn bytes(&self) -> usize {
        self.encoded_bytes + self.records.capacity() * (size_of::<Record>() + ALLOCATION_BYTES)
    }
}
