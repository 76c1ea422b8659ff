//! A new reading of a document that the library has: what it keeps, and when it is refused.

use super::{NewDocument, error::DocumentError};
use crate::{
    Block, Error, Result, Warning,
    index::{Corrected, MoreDetails, RECORD_FORMAT, Record, StoredDocument},
    sort::Order,
    storage::Blobs,
};
use rustc_hash::FxHashMap;

/// Warnings that stand in place of text which another reading may have got.
const UNREAD: [&str; 3] = ["needs-password", "no-text-found", "damaged-page"];
const UNREAD_PICTURES: &str = "unread-pictures";

impl NewDocument {
    /// Whether this is the stored document, read again.
    pub(super) fn rereads(&self, earlier: &StoredDocument) -> bool {
        match &self.replaces {
            Some(hash) => *hash == earlier.hash,
            None => self.reread && self.hash == earlier.hash,
        }
    }

    /// Takes over all that did not come from the reader.
    pub(super) fn keep_details(&mut self, earlier: &StoredDocument) {
        let more = MoreDetails::of(earlier);
        // A repair clears the hash of a document that it could not make whole.
        if !earlier.hash.is_empty() {
            self.hash = earlier.hash.clone();
        }
        if more.has_given_title {
            self.title = Some(earlier.title.clone());
        }
        // Whether the file stated the date or the caller gave it is not stored.
        self.document.date = earlier.date.clone().or(self.document.date.take());
        self.url = earlier.url.clone();
        self.tags = Some(earlier.tags.clone());
        self.typed_metadata = self.given_metadata().or_else(|| Some(earlier.all_metadata()));
        self.embed_large_tables |= !earlier.keyword_only;
        self.added_by = more.added_by.or(self.added_by.take());
    }

    /// Why this reading must not replace the earlier one, which had OCR or a password to help it.
    ///
    /// A better reader drops text too, so less text alone proves nothing. And the first release did
    /// not note OCR. The sign is a new warning of something unread, where there used to be more text.
    pub(super) async fn loss(&self, blobs: &Blobs, earlier: &Record) -> Result<Option<Error>> {
        let Record { info, attachments, .. } = earlier;
        let suspects = new_warnings(&self.document.warnings, &info.warnings);
        if MoreDetails::of(info).ocr && !self.ocr {
            let text_bytes: usize = self.document.blocks.iter().map(|block| block.text.len()).sum();
            let skips_pictures = suspects.iter().any(|warning| warning.code == UNREAD_PICTURES);
            if skips_pictures || text_bytes < info.text_bytes as usize {
                return Ok(Some(DocumentError::NeedsOcr.into()));
            }
        }
        if suspects.is_empty() {
            return Ok(None);
        }
        let mut parts = Parts::default();
        for section in &attachments.sections {
            for (_, block) in section.read(blobs).await? {
                parts.of(&block).before += block.text.len();
            }
        }
        for block in &self.document.blocks {
            parts.of(block).after += block.text.len();
        }
        let lost = parts.explained_by(&suspects, self.ocr);
        Ok(lost.map(|warning| match MoreDetails::ocr_can_mend(warning) && !self.ocr {
            true => DocumentError::NeedsOcr.into(),
            false => Error::new(warning.code.clone(), &warning.message),
        }))
    }
}

/// A file's new version keeps a corrected title, author and metadata, and has a date of its own. A
/// record's new version comes with all its details.
pub(super) fn keep_corrections(
    earlier: &StoredDocument,
    new: &mut StoredDocument,
    is_same_version: bool,
    has_own_metadata: bool,
) {
    let (old, mut more) = (MoreDetails::of(earlier), MoreDetails::of(new));
    if !is_same_version && (new.format == RECORD_FORMAT || more.has_given_title) {
        return;
    }
    more.corrected = Corrected { date: old.corrected.date && is_same_version, ..old.corrected };
    if more.corrected.title {
        (new.title, more.has_given_title) = (earlier.title.clone(), true);
    }
    if more.corrected.author {
        more.author = old.author;
    }
    if more.corrected.date {
        new.date.clone_from(&earlier.date);
    }
    new.more_details = more.to_stored();
    if more.corrected.metadata && !has_own_metadata {
        new.set_metadata(earlier.all_metadata());
    }
}

/// Those about unread text that the earlier reading lacked. Their wording may have changed.
fn new_warnings<'a>(now: &'a [Warning], earlier: &'a [Warning]) -> Vec<&'a Warning> {
    let key = |warning: &'a Warning| (&*warning.code, warning.page);
    let mut known = FxHashMap::<_, i32>::default();
    earlier.iter().for_each(|warning| *known.entry(key(warning)).or_default() += 1);
    now.iter()
        .filter(|warning| MoreDetails::ocr_can_mend(warning) || UNREAD.contains(&&*warning.code))
        .filter(|warning| {
            let left = known.entry(key(warning)).or_default();
            *left -= 1;
            *left < 0
        })
        .collect()
}

#[derive(Default)]
struct Bytes {
    before: usize,
    after: usize,
}

/// How much text each attachment and page has.
#[derive(Default)]
struct Parts(FxHashMap<(Option<String>, Option<u32>), Bytes>);

impl Parts {
    fn of(&mut self, block: &Block) -> &mut Bytes {
        self.0.entry((block.place.chapter.clone(), block.place.page)).or_default()
    }

    /// The first of the warnings that stands for text which is gone.
    fn explained_by<'a>(mut self, warnings: &[&'a Warning], ocr: bool) -> Option<&'a Warning> {
        self.0.retain(|place, bytes| *place != (None, None) && bytes.after < bytes.before);
        let is_any_halved = self.0.values().any(|bytes| bytes.after * 2 < bytes.before);
        let mut pages: Vec<u32> = self.0.keys().filter_map(|(_, page)| *page).collect();
        pages.order();
        warnings.iter().copied().find(|warning| match (&*warning.code, warning.page) {
            // Garbage takes as much room as the text that it hides.
            ("unreadable-text", _) if !ocr => true,
            // The first reader warned of no picture, and read one only if it took it for a scan.
            (UNREAD_PICTURES, _) => is_any_halved,
            (_, Some(page)) => pages.binary_search(&page).is_ok(),
            (_, None) => !self.0.is_empty(),
        })
    }
}
