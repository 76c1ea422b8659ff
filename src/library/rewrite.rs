//! Writes segments anew, for a commit or for an export.

use super::MAX_SEGMENT_CHUNKS;
use crate::{
    Result,
    host::Model,
    index::{Segment, SegmentWriter, Snapshot, batching, merge, vectors::Vector},
    storage::{Layout, Manifest, Output, SegmentEntry},
};

/// Those that may have vectors.
pub fn models(snapshot: &Snapshot) -> impl Iterator<Item = &Model> {
    let Manifest { model, next_model, .. } = &snapshot.manifest;
    let is_other = |next: &&Model| model.as_ref().is_none_or(|own| own.id != next.id);
    model.iter().chain(next_model.as_ref().filter(is_other))
}

/// The live documents of some of the snapshot's segments, in the current format.
pub async fn rewrite(
    snapshot: &Snapshot,
    segments: &[&Segment],
    generation: u64,
    out: &mut dyn Output,
) -> Result<Vec<SegmentEntry>> {
    if segments.iter().all(|segment| segment.live.documents == 0) {
        return Ok(Vec::new());
    } else if !segments.iter().any(|segment| segment.is_outdated()) {
        let models = Vec::from_iter(models(snapshot).map(|model| &*model.id));
        return Ok(vec![merge(segments, &models, generation, out).await?]);
    }
    // Postings that an earlier version made cannot be copied, so the stored text is indexed again.
    let (mut writer, mut entries) = (SegmentWriter::new(Layout::Packed, generation), Vec::new());
    for segment in segments {
        for number in segment.live_documents() {
            if writer.chunks() + segment.document(number).chunks > MAX_SEGMENT_CHUNKS {
                entries.extend(finish_segment(writer.take(), snapshot, out).await?);
            }
            writer.begin_moved(segment.record(number).await?, &segment.blobs, out.blobs()).await?;
            for chunk in segment.read_chunks(segment.chunks_of(number)).await? {
                writer.add_chunk(&chunk, out.blobs());
                out.pause().await?;
            }
        }
    }
    entries.extend(finish_segment(writer, snapshot, out).await?);
    Ok(entries)
}

/// Finishes the segment, unless it is empty, with every vector that the library has for its texts.
pub async fn finish_segment(
    writer: SegmentWriter,
    snapshot: &Snapshot,
    out: &mut dyn Output,
) -> Result<Option<SegmentEntry>> {
    let keys = writer.text_keys().to_vec();
    finish_with_vectors_of(writer, &keys, snapshot, out).await
}

/// The same, where each chunk takes the vector of the text that has its key in `keys`.
pub async fn finish_with_vectors_of(
    writer: SegmentWriter,
    keys: &[u64],
    snapshot: &Snapshot,
    out: &mut dyn Output,
) -> Result<Option<SegmentEntry>> {
    if writer.chunks() == 0 {
        return Ok(None);
    }
    let mut vectors = Vec::new();
    for model in models(snapshot) {
        let known = known_vectors(snapshot, &model.id, keys).await?;
        let rows = known.iter().map(|(chunk, bytes)| (*chunk, Vector(bytes))).collect();
        vectors.extend(batching::write(&model.id, rows, writer.layout(), out).await?);
    }
    Ok(Some(SegmentEntry { vectors, ..writer.finish(out.blobs()) }))
}

/// Any stored vector for each of these texts, even a deleted document's, with the text's number.
async fn known_vectors(
    snapshot: &Snapshot,
    model: &str,
    keys: &[u64],
) -> Result<Vec<(u32, Vec<u8>)>> {
    let (mut found, mut is_found) = (Vec::new(), vec![false; keys.len()]);
    for segment in snapshot.segments.iter().filter(|it| it.batches(model).next().is_some()) {
        if found.len() == keys.len() {
            break;
        }
        let (own, embedded) = (segment.text_keys().await?, segment.embedded(model).await?);
        let lacking = (0..keys.len()).filter(|&text| !is_found[text]);
        let with_vector = |text: usize| {
            Some((text, own.chunks_with(keys[text]).find(|&chunk| embedded.contains(chunk))?))
        };
        let (texts, chunks): (Vec<_>, Vec<_>) = lacking.filter_map(with_vector).unzip();
        for (index, bytes) in segment.vectors_of(model, &chunks).await? {
            if !std::mem::replace(&mut is_found[texts[index]], true) {
                found.push((texts[index] as u32, bytes));
            }
        }
    }
    Ok(found)
}
