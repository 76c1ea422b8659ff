use async_trait::async_trait;
use citelet::{
    Block, BlockKind, Document, Error, Result,
    host::{Clock, Embedder, Model, Parser, Purpose, Reranker},
    library::{
        AddOutcome, Library, NewDocument,
        repair::{Repair, repair},
    },
    retrieve::{Corpus, Hit, Mode, Retrieval, SearchOptions, Searcher},
    storage::{BlobId, Store, memory::MemoryStore},
    text::{Language, terms},
    trace::Trace,
};
pub use futures::executor::block_on as wait;
use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    io::Read,
    rc::Rc,
};

/// Advances by a millisecond whenever it is read.
#[derive(Default)]
pub struct TickingClock(pub Cell<f64>);

#[async_trait(?Send)]
impl Clock for TickingClock {
    fn now(&self) -> f64 {
        self.0.replace(self.0.get() + 1.0)
    }

    async fn sleep(&self, _: f64) {}
}

pub fn model(id: &str) -> Model {
    Model { id: id.to_owned(), english_only: true }
}

/// Sums a random vector for each word. "Car" and "automobile" share one, as in a real model.
#[derive(Default)]
pub struct WordEmbedder {
    pub passages: RefCell<Vec<String>>,
    /// Fails once this many passages have been embedded.
    pub fails_after: Cell<Option<usize>>,
}

#[async_trait(?Send)]
impl Embedder for WordEmbedder {
    async fn embed(
        &self,
        model: &Model,
        purpose: Purpose,
        texts: &[String],
    ) -> Result<Vec<Vec<f32>>> {
        if self.fails_after.get().is_some_and(|most| self.passages.borrow().len() >= most) {
            return Err(Error::new("model-not-ready", "The model is gone."));
        }
        if purpose == Purpose::Passage {
            self.passages.borrow_mut().extend_from_slice(texts);
        }
        let embed = |text: &String| {
            let mut sum = vec![0.0; 96];
            for term in terms(&text.replace("automobile", "car"), Language::ENGLISH) {
                let seed = [&model.id, &term].into_iter().flat_map(|part| part.bytes());
                let mut random =
                    fastrand::Rng::with_seed(seed.fold(0, |hash: u64, byte| {
                        hash.wrapping_mul(131).wrapping_add(byte.into())
                    }));
                sum.iter_mut().for_each(|value| *value += random.f32() - 0.5);
            }
            sum
        };
        Ok(texts.iter().map(embed).collect())
    }
}

/// Gives a passage the logit that it carries, as in "logit=4", else -10.
#[derive(Default)]
pub struct MarkReranker(pub Cell<usize>);

#[async_trait(?Send)]
impl Reranker for MarkReranker {
    async fn score(&self, _: &str, passages: &[String]) -> Result<Vec<f32>> {
        self.0.set(self.0.get() + passages.len());
        Ok(passages
            .iter()
            .map(|text| text.split_once("logit=").map_or(-10.0, |(_, mark)| mark.parse().unwrap()))
            .collect())
    }
}

pub fn record(source: &str, text: &str) -> NewDocument {
    NewDocument { source: source.to_owned(), ..NewDocument::default() }.with_text("", text)
}

/// Reads a file as paragraphs and `# ` headings, unless it is one that needs a password.
pub struct PlainParser;

#[async_trait(?Send)]
impl Parser for PlainParser {
    async fn parse(&self, source: &str, bytes: &[u8]) -> Result<Option<Document>> {
        let text = String::from_utf8_lossy(bytes);
        Ok((!source.starts_with("locked")).then(|| text_file(source, &text).document))
    }
}

pub fn text_file(source: &str, text: &str) -> NewDocument {
    let block = |text: &str| match text.strip_prefix("# ") {
        Some(heading) => Block::heading(1, heading),
        None => Block::new(BlockKind::Paragraph, text),
    };
    let blocks = text.split("\n\n").map(block).collect();
    NewDocument {
        source: source.to_owned(),
        hash: BlobId::of(text.as_bytes()).to_string(),
        original: text.into(),
        document: Document { format: "text".into(), blocks, ..Document::default() },
        ..NewDocument::default()
    }
}

pub fn try_repair(store: Rc<dyn Store>) -> Result<Repair> {
    wait(repair("test", store, Rc::new(TickingClock::default()), &PlainParser))
}

pub fn copy_of(store: &MemoryStore) -> Rc<MemoryStore> {
    let copy = MemoryStore::default();
    copy.manifest.replace(store.manifest.borrow().clone());
    copy.blobs.replace(store.blobs.borrow().clone());
    Rc::new(copy)
}

pub fn are_equal(one: &MemoryStore, other: &MemoryStore) -> bool {
    one.manifest == other.manifest && one.blobs == other.blobs
}

