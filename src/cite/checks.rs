use super::{
    Check, CheckKind, Citation, CitedText, Marker,
    claims::{Claim, Prose},
    markers::scan,
    numbers::{Code, Number, numbers},
    offsets::Offsets,
    overlap::{excerpt, overlap, start_of},
    passage::{Passage, Terms, term_set},
    review::{Review, Reworded},
    support::Signals,
    swaps::{swapped_name, swapped_numbers},
};
use crate::{context::Source, sort::Order, text::Language};
use futures::FutureExt;
use rustc_hash::FxHashSet;
use std::{collections::BTreeMap, ops::Range};

/// A claim of which the cited passages have a smaller share of the terms is weighed as reworded.
const IN_THEIR_WORDS: f32 = 0.75;
/// In these languages a term is less than a word, so any two texts share pairs of terms, and the
/// fitted weights would pass nearly all: in Thai they catch 17% of wrong passages, and this 92%.
const BY_SYLLABLES: [&str; 6] = ["th", "km", "my", "vi", "ja", "ko"];
const LEAST_SYLLABLES: f32 = 0.5;
const UNSUPPORTED: &str = "The cited passage does not appear to support this.";
/// A marker looks back past so many others for its words.
const MARKERS_IN_A_ROW: usize = 20;
/// No model reads more of a claim.
const CLAIM_BYTES: usize = 500;
/// The share from which a sentence with no marker is covered by the next marker on its line.
const COVERED: f32 = 0.6;
/// The share from which a claim restates a sentence, so that their negations should agree.
const RESTATED: f32 = 0.9;
/// A sentence with fewer terms, such as "Yes, it does.", cannot be judged.
const LEAST_TERMS: usize = 3;
/// Words about the sources, which a source does not say of itself.
const FRAMING: &str = "according source document passage states says mentions notes indicates \
    based provided however additionally also yes example";

/// Resolves the markers in `answer`, and flags what deserves a second look. It needs no model.
pub fn check(answer: &str, sources: &[Source]) -> CitedText {
    let review = review(answer, sources, async || true).now_or_never();
    review.expect("nothing is waited for").settle()
}

/// Once `goes_on` says no, the remaining markers are resolved but their claims are not checked.
pub async fn review(answer: &str, sources: &[Source], goes_on: impl AsyncFn() -> bool) -> Review {
    let scan = scan(answer, sources);
    let prose = Prose::new(answer, &scan);
    let language = Language::guess(&prose.text);
    let ids: FxHashSet<_> = scan.groups.iter().flat_map(|group| &group.ids).collect();
    let is_cited = |source: &&Source| ids.contains(&source.id);
    let passages =
        sources.iter().filter(is_cited).map(|source| (source.id, Passage::new(source, language)));
    let passages = passages.collect();
    let mut checker = Checker {
        offsets: Offsets::new(answer),
        prose: &prose,
        language,
        framing: term_set(FRAMING, Language::ENGLISH),
        passages: &passages,
        checks: Vec::new(),
        reworded: Vec::new(),
    };

    let mut markers = Vec::new();
    let mut best: BTreeMap<u32, (f32, _)> = BTreeMap::new();
    // Every marker has a claim, if there is any.
    let mut claims =
        prose.claims.iter().flat_map(|claim| (0..claim.groups.len()).map(move |at| (claim, at)));
    for group in &scan.groups {
        let wording = match claims.next() {
            Some((claim, at)) if goes_on().await => checker.wording_before(claim, at),
            _ => "",
        };
        let Range { start, end } = checker.offsets.in_utf16(&group.range);
        for &id in &group.ids {
            let passage = checker.passages.get(&id);
            let (support, share) = passage
                .filter(|_| !wording.is_empty())
                .and_then(|passage| passage.best_sentence(wording))
                .unzip();
            let known = passage.is_some();
            if !known {
                let message = format!("There is no source {id}.");
                checker.flag(CheckKind::UnknownSource, &group.range, &[id], message);
            } else if best.get(&id).is_none_or(|&(so_far, _)| Some(so_far) < share) {
                best.insert(id, (share.unwrap_or(0.0), support.clone()));
            }
            markers.push(Marker { id, start, end, known, support });
        }
    }
    let mut with_markers = prose.claims.iter().filter(|claim| !claim.groups.is_empty()).peekable();
    for claim in &prose.claims {
        if !goes_on().await {
            break;
        } else if claim.groups.is_empty() {
            let next = with_markers.peek().filter(|next| next.line == claim.line);
            checker.check_uncited(claim, next.copied());
        } else {
            with_markers.next();
            checker.check_cited(claim);
        }
    }
    let cite =
        |(id, (_, support))| Citation { source: checker.passages[&id].source.clone(), support };
    let citations = best.into_iter().map(cite).collect();
    let cited = CitedText {
        text: answer.into(),
        citations,
        markers,
        checks: checker.checks,
        highlights: Vec::new(),
    };
    Review { cited, reworded: checker.reworded }
}

