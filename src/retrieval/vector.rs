//! Nearest-neighbour search: through a batch's graph where it has one, else by an exact scan.

use super::{
    Scope, Scored,
    scope::{Best, Part},
};
use crate::{
    Result,
    host::{Embedder, Model, Purpose},
    index::{
        Batch, graph,
        vectors::{Vector, VectorError, quantize},
    },
};

/// A graph cannot filter, so it serves only where nearly all of its neighbours will be admitted.
const MIN_ADMITTED_SHARE: f32 = 0.9;

/// The query's vector under each model of the scope.
#[derive(Clone, Default)]
pub struct QueryVectors(Vec<(Model, Vec<u8>)>);

/// How many vectors were searched in each way.
#[derive(Clone, Copy, Default)]
pub struct Methods {
    pub graph: u32,
    pub scan: u32,
}

impl Methods {
    pub fn name(self) -> &'static str {
        match (self.graph, self.scan) {
            (0, _) => "exact",
            (_, 0) => "hnsw",
            _ => "hnsw+exact",
        }
    }
}

/// The models that have vectors in the scope.
pub fn models(scope: &Scope) -> Vec<&Model> {
    let mut models = Vec::new();
    for part in &scope.parts {
        let has_vectors = |model: &&Model| part.segment.batches(&model.id).next().is_some();
        models.extend(
            part.model.as_ref().filter(has_vectors).filter(|model| !models.contains(model)),
        );
    }
    models
}

pub async fn embed(
    embedder: &dyn Embedder,
    model: &Model,
    purpose: Purpose,
    texts: &[String],
) -> Result<Vec<Vec<u8>>> {
    let vectors = embedder.embed(model, purpose, texts).await?;
    if vectors.len() != texts.len() {
        return Err(VectorError::Count { vectors: vectors.len(), texts: texts.len() }.into());
    }
    let vectors = vectors.iter().map(|values| quantize(values)).collect::<Result<Vec<_>>>()?;
    vectors.iter().try_for_each(|vector| Vector(vector).expect_like(Vector(&vectors[0])))?;
    Ok(vectors)
}

impl QueryVectors {
    /// The weighted sum of the texts' vectors.
    pub async fn embed(
        scope: &Scope,
        embedder: &dyn Embedder,
        texts: &[(String, f32)],
    ) -> Result<Self> {
        let (texts, weights): (Vec<String>, Vec<f32>) = texts.iter().cloned().unzip();
        let mut found = Vec::new();
        for model in models(scope) {
            let mut sum = Vec::new();
            for (vector, &weight) in
                embed(embedder, model, Purpose::Query, &texts).await?.iter().zip(&weights)
            {
                Vector(vector).add_to(&mut sum, weight);
            }
            found.push((model.clone(), quantize(&sum)?));
        }
        Ok(Self(found))
    }

    fn for_part(&self, part: &Part) -> Option<(&str, Vector<'_>)> {
        let (model, vector) =
            self.0.iter().find(|(model, _)| Some(model) == part.model.as_ref())?;
        Some((&model.id, Vector(vector)))
    }

    pub async fn search(
        &self,
        scope: &Scope,
        depth: usize,
        exact: bool,
    ) -> Result<(Vec<Scored>, Methods)> {
        let mut jobs: Vec<(&Part, &Batch, Vector, bool)> = Vec::new();
        for part in &scope.parts {
            let Some((model, query)) = self.for_part(part) else { continue };
            let admitted = part.admitted_chunks();
            let may_use_graph = !exact
                && depth <= graph::EF_SEARCH
                && admitted as f32 >= MIN_ADMITTED_SHARE * part.segment.chunks() as f32;
            jobs.extend(
                part.segment
                    .batches(model)
                    .filter(|_| admitted > 0)
                    .map(|batch| (part, batch, query, may_use_graph)),
            );
        }
        let load = async |&(_, batch, _, may_use_graph): &(&Part, &Batch, Vector, bool)| {
            futures::try_join!(batch.chunks(), batch.vectors())?;
            if may_use_graph { batch.graph().await.map(drop) } else { Ok(()) }
        };
        crate::join::all(jobs.iter().map(load)).await?;

        let mut best = Best::new(scope, depth);
        let mut methods = Methods::default();
        for (part, batch, query, may_use_graph) in jobs {
            let (chunks, vectors) = (batch.chunks().await?, batch.vectors().await?);
            query.expect_like(vectors.get(0))?;
            let mut offer = |row: usize, score| {
                best.offer(Scored { at: part.first_chunk + chunks[row], score })
            };
            let admits = |row: usize| part.admits(chunks[row]);
            if may_use_graph && let Some(graph) = batch.graph().await? {
                methods.graph += batch.entry.count;
                graph
                    .search(vectors, query)
                    .into_iter()
                    .filter(|&(row, _)| admits(row))
                    .for_each(|(row, score)| offer(row, score));
            } else {
                methods.scan += batch.entry.count;
                (0..chunks.len())
                    .filter(|&row| admits(row))
                    .for_each(|row| offer(row, query.cosine(vectors.get(row))));
            }
        }
        Ok((best.into_ranking(), methods))
    }

    /// The query's vector and the chunk's, if the chunk has one yet.
    async fn pair<'a>(
        &'a self,
        scope: &'a Scope,
        at: u32,
    ) -> Result<Option<(Vector<'a>, Vector<'a>)>> {
        let (part, chunk) = scope.locate(at);
        let Some((model, query)) = self.for_part(part) else { return Ok(None) };
        let Some((batch, row)) = part.segment.vector_of(model, chunk).await? else {
            return Ok(None);
        };
        let stored = batch.vectors().await?.get(row);
        query.expect_like(stored)?;
        Ok(Some((query, stored)))
    }

    pub async fn cosine(&self, scope: &Scope, at: u32) -> Result<Option<f32>> {
        Ok(self.pair(scope, at).await?.map(|(query, stored)| query.cosine(stored)))
    }

    /// Pseudo-relevance feedback: pulls the query toward the mean of some chunks' vectors.
    pub async fn rocchio(&self, scope: &Scope, chunks: &[Scored], pull: f32) -> Result<Self> {
        let mut moved = Vec::new();
        for (model, query) in &self.0 {
            let mut sum = Vec::new();
            Vector(query).add_to(&mut sum, 1.0);
            for chunk in
                chunks.iter().filter(|chunk| scope.locate(chunk.at).0.model.as_ref() == Some(model))
            {
                if let Some((_, stored)) = self.pair(scope, chunk.at).await? {
                    stored.add_to(&mut sum, pull / chunks.len() as f32);
                }
            }
            moved.push((model.clone(), quantize(&sum)?));
        }
        Ok(Self(moved))
    }
}

pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(x, y)| x * y).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}
