//! One open library, and searches over several.

use crate::{
    host::{Host, JsClock},
    js_store::JsStore,
    place::Place,
};
use citelet::{
    Document,
    host::{Embedder, Reranker},
    library::{self, NewDocument},
    retrieve::{self, Corpus, Retrieval},
    trace::Trace,
};
use citelet_web_host::{Failure, bytes_of, from_js, to_js};
use js_sys::{Array, Function, Uint8Array};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

type Reply = Result<JsValue, Failure>;

/// The content of `Addition` in js/engine/protocol.ts: a parsed file, or a record's text.
#[derive(Deserialize)]
struct Content {
    #[serde(with = "serde_wasm_bindgen::preserve", default)]
    original: JsValue,
    #[serde(with = "serde_wasm_bindgen::preserve", default)]
    document: JsValue,
    title: Option<String>,
    text: Option<String>,
}

pub(crate) fn new_document(addition: JsValue) -> citelet::Result<NewDocument> {
    let new: NewDocument = from_js(addition.clone(), "invalid-input")?;
    let content: Content = from_js(addition, "invalid-input")?;
    Ok(match bytes_of(&content.document) {
        Some(bytes) => NewDocument {
            document: Document::from_bytes(&bytes)?,
            original: bytes_of(&content.original).unwrap_or_default(),
            ..new
        },
        None => {
            new.with_text(&content.title.unwrap_or_default(), &content.text.unwrap_or_default())
        }
    })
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

    pub async fn status(&self) -> Reply {
        to_js(&self.0.status().await?)
    }

    pub async fn add(&self, additions: Array) -> Reply {
        let documents = additions.iter().map(new_document).collect::<citelet::Result<_>>()?;
        to_js(&self.0.add(documents).await?)
    }

    #[wasm_bindgen(js_name = hashOf)]
    pub async fn hash_of(&self, source: String) -> Result<Option<String>, Failure> {
        Ok(self.0.hash_of(&source).await?)
    }

    pub async fn remove(&self, sources: JsValue) -> Reply {
        to_js(&self.0.remove(&from_js::<Vec<String>>(sources, "invalid-input")?).await?)
    }

    pub async fn tag(&self, source: String, tags: JsValue) -> Result<(), Failure> {
        Ok(self.0.tag(&source, from_js(tags, "invalid-input")?).await?)
    }

    pub async fn list(&self, filter: JsValue) -> Reply {
        to_js(&self.0.list(&from_js(filter, "invalid-filter")?).await?)
    }

    pub async fn text(&self, source: String, start: u32, end: u32) -> Reply {
        to_js(&self.0.text(&source, start..end).await?)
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

    #[wasm_bindgen(js_name = embedPending)]
    pub async fn embed_pending(&self, host: Host, should_stop: Function) -> Result<(), Failure> {
        let should_stop =
            || should_stop.call0(&JsValue::UNDEFINED).is_ok_and(|answer| answer.is_truthy());
        Ok(self.0.embed_pending(&host, &should_stop).await?)
    }

    #[wasm_bindgen(js_name = buildGraph)]
    pub async fn build_graph(&self, host: Host) -> Result<bool, Failure> {
        Ok(self.0.build_graph(&host).await?)
    }

    pub async fn warm(&self) -> Result<(), Failure> {
        Ok(self.0.warm().await?)
    }

    pub async fn tidy(&self) -> Result<(), Failure> {
        Ok(self.0.tidy().await?)
    }
}

/// The libraries and models of one query.
#[wasm_bindgen]
pub struct Searcher(pub(crate) retrieve::Searcher);

#[derive(Serialize)]
struct Found {
    #[serde(flatten)]
    retrieval: Retrieval,
    trace: Trace,
}

#[wasm_bindgen]
impl Searcher {
    /// Without `models`, only keywords are searched.
    #[wasm_bindgen(constructor)]
    pub fn new(models: Option<Host>, on_first_hits: Option<Function>) -> Searcher {
        let models = models.map(Rc::new);
        let show = |callback: Function| -> retrieve::OnHits {
            Box::new(move |hits| {
                drop(callback.call1(&JsValue::UNDEFINED, &to_js(hits).unwrap_or_default()))
            })
        };
        Self(retrieve::Searcher {
            libraries: Vec::new(),
            embedder: models.clone().map(|models| models as Rc<dyn Embedder>),
            reranker: models.map(|models| models as Rc<dyn Reranker>),
            clock: Rc::new(JsClock),
            on_first_hits: on_first_hits.map(show),
        })
    }

    pub fn include(&mut self, library: &Library) {
        self.0.libraries.push(library.0.clone());
    }

    pub async fn search(&self, query: String, options: JsValue) -> Reply {
        let mut trace = Trace::default();
        let retrieval =
            self.0.search(&query, &from_js(options, "invalid-option")?, &mut trace).await?;
        to_js(&Found { retrieval, trace })
    }
}
