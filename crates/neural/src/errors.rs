use citelet_kernels::{HEAD_STEP, WIDTH_STEP};
use safetensors::SafeTensorError;

citelet_document::errors! {
    /// An invalid model's files are damaged, or disagree with each other. An unsupported one may be
    /// sound, and another runtime may take it. The host puts the model's name before the message.
    pub enum ModelError<'a> {
        Tokenizer { cause: tokenizers::Error } => "model-invalid": "its tokenizer.json is not usable: {cause}",
        UnknownToken => "model-invalid": "its tokenizer gives tokens that its weights do not have",
        Window { tokens: usize } => "model-invalid":
            "its window of {tokens} tokens leaves no room for text",
        NoTokens => "model-invalid": "its tokenizer adds no special token to a text",
        MissingMarker { token: &'a str } => "model-invalid": "its tokenizer has no token {token}",
        DenseWidth { wanted: usize, given: usize } => "model-invalid":
            "its dense layer takes {wanted} values, but is given {given}",
        Labels { count: usize } => "model-unsupported": "it gives {count} values for a passage, not one score",
        DegenerateVector => "model-invalid": "it gave a vector that is zero or not a number",
        ScoreNotFinite => "model-invalid": "it gave a score that is not a number",
        NotOnnx => "model-invalid": "its weights are not an ONNX file",
        ExternalData => "model-invalid": "its ONNX file keeps its weights in other files",
        ExternalPath { name: &'a str } => "model-invalid":
            "its ONNX file names \"{name}\", which is not a file in its folder",
        ExternalRange { name: &'a str } => "model-invalid": "{name} is shorter than its ONNX file says",
        NotSafetensors { cause: SafeTensorError } => "model-invalid":
            "its weights are not a safetensors file: {cause}",
        Quantization { cause: SafeTensorError } => "model-invalid": "{cause}",
        TensorSize { name: &'a str } => "model-invalid": "the data of {name} does not match its shape",
        TensorShape { name: &'a str, found: String, wanted: String } => "model-invalid":
            "{name} is {found}, but config.json makes it {wanted}",
        NotBert { cause: serde_json::Error } => "model-unsupported": "its config.json is not BERT's: {cause}",
        Architecture { key: &'a str, value: &'a str, wanted: &'a str } => "model-unsupported":
            "its {key} is \"{value}\", not \"{wanted}\"",
        Widths => "model-unsupported":
            "its widths are not multiples of {WIDTH_STEP}, with heads in multiples of {HEAD_STEP}",
        GraphOutput { name: &'a str } => "model-unsupported": "its graph ends in \"{name}\", which is not what its kind of model gives",
        MissingTensor { name: &'a str } => "model-unsupported": "its weights have no tensor {name}",
        MissingScales { name: &'a str } => "model-unsupported": "{name} has no scales",
    }
}

pub fn unusable_tokenizer(cause: tokenizers::Error) -> citelet_document::Error {
    ModelError::Tokenizer { cause }.into()
}
