//! Turns a ranking of passages into one of documents, each with its best passages.

use super::{Scope, Scored};

/// A further passage is shown only if it scores at least this share of its document's best.
const RUNNER_UP: f32 = 0.8;
/// How many passages to rank for each document wanted, since one document may fill the list.
pub const PASSAGES_A_DOCUMENT: usize = 30;

/// The first `documents` documents, with up to `most` passages each. Theirs stay together.
pub fn by_document(
    scope: &Scope,
    ranking: &[Scored],
    documents: usize,
    most: usize,
) -> Vec<Scored> {
    let mut groups: Vec<(u32, Vec<Scored>)> = Vec::new();
    for &scored in ranking {
        let document = scope.document_of(scored.at);
        match groups.iter().position(|(known, _)| *known == document) {
            Some(at) => {
                let own = &mut groups[at].1;
                if own.len() < most && scored.score >= own[0].score * RUNNER_UP {
                    own.push(scored);
                }
            }
            None if groups.len() < documents => groups.push((document, vec![scored])),
            None => {}
        }
    }
    groups.into_iter().flat_map(|(_, own)| own).collect()
}
