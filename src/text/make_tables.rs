//! The build script. It cuts Unicode's normalisation data down to what folding needs, a tenth of
//! the whole, so that the search module stays small.

use std::{env, fmt::Write, fs, ops::RangeInclusive, path::Path};
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// Alphabets, ligatures, kana, and the presentation and full-width forms.
const DECOMPOSED: [RangeInclusive<char>; 6] = [
    '\u{aa}'..='\u{10ff}',
    '\u{1e00}'..='\u{218f}',
    '\u{3040}'..='\u{30ff}',
    '\u{fb00}'..='\u{fbff}',
    '\u{fe70}'..='\u{fefc}',
    '\u{ff00}'..='\u{ff9f}',
];

/// Empty if `c` stands for itself. Folding would drop case and accents later, and without them the
/// table compresses better. Only the breve stays, for й.
fn decomposition(c: char) -> String {
    let mut parts = String::new();
    decompose_compatible(c, |part| parts.extend((part != ' ').then_some(part)));
    if parts == c.to_string() || !(c.is_alphanumeric() || is_combining_mark(c)) {
        return String::new();
    }
    let is_kept = |part: &char| !matches!(part, '\u{300}'..='\u{305}' | '\u{307}'..='\u{36f}');
    let bare: String =
        parts.chars().filter(is_kept).filter_map(|part| part.to_lowercase().next()).collect();
    if bare.is_empty() { parts } else { bare }
}

fn main() {
    // For what `IS_SITE_MODULE` cannot leave out: a field.
    println!("cargo::rustc-check-cfg=cfg(site_module)");
    println!("cargo::rerun-if-env-changed=CITELET_SITE_MODULE");
    if std::env::var_os("CITELET_SITE_MODULE").is_some() {
        println!("cargo::rustc-cfg=site_module");
    }
    let lines: Vec<_> = DECOMPOSED.into_iter().flatten().map(decomposition).collect();

    // Alternately the first mark of a run and the first character after it.
    let is_mark = |code| char::from_u32(code).is_some_and(is_combining_mark);
    let edges: Vec<u32> = (1..0x10000).filter(|&code| is_mark(code) != is_mark(code - 1)).collect();

    let mut source = String::new();
    let _ = writeln!(source, "static DECOMPOSED: &[RangeInclusive<char>] = &{DECOMPOSED:?};");
    let text = lines.join("\n");
    let _ = writeln!(source, "static DECOMPOSITIONS: &str = \"{}\";", text.escape_default());
    let _ = writeln!(source, "static MARK_EDGES: &[u16] = &{edges:?};");
    let out = env::var("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("unicode.rs"), source).expect("OUT_DIR is writable");
    println!("cargo::rerun-if-changed=src/text/make_tables.rs");
}
