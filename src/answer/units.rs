//! The `units` stage: the best passages bring what they need to be understood.

use super::{plan, run::Run};
use crate::{
    Result,
    context::{
        cuts::{Cut, cut_between},
        pack,
    },
    question::place::{Mention, Target, mentions},
    retrieval::{
        DocumentInfo, Hit,
        place::{Resolved, resolve},
    },
    text::definitions,
};
use serde_json::json;

/// So many of the best hits are completed. What they bring takes the room of weaker hits.
const HITS_COMPLETED: usize = 3;
/// How many chunks a list or a table may bring on either side.
const REACH: u32 = 2;
/// How far back a table's first chunk, which has its caption, is sought.
const CAPTION_REACH: u32 = 40;
const HITS_FOLLOWED: usize = 2;
const MAX_REFERENCES: usize = 2;
/// What a hit refers to ranks after this many hits.
const REFERENCES_AFTER: usize = 6;
/// A document is read whole to find a definition or a clause.
const MAX_CHUNKS_READ: u32 = 600;

struct Addition {
    passage: Hit,
    reason: String,
}

impl Addition {
    fn new(passage: &Hit, reason: impl Into<String>) -> Self {
        Self { passage: passage.clone(), reason: reason.into() }
    }
}

impl Run<'_> {
    /// Best first, as they are to be packed.
    pub async fn with_whole_units(&self, hits: &[Hit]) -> Result<Vec<Hit>> {
        let started = self.caller.now();
        let (mut all, mut added) = (Vec::<Hit>::new(), Vec::new());
        let is_same = |a: &Hit, b: &Hit| a.id == b.id && a.library == b.library;
        for rank in 0..hits.len().max(REFERENCES_AFTER + 1) {
            let mut additions = Vec::new();
            if rank == REFERENCES_AFTER && self.may_ask_model() {
                additions = self.referred_to(&hits[..hits.len().min(HITS_FOLLOWED)]).await?;
            }
            if let Some(hit) = hits.get(rank) {
                if !all.iter().any(|known| is_same(known, hit)) {
                    all.push(hit.clone());
                }
                if rank < HITS_COMPLETED {
                    additions.extend(self.rest_of(hit).await?);
                }
            }
            for Addition { passage, reason } in additions {
                if !all.iter().any(|known| is_same(known, &passage)) {
                    added.push(
                        json!({ "id": passage.id, "source": passage.source, "reason": reason }),
                    );
                    self.find_seams(std::slice::from_ref(&passage)).await?;
                    all.push(
                        hits.iter().find(|hit| is_same(hit, &passage)).cloned().unwrap_or(passage),
                    );
                }
            }
        }
        if !added.is_empty() {
            let summary = format!("Passages added to complete the best ones: {}.", added.len());
            self.decide("units", &summary, json!({ "added": added }), started);
        }
        Ok(all)
    }

    /// The chunks that hold the rest of a sentence, a list or a table that the hit has part of.
    async fn rest_of(&self, hit: &Hit) -> Result<Vec<Addition>> {
        let passages = self.around(hit, if hit.lead > 0 { CAPTION_REACH } else { REACH }).await?;
        let Some(own) = passages.iter().position(|one| one.id == hit.id) else {
            return Ok(Vec::new());
        };
        let cut_after = |at: usize| cut_between(&passages[at], passages.get(at + 1)?);
        let reach = |cut| if cut == Cut::Sentence { 1 } else { REACH as usize };
        let reason = |cut| match cut {
            Cut::Sentence => "the rest of a sentence",
            Cut::List => "the rest of a list",
            Cut::Table => "the rest of a table",
        };
        let mut rest = Vec::new();
        if let Some(cut) = own.checked_sub(1).and_then(cut_after) {
            let start =
                (0..own).rev().take_while(|&at| cut_after(at) == Some(cut)).last().unwrap_or(own);
            match own - start {
                far if cut == Cut::Table && far > reach(cut) => {
                    rest.push(Addition::new(&passages[start], "a table's caption and first rows"))
                }
                far => rest.extend(
                    (own - far.min(reach(cut))..own)
                        .rev()
                        .map(|at| Addition::new(&passages[at], reason(cut))),
                ),
            }
        }
        if let Some(cut) = cut_after(own) {
            let later = (own..).take_while(|&at| cut_after(at) == Some(cut)).take(reach(cut));
            rest.extend(later.map(|at| Addition::new(&passages[at + 1], reason(cut))));
        }
        Ok(rest)
    }

    /// The definitions of the terms that the hits use, and the clauses that they name.
    async fn referred_to(&self, hits: &[Hit]) -> Result<Vec<Addition>> {
        let mut found = Vec::new();
        for (rank, hit) in hits.iter().enumerate() {
            let is_first = hits[..rank].iter().all(|earlier| earlier.source != hit.source);
            let document = self
                .document_of(hit)
                .filter(|one| is_first && (2..=MAX_CHUNKS_READ).contains(&one.chunks));
            let Some(document) = document else { continue };
            let passages = self.caller.services.corpus.passages(document).await?;
            for hit in hits.iter().filter(|other| other.source == hit.source) {
                found.extend(clauses(hit, document, &passages).into_iter().take(1));
                found.extend(defined(hit, self.question, &passages));
            }
        }
        found.retain(|one| hits.iter().all(|hit| hit.id != one.passage.id));
        found.dedup_by(|a, b| a.passage.id == b.passage.id);
        found.truncate(MAX_REFERENCES);
        Ok(found)
    }

    /// Adds all else that is in scope, if the budget holds it.
    pub async fn add_rest_if_it_fits(&self, hits: &mut Vec<Hit>, budget: usize) -> Result<bool> {
        let started = self.caller.now();
        // The estimate counts a tag for each chunk, and neighbours share theirs.
        if plan::tokens(&Vec::from_iter(self.scope)) > budget.saturating_mul(3) / 2 {
            return Ok(false);
        }
        let mut all = hits.clone();
        let known: rustc_hash::FxHashSet<_> =
            hits.iter().map(|hit| (&hit.library, &hit.id)).collect();
        for document in self.scope {
            let passages = self.caller.services.corpus.passages(document).await?;
            all.extend(
                passages.into_iter().filter(|one| !known.contains(&(&one.library, &one.id))),
            );
        }
        let fits =
            pack(&all, budget).stage.ranking.len() == pack(&all, usize::MAX).stage.ranking.len();
        if fits {
            *hits = all;
            self.decide(
                "scope",
                "All that is in scope fits, so it is sent whole and in order.",
                json!({}),
                started,
            );
        }
        Ok(fits)
    }
}

