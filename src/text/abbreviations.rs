//! Finds the abbreviations that a text defines, after Schwartz and Hearst (2003): the letters of
//! the short form must occur, in order, in the words beside it.

#[derive(Clone, Debug, PartialEq)]
pub struct Abbreviation {
    pub short: String,
    pub long: String,
}

/// "light water reactor (LWR)" and "LWR (light water reactor)".
pub fn abbreviations(text: &str) -> Vec<Abbreviation> {
    let mut found = Vec::new();
    for (open, _) in text.match_indices('(') {
        let Some((inside, _)) =
            text[open + 1..text.floor_char_boundary(open + 120)].split_once(')')
        else {
            continue;
        };
        let inside =
            inside.trim_start_matches("the ").trim_matches(['"', '“', '”', '\'', '‘', '’', ' ']);
        let before = text[text.floor_char_boundary(open.saturating_sub(160))..open].trim_end();
        let last_word = before.rsplit(char::is_whitespace).next().unwrap_or_default();
        let pair = match () {
            () if is_short_form(inside) => long_form(inside, before).map(|long| (inside, long)),
            () if is_short_form(last_word) => long_form(last_word, inside)
                .filter(|&long| long == inside)
                .map(|long| (last_word, long)),
            () => None,
        };
        found.extend(pair.map(|(short, long)| Abbreviation {
            short: short.into(),
            long: long.replace('\n', " "),
        }));
    }
    found
}

pub fn is_short_form(word: &str) -> bool {
    word.len() <= 10
        && word.chars().filter(|c| c.is_uppercase()).count() >= 2
        && word.chars().all(|c| c.is_alphanumeric() || "&-".contains(c))
}

/// The shortest end of `text` that spells `short`, and starts with its first letter.
fn long_form<'a>(short: &str, text: &'a str) -> Option<&'a str> {
    let mut start = text.len();
    let letters: Vec<char> = short.chars().filter(|c| c.is_alphanumeric()).collect();
    for (index, letter) in letters.iter().enumerate().rev() {
        let fits = |&(at, c): &(usize, char)| {
            c.to_lowercase().eq(letter.to_lowercase())
                && (index > 0 || !text[..at].ends_with(char::is_alphanumeric))
        };
        start = text[..start].char_indices().rfind(fits)?.0;
    }
    let (long, most_words) = (&text[start..], (letters.len() + 5).min(letters.len() * 2));
    let is_a_name =
        !long.contains(['|', ';', ':', '(', ')']) && !long.contains(". ") && !long.contains(short);
    (is_a_name && (2..=most_words).contains(&long.split([' ', '-', '\n']).count())).then_some(long)
}

#[test]
fn both_orders_are_read_and_other_brackets_are_not() {
    let text = "Ask the Works Council (“WC”) about paid time off (PTO), R&D (research and development) \
        and the rent (EUR), which is due (see AB).";
    let found: Vec<_> =
        abbreviations(text).iter().map(|one| format!("{}={}", one.short, one.long)).collect();
    assert_eq!(found, ["WC=Works Council", "PTO=paid time off", "R&D=research and development"]);
}
