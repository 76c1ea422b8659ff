use citelet_document::Error;
use wasm_bindgen::JsValue;

pub fn thrown(error: Error) -> JsValue {
    let thrown = js_sys::Error::new(&error.message);
    let _ = js_sys::Reflect::set(&thrown, &"code".into(), &error.code.as_ref().into());
    thrown.into()
}
