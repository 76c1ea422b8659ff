//! Runs questions with known sources through the product's own query path, and measures the
//! ranking after each stage, down to what would reach the prompt.

mod metrics;

pub use metrics::Metrics;

use crate::{
    Result,
    context::{hits_wanted, pack},
    retrieval::{Corpus, Hit, SearchOptions, Turn, Verdict},
    sort::Order,
    trace::{Ranked, Stage, Trace},
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How many passages are ranked for each question.
const DEPTH: usize = 100;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Question {
    pub id: String,
    pub text: String,
    pub history: Vec<Turn>,
    /// Each relevant document with its grade. With none, the right verdict is "none".
    pub grades: BTreeMap<String, u32>,
    /// Words that the right passage has.
    pub answer: Option<String>,
    /// Or where the answer stands in its document's text.
    pub span: Option<(u32, u32)>,
}

impl Question {
    fn has_answer(&self) -> bool {
        self.answer.is_some() || self.span.is_some()
    }

    fn is_answered_by(&self, source: &str, text: &str, start: u32, end: u32) -> bool {
        let plain =
            |text: &str| text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
        self.grades.contains_key(source)
            && self.span.is_none_or(|span| start <= span.0 && span.1 <= end)
            && self.answer.as_ref().is_none_or(|answer| plain(text).contains(&plain(answer)))
    }
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Report {
    /// In the order of the pipeline, without those that never ran. The last is `prompt`.
    pub stages: Vec<StageReport>,
    /// The verdicts on questions that have relevant documents, and on those that have none.
    pub answerable: Verdicts,
    pub unanswerable: Verdicts,
    /// For each question's id, the documents in their final order.
    pub run: Vec<(String, Vec<String>)>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct StageReport {
    pub name: String,
    #[serde(flatten)]
    pub metrics: Metrics,
    /// Of the questions that give an answer, the share that have it in the first passage, or for
    /// `prompt` in any.
    pub answered: Option<f64>,
    pub milliseconds: f64,
}

#[derive(Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Verdicts {
    pub strong: u32,
    pub weak: u32,
    pub none: u32,
}

#[derive(Default)]
struct Tally {
    name: String,
    metrics: Vec<Metrics>,
    answered: Vec<bool>,
    milliseconds: Vec<f64>,
}

fn documents(ranking: &[Ranked]) -> Vec<&str> {
    let mut sources = Vec::new();
    for Ranked { source, .. } in ranking {
        if !sources.contains(&source.as_str()) {
            sources.push(source);
        }
    }
    sources
}

#[derive(Default)]
pub struct Evaluation {
    tallies: Vec<Tally>,
    report: Report,
}

impl Evaluation {
    /// `budget` is the prompt's, in tokens.
    pub async fn ask(
        &mut self,
        corpus: &dyn Corpus,
        mut question: Question,
        options: &SearchOptions,
        budget: usize,
    ) -> Result<()> {
        question.grades.retain(|_, grade| *grade > 0);
        let options =
            SearchOptions { limit: DEPTH, history: question.history.clone(), ..options.clone() };
        let mut trace = Trace::default();
        let found = corpus.search(&question.text, &options, &mut trace).await?;
        // A figure measured without a model that was asked for would be a false one.
        if let Some(notice) = found.notices.iter().find(|notice| notice.code.starts_with("model-"))
        {
            return Err(crate::Error::new(notice.code.clone(), &notice.message));
        }
        let verdicts = if question.grades.is_empty() {
            &mut self.report.unanswerable
        } else {
            &mut self.report.answerable
        };
        *match found.evidence.verdict {
            Verdict::Strong => &mut verdicts.strong,
            Verdict::Weak => &mut verdicts.weak,
            Verdict::None => &mut verdicts.none,
        } += 1;
        if !question.grades.is_empty() {
            self.measure(&question, &trace, &found.hits, budget);
        }
        Ok(())
    }

    fn measure(&mut self, question: &Question, trace: &Trace, hits: &[Hit], budget: usize) {
        // A stage that is skipped for this question leaves the ranking as it was.
        let mut ranking: &[Ranked] = &[];
        let ranks = |stage: &&Stage| {
            !["operators", "follow-up", "question", "evidence"].contains(&stage.name.as_str())
        };
        for stage in trace.stages.iter().filter(ranks) {
            if stage.skipped.is_none() {
                ranking = &stage.ranking;
            }
            let first =
                ranking.first().and_then(|first| hits.iter().find(|hit| hit.id == first.id));
            let answered = first.is_some_and(|hit| {
                question.is_answered_by(&hit.source, &hit.text, hit.start, hit.end)
            });
            let milliseconds = stage.skipped.is_none().then_some(stage.milliseconds);
            self.count(&stage.name, question, ranking, answered, milliseconds);
        }
        let sources = documents(ranking).into_iter().map(str::to_owned).collect();
        self.report.run.push((question.id.clone(), sources));

        let packed = pack(&hits[..hits.len().min(hits_wanted(budget))], budget);
        let answered = packed
            .sources
            .iter()
            .any(|kept| question.is_answered_by(&kept.source, &kept.text, kept.start, kept.end));
        self.count("prompt", question, &packed.stage.ranking, answered, Some(0.0));
    }

    fn count(
        &mut self,
        name: &str,
        question: &Question,
        ranking: &[Ranked],
        answered: bool,
        milliseconds: Option<f64>,
    ) {
        let at = self.tallies.iter().position(|tally| tally.name == name).unwrap_or_else(|| {
            self.tallies.push(Tally { name: name.to_owned(), ..Tally::default() });
            self.tallies.len() - 1
        });
        let tally = &mut self.tallies[at];
        tally.metrics.push(Metrics::of(&documents(ranking), &question.grades));
        tally.answered.extend(question.has_answer().then_some(answered));
        tally.milliseconds.extend(milliseconds);
    }

    pub fn finish(self) -> Report {
        let summarise = |mut tally: Tally| {
            tally.milliseconds.order_by(f64::total_cmp);
            let answered = tally.answered.iter().filter(|&&answered| answered).count();
            Some(StageReport {
                milliseconds: *tally.milliseconds.get(tally.milliseconds.len() / 2)?,
                metrics: Metrics::mean(&tally.metrics),
                answered: (!tally.answered.is_empty())
                    .then(|| answered as f64 / tally.answered.len() as f64),
                name: tally.name,
            })
        };
        Report { stages: self.tallies.into_iter().filter_map(summarise).collect(), ..self.report }
    }
}
