//! The few sentences that say best what a document is: early ones, with its key phrases.

use super::{phrases::Phrase, text::Text};
use crate::{
    BlockKind,
    context::{
        Source,
        cuts::{ends_sentence, is_list_item},
    },
    question::expected::leans_back,
    sort::Order,
    text::{Language, terms, word_pieces},
};
use std::ops::{Range, RangeInclusive};

const SENTENCES: usize = 3;
/// In word pieces.
const LENGTH: RangeInclusive<usize> = 9..=130;
/// So far into the text, a sentence has lost half of what being early earns it.
const OPENING_BYTES: f32 = 3000.0;
/// Or at this share of a long text, whose cover and contents are long too.
const OPENING_SHARE: f32 = 0.025;
const SUMMARY_HEADINGS: [&str; 6] =
    ["abstract", "summary", "overview", "introduction", "findings", "purpose"];
/// How a document speaks of itself.
const SELF_DESCRIPTIONS: [&str; 8] = [
    "this paper",
    "this report",
    "this study",
    "this document",
    "this guide",
    "this work",
    "we present",
    "we propose",
];
/// How a contract does, often in one breath with what its parties are "referred to as".
const PREAMBLES: [&str; 2] = ["entered into as of", "by and between"];
/// How it introduces its subject, within a sentence's first words.
const DEFINITIONS: [&str; 6] =
    [" is a ", " is an ", " is one of ", "we are a", "we are one of ", " is the world"];
const DEFINITION_BYTES: usize = 90;
/// A sentence that points elsewhere says nothing itself.
const POINTERS: [&str; 9] = [
    "refer to",
    "referred to as",
    " see ",
    "is included",
    "described in",
    "discussed ",
    "pursuant to",
    "by reference",
    "should review",
];
const SMALL_PRINT: [&str; 9] = [
    "©",
    "rights reserved",
    "://",
    "www.",
    "@",
    "trademark",
    "check mark",
    "forward-looking",
    "the undersigned",
];
/// Where a document has no sentence, so much of its start stands in.
const START_BYTES: usize = 300;

struct Candidate {
    bytes: Range<usize>,
    terms: Vec<String>,
    prior: f32,
}

fn without_label(sentence: &str) -> &str {
    match sentence.split_once(' ') {
        Some((_, rest)) if is_list_item(sentence) => rest.trim_start(),
        _ => sentence,
    }
}

fn candidates(text: &Text) -> Vec<Candidate> {
    let (language, mut found) = (Language::from_tag(&text.info.language), Vec::new());
    let has_any = |text: &str, all: &[&str]| {
        let lower = text.to_lowercase();
        all.iter().any(|one| lower.contains(one))
    };
    let opening = OPENING_BYTES.max(OPENING_SHARE * text.whole.len() as f32);
    for paragraph in &text.paragraphs {
        if !matches!(paragraph.kind, BlockKind::Paragraph | BlockKind::ListItem) {
            continue;
        }
        let is_summary = text.headings(paragraph).take(1).any(|it| has_any(it, &SUMMARY_HEADINGS));
        for (number, bytes) in text.sentences(paragraph).into_iter().enumerate() {
            let numbered = &text.whole[bytes.clone()];
            let own = without_label(numbered);
            let (bytes, terms) = (bytes.end - own.len()..bytes.end, terms(own, language));
            let shouted = own.chars().filter(|c| c.is_uppercase() || c.is_numeric()).count();
            let is_sentence = ends_sentence(own)
                && !own.starts_with(char::is_lowercase)
                && LENGTH.contains(&word_pieces(own))
                && shouted * 3 < own.len()
                // A line of a table of contents has no function words.
                && (language != Language::ENGLISH || terms.len() + 2 <= own.split(' ').count());
            if !is_sentence || has_any(own, &SMALL_PRINT) {
                continue;
            }
            let defines = has_any(&own[..own.floor_char_boundary(DEFINITION_BYTES)], &DEFINITIONS);
            let is_preamble = has_any(own, &PREAMBLES);
            let points = has_any(own, &POINTERS) && !defines && !is_preamble;
            // "Refer to part 3 of this report" does not describe it.
            let describes = is_preamble || (has_any(own, &SELF_DESCRIPTIONS) && !points);
            let factors = [
                (is_summary, 1.5),
                (describes || (defines && number == 0), 2.0),
                (points, 0.4),
                (number == 0, 1.2),
                (paragraph.kind == BlockKind::ListItem, 0.6),
                (leans_back(own) && !describes, 0.5),
            ];
            let early = 0.2 + opening / (opening + bytes.start as f32);
            let prior = factors.iter().filter(|it| it.0).map(|it| it.1).product::<f32>() * early;
            found.push(Candidate { terms, bytes, prior });
        }
    }
    found
}

/// In the document's order. `phrases` are its key phrases.
pub fn summary(text: &Text, phrases: &[Phrase]) -> Vec<Source> {
    let (mut candidates, mut chosen) = (candidates(text), Vec::new());
    let mut weights = Vec::from_iter(phrases.iter().map(|phrase| phrase.weight.sqrt()));
    let has = |one: &Candidate, phrase: &Phrase| {
        phrase.stems().all(|stem| one.terms.iter().any(|term| term == stem))
    };
    while chosen.len() < SENTENCES {
        let score = |one: &Candidate| {
            let covered = phrases.iter().zip(&weights).filter(|(phrase, _)| has(one, phrase));
            let weight = 1.0 + covered.map(|(_, weight)| weight).sum::<f32>();
            one.prior * weight.sqrt() / (one.terms.len() as f32 + 20.0).powf(0.25)
        };
        let scores = candidates.iter().map(score).enumerate();
        let Some((best, _)) = scores.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        let best = candidates.remove(best);
        // What has been said counts less in the next sentence.
        for (phrase, weight) in phrases.iter().zip(&mut weights) {
            *weight *= if has(&best, phrase) { 0.4 } else { 1.0 };
        }
        candidates.retain(|other| other.terms != best.terms);
        chosen.push(best.bytes);
    }
    if chosen.is_empty() {
        let start = &text.whole[..text.whole.floor_char_boundary(START_BYTES)];
        let cut = start.rfind('\n').or(start.rfind(' ')).filter(|_| start.len() < text.whole.len());
        chosen.extend(
            Some(0..start[..cut.unwrap_or(start.len())].trim_end().len()).filter(|it| it.end > 0),
        );
    }
    chosen.order_by_key(|bytes| bytes.start);
    chosen.into_iter().zip(1..).map(|(bytes, id)| Source { id, ..text.excerpt(bytes) }).collect()
}
