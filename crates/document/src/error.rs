use serde::{Deserialize, Serialize};
use std::{borrow::Cow, fmt};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure as plain data, which survives `postMessage` and JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "Failure"))]
pub struct Error {
    /// Stable, and in kebab case. It is text, since hosts raise codes of their own.
    pub code: Cow<'static, str>,
    /// For people.
    pub message: String,
}

impl Error {
    /// For a host's failures. Citelet's own come from an enum made by [`errors!`](crate::errors).
    pub fn new(code: impl Into<Cow<'static, str>>, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.message, self.code)
    }
}

impl std::error::Error for Error {}

/// Declares the ways in which one part can fail: each has its fields, its code, and a message that
/// names those fields. The enum converts into an [`Error`].
///
/// ```
/// citelet_document::errors! {
///     enum VectorError {
///         Width { wanted: usize, got: usize } => "dimension-mismatch": "Wanted {wanted}, got {got}.",
///     }
/// }
/// let error = citelet_document::Error::from(VectorError::Width { wanted: 384, got: 3 });
/// assert_eq!(error.to_string(), "Wanted 384, got 3. (dimension-mismatch)");
/// ```
#[macro_export]
macro_rules! errors {
    ($(#[$doc:meta])* $visibility:vis enum $name:ident $(<$life:lifetime>)? {$(
        $(#[$variant_doc:meta])*
        $variant:ident $({ $($field:ident: $type:ty),* })? => $code:tt: $message:literal,
    )*}) => {
        $(#[$doc])*
        $visibility enum $name $(<$life>)? {
            $($(#[$variant_doc])* $variant $({ $($field: $type),* })?,)*
        }

        impl $(<$life>)? From<$name $(<$life>)?> for $crate::Error {
            fn from(cause: $name $(<$life>)?) -> Self {
                match cause {
                    $($name::$variant $({ $($field),* })? => Self::new($code, format!($message)),)*
                }
            }
        }
    };
}
