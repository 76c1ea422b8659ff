use citelet_document::{BlockKind, Document};
use citelet_formats::{Content, read};
use std::io::{Cursor, Write};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

pub type Parts = Vec<(String, Vec<u8>)>;

pub fn parts(all: &[(&str, &str)]) -> Parts {
    all.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec())).collect()
}

pub fn zip_with(parts: &Parts, method: CompressionMethod) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in parts {
        writer.start_file(path, SimpleFileOptions::default().compression_method(method)).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn zip(parts: &Parts) -> Vec<u8> {
    zip_with(parts, CompressionMethod::Deflated)
}

/// A file in the container of old Office files.
pub fn compound(stream: &str, bytes: &[u8]) -> Vec<u8> {
    let mut file =
        cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).unwrap();
    file.create_stream(stream).unwrap().write_all(bytes).unwrap();
    file.into_inner().into_inner()
}

#[track_caller]
pub fn document(path: &str, bytes: impl AsRef<[u8]>) -> Document {
    match read(path, bytes.as_ref()) {
        Ok(Content::Document(document)) => document,
        Ok(Content::Mail(mail)) => mail.document,
        Ok(_) => panic!("{path} is not one document"),
        Err(error) => panic!("{path}: {error}"),
    }
}

#[track_caller]
pub fn failure(path: &str, bytes: impl AsRef<[u8]>) -> citelet_document::Error {
    read(path, bytes.as_ref()).err().unwrap_or_else(|| panic!("{path} was read"))
}

/// Each block's text, after a mark for its kind and level.
pub fn outline(document: &Document) -> Vec<String> {
    let line = |block: &citelet_document::Block| {
        let mark = match block.kind {
            BlockKind::Paragraph => return block.text.clone(),
            BlockKind::Heading => "#".repeat(block.level.into()),
            BlockKind::ListItem => "-".repeat(block.level.into()),
            BlockKind::Code => "code:".into(),
            BlockKind::TableHeader => "header:".into(),
            BlockKind::TableRow => "row:".into(),
            BlockKind::Note => "note:".into(),
        };
        format!("{mark} {}", block.text)
    };
    document.blocks.iter().map(line).collect()
}

#[track_caller]
pub fn outline_of(path: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    outline(&document(path, bytes))
}

pub fn warnings(document: &Document) -> Vec<&str> {
    document.warnings.iter().map(|warning| warning.code.as_str()).collect()
}

/// SplitMix64, so that a failing case can be run again from its seed.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % limit.max(1) as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())]
    }
}

pub fn set_part(parts: &mut Parts, path: &str, bytes: impl Into<Vec<u8>>) {
    parts.retain(|(own, _)| own != path);
    parts.push((path.into(), bytes.into()));
}
