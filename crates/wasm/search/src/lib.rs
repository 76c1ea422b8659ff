//! Searches a published library, with no model, no writer and no worker.

mod site;

use citelet::{
    index::{Record, Snapshot},
    retrieve::{self, keyword::Request},
    storage::retry_on_missing_blob,
    text,
};
use citelet_web_host::{Failure, HostError, HttpSource, to_js};
use site::{Inflater, Site};
use std::{cell::RefCell, rc::Rc};
use wasm_bindgen::prelude::*;

/// Less code than the default allocator.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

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
    #[cfg(feature = "meaning")]
    #[wasm_bindgen(method, getter, js_name = byMeaning)]
    fn by_meaning(this: &Ranking) -> bool;
    #[cfg(feature = "meaning")]
    #[wasm_bindgen(method, getter)]
    fn places(this: &Ranking) -> Vec<u32>;
}

#[wasm_bindgen]
pub struct Index {
    snapshot: RefCell<Rc<Snapshot>>,
    stemmers: text::Stemmers,
}

#[wasm_bindgen]
impl Index {
    /// `base` is the URL of the library's folder, ending in a slash.
    pub async fn open(base: String, host: Stemmers, inflater: Inflater) -> Result<Index, Failure> {
        let _ = text::HOST_NFKD.set(|c| js_sys::JsString::from(c).normalize("NFKD").into());
        let snapshot =
            Snapshot::open(Rc::new(Site(HttpSource::new(base.clone()), inflater))).await?;
        if snapshot.stored.is_none() {
            return Err(HostError::NoLibrary { url: &base }.into());
        }
        let stemmers =
            text::Stemmers(Some(Rc::new(move |word, language| host.stem(word, language.into()))));
        // Lets the host learn before the first query that it must load the stemmers.
        for segment in &snapshot.segments {
            segment
                .live
                .languages
                .iter()
                .for_each(|language| drop(stemmers.stem("word", language)));
        }
        Ok(Self { snapshot: RefCell::new(snapshot), stemmers })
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
        #[cfg(feature = "meaning")]
        let extras =
            retrieve::site::Extras { by_meaning: ranking.by_meaning(), places: &ranking.places() };
        let search = async |snapshot: &Rc<Snapshot>| {
            let stemmers = self.stemmers.clone();
            #[cfg(feature = "meaning")]
            return retrieve::site::search(stemmers, snapshot, &request, &extras).await;
            #[cfg(not(feature = "meaning"))]
            retrieve::keyword::search_with(stemmers, snapshot, &request).await
        };
        // The site may have been published again since the page was loaded.
        let reload = async || {
            let latest = self.snapshot().latest().await?;
            self.snapshot.replace(latest.clone());
            Ok(latest)
        };
        to_js(&retry_on_missing_blob(self.snapshot(), search, reload).await?)
    }

    fn snapshot(&self) -> Rc<Snapshot> {
        self.snapshot.borrow().clone()
    }

    /// The metadata of a document, as pairs. `Snapshot::find` would bring in the code of a sort.
    pub async fn metadata(&self, source: String) -> Result<JsValue, Failure> {
        let mut found = Ok(JsValue::NULL);
        for segment in &self.snapshot().segments {
            let mut visit = |number, Record { info, .. }: &Record| {
                if info.source == source && !segment.is_deleted(number) {
                    found = to_js(&info.metadata);
                }
            };
            segment.each_record(&mut visit).await?;
        }
        found
    }
}
