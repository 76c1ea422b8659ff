//! Pages and slides, by position and by printed number.

use super::{OPENING_PASSAGES, Reading, Resolved, Stretch, opening, page_of, span_name};
use crate::{PageLabel, question::place::Unit};
use std::ops::RangeInclusive;

impl Stretch<'_> {
    fn on_pages(&self, numbers: &RangeInclusive<u32>) -> Option<Reading> {
        let runs =
            self.runs(|passage| page_of(passage).is_some_and(|page| numbers.contains(&page)));
        Some(self.reading(runs.first()?.clone()))
    }

    fn page_count(&self) -> Option<u32> {
        let stated =
            self.document.page_count.or(self.document.slide_count).filter(|_| self.is_whole);
        stated.or_else(|| self.passages.iter().filter_map(page_of).max())
    }

    pub(super) fn at_positions(&self, numbers: &RangeInclusive<u32>, unit: &str) -> Resolved {
        match (self.on_pages(numbers), self.page_count()) {
            (Some(reading), _) => Resolved::Found(vec![reading]),
            (None, None) => Resolved::Lacking(format!("It is not divided into {unit}s.")),
            (None, Some(count)) if (1..=count).contains(numbers.start()) => {
                Resolved::Lacking(format!("There is no text on {}.", span_name(unit, numbers)))
            }
            (None, Some(count)) => Resolved::Lacking(format!("It ends with {unit} {count}.")),
        }
    }

    /// The pages that bear these numbers. Where the numbering restarts, there are several.
    fn printed(&self, first: &PageLabel, last: &PageLabel) -> Vec<Reading> {
        const MOST: usize = 3;
        let runs = &self.document.page_numbers;
        let reading = |start: u32| {
            let ends = runs.iter().filter_map(|run| run.position_of(last));
            let end = ends
                .filter(|&end| end >= start)
                .min()
                .unwrap_or(start.saturating_add(last.number - first.number));
            let Reading { passages, name, .. } = self.on_pages(&(start..=end))?;
            Some(Reading {
                passages,
                name: format!("{name} of the file, going by the printed numbers"),
                is_printed: true,
            })
        };
        runs.iter().filter_map(|run| reading(run.position_of(first)?)).take(MOST).collect()
    }

    pub(super) fn pages(&self, first: &PageLabel, last: &PageLabel) -> Resolved {
        let printed = self.printed(first, last);
        match first.is_plain().then(|| self.at_positions(&(first.number..=last.number), "page")) {
            Some(Resolved::Found(by_position)) => either(printed, by_position),
            _ if !printed.is_empty() => Resolved::Found(printed),
            other => other.unwrap_or(Resolved::Unknown),
        }
    }

    pub(super) fn counted_pages(
        &self,
        unit: Unit,
        ranks: &RangeInclusive<u32>,
        from_end: bool,
    ) -> Resolved {
        let name = if unit == Unit::Slide { "slide" } else { "page" };
        let mut with_text: Vec<u32> = self.passages.iter().filter_map(page_of).collect();
        with_text.dedup();
        let (Some(&lowest), Some(count)) = (with_text.first(), self.page_count()) else {
            // Text with no pages still has a start and an end.
            let count = self.passages.len();
            return match (*ranks.start(), unit, from_end) {
                (1, Unit::Page, false) => {
                    Resolved::Found(vec![self.reading(opening(self.passages))])
                }
                (1, Unit::Page, true) => Resolved::Found(vec![
                    self.reading(count.saturating_sub(OPENING_PASSAGES)..count),
                ]),
                _ => self.at_positions(ranks, name),
            };
        };
        let before = if self.is_whole { 0 } else { lowest.saturating_sub(1) };
        let (first, last) = (*ranks.start(), *ranks.end());
        let numbers = match from_end {
            true => count.saturating_sub(last - 1)..=count.saturating_sub(first - 1),
            false => before.saturating_add(first)..=before.saturating_add(last),
        };
        // People do not count a blank page.
        let by_position = self.on_pages(&numbers).or_else(|| {
            let index = if from_end {
                with_text.len().checked_sub(first as usize)?
            } else {
                first as usize - 1
            };
            self.on_pages(&(*with_text.get(index)?..=with_text[index]))
        });
        let Some(by_position) = by_position else { return self.at_positions(&numbers, name) };
        let is_printed = self.is_whole && !from_end && unit == Unit::Page;
        let printed =
            is_printed.then(|| self.printed(&PageLabel::plain(first), &PageLabel::plain(last)));
        either(vec![by_position], printed.unwrap_or_default())
    }
}

/// Both lists, with each range once.
fn either(mut likelier: Vec<Reading>, mut others: Vec<Reading>) -> Resolved {
    others.retain(|other| likelier.iter().all(|own| own.passages != other.passages));
    likelier.append(&mut others);
    Resolved::Found(likelier)
}
