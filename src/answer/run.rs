//! What all strategies share while a question is answered. What has been found so far is kept
//! outside the work itself, so that stopping the work loses none of it.

use super::{
    Activity, Answer, AskOptions, Coverage, Event, RowState, Services, Status, Strategy,
    caller::Caller,
    error::{REFUSED, STOPPED},
    rework::Rework,
};
use crate::{
    Result,
    context::{Seams, Source},
    llm::{Limits, Message, Piece, Purpose},
    retrieval::{DocumentInfo, Hit, Notice},
    sort::Order,
    trace::Stage,
};
use serde_json::{Value, json};
use std::{
    cell::{Cell, RefCell},
    collections::HashSet,
};

/// The warnings that mean that a page gave no text.
const UNREADABLE: [&str; 2] = ["no-text-layer", "damaged-page"];
const NOT_COVERED: &str = "The documents do not appear to cover this question.";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Task {
    Question,
    /// Of a review table. Its answers are short, and each numbers its own sources.
    Column,
    /// One of those, where it is a quotation.
    Cell,
}

pub(super) struct Run<'a> {
    pub caller: Caller<'a>,
    pub task: Task,
    pub question: &'a str,
    /// What the wording rules read: the question, or a model's translation of it.
    pub in_english: String,
    /// The searches that a model made of a question in another language that has several parts.
    pub translated_parts: Vec<String>,
    /// If set, `question` and `options` are those of the answer that is being reworked.
    pub rework: Option<Rework<'a>>,
    pub options: &'a AskOptions,
    pub scope: &'a [DocumentInfo],
    pub seams: RefCell<Seams>,
    pub answer: RefCell<Answer>,
    /// The last id given to a source, where several prompts share one numbering.
    pub last_id: Cell<u32>,
    /// The user stopped the citation check before it had seen every claim.
    pub is_check_stopped: Cell<bool>,
}

impl<'a> Run<'a> {
    pub fn new(
        services: Services<'a>,
        question: &'a str,
        options: &'a AskOptions,
        scope: &'a [DocumentInfo],
        task: Task,
    ) -> Self {
        let strategy =
            if services.client.is_some() { Strategy::Retrieve } else { Strategy::Quotations };
        Self {
            caller: Caller::new(services),
            task,
            question,
            in_english: question.into(),
            translated_parts: Vec::new(),
            rework: None,
            options,
            scope,
            seams: RefCell::default(),
            answer: RefCell::new(Answer { found: true, strategy, ..Answer::default() }),
            last_id: Cell::new(0),
            is_check_stopped: Cell::new(false),
        }
    }

    /// The library's own, and then the caller's.
    pub fn instructions(&self) -> Option<String> {
        let own = Some(self.caller.services.corpus.instructions()).filter(|own| !own.is_empty());
        own.into_iter()
            .chain(self.options.instructions.clone())
            .reduce(|own, given| own + "\n" + &given)
    }

    pub fn wants_it_short(&self) -> bool {
        self.rework.is_some() || self.task == Task::Cell
    }

    pub fn adopt(&self, strategy: Strategy, reason: &str) {
        self.answer.borrow_mut().strategy = strategy;
        let detail = json!({ "strategy": strategy, "reason": reason });
        self.caller.record(Stage { detail, ..Stage::named("strategy") }, self.caller.now());
        self.caller.emit(Event::Strategy { strategy });
    }

    /// Records a decision that `summary` puts in a sentence.
    pub fn decide(&self, name: &str, summary: &str, mut detail: Value, started: f64) {
        detail["summary"] = summary.into();
        self.caller.record(Stage { detail, ..Stage::named(name) }, started);
    }

    pub fn document_of(&self, hit: &Hit) -> Option<&DocumentInfo> {
        self.scope.iter().find(|one| one.source == hit.source && one.library == hit.library)
    }

    pub fn report(&self, activity: Activity) {
        self.caller.emit(Event::Progress { activity, done: None, total: None });
    }

    pub fn report_reading(&self, done: usize, total: usize) {
        self.caller.emit(Event::Progress {
            activity: Activity::Reading,
            done: Some(done),
            total: Some(total),
        });
    }

    pub fn notice(&self, notice: Notice) {
        let notices = &mut self.answer.borrow_mut().notices;
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }

