//! What the slides of a presentation share: their order, masters, fonts, links and objects.

use super::{
    directory::Directory,
    paragraphs::{HEADER, NUMBERING, StoredText},
    text_styles::Master,
};
use crate::{
    errors::damaged,
    legacy::{embedded::Embedded, picture_store::PictureStore, records::Record},
    ole::{
        Compound,
        bytes::{Bytes, utf16},
    },
    runs::{Font, links::office_address},
};
use citelet_document::Result;
use flate2::read::ZlibDecoder;
use std::{collections::HashMap, io::Read};

const DOCUMENT: u16 = 1000;
const DOCUMENT_HEADER: u16 = 1001;
const SLIDE_HEADER: u16 = 1007;
const ENVIRONMENT: u16 = 1010;
const LISTED_SLIDE: u16 = 1011;
const MAIN_MASTER: u16 = 1016;
const OBJECTS: u16 = 1033;
const DRAWINGS: u16 = 1035;
const INFORMATION: u16 = 2000;
const FONTS: u16 = 2005;
const LISTED_NUMBERING: u16 = 4014;
const NUMBERING_HEADER: u16 = 4015;
const FONT: u16 = 4023;
const STRING: u16 = 4026;
const OBJECT_HEADER: u16 = 4035;
const EMBEDDED_OBJECT: u16 = 4044;
const LINK_HEADER: u16 = 4051;
const LINK: u16 = 4055;
const SLIDE_LIST: u16 = 4080;
const EXTENSIONS: u16 = 5000;
const EXTENSION: u16 = 5002;
const EXTENSION_DATA: u16 = 5003;
/// An address is repeated after each of its labels.
const LONGEST_ADDRESS_BYTES: usize = 2048;

/// A slide, a master or a page of notes, as the presentation lists it.
#[derive(Default)]
pub struct Listed<'a> {
    /// In the directory.
    pub number: u32,
    pub id: u32,
    /// Those of its placeholders, which are kept here for the outline view.
    pub texts: Vec<Option<StoredText<'a>>>,
}

pub struct Presentation<'a> {
    pub file: &'a Compound<'a>,
    pub directory: Directory<'a>,
    pub size: (f32, f32),
    pub slides: Vec<Listed<'a>>,
    /// These and the next three by their ids.
    pub notes: HashMap<u32, Listed<'a>>,
    pub masters: HashMap<u32, Master>,
    pub links: HashMap<u32, String>,
    pub objects: HashMap<u32, Record<'a>>,
    pub fonts: HashMap<u16, Font>,
    pub pictures: PictureStore<'a>,
    pub embedded: Embedded,
}

/// One of the strings in a record.
pub fn string(record: Record, instance: u16) -> String {
    utf16(record.variant(STRING, instance).body)
}

/// What a later version of PowerPoint added to a record, such as `___PPT9` for PowerPoint 2000.
pub fn extension<'a>(record: Record<'a>, name: &str) -> Record<'a> {
    let mut all = record.all(EXTENSIONS).flat_map(|own| own.all(EXTENSION));
    all.find(|own| string(*own, 0) == name).unwrap_or_default().child(EXTENSION_DATA)
}

