//! The files of Office before 2007. The modules that end in `_file` write them.

mod objects;
mod outlook;
mod slides;
mod slides_file;
mod word;
mod word_file;

use crate::{
    mutation::{cases, check},
    support::*,
};
use std::{
    io::{Cursor, Write},
    path::Path,
};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

/// A compound file with these streams.
fn packed(streams: &Parts) -> Vec<u8> {
    let mut file =
        cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).unwrap();
    for (path, bytes) in streams {
        file.create_storage_all(Path::new(path).parent().unwrap()).unwrap();
        file.create_stream(path).unwrap().write_all(bytes).unwrap();
    }
    file.into_inner().into_inner()
}

fn within(storage: &str, streams: Parts) -> Parts {
    streams.into_iter().map(|(path, bytes)| (format!("{storage}/{path}"), bytes)).collect()
}

fn shorts(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn longs(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn wide(text: &str) -> Vec<u8> {
    shorts(&Vec::from_iter(text.encode_utf16()))
}

/// A record of a presentation or a drawing.
fn record(kind: u16, instance: u16, body: &[Vec<u8>]) -> Vec<u8> {
    let body = body.concat();
    [shorts(&[instance << 4, kind]), longs(&[body.len() as u32]), body].concat()
}

/// A shape's properties: numbers, and its alternative text.
fn shape_properties(numbers: &[(u16, u32)], description: &str) -> Vec<u8> {
    let all = [numbers, &[(0x8381, wide(description).len() as u32)]].concat();
    let entries = all.iter().flat_map(|&(id, value)| [shorts(&[id]), longs(&[value])].concat());
    record(0xf00b, all.len() as u16, &[entries.collect(), wide(description)])
}

fn stored_picture() -> Vec<u8> {
    record(0xf007, 6, &[vec![0; 36], record(0xf01e, 0x6e0, &[vec![0; 17], PNG.into()])])
}

/// Changes fields in place, since a shifted byte would leave little of such a file to read.
fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    const NUMBERS: [u32; 10] = [0, 1, 2, 7, 19, 255, 0x7fff, 0xffff, 0x7fff_ffff, u32::MAX];
    let filled = Vec::from_iter((0..bytes.len()).filter(|&at| bytes[at] != 0));
    for _ in 0..=random.below(4) {
        let near = filled.get(random.below(filled.len())).copied().unwrap_or(0);
        let start = (near + random.below(4)).saturating_sub(2).min(bytes.len());
        let number = [random.pick(&NUMBERS), random.below(1 << 16) as u32][random.below(2)];
        match random.below(12) {
            0 => bytes.truncate(start),
            _ => {
                let field = bytes[start..].iter_mut().take(random.pick(&[1, 2, 4]));
                field.zip(number.to_le_bytes()).for_each(|(byte, new)| *byte = new)
            }
        }
    }
}

fn samples() -> [(&'static str, Parts); 6] {
    [
        ("a.doc", word::sample()),
        ("a.ppt", slides::sample()),
        ("a.msg", outlook::sample()),
        ("formula.bin", objects::formula()),
        ("chart.bin", objects::chart()),
        ("package.bin", objects::package("notes.txt", b"Text")),
    ]
}

#[test]
fn mutated_streams_never_panic() {
    for (path, original) in samples() {
        let is_read = |&seed: &u64| {
            let (mut streams, mut random) = (original.clone(), Random(seed));
            let stream = random.below(streams.len());
            mutate(&mut streams[stream].1, &mut random);
            check(path, &packed(&streams), seed)
        };
        let read = (0..cases()).filter(is_read).count() as u64;
        assert!(read > cases() / 10, "{path}: {read} were read, so the mutations test little");
    }
}

#[test]
fn a_mutated_container_never_panics() {
    for (path, streams) in samples() {
        let original = packed(&streams);
        for seed in 0..cases() {
            let mut bytes = original.clone();
            mutate(&mut bytes, &mut Random(seed));
            check(path, &bytes, seed);
        }
    }
}

#[test]
fn the_format_is_told_by_the_content() {
    for ((_, streams), format) in samples().into_iter().zip(["doc", "ppt", "msg"]) {
        assert_eq!(document("file.xls", packed(&streams)).format, format);
    }
}

#[test]
fn a_file_that_is_cut_short_is_an_error() {
    for (path, streams) in samples().into_iter().take(3) {
        let bytes = packed(&streams);
        for tenths in 1..7 {
            assert_eq!(failure(path, &bytes[..bytes.len() * tenths / 10]).code, "damaged-file");
        }
    }
    for stream in ["WordDocument", "PowerPoint Document", "__properties_version1.0"] {
        assert_eq!(failure("file", compound(stream, b"x")).code, "damaged-file");
    }
}

#[test]
fn a_file_too_old_to_read_says_what_to_do() {
    let slides = parts(&[("PowerPoint Document", "x"), ("PersistentStorage Directory", "x")]);
    for (bytes, advice) in [
        (packed(&slides), "Save it as .pptx"),
        (compound("PP40", b"x"), "Save it as .pptx"),
        (b"\xdb\xa5\x2d\0\0\0".into(), "Save it as .docx"),
    ] {
        let error = failure("file", bytes);
        assert_eq!(error.code, "unsupported-format");
        assert!(error.message.contains(advice), "{error}");
    }
}

#[test]
fn the_properties_give_title_author_and_date() {
    let text =
        |bytes: &[u8]| [longs(&[0x1e, 16]), bytes.into(), vec![0; 16 - bytes.len()]].concat();
    let set = [
        longs(&[0, 4, 1, 40, 2, 48, 4, 72, 13, 96, 2, 1251]),
        text(b"\xc4\xee\xe3\xee\xe2\xee\xf0"),
        text(b"Legal team"),
        [longs(&[0x40]), outlook::FIRST_OF_MARCH.to_le_bytes().into()].concat(),
    ];
    let summary = [vec![0; 44], longs(&[48]), set.concat()].concat();
    let mut streams = word_file::File::of(&[word_file::plain("Text.")]).streams();
    set_part(&mut streams, "\u{5}SummaryInformation", summary);
    let read = document("a.doc", packed(&streams));
    assert_eq!(
        (&*read.title, read.author.as_deref(), read.date.as_deref()),
        ("Договор", Some("Legal team"), Some("2024-03-01"))
    );
}
