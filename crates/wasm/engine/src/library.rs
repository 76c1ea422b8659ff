//! One open library, and its background work.

use crate::{
    host::{Host, JsClock},
    js_store::JsStore,
    place::Place,
};
use citelet::{
    Document,
    host::Embedder,
    library::{self, NewDocument},
    storage::BlobId,
};
use citelet_web_host::{Failure, Reply, bytes_of, from_js, to_js};
use js_sys::{Array, Function, Uint8Array};
use serde::Deserialize;
use std::{collections::BTreeSet, rc::Rc};
use wasm_bindgen::prelude::*;

/// The content of `Addition` in js/engine/protocol.ts: what a reader has read, or plain text.
#[derive(Deserialize)]
struct Content {
    #[serde(with = "serde_wasm_bindgen::preserve", default)]
    original: JsValue,
    #[serde(with = "serde_wasm_bindgen::preserve", default)]
    document: JsValue,
    text: Option<String>,
}

fn new_document(addition: JsValue) -> citelet::Result<NewDocument> {
    let new: NewDocument = from_js(addition.clone(), "invalid-input")?;
    let content: Content = from_js(addition, "invalid-input")?;
    let Some(bytes) = bytes_of(&content.document) else {
        // With neither, it is a file that the library has, and that only brings metadata.
        let Some(text) = content.text else { return Ok(new) };
        let title = new.title.clone().unwrap_or_default();
        return Ok(new.with_text(&title, &text));
    };
    let document = Document::from_bytes(&bytes)?;
    let original = bytes_of(&content.original).unwrap_or_default();
    Ok(match new.markup {
        Some(markup) => new.with_markup(markup, original, document),
        None => NewDocument { document, original, ..new },
    })
}

fn files_to_js(manifest: &[u8], blobs: &[(BlobId, Vec<u8>)]) -> JsValue {
    let pair = |(id, bytes): &(BlobId, Vec<u8>)| {
        Array::of2(&id.to_string().into(), &Uint8Array::from(&bytes[..]))
    };
    Array::of2(&Uint8Array::from(manifest), &blobs.iter().map(pair).collect::<Array>()).into()
}

#[wasm_bindgen]
pub struct Library(pub(crate) Rc<library::Library>);

#[wasm_bindgen]
impl Library {
    pub async fn open(name: String, place: Place, on_commit: Function) -> Result<Library, Failure> {
        let clock = Rc::new(JsClock);
        let on_commit = Box::new(move || drop(on_commit.call0(&JsValue::UNDEFINED)));
        Ok(Self(Rc::new(match place.store {
            Some(store) => library::Library::open(&name, store, clock, on_commit).await?,
            None => library::Library::open_read_only(&name, place.source, clock).await?,
        })))
    }

    pub async fn refresh(&self) -> Result<(), Failure> {
        Ok(self.0.refresh().await.map(drop)?)
    }

    #[wasm_bindgen(unchecked_return_type = "T.EngineStatus")]
    pub async fn status(&self) -> Reply {
        to_js(&self.0.status().await?)
    }

    #[wasm_bindgen(unchecked_return_type = "T.Backlog")]
    pub fn backlog(&self) -> Reply {
        to_js(&self.0.backlog())
    }

    #[wasm_bindgen(js_name = setMemoryBudget)]
    pub fn set_memory_budget(&self, bytes: usize) {
        self.0.set_memory_budget(bytes);
    }

    #[wasm_bindgen(js_name = takeShare)]
    pub fn take_share(&self, sources: Vec<String>) {
        self.0.take_share(&sources);
    }

    pub async fn compact(&self) -> Result<(), Failure> {
        Ok(self.0.compact().await?)
    }

    #[wasm_bindgen(unchecked_return_type = "T.AddOutcome[]")]
    pub async fn add(&self, additions: Array) -> Reply {
        let documents = additions.iter().map(new_document).collect::<citelet::Result<_>>()?;
        to_js(&self.0.add(documents).await?)
    }

    #[wasm_bindgen(js_name = hashOf)]
    pub async fn hash_of(&self, source: String) -> Result<Option<String>, Failure> {
        Ok(self.0.hash_of(&source).await?)
    }

    #[wasm_bindgen(js_name = isOutdated)]
    pub async fn is_outdated(&self, source: String) -> Result<bool, Failure> {
        Ok(self.0.is_outdated(&source).await?)
    }

    #[wasm_bindgen(js_name = chunkingOf, unchecked_return_type = "T.Chunking")]
    pub async fn chunking_of(&self, source: String) -> Reply {
        to_js(&self.0.chunking_of(&source).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "string[]")]
    pub async fn remove(&self, sources: JsValue) -> Reply {
        to_js(&self.0.remove(&from_js::<Vec<String>>(sources, "invalid-input")?).await?)
    }

    pub async fn tag(&self, source: String, tags: JsValue) -> Result<(), Failure> {
        Ok(self.0.tag(&source, from_js(tags, "invalid-input")?).await?)
    }

    #[wasm_bindgen(js_name = changeTags)]
    pub async fn change_tags(
        &self,
        sources: Vec<String>,
        added: Vec<String>,
        removed: Vec<String>,
    ) -> Result<(), Failure> {
        Ok(self.0.change_tags(&sources, &added, &removed).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "T.DocumentPage")]
    pub async fn page(&self, request: JsValue) -> Reply {
        to_js(&self.0.page(&from_js(request, "invalid-option")?).await?)
    }

