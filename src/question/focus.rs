//! Parts what a question asks from how it wants the answer: "Round to one decimal place" is for
//! the model, and would only mislead a search.

use super::words::{
    AUXILIARIES, QUESTION_WORDS, Word, has_phrase, sentences, spaced, starts_with_phrase, words,
};

/// How an instruction opens.
const OPENERS: &str = "please, kindly, answer, respond, reply, round, format, express, represent, \
    return, write, give, provide, present, output, keep, use, base, be, make, include, cite, state, \
    explain, address, calculate, compute, think, limit, put, show, do not, don't, only, just, \
    the answer, your answer, the response, your response, we need, we want, i need, i want";
/// What an instruction speaks of: the answer, and not the subject.
const ABOUT_THE_ANSWER: &str = "answer answers answering response respond reply question asked \
    format formatted decimal decimals round rounded integer float units bullet bullets concise \
    brief briefly sentence sentences words reasoning judgment judgments judgement judgements \
    cite citations sources calculate compute";
const ROLES: &str = "you are a, you are an, you're a, you're an, act as, assume you, \
    assume that you, pretend, imagine you, imagine that you";
/// As in "If it is not stated, say so."
const FALLBACKS: &str =
    "state that, say so, say that, explain why, tell me so, let me know, answer with, reply with";
const EXAMPLES: &str = "for example, for instance, e.g, example";
/// The rest of an instruction's own vocabulary. What remains may say where to look.
const FILLERS: &str = "please kindly give provide provided write return express represent use using \
    utilizing utilising base based basing rely relying address help need want following information \
    details shown stated outlined primarily clearly place places one two three list order example \
    according taking account drawing conclusions within us here's off shall needs";

const DRAWING_ON: &str =
    "information details data figures use using base based basing rely relying from";
const MAX_PLACES: usize = 3;

#[derive(Debug, Default, PartialEq)]
pub struct Focus {
    /// The question without its instructions.
    pub asked: String,
    pub instructions: Vec<String>,
    /// The instructions' words that may be about the subject.
    pub lesser: String,
    /// Where they say to look, as in "Answer from the site survey."
    pub places: Vec<String>,
}

pub fn focus(question: &str) -> Focus {
    let (mut asked, mut instructions, mut hints) = (Vec::new(), Vec::new(), Vec::new());
    let mut follows_instruction = false;
    for sentence in sentences(question) {
        let (lead_in, rest) = without_lead_in(sentence);
        let said = spaced(&words(rest));
        let says_nothing_of_the_subject = starts_with_phrase(&said, ROLES)
            || (follows_instruction && starts_with_phrase(&said, EXAMPLES))
            || (said.starts_with(" if ") && has_phrase(&said, FALLBACKS));
        follows_instruction = says_nothing_of_the_subject || is_instruction(rest);
        instructions.extend(lead_in);
        hints.extend(lead_in);
        if follows_instruction {
            instructions.push(rest);
            hints.extend((!says_nothing_of_the_subject).then(|| before_example(rest)));
        } else {
            let (kept, units) = without_units(rest);
            asked.push(kept);
            instructions.extend(units);
        }
    }
    let asked = asked.join(" ");
    if instructions.is_empty() || words(&asked).iter().all(Word::is_function_word) {
        return Focus { asked: question.into(), ..Focus::default() };
    }
    let mut places: Vec<String> = Vec::new();
    for place in hints.iter().flat_map(|hint| places_in(hint)) {
        if places.len() < MAX_PLACES && !places.contains(&place) {
            places.push(place);
        }
    }
    let lesser = hints.into_iter().flat_map(words).filter(is_about_subject).map(|word| word.typed);
    let instructions = instructions.into_iter().map(str::to_owned).collect();
    Focus { asked, instructions, lesser: lesser.collect::<Vec<_>>().join(" "), places }
}

fn is_about_subject(word: &Word) -> bool {
    !word.is_function_word() && !word.is_in(ABOUT_THE_ANSWER) && !word.is_in(FILLERS)
}

