//! What a question's operators allow, kept for as long as it takes to answer it.

use super::{
    Scope,
    keyword::{conditions, syntax::Syntax},
};
use crate::{Result, index::document_key};
use rustc_hash::FxHashMap;

pub fn may_be_in(question: &str) -> bool {
    Syntax::read(question).has_conditions()
}

/// By library and document key, whether each chunk is allowed. It outlasts a merge of segments.
#[derive(Default)]
pub struct Allowed(FxHashMap<String, FxHashMap<u64, Vec<bool>>>);

impl Allowed {
    /// With what is left of the question. `None` if its operators turn out to be text.
    pub async fn by(question: &str, mut scope: Scope) -> Result<Option<(String, Self)>> {
        let mut syntax = Syntax::read(question);
        conditions::apply(&mut scope, &mut syntax, false, false).await?;
        let mut allowed = Self::default();
        for part in &scope.parts {
            let documents = allowed.0.entry(part.library.clone()).or_default();
            for number in part.segment.live_documents() {
                let chunks =
                    Vec::from_iter(part.segment.chunks_of(number).map(|at| part.admits(at)));
                if chunks.contains(&true) {
                    documents.insert(part.segment.document(number).key, chunks);
                }
            }
        }
        let rest = if syntax.only_selects() { question.to_owned() } else { syntax.text(true) };
        Ok(syntax.has_conditions().then(|| (rest.trim().to_owned(), allowed)))
    }

    /// Empty if nothing of the document is allowed.
    pub fn in_document(&self, library: &str, source: &str) -> &[bool] {
        self.with_key(library, document_key(source))
    }

    fn with_key(&self, library: &str, key: u64) -> &[bool] {
        self.0.get(library).and_then(|documents| documents.get(&key)).map_or(&[], Vec::as_slice)
    }

    pub fn narrow(&self, scope: &mut Scope) {
        for part in &mut scope.parts {
            let segment = part.segment.clone();
            let key = |number| segment.document(number).key;
            let documents =
                (0..segment.documents()).map(|it| self.with_key(&part.library, key(it)));
            let documents: Vec<&[bool]> = documents.collect();
            part.narrow(&|chunk| {
                let own = documents[segment.document_of(chunk) as usize];
                own.get(segment.position(chunk) as usize) == Some(&true)
            });
        }
    }
}
