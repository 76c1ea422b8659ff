use crate::{Result, invalid};
use std::str::FromStr;

/// What a runtime reads: a window of tokens, with its special tokens in place.
#[derive(Debug, Default, PartialEq)]
pub struct Input {
    pub ids: Vec<u32>,
    pub types: Vec<u32>,
}

enum Slot {
    Special(u32),
    /// The first text or the second.
    Text(usize),
}

/// Where a model wants its special tokens, with the token type of each slot.
pub(crate) struct Template(Vec<(Slot, u32)>);

impl Template {
    pub fn special_tokens(&self) -> usize {
        self.0.iter().filter(|(slot, _)| matches!(slot, Slot::Special(_))).count()
    }

    pub fn fill(&self, texts: &[&[u32]]) -> Input {
        let mut input = Input::default();
        for (slot, kind) in &self.0 {
            match *slot {
                Slot::Special(id) => input.ids.push(id),
                Slot::Text(index) => input.ids.extend(texts[index]),
            }
            input.types.resize(input.ids.len(), *kind);
        }
        input
    }
}

pub struct Tokenizer(tokenizers::Tokenizer);

fn failed(error: tokenizers::Error) -> citelet_document::Error {
    invalid(format!("its tokenizer.json is not usable: {error}"))
}

impl Tokenizer {
    pub fn new(json: &str) -> Result<Self> {
        let mut tokenizer = tokenizers::Tokenizer::from_str(json).map_err(failed)?;
        // Some files ask to cut and pad every text to 128 tokens.
        tokenizer.with_padding(None).with_truncation(None).map_err(failed)?;
        // A "[SEP]" in a document is text.
        tokenizer.set_encode_special_tokens(true);
        Ok(Self(tokenizer))
    }

    pub(crate) fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.0.encode_fast(text, false).map_err(failed)?.get_ids().to_vec())
    }

    /// The template for one text or for a pair, learnt from an example.
    pub(crate) fn template(&self, pair: bool) -> Result<Template> {
        let example: tokenizers::EncodeInput = if pair { ("a", "a").into() } else { "a".into() };
        let example = self.0.encode_fast(example, true).map_err(failed)?;
        let per_text = self.tokens("a")?.len().max(1);
        let (mut slots, mut seen) = (Vec::new(), 0);
        let tokens = example.get_ids().iter().zip(example.get_type_ids());
        for ((&id, &kind), &special) in tokens.zip(example.get_special_tokens_mask()) {
            if special == 1 {
                slots.push((Slot::Special(id), kind));
                continue;
            }
            if seen % per_text == 0 {
                slots.push((Slot::Text(seen / per_text), kind));
            }
            seen += 1;
        }
        if seen != per_text * (1 + usize::from(pair)) {
            return Err(invalid("its tokenizer does not keep the text that it is given"));
        }
        Ok(Template(slots))
    }
}

/// Splits `tokens` into the fewest windows of at most `room`, of near equal length, and at least one.
pub(crate) fn windows(tokens: &[u32], room: usize) -> impl Iterator<Item = &[u32]> {
    let count = tokens.len().div_ceil(room).max(1);
    let (length, longer) = (tokens.len() / count, tokens.len() % count);
    let start = move |index: usize| index * length + index.min(longer);
    (0..count).map(move |index| &tokens[start(index)..start(index + 1)])
}
