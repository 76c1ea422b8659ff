//! Decides what stood where a line was wrapped. The document's own words are the dictionary, so it
//! works in any language.

use super::page::Span;
use crate::clean::{is_one_of, wrap_needs_space};
use std::collections::HashSet;

const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{2011}'];
/// Shorter words, such as "in" or "pro", are as often syllables, so they do not show a compound.
const WORD_LETTERS: usize = 4;

#[derive(PartialEq)]
pub enum Joint {
    Space,
    /// The lines meet as they are.
    Tight,
    /// The hyphen was put there by the wrap.
    DropHyphen,
}

pub struct Vocabulary(HashSet<String>);

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || HYPHENS.contains(&c)
}

fn is_hangul(c: char) -> bool {
    matches!(c, '\u{ac00}'..='\u{d7a3}')
}

impl Vocabulary {
    pub fn of<'a>(spans: impl Iterator<Item = &'a Span>) -> Self {
        let mut words = HashSet::new();
        let mut was_broken = false;
        for span in spans {
            let lower = span.text.to_lowercase();
            let mut all: Vec<_> =
                lower.split(|c| !is_in_word(c)).filter(|word| !word.is_empty()).collect();
            // The pieces of a broken word are no words.
            let skipped = usize::from(was_broken || lower.starts_with(is_hangul));
            was_broken = lower.ends_with(HYPHENS);
            all.pop_if(|_| was_broken || lower.ends_with(is_hangul));
            for word in all.into_iter().skip(skipped) {
                if words.contains(word) {
                    continue;
                }
                words.insert(word.to_owned());
                // Parts of compounds are kept with their hyphen, as `high-` and `-level`.
                if let Some((first, rest)) = word.split_once(HYPHENS) {
                    words.insert(format!("{first}-"));
                    words.extend(rest.split(HYPHENS).map(|part| format!("-{part}")));
                }
                // Korean words take many endings, so their beginnings are kept, as `보험…`.
                if word.starts_with(is_hangul) {
                    let ends = word.char_indices().map(|(at, c)| at + c.len_utf8()).skip(1).take(6);
                    words.extend(ends.map(|end| format!("{}…", &word[..end])));
                }
            }
        }
        Self(words)
    }

    fn has(&self, word: &str) -> bool {
        self.0.contains(&word.to_lowercase())
    }

    pub fn joint(&self, before: &str, after: &str) -> Joint {
        let head = before.rsplit(|c| !is_in_word(c)).next().unwrap_or_default();
        let tail = after.split(|c| !is_in_word(c)).next().unwrap_or_default();
        if let Some(head) =
            head.strip_suffix(HYPHENS).filter(|head| head.ends_with(char::is_alphanumeric))
        {
            return self.hyphen_joint(head, tail);
        }
        let last_word = before.rsplit(' ').next().unwrap_or_default();
        let is_broken_address = last_word.contains("://")
            && last_word.ends_with(['/', '_', '='])
            && after.split(' ').next().is_some_and(|word| word.contains(['/', '.']));
        let is_closed_dash = last_word.len() > 3 && last_word.ends_with(['—', '–']);
        let is_broken_korean = head.ends_with(is_hangul)
            && tail.starts_with(is_hangul)
            && self.is_one_korean_word(head, tail);
        let is_one_word = is_broken_address || is_closed_dash || is_broken_korean;
        if is_one_word || !wrap_needs_space(before, after) { Joint::Tight } else { Joint::Space }
    }

    fn hyphen_joint(&self, head: &str, tail: &str) -> Joint {
        let is_known = self.has(&format!("{head}{tail}"));
        // As in "pre- and post-war".
        if tail.is_empty() || is_one_of(tail, "and or und oder bzw sowie och eller") && !is_known {
            return Joint::Space;
        }
        if is_known && head.ends_with(char::is_alphabetic) {
            return Joint::DropHyphen;
        }
        let are_capitals = head.len() > 1
            && tail.len() > 2
            && !head.contains(char::is_lowercase)
            && !tail.contains(char::is_lowercase);
        let could_be_word = head.ends_with(char::is_alphabetic)
            && tail.starts_with(char::is_alphabetic)
            && (are_capitals
                || (tail.starts_with(char::is_lowercase)
                    && head.ends_with(|c: char| !c.is_uppercase())));
        let last_part = head.rsplit(HYPHENS).next().unwrap_or(head);
        let first_part = tail.split(HYPHENS).next().unwrap_or(tail);
        let is_word = |part: &str, least| part.chars().count() >= least && self.has(part);
        let is_compound = self.has(&format!("{head}-{tail}"))
            || is_one_of(&last_part.to_lowercase(), "self well e x")
            || (last_part.len() >= WORD_LETTERS
                && self.has(&format!("{last_part}-"))
                && (is_word(first_part, WORD_LETTERS)
                    || is_word(&format!("-{first_part}"), WORD_LETTERS + 1)))
            || (first_part.len() > WORD_LETTERS
                && self.has(&format!("-{first_part}"))
                && is_word(last_part, WORD_LETTERS))
            || (is_word(last_part, WORD_LETTERS)
                && is_word(first_part, WORD_LETTERS)
                && !head.starts_with(char::is_uppercase))
            || ((last_part != head || first_part != tail)
                && is_word(last_part, 2)
                && is_word(first_part, 2)
                && !self.has(&format!("{last_part}{first_part}")));
        if could_be_word && !is_compound { Joint::DropHyphen } else { Joint::Tight }
    }

    /// Korean wraps inside words as well as between them, with no sign of which.
    fn is_one_korean_word(&self, head: &str, tail: &str) -> bool {
        const ENDINGS: &str = "은 는 을 를 의 에 가 과 와 로 다 고 서 며 게 으로 에서 에는 니다 하는 하고 하여 되는 된다";
        let syllable = &tail[..tail.ceil_char_boundary(1)];
        self.has(&format!("{head}{syllable}…"))
            || (syllable == tail && !self.has(tail))
            || is_one_of(tail, ENDINGS)
            || (head.chars().count() == 1 && !self.has(head) && !self.has(tail))
    }
}
