//! Zips: those that hold a user's files, and those that are an Office file or a book.

use crate::{
    encoding,
    errors::{ReadError, check_size, damaged, unsupported},
    limits,
    tree::Tree,
    writer::Source,
    xml,
};
use citelet_document::Result;
use flate2::{Crc, read::DeflateDecoder};
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use std::{
    cell::Cell,
    collections::{HashMap, HashSet},
    io::{Cursor, Read},
};
use zip::{CompressionMethod, ZipArchive};

/// A file in a zip. It can be unpacked from its own range of bytes, without the rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub path: String,
    pub start: usize,
    pub end: usize,
    pub size: u64,
    checksum: u32,
    packing: Packing,
    /// What the zip as a whole says of the file, if it is an [export](crate::exports).
    pub title: Option<String>,
    pub date: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Packing {
    Stored,
    Deflated,
    Encrypted,
    Unknown,
    /// It is not in the zip, but was put together from what is.
    Made(String),
}

impl Entry {
    pub(crate) fn made(path: &str, text: String) -> Self {
        let (path, size) = (normal_path(path), text.len() as u64);
        let packing = Packing::Made(text);
        Self { path, start: 0, end: 0, size, checksum: 0, packing, title: None, date: None }
    }

    /// Unpacks the bytes from `start` to `end`. No more comes out than the entry declares.
    pub fn unpack(&self, packed: &[u8]) -> Result<Vec<u8>> {
        check_size(&format!("Unpacked, {}", self.path), self.size, limits::FILE_BYTES)?;
        // Deflate packs at most 1,032 bytes into one, so a larger size is not true.
        let mut bytes =
            Vec::with_capacity((self.size as usize).min(packed.len().saturating_mul(1032)));
        match &self.packing {
            Packing::Made(text) => return Ok(text.clone().into_bytes()),
            Packing::Stored => bytes.extend(packed),
            Packing::Deflated => {
                drop(DeflateDecoder::new(packed).take(self.size).read_to_end(&mut bytes))
            }
            Packing::Encrypted => return Err(ReadError::Encrypted.into()),
            Packing::Unknown => {
                let advice = "Unpack the zip and add its files.";
                return Err(unsupported("packed by an unusual method", advice));
            }
        }
        let mut checksum = Crc::new();
        checksum.update(&bytes);
        if checksum.sum() != self.checksum {
            return Err(damaged(format!("{} fails its checksum", self.path)));
        }
        Ok(bytes)
    }

    pub(crate) fn unpack_from(&self, archive: &[u8]) -> Result<Vec<u8>> {
        self.unpack(archive.get(self.start..self.end).unwrap_or_default())
    }
}

