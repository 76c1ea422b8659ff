//! Reads a query's text into words. Quotes make a phrase, and a final `*` makes a prefix.

use crate::text::{
    Kind, Language, affixes,
    analyse::{Form, Role, analyse},
    is_stop_word,
    spelling::{IMPLIED, after, has},
};
use std::ops::Range;

/// A pasted page is searched by its beginning.
const MAX_WORDS: usize = 300;
const MAX_PHRASES: usize = 8;
/// So many of the first words are tried as parts of compounds.
const MAX_RUN_STARTS: usize = 24;
/// In a query of at most so many words, a compound may have more than two.
const FEW_WORDS: usize = 6;
/// Parts and wholes repeat what the word itself says, so they count for less.
const PART_WEIGHT: f32 = 0.3;
const JOINED_WEIGHT: f32 = 0.5;
/// A date or a number says more than its parts do. Under 1, since they stand for it in coverage.
const VALUE_WEIGHT: f32 = 0.95;
pub const QUOTES: &str = "\"“”„";

/// Folded words, each with its distance from the first.
pub type Phrase = Vec<(String, u32)>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    pub typed: String,
    pub folded: String,
    pub spelling: String,
    pub weight: f32,
    pub is_prefix: bool,
    /// Whether prefixes, compounds and corrections may stand in for it.
    pub is_flexible: bool,
    /// Searched even if it looks like a stop word: `IT`, `WHO`, or a word in quotes.
    pub is_required: bool,
    /// Other words for the same, folded: `30` for "thirty".
    pub aliases: Vec<String>,
    /// What the library's owner says is the same, in several words.
    pub synonyms: Vec<Phrase>,
    /// The words or parts that it is made of. A passage that has the whole has each of them.
    pub members: Phrase,
    /// Whether its members, side by side, are the same as the whole.
    pub may_be_open: bool,
    /// It was typed as separate words, and only the library can tell whether they make one.
    pub is_guess: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub words: Vec<Word>,
    pub phrases: Vec<Phrase>,
    /// What several words may be together: a date, a number or a compound.
    pub(super) wholes: Vec<Word>,
}

/// Primary tokens, with their bytes.
type Placed = Vec<(String, u32, Range<usize>)>;

fn within(tokens: &Placed, range: &Range<usize>) -> Phrase {
    let inside = tokens.iter().filter(|(_, _, own)| own.start < range.end && own.end > range.start);
    inside.zip(0..).map(|((folded, ..), offset)| (folded.clone(), offset)).collect()
}

impl Query {
    /// With `as_you_type`, an unfinished last word is a prefix.
    pub fn parse(text: &str, as_you_type: bool) -> Self {
        let mut query = Self::default();
        let is_shouted = !text.contains(char::is_lowercase);
        let mut pieces = text.split(|c| has(QUOTES, c)).enumerate().peekable();
        while let Some((index, piece)) = pieces.next() {
            let is_last = pieces.peek().is_none();
            let is_quoted = index % 2 == 1 && !is_last;
            // A star before the word too is Markdown's emphasis.
            let has_emphasis = after(piece, " *").is_some() || piece.starts_with('*');
            let (mut tokens, mut particle) = (Placed::new(), 0..0);
            analyse(piece, &mut |form| {
                let (typed, rest) = (&piece[form.range.clone()], &piece[form.range.end..]);
                let is_word = form.role == Role::Token(Kind::Word);
                let is_acronym =
                    !is_shouted && !typed.contains(char::is_lowercase) && typed.len() > 1;
                let is_starred = rest.starts_with('*') && !has_emphasis;
                let start = form.range.start;
                if let Some((word, noun)) = affixes::korean_word(piece, start) {
                    particle = start + noun.max(form.range.len())..start + word.len();
                }
                let is_particle = particle.start < form.range.end && form.range.end <= particle.end;
                let word = Word {
                    typed: typed.to_owned(),
                    folded: form.folded.to_owned(),
                    spelling: form.spelling.to_owned(),
                    weight: if is_particle { PART_WEIGHT } else { 1.0 },
                    is_prefix: is_word
                        && (is_starred || (as_you_type && is_last && rest.is_empty())),
                    is_flexible: is_word && !is_quoted,
                    is_required: is_quoted || (is_word && is_acronym),
                    ..Word::default()
                };
                if tokens.len() <= MAX_WORDS || matches!(form.role, Role::Token(_)) {
                    query.add(word, form, &mut tokens);
                }
            });
            if !is_quoted {
                query.guess_compounds(piece, &tokens);
            } else if (1..=MAX_WORDS).contains(&tokens.len()) && query.phrases.len() < MAX_PHRASES {
                query.phrases.push(tokens.into_iter().map(|(word, at, _)| (word, at)).collect());
            }
        }
        query
    }

