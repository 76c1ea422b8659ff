//! How the browser, Node or the caller's JavaScript can fail.

citelet::errors! {
    pub enum HostError<'a> {
        NoLibrary { url: &'a str } => "library-not-found": "There is no library at {url}.",
        Unreachable { url: &'a str, cause: &'a str } => "library-unreachable":
            "Could not load {url}: {cause}",
        ReadOnly => "read-only": "That library is read-only.",
        NoIndexedDb => "storage-unavailable": "This browser does not allow IndexedDB here.",
        QuotaExceeded => "storage-full":
            "The browser has no more room for this library. Free some space and try again; what \
             was saved before is intact.",
        DatabaseClosed => "closed": "The library was deleted or closed elsewhere.",
        DatabaseFailed { cause: &'a str } => "storage-failed": "The browser's storage failed: {cause}",
        /// serde's own message is not passed on: it quotes values, and one may be the key.
        BadEndpoint => "invalid-endpoint":
            "An endpoint is an object. Its provider, url, model and apiKey are strings, and its \
             other settings are numbers.",
    }
}