    pub async fn paths(&self, request: JsValue) -> Result<Vec<String>, Failure> {
        Ok(self.0.paths(&from_js(request, "invalid-option")?).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "T.Counts")]
    pub async fn counts(&self, filter: JsValue) -> Reply {
        to_js(&self.0.counts(&from_js(filter, "invalid-filter")?).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "T.DocumentInfo[]")]
    pub async fn list(&self, filter: JsValue) -> Reply {
        to_js(&self.0.list(&from_js(filter, "invalid-filter")?).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "T.DocumentText")]
    pub async fn text(&self, source: String, start: u32, end: u32) -> Reply {
        to_js(&self.0.text(&source, start..end).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "T.Location | undefined")]
    pub async fn locate(&self, source: String, text: String, near: u32) -> Reply {
        to_js(&self.0.locate(&source, &text, near).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "T.Outline")]
    pub async fn outline(&self, source: String) -> Reply {
        to_js(&self.0.outline(&source).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "T.Occurrences")]
    pub async fn find(&self, source: String, text: String) -> Reply {
        to_js(&self.0.find(&source, &text).await?)
    }

    pub async fn original(&self, source: String) -> Result<Array, Failure> {
        Ok(self.0.original(&source).await?.iter().map(|part| Uint8Array::from(&part[..])).collect())
    }

    pub async fn export(&self, to: JsStore) -> Result<(), Failure> {
        Ok(self.0.export(&to).await?)
    }

    #[wasm_bindgen(js_name = useModel)]
    pub async fn use_model(&self, model: JsValue) -> Result<(), Failure> {
        Ok(self.0.use_model(from_js(model, "invalid-option")?).await?)
    }

    #[wasm_bindgen(js_name = useSparseModel)]
    pub async fn use_sparse_model(&self, id: Option<String>) -> Result<(), Failure> {
        Ok(self.0.use_sparse_model(id.as_deref()).await?)
    }

    #[wasm_bindgen(js_name = sparseModel)]
    pub fn sparse_model(&self) -> Option<String> {
        self.0.sparse_model()
    }

    #[wasm_bindgen(
        js_name = wordVectors,
        unchecked_return_type = "[manifest: Uint8Array, blobs: [id: string, bytes: Uint8Array][]] | undefined"
    )]
    pub async fn word_vectors(&self, general: Vec<String>, host: Host) -> Reply {
        let Some(files) = self.0.word_vectors(&general, &host).await? else {
            return Ok(JsValue::UNDEFINED);
        };
        Ok(files_to_js(&files.manifest, &files.blobs))
    }

    #[wasm_bindgen(
        js_name = forSearchBox,
        unchecked_return_type = "[manifest: Uint8Array, blobs: [id: string, bytes: Uint8Array][]]"
    )]
    pub fn for_search_box(&self, manifest: &[u8]) -> Reply {
        let (manifest, blobs) = self.0.for_search_box(manifest)?;
        Ok(files_to_js(&manifest, &blobs.into_vec()))
    }

    pub fn upkeep(&self, host: Host, embeds: bool) -> Upkeep {
        let embedder = embeds.then(|| Rc::new(host.clone()) as Rc<dyn Embedder>);
        Upkeep(library::Upkeep::new(self.0.clone(), embedder, Rc::new(host)))
    }

    pub async fn warm(&self) -> Result<(), Failure> {
        Ok(self.0.warm().await?)
    }

    pub async fn publish(&self, to: JsStore, extras: JsValue) -> Result<(), Failure> {
        Ok(self.0.publish(Rc::new(to), from_js(extras, "invalid-option")?).await?)
    }

    #[wasm_bindgen(js_name = blobIds)]
    pub fn blob_ids(&self) -> Vec<String> {
        let mut ids = BTreeSet::new();
        ids.extend(self.0.snapshot().blob_ids());
        ids.iter().map(ToString::to_string).collect()
    }

    #[wasm_bindgen(unchecked_return_type = "T.AddOutcome[]")]
    pub async fn rebuild(&self, additions: Array) -> Reply {
        let documents = additions.iter().map(new_document).collect::<citelet::Result<_>>()?;
        to_js(&self.0.rebuild(documents).await?)
    }

    #[wasm_bindgen(js_name = timelessManifest)]
    pub fn timeless_manifest(&self) -> Vec<u8> {
        self.0.timeless_manifest()
    }
}

/// Grows the module's memory in one step. Each of the allocator's own small steps may set off the
/// host's garbage collector.
#[wasm_bindgen(js_name = reserveMemory)]
pub fn reserve_memory(bytes: usize) {
    let mut block = Vec::<u8>::new();
    let _ = block.try_reserve_exact(bytes);
    std::hint::black_box(block);
}

#[wasm_bindgen]
pub struct Upkeep(library::Upkeep);

#[wasm_bindgen]
impl Upkeep {
    #[wasm_bindgen(js_name = setPaused)]
    pub fn set_paused(&self, is_paused: bool) {
        self.0.set_paused(is_paused);
    }

    pub async fn run(&self) -> Result<(), Failure> {
        Ok(self.0.run().await?)
    }
}
