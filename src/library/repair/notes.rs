//! Gathers the notes from whichever copies of their pages are left.

use crate::{
    Result,
    library::{Note, inspect::Damage, notes::pages::Page},
    sort::Order,
    storage::{Blobs, NotePage, Store},
};
use rustc_hash::{FxHashMap, FxHashSet};

/// All notes that can be read. `None` if no page needs to be written again.
pub async fn salvage(
    entries: &[NotePage],
    blobs: &Blobs,
    damage: &Damage,
) -> Result<Option<Vec<Note>>> {
    let (mut pages, mut is_whole) = (Vec::new(), true);
    for entry in entries {
        let own = damage.tolerate(Page::read(blobs, entry.id).await)?;
        let spare = damage.tolerate(Page::read(blobs, entry.spare).await)?;
        is_whole &= own.is_some() && spare.is_some() && entry.id != entry.spare;
        pages.extend(own.or(spare));
    }
    // Where the manifest was lost, a note is on both copies of its page, and may be on older ones.
    let mut latest = FxHashMap::<String, u64>::default();
    for page in &pages {
        for note in &page.notes {
            let generation = latest.entry(note.id.clone()).or_default();
            *generation = page.generation.max(*generation);
        }
    }
    let (mut notes, mut seen) = (Vec::new(), FxHashSet::default());
    for Page { notes: own, generation, .. } in pages {
        notes.extend(
            own.into_iter().filter(|it| latest[&it.id] == generation && seen.insert(it.id.clone())),
        );
    }
    Ok((!is_whole).then_some(notes))
}

/// For a lost manifest: the pages among all blobs, each as its own spare, and their last generation.
pub async fn find_pages(store: &dyn Store, blobs: &Blobs) -> Result<(Vec<NotePage>, u64)> {
    let (mut found, mut generation, misses) = (Vec::new(), 0, Damage::default());
    for id in store.list_blobs().await? {
        if let Some(page) = misses.tolerate(Page::read(blobs, id).await)? {
            let oldest = page.notes.iter().map(|note| note.created as u64).min();
            generation = page.generation.max(generation);
            found.push((oldest, NotePage { id, spare: id, count: page.notes.len() as u32 }));
        }
    }
    found.order_by_key(|(oldest, _)| *oldest);
    Ok((found.into_iter().map(|(_, entry)| entry).collect(), generation))
}
