//! The one cache of a library, for bytes and for what is decoded from them. Entries are named by
//! content, so none goes stale.

use super::BlobId;
use crate::site_module::IS_SITE_MODULE;
use rustc_hash::FxHashMap;
use std::{
    any::{Any, TypeId},
    collections::VecDeque,
    rc::Rc,
};

/// For a host that does not say what its device can spare.
pub const DEFAULT_MEMORY_BUDGET: usize = 160 << 20;
/// An entry's slots in the map and the queue, and its allocations' headers.
const ENTRY_BYTES: usize = 160;

/// What counts against the budget.
pub trait Weighed: Any {
    fn bytes(&self) -> usize;
}

impl<T: Copy + 'static> Weighed for Vec<T> {
    fn bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

/// A blob, an offset in it, and the type that was made of that.
type Key = (BlobId, u32, TypeId);

struct Entry {
    value: Rc<dyn Any>,
    bytes: usize,
    /// Since it was put in or last passed over.
    was_used: bool,
}

/// Evicts by second chance, so that a scan of much that is used once spares what every query uses.
pub struct Cache {
    entries: FxHashMap<Key, Entry>,
    /// Oldest first.
    queue: VecDeque<Key>,
    pub bytes: usize,
    pub budget: usize,
}

impl Cache {
    pub fn new() -> Self {
        let budget = DEFAULT_MEMORY_BUDGET;
        Self { entries: FxHashMap::default(), queue: VecDeque::new(), bytes: 0, budget }
    }

    pub fn get<T: Any>(&mut self, blob: BlobId, offset: u32) -> Option<Rc<T>> {
        self.find((blob, offset, TypeId::of::<T>()))?.downcast().ok()
    }

    fn find(&mut self, key: Key) -> Option<Rc<dyn Any>> {
        let entry = self.entries.get_mut(&key)?;
        entry.was_used = true;
        Some(entry.value.clone())
    }

    pub fn put<T: Weighed>(&mut self, blob: BlobId, offset: u32, value: T) -> Rc<T> {
        let (bytes, value) = (value.bytes() + ENTRY_BYTES, Rc::new(value));
        let entry = Entry { value: value.clone(), bytes, was_used: false };
        self.insert((blob, offset, TypeId::of::<T>()), entry);
        value
    }

    fn insert(&mut self, key: Key, entry: Entry) {
        if IS_SITE_MODULE {
            // It holds no more than a visitor has downloaded.
            self.entries.insert(key, entry);
        } else if entry.bytes <= self.budget && !self.entries.contains_key(&key) {
            self.shrink_to(self.budget - entry.bytes);
            self.bytes += entry.bytes;
            self.entries.insert(key, entry);
            self.queue.push_back(key);
        }
    }

    pub fn shrink_to(&mut self, bytes: usize) {
        while self.bytes > bytes
            && let Some(key) = self.queue.pop_front()
            && let Some(entry) = self.entries.get_mut(&key)
        {
            if std::mem::take(&mut entry.was_used) {
                self.queue.push_back(key);
            } else {
                self.bytes -= entry.bytes;
                self.entries.remove(&key);
            }
        }
    }

    pub fn forget(&mut self, is_gone: impl Fn(&BlobId) -> bool) {
        self.queue.retain(|key| {
            let gone = is_gone(&key.0).then(|| self.entries.remove(key)).flatten();
            gone.map(|entry| self.bytes -= entry.bytes).is_none()
        });
    }
}
