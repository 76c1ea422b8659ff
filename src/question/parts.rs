//! Splits a comparison into its sides, and a question in several parts into those.

use super::words::{AUXILIARIES, QUESTION_WORDS, Word, has_phrase, sentences, spaced, words};
use crate::sort::Order;
use std::ops::Range;

/// With more, each would get too little of the prompt.
const MAX_PARTS: usize = 4;
const COMPARING: &str = "compare, compared, compares, comparing, comparison, contrast, differ, differs, \
    different, difference, differences, similar, similarities, versus, vs, both, respectively, than, \
    same as, in common";
const NOT_COMPARING: &str = "other than, rather than, more than, less than, fewer than, similar to";
/// With "or", as in "Which is cheaper, the bus or the train?"
const CHOOSING: &str = "which, who";
const ARTICLES: &str = "the a an my our your their its this that";
/// They stand next to a side, and are no part of it.
const VERBS: &str = "compare compared compares comparing contrast differ differs different difference \
    differences similar similarities versus vs respectively better worse cheaper longer shorter \
    higher lower bigger larger smaller faster slower greater older newer less fewer say says";

#[derive(Debug, PartialEq)]
pub struct Part {
    /// A question of its own, though it may point back at the first part.
    pub text: String,
    /// What sets it apart from the others.
    pub label: String,
}

/// Empty if the question asks one thing.
pub fn parts(question: &str) -> Vec<Part> {
    let asks = |sentence: &&str| opens_question(&words(sentence)) && sentence.ends_with('?');
    let all = sentences(question);
    let questions: Vec<&str> =
        if all.len() > 1 { all.into_iter().filter(asks).collect() } else { all };
    let clauses: Vec<&str> = questions.iter().flat_map(|one| clauses(one)).collect();
    let mut parts = match clauses[..] {
        [] => Vec::new(),
        [only] => sides(only),
        _ => clauses.iter().map(|&text| Part { text: text.into(), label: text.into() }).collect(),
    };
    parts.truncate(MAX_PARTS);
    parts
}

fn opens_question(words: &[Word]) -> bool {
    let mut words = words.iter().skip_while(|word| word.is_in("and also in on at for to by"));
    words.next().is_some_and(|word| word.is_in(QUESTION_WORDS) || word.is_in(AUXILIARIES))
}

/// "What is the deposit, and when do I get it back?"
fn clauses(question: &str) -> Vec<&str> {
    let words = words(question);
    let has_subject = |words: &[Word]| words.iter().any(|word| !word.is_function_word());
    let (mut found, mut first) = (Vec::new(), 0);
    for (at, word) in words.iter().enumerate().skip(1) {
        let after = |mark| question[words[at - 1].range.end..word.range.start].contains(mark);
        let follows_and = words[at - 1].lower == "and";
        // After a bare comma, "which" and "who" start relative clauses, and an auxiliary a predicate.
        let opens = match () {
            () if follows_and && word.is_in(AUXILIARIES) => words
                .get(at + 1)
                .is_some_and(|next| next.is_in("i we you it they there the he she")),
            () if follows_and || after(';') => word.is_in(QUESTION_WORDS),
            () => after(',') && word.is_in("what how why") && opens_question(&words[first..]),
        };
        let end = at - usize::from(follows_and);
        if opens && has_subject(&words[first..end]) && has_subject(&words[at..]) {
            found.push(&question[words[first].range.start..words[end - 1].range.end]);
            first = at;
        }
    }
    found.extend(words.get(first).map(|word| &question[word.range.start..]));
    found
}

/// Each side is the question with the other sides left out, so that it keeps what they share.
fn sides(question: &str) -> Vec<Part> {
    let words = words(question);
    let said = spaced(&words);
    let compares = has_phrase(&said, COMPARING) && !has_phrase(&said, NOT_COMPARING);
    // A statement that is to be checked has no sides.
    if !compares && !opens_question(&words) && question.ends_with('.') {
        return Vec::new();
    }
    let joins = |at: usize| match &*words[at].lower {
        "vs" | "versus" => Some(0),
        "than"
            if compares
                && words
                    .get(at + 1)
                    .is_some_and(|next| !next.lower.starts_with(char::is_numeric)) =>
        {
            Some(0)
        }
        "to" | "with" | "from" | "against" if compares && words[at - 1].is_in(VERBS) => Some(0),
        "or" if !question[..words[at].range.start].ends_with('(')
            && (compares || has_phrase(&said, CHOOSING) && question.contains(',')) =>
        {
            Some(1)
        }
        "and" => Some(2),
        "to" | "with" | "against" if words[0].is_in("compare contrast") => Some(3),
        _ => None,
    };
    let mut joints: Vec<(u8, usize)> =
        (1..words.len()).filter_map(|at| Some((joins(at)?, at))).collect();
    // Of two like joints the later parts the sides: "terms and conditions of A and B".
    joints.order_by_key(|&(rank, at)| (rank, usize::MAX - at));
    for (_, joint) in joints {
        let Some(mut sides) = around(question, &words, joint) else { continue };
        // "Ann's and Bo's home address": the names are the sides, and the rest is shared.
        let names: Option<Vec<_>> = sides.iter().map(|side| name_in(&words, side)).collect();
        match names {
            Some(names) if compares || names_touch(&words, &names, joint) => sides = names,
            _ if compares || words[joint].lower == "or" => {}
            _ => continue,
        }
        let text = |side: &Range<usize>| {
            &question[words[side.start].range.start..words[side.end - 1].range.end]
        };
        if text(&sides[0]).eq_ignore_ascii_case(text(&sides[1])) {
            continue;
        }
        let part = |own: &Range<usize>| {
            let is_left_out = |at: usize| {
                at == joint
                    || sides.iter().any(|side| side != own && side.contains(&at))
                    || words[at].is_in("compare compared contrast between both respectively")
            };
            let kept = (0..words.len()).filter(|&at| !is_left_out(at)).map(|at| words[at].typed);
            Part { text: kept.collect::<Vec<_>>().join(" "), label: text(own).into() }
        };
        return sides.iter().map(part).collect();
    }
    Vec::new()
}

