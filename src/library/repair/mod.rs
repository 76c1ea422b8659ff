//! Checks every blob, and makes a whole library of what is left, in one commit.

mod lender;
mod notes;
mod reassemble;
mod salvage;

use super::{
    Library, MAX_SEGMENT_CHUNKS, inspect::Damage, notes::pages::write_pages,
    transaction::Transaction,
};
use crate::{
    Error, Result,
    host::{Clock, Parser},
    index::{Segment, SegmentWriter, Snapshot},
    storage::{Blobs, Layout, Manifest, QuerySide, SegmentEntry, StorageError, Store, too_new},
};
use lender::Lender;
use salvage::{Remains, Salvage};
use serde::Serialize;
use std::{mem, rc::Rc};

#[derive(Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(rename = "RepairResult"))]
pub struct Repair {
    /// What was missing or damaged; each message names a part. Empty if the library was whole.
    pub damaged: Vec<Error>,
    /// The sources of documents kept without their file or some of their text. Add them again.
    pub incomplete: Vec<String>,
    /// The sources of documents of which nothing was left.
    pub lost: Vec<String>,
}

/// A whole library is left untouched. Vectors and graphs that were lost are pending again.
pub async fn repair(
    name: &str,
    store: Rc<dyn Store>,
    clock: Rc<dyn Clock>,
    parser: &dyn Parser,
) -> Result<Repair> {
    // Asked first, since taking the lock makes the folder.
    if store.read_manifest().await?.is_none() && store.list_blobs().await?.is_empty() {
        return Err(StorageError::NotFound { name }.into());
    }
    let lock = store.lock().await?;
    let blobs = Rc::new(Blobs::new(store.clone()));
    let damage = Damage::default();
    let stored = store.read_manifest().await?;
    let manifest = match stored
        .as_deref()
        .ok_or(StorageError::ManifestMissing.into())
        .and_then(Manifest::from_bytes)
    {
        Ok(manifest) if manifest.generation == 0 => {
            return Err(StorageError::NotFound { name }.into());
        }
        Ok(manifest) => manifest,
        Err(error) if error == too_new() => return Err(error),
        Err(error) => {
            damage.note(error.clone());
            // An empty library has no blobs, but then the manifest itself must show that it is ours.
            let is_empty = error.code == "manifest-damaged" && store.list_blobs().await?.is_empty();
            let empty = is_empty.then(|| Manifest { generation: 1, ..Manifest::default() });
            reassemble::manifest(&*store, &blobs).await?.or(empty).ok_or(error)?
        }
    };
    let (before, broken) =
        survey(Snapshot { manifest, stored, segments: Vec::new(), blobs }, &damage).await?;
    let notes = notes::salvage(&before.manifest.notes, &before.blobs, &damage).await?;
    if damage.found().is_empty() {
        return Ok(Repair::default());
    }

    let library = Library::new(name, Some(store.clone()), before.clone(), clock);
    let mut transaction = Transaction::new(&library, &*store, before, lock);
    (transaction.may_sweep, transaction.may_rebase) = (false, false);
    if let Some(notes) = notes {
        transaction.manifest.notes =
            write_pages(&notes, transaction.generation(), &mut transaction.blobs);
    }
    let mut repair = Repair::default();
    for (entry, segment) in &broken {
        let remains = Remains::gather(entry, segment.as_deref(), &transaction.before, &damage);
        transaction.rebuild(&remains.await?, parser, &mut repair).await?;
    }
    transaction.commit().await?;
    // The repair stands whatever happens here; whoever opens the library next sweeps too.
    let _ = library.sweep().await;
    Ok(Repair { damaged: damage.found(), ..repair })
}

/// A segment to rebuild, opened if its header allows.
type Broken = (SegmentEntry, Option<Rc<Segment>>);

/// Opens the manifest's segments, each without its damaged vectors. A broken one stays in the
/// snapshot if it can lend its vectors to the segment that replaces it.
async fn survey(mut snapshot: Snapshot, damage: &Damage) -> Result<(Rc<Snapshot>, Vec<Broken>)> {
    let blobs = snapshot.blobs.clone();
    if !damage.has_whole_vocabulary(&snapshot).await? {
        snapshot.manifest.sparse_model.iter_mut().for_each(|it| it.query_side = QuerySide::Unknown);
    }
    let mut broken = Vec::new();
    for entry in mem::take(&mut snapshot.manifest.segments) {
        let Some(found) =
            damage.tolerate(Segment::open(entry.clone(), blobs.clone(), None).await)?
        else {
            broken.push((entry, None));
            continue;
        };
        let vectors = damage.whole_batches(&entry.vectors, &blobs, found.chunks()).await?;
        let entry = SegmentEntry { vectors, ..entry };
        let segment = Rc::new(Segment::open(entry.clone(), blobs.clone(), Some(&found)).await?);
        let lacks_spares = entry.catalog.iter().any(|page| page.spare == page.id);
        if !damage.has_whole_text(&segment).await? || lacks_spares {
            broken.push((entry.clone(), Some(segment.clone())));
        }
        if damage.tolerate(segment.text_keys().await)?.is_some() {
            snapshot.manifest.segments.push(entry);
            snapshot.segments.push(segment);
        }
    }
    Ok((Rc::new(snapshot), broken))
}

impl Transaction<'_> {
    async fn rebuild(
        &mut self,
        remains: &Remains<'_>,
        parser: &dyn Parser,
        repair: &mut Repair,
    ) -> Result<()> {
        let old = remains.entry;
        let mut lender = match self.before.segments.iter().position(|other| other.entry == *old) {
            Some(number) => {
                self.drop_segment(number);
                Lender::default()
            }
            None => Lender::of(remains, &self.before.blobs).await?,
        };
        let generation = remains.generation().unwrap_or(self.generation());
        let mut writer = SegmentWriter::new(Layout::Packed, generation);
        for number in remains.live_documents() {
            let Some(Salvage { info, original, blocks, chunks, is_whole }) =
                remains.document(number, parser).await?
            else {
                repair.lost.extend(remains.source(number).await?);
                continue;
            };
            if !is_whole {
                repair.incomplete.push(info.source.clone());
            }
            if writer.chunks() + info.chunks > MAX_SEGMENT_CHUNKS {
                self.push_rebuilt(writer.take(), &mut lender).await?;
            }
            let first = writer.chunks();
            writer.begin_new(info, &original, &blocks, &mut self.blobs);
            self.write_chunks(chunks, &mut writer).await?;
            lender.offer(remains, number, first, &writer.text_keys()[first as usize..]);
        }
        self.push_rebuilt(writer, &mut lender).await
    }

    async fn push_rebuilt(&mut self, writer: SegmentWriter, lender: &mut Lender) -> Result<()> {
        self.push_segment(writer).await?;
        let lent = lender.lend(&self.before.clone().blobs, self).await?;
        if let Some(new) = self.manifest.segments.last_mut().filter(|_| !lent.is_empty()) {
            new.vectors = lent;
        }
        Ok(())
    }
}
