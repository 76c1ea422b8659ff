use citelet_document::Error;
use wasm_bindgen::JsValue;

citelet_document::errors! {
    /// The JavaScript around this module broke its contract.
    pub enum CallError {
        InvalidJson { cause: serde_json::Error } => "internal": "{cause}",
        NotADocument => "internal": "This file is not one document.",
    }
}

pub fn thrown(error: impl Into<Error>) -> JsValue {
    let error = error.into();
    let thrown = js_sys::Error::new(&error.message);
    let _ = js_sys::Reflect::set(&thrown, &"code".into(), &error.code.as_ref().into());
    thrown.into()
}
