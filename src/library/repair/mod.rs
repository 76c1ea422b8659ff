//! Checks every blob, and makes a whole library of what is left, in one commit.

mod reassemble;
mod salvage;

use super::{Library, inspect::Damage, transaction::Transaction};
use crate::{
    Error, Result,
    host::{Clock, Parser},
    index::{Segment, SegmentWriter, Snapshot},
    storage::{Blobs, Manifest, SegmentEntry, StorageError, Store, too_new},
};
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
    if damage.found().is_empty() {
        return Ok(Repair::default());
    }

    let library = Library::new(name, Some(store.clone()), before.clone(), clock);
    let mut transaction = Transaction::new(&library, &*store, before, lock);
    transaction.may_sweep = false;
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
        if !damage.has_whole_text(&segment).await? {
            broken.push((entry.clone(), Some(segment.clone())));
        }
        if damage.tolerate(segment.names().await)?.is_some() {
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
        if let Some(number) = self.before.segments.iter().position(|other| other.entry == *old) {
            self.drop_segment(number);
        }
        let mut writer = SegmentWriter::default();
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
            writer.begin_new(info, &original, &blocks, &mut self.blobs);
            self.write_chunks(chunks, &mut writer).await?;
        }
        let (chunks, earlier) = (writer.chunks(), self.manifest.segments.len());
        self.push_segment(writer).await?;
        // The same header means the same chunks in the same order, so graphs stay good too.
        if let Some(new) = self.manifest.segments.get_mut(earlier)
            && new.header == old.header
        {
            new.vectors =
                remains.damage.whole_batches(&old.vectors, &self.before.blobs, chunks).await?;
        }
        Ok(())
    }
}
