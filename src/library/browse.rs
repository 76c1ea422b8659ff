//! Lists a library's documents. A long list is given a page at a time.

use super::{Library, sample::Member};
use crate::{
    Result,
    index::{Mask, Record, Segment, Snapshot, StoredDocument},
    retrieval::{DocumentInfo, Filter},
    sort::Order,
    storage::{BlobId, encode},
    text::{fold, natural_key},
};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "CorePageRequest", optional_fields))]
pub struct PageRequest {
    pub filter: Filter,
    /// Text that the path or the title must have, whatever its case and accents.
    pub name: String,
    pub offset: usize,
    pub limit: usize,
}

impl Default for PageRequest {
    fn default() -> Self {
        Self { filter: Filter::default(), name: String::new(), offset: 0, limit: 100 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct DocumentPage {
    pub documents: Vec<DocumentInfo>,
    /// Of all pages.
    pub total: usize,
}

/// A live document: its segment's number, and its own.
type Placed = (u32, u32);

impl Library {
    /// The documents that pass the filter, by path.
    pub async fn list(&self, filter: &Filter) -> Result<Vec<DocumentInfo>> {
        self.read(async |snapshot| {
            let documents = placed(snapshot, filter).await?;
            let mut documents = self.describe(snapshot, &documents).await?;
            documents.order_by(|a, b| a.source.cmp(&b.source));
            Ok(documents)
        })
        .await
    }

    /// Some of the documents, in the order of a file manager: `2.pdf` comes before `10.pdf`.
    pub async fn page(&self, request: &PageRequest) -> Result<DocumentPage> {
        self.read(async |snapshot| {
            let (page, total) = find_page(snapshot, request).await?;
            Ok(DocumentPage { documents: self.describe(snapshot, &page).await?, total })
        })
        .await
    }

    /// Only the paths of such a page, which is then cheap even if it is long.
    pub async fn paths(&self, request: &PageRequest) -> Result<Vec<String>> {
        self.read(async |snapshot| {
            let mut paths = Vec::new();
            for (number, document) in find_page(snapshot, request).await?.0 {
                let segment = &snapshot.segments[number as usize];
                paths.push(segment.name_of(segment.chunks_of(document).start).await?.1);
            }
            Ok(paths)
        })
        .await
    }

    async fn describe(
        &self,
        snapshot: &Snapshot,
        documents: &[Placed],
    ) -> Result<Vec<DocumentInfo>> {
        let model = snapshot.manifest.target_model().map_or("", |model| &model.id);
        let mut embedded = vec![None; snapshot.segments.len()];
        let mut described = Vec::with_capacity(documents.len());
        for &(number, document) in documents {
            let segment = &snapshot.segments[number as usize];
            let embedded = match &mut embedded[number as usize] {
                Some(known) => known,
                unknown => unknown.insert(segment.embedded(model).await?),
            };
            let embedded = embedded.count_in(segment.chunks_of(document));
            described.push(DocumentInfo::new(
                segment.record(document).await?.info,
                &self.name,
                embedded,
            ));
        }
        Ok(described)
    }
}

async fn placed(snapshot: &Snapshot, filter: &Filter) -> Result<Vec<Placed>> {
    let mut documents = Vec::new();
    for (number, passing) in (0..).zip(passing(snapshot, filter, "").await?) {
        let segment = &snapshot.segments[number as usize];
        let own = segment.live_documents().filter(|&it| passes(segment, &passing, it));
        documents.extend(own.map(|document| (number, document)));
    }
    Ok(documents)
}

/// The documents that pass the filter, in an order that is as good as random, and never changes.
pub(super) async fn members<'a>(
    snapshot: &'a Snapshot,
    filter: &Filter,
) -> Result<Vec<Member<'a>>> {
    let member = |(segment, number): Placed| Member {
        segment: &snapshot.segments[segment as usize],
        number,
    };
    let mut members = Vec::from_iter(placed(snapshot, filter).await?.into_iter().map(member));
    members.order_by_key(|member| member.key());
    Ok(members)
}

/// The page, and how many documents all pages have.
async fn find_page(snapshot: &Snapshot, request: &PageRequest) -> Result<(Vec<Placed>, usize)> {
    let passing = passing(snapshot, &request.filter, &fold(request.name.trim())).await?;
    let all = in_natural_order(snapshot).await?;
    let found = || {
        all.iter().copied().filter(|&(number, document)| {
            passes(&snapshot.segments[number as usize], &passing[number as usize], document)
        })
    };
    Ok((found().skip(request.offset).take(request.limit).collect(), found().count()))
}

fn passes(segment: &Segment, passing: &Mask, document: u32) -> bool {
    passing.contains(segment.chunks_of(document).start)
}

/// For each segment, the chunks of the documents that pass and have the `name`, which is folded.
async fn passing(snapshot: &Snapshot, filter: &Filter, name: &str) -> Result<Vec<Mask>> {
    filter.validate()?;
    let (mut by_segment, mut all) = (filter.by_segment(), Vec::new());
    let has_name = |info: &StoredDocument| {
        [&info.source, &info.title].iter().any(|it| fold(it).contains(name))
    };
    for segment in &snapshot.segments {
        let mut passing = Mask::clone(&*by_segment(segment).await?);
        if !name.is_empty() {
            let load = segment.chunks_where(&has_name);
            passing
                .intersect(&*segment.blobs.kept(segment.details_key(("name", name)), load).await?);
        }
        all.push(passing);
    }
    Ok(all)
}

async fn in_natural_order(snapshot: &Snapshot) -> Result<Rc<Vec<Placed>>> {
    let members = snapshot.manifest.segments.iter().map(|entry| (entry.header, &entry.deleted));
    let load = async {
        let mut keyed = Vec::new();
        for (number, segment) in (0..).zip(&snapshot.segments) {
            let mut visit = |document, Record { info, .. }: &Record| {
                let key = || (natural_key(&info.source), (number, document));
                keyed.extend((!segment.is_deleted(document)).then(key));
            };
            segment.each_record(&mut visit).await?;
        }
        keyed.sort_unstable();
        Ok(keyed.iter().map(|(_, placed)| *placed).collect())
    };
    snapshot.blobs.kept(BlobId::of(&encode(&Vec::from_iter(members))), load).await
}
