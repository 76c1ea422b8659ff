use crate::errors::unusable_tokenizer;
use citelet_document::Result;
use tokenizers::{Encoding, PostProcessor, PostProcessorWrapper, Token};

/// What a runtime reads: a window of tokens, with its special tokens in place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    pub ids: Vec<u32>,
    pub types: Vec<u32>,
    /// No token attends to so many of the last. Only the fused encoder heeds this.
    pub unattended: usize,
}

/// These ids stand for the first text and the second.
const PLACEHOLDERS: [u32; 2] = [u32::MAX, u32::MAX - 1];

/// Where a model wants its special tokens: a list of ids, each with its token type.
#[derive(Debug, PartialEq)]
pub struct Template(pub Vec<[u32; 2]>);

impl Template {
    pub(super) fn of(processor: Option<&PostProcessorWrapper>, pair: bool) -> Result<Self> {
        let text = |index: usize| {
            let token = Token::new(PLACEHOLDERS[index], String::new(), (0, 0));
            Encoding::from_tokens(vec![token], index as u32)
        };
        let example = match processor {
            Some(processor) => processor.process(text(0), pair.then(|| text(1)), true),
            None => Ok(Encoding::merge((0..=usize::from(pair)).map(text), false)),
        };
        let example = example.map_err(unusable_tokenizer)?;
        let tokens = example.get_ids().iter().zip(example.get_type_ids());
        Ok(Self(tokens.map(|(&id, &kind)| [id, kind]).collect()))
    }

    pub(crate) fn special_tokens(&self) -> usize {
        self.0.iter().filter(|[id, _]| !PLACEHOLDERS.contains(id)).count()
    }

    pub(crate) fn fill(&self, texts: &[&[u32]]) -> Input {
        let mut input = Input::default();
        for &[id, kind] in &self.0 {
            match PLACEHOLDERS.iter().zip(texts).find(|&(&placeholder, _)| placeholder == id) {
                Some((_, text)) => input.ids.extend(*text),
                None => input.ids.push(id),
            }
            input.types.resize(input.ids.len(), kind);
        }
        input
    }
}