    fn add(&mut self, mut word: Word, form: Form, tokens: &mut Placed) {
        match form.role {
            Role::Token(Kind::Word | Kind::Pair) if tokens.len() <= MAX_WORDS => {
                tokens.push((word.folded.clone(), form.position, form.range));
            }
            Role::Token(Kind::Word | Kind::Pair) | Role::Symbol => {}
            Role::Token(Kind::Joined) => {
                (word.members, word.may_be_open) = (within(tokens, &form.range), true);
                word.weight = JOINED_WEIGHT;
            }
            Role::Token(Kind::Part | Kind::Ideograph) | Role::Address => {
                word.weight = PART_WEIGHT;
                word.spelling.clear();
                let whole = tokens.last().filter(|last| last.2.end >= form.range.end);
                let whole = whole.and_then(|(whole, ..)| find(&mut self.words, whole));
                if let Some(whole) = whole.filter(|whole| whole.is_flexible && whole.weight < 2.0) {
                    whole.members.push((word.folded.clone(), whole.members.len() as u32));
                    whole.may_be_open = true;
                }
            }
            Role::Alias if word.spelling == IMPLIED => return,
            Role::Alias => {
                if let Some(same) = self
                    .words
                    .iter_mut()
                    .find(|one| one.typed == word.typed && one.members.is_empty())
                {
                    return same.aliases.push(word.folded);
                }
                word.members = within(tokens, &form.range);
                if let ([_, last], true) = (&mut word.members[..], has(&word.folded, '&')) {
                    last.1 += 1;
                    word.members.push(("and".to_owned(), 1));
                    word.may_be_open = true;
                }
                return self.add_whole(Word { weight: VALUE_WEIGHT, ..word });
            }
        }
        self.push(word);
    }

    /// "data base" may be "database", and "R and D" may be "R&D".
    fn guess_compounds(&mut self, piece: &str, tokens: &Placed) {
        let is_stop = |word: &str| is_stop_word(word, Language::ENGLISH);
        let is_number = |word: &str| word.as_bytes()[0].is_ascii_digit();
        for first in 0..tokens.len().min(MAX_RUN_STARTS) {
            let (mut closed, start) = (tokens[first].0.clone(), tokens[first].2.start);
            for (count, pair) in (2..=4).zip(tokens[first..].windows(2)) {
                let [(before, _, earlier), (word, _, range)] = pair else { break };
                let is_apart = matches!(piece.get(earlier.end..range.start), Some(" " | "-"));
                if !is_apart || (is_number(before) && is_number(word)) {
                    break;
                }
                closed.push_str(word);
                let is_joined_by_and = count == 3 && before == "and";
                let is_likely = match count {
                    _ if is_joined_by_and || tokens.len() == count => true,
                    2 => !is_stop(before) && (!is_stop(word) || word == "in" || word == "on"),
                    _ => tokens.len() <= FEW_WORDS && !is_stop(word),
                };
                let with_sign = is_joined_by_and.then(|| [&tokens[first].0, "&", word].concat());
                for folded in [closed.clone()].into_iter().chain(with_sign) {
                    if is_likely && !is_stop(&folded) {
                        self.add_whole(Word {
                            typed: piece[start..range.end].to_owned(),
                            folded,
                            weight: JOINED_WEIGHT,
                            members: within(tokens, &(start..range.end)),
                            may_be_open: true,
                            is_guess: true,
                            ..Word::default()
                        });
                    }
                }
            }
        }
    }

    fn add_whole(&mut self, whole: Word) {
        let is_known = self.words.iter().chain(&self.wholes).any(|one| one.folded == whole.folded);
        if !is_known && self.wholes.len() < MAX_WORDS {
            self.wholes.push(whole);
        }
    }

    fn push(&mut self, word: Word) {
        if let Some(known) = find(&mut self.words, &word.folded) {
            known.weight += word.weight;
            known.is_prefix |= word.is_prefix;
            known.is_required |= word.is_required;
        } else if self.words.len() < MAX_WORDS {
            self.words.push(word);
        }
    }

    /// Adds the words of `text` as lesser ones, which are matched exactly or not at all.
    pub fn add_context(&mut self, text: &str, weight: f32) {
        for Word { typed, folded, spelling, weight: own, .. } in Self::parse(text, false).words {
            let weight = own.min(1.0) * weight;
            self.push(Word { typed, folded, spelling, weight, ..Word::default() });
        }
    }
}

fn find<'a>(words: &'a mut [Word], folded: &str) -> Option<&'a mut Word> {
    words.iter_mut().find(|word| word.folded == folded)
}
