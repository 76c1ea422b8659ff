//! What a learned sparse model makes of a chunk: terms, each with its impact. They are stored with
//! the chunk, and filed among the postings with the impact as the count, so merges, copies and
//! repairs need know nothing of them.

use super::{header::hash, terms::IMPACT_MARK};
use crate::{host::Impact, storage::encode};

/// An impact is stored in so many steps of one.
pub const STEPS: f32 = 100.0;

/// What the keys of a model's postings begin with. By itself, it is the key of all the chunks that
/// the model has read.
pub fn prefix(model: &str) -> String {
    format!("{IMPACT_MARK}{:08x} ", hash(&[model.as_bytes()]) as u32)
}

pub fn to_stored(model: &str, impacts: &[Impact]) -> Vec<u8> {
    let rounded = impacts.iter().map(|(term, impact)| (term, (impact * STEPS).round() as u16));
    let kept = rounded.filter(|(term, steps)| *steps > 0 && !term.contains(char::is_control));
    encode(&(prefix(model), Vec::from_iter(kept)))
}

/// The keys and counts of the postings of what [`to_stored`] gave.
pub(super) fn postings(stored: &[u8]) -> impl Iterator<Item = (String, u16)> {
    let read = postcard::from_bytes::<(&str, Vec<(&str, u16)>)>(stored).ok();
    read.filter(|(prefix, _)| prefix.starts_with(IMPACT_MARK)).into_iter().flat_map(
        |(prefix, terms)| {
            let terms = terms.into_iter().chain([("", 1)]);
            terms.map(move |(term, steps)| ([prefix, term].concat(), steps.max(1)))
        },
    )
}
