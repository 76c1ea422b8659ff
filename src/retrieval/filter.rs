use super::{DocumentInfo, error::QueryError};
use crate::{
    Result,
    index::{Mask, Segment, StoredDocument, document_key},
    sort::Order,
    storage::{BlobId, encode},
    text::Language,
};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::{cell::LazyCell, rc::Rc};

/// A document passes when it meets every condition given; a list is met by any of its entries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "CoreFilter", optional_fields))]
pub struct Filter {
    pub sources: Option<Vec<String>>,
    pub folders: Option<Vec<String>>,
    pub formats: Option<Vec<String>>,
    pub tags: Option<Vec<String>>,
    /// Each group is a condition of its own, like `tags`.
    pub tag_groups: Vec<Vec<String>>,
    /// BCP 47 tags, of which only the language counts.
    pub languages: Option<Vec<String>>,
    /// The first date to include: `YYYY`, `YYYY-MM` or `YYYY-MM-DD`.
    pub from: Option<String>,
    /// The last date to include.
    pub to: Option<String>,
}

impl Filter {
    pub fn validate(&self) -> Result<()> {
        match self.from.iter().chain(&self.to).find(|date| !is_date(date)) {
            Some(date) => Err(QueryError::NotADate { date }.into()),
            None => Ok(()),
        }
    }

    pub fn matcher(&self) -> impl Fn(&DocumentInfo) -> bool {
        let passes = self.stored_matcher();
        move |info| {
            let DocumentInfo { source, format, language, date, tags, .. } = info.clone();
            passes(&StoredDocument { source, format, language, date, tags, ..Default::default() })
        }
    }

    /// Gives the chunks of a segment's documents that pass. They are kept, since people ask many
    /// questions under one filter.
    pub(crate) fn by_segment(&self) -> impl AsyncFnMut(&Segment) -> Result<Rc<Mask>> {
        let (hash, passes) = (BlobId::of(&encode(self)), LazyCell::new(|| self.stored_matcher()));
        let keys = LazyCell::new(|| {
            self.sources.as_ref().map(|all| Vec::from_iter(all.iter().map(|it| document_key(it))))
        });
        async move |segment| {
            let load = async {
                let Some(keys) = &*keys else { return segment.chunks_where(&*passes).await };
                // In order, so that each page of the catalog is read once.
                let mut named = Vec::from_iter(keys.iter().filter_map(|&key| segment.find(key)));
                named.order();
                let mut chunks = Mask::empty(segment.chunks());
                for number in named {
                    if passes(&segment.record(number).await?.info) {
                        chunks.insert(segment.chunks_of(number));
                    }
                }
                Ok(chunks)
            };
            segment.blobs.kept(segment.details_key(hash), load).await
        }
    }

    fn stored_matcher(&self) -> impl Fn(&StoredDocument) -> bool {
        // A user may have ticked thousands of documents.
        let sources: Option<FxHashSet<&str>> =
            self.sources.as_ref().map(|list| list.iter().map(String::as_str).collect());
        move |info| {
            let any = |list: &Option<Vec<String>>, test: &dyn Fn(&str) -> bool| {
                list.as_ref().is_none_or(|list| list.iter().any(|entry| test(entry)))
            };
            // A bound such as `2024` takes in the whole year.
            let dated = |bound: &Option<String>, test: fn(&str, &str) -> bool| {
                bound.as_ref().is_none_or(|bound| {
                    info.date
                        .as_ref()
                        .is_some_and(|date| test(date.get(..bound.len()).unwrap_or(date), bound))
                })
            };
            sources.as_ref().is_none_or(|sources| sources.contains(info.source.as_str()))
                && any(&self.folders, &|folder| is_inside(&info.source, folder))
                && any(&self.formats, &|format| has_format(info, format))
                && any(&self.tags, &|tag| info.tags.iter().any(|own| own == tag))
                && meets_groups(info, &self.tag_groups)
                && any(&self.languages, &|tag| Language::from_tag(tag).code() == info.language)
                && dated(&self.from, |date, from| date >= from)
                && dated(&self.to, |date, to| date <= to)
        }
    }
}

pub fn meets_groups(info: &StoredDocument, groups: &[Vec<String>]) -> bool {
    groups.iter().all(|group| group.iter().any(|tag| info.tags.contains(tag)))
}

pub fn is_date(text: &str) -> bool {
    let mut parts = text.split('-');
    let fits = |(digits, most): (usize, u32), part: &str| {
        part.len() == digits
            && !part.starts_with('+')
            && part.parse().is_ok_and(|number| (1..=most).contains(&number))
    };
    [(4, 9999), (2, 12), (2, 31)].into_iter().zip(&mut parts).all(|(rule, part)| fits(rule, part))
        && parts.next().is_none()
}

fn is_inside(source: &str, folder: &str) -> bool {
    let folder = folder.trim_matches('/');
    folder.is_empty() || source.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// By what the content is, or by the extension: `markdown` and `md` both work.
pub fn has_format(info: &StoredDocument, format: &str) -> bool {
    let format = format.trim_start_matches('.');
    info.format.eq_ignore_ascii_case(format)
        || info
            .source
            .rsplit_once('.')
            .is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(format))
}
