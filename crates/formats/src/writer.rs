use crate::{
    clean,
    errors::ReadError,
    limits,
    runs::{HIDDEN, links},
    tree::{Element, Tree},
};
use citelet_document::{Block, BlockKind, Document, Error, Place, Result, Warning};
use std::collections::HashSet;

/// Where the bytes of a picture or an embedded file are.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Source {
    /// A path in the zip that the document is. It is unpacked only if it is needed.
    Part(String),
    Bytes(Vec<u8>),
}

pub struct Picture {
    pub source: Source,
    /// The width and height at which it is shown, in points, if the file says.
    pub size: Option<(f32, f32)>,
    /// How many blocks come before it.
    pub position: usize,
    pub place: Place,
}

/// What a document holds besides text. It is read once the document itself has been.
#[derive(Default)]
pub struct Held {
    pub files: Vec<(String, Source)>,
    pub pictures: Vec<Picture>,
}

/// Collects a document's blocks, cleaning each and stamping it with the current place.
#[derive(Default)]
pub struct Writer {
    pub document: Document,
    pub place: Place,
    pub held: Held,
    overflowed: bool,
    /// The blocks that look like headings without being marked so.
    emphasised: Vec<usize>,
    margins: HashSet<String>,
}

impl Writer {
    pub fn push(&mut self, kind: BlockKind, level: u8, text: &str) {
        let text = match kind {
            BlockKind::Code => clean::code(text),
            BlockKind::Heading => {
                // A heading is repeated above every passage, where an address would crowd.
                let text = clean::line(text);
                let (heading, addresses) = links::split_off(&text);
                self.push_cleaned(kind, level, heading);
                let addresses = addresses.iter().map(|address| format!("Link {address}"));
                return addresses.for_each(|address| self.paragraph(&address));
            }
            _ => clean::lines(text),
        };
        self.push_cleaned(kind, level, text);
    }

    pub fn push_cleaned(&mut self, kind: BlockKind, level: u8, text: String) {
        self.overflowed |= self.document.blocks.len() >= limits::BLOCKS;
        if !text.is_empty() && !self.overflowed {
            // Part of an anchor would lead nowhere.
            self.place.anchor.take_if(|anchor| anchor.len() > limits::LABEL_BYTES);
            for name in [&mut self.place.sheet, &mut self.place.chapter].into_iter().flatten() {
                name.truncate(label(name).len());
            }
            let place = self.place.clone();
            self.document.blocks.push(Block { kind, level, text, place, boxes: Vec::new() });
        }
    }

    pub fn paragraph(&mut self, text: &str) {
        self.push(BlockKind::Paragraph, 0, text);
    }

    pub fn heading(&mut self, level: u8, text: &str) {
        self.push(BlockKind::Heading, level, text);
    }

    /// The title of the table that is written next. It stays with each of the table's passages.
    pub fn caption(&mut self, text: &str) {
        self.push(BlockKind::Paragraph, Block::CAPTION, text);
    }

    /// A picture that stands here, for OCR. Its alternative text is the reader's to write.
    pub fn picture(&mut self, source: Source, size: Option<(f32, f32)>) {
        let (position, place) = (self.document.blocks.len(), self.place.clone());
        self.held.pictures.push(Picture { source, size, position, place });
    }

    /// An attachment or an embedded file, which is read and appended under its name.
    pub fn embed(&mut self, name: &str, source: Source) {
        self.held.files.push((clean::line(name), source));
    }

    /// Marks the blocks from `first` on as hidden, as those of a hidden slide are.
    pub fn mark_hidden(&mut self, first: usize) {
        for Block { kind, text, .. } in self.document.blocks.iter_mut().skip(first) {
            match kind {
                _ if text.starts_with(HIDDEN) || text.ends_with(HIDDEN) => {}
                BlockKind::TableHeader => {}
                BlockKind::TableRow => text.extend([" | ", HIDDEN]),
                _ => *text = format!("{HIDDEN} {text}"),
            }
        }
    }

    pub fn note(&mut self, text: &str) {
        self.push(BlockKind::Note, 0, text);
    }

    /// A header or footer is read once: a letterhead may be the only place that names the sender.
    pub fn margin(&mut self, text: String) {
        /// With no more letters it is a page number, as in "Page 1 of 9".
        const NUMBER_LETTERS: usize = 8;
        if text.chars().filter(|c| c.is_alphabetic()).count() > NUMBER_LETTERS
            && !self.margins.contains(&text)
        {
            self.note(&text);
            self.margins.insert(text);
        }
    }

    pub fn comment(&mut self, author: &str, text: &str) {
        let by = if author.is_empty() { "" } else { " by " };
        if !text.trim().is_empty() {
            self.note(&format!("Comment{by}{author}: {}", text.trim()));
        }
    }

