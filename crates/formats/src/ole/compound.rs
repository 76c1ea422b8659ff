//! The compound container: a small file system of streams and of storages, which are its folders.

use crate::{
    errors::{check_size, damaged},
    limits,
};
use cfb::{CompoundFile, Version};
use citelet_document::Result;
use std::{
    cell::{Cell, RefCell},
    io::{self, Cursor, Read, Write},
};

/// A sound file has each byte read once as a stream, and a few times more as a picture or the like.
const MOST_READINGS: u64 = 16;

/// Hides the lifetime of the bytes, which the library's type would force on all that borrows it.
trait Entries {
    fn entry(&self, path: &str) -> Option<cfb::Entry>;
    fn read(&self, path: &str, bytes: &mut Vec<u8>) -> io::Result<usize>;
    fn names_in(&self, storage: &str) -> Vec<String>;
}

impl Entries for RefCell<CompoundFile<Cursor<&[u8]>>> {
    fn entry(&self, path: &str) -> Option<cfb::Entry> {
        self.borrow().entry(path).ok()
    }

    fn read(&self, path: &str, bytes: &mut Vec<u8>) -> io::Result<usize> {
        self.borrow_mut().open_stream(path)?.read_to_end(bytes)
    }

    fn names_in(&self, storage: &str) -> Vec<String> {
        let file = self.borrow();
        let entries = file.read_storage(storage).into_iter().flatten();
        entries.map(|entry| entry.name().into()).collect()
    }
}

pub struct Compound<'a> {
    file: Box<dyn Entries + 'a>,
    /// How many more bytes may be read, since a small file can refer to a large part many times.
    allowance: Cell<u64>,
    unpacked: Cell<u64>,
}

impl<'a> Compound<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let file = CompoundFile::open(Cursor::new(bytes))
            .map_err(|_| damaged("its list of parts is missing or broken"))?;
        let allowance = Cell::new((bytes.len() as u64 + limits::MEGABYTE) * MOST_READINGS);
        Ok(Self { file: Box::new(RefCell::new(file)), allowance, unpacked: Cell::new(0) })
    }

    pub fn has(&self, path: &str) -> bool {
        self.file.entry(path).is_some()
    }

    /// Counts bytes that something points to, and passes them on.
    pub fn counted<'b>(&self, bytes: &'b [u8]) -> Result<&'b [u8]> {
        let left = self.allowance.get().checked_sub(bytes.len() as u64);
        self.allowance.set(left.ok_or_else(|| damaged("its parts overlap"))?);
        Ok(bytes)
    }

    /// Counts the size that a compressed part declares, before it is unpacked.
    pub fn count_unpacked(&self, size: usize) -> Result<()> {
        check_size("Unpacked, a part of the file", size as u64, limits::FILE_BYTES)?;
        self.unpacked.set(self.unpacked.get() + size as u64);
        check_size("Unpacked, the file", self.unpacked.get(), limits::UNPACKED_BYTES)
    }

    pub fn stream(&self, path: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.file.read(path, &mut bytes).map_err(|_| {
            damaged(format!("its part {} is missing or cut short", path.trim_start_matches('/')))
        })?;
        self.counted(&bytes)?;
        Ok(bytes)
    }

    /// Empty if there is no such stream.
    pub fn stream_if_any(&self, path: &str) -> Result<Vec<u8>> {
        let is_stream = self.file.entry(path).is_some_and(|entry| entry.is_stream());
        if is_stream { self.stream(path) } else { Ok(Vec::new()) }
    }

    /// The paths of what a storage holds, in order. That of the root is empty.
    pub fn paths_in(&self, storage: &str) -> Vec<String> {
        let names = self.file.names_in(&format!("{storage}/"));
        names.iter().map(|name| format!("{storage}/{name}")).collect()
    }

    /// What a storage holds, as a file of its own. It gets `also` from the root, if it lacks them.
    pub fn repacked(&self, storage: &str, also: &[&str]) -> Result<Vec<u8>> {
        let unwritable = |_| damaged("an embedded object is broken");
        let mut copy = CompoundFile::create_with_version(Version::V3, Cursor::new(Vec::new()))
            .map_err(unwritable)?;
        let mut paths = self.paths_in(storage);
        if paths.is_empty() {
            return Err(damaged("an embedded object is missing"));
        }
        paths.extend(also.iter().filter(|path| self.has(path)).map(|&path| path.into()));
        while let Some(path) = paths.pop() {
            let own = path.strip_prefix(storage).unwrap_or(&path);
            if own.matches('/').count() > 4 * limits::ARCHIVE_DEPTH as usize || copy.exists(own) {
                continue;
            }
            if self.file.entry(&path).is_some_and(|entry| entry.is_storage()) {
                copy.create_storage(own).map_err(unwritable)?;
                paths.extend(self.paths_in(&path));
            } else {
                let bytes = self.stream(&path)?;
                let written = copy.create_stream(own).and_then(|mut stream| {
                    stream.write_all(&bytes)?;
                    stream.flush()
                });
                written.map_err(unwritable)?;
            }
        }
        Ok(copy.into_inner().into_inner())
    }
}
