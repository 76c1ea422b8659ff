//! What kind of turn a message is in a conversation.

use super::words::{Word, has_phrase, spaced, starts_with_phrase, words};
use serde::Serialize;

const GREETINGS: &str = "hi hello hey hiya howdy greetings yo morning afternoon evening";
const THANKS: &str = "thanks thank thx ty cheers appreciate appreciated";
/// One word shows no language, so it is never translated.
const FOREIGN_GREETINGS: &str = "hallo bonjour salut hola ciao olá привет 你好 こんにちは";
const FOREIGN_THANKS: &str = "danke merci gracias grazie obrigado obrigada спасибо 谢谢 ありがとう";
const ASSENTS: &str = "ok okay great perfect cool nice awesome excellent brilliant understood alright \
    got helpful helps helped";
const FAREWELLS: &str = "bye goodbye farewell tschüss adiós";
/// What else a pleasantry may hold.
const PLEASANT: &str = "good there you so very much a lot many again that that's thats this was is it i \
    really all for the your help answer and oh ah how are doing today everyone citelet now \
    schön vielen beaucoup muchas mille";
const ABOUT_THE_ASSISTANT: &str = "who are you, what are you, what can you do, how do you work, \
    what can i ask, what can i ask you, how can you help, how can you help me, can you help me, how are you";

const SHORTER: &str = "shorter shorten briefer brief briefly concise concisely condense tldr tl dr \
    summarise summarize";
/// Each asks for another form of the same answer.
const FORMS: &str = "longer simpler simply simplify plain plainer clearer rephrase reword rewrite \
    translate translated bullet bullets table list elaborate expand detail detailed formal formally \
    informal casual friendlier polite sentence sentences paragraph words eli5";
const NAMED_FORMS: &str = "email steps english french german spanish italian portuguese dutch swedish danish norwegian finnish polish \
    czech hungarian romanian turkish greek russian ukrainian arabic hebrew hindi chinese japanese \
    korean vietnamese thai indonesian";
/// What else a request to rework may hold.
const REQUESTING: &str = "please pls can could would you make put say give write explain show turn \
    format keep tell do me that it this the your last previous answer response reply again same in \
    into as to a an bit little much more less even be now and but just only one two three few single \
    points numbered terms language like i'm i am five child too long short with use using thanks ok \
    okay instead version of on under up";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Question,
    Greeting,
    Thanks,
    Farewell,
    /// Asks for the last answer in another form.
    Rework,
}

pub fn kind(message: &str) -> Kind {
    let words = words(message);
    let has = |list| words.iter().any(|word| word.is_in(list));
    let has_only = |lists: &[&str]| {
        let is_known = |word: &Word| {
            lists.iter().any(|list| word.is_in(list)) || word.lower.parse::<u8>().is_ok()
        };
        words.iter().all(is_known)
    };
    let said = spaced(&words);
    let after_greeting =
        spaced(&words[words.iter().take_while(|word| word.is_in(GREETINGS)).count()..]);
    let asks_about_assistant =
        ABOUT_THE_ASSISTANT.split(',').any(|phrase| phrase.trim() == after_greeting.trim());
    let is_pleasantry = has_only(&[
        GREETINGS,
        THANKS,
        FOREIGN_GREETINGS,
        FOREIGN_THANKS,
        ASSENTS,
        FAREWELLS,
        PLEASANT,
    ]) && !words.iter().any(|word| word.lower.parse::<u8>().is_ok());
    // "Table 3" and "show me the table" ask for one that a document has.
    let names_a_thing =
        has_phrase(&said, "the table, the list, the email, the steps, the paragraph, the sentence")
            || starts_with_phrase(&said, "table, list, email, paragraph, steps");
    // "Give me your email" and "Do you do French?" are questions, but not "in French".
    let names_a_thing =
        names_a_thing || (has(NAMED_FORMS) && !has("as in into to translate that it this"));
    let asks_for_form = has(SHORTER)
        || has(FORMS)
        || has(NAMED_FORMS)
        || has_phrase(&said, "too long, like i'm, like i am, tell me more");
    match () {
        () if asks_about_assistant => Kind::Greeting,
        () if is_pleasantry && has(FAREWELLS) => Kind::Farewell,
        () if is_pleasantry && (has(THANKS) || has(FOREIGN_THANKS)) => Kind::Thanks,
        () if is_pleasantry && (has(GREETINGS) || has(FOREIGN_GREETINGS)) => Kind::Greeting,
        () if is_pleasantry && has(ASSENTS) && !message.contains('?') => Kind::Thanks,
        () if asks_for_form
            && !names_a_thing
            && has_only(&[SHORTER, FORMS, NAMED_FORMS, REQUESTING]) =>
        {
            Kind::Rework
        }
        () => Kind::Question,
    }
}

/// Of a greeting or thanks.
pub fn is_in_english(message: &str) -> bool {
    !words(message).iter().any(|word| word.is_in(FOREIGN_GREETINGS) || word.is_in(FOREIGN_THANKS))
}

pub fn points_at_answer(message: &str) -> bool {
    words(message).iter().any(|word| word.is_in("that it answer response reply"))
}

/// Of the ways to rework an answer, this one alone needs no model.
pub fn asks_for_shorter(message: &str) -> bool {
    let words = words(message);
    words.iter().any(|word| word.is_in(SHORTER))
        || has_phrase(&spaced(&words), "too long, one sentence")
}

/// "Summarise this" may mean the last answer, or the document.
pub fn may_mean_a_document(message: &str) -> bool {
    let words = words(message);
    words.iter().any(|word| word.is_in("summarise summarize tldr tl"))
        && !words.iter().any(|word| word.is_in("that answer response reply"))
}

#[cfg(test)]
mod tests {
    use super::{Kind::*, kind};

    #[test]
    fn a_turn_is_more_than_a_question_only_if_every_word_says_so() {
        for (expected, messages) in [
            (
                Greeting,
                &["Hi", "hello there!", "Good morning, how are you?", "hey, what can you do?"][..],
            ),
            (
                Thanks,
                &[
                    "thanks",
                    "Thank you very much!",
                    "ok great",
                    "That was helpful.",
                    "Merci beaucoup",
                ],
            ),
            (Farewell, &["Thanks, bye"]),
            (
                Rework,
                &[
                    "Make that shorter",
                    "in French, please",
                    "as a table",
                    "Can you put it in 3 bullet points?",
                    "explain like I'm five",
                ],
            ),
            (
                Question,
                &[
                    "Hi, what is the rent?",
                    "thank-you letters",
                    "Is that ok?",
                    "French rent",
                    "Do you do French?",
                    "can you give me your email",
                    "Table 3",
                    "show me the table",
                    "Is the lease shorter?",
                    "42",
                    "?",
                ],
            ),
        ] {
            for message in messages {
                assert_eq!(kind(message), expected, "{message}");
            }
        }
    }
}
