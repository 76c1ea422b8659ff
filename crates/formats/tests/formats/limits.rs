use crate::{samples::*, support::*};
use citelet_formats::{Content, Entry, read};

fn entries(bytes: &[u8]) -> Vec<Entry> {
    let Ok(Content::Zip(entries)) = read("a.zip", bytes) else { panic!("not a zip") };
    entries
}

/// Rewrites the unpacked size that the zip's directory gives for each file.
fn declaring(mut bytes: Vec<u8>, size: u32) -> Vec<u8> {
    for at in 0..bytes.len() {
        if bytes[at..].starts_with(b"PK\x01\x02") {
            bytes[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    bytes
}

#[test]
fn a_zip_lists_the_users_files_under_safe_paths() {
    let bytes = zip(&parts(&[
        ("../../up.txt", "Up"),
        ("docs\\é.txt", "In"),
        ("__MACOSX/._a", "x"),
        ("docs/.DS_Store", "x"),
        ("~$lock.docx", "x"),
    ]));
    let entries = entries(&bytes);
    assert_eq!(
        entries.iter().map(|entry| &*entry.path).collect::<Vec<_>>(),
        ["up.txt", "docs/é.txt"]
    );
    assert_eq!(entries[1].unpack(&bytes[entries[1].start..entries[1].end]).unwrap(), b"In");
}

#[test]
fn what_would_unpack_too_large_is_refused_unopened() {
    let files = zip(&parts(&[("a.txt", "a"), ("b.txt", "b")]));
    assert_eq!(failure("a.zip", declaring(files.clone(), 1500 << 20)).code, "too-large");
    assert_eq!(failure("a.docx", declaring(zip(&docx()), 600 << 20)).code, "too-large");
    assert_eq!(entries(&declaring(files, 600 << 20))[0].unpack(&[]).unwrap_err().code, "too-large");
}

#[test]
fn no_more_is_unpacked_than_a_zip_declares() {
    let bytes = declaring(zip(&parts(&[("a.txt", &"a".repeat(100_000))])), 10);
    let entry = &entries(&bytes)[0];
    assert_eq!(entry.unpack(&bytes[entry.start..entry.end]).unwrap_err().code, "damaged-file");
}

#[test]
fn a_sheet_that_repeats_a_cell_without_end_is_refused() {
    let sheet = r#"<office:spreadsheet><table:table><table:table-row table:number-rows-repeated="1000000">
        <table:table-cell table:number-columns-repeated="16000"><text:p>x</text:p></table:table-cell></table:table-row></table:table></office:spreadsheet>"#;
    assert_eq!(failure("a.ods", zip(&open_document(sheet))).code, "too-large");
}

#[test]
fn deep_nesting_is_refused() {
    let nested = |open: &str, close: &str| open.repeat(5000) + &close.repeat(5000);
    assert_eq!(failure("a.json", nested("[", "]")).code, "too-deep");
    assert_eq!(failure("a.xml", nested("<a>", "</a>")).code, "too-deep");
    assert_eq!(failure("a.rtf", nested("{\\rtf1 ", "}")).code, "too-deep");
    assert_eq!(failure("a.docx", zip(&docx_with(&nested("<w:sdt>", "</w:sdt>")))).code, "too-deep");
}

#[test]
fn declared_entities_are_not_expanded() {
    let source =
        r#"<?xml version="1.0"?><!DOCTYPE a [<!ENTITY big "expanded">]><a>one &big; two</a>"#;
    assert_eq!(outline_of("a.xml", source), ["a: one two"]);
}

#[test]
fn a_truncated_package_is_an_error_and_never_half_a_document() {
    for bytes in [docx(), xlsx(), pptx(), odt(), epub()].iter().map(zip) {
        for tenths in 1..10 {
            assert_eq!(failure("file", &bytes[..bytes.len() * tenths / 10]).code, "damaged-file");
        }
    }
}

#[test]
fn names_in_a_windows_zip_are_decoded() {
    let names: [(&[u8], &str); 2] = [
        (&encoding_rs::SHIFT_JIS.encode("契約書のひな形.txt").0, "契約書のひな形.txt"),
        (b"K\x81ndigung.txt", "Kündigung.txt"),
    ];
    for (raw, name) in names {
        let stand_in = "_".repeat(raw.len());
        let mut bytes = zip(&parts(&[(&stand_in, "Text")]));
        while let Some(at) = bytes.windows(raw.len()).position(|part| part == stand_in.as_bytes()) {
            bytes[at..at + raw.len()].copy_from_slice(raw);
        }
        assert_eq!(entries(&bytes)[0].path, name);
    }
}

#[test]
fn tags_that_are_never_closed_cost_no_more_than_their_text() {
    let each = |piece: fn(usize) -> String| (0..20_000).map(piece).collect::<String>();
    for (page, blocks) in [
        (each(|n| format!("<p><font size={n}>w{n}")), 20_000),
        (each(|n| format!("<div>w{n}")), 20_000),
        (each(|n| format!("<table><tr><td>w{n}")), 20_000),
        (each(|n| format!("<h2>w{n}</h2>")), 20_000),
        (each(|n| format!("<b id={n}><span>w{n} ")), 1),
    ] {
        let read = outline_of("a.html", format!("<!doctype html>{page}<h1>End</h1>"));
        assert_eq!(read.join(" ").matches('w').count(), 20_000, "{}", &page[..40]);
        assert!(
            read.len() > blocks * 9 / 10 && read.last().unwrap().contains("End"),
            "{} of {}",
            read.len(),
            &page[..40]
        );
    }
}

#[test]
fn an_anchor_too_long_to_copy_into_every_block_is_dropped() {
    let page = format!("<h1 id={}>Long</h1><p>One<h1 id=short>Short</h1>", "a".repeat(300));
    let blocks = document("a.html", page).blocks;
    let anchors = Vec::from_iter(blocks.iter().map(|block| block.place.anchor.as_deref()));
    assert_eq!(anchors, [None, None, Some("short")]);
}

#[test]
fn elements_nest_no_deeper_in_a_drawing() {
    let drawing = "<style>".repeat(50_000) + &"<g>".repeat(50_000);
    let read = outline_of("a.html", format!("<!doctype html><p>One<svg>{drawing}</svg><p>Two"));
    assert_eq!(read, ["One", "Two"]);
}
