//! Sets a library's synonyms and pinned results.

use super::{Library, error::DocumentError};
use crate::{Result, storage::Curation};

/// Every query looks through them all, and every commit writes them.
const MAX_ENTRIES: usize = 5000;
const MAX_PHRASE_BYTES: usize = 200;

citelet_document::errors! {
    enum CurationError<'a> {
        TooMany { most: usize } => "too-large":
            "A library takes {most} synonyms and pinned results at most.",
        Alone => "invalid-input": "A group of synonyms needs two members or more.",
        NoPhrase { text: &'a str, most: usize } => "invalid-input":
            "A synonym or a pinned query needs a word, and has {most} bytes at most: \"{text}\".",
    }
}

fn validate(Curation { synonyms, pins }: &Curation) -> Result<()> {
    let phrases = || synonyms.iter().flatten().chain(pins.iter().map(|pin| &pin.query));
    let is_wrong =
        |text: &&String| text.len() > MAX_PHRASE_BYTES || !text.contains(char::is_alphanumeric);
    if phrases().count() > MAX_ENTRIES {
        Err(CurationError::TooMany { most: MAX_ENTRIES }.into())
    } else if synonyms.iter().any(|group| group.len() < 2) {
        Err(CurationError::Alone.into())
    } else if let Some(text) = phrases().find(is_wrong) {
        let text = &text[..text.floor_char_boundary(MAX_PHRASE_BYTES)];
        Err(CurationError::NoPhrase { text, most: MAX_PHRASE_BYTES }.into())
    } else {
        Ok(())
    }
}

impl Library {
    pub fn curation(&self) -> Curation {
        self.snapshot().manifest.curation.clone()
    }

    /// Replaces the synonyms and the pinned results. A new pin must name a document that is there.
    pub async fn curate(&self, curation: &Curation) -> Result<()> {
        validate(curation)?;
        let mut transaction = self.begin().await?;
        let before = &transaction.before;
        let mut new =
            curation.pins.iter().filter(|pin| !before.manifest.curation.pins.contains(pin));
        if let Some(pin) = new.find(|pin| before.find(&pin.source).is_none()) {
            return Err(DocumentError::NotFound { source: &pin.source }.into());
        } else if before.manifest.curation == *curation {
            return Ok(());
        }
        transaction.manifest.curation.clone_from(curation);
        transaction.commit().await
    }
}
