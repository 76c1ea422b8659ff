use crate::{samples::*, support::*};
use encoding_rs::*;

const GERMAN: &str = "Die Kündigungsfrist beträgt drei Monate – schöne Grüße, 5 €.";
const RUSSIAN: &str = "Срок уведомления составляет три месяца со дня получения письма.";
const POLISH: &str = "Okres wypowiedzenia wynosi trzy miesiące, zażółć gęślą jaźń.";
const GREEK: &str = "Η προθεσμία καταγγελίας είναι τρεις μήνες από την παραλαβή.";
const JAPANESE: &str = "解約の通知は、三か月前までに書面で行うものとします。";
const CHINESE: &str = "解除合同应当提前三个月以书面形式通知对方，否则无效。";
const KOREAN: &str = "해지 통지는 삼 개월 전에 서면으로 하여야 합니다.";

fn lines(document: &citelet_document::Document) -> Vec<(u32, u32)> {
    document.blocks.iter().map(|block| block.place.lines.unwrap()).collect()
}

#[test]
fn legacy_encodings_are_detected() {
    let samples = [
        (GERMAN, WINDOWS_1252),
        (RUSSIAN, WINDOWS_1251),
        (POLISH, WINDOWS_1250),
        (GREEK, WINDOWS_1253),
        (JAPANESE, SHIFT_JIS),
        (JAPANESE, EUC_JP),
        (JAPANESE, ISO_2022_JP),
        (CHINESE, GBK),
        ("終止契約應於三個月前以書面通知對方，否則無效。", BIG5),
        (KOREAN, EUC_KR),
    ];
    for (text, encoding) in samples {
        assert_eq!(outline_of("a.txt", encoding.encode(text).0), [text], "{}", encoding.name());
    }
}

#[test]
fn unicode_is_detected_with_or_without_its_mark() {
    for text in ["Plain", GERMAN, RUSSIAN, JAPANESE, CHINESE, KOREAN] {
        for saved in [text.to_owned(), format!("\u{feff}{text}")] {
            let utf16 = |order: fn(u16) -> [u8; 2]| saved.encode_utf16().flat_map(order).collect();
            for bytes in
                [saved.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
            {
                assert_eq!(outline_of("a.txt", bytes), [text]);
            }
        }
    }
}

#[test]
fn the_only_accent_may_come_late() {
    let text = [&b"plain line\n".repeat(30_000)[..], b"\nGr\xfc\xdfe aus M\xfcnchen"].concat();
    assert_eq!(document("a.txt", text).blocks.pop().unwrap().text, "Grüße aus München");
}

#[test]
fn a_damaged_byte_costs_one_character_and_is_reported() {
    let document = document("a.txt", [RUSSIAN.as_bytes(), b" \xff"].concat());
    assert_eq!(outline(&document), [format!("{RUSSIAN} \u{fffd}")]);
    assert_eq!(warnings(&document), ["invalid-characters"]);
}

#[test]
fn characters_are_mended() {
    let text = "\x1b[32mpe\u{300}re\x1b[0m o\u{fb03}ce co\u{ad}op\u{200b}erate\u{a0} now";
    assert_eq!(outline_of("a.txt", text), ["père office cooperate now"]);
}

#[test]
fn wrapped_lines_are_rejoined_and_meant_breaks_are_kept() {
    let text = "Terms\n=====\n\nEither party may end this agreement by giving sixty\ndays of notice.\n\nMain Street 1\nSpringfield\n";
    let document = document("a.txt", text);
    assert_eq!(
        outline(&document),
        [
            "# Terms",
            "Either party may end this agreement by giving sixty days of notice.",
            "Main Street 1\nSpringfield"
        ]
    );
    assert_eq!(lines(&document), [(1, 1), (4, 5), (7, 8)]);
}

#[test]
fn code_keeps_its_indentation_and_splits_at_definitions() {
    let document = document(
        "a.py",
        "# Adds\ndef add(a):\n    b = 1\n\n    return a + b\n\n\ndef nothing():\n    pass\n",
    );
    assert_eq!(
        outline(&document),
        [
            "code: # Adds\ndef add(a):\n    b = 1\n\n    return a + b",
            "code: def nothing():\n    pass"
        ]
    );
    assert_eq!(lines(&document), [(1, 5), (8, 9)]);
}

#[test]
fn markdown_keeps_its_structure_and_lines() {
    let document = document("a.md", MARKDOWN);
    assert_eq!(
        outline(&document),
        [
            "# Set up",
            "A Vec<T> holds <name> and links. [^n]",
            "- 1. One",
            "-- Inner",
            "header: Part | Days",
            "row: Bolt | 5",
            "code: make  all",
            "Raw HTML",
            "note: [^n] A note.",
        ]
    );
    assert_eq!(
        lines(&document)[..7],
        [(5, 5), (7, 8), (10, 10), (11, 11), (13, 13), (15, 15), (18, 18)]
    );
    assert_eq!((&*document.title, document.date.as_deref()), ("Guide", Some("2024-03-01")));
    assert_eq!(outline_of("a.md", "東京\n都 and 東京\nnext"), ["東京都 and 東京 next"]);
}

#[test]
fn a_json_record_is_a_block_with_its_lines() {
    let document = document("a.json", JSON);
    assert_eq!(
        outline(&document),
        ["name: Café\ntags: a, b\nat.floor: 1.50", "name: Bar\nopen: true"]
    );
    assert_eq!(lines(&document), [(2, 2), (4, 5)]);
    assert_eq!(
        lines(&crate::support::document("a.jsonl", "{\"a\": 1}\n\n{\"a\": 2}\n")),
        [(1, 1), (3, 3)]
    );
}

#[test]
fn broken_json_is_read_as_text_with_a_warning_that_names_the_line() {
    let document = document("a.json", "{\"name\": \"Bar\",\n\"city\": Paris}");
    assert!(document.blocks[0].text.contains("Paris"));
    assert!(document.warnings[0].message.contains("line 2"), "{:?}", document.warnings);
}

#[test]
fn notebooks_subtitles_and_xml_are_read() {
    let notebook = r##"{"nbformat": 4, "cells": [{"cell_type": "markdown", "source": ["# Sums"]},
        {"cell_type": "code", "source": ["1 +\n", "1"], "outputs": [{"data": {"text/plain": ["2"], "image/png": "AAAA"}}]}]}"##;
    assert_eq!(outline_of("a.ipynb", notebook), ["# Sums", "code: 1 +\n1", "code: 2"]);
    assert_eq!(outline_of("a.srt", SUBTITLES), ["(00:00:06) It was a long winter."]);
    assert_eq!(
        outline_of("a.xml", r#"<parts><part id="4">Bolt <b>M4</b></part></parts>"#),
        ["part: id=4 Bolt M4"]
    );
    let article = "<a><p>10<sup>6</sup> in <strike>30</strike>45</p><body>&lt;p>Tea &amp;amp; cake&lt;/p></body></a>";
    assert_eq!(outline_of("a.xml", article), ["p: 10⁶ in ~~30~~ 45", "body: Tea & cake"]);
}

#[test]
fn utf32_is_refused_and_not_misread_as_utf16() {
    let text = format!("\u{feff}{GERMAN}");
    let bytes: Vec<u8> = text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
    assert_eq!(failure("a.txt", bytes).code, "unsupported-format");
}