/// A path with no way out of its archive. `..` steps back, as far as there is a folder to leave.
pub fn normal_path(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Windows Explorer writes names in the system's code page, and the zip crate reads all as Western,
/// for which `None` stands. Its accents stand alone among ASCII, whereas other scripts come in runs.
fn code_page_of(names: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let guess = encoding::guess(names);
    let has_run =
        guess.decode(names).0.split(|c: char| c.is_ascii()).any(|run| run.chars().count() > 1);
    (has_run && (!guess.is_single_byte() || guess == encoding_rs::IBM866)).then_some(guess)
}

fn check_total(entries: &[Entry]) -> Result<()> {
    let total = entries.iter().fold(0u64, |total, entry| total.saturating_add(entry.size));
    check_size("Unpacked, the file", total, limits::UNPACKED_BYTES)
}

pub struct Archive<'a> {
    bytes: &'a [u8],
    entries: Vec<Entry>,
    by_lowercase_path: HashMap<String, usize>,
    /// Counts each reading of a part, since a small file can refer to a large part many times.
    unpacked: Cell<u64>,
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes))
            .map_err(|_| damaged("its zip directory is missing or broken"))?;
        if zip.len() > limits::ARCHIVE_ENTRIES {
            return Err(ReadError::TooManyEntries.into());
        }
        let legacy_names = zip.file_names_raw().filter(|name| str::from_utf8(name).is_err());
        let code_page =
            code_page_of(&Vec::from_iter(legacy_names.flat_map(|name| [name, b"\n"].concat())));
        let mut entries = Vec::new();
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index).map_err(damaged)?;
            let name = match (str::from_utf8(file.name_raw()), code_page) {
                (Ok(name), _) => name.into(),
                (_, Some(code_page)) => code_page.decode(file.name_raw()).0,
                (_, None) => file.name().unwrap_or_default(),
            };
            let offset = |at: u64| at.min(bytes.len() as u64) as usize;
            let start = file.data_start().unwrap_or(0);
            let packing = match file.compression() {
                _ if file.encrypted() => Packing::Encrypted,
                CompressionMethod::Stored => Packing::Stored,
                CompressionMethod::Deflated => Packing::Deflated,
                _ => Packing::Unknown,
            };
            if !name.ends_with(['/', '\\']) && !file.is_symlink() {
                entries.push(Entry {
                    path: normal_path(&name),
                    start: offset(start),
                    end: offset(start.saturating_add(file.compressed_size())),
                    size: file.size(),
                    checksum: file.crc32(),
                    packing,
                    title: None,
                    date: None,
                });
            }
        }
        let paths = entries.iter().map(|entry| entry.path.to_lowercase());
        let by_lowercase_path = paths.zip(0..).collect();
        Ok(Self { bytes, entries, by_lowercase_path, unpacked: Cell::new(0) })
    }

    pub fn check_size(&self) -> Result<()> {
        check_total(&self.entries)
    }

    /// The files that a user put in, without those that systems add. Of two with one path, the later counts.
    pub fn files(&self) -> Result<Vec<Entry>> {
        let is_system_file = |part: &str| {
            part.starts_with('.')
                || part.starts_with("~$")
                || matches!(part, "" | "__MACOSX" | "Thumbs.db" | "desktop.ini")
        };
        let mut seen = HashSet::new();
        let is_wanted = |entry: &&Entry| {
            !entry.path.split('/').any(is_system_file) && seen.insert(entry.path.clone())
        };
        let mut files = Vec::from_iter(self.entries.iter().rev().filter(is_wanted).cloned());
        files.reverse();
        check_total(&files)?;
        Ok(files)
    }

    pub fn has(&self, path: &str) -> bool {
        self.by_lowercase_path.contains_key(&path.to_lowercase())
    }

    pub fn size(&self, path: &str) -> Option<u64> {
        Some(self.entries[*self.by_lowercase_path.get(&path.to_lowercase())?].size)
    }

    pub fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        let index = self.by_lowercase_path.get(&path.to_lowercase());
        let entry =
            &self.entries[*index.ok_or_else(|| damaged(format!("its part {path} is missing")))?];
        let bytes = entry.unpack_from(self.bytes)?;
        self.unpacked.set(self.unpacked.get() + entry.size);
        check_size("Unpacked, the file", self.unpacked.get(), limits::UNPACKED_BYTES)?;
        Ok(bytes)
    }

    /// EPUB and Office files may hold their XML as UTF-16.
    pub fn text(&self, path: &str) -> Result<String> {
        String::from_utf8(self.bytes(path)?).or_else(|error| {
            let text = encoding::decode(error.as_bytes()).map(|decoded| decoded.text.into_owned());
            text.ok_or_else(|| damaged(format!("its part {path} is not text")))
        })
    }

    pub fn tree(&self, path: &str) -> Result<Tree> {
        xml::parse(&self.text(path)?)
    }

    /// An empty tree if there is no such part.
    pub fn tree_if_any(&self, path: &str) -> Result<Tree> {
        if self.has(path) { self.tree(path) } else { Ok(Tree::new()) }
    }
}

/// The part that a link in the part `base` points to.
pub fn resolve(base: &str, link: &str) -> String {
    let link = percent_decode_str(link.split('#').next().unwrap_or_default()).decode_utf8_lossy();
    normal_path(&if link.starts_with('/') { link.into() } else { format!("{base}/../{link}") })
}

impl Source {
    pub fn into_bytes(self, archive: Option<&Archive>) -> Result<Vec<u8>> {
        match (self, archive) {
            (Self::Bytes(bytes), _) => Ok(bytes),
            (Self::Part(path), Some(archive)) => archive.bytes(&path),
            (Self::Part(path), None) => Err(damaged(format!("its part {path} is missing"))),
        }
    }
}
