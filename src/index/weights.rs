//! Makes some words of a document count for more or less in BM25. That is done as it is indexed, so
//! a query pays nothing for it.

use std::collections::BTreeMap;

/// As in Pagefind.
const MOST: f32 = 10.0;

/// By word, in lower case. Any other word has 1.
#[derive(Default)]
pub struct WordWeights(pub BTreeMap<String, f32>);

impl WordWeights {
    /// The words to index once more, and the tokens to add to the chunk's length. Counts are whole
    /// numbers, so a light word makes its chunk longer instead.
    pub fn applied_to<'a>(&self, fields: impl Iterator<Item = &'a str>) -> (Vec<&'a str>, f32) {
        let (mut repeats, mut padding) = (Vec::new(), 0.0);
        let fields = fields.filter(|_| !self.0.is_empty());
        for word in fields.flat_map(|field| field.split(|c: char| !c.is_alphanumeric())) {
            let Some(weight) = self.0.get(&word.to_lowercase()) else { continue };
            let weight = weight.clamp(1.0 / MOST, MOST);
            repeats.extend(std::iter::repeat_n(word, (weight - 1.0).round() as usize));
            padding += (1.0 / weight - 1.0).max(0.0);
        }
        (repeats, padding)
    }
}
