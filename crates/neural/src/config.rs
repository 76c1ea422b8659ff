use crate::errors::ModelError;
use citelet_document::Result;
use citelet_kernels::{HEAD_STEP, Heads, WIDTH_STEP};
use serde::Deserialize;

const DISTILBERT: &str = "distilbert";

/// The shapes that a BERT model's `config.json` gives. DistilBERT's has other names for them.
#[derive(Deserialize)]
pub struct Config {
    model_type: Option<String>,
    #[serde(alias = "dim")]
    pub hidden_size: usize,
    #[serde(alias = "hidden_dim")]
    pub intermediate_size: usize,
    #[serde(alias = "n_layers")]
    pub num_hidden_layers: usize,
    #[serde(alias = "n_heads")]
    num_attention_heads: usize,
    pub layer_norm_eps: Option<f32>,
}

/// The settings that select an architecture, which any model's config parses as.
#[derive(Deserialize)]
struct Architecture {
    model_type: Option<String>,
    hidden_act: Option<String>,
    activation: Option<String>,
    position_embedding_type: Option<String>,
}

impl Config {
    pub fn parse(json: &str) -> Result<Self> {
        let unreadable = |cause| ModelError::NotBert { cause };
        let found: Architecture = serde_json::from_str(json).map_err(unreadable)?;
        for (key, value, wanted) in [
            ("model_type", found.model_type.filter(|own| own != DISTILBERT), "bert"),
            ("activation", found.activation, "gelu"),
            ("hidden_act", found.hidden_act, "gelu"),
            ("position_embedding_type", found.position_embedding_type, "absolute"),
        ] {
            if let Some(value) = value.filter(|value| value != wanted) {
                return Err(ModelError::Architecture { key, value: &value, wanted }.into());
            }
        }
        let config: Self = serde_json::from_str(json).map_err(unreadable)?;
        let divides = |step: usize, width: usize| width > 0 && width.is_multiple_of(step);
        let fits = divides(WIDTH_STEP, config.hidden_size)
            && divides(WIDTH_STEP, config.intermediate_size)
            && divides(config.num_attention_heads.saturating_mul(HEAD_STEP), config.hidden_size);
        if fits { Ok(config) } else { Err(ModelError::Widths.into()) }
    }

    pub fn has_token_types(&self) -> bool {
        self.model_type.as_deref() != Some(DISTILBERT)
    }

    pub fn heads(&self) -> Heads {
        let count = self.num_attention_heads;
        Heads { count, width: self.hidden_size / count }
    }
}
