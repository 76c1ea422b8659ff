use super::{DocumentInfo, MetadataCondition, dates::day_of, error::QueryError};
use crate::{
    Result,
    index::{Mask, MoreDetails, Segment, StoredDocument, document_key},
    sort::Order,
    storage::BlobId,
    text::Language,
};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::{cell::LazyCell, collections::BTreeMap, rc::Rc};

type Matcher<'a> = Box<dyn Fn(&StoredDocument) -> bool + 'a>;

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
    /// The first date to include: `YYYY`, `YYYY-MM`, `YYYY-MM-DD`, or a timestamp's day.
    pub from: Option<String>,
    /// The last date to include.
    pub to: Option<String>,
    /// By key. A document that lacks the key fails.
    #[cfg_attr(feature = "ts", ts(skip))]
    pub metadata: BTreeMap<String, MetadataCondition>,
    #[cfg_attr(feature = "ts", ts(skip))]
    pub not: Option<Box<Filter>>,
    #[cfg_attr(feature = "ts", ts(skip))]
    pub any: Option<Vec<Filter>>,
    #[cfg_attr(feature = "ts", ts(skip))]
    pub all: Vec<Filter>,
}

impl Filter {
    pub fn validate(&self) -> Result<()> {
        if let Some(date) = self.from.iter().chain(&self.to).find(|date| day_of(date).is_none()) {
            return Err(QueryError::NotADate { date }.into());
        }
        let nested = self.any.iter().flatten().chain(&self.all);
        nested.chain(self.not.as_deref()).try_for_each(Self::validate)
    }

    pub fn matcher(&self) -> impl Fn(&DocumentInfo) -> bool {
        let passes = self.stored_matcher();
        move |info| {
            let DocumentInfo {
                source, format, language, date, tags, metadata, typed_metadata, ..
            } = info.clone();
            let metadata = metadata.into_iter().collect();
            let more_details = MoreDetails { typed_metadata, ..MoreDetails::default() }.to_stored();
            passes(&StoredDocument {
                source,
                format,
                language,
                date,
                tags,
                metadata,
                more_details,
                ..Default::default()
            })
        }
    }

    /// For caches. The stored encoding would not tell `false` from empty text.
    pub(crate) fn key(&self) -> BlobId {
        BlobId::of(&serde_json::to_vec(self).expect("a filter is plain data"))
    }

    /// Gives the chunks of a segment's documents that pass. They are kept, since people ask many
    /// questions under one filter.
    pub(crate) fn by_segment(&self) -> impl AsyncFnMut(&Segment) -> Result<Rc<Mask>> {
        let (hash, passes) = (self.key(), LazyCell::new(|| self.stored_matcher()));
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

    fn stored_matcher(&self) -> Matcher<'_> {
        let not = self.not.as_deref().map(Self::stored_matcher);
        let either =
            self.any.as_ref().map(|any| Vec::from_iter(any.iter().map(Self::stored_matcher)));
        let all = Vec::from_iter(self.all.iter().map(Self::stored_matcher));
        let [from, to] =
            [&self.from, &self.to].map(|bound| bound.as_deref().map(|it| day_of(it).unwrap_or(it)));
        // A user may have ticked thousands of documents.
        let sources: Option<FxHashSet<&str>> =
            self.sources.as_ref().map(|list| list.iter().map(String::as_str).collect());
        Box::new(move |info| {
            let any = |list: &Option<Vec<String>>, test: &dyn Fn(&str) -> bool| {
                list.as_ref().is_none_or(|list| list.iter().any(|entry| test(entry)))
            };
            // A bound such as `2024` takes in the whole year.
            let dated = |bound: Option<&str>, test: fn(&str, &str) -> bool| {
                bound.is_none_or(|bound| {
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
                && dated(from, |date, from| date >= from)
                && dated(to, |date, to| date <= to)
                && self.is_met_by_metadata(info)
                && not.as_ref().is_none_or(|passes| !passes(info))
                && either.as_ref().is_none_or(|any| any.iter().any(|passes| passes(info)))
                && all.iter().all(|passes| passes(info))
        })
    }

    fn is_met_by_metadata(&self, info: &StoredDocument) -> bool {
        let own = LazyCell::new(|| info.all_metadata());
        self.metadata
            .iter()
            .all(|(key, wanted)| own.get(key).is_some_and(|it| wanted.is_met_by(it)))
    }
}

pub fn meets_groups(info: &StoredDocument, groups: &[Vec<String>]) -> bool {
    groups.iter().all(|group| group.iter().any(|tag| info.tags.contains(tag)))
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
