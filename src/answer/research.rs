//! The model searches and reads in a bounded loop. It speaks in plain lines rather than tool
//! calls, so that every protocol and a caller's own generator can take part.

use super::{
    Activity, Event, ResearchStep,
    error::{AnswerError, REFUSED},
    prompts::{self, Frame},
    query::{Found, queries},
    run::Run,
};
use crate::{
    Result,
    context::{Source, inert},
    llm::{Limits, Purpose},
    retrieval::{DocumentInfo, Hit, Notice, Retrieval, SearchOptions, Verdict},
    sort::Order,
};

const MAX_STEPS: usize = 20;
const HITS_PER_SEARCH: usize = 5;
/// How many passages on either side a reading opens.
const NEIGHBOURS: u32 = 2;

#[derive(PartialEq)]
enum Action {
    Search(String),
    Read(u32),
}

/// What each step found, best first. A source keeps its id from step to step.
#[derive(Default)]
struct Gathered {
    steps: Vec<Vec<Source>>,
}

impl Gathered {
    fn sources(&self) -> impl Iterator<Item = &Source> {
        self.steps.iter().flatten()
    }

    /// Every step's best source, then every step's second, and so on, the latest step first.
    fn best(&self, mut room: usize) -> Vec<Source> {
        let longest = self.steps.iter().map(Vec::len).max().unwrap_or(0);
        let turns = (0..longest)
            .flat_map(|rank| self.steps.iter().rev().filter_map(move |step| step.get(rank)));
        let fits =
            |source: &&Source| room.checked_sub(source.tokens()).map(|left| room = left).is_some();
        turns.filter(fits).cloned().collect()
    }
}

impl Run<'_> {
    pub async fn research(&self, scope: &[&DocumentInfo]) -> Result<()> {
        let Found { retrieval: first, question, .. } = self.retrieve().await?;
        let mut gathered = Gathered::default();
        let mut taken = vec![Action::Search(question.clone())];
        self.gather(&mut gathered, "search", &question, &self.relevant_hits(first));

        while taken.len() < self.options.max_steps.min(MAX_STEPS) {
            let action = self.next_action(&gathered, &question).await?;
            let Some(action) = action.filter(|action| !taken.contains(action)) else { break };
            match &action {
                Action::Search(query) => {
                    self.report(Activity::Searching);
                    let options = SearchOptions { history: Vec::new(), ..self.search_options() };
                    let hits = self.relevant_hits(self.search(query, &options).await?);
                    self.gather(&mut gathered, "search", query, &hits);
                }
                Action::Read(id) => {
                    let Some(source) = gathered.sources().find(|source| source.id == *id).cloned()
                    else {
                        break;
                    };
                    let hits = self.surroundings(&source, scope).await?;
                    self.gather(&mut gathered, "read", &source.source, &hits);
                }
            }
            taken.push(action);
        }
        if gathered.sources().next().is_none() {
            return self.not_covered();
        }
        self.write(Purpose::Answer, |limits| {
            let frame = self.answer_frame(limits)?;
            let (sources, room) = self.shown(&gathered, &frame, limits)?;
            self.record_part(&frame, &sources, room);
            let material = prompts::by_strength(&sources) + &self.note_on_tables(&sources);
            self.show_sources(sources);
            Ok(frame.around(&material))
        })
        .await
    }

    /// The answer's evidence is that of its best search.
    fn relevant_hits(&self, Retrieval { mut hits, evidence, .. }: Retrieval) -> Vec<Hit> {
        let is_irrelevant = evidence.verdict == Verdict::None && !self.options.force;
        hits.truncate(if is_irrelevant { 0 } else { HITS_PER_SEARCH });
        let mut answer = self.answer.borrow_mut();
        if answer.evidence.as_ref().is_none_or(|best| best.verdict <= evidence.verdict) {
            answer.found = evidence.verdict != Verdict::None;
            answer.evidence = Some(evidence);
        }
        hits
    }

    fn gather(&self, gathered: &mut Gathered, action: &'static str, input: &str, hits: &[Hit]) {
        let is_new = |hit: &&Hit| {
            !gathered
                .sources()
                .any(|known| known.chunks[0] == hit.id && known.library == hit.library)
        };
        let new: Vec<_> =
            hits.iter().filter(is_new).map(|hit| Source::new(self.next_id(), hit)).collect();
        let found = new.iter().map(|source| source.id).collect();
        let step = ResearchStep { action, input: input.into(), found };
        gathered.steps.push(new);
        self.answer.borrow_mut().steps.push(step.clone());
        self.caller.emit(Event::Step { step });
    }

    /// Several searches have more to show than one, so they get twice the budget.
    fn shown(
        &self,
        gathered: &Gathered,
        frame: &Frame,
        limits: Limits,
    ) -> Result<(Vec<Source>, usize)> {
        let room = frame.room.min(self.options.budget.saturating_mul(2));
        let sources = gathered.best(room);
        if sources.is_empty() && gathered.sources().next().is_some() {
            return Err(AnswerError::NoRoom { window: limits.window }.into());
        }
        Ok((sources, room))
    }

    /// None if the model is done. If the call fails, the answer is written from what there is.
    async fn next_action(&self, gathered: &Gathered, question: &str) -> Result<Option<Action>> {
        self.report(Activity::Reading);
        let describe = |ResearchStep { action, input, found }: &ResearchStep| {
            format!("\nAlready done: {action} {} (new sources: {})", inert(input), found.len())
        };
        let log: String = self.answer.borrow().steps.iter().map(describe).collect();
        let build = |limits| {
            let frame = Frame::new(prompts::RESEARCH, &[], &format!("{question}{log}"), limits)?;
            Ok((frame.around(&prompts::by_strength(&self.shown(gathered, &frame, limits)?.0)), ()))
        };
        match self.caller.call_quietly(Purpose::Research, build).await {
            Ok((reply, ())) => Ok(reply.text.lines().find_map(parse_action)),
            Err(error) if error.code == REFUSED || gathered.sources().next().is_none() => {
                Err(error)
            }
            Err(error) => {
                self.notice(Notice::of(AnswerError::ResearchFailed { cause: &error.message }));
                Ok(None)
            }
        }
    }

    /// The passages around a source, nearest first.
    async fn surroundings(&self, source: &Source, scope: &[&DocumentInfo]) -> Result<Vec<Hit>> {
        let holds_it = |document: &&&DocumentInfo| {
            (&document.library, &document.source) == (&source.library, &source.source)
        };
        let Some(document) = scope.iter().find(holds_it) else { return Ok(Vec::new()) };
        let mut passages = self.caller.services.corpus.passages(document).await?;
        let centre =
            passages.iter().find(|hit| hit.id == source.chunks[0]).map_or(0, |hit| hit.position);
        passages.retain(|hit| hit.position.abs_diff(centre) <= NEIGHBOURS);
        passages.order_by_key(|hit| hit.position.abs_diff(centre));
        Ok(passages)
    }
}

fn parse_action(line: &str) -> Option<Action> {
    let (verb, argument) = line.split_once(':')?;
    match verb.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase().as_str() {
        "search" => queries(argument).next().map(Action::Search),
        "read" => argument
            .split(|c: char| !c.is_ascii_digit())
            .find_map(|id| id.parse().ok())
            .map(Action::Read),
        _ => None,
    }
}
