//! Lets a follow-up keep its subject with no LLM: earlier turns join the search with small
//! weights, unless the question has left them behind.

use super::{
    Role, Scope, Turn,
    keyword::{Matches, Query, syntax::Syntax},
};
use crate::{
    Result,
    question::reference::{content_terms, is_anaphoric},
};

const MAX_EARLIER_QUESTIONS: usize = 4;
const MAX_ANSWER_BYTES: usize = 600;

pub struct Context {
    pub text: String,
    pub keyword_weight: f32,
    pub vector_weight: f32,
}

#[derive(Default)]
pub struct Subject {
    pub texts: Vec<Context>,
    /// The earlier questions without which this one cannot be read, oldest first.
    needed: Vec<String>,
    pub reason: &'static str,
}

impl Subject {
    pub const NONE: &Self = &Self { texts: Vec::new(), needed: Vec::new(), reason: "none" };

    /// The question as a model that sees no history should read it.
    pub fn completed(&self, question: &str) -> String {
        self.needed.iter().map(String::as_str).chain([question]).collect::<Vec<_>>().join(" ")
    }
}

/// Whether a passage about the earlier question is among the best for this one too.
async fn shares_results(scope: &Scope, question: &str, earlier: &str) -> Result<bool> {
    /// A judgement: below this share of the best score, a passage only shares a word.
    const CLOSE_TO_BEST: f32 = 0.7;
    let leading = async |text| -> Result<Vec<u32>> {
        let ranking =
            Matches::find(scope, &Query::parse(text, false), false).await?.ranking(scope, 20);
        let least = ranking.first().map_or(0.0, |best| best.score * CLOSE_TO_BEST);
        Ok(ranking.iter().filter(|scored| scored.score >= least).map(|scored| scored.at).collect())
    };
    let (own, others) = (leading(question).await?, leading(earlier).await?);
    Ok(own.iter().any(|at| others.contains(at)))
}

pub async fn subject(scope: &Scope, question: &str, history: &[Turn]) -> Result<Subject> {
    let said_by = |role| {
        history.iter().rev().filter(move |turn| turn.role == role).map(|turn| turn.content.as_str())
    };
    // Back to the last question that stood on its own, which named the subject.
    let mut thread = Vec::new();
    // An excluded word must not come back as a hint.
    let asked = said_by(Role::User).take(MAX_EARLIER_QUESTIONS);
    let asked: Vec<String> = asked.map(|earlier| Syntax::read(earlier).text(true)).collect();
    for earlier in &asked {
        thread.push(earlier.as_str());
        if !is_anaphoric(earlier) {
            break;
        }
    }
    let Some(&opening) = thread.last() else {
        return Ok(Subject { reason: "none", ..Subject::default() });
    };
    let answer = said_by(Role::Assistant)
        .next()
        .map_or("", |answer| &answer[..answer.floor_char_boundary(MAX_ANSWER_BYTES)]);

    let is_dependent = is_anaphoric(question);
    let shares_words = || {
        let earlier = content_terms(&[&thread.join(" "), answer].join(" "));
        content_terms(question).iter().any(|term| earlier.contains(term))
    };
    let (reason, strength) = if is_dependent {
        ("kept: the question points back", 1.0)
    } else if shares_words() || shares_results(scope, question, opening).await? {
        ("kept as a hint: the topic goes on", 0.5)
    } else {
        return Ok(Subject { reason: "dropped: a new topic", ..Subject::default() });
    };

    let context = |text: &str, keyword_weight: f32, vector_weight: f32| Context {
        text: text.to_owned(),
        keyword_weight: keyword_weight * strength,
        vector_weight: vector_weight * strength,
    };
    // The opening question names the subject, so it counts most. docs/retrieval.md has the gain.
    let mut texts = vec![context(opening, 0.5, 0.7)];
    texts.extend(thread[..thread.len() - 1].iter().map(|between| context(between, 0.2, 0.2)));
    texts.extend((!answer.is_empty()).then(|| context(answer, 0.1, 0.4)));
    Ok(Subject { texts, needed: Vec::from_iter(is_dependent.then(|| opening.to_owned())), reason })
}
