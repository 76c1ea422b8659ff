//! The `table` stage: answers by a query over all of a table's rows.

mod candidates;
mod report;

use super::{
    Strategy,
    error::AnswerError,
    place::without_file_names,
    prompts::{self, Frame},
    run::Run,
};
use crate::{
    Result,
    context::{Element, clip},
    llm::Purpose,
    question::{focus::focus, table as wording},
    retrieval::{DocumentInfo, Hit, Notice, Role},
    table::{Computation, Kind, Outcome, Query, QueryAuthor, evaluate, has_words, key},
};
use candidates::{Candidate, Candidates};
use serde_json::{Value, json};

const MAX_RESULTS: usize = 4;
const MAX_THREAD: usize = 12;
const TABLES_SHOWN: usize = 3;
/// What a model is shown of each column.
const VALUES_SHOWN: usize = 12;
const COLUMN_TOKENS: usize = 90;
/// A model reads a table that one passage holds as well as it writes a query for it.
const LEAST_ROWS_FOR_MODEL: usize = 12;

struct Computed<'a> {
    candidate: &'a Candidate<'a>,
    query: Query,
    outcome: Outcome,
}

impl Run<'_> {
    /// False if the question is not one for a table. `named` are the documents it names by file.
    pub async fn compute(&self, named: &[&DocumentInfo]) -> Result<bool> {
        let started = self.caller.now();
        let question = without_file_names(&focus(&self.in_english).asked, named);
        let thread = self.thread(&question);
        if !wording::may_ask_for_figures(thread[0]) {
            return Ok(false);
        }
        let searched = [&thread[..thread.len() - 1], &[self.question]].concat().join(" ");
        let Candidates { tables: candidates, prose } = self.tables_for(&searched, named).await?;
        let (mut by, mut results) = (QueryAuthor::Wording, Vec::new());
        for candidate in &candidates {
            for query in wording::queries(&thread, &candidate.table, &candidate.names()) {
                if named.is_empty()
                    && wording::may_ask_for_rule(&question)
                    && states_rule(&prose, &query)
                {
                    return Ok(false);
                }
                results.extend(
                    self.run_query(candidate, query)
                        .filter(|one| candidate.is_sheet() || one.outcome.counted > 1),
                );
            }
        }
        if results.is_empty() && self.may_ask_model() {
            by = QueryAuthor::Model;
            results.extend(self.query_by_model(&candidates).await?);
        }
        if results.is_empty() {
            return Ok(false);
        }
        results.truncate(MAX_RESULTS);
        self.adopt(Strategy::Quotations, "A query over a table answers the question.");
        let (composition, hits, results) = self.report_on(results).await?;
        let described: Vec<_> = results
            .iter()
            .map(|one| {
                format!(
                    "{}, over {} of {} rows of {}.",
                    one.description, one.rows_counted, one.rows, one.source
                )
            })
            .collect();
        let queries: Vec<_> = results.iter().map(|one| &one.query).collect();
        self.decide(
            "table",
            &described.join(" "),
            json!({ "by": by, "queries": queries }),
            started,
        );
        self.answer.borrow_mut().computation = Some(Computation { by, results });
        self.present_as_fact(composition, hits);
        Ok(true)
    }

    /// The question, after those that it varies if it is one like "And for York?".
    fn thread<'q>(&'q self, question: &'q str) -> Vec<&'q str> {
        let history = self.options.search.history.iter().rev();
        let mut earlier = history.filter(|turn| turn.role == Role::User).map(|turn| &*turn.content);
        let mut thread = vec![question];
        while wording::is_variation(thread[0])
            && thread.len() < MAX_THREAD
            && let Some(next) = earlier.next()
        {
            thread.insert(0, next);
        }
        thread
    }

    fn run_query<'a>(&self, candidate: &'a Candidate, query: Query) -> Option<Computed<'a>> {
        match evaluate(&candidate.table, &query) {
            Ok(outcome) => Some(Computed { candidate, query, outcome }),
            Err(cause) => {
                self.notice(Notice::of(AnswerError::NotComputed {
                    source: &candidate.document.source,
                    cause: &cause,
                }));
                None
            }
        }
    }

    async fn query_by_model<'a>(
        &self,
        candidates: &'a [Candidate<'a>],
    ) -> Result<Option<Computed<'a>>> {
        let is_long = |one: &&Candidate| one.table.rows.len() >= LEAST_ROWS_FOR_MODEL;
        let shown: Vec<_> = candidates
            .iter()
            .filter(|one| one.is_on_topic)
            .filter(is_long)
            .take(TABLES_SHOWN)
            .collect();
        if shown.is_empty() {
            return Ok(None);
        }
        let material: String = (1..).zip(&shown).map(|(id, one)| columns_of(id, one)).collect();
        let build = |limits| {
            let frame = Frame::new(
                prompts::TABLE_QUERY,
                &self.options.search.history,
                self.question,
                limits,
            )?;
            Ok(frame.around(&clip(&material, frame.room)))
        };
        let written = self
            .consult_model(Purpose::Rewrite, Some("table-query"), "written", build, parse_query)
            .await?;
        Ok(written.and_then(|(id, query)| self.run_query(shown.get(id.checked_sub(1)?)?, query)))
    }
}

/// Whether a passage gives a figure for all that the query names, as a policy does for "meals".
fn states_rule(prose: &[Hit], query: &Query) -> bool {
    let mut values =
        query.conditions.iter().flat_map(|one| &one.values).map(|value| key(value)).peekable();
    let names_all = |text: &str| values.clone().all(|value| has_words(text, &value));
    let has_rule = prose
        .iter()
        .any(|hit| hit.text.contains(char::is_numeric) && names_all(&key(&hit.text_in_context())));
    has_rule && values.peek().is_some()
}

fn columns_of(id: usize, Candidate { document, table, .. }: &Candidate) -> String {
    let line = |column: usize| {
        let (kind, count) = match table.columns[column].kind {
            Kind::Text => ("text", VALUES_SHOWN),
            Kind::Number => ("numbers", 2),
            Kind::Date => ("dates", 2),
        };
        let values: Vec<_> = table.values(column).take(count).collect();
        let line = format!(
            "{} ({kind}), such as: {}",
            json!(table.columns[column].name),
            values.join("; ")
        );
        clip(&line, COLUMN_TOKENS) + "\n"
    };
    Element::new("source")
        .with("table", id)
        .with("file", &document.source)
        .with_some("sheet", table.rows[0].place.sheet.as_ref())
        .with("title", table.titles.join(" / "))
        .with("rows", table.rows.len())
        .around(&(0..table.columns.len()).map(line).collect::<String>())
}

/// The table's number and the query, from a reply that may wrap them in prose or a code fence.
fn parse_query(reply: &str) -> Option<(usize, Query)> {
    let mut value: Value =
        serde_json::from_str(reply.get(reply.find('{')?..=reply.rfind('}')?)?).ok()?;
    let table = value.as_object_mut()?.remove("table").map_or(Some(1), |table| table.as_u64())?;
    Some((usize::try_from(table).ok()?, serde_json::from_value(value).ok()?))
}
