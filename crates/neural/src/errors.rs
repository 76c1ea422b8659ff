use citelet_document::Error;

/// The model's files are damaged, or disagree with each other.
pub fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::new("model-invalid", cause.to_string())
}

/// The model may be sound, but the fused encoder does not run it.
pub fn unsupported(cause: impl std::fmt::Display) -> Error {
    Error::new("model-unsupported", cause.to_string())
}

pub fn failed(error: tokenizers::Error) -> Error {
    invalid(format!("its tokenizer.json is not usable: {error}"))
}
