//! The transport to an endpoint, over `fetch`.

use async_trait::async_trait;
use citelet::llm::{Fault, Request, Response, Transport};
use citelet_web_host::bytes_of;
use futures::{StreamExt, stream};
use js_sys::{Array, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, ReadableStreamDefaultReader, ReferrerPolicy, RequestCredentials, RequestInit,
    RequestRedirect, ResponseType,
};

#[wasm_bindgen]
extern "C" {
    /// `transport` in js/engine/job.ts: what differs between browsers and Node.
    pub type Fetch;
    #[wasm_bindgen(method, getter, js_name = origin)]
    fn page_origin(this: &Fetch) -> Option<String>;
    #[wasm_bindgen(method)]
    fn fetch(this: &Fetch, url: &str, init: &RequestInit) -> Promise;
    #[wasm_bindgen(method)]
    fn diagnose(this: &Fetch, url: &str, init: &RequestInit, error: JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = isOffline)]
    fn has_no_network(this: &Fetch) -> bool;
}

/// Aborts its request when dropped, which also makes the server stop generating.
struct Abort(AbortController);

impl Drop for Abort {
    fn drop(&mut self) {
        self.0.abort();
    }
}

fn options(request: &Request, abort: &Abort) -> RequestInit {
    let pair = |(name, value): &(&str, String)| Array::of2(&(*name).into(), &value.into());
    let init = RequestInit::new();
    init.set_headers(&request.headers.iter().map(pair).collect::<Array>());
    init.set_signal(Some(&abort.0.signal()));
    init.set_redirect(RequestRedirect::Manual);
    init.set_credentials(RequestCredentials::Omit);
    init.set_referrer_policy(ReferrerPolicy::NoReferrer);
    if let Some(body) = &request.body {
        init.set_method("POST");
        init.set_body(&body.into());
    }
    init
}

async fn next_bytes(reader: &ReadableStreamDefaultReader) -> Result<Option<Vec<u8>>, Fault> {
    let result = JsFuture::from(reader.read()).await.map_err(|_| Fault::Dropped)?;
    Ok(Reflect::get(&result, &"value".into()).ok().as_ref().and_then(bytes_of))
}

#[async_trait(?Send)]
impl Transport for Fetch {
    async fn send(&self, request: &Request) -> Result<Response, Fault> {
        let abort = Abort(AbortController::new().map_err(|_| Fault::Unreachable)?);
        let init = options(request, &abort);
        let response: web_sys::Response = match JsFuture::from(self.fetch(&request.url, &init))
            .await
        {
            Ok(response) => response.unchecked_into(),
            Err(error) => {
                let fault = JsFuture::from(self.diagnose(&request.url, &init, error)).await.ok();
                let fault = fault.and_then(|name| serde_wasm_bindgen::from_value(name).ok());
                return Err(fault.unwrap_or(Fault::Unreachable));
            }
        };
        if response.type_() == ResponseType::Opaqueredirect {
            return Err(Fault::Redirect);
        }
        let header = |name: &str| Some((name.to_owned(), response.headers().get(name).ok()??));
        let reader = response.body().map(|body| body.get_reader().unchecked_into());
        let body = stream::try_unfold((reader, abort), |state| async {
            let Some(reader) = &state.0 else { return Ok(None) };
            Ok(next_bytes(reader).await?.map(|bytes| (bytes, state)))
        });
        Ok(Response {
            status: response.status(),
            headers: Response::HEADERS.into_iter().filter_map(header).collect(),
            body: body.boxed_local(),
        })
    }

    fn origin(&self) -> Option<String> {
        self.page_origin()
    }

    fn is_offline(&self) -> bool {
        self.has_no_network()
    }
}