/// The noun phrases on both sides of a joint, and any that commas list before them.
fn around(question: &str, words: &[Word], joint: usize) -> Option<Vec<Range<usize>>> {
    let gap_before = |at: usize| &question[words[at - 1].range.end..words[at].range.start];
    let is_broken = |at: usize| gap_before(at).contains([',', ':', ';', '(', ')']);
    let belongs = |word: &Word| {
        let is_letter = word.typed.len() == 1 && word.typed != word.lower && word.typed != "I";
        is_letter || !(word.is_function_word() || word.is_in(VERBS))
    };
    let ending_before = |end: usize| {
        let end = (0..end).rfind(|&at| belongs(&words[at]))? + 1;
        let start = (1..end).rfind(|&at| !belongs(&words[at - 1]) || is_broken(at)).unwrap_or(0);
        Some(start..end)
    };
    let is_lead = |word: &Word| word.is_in(ARTICLES) || word.is_in("in of for at on those how to");
    let start = (joint + 1..words.len())
        .find(|&at| !is_lead(&words[at]))
        .filter(|&at| belongs(&words[at]))?;
    let end = (start + 1..words.len()).find(|&at| !belongs(&words[at]) || is_broken(at));
    let mut sides = vec![ending_before(joint)?, start..end.unwrap_or(words.len())];
    // A list has "A, B and C", but "Which is nearer, B or C?" has only two sides.
    while words[joint].lower == "and" && sides.len() < MAX_PARTS {
        let first = sides[0].start
            - usize::from(sides[0].start > 0 && words[sides[0].start - 1].is_in(ARTICLES));
        match (first > 0 && gap_before(first).contains(',')).then(|| ending_before(first)).flatten()
        {
            Some(earlier) => sides.insert(0, earlier),
            None => break,
        }
    }
    Some(sides)
}

/// The side's first run of names. The question's first word has its capital anyway.
fn name_in(words: &[Word], side: &Range<usize>) -> Option<Range<usize>> {
    let is_name = |at: &usize| words[*at].may_be_name() || words[*at].typed.len() == 1;
    let start = side.clone().find(|at| is_name(at) && (*at > 0 || side.len() == 1))?;
    let ends_name = |at: &usize| !is_name(at) || words[at - 1].lower.ends_with("'s");
    Some(start..(start + 1..side.end).find(ends_name).unwrap_or(side.end))
}

/// With no word that compares, only names right beside the joint are sides: "in Leeds and York".
fn names_touch(words: &[Word], names: &[Range<usize>], joint: usize) -> bool {
    let [.., before, after] = names else { return false };
    before.end == joint && words[joint + 1..after.start].iter().all(Word::is_function_word)
}

#[cfg(test)]
mod tests {
    fn labels(question: &str) -> Vec<String> {
        super::parts(question).into_iter().map(|part| part.label).collect()
    }

    #[test]
    fn comparisons_have_sides() {
        for (question, sides) in [
            (
                "Compare the notice periods in the Leeds lease and the York lease",
                &["Leeds", "York"][..],
            ),
            (
                "What is the difference between sick leave and parental leave?",
                &["sick leave", "parental leave"],
            ),
            (
                "How does the basic plan differ from the premium plan?",
                &["basic plan", "premium plan"],
            ),
            ("tcp vs udp", &["tcp", "udp"]),
            ("Which is cheaper, the bus or the night train?", &["bus", "night train"]),
            ("Compare plan A with plan B", &["A", "B"]),
            ("What is the rent in Leeds, York and Hull?", &["Leeds", "York", "Hull"]),
            ("Is the attic bigger than the cellar?", &["attic", "cellar"]),
        ] {
            assert_eq!(labels(question), sides, "{question}");
        }
    }

    #[test]
    fn a_side_keeps_what_the_sides_share() {
        let parts = super::parts("Compare Acme's and Zenith's warranty period");
        let texts: Vec<_> = parts.iter().map(|part| &*part.text).collect();
        assert_eq!(texts, ["Acme's warranty period", "Zenith's warranty period"]);
    }

    #[test]
    fn several_questions_are_parts() {
        assert_eq!(
            labels("What is the deposit, and can I keep a dog?"),
            ["What is the deposit", "can I keep a dog?"]
        );
        assert_eq!(labels("Who signed? when does it end?"), ["Who signed?", "when does it end?"]);
    }

    #[test]
    fn one_question_has_no_parts() {
        for question in [
            "What are the terms and conditions?",
            "Is the licence irrevocable or perpetual?",
            "Who founded Johnson and Johnson?",
            "Who and when?",
            "Is it more than 5?",
            "and",
            "",
        ] {
            assert_eq!(labels(question), [""; 0], "{question}");
        }
    }
}
