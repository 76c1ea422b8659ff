//! Each limit is set well above what people bring, and listed in docs/formats.md.

pub const MEGABYTE: u64 = 1 << 20;
/// One file, or one part of an Office file once unpacked.
pub const FILE_BYTES: u64 = 512 * MEGABYTE;
/// All that is unpacked from one file, nested archives included.
pub const UNPACKED_BYTES: u64 = 2048 * MEGABYTE;
/// An XML part or web page that is held whole, as a tree.
pub const TREE_BYTES: u64 = 200 * MEGABYTE;
pub const ARCHIVE_ENTRIES: usize = 50_000;
/// The recipients, attachments and properties of an Outlook message.
pub const MESSAGE_PARTS: usize = 10_000;
/// Archives and mails within each other.
pub const ARCHIVE_DEPTH: u32 = 4;
/// Elements of XML, values of JSON or groups of RTF within each other.
pub const NESTING: usize = 256;
pub const BLOCKS: usize = 4_000_000;
/// The text of one table, after repeated cells have been written out.
pub const TABLE_BYTES: u64 = 512 * MEGABYTE;
/// An anchor, or the name of a chapter or a sheet, since every block under it has a copy.
pub const LABEL_BYTES: usize = 256;
