use citelet_document::Error;
use wasm_bindgen::JsValue;

citelet_document::errors! {
    pub enum ShellError {
        UnknownSetting { cause: serde_json::Error } => "model-invalid": "{cause}",
        /// From tract's module, or from the tokenizer's.
        Foreign { message: String } => "model-invalid": "{message}",
    }
}

pub fn thrown(error: Error) -> JsValue {
    let value = js_sys::Error::new(&error.message);
    let _ = js_sys::Reflect::set(&value, &"code".into(), &error.code.as_ref().into());
    value.into()
}
