//! Favours documents whose title has the query's words. Whoever types a name wants the page of
//! that name, not the one that repeats it most.

use super::{
    group::{Filed, Group, Term},
    matching::Matches,
};
use crate::{Result, index::title_term, retrieval::Scope, text::Languages};

/// The opening of such a document gets this much more, as it best shows what the page is about.
const OPENING: f32 = 1.5;

/// The first chunks of the documents whose titles have the group's terms.
pub async fn in_titles(scope: &Scope, group: &Group) -> Result<Group> {
    let in_title = |term: &Term| Term { text: title_term(&term.text), ..*term };
    let terms = group.terms.iter().map(in_title).collect();
    Ok(Filed::load(scope, terms, Languages::default()).await?.into_group())
}

impl Matches {
    /// `weight` is in units of a word's IDF, of which a passage can earn up to 2.2.
    pub async fn boost_titles(&mut self, scope: &Scope, weight: f32) -> Result<()> {
        let mut boosts = Vec::new();
        for group in self.groups().filter(|_| weight > 0.0) {
            let boost = weight * group.weighted_idf(scope);
            let (mut openings, mut documents) = (Vec::new(), Vec::new());
            for opening in in_titles(scope, group).await?.postings.to_vec() {
                openings.push(opening.chunk..opening.chunk + 1);
                documents.push(scope.chunks_of_document(opening.chunk));
            }
            boosts.extend([(openings, boost * (OPENING - 1.0)), (documents, boost)]);
        }
        self.boosts = boosts;
        Ok(())
    }
}