fn clauses(hit: &Hit, document: &DocumentInfo, passages: &[Hit]) -> Vec<Addition> {
    let mut named = mentions(&hit.text);
    // A line that opens with "Section 4" is that section.
    let is_reference =
        |one: &Mention| one.span.start > 0 && !hit.text[..one.span.start].ends_with('\n');
    named.retain(|one| {
        matches!(one.target, Target::Numbered(..)) && one.law.is_none() && is_reference(one)
    });
    if named.is_empty() {
        return Vec::new();
    }
    let first = |(mention, resolved): (&Mention, Resolved)| {
        let Resolved::Found(readings) = resolved else { return None };
        let own = Some(&readings.first()?.passages).filter(|own| !own.contains(&hit.position))?;
        let reason = format!("{}, which a passage refers to", &hit.text[mention.span.clone()]);
        Some(Addition::new(passages.iter().find(|one| one.position == own.start)?, reason))
    };
    named.iter().zip(resolve(&named, document, passages)).filter_map(first).collect()
}

/// Of the defined terms that the hit uses, one that the question has, or else the rarest.
fn defined(hit: &Hit, question: &str, passages: &[Hit]) -> Option<Addition> {
    let question = question.to_lowercase();
    let all = passages
        .iter()
        .flat_map(|passage| definitions(&passage.text).map(move |term| (term, passage)));
    let used = all.filter(|(term, passage)| passage.id != hit.id && hit.text.contains(term));
    let uses = |term: &str| passages.iter().filter(|passage| passage.text.contains(term)).count();
    let (term, passage) =
        used.min_by_key(|(term, _)| (!question.contains(&term.to_lowercase()), uses(term)))?;
    Some(Addition::new(passage, format!("the definition of {term}")))
}