    pub fn show_sources(&self, mut sources: Vec<Source>) {
        sources.order_by_key(|source| source.id);
        self.answer.borrow_mut().sources = sources.clone();
        self.caller.emit(Event::Sources { sources });
    }

    pub fn next_id(&self) -> u32 {
        self.last_id.update(|id| id + 1);
        self.last_id.get()
    }

    pub fn not_covered(&self) -> Result<()> {
        self.answer.borrow_mut().found = false;
        self.show(Piece::Text(NOT_COVERED.into()));
        Ok(())
    }

    pub fn show(&self, piece: Piece) {
        let mut answer = self.answer.borrow_mut();
        let event = match piece {
            Piece::Text(text) => {
                answer.cited.text += &text;
                Event::Text { text }
            }
            Piece::Reasoning(text) => {
                answer.reasoning += &text;
                Event::Reasoning { text }
            }
            Piece::Retract => {
                answer.cited.text.clear();
                Event::Retract
            }
            Piece::Retry { error, wait } => Event::Retry { error, wait },
        };
        drop(answer);
        self.caller.emit(event);
    }

    /// Streams the answer itself.
    pub async fn write(
        &self,
        purpose: Purpose,
        mut build: impl FnMut(Limits) -> Result<Vec<Message>>,
    ) -> Result<()> {
        self.report(Activity::Writing);
        let (reply, ()) = self
            .caller
            .call(purpose, &|piece| self.show(piece), |limits| Ok((build(limits)?, ())))
            .await?;
        reply.cut_short.map_or(Ok(()), Err)
    }

    pub async fn finish(self, outcome: Result<()>) -> Result<Answer> {
        let mut answer = self.answer.take();
        let mut rows = answer.table.iter().flat_map(|table| &table.rows);
        let has_rows = rows.any(|row| matches!(row.state, RowState::Answered | RowState::Silent));
        let has_output = has_rows || !answer.cited.text.is_empty() || !answer.reasoning.is_empty();
        match outcome {
            Ok(()) => {}
            Err(error) if error.code == STOPPED => answer.status = Status::Stopped,
            Err(error) if error.code == REFUSED => answer.status = Status::Refused,
            Err(error) if has_output => answer.error = Some(error),
            Err(error) => return Err(error),
        }
        if answer.status == Status::Complete && answer.error.is_some() {
            answer.status = Status::Incomplete;
        }
        answer.usage = self.caller.usage.get();
        let is_written = answer.strategy != Strategy::Quotations && !answer.sources.is_empty();
        if is_written
            && answer.usage.requests > 0
            && !answer.cited.text.is_empty()
            && answer.cited.text != NOT_COVERED
        {
            self.report(Activity::Checking);
            let started = self.caller.now();
            answer.cited = self.check(&answer.cited.text, &answer.sources).await;
            if self.is_check_stopped.get() {
                answer.status = Status::Stopped;
            }
            let detail = json!({ "markers": answer.cited.markers.len(), "checks": answer.cited.checks.len() });
            self.caller.record(Stage { detail, ..Stage::named("check") }, started);
        }
        answer.coverage = coverage(&answer, self.scope);
        Ok(Answer { trace: self.caller.trace.take(), ..answer })
    }
}

fn coverage(answer: &Answer, scope: &[DocumentInfo]) -> Coverage {
    fn document(source: &Source) -> (&str, &str) {
        (&source.library, &source.source)
    }
    let rows = answer.table.iter().flat_map(|table| &table.rows);
    let silent =
        rows.filter(|row| row.state == RowState::Silent).map(|row| (&*row.library, &*row.source));
    let consulted: HashSet<_> = answer.sources.iter().map(document).chain(silent).collect();
    let cited: HashSet<_> =
        answer.cited.citations.iter().map(|citation| document(&citation.source)).collect();
    let unreadable = |document: &DocumentInfo| {
        let warnings =
            document.warnings.iter().filter(|warning| UNREADABLE.contains(&&*warning.code));
        warnings.filter_map(|warning| warning.page).collect::<HashSet<_>>().len()
    };
    Coverage {
        documents: scope.len(),
        consulted: consulted.len(),
        cited: cited.len(),
        unreadable_pages: scope.iter().map(unreadable).sum(),
    }
}
