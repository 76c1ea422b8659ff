//! Locks between tabs, which the browser frees when their holder ends.

use citelet::storage::Lock;
use js_sys::{Function, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "locks"], js_name = request)]
    fn request_lock(name: &str, holder: &JsValue) -> Result<Promise, JsValue>;
}

/// Calls its function when dropped.
pub struct Release(pub Function);

impl Drop for Release {
    fn drop(&mut self) {
        let _ = self.0.call0(&JsValue::UNDEFINED);
    }
}

pub async fn web_lock(name: &str) -> Result<Lock, JsValue> {
    let mut release = None;
    let released = Promise::new(&mut |resolve, _| release = Some(Release(resolve)));
    let granted = Promise::new(&mut |resolve, reject| {
        let released = released.clone();
        let hold =
            Closure::once_into_js(move || resolve.call0(&JsValue::UNDEFINED).map(|_| released));
        let _ = match request_lock(name, &hold) {
            Ok(request) => Reflect::get(&request, &"catch".into())
                .and_then(|catch| Function::from(catch).call1(&request, &reject)),
            Err(error) => reject.call1(&JsValue::UNDEFINED, &error),
        };
    });
    JsFuture::from(granted).await?;
    Ok(Box::new(release))
}
