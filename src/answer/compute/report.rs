//! A query's result as an answer: the query in words, the figures, and the rows behind them.

use super::Computed;
use crate::{
    Result,
    answer::{compose::Composition, run::Run},
    context::Source,
    retrieval::{DocumentInfo, Hit},
    table::{Figure, Line, Quantity, Row, TableResult},
};

/// The most passages that are cited for one result.
const MAX_CITED: usize = 20;

impl Run<'_> {
    pub(super) async fn report_on(
        &self,
        all: Vec<Computed<'_>>,
    ) -> Result<(Composition, Vec<Hit>, Vec<TableResult>)> {
        let (mut composition, mut hits, mut results) =
            (Composition::default(), Vec::new(), Vec::new());
        for Computed { candidate, query, mut outcome } in all {
            let (document, rows) = (candidate.document, &candidate.table.rows);
            let share = (MAX_CITED / outcome.lines.len().max(1)).max(1);
            let mut is_all_cited = true;
            composition.paragraph(&format!("{}:", outcome.description));
            for Line { figure: Figure { label, text, .. }, rows: own } in &outcome.lines {
                let (before, after) = match () {
                    () if label.is_empty() => (" ".into(), String::new()),
                    () if text.is_empty() => (format!("\n{label}"), String::new()),
                    () if outcome.shows_rows => ("\n".into(), format!(" ({label})")),
                    () => (format!("\n{label}: "), String::new()),
                };
                composition.write(&before);
                composition.write_marked(
                    text,
                    &Vec::from_iter((!text.is_empty()).then_some(0..text.len())),
                );
                composition.write(&after);
                let mut uncited = &own[..];
                for _ in 0..share {
                    let Some(row) = uncited.first().map(|&row| &rows[row]) else { break };
                    let Some(passage) = self.passage_holding(document, row).await? else { break };
                    let count =
                        uncited.partition_point(|&row| rows[row].start < passage.end).max(1);
                    let source = Source::new(0, &passage);
                    let quoted = source.body().find(&row.text).filter(|_| count == 1);
                    composition.cite(&source, quoted.map(|at| at..at + row.text.len()));
                    uncited = &uncited[count..];
                    hits.extend((!hits.contains(&passage)).then_some(passage));
                }
                is_all_cited &= uncited.is_empty();
            }
            if outcome.lines.is_empty() {
                composition.write(" no row matches.");
            }
            outcome
                .notes
                .extend((!is_all_cited).then(|| "Only the first of these rows are cited.".into()));
            let place = &rows[0].place;
            let sheet = place.sheet.as_ref().map(|sheet| format!(", sheet “{sheet}”"));
            let within =
                sheet.or(place.page.map(|page| format!(", page {page}"))).unwrap_or_default();
            let title = candidate.table.titles.last().map(|title| format!(", under “{title}”"));
            let within = within + &title.unwrap_or_default();
            let [counted, all] = [outcome.counted, rows.len()].map(Quantity::whole);
            let basis = format!(
                "Computed from {counted} of the {all} rows in {}{within}.",
                document.source
            );
            composition.paragraph(&[vec![basis], outcome.notes.clone()].concat().join(" "));
            results.push(TableResult {
                library: document.library.clone(),
                source: document.source.clone(),
                sheet: place.sheet.clone(),
                page: place.page,
                query,
                description: outcome.description,
                figures: outcome.lines.into_iter().map(|line| line.figure).collect(),
                rows: rows.len(),
                rows_counted: outcome.counted,
                notes: outcome.notes,
            });
        }
        Ok((composition, hits, results))
    }

    /// By bisection, since a large sheet has many thousands of chunks.
    async fn passage_holding(&self, document: &DocumentInfo, row: &Row) -> Result<Option<Hit>> {
        let mut among = 0..document.chunks;
        while !among.is_empty() {
            let middle = among.start.midpoint(among.end);
            let Some(passage) =
                self.caller.services.corpus.passages_at(document, middle..middle + 1).await?.pop()
            else {
                break;
            };
            among = match row.start {
                start if start < passage.start => among.start..middle,
                start if start >= passage.end => middle + 1..among.end,
                _ => return Ok(Some(passage)),
            };
        }
        Ok(None)
    }
}
