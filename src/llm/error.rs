//! How an endpoint can fail. `name` is the endpoint, and `remedy` comes from `advice`.

/// The code of a prompt that the model's window cannot hold.
pub const OVERFLOW: &str = "context-overflow";
/// The code of an endpoint that stays silent.
pub const TIMEOUT: &str = "endpoint-timeout";
const INVALID: &str = "invalid-endpoint";

citelet_document::errors! {
    pub enum LlmError<'a> {
        BadKey => INVALID: "The API key holds a character that no key has. Paste it again.",
        BadLimits => INVALID: "The endpoint's timeouts and token limits must be above 0.",
        NoModel => INVALID: "Name the model that the endpoint should use.",
        NoProvider { name: &'a str, known: String } => INVALID:
            "There is no provider \"{name}\". Choose one of: {known}.",
        UrlHasLogin => INVALID: "The URL holds a user name or password. Give the API key instead.",
        BadUrl { example: &'a str } => INVALID: "The endpoint needs a full URL, such as {example}.",

        Unreachable { name: &'a str, remedy: String } => "endpoint-unreachable":
            "{name} cannot be reached. {remedy}",
        Offline { name: &'a str } => "endpoint-unreachable":
            "{name} cannot be reached, since this device is offline. Try again once it is connected.",
        Certificate { name: &'a str } => "endpoint-unreachable":
            "{name} made no secure connection. Check its certificate, and whether its URL should \
             begin with http://.",
        Cors { name: &'a str, remedy: String } => "endpoint-cors":
            "{name} is running, but does not let this page read its replies (CORS). {remedy}",
        MixedContent { name: &'a str } => "endpoint-mixed-content":
            "{name} cannot be reached, and browsers may stop an https page from calling it over \
             http. Check that it is running. Then give it an https address, or open this page from \
             localhost, as `citelet serve` does.",
        Policy { name: &'a str } => "endpoint-blocked":
            "{name} is not allowed by this page's content security policy. Add its origin to \
             `connect-src`.",
        LocalNetwork { name: &'a str } => "endpoint-blocked":
            "{name} is on the local network, to which this site was denied access. Allow local \
             network access in the browser's settings for this site.",
        Redirect { name: &'a str } => "endpoint-redirect":
            "{name} redirects elsewhere, and neither key nor prompt is sent on. Enter the URL that \
             it redirects to, if you trust it.",
        Dropped { name: &'a str } => "stream-broken":
            "{name} closed the connection before the answer was finished. Try again.",
        Timeout { name: &'a str, seconds: f64 } => TIMEOUT:
            "{name} sent nothing for {seconds} s. Try a smaller model, or allow it more time.",
        OtherProtocol { name: &'a str } => "endpoint-protocol":
            "{name} sent something that is not its API's reply. Check the provider and the base \
             URL, and that no login page is in the way.",

        NeedsKey { name: &'a str, http: &'a str } => "endpoint-key":
            "{name} needs an API key{http}. Enter one.",
        WrongKey { name: &'a str, http: &'a str } => "endpoint-key":
            "{name} refused the API key{http}. Check that it is whole, current, and for this provider.",
        Quota { name: &'a str, http: &'a str } => "endpoint-quota":
            "{name} says that the account is out of credit{http}. Check its billing and limits.",
        Overflow { name: &'a str, http: &'a str } => OVERFLOW:
            "{name} says that the prompt exceeds the model's window{http}. Load the model with a \
             longer context, or ask a shorter question.",
        PageRefused { name: &'a str, http: &'a str, remedy: String } => "endpoint-forbidden":
            "{name} refused this page{http}. {remedy}",
        Forbidden { name: &'a str, http: &'a str } => "endpoint-forbidden":
            "{name} refused access{http}. Check the API key, and that it may use this model from here.",
        Lacks { name: &'a str, what: &'a str, http: &'a str, remedy: String } => "endpoint-model":
            "{name} does not have the {what}{http}. {remedy}",
        OnlyResponses { name: &'a str, http: &'a str } => "endpoint-model":
            "{name} serves this model only through its Responses API{http}, which Citelet does not \
             speak. Choose a model that supports Chat Completions.",
        NoEmbeddings { name: &'a str, http: &'a str } => "endpoint-model":
            "{name} makes no embeddings with this model{http}. Choose an embedding model, and start \
             llama.cpp with --embeddings.",
        NoApi { name: &'a str, http: &'a str } => "endpoint-not-found":
            "{name} has no such API at this address{http}. Check the provider and the base URL, \
             which for most servers ends in /v1.",
        RateLimit { name: &'a str, http: &'a str } => "endpoint-rate-limit":
            "{name} is limiting requests{http}. Wait a little, then try again.",
        Overloaded { name: &'a str, http: &'a str } => "endpoint-failed":
            "{name} failed or is overloaded{http}. Try again later.",
        Rejected { name: &'a str, http: &'a str } => "endpoint-rejected":
            "{name} rejected the request{http}. Check the model and its settings.",

        EmptyAnswer => "empty-answer": "The model gave no answer. Try again, or try another.",
        LengthLimit => "length-limit":
            "The model reached its length limit before it finished. Reasoning counts towards that \
             limit: allow a longer answer, or a longer context.",
        ContentFilter => "content-filter": "The provider's content filter stopped the answer.",
        Recitation => "content-filter":
            "The provider's content filter stopped the answer for reciting a published text. Ask \
             for the answer in the model's own words.",
        Interrupted => "stream-broken": "The provider ended the answer early. Try again.",
    }
}
