//! The `turn` stage: messages that are no questions, and questions in other languages.

use super::{
    Strategy,
    prompts::{self, Frame},
    query::queries,
    rework::Rework,
    run::Run,
};
use crate::{
    Result,
    context::Source,
    llm::{Piece, Purpose},
    question::turn::{self, Kind},
    retrieval::{Role, Turn},
    text::Language,
};
use serde_json::json;

/// A longer message is a pasted text, which no wording rule reads.
const MAX_TRANSLATED_BYTES: usize = 1000;
const MAX_PARTS: usize = 4;
const NOTHING_TO_REWORK: &str =
    "There is no earlier answer to rework. Ask a question about the documents first.";
const REWORK_NEEDS_MODEL: &str =
    "Rewording an answer needs a language model. Without one, the documents can only be quoted.";

pub struct Reading {
    pub kind: Kind,
    pub in_english: String,
    pub parts: Vec<String>,
}

impl<'a> Run<'a> {
    pub async fn read_turn(&self) -> Result<Reading> {
        let mut lines = Vec::new();
        if turn::kind(self.question) == Kind::Question && self.needs_translation() {
            let build =
                |limits| Ok(Frame::new(prompts::TRANSLATE, &[], self.question, limits)?.around(""));
            let parse = |reply: &str| {
                Some(Vec::from_iter(queries(reply).take(1 + MAX_PARTS)))
                    .filter(|all| !all.is_empty())
            };
            lines = self
                .consult_model(Purpose::Rewrite, Some("translation"), "lines", build, parse)
                .await?
                .unwrap_or_default();
        }
        let mut lines = lines.into_iter();
        let in_english = lines.next().unwrap_or(self.question.into());
        let history = &self.options.search.history;
        let kind = match turn::kind(&in_english) {
            Kind::Rework
                if turn::may_mean_a_document(&in_english)
                    && (history.is_empty() || self.scope.len() == 1) =>
            {
                Kind::Question
            }
            // With nothing before it, "French" or "email" is something to look for.
            Kind::Rework if history.is_empty() && !turn::points_at_answer(&in_english) => {
                Kind::Question
            }
            _ if self.options.resume.is_some() => Kind::Question,
            kind => kind,
        };
        Ok(Reading { kind, in_english, parts: lines.collect() })
    }

    fn needs_translation(&self) -> bool {
        let language = Language::guess(self.question);
        // A few words show no language, and are likely to be in that of the conversation.
        let last = self.options.search.history.last().filter(|_| language == Language::UNKNOWN);
        let language = last.map_or(language, |turn| Language::guess(&turn.content));
        self.may_ask_model()
            && self.options.rewrite
            && !language.may_be_english()
            && self.question.len() <= MAX_TRANSLATED_BYTES
    }

    pub fn rework_of(&self, kind: Kind) -> Option<Rework<'a>> {
        let history = &self.options.search.history;
        let is_question = |one: &Turn| {
            one.role == Role::User
                && !one.content.trim().is_empty()
                && (turn::kind(&one.content) == Kind::Question
                    || turn::may_mean_a_document(&one.content))
        };
        let turns_before =
            history.iter().rposition(is_question).filter(|_| kind == Kind::Rework)?;
        Some(Rework {
            request: self.question,
            history,
            question: history[turns_before].content.trim(),
            turns_before,
        })
    }

    /// False if a question remains to be answered: the message itself, or the one before a rework.
    pub async fn converse(&self, kind: Kind) -> Result<bool> {
        let (summary, reply) = match (kind, &self.rework) {
            (Kind::Question, _) => return Ok(false),
            (Kind::Greeting, _) => (
                "A greeting, so nothing is searched.",
                "Hello! Ask me about your documents, and I will cite what they say.",
            ),
            (Kind::Thanks, _) => ("Thanks, so nothing is searched.", "You're welcome."),
            (Kind::Farewell, _) => ("A farewell, so nothing is searched.", "Goodbye."),
            (Kind::Rework, None) => {
                ("A request to rework an answer, with none before it.", NOTHING_TO_REWORK)
            }
            (Kind::Rework, Some(_)) => {
                ("A request for the last answer in another form.", REWORK_NEEDS_MODEL)
            }
        };
        let question = self.rework.as_ref().map(|rework| rework.question);
        self.decide(
            "turn",
            summary,
            json!({ "kind": kind, "question": question }),
            self.caller.now(),
        );
        if let Some(Rework { request, .. }) = self.rework {
            match self.options.last_sources.as_deref().filter(|sources| !sources.is_empty()) {
                Some(sources) if self.may_ask_model() => {
                    return self.write_again(sources).await.map(|()| true);
                }
                _ if self.may_ask_model() || turn::asks_for_shorter(request) => return Ok(false),
                _ => {}
            }
        }
        // The fixed replies are in English, and in nobody's tone.
        let is_own = self.instructions().is_some()
            || self.in_english != self.question
            || !turn::is_in_english(self.question);
        if kind != Kind::Rework && is_own && self.may_ask_model() {
            self.adopt(Strategy::Retrieve, "There is no question.");
            let tone =
                self.instructions().as_deref().map(crate::context::inert).unwrap_or_default();
            let instructions = format!("{}\n{tone}", prompts::PLEASANTRY);
            let build = |limits| {
                Ok(Frame::new(instructions.trim(), &[], self.question, limits)?.around(""))
            };
            return self.write(Purpose::Answer, build).await.map(|()| true);
        }
        self.adopt(Strategy::Quotations, "There is no question.");
        self.show(Piece::Text(reply.into()));
        Ok(true)
    }

    /// From as many of the sources as fit, under the ids that they had.
    async fn write_again(&self, sources: &[Source]) -> Result<()> {
        self.adopt(Strategy::Retrieve, "The last answer's sources are used again.");
        self.write(Purpose::Answer, |limits| {
            let frame = self.answer_frame(limits)?;
            let mut room = frame.room;
            let fits = |source: &&Source| {
                room.checked_sub(source.tokens()).map(|left| room = left).is_some()
            };
            let shown: Vec<Source> = sources.iter().filter(fits).cloned().collect();
            self.record_part(&frame, &shown, frame.room);
            let material = prompts::in_order(&shown);
            self.show_sources(shown);
            Ok(frame.around(&material))
        })
        .await
    }
}
