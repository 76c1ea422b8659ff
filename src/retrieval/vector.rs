//! Nearest-neighbour search. A batch is searched by its codes or through its graph, and if it has
//! neither, by an exact scan.

use super::{
    Scope, Scored, SearchOptions,
    scope::{Best, Part},
};
use crate::{
    Result,
    host::{Embedder, Model, Purpose},
    index::{
        Batch,
        codes::{self, Target},
        graph,
        vectors::{Vector, quantize, quantized},
    },
};

/// A graph cannot filter, so it serves only where nearly all of its neighbours will be admitted.
const MIN_ADMITTED_SHARE: f32 = 0.9;
/// Of what the codes find, so many get their true cosines. Each may cost a read.
const RESCORED_A_HIT: usize = 2;
const LEAST_RESCORED: usize = 20;
/// So few are soon all in the cache, and then all that is found gets its true cosine.
const FEW_VECTORS: u32 = 1 << 15;
/// Enough reads side by side to hide a store's latency, and few enough to bound memory.
const BATCHES_AT_A_TIME: usize = 8;

/// The query's vector under each model of the scope.
#[derive(Clone, Default)]
pub struct QueryVectors {
    pub by_model: Vec<(Model, Vec<u8>)>,
    /// Chunks whose vectors are not in their libraries yet, with those.
    pub early: Vec<(u32, Vec<u8>)>,
}

/// How many vectors were searched in each way.
#[derive(Clone, Copy, Default)]
pub struct Methods {
    pub codes: u32,
    pub graph: u32,
    pub scan: u32,
}

impl Methods {
    pub fn name(self) -> String {
        let all = [("codes", self.codes), ("hnsw", self.graph), ("exact", self.scan)];
        let used =
            Vec::from_iter(all.iter().filter(|(_, count)| *count > 0).map(|(name, _)| *name));
        if used.is_empty() { "exact".into() } else { used.join("+") }
    }

    pub fn vectors(self) -> u32 {
        self.codes + self.graph + self.scan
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
    quantized(&embedder.embed(model, purpose, texts).await?, texts.len())
}

impl QueryVectors {
    /// The weighted sum of the texts' vectors.
    pub async fn embed(
        models: &[&Model],
        embedder: &dyn Embedder,
        texts: &[(String, f32)],
    ) -> Result<Self> {
        let (texts, weights): (Vec<String>, Vec<f32>) = texts.iter().cloned().unzip();
        let mut found = Vec::new();
        for &model in models {
            let mut sum = Vec::new();
            for (vector, &weight) in
                embed(embedder, model, Purpose::Query, &texts).await?.iter().zip(&weights)
            {
                Vector(vector).add_to(&mut sum, weight);
            }
            found.push((model.clone(), quantize(&sum)?));
        }
        Ok(Self { by_model: found, early: Vec::new() })
    }

    pub async fn search(
        &self,
        scope: &Scope,
        depth: usize,
        options: &SearchOptions,
    ) -> Result<(Vec<Scored>, Methods)> {
        let (mut best, mut methods) = (Best::new(scope, depth), Methods::default());
        for (model, query) in &self.by_model {
            let parts = scope.parts.iter().filter(|part| part.model.as_ref() == Some(model));
            let mut jobs = Vec::new();
            for part in parts {
                let share = part.admitted_chunks() as f32 / part.segment.chunks() as f32;
                let job = |batch| Job::new(part, batch, share, depth, options.exact);
                jobs.extend(part.segment.batches(&model.id).filter(|_| share > 0.0).map(job));
            }
            let (mut targets, mut firsts) = (Vec::new(), Vec::new());
            for jobs in jobs.chunks(BATCHES_AT_A_TIME) {
                crate::join::all(jobs.iter().map(Job::load)).await?;
                for job in jobs {
                    if job.batch.is_coded() && !options.exact {
                        methods.codes += job.batch.entry.count;
                        targets.push(job.target().await?);
                        firsts.push(job.part.first_chunk);
                    } else {
                        job.search(Vector(query), &mut best, &mut methods).await?;
                    }
                }
            }
            let rescored = match methods.codes {
                ..=FEW_VECTORS => depth,
                _ => (RESCORED_A_HIT * options.limit).max(LEAST_RESCORED),
            };
            for found in codes::nearest(&targets, Vector(query), depth, rescored).await? {
                best.offer(Scored { at: firsts[found.target] + found.chunk, score: found.cosine });
            }
        }
        let early = Vec::from_iter(self.early.iter().map(|&(at, _)| Scored { at, score: 0.0 }));
        for (one, (_, score)) in early.iter().zip(self.cosines(scope, &early).await?) {
            best.offer(Scored { score, ..*one });
        }
        Ok((best.into_ranking(), methods))
    }