/// The noun phrases after "in the", "from the" and their like, in an instruction that speaks of sources.
fn places_in(instruction: &str) -> Vec<String> {
    let words = words(instruction);
    let Some(from) = words.iter().position(|word| word.is_in(DRAWING_ON)) else {
        return Vec::new();
    };
    let mut places = Vec::new();
    let mut at = from + 1;
    while at < words.len() {
        let follows_lead = words[at - 1].lower == "the"
            && words[at.saturating_sub(2)].is_in("in within from on of and use using only");
        let goes_on = |at: usize| {
            is_about_subject(&words[at])
                || (words[at].lower == "of" && words.get(at + 1).is_some_and(is_about_subject))
        };
        let end = (at..words.len()).find(|&at| !goes_on(at)).unwrap_or(words.len());
        if follows_lead && end > at {
            places.push(instruction[words[at].range.start..words[end - 1].range.end].to_owned());
        }
        at = end.max(at + 1);
    }
    places
}

fn is_instruction(sentence: &str) -> bool {
    let words = words(sentence);
    starts_with_phrase(&spaced(&words), OPENERS)
        && words.iter().any(|word| word.is_in(ABOUT_THE_ANSWER))
}

fn before_example(instruction: &str) -> &str {
    let example = words(instruction).into_iter().find(|word| word.is_in("example e.g like"));
    &instruction[..example.map_or(instruction.len(), |word| word.range.start)]
}

/// "Answer this question: …" and "Based on the information above, …".
fn without_lead_in(sentence: &str) -> (Option<&str>, &str) {
    for (at, mark) in sentence.match_indices([':', ',']).take(3) {
        let (lead_in, rest) = (&sentence[..at], sentence[at + 1..].trim_start());
        let opens_question = words(rest)
            .first()
            .is_some_and(|word| word.is_in(QUESTION_WORDS) || word.is_in(AUXILIARIES));
        let said = spaced(&words(lead_in));
        let is_lead_in = match mark {
            ":" => has_phrase(&said, "question") || is_instruction(lead_in),
            _ => {
                starts_with_phrase(&said, "based on, by, using, taking, in, from, considering")
                    && has_phrase(&said, "the information, information provided")
            }
        };
        if opens_question && is_lead_in {
            return (Some(lead_in), rest);
        }
    }
    (None, sentence)
}

/// "(in metres)", "(as a percentage)".
fn without_units(sentence: &str) -> (String, Vec<&str>) {
    let (mut kept, mut units, mut rest) = (String::new(), Vec::new(), sentence);
    while let Some((before, after)) = rest.split_once(" (")
        && let Some((inside, after)) = after.split_once(')')
    {
        kept += before;
        let said = words(inside);
        // "(in Leeds)" narrows the question.
        let names_something = said.iter().any(|word| {
            word.may_be_name() && (word.typed.contains(char::is_lowercase) || word.typed.len() != 3)
        });
        if is_instruction(inside)
            || (starts_with_phrase(&spaced(&said), "in, as a") && !names_something)
        {
            units.push(inside);
        } else {
            kept += &format!(" ({inside})");
        }
        rest = after;
    }
    (kept + rest, units)
}

#[cfg(test)]
mod tests {
    use super::focus;

    #[test]
    fn instructions_are_set_aside_and_their_hints_kept() {
        for (question, asked, hints) in [
            (
                "How long is the pier (in metres)? Round to one decimal place.",
                "How long is the pier?",
                "",
            ),
            (
                "You are a surveyor. how old is the roof? keep the answer brief",
                "how old is the roof?",
                "",
            ),
            (
                "Is it damp? Base your answer on the survey and the schedule of works.",
                "Is it damp?",
                "survey; schedule of works",
            ),
            ("Who signed? If nobody did, say so.", "Who signed?", ""),
            (
                "Answer this question using the site survey: what is the depth?",
                "what is the depth?",
                "site survey",
            ),
            (
                "When is it due? Format the date as ISO. For example: 2001-02-03",
                "When is it due?",
                "",
            ),
        ] {
            let found = focus(question);
            assert_eq!((&*found.asked, &*found.places.join("; ")), (asked, hints));
        }
    }

    #[test]
    fn context_and_requests_are_no_instructions() {
        for question in [
            "I got no reply from the landlord. What can I do?",
            "Explain the answer key format.",
            "Using Python, how do I round a float?",
            "What is the rent (in Leeds)? Give the deposit too.",
        ] {
            assert_eq!(focus(question).asked, question);
        }
    }
}
