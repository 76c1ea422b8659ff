//! Values and errors across the boundary. An error is a plain `{ code, message }` both ways.

use citelet::{Error, Result};
use js_sys::{Array, Object, Promise, Reflect, Uint8Array};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

pub type Reply = Result<JsValue, Failure>;

/// The error type of exported functions.
pub struct Failure(Error);

impl<Cause: Into<Error>> From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self(cause.into())
    }
}

impl From<Failure> for JsValue {
    fn from(Failure(error): Failure) -> Self {
        let object = Object::new();
        let _ = Reflect::set(&object, &"code".into(), &error.code.as_ref().into());
        let _ = Reflect::set(&object, &"message".into(), &error.message.into());
        object.into()
    }
}

fn text_field(value: &JsValue, name: &str) -> Option<String> {
    Reflect::get(value, &name.into()).ok()?.as_string()
}

/// Keeps the code of an error that has one of ours; any other gets `fallback`.
pub fn error_from(value: &JsValue, fallback: &'static str) -> Error {
    let message = text_field(value, "message").or_else(|| value.as_string()).unwrap_or_default();
    match text_field(value, "code")
        .filter(|code| code.starts_with(|c: char| c.is_ascii_lowercase()))
    {
        Some(code) => Error::new(code, message),
        None => Error::new(fallback, message),
    }
}

/// The outcome of a call that may throw or reject.
pub async fn settle(call: Result<Promise, JsValue>, fallback: &'static str) -> Result<JsValue> {
    async { JsFuture::from(call?).await }.await.map_err(|error| error_from(&error, fallback))
}

/// `None` for `undefined`.
pub fn bytes_of(value: &JsValue) -> Option<Vec<u8>> {
    // A new array of an array would be a copy.
    let copied = || Uint8Array::new(value).to_vec();
    (!value.is_undefined()).then(|| value.dyn_ref().map_or_else(copied, Uint8Array::to_vec))
}

pub fn to_js<T: Serialize + ?Sized>(value: &T) -> Result<JsValue, Failure> {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true);
    value.serialize(&serializer).map_err(|error| error_from(&error.into(), "internal").into())
}

/// For what the caller passed in; a value of the wrong shape fails with `code`.
pub fn from_js<T: DeserializeOwned>(value: JsValue, code: &'static str) -> Result<T> {
    serde_wasm_bindgen::from_value(without_undefined(value))
        .map_err(|error| error_from(&error.into(), code))
}

/// To serde, a field that is set to `undefined` is not a missing one, and would get no default.
fn without_undefined(value: JsValue) -> JsValue {
    if !value.is_object() || Array::is_array(&value) {
        return value;
    }
    let is_set = &mut |entry: JsValue, _, _| !entry.unchecked_into::<Array>().get(1).is_undefined();
    Object::from_entries(&Object::entries(value.unchecked_ref()).filter(is_set))
        .map_or(value, JsValue::from)
}
