//! Stable sorts that share their code. The standard library's is compiled anew for each call, and
//! adds 2 to 5 KB to every user's download. That is worth it only where the sort is most of the work.

use std::cmp::Ordering;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Each key is made once.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &|a, b| compare(&self[a], &self[b]));
        swaps.into_iter().enumerate().for_each(|(at, other)| self.swap(at, other));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys = Vec::from_iter(self.iter().map(key));
        let swaps = swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
        swaps.into_iter().enumerate().for_each(|(at, other)| self.swap(at, other));
    }
}

/// For each place in turn, the place to swap it with.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut wanted = Vec::from_iter(0..count);
    wanted.sort_by(|&a, &b| compare(a, b));
    // Where each item is by now, and which item each place has.
    let (mut places, mut items) = (Vec::from_iter(0..count), Vec::from_iter(0..count));
    for (at, item) in wanted.iter_mut().enumerate() {
        let (from, displaced) = (places[*item], items[at]);
        (places[displaced], items[from], *item) = (from, displaced, from);
    }
    wanted
}

#[test]
fn the_order_is_that_of_the_standard_stable_sort() {
    let mut random = fastrand::Rng::with_seed(5);
    for count in [0, 1, 2, 7, 500] {
        let mut expected = Vec::from_iter((0..count).map(|at| (random.u8(..20), at)));
        let (mut by_key, mut by_comparing) = (expected.clone(), expected.clone());
        expected.sort_by_key(|pair| pair.0);
        by_key.order_by_key(|pair| pair.0);
        by_comparing.order_by(|a, b| a.0.cmp(&b.0));
        assert_eq!((&by_key, &by_comparing), (&expected, &expected));
    }
}
