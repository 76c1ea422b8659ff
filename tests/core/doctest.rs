// The hosts and imports that the examples in the core's doc comments take for granted.

#[allow(unused_imports)]
pub use {
    citelet::{host::*, library::*, retrieve::*, storage::memory::MemoryStore, trace::Trace},
    futures::executor::block_on,
    std::rc::Rc,
};

pub struct StoppedClock;

#[async_trait::async_trait(?Send)]
impl Clock for StoppedClock {
    fn now(&self) -> f64 {
        0.0
    }

    async fn sleep(&self, _: f64) {}
}

pub struct MyEmbedder;

#[async_trait::async_trait(?Send)]
impl Embedder for MyEmbedder {
    async fn embed(&self, _: &Model, _: Purpose, all: &[String]) -> citelet::Result<Vec<Vec<f32>>> {
        Ok(all.iter().map(|text| vec![1.0, text.len() as f32]).collect())
    }
}

pub struct InThisThread;

#[async_trait::async_trait(?Send)]
impl GraphBuilder for InThisThread {
    async fn build(&self, values: Vec<u8>) -> citelet::Result<Vec<u8>> {
        citelet::index::graph::build(values)
    }
}

pub async fn with_lease() -> citelet::Result<Rc<Library>> {
    let (store, clock) = (Rc::new(MemoryStore::default()), Rc::new(StoppedClock));
    let library = Library::open("contracts", store, clock, Box::new(|| ())).await?;
    let lease = NewDocument { source: "lease".into(), ..Default::default() };
    library.add(vec![lease.with_text("Lease", "Give sixty days' notice.")]).await?;
    Ok(Rc::new(library))
}