/// Whether the store holds the blobs that its manifest names, and no others.
pub fn is_tidy(store: &Rc<MemoryStore>) -> bool {
    let needed: BTreeSet<_> = Fixture::open(store).library.snapshot().blob_ids().collect();
    store.blobs.borrow().keys().eq(&needed)
}

pub fn keyword() -> SearchOptions {
    SearchOptions { mode: Some(Mode::Keyword), ..SearchOptions::default() }
}

pub fn sources(hits: &[Hit]) -> Vec<&str> {
    hits.iter().map(|hit| hit.source.as_str()).collect()
}

/// What the zlib stream at the start of `bytes` holds, and its length.
pub fn inflated(bytes: &[u8]) -> Option<(Vec<u8>, usize)> {
    let [0x78, flags, ..] = *bytes else { return None };
    u16::from_be_bytes([0x78, flags]).is_multiple_of(31).then_some(())?;
    let (mut decoder, mut content) = (flate2::bufread::ZlibDecoder::new(bytes), Vec::new());
    decoder.read_to_end(&mut content).ok()?;
    Some((content, decoder.total_in() as usize))
}

/// The blobs that have the text, as it is or deflated.
pub fn holding(store: &MemoryStore, text: &str) -> Vec<BlobId> {
    let has = |bytes: &[u8]| bytes.windows(text.len()).any(|window| window == text.as_bytes());
    let has_deflated =
        |blob: &[u8]| (0..blob.len()).any(|at| inflated(&blob[at..]).is_some_and(|it| has(&it.0)));
    let blobs = store.blobs.borrow();
    blobs.iter().filter(|(_, blob)| has(blob) || has_deflated(blob)).map(|(id, _)| *id).collect()
}

pub fn holds_bytes(store: &MemoryStore, text: &str) -> bool {
    !holding(store, text).is_empty()
}

pub struct Fixture {
    pub library: Rc<Library>,
    pub embedder: Rc<WordEmbedder>,
    pub reranker: Rc<MarkReranker>,
}

impl Fixture {
    pub fn try_open(store: Rc<dyn Store>) -> Result<Self> {
        let library =
            wait(Library::open("test", store, Rc::new(TickingClock::default()), Box::new(|| ())))?;
        Ok(Self { library: Rc::new(library), embedder: Rc::default(), reranker: Rc::default() })
    }

    pub fn open(store: &Rc<MemoryStore>) -> Self {
        Self::try_open(store.clone()).unwrap()
    }

    pub fn with(documents: &[(&str, &str)]) -> Self {
        let fixture = Self::open(&Rc::default());
        fixture.add(documents);
        fixture
    }

    pub fn add<S: AsRef<str>>(&self, documents: &[(S, S)]) -> Vec<AddOutcome> {
        let records = documents.iter().map(|(source, text)| record(source.as_ref(), text.as_ref()));
        wait(self.library.add(records.collect())).unwrap()
    }

    pub fn remove(&self, source: &str) {
        wait(self.library.remove(&[source.to_owned()])).unwrap();
    }

    pub fn try_embed(&self, id: &str) -> Result<()> {
        wait(self.library.use_model(model(id)))?;
        wait(self.library.embed_pending(&*self.embedder, &|| false))
    }

    pub fn embedded(self) -> Self {
        self.try_embed("words").unwrap();
        self
    }

    pub fn searcher(&self) -> Searcher {
        Searcher {
            libraries: vec![self.library.clone()],
            embedder: Some(self.embedder.clone()),
            reranker: Some(self.reranker.clone()),
            clock: Rc::new(TickingClock::default()),
            on_first_hits: None,
        }
    }

    pub fn try_search(&self, query: &str, options: &SearchOptions) -> Result<(Retrieval, Trace)> {
        let mut trace = Trace::default();
        Ok((wait(self.searcher().search(query, options, &mut trace))?, trace))
    }

    pub fn search(&self, query: &str, options: &SearchOptions) -> Retrieval {
        self.try_search(query, options).unwrap().0
    }

    /// The sources that a keyword search finds, best first.
    pub fn find(&self, query: &str) -> Vec<String> {
        self.search(query, &keyword()).hits.into_iter().map(|hit| hit.source).collect()
    }
}

/// What is marked in the best hit.
pub fn highlighted(fixture: &Fixture, query: &str) -> Vec<String> {
    let hit = &fixture.search(query, &keyword()).hits[0];
    let units: Vec<u16> = hit.text.encode_utf16().collect();
    hit.highlights
        .iter()
        .map(|&(start, end)| String::from_utf16(&units[start as usize..end as usize]).unwrap())
        .collect()
}
