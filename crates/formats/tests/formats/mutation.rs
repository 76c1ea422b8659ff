//! Whatever is done to a file, reading it gives a sound document or an error with a known code.

use crate::{samples::*, support::*};
use citelet_formats::{Content, read};
use zip::CompressionMethod;

const CODES: [&str; 6] =
    ["damaged-file", "empty-file", "encrypted-file", "too-deep", "too-large", "unsupported-format"];
const HOSTILE: [&str; 16] = [
    "0",
    "-1",
    "255",
    "65536",
    "2147483647",
    "4294967295",
    "1e308",
    "é",
    "東",
    "😀",
    "\"",
    "\\",
    "\n",
    "<",
    "{",
    "\0",
];

/// `CITELET_MUTATIONS=100000` makes a longer search of it.
pub fn cases() -> u64 {
    std::env::var("CITELET_MUTATIONS").ok().and_then(|count| count.parse().ok()).unwrap_or(400)
}

fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    for _ in 0..=random.below(3) {
        let start = random.below(bytes.len());
        let end = (start + 1 + random.below(40)).min(bytes.len());
        match random.below(8) {
            0 => bytes.truncate(start),
            1 => drop(bytes.drain(start..end)),
            2 => drop(bytes.splice(start..start, bytes[start..end].repeat(1 + random.below(5)))),
            3 => bytes[start..end]
                .iter_mut()
                .take(1)
                .for_each(|byte| *byte = random.below(256) as u8),
            4 => drop(bytes.splice(start..start, random.pick(&HOSTILE).bytes())),
            // Replacing a number leaves the syntax whole, so the reader behind the parser sees it.
            _ => {
                let start =
                    start + bytes[start..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
                let end =
                    start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                bytes.splice(start..end, random.pick(&HOSTILE[..10]).bytes());
            }
        }
    }
}

/// Whether the file could still be read.
fn check(path: &str, bytes: &[u8], seed: u64) -> bool {
    let outcome = std::panic::catch_unwind(|| read(path, bytes));
    match outcome.unwrap_or_else(|_| panic!("{path} panicked with seed {seed}")) {
        Ok(Content::Document(document)) => {
            assert!(!document.blocks.is_empty(), "{path}, seed {seed}");
            assert!(
                document.blocks.iter().all(|block| !block.text.trim().is_empty()),
                "{path}, seed {seed}"
            );
            true
        }
        Ok(_) => true,
        Err(error) => {
            assert!(CODES.contains(&&*error.code), "{path}, seed {seed}: {error}");
            false
        }
    }
}

#[test]
fn mutated_files_never_panic() {
    let texts = [
        ("a.rtf", RTF),
        ("b.rtf", crate::rich_text::SAMPLE),
        ("a.eml", MAIL),
        ("a.html", HTML),
        ("a.md", MARKDOWN),
        ("a.csv", CSV),
        ("a.json", JSON),
        ("a.srt", SUBTITLES),
        ("a.py", MARKDOWN),
        ("a", CSV),
    ];
    let files = texts.map(|(path, text)| (path, text.as_bytes().to_vec()));
    for (path, original) in files.into_iter().chain([("a.docx", zip(&docx()))]) {
        for seed in 0..cases() {
            let mut bytes = original.clone();
            mutate(&mut bytes, &mut Random(seed));
            check(path, &bytes, seed);
        }
    }
}

/// Damage to a zip fails its checksum, so the parts are mutated before they are packed.
#[test]
fn mutated_parts_never_panic() {
    let packages = [
        ("a.docx", docx()),
        ("b.docx", crate::word::sample()),
        ("a.pptx", pptx()),
        ("b.pptx", crate::slides::sample()),
        ("a.xlsx", xlsx()),
        ("a.odt", odt()),
        ("a.ods", ods()),
        ("a.odp", odp()),
        ("a.epub", epub()),
    ];
    for (path, original) in packages {
        let is_read = |&seed: &u64| {
            let (mut parts, mut random) = (original.clone(), Random(seed));
            let part = random.below(parts.len());
            mutate(&mut parts[part].1, &mut random);
            check(path, &zip_with(&parts, CompressionMethod::Stored), seed)
        };
        let read = (0..cases()).filter(is_read).count() as u64;
        assert!(
            read > cases() / 10 && read < cases(),
            "{path}: {read} were read, so the mutations test little"
        );
    }
}
