//! Background work, as one workflow.

use crate::support::*;
use async_trait::async_trait;
use citelet::{
    Error, Result,
    host::{Embedder, GraphBuilder, Model, Purpose},
    library::Upkeep,
    storage::memory::MemoryStore,
};
use futures::{FutureExt, lock::Mutex};
use std::{
    cell::{Cell, RefCell},
    pin::pin,
    rc::Rc,
};

/// Fails with each of `faults` in turn, and waits while `gate` is held.
#[derive(Default)]
struct Host {
    words: WordEmbedder,
    faults: RefCell<Vec<&'static str>>,
    gate: Mutex<()>,
    calls: Cell<usize>,
}

#[async_trait(?Send)]
impl Embedder for Host {
    async fn embed(&self, model: &Model, to: Purpose, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        self.calls.update(|calls| calls + 1);
        drop(self.gate.lock().await);
        let fault = self.faults.borrow_mut().pop();
        match fault {
            Some(code) => Err(Error::new(code, "Injected.")),
            None => self.words.embed(model, to, texts).await,
        }
    }
}

#[async_trait(?Send)]
impl GraphBuilder for Host {
    async fn build(&self, _: Vec<u8>) -> Result<Vec<u8>> {
        unreachable!("these libraries are too small for a graph")
    }
}

fn set_up(faults: &[&'static str]) -> (Rc<MemoryStore>, Fixture, Rc<Host>, Upkeep) {
    let store = Rc::default();
    let fixture = Fixture::open(&store);
    wait(fixture.library.use_model(model("words"))).unwrap();
    fixture.add(&[("kept", "The car stays."), ("secret", "The password is swordfish.")]);
    let host = Rc::new(Host { faults: faults.to_vec().into(), ..Host::default() });
    let upkeep = Upkeep::new(fixture.library.clone(), Some(host.clone()), host.clone());
    (store, fixture, host, upkeep)
}

fn pending(fixture: &Fixture) -> u32 {
    wait(fixture.library.status()).unwrap().pending
}

#[test]
fn one_run_purges_merges_and_embeds() {
    let (store, fixture, _, upkeep) = set_up(&[]);
    (0..8).for_each(|n| drop(fixture.add(&[(format!("note{n}"), format!("Note {n}."))])));
    fixture.remove("secret");
    wait(upkeep.run()).unwrap();
    assert_eq!((pending(&fixture), fixture.library.snapshot().segments.len()), (0, 1));
    assert!(!holds_bytes(&store, "swordfish") && is_tidy(&store));
}

#[test]
fn a_purge_does_not_wait_for_embedding_and_runs_share_the_work() {
    let (store, fixture, host, upkeep) = set_up(&[]);
    let gate = host.gate.try_lock();
    let (mut first, mut second) = (pin!(upkeep.run()), pin!(upkeep.run()));
    assert!(first.as_mut().now_or_never().is_none());
    fixture.remove("secret");
    assert!(second.as_mut().now_or_never().is_none());
    assert!(!holds_bytes(&store, "swordfish"));
    drop(gate);
    wait(async { futures::try_join!(first, second) }).unwrap();
    assert_eq!((pending(&fixture), host.calls.get()), (0, 1));
}

#[test]
fn a_run_that_is_dropped_while_it_waits_blocks_no_later_one() {
    let (_, fixture, host, upkeep) = set_up(&[]);
    let gate = host.gate.try_lock();
    assert!(async { futures::join!(upkeep.run(), upkeep.run()) }.now_or_never().is_none());
    drop(gate);
    wait(upkeep.run()).unwrap();
    assert_eq!(pending(&fixture), 0);
}

#[test]
fn a_crashed_worker_is_tried_three_times() {
    let (_, fixture, _, upkeep) = set_up(&["worker-crashed"; 2]);
    wait(upkeep.run()).unwrap();
    assert_eq!(pending(&fixture), 0);
    let (.., upkeep) = set_up(&["worker-crashed"; 3]);
    assert_eq!(wait(upkeep.run()).unwrap_err().code, "worker-crashed");
}

#[test]
fn a_failure_pauses_embedding_but_not_purging() {
    let (store, fixture, host, upkeep) = set_up(&["model-failed"]);
    assert_eq!(wait(upkeep.run()).unwrap_err().code, "model-failed");
    fixture.remove("secret");
    wait(upkeep.run()).unwrap();
    assert_eq!((pending(&fixture), host.calls.get()), (1, 1));
    assert!(!holds_bytes(&store, "swordfish"));
    upkeep.set_paused(false);
    wait(upkeep.run()).unwrap();
    assert_eq!(pending(&fixture), 0);
}
