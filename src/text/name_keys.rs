//! Keys under which a name is found however it is spaced: `BESTBUY_2023Q2` by "Best Buy",
//! "FY2023" and "Q2".

use super::{Language, fold, is_stop_word, stem};
use std::ops::Range;

/// "Bank of England" is three pieces.
const MAX_JOINED: usize = 3;

pub struct NameKey {
    pub text: String,
    pub range: Range<usize>,
}

impl NameKey {
    pub fn year(&self) -> Option<u32> {
        self.text.parse().ok().filter(|year| (1900..2100).contains(year))
    }
}

/// Each run of letters or of digits, and neighbouring runs written as one.
pub fn name_keys(name: &str) -> Vec<NameKey> {
    let pieces = pieces(name);
    let mut keys = Vec::new();
    for (at, first) in pieces.iter().enumerate() {
        for last in pieces[at..].iter().take(MAX_JOINED) {
            let range = first.start..last.end;
            let folded = fold(&name[range.clone()].replace(|c: char| !c.is_alphanumeric(), ""));
            let is_slight = first == last && folded.len() < 2;
            if !is_slight && !is_stop_word(&folded, Language::ENGLISH) {
                keys.push(NameKey { text: stem(&folded, Language::ENGLISH).into(), range });
            }
        }
        // "FY21" and "'21".
        let before = name[name.floor_char_boundary(first.start.saturating_sub(3))..first.start]
            .to_lowercase();
        if first.len() == 2
            && ["fy", "fy ", "cy", "'", "’"].iter().any(|mark| before.ends_with(mark))
            && let Ok(year) = name[first.clone()].parse::<u32>()
        {
            keys.push(NameKey { text: (2000 + year).to_string(), range: first.clone() });
        }
    }
    keys
}

fn pieces(name: &str) -> Vec<Range<usize>> {
    let mut pieces: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (at, c) in name.char_indices() {
        let goes_on = previous.is_alphanumeric()
            && previous.is_numeric() == c.is_numeric()
            && !(previous.is_lowercase() && c.is_uppercase())
            // One digit numbers a quarter, and a year may follow it with no space.
            && !(pieces.last().is_some_and(|last| last.len() == 1 && name[..last.start].ends_with(['Q', 'q'])));
        match pieces.last_mut() {
            _ if !c.is_alphanumeric() => {}
            Some(last) if goes_on => last.end = at + c.len_utf8(),
            _ => pieces.push(at..at + c.len_utf8()),
        }
        previous = c;
    }
    pieces
}

#[test]
fn a_path_and_a_question_share_keys_however_they_are_spaced() {
    let keys = |name| name_keys(name).into_iter().map(|key| key.text).collect::<Vec<_>>();
    let path = keys("leases/NORTHSTAR_2021Q3-RentRoll");
    let mut shared = keys("North Star's lease and rent in Q3 of FY21?");
    shared.retain(|key| path.contains(key));
    shared.dedup();
    assert_eq!(shared, ["northstar", "leas", "rent", "q3", "2021"]);
}
