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

/// One part in so many of the budget is kept for what is on probation.
const PROBATION_PART: usize = 12;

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
    uses: u8,
}

/// Once it is nearly full, what comes in is on probation, and leaves first unless it is used again
/// and again. The rest is evicted by second chance. A pass over a whole catalog thus spares what
/// every query uses (as in S3-FIFO: Yang and others, 2023).
pub struct Cache {
    entries: FxHashMap<Key, Entry>,
    /// Both oldest first.
    main: VecDeque<Key>,
    probation: VecDeque<Key>,
    main_bytes: usize,
    pub bytes: usize,
    pub budget: usize,
}

impl Cache {
    pub fn new() -> Self {
        let (entries, main, probation) = Default::default();
        Self { entries, main, probation, main_bytes: 0, bytes: 0, budget: DEFAULT_MEMORY_BUDGET }
    }

    /// How much can be put in before anything is on probation.
    pub fn room(&self) -> usize {
        (self.budget - self.budget / PROBATION_PART).saturating_sub(self.main_bytes)
    }

    pub fn get<T: Any>(&mut self, blob: BlobId, offset: u32) -> Option<Rc<T>> {
        self.find((blob, offset, TypeId::of::<T>()))?.downcast().ok()
    }

    fn find(&mut self, key: Key) -> Option<Rc<dyn Any>> {
        let entry = self.entries.get_mut(&key)?;
        entry.uses = entry.uses.saturating_add(1);
        Some(entry.value.clone())
    }

    pub fn put<T: Weighed>(&mut self, blob: BlobId, offset: u32, value: T) -> Rc<T> {
        let (bytes, value) = (value.bytes() + ENTRY_BYTES, Rc::new(value));
        let entry = Entry { value: value.clone(), bytes, uses: 0 };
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
            if entry.bytes <= self.room() {
                self.main_bytes += entry.bytes;
                self.main.push_back(key);
            } else {
                self.probation.push_back(key);
            }
            self.entries.insert(key, entry);
        }
    }

    pub fn shrink_to(&mut self, bytes: usize) {
        while self.bytes > bytes {
            let is_probation = self.room() > 0 && !self.probation.is_empty();
            let queue = if is_probation { &mut self.probation } else { &mut self.main };
            let Some(key) = queue.pop_front() else { return self.forget(|_| true) };
            let Some(entry) = self.entries.get_mut(&key) else { continue };
            self.main_bytes -= if is_probation { 0 } else { entry.bytes };
            // What was fetched ahead is used once by the query that fetched it.
            if std::mem::take(&mut entry.uses) > u8::from(is_probation) {
                self.main_bytes += entry.bytes;
                self.main.push_back(key);
            } else {
                self.bytes -= entry.bytes;
                self.entries.remove(&key);
            }
        }
    }

    pub fn forget(&mut self, is_gone: impl Fn(&BlobId) -> bool) {
        let mut freed = [0; 2];
        for (queue, freed) in [&mut self.main, &mut self.probation].into_iter().zip(&mut freed) {
            queue.retain(|key| {
                let gone = is_gone(&key.0).then(|| self.entries.remove(key)).flatten();
                gone.map(|entry| *freed += entry.bytes).is_none()
            });
        }
        self.main_bytes -= freed[0];
        self.bytes -= freed[0] + freed[1];
    }
}