    /// A paragraph styled as the title. It outranks the properties, which often come of a template.
    pub fn title(&mut self, text: &str) {
        if !self.document.blocks.iter().any(|block| block.kind == BlockKind::Heading) {
            self.set_title(text);
        }
        self.heading(1, text);
    }

    /// A paragraph that is all bold.
    pub fn emphasis(&mut self, text: &str) {
        let index = self.document.blocks.len();
        self.paragraph(text);
        let is_like_heading = |text: &str| {
            text.chars().count() <= 100
                && text.contains(char::is_alphabetic)
                && !text.contains('\n')
                && !text.ends_with(['.', ',', ';'])
        };
        if self.document.blocks.get(index).is_some_and(|block| is_like_heading(&block.text)) {
            self.emphasised.push(index);
        }
    }

    /// Writers who use no heading styles mark their headings in bold.
    pub fn promote_emphasis(&mut self) {
        let blocks = &mut self.document.blocks;
        let headings = blocks.iter().filter(|block| block.kind == BlockKind::Heading).count();
        if headings <= 1 && self.emphasised.len() * 2 <= blocks.len() {
            for &index in &self.emphasised {
                (blocks[index].kind, blocks[index].level) = (BlockKind::Heading, 2);
            }
        }
    }

    pub fn set_title(&mut self, stated: &str) {
        if let Some(title) = clean::title(&links::split_off(stated).0) {
            self.document.title = title;
        }
    }

    pub fn set_authors(&mut self, stated: impl IntoIterator<Item = impl AsRef<str>>) {
        /// A paper may list thousands, and they would be loaded with every list of documents.
        const MOST: usize = 20;
        let names = stated.into_iter().filter_map(|name| clean::author(name.as_ref()));
        let mut names: Vec<_> = names.take(MOST + 1).collect();
        if let Some(surplus) = names.get_mut(MOST) {
            *surplus = "et al.".into();
        }
        names.dedup();
        self.document.author = (!names.is_empty()).then(|| names.join("; "));
    }

    pub fn set_language(&mut self, stated: &str) {
        let tag = stated.trim().replace('_', "-");
        let is_tag = tag.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
            && tag.split('-').next().is_some_and(|primary| (2..=3).contains(&primary.len()));
        if is_tag {
            self.document.language = Some(tag);
        }
    }

    /// Takes Dublin Core's title, creators and language, and the first of `dates` that is stated.
    pub fn set_properties(&mut self, tree: &Tree, dates: &[&str]) {
        let property = |name: &str| tree.root().find(name).map(Element::text).unwrap_or_default();
        self.set_title(&property("title"));
        self.set_language(&property("language"));
        // In OpenDocument, the `creator` is whoever saved the file last.
        let first = tree.root().find("initial-creator");
        let creators = tree.root().find_all("creator").filter(|_| first.is_none());
        self.set_authors(first.into_iter().chain(creators).map(Element::text));
        self.document.date = dates.iter().find_map(|name| clean::iso_date(&property(name)));
    }

    pub fn warn(&mut self, cause: impl Into<Error>) {
        self.document.warnings.push(Warning::of(cause));
    }

    /// The text of the blocks that `write` writes, on one line, as in a table's cell.
    pub fn line_of(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<String> {
        let mut inner = Self::default();
        write(&mut inner)?;
        self.overflowed |= inner.overflowed;
        self.document.warnings.append(&mut inner.document.warnings);
        self.held.files.append(&mut inner.held.files);
        inner.held.pictures.into_iter().for_each(|own| self.picture(own.source, own.size));
        let line = |Block { kind, text, .. }| match kind {
            // The bars of a table within a cell would read as those of the table around it.
            BlockKind::TableHeader | BlockKind::TableRow => {
                let cells: Vec<_> = text.split(" | ").filter(|cell| !cell.is_empty()).collect();
                (cells.join(if cells.len() == 2 { ": " } else { ", " }), true)
            }
            _ => (text, kind == BlockKind::ListItem),
        };
        Ok(clean::on_one_line(inner.document.blocks.into_iter().map(line)))
    }

    /// The document, titled by its opening heading or else by `name` if it states no title.
    pub fn finish(self, format: &str, name: &str) -> Result<Document> {
        if self.overflowed {
            return Err(ReadError::TooManyBlocks.into());
        }
        let mut document = self.document;
        document.format = format.into();
        if document.title.is_empty() {
            let opening = document.blocks.first().filter(|block| {
                block.kind == BlockKind::Heading && block.level == 1 && block.place.sheet.is_none()
            });
            document.title = opening.map_or_else(|| stem(name), |block| block.text.clone());
        }
        Ok(document)
    }
}

/// As much of a name as a block's place may have.
pub fn label(name: &str) -> &str {
    &name[..name.floor_char_boundary(limits::LABEL_BYTES)]
}

pub fn stem(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let stem = name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty());
    clean::line(stem.unwrap_or(name))
}
