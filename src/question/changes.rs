//! "What changed between draft.docx and signed.pdf?"

use super::words::{Word, words};

const CHANGE_WORDS: &str = "change changed changes differ differs different difference differences \
    diff compare compared comparison redline blackline revised amended";
/// What such a question says besides the names of its documents.
const FILLERS: &str = "what's anything show list tell give please exactly got made file files \
    document documents version versions two vs versus against since";

pub struct Asked {
    /// The words that are left. They must name the two documents, or the question has a subject.
    pub names: Vec<String>,
    /// Whether it names the later one first: "What changed in B since A?"
    pub is_reversed: bool,
}

pub fn asked(question: &str) -> Option<Asked> {
    let words = words(question);
    let position = |list: &str| words.iter().position(|word| word.is_in(list));
    let is_name = |word: &&Word| {
        !word.is_function_word() && !word.is_in(CHANGE_WORDS) && !word.is_in(FILLERS)
    };
    let first_name = words.iter().position(|word| word.is_in("file") || is_name(&word));
    let baseline =
        position("since than compared").or(position("from").filter(|_| position("to").is_none()));
    position(CHANGE_WORDS).map(|_| Asked {
        names: words.iter().filter(is_name).map(|word| word.lower.clone()).collect(),
        is_reversed: baseline > first_name,
    })
}