struct Checker<'a> {
    offsets: Offsets<'a>,
    prose: &'a Prose,
    language: Language,
    framing: Terms,
    passages: &'a BTreeMap<u32, Passage<'a>>,
    checks: Vec<Check>,
    reworded: Vec<Reworded>,
}

impl<'a> Checker<'a> {
    fn text(&self, range: &Range<usize>) -> &'a str {
        &self.prose.text[range.clone()]
    }

    fn flag(&mut self, kind: CheckKind, range: &Range<usize>, ids: &[u32], message: String) {
        let Range { start, end } = self.offsets.in_utf16(range);
        self.checks.push(Check { kind, message, start, end, ids: ids.into() });
    }

    /// What a marker vouches for: in "A [1], but B [2]", each has its own part of the sentence.
    fn wording_before(&self, claim: &Claim, marker: usize) -> &'a str {
        let end = claim.groups[marker].range.start.clamp(claim.range.start, claim.range.end);
        let earlier = claim.groups[..marker].iter().rev().take(MARKERS_IN_A_ROW);
        let earlier = earlier.map(|group| group.range.end).filter(|&at| at <= end);
        let starts = earlier.chain([claim.range.start]);
        let mut parts = starts.map(|start| self.text(&(start..end)));
        let part = parts.find(|part| term_set(part, self.language).len() >= 2);
        part.unwrap_or(self.text(&claim.range))
    }

    fn cited_by(&self, claim: &Claim) -> Vec<&'a Passage<'a>> {
        let mut ids = Vec::from_iter(claim.groups.iter().flat_map(|group| &group.ids));
        ids.order();
        ids.dedup();
        ids.into_iter().filter_map(|id| self.passages.get(id)).collect()
    }

    /// Without numbers, which are compared by value.
    fn terms(&self, text: &str, language: Language) -> Terms {
        let mut terms = term_set(text, language);
        terms.retain(|term| !self.framing.contains(term) && !term.starts_with(char::is_numeric));
        terms
    }

    /// The share of the claim's terms that the passages have, where words can tell.
    fn coverage(&self, claim: &Claim, cited: &[&Passage]) -> Option<f32> {
        let text = self.text(&claim.range);
        let language = cited.first()?.language;
        let terms = self.terms(text, language);
        let is_translated = ![Language::UNKNOWN, language].contains(&self.language);
        let is_found = |term: &&String| cited.iter().any(|passage| passage.has_term(term));
        let share = terms.iter().filter(is_found).count() as f32 / terms.len() as f32;
        (terms.len() >= LEAST_TERMS && !is_translated).then_some(share)
    }

    fn missing_numbers(&self, claim: &Claim, cited: &[&Passage]) -> Vec<Range<usize>> {
        let start = claim.range.start;
        let text = self.text(&claim.range);
        let mut stated = numbers(text);
        // A reworded claim may bring in "CO2" or "3D" as it would any other word.
        let is_reworded = self.coverage(claim, cited).is_some_and(|share| share < IN_THEIR_WORDS);
        let is_word = |number: &Number| {
            let has_sibling = |code: &Code| cited.iter().any(|passage| passage.has_code_like(code));
            is_reworded && number.code(text).is_some_and(|code| !has_sibling(&code))
        };
        stated.retain(|number| {
            !number.is_small_word
                && !is_word(number)
                && !names_source(&text[..number.range.start])
                && !cited.iter().any(|passage| passage.has_number(number))
        });
        stated.iter().map(|number| start + number.range.start..start + number.range.end).collect()
    }

    /// `next` is the first claim with a marker after it on its line.
    fn check_uncited(&mut self, claim: &Claim, next: Option<&Claim>) {
        let cited = next.map(|next| self.cited_by(next)).unwrap_or_default();
        let has_new_number = !self.missing_numbers(claim, &cited).is_empty();
        let is_slight = self.terms(self.text(&claim.range), self.language).len() < LEAST_TERMS;
        let is_covered = self.coverage(claim, &cited).is_some_and(|share| share >= COVERED);
        if !claim.is_aside && (has_new_number || !(is_slight || is_covered)) {
            self.flag(CheckKind::Uncited, &claim.range, &[], "This cites no source.".into());
        }
    }

    fn check_cited(&mut self, claim: &Claim) {
        let cited = self.cited_by(claim);
        if cited.is_empty() {
            return;
        }
        let ids: Vec<u32> = cited.iter().map(|passage| passage.source.id).collect();
        for range in &claim.quotations {
            let quotation = self.text(range);
            // One word in quotation marks is as often a term or an irony.
            let is_phrase =
                quotation.trim().contains(' ') || (!quotation.is_ascii() && quotation.len() > 11);
            if is_phrase && !cited.iter().any(|passage| passage.has_quotation(quotation)) {
                let message = "These words were not found in the cited passage.".into();
                self.flag(CheckKind::Quotation, range, &ids, message);
            }
        }
        let missing = self.missing_numbers(claim, &cited);
        for range in &missing {
            let message = format!("{} was not found in the cited passage.", self.text(range));
            self.flag(CheckKind::Number, range, &ids, message);
        }
        if claim.is_aside {
            return;
        }
        let text = self.text(&claim.range);
        let in_answer = |at: Range<usize>| claim.range.start + at.start..claim.range.start + at.end;
        let language = cited[0].language;
        let wanted = self.terms(text, language);
        for (range, other) in swapped_numbers(text, &wanted, &cited, language) {
            let is_id = names_source(&text[..range.start]);
            let range = in_answer(range);
            if !is_id && !missing.contains(&range) {
                let message =
                    format!("The cited passage has {other} here, not {}.", self.text(&range));
                self.flag(CheckKind::Number, &range, &ids, message);
            }
        }
        let Some(share) = self.coverage(claim, &cited) else { return };
        if let Some(name) = swapped_name(text, &wanted, &cited, language) {
            let message = format!("{name} was not found in the cited passage.");
            self.flag(CheckKind::Unsupported, &claim.range, &ids, message);
        } else if self.is_negated(claim, &cited) {
            let message = "The cited passage may say the opposite.".into();
            self.flag(CheckKind::Unsupported, &claim.range, &ids, message);
        } else if BY_SYLLABLES.contains(&language.code()) {
            if share < LEAST_SYLLABLES {
                self.flag(CheckKind::Unsupported, &claim.range, &ids, UNSUPPORTED.into());
            }
        } else if share < IN_THEIR_WORDS {
            self.reworded.push(self.weigh(claim, &cited, ids));
        }
    }

    fn weigh(&self, claim: &Claim, cited: &[&Passage], ids: Vec<u32>) -> Reworded {
        let (text, language) = (self.text(&claim.range), cited[0].language);
        // With its numbers, since a figure that is there speaks for a claim.
        let wanted = &term_set(text, language) - &self.framing;
        let overlap = overlap(text, &wanted, cited, language);
        let Range { start, end } = self.offsets.in_utf16(&claim.range);
        let message = UNSUPPORTED.into();
        Reworded {
            claim: start_of(text, CLAIM_BYTES).split_whitespace().collect::<Vec<_>>().join(" "),
            excerpt: excerpt(&wanted, cited, language),
            is_english: cited.iter().all(|passage| passage.language.may_be_english()),
            signals: Signals { overlap, cosine: None, logit: None },
            check: Check { kind: CheckKind::Unsupported, message, start, end, ids },
        }
    }

    /// Whether the claim and the sentences that it restates differ in little but a negation.
    fn is_negated(&self, claim: &Claim, cited: &[&Passage]) -> bool {
        let (affirmed, is_negative) = without_negation(self.text(&claim.range));
        let size = self.terms(&affirmed, self.language).len();
        let restated = cited.iter().filter_map(|passage| passage.best_sentence(&affirmed));
        // In a much longer sentence, a negation may belong to another clause.
        let mut restated = restated
            .filter(|(support, share)| {
                *share >= RESTATED && self.terms(&support.text, self.language).len() <= 2 * size
            })
            .peekable();
        restated.peek().is_some()
            && restated.all(|(support, _)| without_negation(&support.text).1 != is_negative)
    }
}

/// Whether a number after this text is a source's id, as in "source 2" or "passage ID 2".
fn names_source(before: &str) -> bool {
    let mut words = before.split_whitespace().rev().map(str::to_lowercase);
    let noun = words.find(|word| word != "id").unwrap_or_default();
    ["source", "passage"].contains(&noun.trim_start_matches(|c: char| !c.is_alphabetic()))
}

/// The words that are no negation, and whether there were any that are.
fn without_negation(text: &str) -> (String, bool) {
    let lower = text.to_lowercase().replace('’', "'");
    // "No," answers the question and negates nothing.
    let words = lower.strip_prefix("no,").unwrap_or(&lower).split_whitespace();
    let (negations, others): (Vec<_>, Vec<_>) = words.partition(|word| {
        let word = word.trim_matches(|c: char| !c.is_alphabetic());
        word.ends_with("n't")
            || ["not", "no", "never", "cannot", "neither", "nor", "without"].contains(&word)
    });
    (others.join(" "), !negations.is_empty())
}