    /// For each of these chunks that has a vector yet: its model, the query's vector and its own.
    async fn pairs(&self, scope: &Scope, chunks: &[Scored]) -> Result<Vec<Pair<'_>>> {
        let pair = async |scored: &Scored| {
            let (part, chunk) = scope.locate(scored.at);
            let Some((model, query)) =
                self.by_model.iter().find(|own| Some(&own.0) == part.model.as_ref())
            else {
                return Ok(None);
            };
            let stored = match self.early.iter().find(|(at, _)| *at == scored.at) {
                Some((_, early)) => Some(early.clone()),
                None => part.segment.vectors_of(&model.id, &[chunk]).await?.pop().map(|it| it.1),
            };
            let Some(stored) = stored else { return Ok(None) };
            Vector(query).expect_dimensions(Vector(&stored).dimensions())?;
            Ok(Some((model, Vector(query), stored)))
        };
        Ok(crate::join::all(chunks.iter().map(pair)).await?.into_iter().flatten().collect())
    }

    /// For each of these chunks that has a vector yet, its model and its cosine with the query.
    pub async fn cosines(&self, scope: &Scope, chunks: &[Scored]) -> Result<Vec<(&Model, f32)>> {
        let pairs = self.pairs(scope, chunks).await?.into_iter();
        Ok(pairs.map(|(model, query, stored)| (model, query.cosine(Vector(&stored)))).collect())
    }

    /// Pseudo-relevance feedback: pulls the query toward the mean of some chunks' vectors.
    pub async fn rocchio(&self, scope: &Scope, chunks: &[Scored], pull: f32) -> Result<Self> {
        let (pairs, mut moved) = (self.pairs(scope, chunks).await?, Vec::new());
        for (model, query) in &self.by_model {
            let mut sum = Vec::new();
            Vector(query).add_to(&mut sum, 1.0);
            for (_, _, stored) in pairs.iter().filter(|pair| pair.0 == model) {
                Vector(stored).add_to(&mut sum, pull / chunks.len() as f32);
            }
            moved.push((model.clone(), quantize(&sum)?));
        }
        Ok(Self { by_model: moved, early: self.early.clone() })
    }
}

type Pair<'a> = (&'a Model, Vector<'a>, Vec<u8>);

/// The search of one batch.
struct Job<'a> {
    part: &'a Part,
    batch: Batch<'a>,
    /// Of its segment's chunks.
    admitted_share: f32,
    may_use_graph: bool,
}

impl<'a> Job<'a> {
    fn new(
        part: &'a Part,
        batch: Batch<'a>,
        admitted_share: f32,
        depth: usize,
        exact: bool,
    ) -> Self {
        let may_use_graph = !exact
            && batch.entry.count >= graph::MIN_VECTORS
            && depth <= graph::EF_SEARCH
            && admitted_share >= MIN_ADMITTED_SHARE;
        Self { part, batch, admitted_share, may_use_graph }
    }

    async fn load(&self) -> Result<()> {
        futures::try_join!(self.batch.chunks(), self.batch.dimensions())?;
        if self.may_use_graph { self.batch.graph().await.map(drop) } else { Ok(()) }
    }

    async fn target(&self) -> Result<Target<'a>> {
        Ok(Target {
            blobs: self.batch.blobs,
            codes: self.batch.codes().await?,
            chunks: self.batch.chunks().await?,
            admitted: self.part.admitted.as_deref(),
            admitted_rows: (self.admitted_share * self.batch.entry.count as f32) as usize,
        })
    }

    /// By its graph, or by every vector.
    async fn search(
        &self,
        query: Vector<'_>,
        best: &mut Best<'_>,
        methods: &mut Methods,
    ) -> Result<()> {
        let (Self { part, batch, .. }, chunks) = (self, self.batch.chunks().await?);
        query.expect_dimensions(batch.dimensions().await?)?;
        let mut offer =
            |row: usize, score| best.offer(Scored { at: part.first_chunk + chunks[row], score });
        let admits = |row: &usize| part.admits(chunks[*row]);
        if batch.is_coded() {
            methods.scan += batch.entry.count;
            let codes = batch.codes().await?;
            let rows = Vec::from_iter(codes.rows_by_page().filter(admits));
            let mut visit = |row, vector: Vector| offer(row, query.cosine(vector));
            return codes.visit_rows(batch.blobs, &rows, &mut visit).await;
        }
        let vectors = batch.vectors().await?;
        if self.may_use_graph
            && let Some(graph) = batch.graph().await?
        {
            methods.graph += batch.entry.count;
            let found = graph.search(&vectors, query).into_iter().filter(|(row, _)| admits(row));
            found.for_each(|(row, score)| offer(row, score));
        } else {
            methods.scan += batch.entry.count;
            let rows = (0..chunks.len()).filter(admits);
            rows.for_each(|row| offer(row, query.cosine(vectors.get(row))));
        }
        Ok(())
    }
}

pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(x, y)| x * y).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}
