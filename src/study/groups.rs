//! Groups documents by their vectors, with Ward's method. The silhouette chooses how many groups.

use crate::{
    Result,
    index::vectors::{Vector, quantize},
    sort::Order,
};

const MOST_GROUPS: usize = 12;
/// The groups are found among so many documents, and the others join the nearest.
const MOST_SAMPLED: usize = 300;
/// In a small library, what fits nowhere ends up together.
const SMALL_GROUP: usize = 32;

/// The unit vector in the direction of their sum.
pub fn centroid<'a>(vectors: impl Iterator<Item = &'a Vec<u8>>) -> Result<Vec<u8>> {
    let mut sum = Vec::new();
    vectors.for_each(|vector| Vector(vector).add_to(&mut sum, 1.0));
    quantize(&sum)
}

/// Each group's members, the most typical first. The largest group comes first. In a small group, a
/// member whose cosine with every other is below `least` becomes a group of its own.
pub fn groups(vectors: &[Vec<u8>], least: f32) -> Result<Vec<Vec<usize>>> {
    if vectors.is_empty() {
        return Ok(Vec::new());
    }
    let sample = Vec::from_iter(vectors.iter().step_by(vectors.len().div_ceil(MOST_SAMPLED)));
    let mut centroids = Vec::new();
    for members in ward(&sample) {
        centroids.push(centroid(members.iter().map(|&at| sample[at]))?);
    }
    let mut groups = vec![Vec::new(); centroids.len()];
    for (at, vector) in vectors.iter().enumerate() {
        let cosines = centroids.iter().map(|own| Vector(own).cosine(Vector(vector))).enumerate();
        let (nearest, cosine) = cosines.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        groups[nearest].push((at, cosine));
    }
    let mut alone = Vec::new();
    for members in groups.iter_mut().filter(|members| members.len() <= SMALL_GROUP) {
        let all = Vec::from_iter(members.iter().map(|one| one.0));
        let is_like =
            |a: usize, b: usize| a != b && Vector(&vectors[a]).cosine(Vector(&vectors[b])) >= least;
        let is_stray = |one: &mut (usize, f32)| !all.iter().any(|&other| is_like(one.0, other));
        alone.extend(members.extract_if(.., is_stray).map(|one| vec![one]));
    }
    groups.extend(alone);
    groups.retain(|members| !members.is_empty());
    groups.order_by(|a, b| b.len().cmp(&a.len()));
    groups.iter_mut().for_each(|members| members.order_by(|a, b| b.1.total_cmp(&a.1)));
    Ok(groups.into_iter().map(|members| members.iter().map(|one| one.0).collect()).collect())
}

fn ward(vectors: &[&Vec<u8>]) -> Vec<Vec<usize>> {
    let row = |one: &&Vec<u8>| {
        Vec::from_iter(
            vectors.iter().map(|other| (1.0 - Vector(one).cosine(Vector(other))).max(0.0)),
        )
    };
    let distances = Vec::from_iter(vectors.iter().map(row));
    let (mut costs, mut groups) =
        (distances.clone(), Vec::from_iter((0..vectors.len()).map(|at| vec![at])));
    let mut open = Vec::from_iter(0..vectors.len());
    // Two halves of a large library are no overview, however clear the split is.
    let fewest = ((vectors.len() / 4).isqrt()).clamp(1, MOST_GROUPS / 2);
    let mut best = (f32::MIN, Vec::new());
    loop {
        if open.len() <= MOST_GROUPS {
            let own = Vec::from_iter(open.iter().map(|&at| groups[at].clone()));
            let score = silhouette(&own, &distances);
            best = if score > best.0 { (score, own) } else { best };
        }
        let pairs =
            open.iter().enumerate().flat_map(|(at, &a)| open[..at].iter().map(move |&b| (a, b)));
        let cheapest = pairs.min_by(|x, y| costs[x.0][x.1].total_cmp(&costs[y.0][y.1]));
        let Some((gone, kept)) = cheapest.filter(|_| open.len() > fewest) else { return best.1 };
        open.retain(|&at| at != gone);
        // The formula of Lance and Williams.
        for &other in open.iter().filter(|&&other| other != kept) {
            let [a, b, c] = [gone, kept, other].map(|at| groups[at].len() as f32);
            let cost =
                (a + c) * costs[gone][other] + (b + c) * costs[kept][other] - c * costs[gone][kept];
            costs[kept][other] = cost / (a + b + c);
            costs[other][kept] = costs[kept][other];
        }
        let members = std::mem::take(&mut groups[gone]);
        groups[kept].extend(members);
    }
}

/// How much nearer the members are to their own group than to the next. One that is alone counts
/// 0, as do all if there is one group.
fn silhouette(groups: &[Vec<usize>], distances: &[Vec<f32>]) -> f32 {
    let mut sum = 0.0;
    for own in groups.iter().filter(|own| own.len() > 1 && groups.len() > 1) {
        for &member in own {
            let total =
                |group: &Vec<usize>| group.iter().map(|&at| distances[member][at]).sum::<f32>();
            let within = total(own) / (own.len() - 1) as f32;
            let others = groups.iter().filter(|other| other[0] != own[0]);
            let between =
                others.map(|other| total(other) / other.len() as f32).fold(f32::MAX, f32::min);
            sum += (between - within) / between.max(within).max(f32::EPSILON);
        }
    }
    sum
}

#[test]
fn documents_beyond_the_sample_join_their_own_group() {
    let mut random = fastrand::Rng::with_seed(1);
    let topic_of = |at: usize| at % 49 % 7;
    let mut vector = |at: usize| {
        let value = |axis| f32::from(axis == topic_of(at)) + 0.3 * (random.f32() - 0.5);
        quantize(&Vec::from_iter((0..32).map(value))).unwrap()
    };
    let found = groups(&Vec::from_iter((0..700).map(&mut vector)), 0.4).unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(Vec::len)), [100; 7]);
    assert!(found.iter().all(|group| group.iter().all(|&at| topic_of(at) == topic_of(group[0]))));
}

#[test]
fn documents_that_are_like_no_other_are_not_put_together() {
    let along =
        |axis: usize| quantize(&Vec::from_iter((0..32).map(|at| f32::from(at == axis)))).unwrap();
    let vectors = Vec::from_iter([0, 0].into_iter().chain(0..20).map(along));
    let sizes = Vec::from_iter(groups(&vectors, 0.4).unwrap().iter().map(Vec::len));
    assert_eq!(sizes, [&[3], &[1; 19][..]].concat());
}
