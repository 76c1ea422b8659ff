//! What kind of thing a question asks for.

use super::words::{has_phrase, spaced, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    /// A date, a time or an amount.
    Figure,
    Name,
    Anything,
}

const FIGURES: &str = "when, how much, how many, how long, how old, how far, how often, how soon, \
    how big, how large, how high, how fast, how heavy, what year, which year, what date, what time, \
    the date, percentage, percent, price, cost, amount, number, deadline, rate, fee, size";
const NAMES: &str =
    "who, whom, whose, where, name, called, which company, which city, which country";

pub fn expected(question: &str) -> Expected {
    let said = spaced(&words(question));
    match () {
        () if has_phrase(&said, FIGURES) => Expected::Figure,
        () if has_phrase(&said, NAMES) => Expected::Name,
        () => Expected::Anything,
    }
}

/// "It", "This" and "Such" open a sentence that needs the one before.
pub fn leans_back(sentence: &str) -> bool {
    let words = words(sentence.get(..sentence.floor_char_boundary(40)).unwrap_or_default());
    let is_name = words.get(1).is_some_and(|next| next.typed.starts_with(char::is_uppercase));
    words.first().is_some_and(|first| {
        first.is_in("it its this these they their such he she otherwise however thereafter")
    }) && !is_name
}
