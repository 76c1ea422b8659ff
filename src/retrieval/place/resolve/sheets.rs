//! Sheets and their rows.

use super::{Resolved, Stretch, sections};
use std::ops::{Range, RangeInclusive};

impl<'a> Stretch<'a> {
    pub(super) fn rows(&self, rows: &RangeInclusive<u32>) -> Resolved {
        let overlaps = |(first, last): (u32, u32)| first <= *rows.end() && last >= *rows.start();
        let runs = self.runs(|passage| passage.place.rows.is_some_and(overlaps));
        match self.passages.iter().filter_map(|passage| Some(passage.place.rows?.1)).max() {
            Some(last) if last < *rows.start() => {
                Resolved::Lacking(format!("It ends with row {last}."))
            }
            _ if runs.is_empty() => Resolved::Unknown,
            _ => Resolved::Found(runs.into_iter().map(|run| self.reading(run)).collect()),
        }
    }

    pub(super) fn sheets(&self) -> Vec<&'a str> {
        let mut names: Vec<_> =
            self.passages.iter().filter_map(|passage| passage.place.sheet.as_deref()).collect();
        names.dedup();
        names
    }

    fn on_sheets(&self, names: &[&str]) -> Option<Range<usize>> {
        self.runs(|passage| passage.place.sheet.as_deref().is_some_and(|own| names.contains(&own)))
            .into_iter()
            .next()
    }

    /// By its whole name, else by words that only one name has.
    pub(super) fn sheet(&self, name: &str) -> Option<Range<usize>> {
        let (wanted, mut sheets) = (sections::name_words(name), self.sheets());
        let exact = sheets.iter().copied().find(|own| sections::name_words(own) == wanted);
        sheets.retain(|own| {
            let own = sections::name_words(own);
            wanted.iter().all(|word| own.contains(word))
        });
        self.on_sheets(&[exact.or(sheets.first().copied().filter(|_| sheets.len() == 1))?])
    }

    pub(super) fn counted_sheets(&self, ranks: &RangeInclusive<u32>, from_end: bool) -> Resolved {
        let mut sheets = self.sheets();
        if from_end {
            sheets.reverse();
        }
        // "Sheet2" is called so wherever it stands.
        let named = sheets.iter().copied().find(|own| {
            !from_end
                && ranks.start() == ranks.end()
                && own.replace(' ', "").eq_ignore_ascii_case(&format!("sheet{}", ranks.start()))
        });
        let counted =
            (1..).zip(&sheets).filter(|(rank, _)| ranks.contains(rank)).map(|(_, name)| *name);
        match self.on_sheets(&named.map_or_else(|| counted.collect(), |name| vec![name])) {
            Some(range) => Resolved::Found(vec![self.reading(range)]),
            None if sheets.is_empty() => Resolved::Unknown,
            None => Resolved::Lacking(format!("It ends with sheet {}.", sheets.len())),
        }
    }
}
