//! Keyword search of a published library, with no model, no writer and no worker.

use citelet::{
    Error,
    index::Snapshot,
    retrieve::keyword::{self, Request},
    storage::BLOB_MISSING,
    text,
};
use citelet_web_host::{Failure, HttpSource, to_js};
use std::{cell::RefCell, rc::Rc};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Implemented in js/widget/keyword.ts.
    pub type Stemmers;
    #[wasm_bindgen(method)]
    fn stem(this: &Stemmers, folded: &str, language: u8) -> String;

    /// `RANKING` in js/widget/site.ts.
    pub type Ranking;
    #[wasm_bindgen(method, getter, js_name = perDocument)]
    fn per_document(this: &Ranking) -> usize;
    #[wasm_bindgen(method, getter, js_name = titleWeight)]
    fn title_weight(this: &Ranking) -> f32;
}

thread_local! {
    static STEMMERS: RefCell<Option<Stemmers>> = const { RefCell::new(None) };
}

#[wasm_bindgen(js_name = lendStemmers)]
pub fn lend_stemmers(stemmers: Stemmers) {
    STEMMERS.set(Some(stemmers));
    text::lend_stemmers(|folded, language| {
        STEMMERS
            .with_borrow(|lent| lent.as_ref().map(|lent| lent.stem(folded, language.into())))
            .unwrap_or_default()
    });
}

#[wasm_bindgen]
pub struct Index(RefCell<Rc<Snapshot>>);

#[wasm_bindgen]
impl Index {
    /// `base` is the URL of the library's folder, ending in a slash.
    pub async fn open(base: String) -> Result<Index, Failure> {
        let snapshot = Snapshot::open(Rc::new(HttpSource { base: base.clone() })).await?;
        if snapshot.stored.is_none() {
            let message = format!("There is no library at {base}.");
            return Err(Error::new("library-not-found", message).into());
        }
        // Lets the host learn before the first query that it must load the stemmers.
        for segment in &snapshot.segments {
            segment.live.languages.iter().for_each(|language| drop(text::stem("word", language)));
        }
        Ok(Self(RefCell::new(snapshot)))
    }

    /// Each of `tag_groups` is a list of tags with line breaks between them. Arguments are plain
    /// because a deserializer would cost more than the rest of this crate.
    pub async fn search(
        &self,
        query: String,
        limit: usize,
        ranking: Ranking,
        prefix: bool,
        language: Option<String>,
        tag_groups: Vec<String>,
    ) -> Result<JsValue, Failure> {
        let tag_groups: Vec<Vec<String>> =
            tag_groups.iter().map(|group| group.split('\n').map(String::from).collect()).collect();
        let request = Request {
            query: &query,
            limit,
            per_document: ranking.per_document(),
            title_weight: ranking.title_weight(),
            prefix,
            languages: language.as_ref().map(std::slice::from_ref),
            tag_groups: &tag_groups,
        };
        loop {
            let snapshot = self.0.borrow().clone();
            let error = match keyword::search(&snapshot, &request).await {
                Err(error) if error.code == BLOB_MISSING => error,
                result => return to_js(&result?),
            };
            // The site may have been published again since the page was loaded.
            let latest = snapshot.latest().await?;
            if Rc::ptr_eq(&latest, &snapshot) {
                return Err(error.into());
            }
            self.0.replace(latest);
        }
    }

    /// The metadata of a document, as pairs.
    pub async fn metadata(&self, source: String) -> Result<JsValue, Failure> {
        let snapshot = self.0.borrow().clone();
        let Some((segment, document)) = snapshot.find(&source) else { return Ok(JsValue::NULL) };
        let record = &snapshot.segments[segment].catalog().await?[document as usize];
        to_js(&record.info.metadata.iter().collect::<Vec<_>>())
    }
}
