use async_trait::async_trait;
use futures::stream::LocalBoxStream;
use serde::Deserialize;

/// Sends HTTP requests. Dropping a future or a body must abort its request.
#[async_trait(?Send)]
pub trait Transport {
    /// Must not follow redirects, which would carry the key elsewhere.
    async fn send(&self, request: &Request) -> Result<Response, Fault>;

    /// In a browser, the page's origin, which a server must be told to allow.
    fn origin(&self) -> Option<String>;

    /// Whether the device is known to have no network.
    fn is_offline(&self) -> bool {
        false
    }
}

/// A POST if it has a body, else a GET. Not `Debug`, since its headers hold the key.
#[derive(Clone)]
pub struct Request {
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: Option<String>,
}

pub struct Response {
    pub status: u16,
    /// Those of [`Self::HEADERS`] that can be read.
    pub headers: Vec<(String, String)>,
    pub body: LocalBoxStream<'static, Result<Vec<u8>, Fault>>,
}

impl Response {
    pub const HEADERS: [&str; 2] = ["retry-after", "retry-after-ms"];
}

/// Why a request got no reply, as far as the host can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub enum Fault {
    Unreachable,
    /// The server is there, but the browser may not read its reply.
    Cors,
    /// An https page may not call this http address.
    MixedContent,
    /// The page's content security policy forbids the address.
    Policy,
    /// The user has denied the page access to the local network.
    LocalNetwork,
    Certificate,
    Redirect,
    /// The connection was made and then lost.
    Dropped,
}
