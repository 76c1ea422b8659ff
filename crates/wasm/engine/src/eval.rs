use crate::library::Searcher;
use citelet::eval::{Evaluation, Question};
use citelet_web_host::{Failure, from_js, to_js};
use js_sys::Function;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Searcher {
    /// Calls `on_progress` with the number of questions done.
    pub async fn evaluate(
        &self,
        questions: JsValue,
        options: JsValue,
        budget: usize,
        on_progress: Function,
    ) -> Result<JsValue, Failure> {
        let options = from_js(options, "invalid-option")?;
        let mut evaluation = Evaluation::default();
        for (question, done) in
            from_js::<Vec<Question>>(questions, "invalid-questions")?.into_iter().zip(1_u32..)
        {
            evaluation.ask(&self.0, question, &options, budget).await?;
            let _ = on_progress.call1(&JsValue::UNDEFINED, &done.into());
        }
        to_js(&evaluation.finish())
    }
}