fn listed(document: Record<'_>, which: u16) -> Vec<Listed<'_>> {
    let mut all = Vec::<Listed>::new();
    for record in document.variant(SLIDE_LIST, which).children() {
        match (record.kind, all.last_mut()) {
            (LISTED_SLIDE, _) => {
                let (number, id) = (record.body.u32_at(0), record.body.u32_at(12));
                all.push(Listed { number, id, texts: Vec::new() })
            }
            (HEADER, Some(slide)) => slide.texts.push(Some(StoredText::from_iter([record]))),
            (_, Some(slide)) => {
                slide.texts.last_mut().into_iter().flatten().for_each(|text| text.add(record))
            }
            _ => {}
        }
    }
    all
}

/// The numbering of placeholders is kept apart from their text, by slide and index.
fn add_numbering<'a>(document: Record<'a>, slides: &mut [Listed<'a>]) {
    let mut by_id: HashMap<_, _> = slides.iter_mut().map(|slide| (slide.id, slide)).collect();
    let records =
        extension(document.child(INFORMATION), "___PPT9").child(LISTED_NUMBERING).children();
    for (header, numbering) in records.clone().zip(records.skip(1)) {
        if (header.kind, numbering.kind) == (NUMBERING_HEADER, NUMBERING)
            && let Some(slide) = by_id.get_mut(&header.body.u32_at(0))
            && let Some(Some(text)) = slide.texts.get_mut(usize::from(header.instance))
        {
            text.add(numbering);
        }
    }
}

fn masters(document: Record, directory: &mut Directory) -> Result<HashMap<u32, Master>> {
    let mut masters = HashMap::new();
    for listed in listed(document, 1) {
        let record = directory.take(listed.number)?.unwrap_or_default();
        // A master of title slides has the styles of the main one before it.
        let main = masters.get(&record.child(SLIDE_HEADER).body.u32_at(12)).copied();
        let master = if record.kind == MAIN_MASTER { Some(Master::new(record)) } else { main };
        masters.extend(master.map(|master| (listed.id, master)));
    }
    Ok(masters)
}

impl<'a> Presentation<'a> {
    pub fn open(
        file: &'a Compound<'a>,
        stream: &'a [u8],
        user: &[u8],
        pictures: &'a [u8],
    ) -> Result<Self> {
        let mut directory = Directory::new(file, stream, user)?;
        let document = directory.take(directory.root)?.filter(|own| own.kind == DOCUMENT);
        let document = document.ok_or_else(|| damaged("its list of slides is missing"))?;
        let (size, objects) = (document.child(DOCUMENT_HEADER).body, document.child(OBJECTS));
        let mut slides = listed(document, 0);
        add_numbering(document, &mut slides);
        let address = |link| {
            let target = Some(string(link, 1)).filter(|own| own.len() <= LONGEST_ADDRESS_BYTES);
            let address = office_address(&target.unwrap_or_default());
            match string(link, 3) {
                part if part.is_empty() || part.len() > LONGEST_ADDRESS_BYTES => address,
                _ if address.contains('#') => address,
                part => format!("{address}#{part}"),
            }
        };
        let links =
            objects.all(LINK).map(|own| (own.child(LINK_HEADER).body.u32_at(0), address(own)));
        let embedded = objects.all(EMBEDDED_OBJECT);
        let fonts = document.child(ENVIRONMENT).child(FONTS).all(FONT);
        Ok(Self {
            file,
            size: (size.u32_at(0) as f32, size.u32_at(4) as f32),
            slides,
            notes: listed(document, 2).into_iter().map(|own| (own.id, own)).collect(),
            masters: masters(document, &mut directory)?,
            links: links.collect(),
            objects: embedded.map(|own| (own.child(OBJECT_HEADER).body.u32_at(8), own)).collect(),
            fonts: fonts
                .map(|own| (own.instance, Font::named(&utf16(own.body.part(0, 64)))))
                .collect(),
            pictures: PictureStore::new(document.child(DRAWINGS).child(0xf000), pictures),
            directory,
            embedded: Embedded::default(),
        })
    }

    /// The compound file of an embedded object, if it is whole.
    pub fn object_file(&mut self, object: Record) -> Result<Option<Vec<u8>>> {
        let number = object.child(OBJECT_HEADER).body.u32_at(16);
        let Some(stored) = self.directory.take(number)? else { return Ok(None) };
        if stored.instance == 0 {
            return Ok(Some(stored.body.into()));
        }
        let (size, mut bytes) = (stored.body.size_at(0), Vec::new());
        self.file.count_unpacked(size)?;
        // PowerPoint leaves out the end of the compressed stream, so only the size tells.
        drop(ZlibDecoder::new(stored.body.after(4)).take(size as u64).read_to_end(&mut bytes));
        Ok((bytes.len() == size).then_some(bytes))
    }
}
