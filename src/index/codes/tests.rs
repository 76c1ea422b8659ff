use super::{Codes, Target, nearest, rotation::Rotation, write};
use crate::{
    index::{
        Mask,
        vectors::{Vector, quantize},
    },
    storage::{BlobId, Blobs, NewBlobs, memory::MemoryStore},
};
use futures::executor::block_on as wait;
use std::rc::Rc;

const COUNT: usize = 1500;

/// Vectors in twenty clusters, all of which share `offset` times one direction, as E5's do.
fn vectors(dimensions: usize, offset: f32) -> Vec<Vec<u8>> {
    let noise = |seed: usize| {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        (0..dimensions).map(move |_| random.f32() - 0.5)
    };
    let vector = |number: usize| {
        let parts = noise(number).zip(noise(9000 + number % 20)).zip(noise(9999));
        quantize(&Vec::from_iter(parts.map(|((own, near), all)| own + near + offset * all)))
    };
    (0..COUNT + 20).map(|number| vector(number).unwrap()).collect()
}

struct Coded {
    blobs: Blobs,
    id: BlobId,
    bytes: Vec<u8>,
    packs: Vec<BlobId>,
}

impl Coded {
    fn new(vectors: &[Vec<u8>]) -> Self {
        let (mut out, store) = (NewBlobs::default(), MemoryStore::default());
        let vectors = Vec::from_iter(vectors.iter().map(|vector| Vector(vector)));
        let (id, packs) = wait(write(&vectors, &mut out)).unwrap();
        store.blobs.borrow_mut().extend(out.into_vec());
        let bytes = store.blobs.borrow()[&id].clone();
        Self { blobs: Blobs::new(Rc::new(store)), id, bytes, packs }
    }

    fn search(
        &self,
        query: &[u8],
        admitted: Option<&Mask>,
        rescored: usize,
    ) -> Option<Vec<(u32, f32)>> {
        let codes = Rc::new(Codes::decode(self.id, &self.bytes, &self.packs).ok()?);
        let (admitted_rows, chunks) = (codes.count(), Rc::new((0..codes.count() as u32).collect()));
        let target = Target { blobs: &self.blobs, codes, chunks, admitted, admitted_rows };
        let mut found = wait(nearest(&[target], Vector(query), 20, rescored)).ok()?;
        found.sort_by(|a, b| b.cosine.total_cmp(&a.cosine));
        Some(found.iter().map(|one| (one.chunk, one.cosine)).collect())
    }
}

#[test]
fn the_rotation_keeps_angles_and_spreads_a_spike() {
    for dimensions in [3, 72, 384, 500] {
        let (rotation, all) = (Rotation::new(dimensions), vectors(dimensions, 0.0));
        let [a, b] = [0, 20].map(|at| Vector(&all[at]));
        let rotated: f32 =
            rotation.apply(a).iter().zip(rotation.apply(b)).map(|(a, b)| a * b).sum();
        assert!((rotated - a.cosine(b)).abs() < 1e-4);
    }
    let spike = quantize(&Vec::from_iter((0..384).map(|at| f32::from(at == 380)))).unwrap();
    assert!(Rotation::new(384).apply(Vector(&spike)).iter().all(|value| value.abs() < 0.25));
}

#[test]
fn the_true_neighbours_are_found_with_and_without_a_filter() {
    let mut tenth = Mask::empty(COUNT as u32);
    (0..COUNT as u32).step_by(11).for_each(|at| tenth.insert(at..at + 1));
    for (dimensions, offset) in [(384, 0.0), (200, 3.0), (40, 0.0)] {
        let all = vectors(dimensions, offset);
        let coded = Coded::new(&all[..COUNT]);
        for admitted in [None, Some(&tenth)] {
            let mut agreeing = 0;
            for query in &all[COUNT..] {
                let cosine = |at: u32| Vector(query).cosine(Vector(&all[at as usize]));
                let mut best = Vec::from_iter(0..COUNT as u32);
                best.retain(|&at| admitted.is_none_or(|mask| mask.contains(at)));
                best.sort_by_cached_key(|&at| (-cosine(at) * 1e6) as i32);
                let found = coded.search(query, admitted, 20).unwrap();
                assert!(found.iter().all(|&(at, own)| own == cosine(at) && best.contains(&at)));
                agreeing += found[..10].iter().filter(|(at, _)| best[..10].contains(at)).count();

                let estimates = coded.search(query, admitted, 0).unwrap();
                let bound = 0.7 / (dimensions as f32).sqrt();
                assert!(estimates.iter().all(|&(at, own)| (own - cosine(at)).abs() < bound));
            }
            assert!(agreeing >= 194, "{agreeing} of 200, with {dimensions} dimensions");
        }
    }
}

#[test]
fn equal_vectors_and_zero_vectors_are_coded_too() {
    let mut all = vec![quantize(&[1.0, 2.0, 3.0]).unwrap(); 600];
    all.extend([quantize(&[0.0; 3]).unwrap(), quantize(&[-3.0, 0.0, 1.0]).unwrap()]);
    let coded = Coded::new(&all);
    assert_eq!(coded.search(&all[601], None, 5).unwrap()[0].0, 601);
    assert!(coded.search(&all[600], None, 0).unwrap().iter().all(|(_, cosine)| *cosine == 0.0));
}

#[test]
fn forged_codes_are_refused_or_can_be_searched() {
    let all = vectors(8, 0.0);
    let mut coded = Coded::new(&all[..300]);
    let (whole, mut random, mut refused) = (coded.bytes.clone(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..500 {
        coded.bytes.clone_from(&whole);
        coded.bytes[random.usize(..whole.len())] =
            [0xff, 0x7f, 0, random.u8(..)][random.usize(..4)];
        match coded.search(&all[0], None, 5) {
            Some(found) => assert!(found.iter().all(|(_, cosine)| cosine.is_finite())),
            None => refused += 1,
        }
    }
    assert!((20..480).contains(&refused), "{refused} were refused");
}
