//! The Rust core with no wasm and no JavaScript. In a checkout, run:
//!
//!     cargo run --example rust-core
//!
//! The core does no I/O, so its host supplies a store, a clock, an embedder and a graph builder.

use async_trait::async_trait;
use citelet::{
    Result,
    host::{Clock, Embedder, GraphBuilder, Model, Purpose},
    index::graph,
    library::{Library, NewDocument, Upkeep},
    retrieve::{Corpus, SearchOptions, Searcher},
    storage::memory::MemoryStore,
    trace::Trace,
};
use futures::executor::block_on;
use std::{
    rc::Rc,
    thread,
    time::{Duration, UNIX_EPOCH},
};

const DOCUMENTS: [(&str, &str); 3] = [
    ("lease", "Either party must give sixty days' notice."),
    ("pets", "Dogs are welcome in the building."),
    ("rent", "Rent is due on the first of the month."),
];
const TOPICS: [&[&str]; 3] =
    [&["notice", "leave", "cancel"], &["dog", "puppy", "kitten"], &["rent", "pay", "cost"]];

struct Host;

#[async_trait(?Send)]
impl Clock for Host {
    fn now(&self) -> f64 {
        UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1000.0
    }

    /// This program does one thing at a time. A server would await its runtime's timer.
    async fn sleep(&self, milliseconds: f64) {
        thread::sleep(Duration::from_secs_f64(milliseconds / 1000.0));
    }
}

/// A toy with one dimension for each topic. Call a real model here.
#[async_trait(?Send)]
impl Embedder for Host {
    async fn embed(&self, _: &Model, _: Purpose, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        let embed = |text: &String| {
            let text = text.to_lowercase();
            let count = |words: &[&str]| words.iter().filter(|word| text.contains(*word)).count();
            // A vector of zeros would have no direction.
            TOPICS.map(|words| count(words) as f32 + 0.01).to_vec()
        };
        Ok(texts.iter().map(embed).collect())
    }
}

/// Only a large site needs an HNSW graph. A server would build it on another thread.
#[async_trait(?Send)]
impl GraphBuilder for Host {
    async fn build(&self, values: Vec<u8>) -> Result<Vec<u8>> {
        graph::build(values)
    }
}

/// One line for each query, with its best passage.
async fn search(queries: &[&str]) -> Result<Vec<String>> {
    let host = Rc::new(Host);
    // To keep the library, implement `storage::Store` over a folder or a database.
    let store = Rc::new(MemoryStore::default());
    let library = Rc::new(Library::open("house", store, host.clone(), Box::new(|| ())).await?);

    // Keyword search works as soon as `add` returns.
    let documents = DOCUMENTS.map(|(source, text)| {
        NewDocument { source: source.into(), ..NewDocument::default() }.with_text("", text)
    });
    library.add(documents.into()).await?;

    // Upkeep embeds, merges and purges. Run it after every change.
    library.use_model(Model { id: "topics-v1".into(), english_only: true }).await?;
    Upkeep::new(library.clone(), Some(host.clone()), host.clone()).run().await?;

    let searcher = Searcher {
        libraries: vec![library],
        embedder: Some(host.clone()),
        reranker: None,
        clock: host,
        on_first_hits: None,
    };
    let mut lines = Vec::new();
    for query in queries {
        let found =
            searcher.search(query, &SearchOptions::default(), &mut Trace::default()).await?;
        lines.push(match found.hits.first() {
            Some(hit) => format!("{query} -> {}: {}", hit.source, hit.text),
            None => format!("{query} -> nothing"),
        });
    }
    Ok(lines)
}

/// No document has the word "puppy", so only the vectors can find the second.
const QUERIES: [&str; 2] = ["sixty days", "puppy"];

fn main() -> Result<()> {
    println!("{}", block_on(search(&QUERIES))?.join("\n"));
    Ok(())
}

#[test]
fn finds_one_passage_by_its_words_and_one_by_its_meaning() {
    assert_eq!(
        block_on(search(&QUERIES)).unwrap(),
        [
            "sixty days -> lease: Either party must give sixty days' notice.",
            "puppy -> pets: Dogs are welcome in the building.",
        ]
    );
}
