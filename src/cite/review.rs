//! A check that is done but for the claims that reword their passages, on which models may have a
//! say before it is settled.

use super::{Check, CitedText, overlap::Excerpt, support::Signals};
use crate::sort::Order;

pub struct Review {
    pub(super) cited: CitedText,
    pub reworded: Vec<Reworded>,
}

pub struct Reworded {
    pub claim: String,
    pub excerpt: Excerpt,
    /// The models' scores were fitted on English alone.
    pub is_english: bool,
    pub signals: Signals,
    /// What is raised if the signals speak against it.
    pub(super) check: Check,
}

impl Reworded {
    pub fn is_flagged(&self) -> bool {
        self.signals.doubt() > 0.0
    }
}

impl Review {
    pub fn settle(self) -> CitedText {
        let Self { mut cited, reworded } = self;
        cited.checks.extend(reworded.into_iter().filter(Reworded::is_flagged).map(|one| one.check));
        cited.checks.order_by_key(|check| check.start);
        cited
    }
}
