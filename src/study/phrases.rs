//! The phrases that a text is about. As in RAKE, a candidate is a run of words between function
//! words or punctuation.

use crate::{
    context::cuts::is_row,
    index::StoredChunk,
    sort::Order,
    text::{Kind, Language, is_stop_word, links::without_addresses, skip_utf16, stem, tokenize},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{ops::Range, sync::LazyLock};

const MOST_WORDS: usize = 4;
/// What a use in a title or a heading counts, where one in the text counts 1.
const HEADING_WEIGHT: f32 = 2.0;
const ROW_WEIGHT: f32 = 0.3;

/// English words that name no subject, beyond the stop words of a search.
const VAGUE: &str = "above according across against agree agrees al almost along already although \
    always among another around available based become becomes below best better beyond came come \
    comes compared despite done down due e eg either else enough especially et etc even ever every \
    few fewer fig figure find first five follow following follows forth found four further g get \
    gets give given go goes going good greater hereby herein hereof hereto hereunder high higher \
    however ie include includes including instead keep known large larger last least less let like \
    likely ll low lower made make makes may mean means might need needs neither never new next none note \
    example exhibit paragraph paragraphs section sections \
    now off often one ones others otherwise out over overall own page pages per please pp prior \
    provide provides pursuant rather re related respect said same say says second see several shall \
    show shown shows since small still table take taken takes themselves therefore thereof things \
    third three thus toward towards two under unless up upon us use used uses using various ve via \
    want way well whereas within without yet don doesn isn cannot com www http https org html \
    january february march april june july august september october november december";

static VAGUE_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| VAGUE.split(' ').collect());

#[derive(Clone, Default)]
pub struct Phrase {
    /// As it is mostly written.
    pub text: String,
    /// Its stems, with a space between them.
    pub key: String,
    pub weight: f32,
    /// By how much that spelling leads, as in the majority vote of Boyer and Moore.
    lead: i32,
}

impl Phrase {
    pub fn stems(&self) -> impl Iterator<Item = &str> {
        self.key.split(' ')
    }
}

/// Visits each candidate's key and text.
pub fn each_phrase(text: &str, language: Language, visit: &mut dyn FnMut(String, &str)) {
    let is_english = language.kin() <= Language::ENGLISH;
    let mut run = Vec::<(String, Range<usize>)>::new();
    let mut close = |run: &mut Vec<(String, Range<usize>)>| {
        // A verb or an adverb often follows a subject.
        let is_predicate = |word: &str| {
            word.len() > 5
                && !word.ends_with("eed")
                && ["ed", "ly"].iter().any(|end| word.ends_with(end))
        };
        while run.pop_if(|last| is_english && is_predicate(&text[last.1.clone()])).is_some() {}
        if let Some((_, last)) = run.last().filter(|_| run.len() <= MOST_WORDS) {
            let (written, stems) =
                (&text[run[0].1.start..last.end], run.iter().map(|word| &*word.0));
            if written.len() > 3 || written.bytes().filter(u8::is_ascii_uppercase).count() > 1 {
                visit(Vec::from_iter(stems).join(" "), written);
            }
        }
        run.clear();
    };
    tokenize(text, |token| {
        if !token.kind.is_primary() {
            return;
        }
        let gap = run.last().and_then(|last| text.get(last.1.end..token.range.start));
        let is_capital = |at: usize| text[at..].starts_with(char::is_uppercase);
        // As in "Channel Four".
        let ends_name =
            gap == Some(" ") && is_capital(token.range.start) && is_capital(run[0].1.start);
        let is_filler = is_stop_word(token.folded, language)
            || (is_english && VAGUE_WORDS.contains(token.folded) && !ends_name)
            || !token.folded.starts_with(char::is_alphabetic);
        // Half of "high-speed" or of "follow-up" is no phrase.
        let is_hyphenated = gap == Some("-") || text[token.range.end..].starts_with('-');
        if token.kind == Kind::Pair || !matches!(gap, Some(" " | "-" | "." | "&")) {
            close(&mut run);
        }
        if is_filler && !(is_hyphenated && token.folded.starts_with(char::is_alphabetic)) {
            close(&mut run);
        } else {
            run.push((stem(token.folded, language).into_owned(), token.range));
        }
    });
    close(&mut run);
}

/// The phrases of one document or of several, each with how much it is used.
#[derive(Default)]
pub struct Phrases(pub FxHashMap<String, Phrase>);

impl Phrases {
    /// A phrase counts once in a passage, so that a list or a table does not decide.
    pub fn of(passages: &[StoredChunk], language: Language) -> Self {
        let mut phrases = Self::default();
        let mut headings = FxHashSet::default();
        for passage in passages {
            for heading in passage.headings.iter().chain([&passage.title]) {
                if headings.insert(heading) {
                    each_phrase(heading, language, &mut |key, text| {
                        phrases.add(key, text, HEADING_WEIGHT)
                    });
                }
            }
            let mut seen = FxHashSet::default();
            for line in without_addresses(skip_utf16(&passage.text, passage.lead)).lines() {
                let weight = if is_row(line) { ROW_WEIGHT } else { 1.0 };
                each_phrase(line, language, &mut |key, text| {
                    let share = if seen.insert(key.clone()) { 1.0 } else { 0.25 };
                    phrases.add(key, text, weight * share);
                });
            }
        }
        phrases
    }

    pub fn add(&mut self, key: String, text: &str, weight: f32) {
        let new = |key: &String| Phrase { key: key.clone(), ..Phrase::default() };
        let phrase = self.0.entry(key).or_insert_with_key(new);
        phrase.weight += weight;
        if phrase.lead == 0 {
            phrase.text = text.into();
        }
        phrase.lead += if phrase.text == text { 1 } else { -1 };
    }

    /// The weightiest first. Several words say more than one, though they recur less.
    pub fn ranked(self) -> Vec<Phrase> {
        let mut all = Vec::from_iter(self.0.into_values());
        for phrase in all.iter_mut().filter(|phrase| phrase.key.contains(' ')) {
            phrase.weight *= if phrase.weight > HEADING_WEIGHT { 2.5 } else { 1.1 };
        }
        weightiest_first(&mut all);
        all
    }
}

pub fn weightiest_first(phrases: &mut [Phrase]) {
    phrases.order_by(|a, b| b.weight.total_cmp(&a.weight).then_with(|| a.key.cmp(&b.key)));
}

/// The first `count` of which none has all the words of another.
pub fn distinct(ranked: &[Phrase], count: usize) -> Vec<String> {
    let is_within =
        |one: &Phrase, other: &Phrase| one.stems().all(|own| other.stems().any(|it| it == own));
    let mut chosen = Vec::<&Phrase>::new();
    for phrase in ranked {
        if chosen.len() == count {
            break;
        } else if !chosen.iter().any(|known| is_within(known, phrase) || is_within(phrase, known)) {
            chosen.push(phrase);
        }
    }
    chosen.iter().map(|phrase| phrase.text.clone()).collect()
}

#[test]
fn a_phrase_ends_at_function_words_punctuation_and_verbs() {
    let mut found = Vec::new();
    let text =
        "The security deposit returned by the landlord, high-speed rail and VAT may rise 5 times.";
    each_phrase(text, Language::ENGLISH, &mut |_, text| found.push(text.to_owned()));
    assert_eq!(found, ["security deposit", "landlord", "high-speed rail", "VAT", "rise", "times"]);
}
