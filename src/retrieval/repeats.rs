//! How far one passage repeats another. Two that differ in a number, a name or a negation never
//! do, however alike they are: that difference is often the answer.

use super::{
    Hit, Scored,
    stage::{Outcome, Request},
};
use crate::{Result, text::reads_as_english};
use serde_json::json;
use std::collections::HashSet;

/// English words that state a quantity, a period, a negation or a duty.
const DECISIVE: &str = "zero one two three four five six seven eight nine ten eleven twelve \
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty \
    seventy eighty ninety hundred thousand million billion trillion half quarter dozen once twice \
    double triple first second third fourth fifth sixth seventh eighth ninth tenth last \
    minute hour day week month year hourly daily weekly monthly quarterly yearly annual annually \
    no not never none nor neither nothing nobody nowhere cannot t non without unless except only \
    must shall may before after more less least most above below minimum maximum true false";
const NEGATING_PREFIXES: &[&str] = &["un", "non", "in", "im", "il", "ir", "dis"];

/// From this much repetition on, a passage adds nothing.
pub const NEAR_REPEAT: f32 = 0.8;

/// Moves near-duplicates behind the reranker's short list, which they would otherwise fill.
pub(super) async fn fold(request: &Request<'_>, ranking: &[Scored]) -> Result<Outcome<()>> {
    let depth = request.options.rerank_depth;
    if !request.options.rerank {
        return Outcome::skipped("Nothing is reranked.");
    }
    let (mut distinct, mut repeats, mut wordings) = (Vec::new(), Vec::new(), Vec::<Wording>::new());
    let mut rest = ranking;
    while distinct.len() < depth && !rest.is_empty() {
        let next;
        (next, rest) = rest.split_at(rest.len().min(depth - distinct.len()));
        for (hit, &scored) in request.scope.hits(next).await?.iter().zip(next) {
            let wording = Wording::of(hit);
            if is_scrap(hit) || wordings.iter().any(|kept| wording.repetition(kept) >= NEAR_REPEAT)
            {
                repeats.push(scored);
            } else {
                distinct.push(scored);
                wordings.push(wording);
            }
        }
    }
    let Some(last) = distinct.last().filter(|_| !repeats.is_empty()) else {
        return Outcome::skipped("None of the best passages repeats another.");
    };
    repeats.iter_mut().for_each(|repeat| repeat.score = repeat.score.min(last.score));
    let summary = format!(
        "Passages that add nothing to better ones, and were moved back: {}.",
        repeats.len()
    );
    let detail = json!({ "summary": summary, "folded": repeats.len() });
    Ok(Outcome::Ran { ranking: [&distinct, &repeats, rest].concat(), detail, state: () })
}

/// A stray page number, found only for the heading above it.
fn is_scrap(hit: &Hit) -> bool {
    hit.place.page.is_some() && hit.text.len() <= 4 && hit.text.parse::<u32>().is_ok()
}

pub struct Wording {
    words: HashSet<String>,
    pairs: HashSet<(String, String)>,
    /// In order, since "Ann owes Bo" is not "Bo owes Ann".
    facts: Vec<String>,
}

impl Wording {
    pub fn of(hit: &Hit) -> Self {
        // Where we cannot tell which words are decisive, all are.
        let is_english = reads_as_english(&hit.text);
        let mut facts: Vec<String> = hit.headings.last().cloned().into_iter().collect();
        let mut words: Vec<String> = Vec::new();
        for token in hit.text.split_whitespace() {
            if token.contains(|c: char| c.is_numeric() || "$€£¥%<>≤≥=≠".contains(c)) {
                // Whole, with its sign, separators and unit.
                facts.push(token.trim_end_matches(['.', ',', ';', ':']).into());
            }
            for word in token.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
            {
                let lower = word.to_lowercase();
                let is_unit = words.last().is_some_and(|last| last.ends_with(char::is_numeric));
                if !is_english || is_unit || lower != word || !word.is_ascii() || is_decisive(word)
                {
                    facts.push(lower.clone());
                }
                words.push(lower);
            }
        }
        let starts = std::iter::once(String::new()).chain(words.iter().cloned());
        let pairs = starts.zip(words.iter().cloned()).collect();
        Self { words: words.into_iter().collect(), pairs, facts }
    }

    /// From 0 to 1: the share of word pairs in common, or 0 if the facts differ.
    pub fn repetition(&self, other: &Self) -> f32 {
        if self.facts != other.facts || self.negates(other) || other.negates(self) {
            return 0.0;
        }
        let shared = self.pairs.intersection(&other.pairs).count();
        2.0 * shared as f32 / (self.pairs.len() + other.pairs.len()).max(1) as f32
    }

    /// As "unlawful" does "lawful".
    fn negates(&self, other: &Self) -> bool {
        self.words.difference(&other.words).any(|word| {
            let mut stems = NEGATING_PREFIXES.iter().filter_map(|prefix| word.strip_prefix(prefix));
            stems.any(|stem| other.words.contains(stem))
        })
    }
}

fn is_decisive(word: &str) -> bool {
    DECISIVE.split(' ').any(|known| known == word || Some(known) == word.strip_suffix('s'))
}
