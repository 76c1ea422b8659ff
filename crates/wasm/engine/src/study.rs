//! A library's notes, and what it says of its documents as wholes.

use crate::{library::Library, searcher::Searcher};
use citelet::host::Thresholds;
use citelet_web_host::{Failure, Reply, from_js, to_js};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Library {
    pub async fn update(
        &self,
        sources: Vec<String>,
        change: JsValue,
    ) -> Result<Vec<String>, Failure> {
        Ok(self.0.update(&sources, &from_js(change, "invalid-input")?).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "T.Note[]")]
    pub async fn notes(&self, query: String) -> Reply {
        to_js(&self.0.notes(&query).await?)
    }

    #[wasm_bindgen(js_name = noteCount)]
    pub fn note_count(&self) -> u32 {
        self.0.note_count()
    }

    #[wasm_bindgen(js_name = addNote)]
    pub async fn add_note(&self, note: JsValue) -> Result<String, Failure> {
        Ok(self.0.add_note(from_js(note, "invalid-input")?).await?)
    }

    #[wasm_bindgen(js_name = updateNote)]
    pub async fn update_note(&self, id: String, change: JsValue) -> Result<(), Failure> {
        Ok(self.0.update_note(&id, from_js(change, "invalid-input")?).await?)
    }

    #[wasm_bindgen(js_name = removeNotes)]
    pub async fn remove_notes(&self, ids: Vec<String>) -> Result<(), Failure> {
        Ok(self.0.remove_notes(&ids).await?)
    }

    pub fn instructions(&self) -> String {
        self.0.instructions()
    }

    #[wasm_bindgen(js_name = setInstructions)]
    pub async fn set_instructions(&self, instructions: String) -> Result<(), Failure> {
        Ok(self.0.set_instructions(&instructions).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "T.CoreCuration")]
    pub fn curation(&self) -> Reply {
        to_js(&self.0.curation())
    }

    pub async fn curate(&self, curation: JsValue) -> Result<(), Failure> {
        Ok(self.0.curate(&from_js(curation, "invalid-input")?).await?)
    }

    #[wasm_bindgen(js_name = similarPassages, unchecked_return_type = "T.Hit[]")]
    pub async fn similar_passages(&self, source: String, id: String, options: JsValue) -> Reply {
        to_js(&self.0.similar_passages(&source, &id, &from_js(options, "invalid-option")?).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "T.Summary")]
    pub async fn summary(&self, source: String) -> Reply {
        to_js(&self.0.summary(&source).await?)
    }

    #[wasm_bindgen(js_name = suggestQuestions)]
    pub async fn suggest_questions(&self, filter: JsValue) -> Result<Vec<String>, Failure> {
        Ok(self.0.suggest_questions(&from_js(filter, "invalid-filter")?).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "T.Comparison")]
    pub async fn compare(&self, before: String, after: String) -> Reply {
        to_js(&self.0.compare(&before, &after).await?)
    }
}

/// For the first library. Only a searcher knows the scale of its model.
#[wasm_bindgen]
impl Searcher {
    fn scale(&self) -> Thresholds {
        let model = self.0.libraries[0].snapshot().manifest.model.clone();
        let both = self.0.embedder.as_ref().zip(model);
        both.map_or(Thresholds::COSINE, |(embedder, model)| embedder.thresholds(&model))
    }

    #[wasm_bindgen(unchecked_return_type = "T.SimilarDocument[]")]
    pub async fn similar(&self, source: String) -> Reply {
        to_js(&self.0.libraries[0].similar(&source, self.scale()).await?)
    }

    #[wasm_bindgen(unchecked_return_type = "T.Overview")]
    pub async fn overview(&self, filter: JsValue) -> Reply {
        let filter = from_js(filter, "invalid-filter")?;
        to_js(&self.0.libraries[0].overview(&filter, self.scale()).await?)
    }
}
