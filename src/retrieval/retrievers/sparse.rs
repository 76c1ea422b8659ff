use crate::{
    Result,
    host::{Impact, Purpose},
    index::{Mask, Snapshot, impacts},
    retrieval::{
        Mode, Notice, Part, Scope, Scored, SearchOptions,
        stage::{Outcome, Request, Retriever, Search},
    },
    storage::{BlobId, QuerySide, SparseModel, Weighed, decode},
    text::fold,
};
use async_trait::async_trait;
use rustc_hash::FxHashMap;
use serde_json::json;
use std::rc::Rc;

/// Each is a list of postings to read. Trained models give a query about 40.
const MAX_TERMS: usize = 64;
/// BERT takes a longer word as unknown.
const MAX_WORD_BYTES: usize = 100;

/// Learned sparse retrieval: a chunk's score is the sum, over the terms that a model gave both it
/// and the query, of the product of their impacts.
pub struct Sparse;

/// For each part of the scope, the chunks that its model has yet to read. `None` if it has no model.
struct Unread(Vec<Option<Rc<Mask>>>);

#[async_trait(?Send)]
impl Retriever for Sparse {
    fn name(&self) -> &'static str {
        "impact"
    }

    fn applies(&self, request: &Request) -> bool {
        request.models.libraries.iter().any(|(_, own)| own.manifest.sparse_model.is_some())
    }

    async fn retrieve(&self, request: &Request) -> Result<Outcome<Box<dyn Search>>> {
        let Request { scope, options, models, depth, .. } = request;
        if options.mode == Some(Mode::Keyword) || options.impact_weight == 0.0 {
            return Outcome::skipped("It is switched off, or the mode is keyword.");
        }
        let (mut scores, mut unread) = (Vec::new(), vec![None; scope.parts.len()]);
        let mut searched = Vec::new();
        for &(name, snapshot) in models.libraries {
            let Some(model) = &snapshot.manifest.sparse_model else { continue };
            let terms = match query_terms(request, snapshot, model).await {
                Ok(terms) => terms,
                Err(error) => {
                    let message = format!("The sparse model was left out. {}", error.message);
                    let notice = Some(Notice::new(&error.code, message));
                    return Ok(Outcome::Skipped { reason: error.message, notice });
                }
            };
            let parts = scope.parts.iter().zip(&mut unread).filter(|(it, _)| it.library == name);
            for (part, unread) in parts {
                *unread = Some(part.segment.unexpanded(&model.id).await?);
                scores.extend(scope.best(score(part, &model.id, &terms).await?, *depth));
            }
            searched.extend(terms);
        }
        if scores.is_empty() {
            return Outcome::skipped("No passage has any of the query's terms yet.");
        }
        let (ranking, detail) = (scope.best(scores, *depth), json!({ "impacts": searched }));
        Ok(Outcome::Ran { ranking, detail, state: Box::new(Unread(unread)) })
    }
}

async fn score(part: &Part, model: &str, terms: &[Impact]) -> Result<Vec<Scored>> {
    let (segment, prefix) = (&part.segment, impacts::prefix(model));
    let keys = Vec::from_iter(terms.iter().map(|(term, _)| [&*prefix, term].concat()));
    segment.blobs.cached(&Vec::from_iter(keys.iter().flat_map(|it| segment.shards_of(it)))).await?;
    let mut scores = vec![0.0; segment.chunks() as usize];
    for (key, (_, impact)) in keys.iter().zip(terms) {
        for posting in segment.postings(key).await? {
            scores[posting.chunk as usize] += impact * posting.count as f32 / impacts::STEPS;
        }
    }
    let found = (0..).zip(scores).filter(|&(chunk, score)| score > 0.0 && part.admits(chunk));
    Ok(found.map(|(chunk, score)| Scored { at: part.first_chunk + chunk, score }).collect())
}

async fn query_terms(
    request: &Request<'_>,
    snapshot: &Snapshot,
    model: &SparseModel,
) -> Result<Vec<Impact>> {
    let text = request.subject.completed(&request.text);
    let mut terms = match (model.query_side, request.models.embedder) {
        (QuerySide::Vocabulary(id), _) => Vocabulary::read(snapshot, id).await?.terms(&text),
        (QuerySide::Model, Some(embedder)) => {
            embedder.expand(&model.id, Purpose::Query, &[text]).await?.concat()
        }
        _ => Vec::new(),
    };
    terms.retain(|(term, impact)| !term.is_empty() && impact.is_normal() && *impact > 0.0);
    terms.truncate(MAX_TERMS);
    Ok(terms)
}

/// The weight in a query of each of an uncased WordPiece tokenizer's entries.
struct Vocabulary(FxHashMap<String, f32>);

impl Weighed for Vocabulary {
    fn bytes(&self) -> usize {
        self.0.keys().map(|entry| 2 * size_of::<String>() + entry.len()).sum()
    }
}

impl Vocabulary {
    async fn read(Snapshot { blobs, .. }: &Snapshot, id: BlobId) -> Result<Rc<Self>> {
        let load = async {
            let bytes = blobs.inflate_value(id, &blobs.read(id).await?).await?;
            Ok(Self(decode::<Vec<Impact>>(id, &bytes)?.into_iter().collect()))
        };
        blobs.kept(id, load).await
    }

    /// The text's own tokens, each once.
    fn terms(&self, text: &str) -> Vec<Impact> {
        let stands_alone = |c: char| !c.is_alphanumeric() || ('\u{3400}'..='\u{9fff}').contains(&c);
        let mut spaced = String::new();
        for c in text
            .split_whitespace()
            .flat_map(|word| fold(word).chars().chain([' ']).collect::<Vec<_>>())
        {
            if stands_alone(c) { spaced.extend([' ', c, ' ']) } else { spaced.push(c) }
        }
        let mut terms = Vec::new();
        for piece in spaced.split_whitespace().filter_map(|word| self.pieces(word)).flatten() {
            if !terms.contains(&piece) {
                terms.push(piece);
            }
        }
        terms
    }

    /// The longest entry that begins the word, and so on through the rest.
    fn pieces(&self, word: &str) -> Option<Vec<Impact>> {
        let (mut rest, mut pieces) =
            (Some(word).filter(|it| it.len() <= MAX_WORD_BYTES)?, Vec::new());
        while !rest.is_empty() {
            let mark = if pieces.is_empty() { "" } else { "##" };
            let (end, piece) = (1..=rest.len()).rev().find_map(|end| {
                let entry = [mark, rest.get(..end)?].concat();
                self.0.get(&entry).map(|&weight| (end, (entry, weight)))
            })?;
            pieces.push(piece);
            rest = &rest[end..];
        }
        Some(pieces)
    }
}

#[async_trait(?Send)]
impl Search for Unread {
    fn weight(&self, options: &SearchOptions) -> f32 {
        options.impact_weight
    }

    async fn has_indexed(&self, scope: &Scope, at: u32) -> Result<bool> {
        let number = scope.parts.partition_point(|part| part.first_chunk <= at) - 1;
        let chunk = at - scope.parts[number].first_chunk;
        Ok(self.0[number].as_ref().is_some_and(|unread| !unread.contains(chunk)))
    }
}
