use super::{DocumentInfo, Filter, Hit, Retrieval, SearchOptions};
use crate::{Block, Result, host::Model, trace::Trace};
use async_trait::async_trait;
use std::{collections::BTreeMap, ops::Range};

pub struct Embedded {
    pub model: Model,
    pub vectors: Vec<Vec<f32>>,
}

/// A question without its operators, and the part of a corpus that they allow.
pub struct Narrowed<'a> {
    pub question: String,
    pub corpus: Box<dyn Corpus + 'a>,
}

/// What answering needs of one library or several.
#[async_trait(?Send)]
pub trait Corpus {
    /// Runs the query path and appends its stages to `trace`.
    async fn search(
        &self,
        query: &str,
        options: &SearchOptions,
        trace: &mut Trace,
    ) -> Result<Retrieval>;

    /// `None` unless the question has operators such as `-word` or `type:pdf`. They must hold for
    /// all that an answer reads, and for any other wording that is searched.
    async fn narrowed<'a>(&'a self, _question: &str) -> Result<Option<Narrowed<'a>>> {
        Ok(None)
    }

    /// The documents in scope, by path.
    async fn documents(&self, filter: &Filter) -> Result<Vec<DocumentInfo>>;

    /// Every chunk of a document, in reading order, with no score.
    async fn passages(&self, document: &DocumentInfo) -> Result<Vec<Hit>>;

    /// Those of a document's chunks that have these positions.
    async fn passages_at(&self, document: &DocumentInfo, at: Range<u32>) -> Result<Vec<Hit>> {
        let mut passages = self.passages(document).await?;
        passages.retain(|hit| at.contains(&hit.position));
        Ok(passages)
    }

    /// The blocks that overlap a range of a document's text, each with its start in that text.
    /// Without them, no table is computed.
    async fn blocks(
        &self,
        _document: &DocumentInfo,
        _text: Range<u32>,
    ) -> Result<Vec<(u32, Block)>> {
        Ok(Vec::new())
    }

    /// The texts' vectors under the corpus's model, if it has one and that is loaded.
    async fn embed(&self, _texts: &[String]) -> Option<Embedded> {
        None
    }

    /// What its owner wants every model to be told. Empty if nothing.
    fn instructions(&self) -> String {
        String::new()
    }

    /// Stores a note for each chunk id. A note is indexed and embedded with its chunk, and stays
    /// with that chunk when the document is replaced.
    async fn annotate(
        &self,
        document: &DocumentInfo,
        notes: BTreeMap<String, String>,
    ) -> Result<()>;
}
