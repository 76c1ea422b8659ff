//! Measures of a ranking of documents, as `trec_eval` defines them, with linear gains.

use crate::sort::Order;
use serde::Serialize;
use std::collections::BTreeMap;

const CUTOFF: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Metrics {
    pub ndcg10: f64,
    /// Whether a relevant document is among the first five.
    pub success5: f64,
    pub recall10: f64,
    /// Over the whole ranking.
    pub recall: f64,
    pub mrr10: f64,
}

fn discounted(gains: impl Iterator<Item = u32>) -> f64 {
    gains.take(CUTOFF).zip(2..).map(|(gain, place)| f64::from(gain) / f64::from(place).log2()).sum()
}

impl Metrics {
    /// `ranking` names each document once; `grades` has at least one, and all are above 0.
    pub fn of(ranking: &[&str], grades: &BTreeMap<String, u32>) -> Self {
        let gains: Vec<u32> =
            ranking.iter().map(|source| grades.get(*source).copied().unwrap_or(0)).collect();
        let mut ideal: Vec<u32> = grades.values().copied().collect();
        ideal.order_by(|a, b| b.cmp(a));
        let found = |depth| gains.iter().take(depth).filter(|&&gain| gain > 0).count() as f64;
        let first_found = gains.iter().take(CUTOFF).position(|&gain| gain > 0);
        Self {
            ndcg10: discounted(gains.iter().copied()) / discounted(ideal.into_iter()),
            success5: found(5).min(1.0),
            recall10: found(CUTOFF) / grades.len() as f64,
            recall: found(usize::MAX) / grades.len() as f64,
            mrr10: first_found.map_or(0.0, |rank| 1.0 / (rank + 1) as f64),
        }
    }

    pub fn mean(all: &[Self]) -> Self {
        let mean =
            |field: fn(&Self) -> f64| all.iter().map(field).sum::<f64>() / all.len().max(1) as f64;
        Self {
            ndcg10: mean(|metrics| metrics.ndcg10),
            success5: mean(|metrics| metrics.success5),
            recall10: mean(|metrics| metrics.recall10),
            recall: mean(|metrics| metrics.recall),
            mrr10: mean(|metrics| metrics.mrr10),
        }
    }
}

#[test]
fn matches_a_ranking_worked_out_on_paper() {
    let grades =
        BTreeMap::from([("a".to_owned(), 3), ("b".to_owned(), 1), ("missed".to_owned(), 2)]);
    let metrics = Metrics::of(&["x", "b", "a"], &grades);
    // (1/log2(3) + 3/2) / (3 + 2/log2(3) + 1/2)
    assert!((metrics.ndcg10 - 0.447_499).abs() < 1e-5, "{metrics:?}");
    assert_eq!((metrics.mrr10, metrics.recall10, metrics.success5), (0.5, 2.0 / 3.0, 1.0));
}
