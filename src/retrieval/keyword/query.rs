//! Reads a query. There is no syntax to get wrong: quotes make a phrase, a final `*` makes a
//! prefix, and all else is words.

use crate::text::{Kind, tokenize};

/// A pasted page is searched by its beginning.
const MAX_WORDS: usize = 300;
const MAX_PHRASES: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub typed: String,
    pub folded: String,
    pub weight: f32,
    pub is_prefix: bool,
    /// Whether prefixes, compounds and corrections may stand in for it.
    pub is_flexible: bool,
    /// Searched even if it looks like a stop word: `IT`, `WHO`, or a word in quotes.
    pub is_required: bool,
}

/// Folded words, each with its distance from the first.
pub type Phrase = Vec<(String, u32)>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub words: Vec<Word>,
    pub phrases: Vec<Phrase>,
}

/// Parts and wholes repeat what the word itself says, so they count for less.
fn weight_of(kind: Kind) -> f32 {
    match kind {
        Kind::Word | Kind::Pair => 1.0,
        Kind::Joined => 0.5,
        Kind::Part | Kind::Ideograph => 0.3,
    }
}

impl Query {
    /// With `as_you_type`, an unfinished last word is a prefix.
    pub fn parse(text: &str, as_you_type: bool) -> Self {
        let mut query = Self::default();
        let is_shouted = !text.contains(char::is_lowercase);
        let pieces: Vec<&str> = text.split(['"', '“', '”', '„']).collect();
        for (index, piece) in pieces.iter().enumerate() {
            let is_last = index + 1 == pieces.len();
            let is_quoted = index % 2 == 1 && !is_last;
            let mut phrase = Phrase::new();
            tokenize(piece, |token| {
                let (typed, rest) = (&piece[token.range.clone()], &piece[token.range.end..]);
                let is_word = token.kind == Kind::Word;
                let is_acronym =
                    !is_shouted && !typed.contains(char::is_lowercase) && typed.len() > 1;
                // A star before the word too is Markdown's emphasis.
                let is_starred =
                    rest.starts_with('*') && !piece.contains(" *") && !piece.starts_with('*');
                if is_quoted && token.kind.is_primary() {
                    phrase.push((token.folded.to_owned(), token.position));
                }
                query.push(Word {
                    typed: typed.to_owned(),
                    folded: token.folded.to_owned(),
                    weight: weight_of(token.kind),
                    is_prefix: is_word
                        && (is_starred || (as_you_type && is_last && rest.is_empty())),
                    is_flexible: is_word && !is_quoted,
                    is_required: is_quoted || (is_word && is_acronym),
                });
            });
            if !phrase.is_empty() && phrase.len() <= MAX_WORDS && query.phrases.len() < MAX_PHRASES
            {
                query.phrases.push(phrase);
            }
        }
        query
    }

    fn push(&mut self, word: Word) {
        if let Some(known) = self.words.iter_mut().find(|known| known.folded == word.folded) {
            known.weight += word.weight;
            known.is_prefix |= word.is_prefix;
            known.is_required |= word.is_required;
        } else if self.words.len() < MAX_WORDS {
            self.words.push(word);
        }
    }

    /// Adds the words of `text` as lesser ones, which are matched exactly or not at all.
    pub fn add_context(&mut self, text: &str, weight: f32) {
        for word in Self::parse(text, false).words {
            let weight = word.weight.min(1.0) * weight;
            self.push(Word {
                weight,
                is_prefix: false,
                is_flexible: false,
                is_required: false,
                ..word
            });
        }
    }
}
