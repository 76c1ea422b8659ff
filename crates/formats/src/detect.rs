//! Tells a file's format. Binary formats go by content alone. Among kinds of text, which cannot
//! always be told apart, a known extension counts too.

use crate::{
    captions,
    clean::is_one_of,
    errors::{damaged, unsupported},
    table,
};
use citelet_document::Result;

const BINARY_EXTENSIONS: &str =
    "pdf doc docx docm ppt pptx pptm xls xlsx xlsm xlsb odt ods odp epub zip rtf msg png jpg jpeg";
const CODE_EXTENSIONS: &str = "asm astro bash bat c cc cfg cjs clj cmake conf cpp cs css cxx dart dockerfile el erl ex exs \
    go gradle graphql groovy h hpp hs ini java jl js jsx kt less lua m makefile mjs ml nix php pl properties proto \
    ps1 py r rb rs scala scss sh sql svelte swift tf toml ts tsx vb vue yaml yml zig zsh";

/// How gzip, 7z, RAR, xz, bzip2 and zstd files start.
const OTHER_ARCHIVES: &[&[u8]] =
    &[b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"BZh91AY", b"\x28\xb5\x2f\xfd"];

pub enum Container {
    Pdf,
    Image,
    Zip,
    /// The container of Office files before 2007.
    Compound,
    Rtf,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TextKind {
    Html,
    Xml,
    Markdown,
    Mdx,
    Latex,
    /// A calendar, or contacts.
    Organizer,
    Csv,
    Json,
    Mail,
    Subtitles,
    Code,
    Plain,
}

pub fn extension(path: &str) -> String {
    path.rsplit(['.', '/', '\\']).next().unwrap_or_default().to_ascii_lowercase()
}

/// The binary format that the first bytes announce, or an error if it is one we cannot read.
pub fn container(bytes: &[u8]) -> Result<Option<Container>> {
    let at = |offset: usize, magic: &[u8]| {
        bytes.get(offset..).is_some_and(|rest| rest.starts_with(magic))
    };
    let any = |magics: &[&[u8]]| magics.iter().any(|magic| at(0, magic));
    Ok(Some(if any(&[b"PK\x03\x04", b"PK\x05\x06"]) {
        Container::Zip
    } else if at(0, b"\xd0\xcf\x11\xe0") {
        Container::Compound
    } else if any(&[b"{\\rtf", b"\xef\xbb\xbf{\\rtf"]) {
        Container::Rtf
    } else if any(&[b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF87a", b"GIF89a"])
        || at(8, b"WEBPVP8")
        || (at(0, b"BM") && at(6, b"\0\0\0\0"))
    {
        Container::Image
    } else if any(OTHER_ARCHIVES) || at(257, b"ustar\0") || at(257, b"ustar  \0") {
        return Err(unsupported("an archive other than a zip", "Unpack it and add its files."));
    } else if is_pdf(bytes) {
        Container::Pdf
    } else if at(4, b"ftyphei") || at(4, b"ftypavif") || at(4, b"ftypmif1") {
        return Err(unsupported("a HEIC or AVIF picture", "Save it as PNG or JPEG."));
    } else if at(4, b"ftyp")
        || at(8, b"WAVEfmt")
        || any(&[b"ID3\x03", b"ID3\x04", b"OggS\0", b"fLaC\0", b"\x1a\x45\xdf\xa3"])
    {
        return Err(unsupported("sound or video", "Add a transcript of it."));
    } else if at(60, b"BOOKMOBI") || at(0, b"AT&TFORM") {
        let advice = "Convert it to EPUB or PDF, as Calibre can.";
        return Err(unsupported("a Kindle or DjVu book", advice));
    } else if any(&[b"\xdb\xa5\x2d\0", b"\x9b\xa5\x21\0"]) {
        return Err(unsupported(
            "a file of Word 1 or 2",
            "Save it as .docx or PDF in LibreOffice.",
        ));
    } else if at(0, b"!BDN") {
        return Err(unsupported("an Outlook mailbox", "Save its messages as .eml files."));
    } else {
        return Ok(None);
    }))
}

/// Readers allow stray bytes before the header, but a text may also just mention it.
fn is_pdf(bytes: &[u8]) -> bool {
    let has = |part: &[u8], magic: &[u8]| part.windows(magic.len()).any(|window| window == magic);
    bytes.starts_with(b"%PDF-")
        || (has(&bytes[..bytes.len().min(1024)], b"%PDF-")
            && has(&bytes[bytes.len().saturating_sub(64)..], b"%%EOF"))
}

/// Why bytes that are neither text nor a known format cannot be read.
pub fn unknown(path: &str) -> citelet_document::Error {
    match extension(path) {
        named if is_one_of(&named, BINARY_EXTENSIONS) => {
            damaged(format!("it does not start as a .{named} file does"))
        }
        _ => unsupported(
            "a binary file of an unknown kind",
            "Export it as PDF or text from the program that made it.",
        ),
    }
}

pub fn text_kind(path: &str, text: &str) -> Result<TextKind> {
    let extension = extension(path);
    let is = |list| is_one_of(&extension, list);
    if text.starts_with("version https://git-lfs") {
        return Err(damaged("it is only a Git LFS pointer to the real file"));
    }
    // So little text under such a name is what a failed download leaves.
    if is(BINARY_EXTENSIONS) && text.len() < 64 && !text.contains('\n') {
        return Err(unknown(path));
    }
    let start = text.trim_start();
    let head = start[..start.floor_char_boundary(2048)].to_ascii_lowercase();
    let has_tag =
        |tags: &[&str]| head.starts_with('<') && tags.iter().any(|tag| head.contains(tag));
    Ok(match () {
        () if is(CODE_EXTENSIONS) || text.starts_with("#!/") => TextKind::Code,
        () if has_tag(&["<!doctype html", "<html"]) => TextKind::Html,
        () if is_organizer(&head) => TextKind::Organizer,
        () if is("mdx") => TextKind::Mdx,
        () if is("md markdown mdown mkd qmd rmd") => TextKind::Markdown,
        () if is_mail(text, is("eml mbox mht mhtml")) => TextKind::Mail,
        () if is("tex ltx latex") || is_latex(start) => TextKind::Latex,
        () if is("html htm xhtml") && text.contains('<') => TextKind::Html,
        () if head.starts_with("<?xml") || (is("xml svg rss atom") && head.starts_with('<')) => {
            TextKind::Xml
        }
        () if has_tag(&["<body", "<p>", "<div", "<table", "<h1", "<title>"]) => TextKind::Html,
        () if is("json jsonl ndjson ipynb") || is_json(start) => TextKind::Json,
        () if is("csv tsv tab") => TextKind::Csv,
        () if captions::is_captions(start) => TextKind::Subtitles,
        () if is_markdown(text) => TextKind::Markdown,
        () if !is("log") && table::csv::is_table(text) => TextKind::Csv,
        () => TextKind::Plain,
    })
}

/// Whether text of no stated format has headings and some other mark of Markdown.
fn is_markdown(text: &str) -> bool {
    let lines = || text.lines().take(500);
    let is_heading =
        |line: &&str| line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    let is_marked = |line: &str| {
        ["## ", "```"].iter().any(|mark| line.starts_with(mark))
            || ["](", "**"].iter().any(|mark| line.contains(mark))
    };
    let opens_with_title = text.starts_with("# ") && lines().nth(1) == Some("");
    opens_with_title || (lines().any(|line| is_heading(&line)) && lines().any(is_marked))
}

fn is_organizer(head: &str) -> bool {
    let kind = head.strip_prefix("begin:").and_then(|rest| rest.split_whitespace().next());
    kind.is_some_and(|kind| is_one_of(kind, "vcalendar vcard vevent vtodo vjournal"))
}

fn is_latex(text: &str) -> bool {
    let mut lines =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('%'));
    lines.next().is_some_and(|line| line.starts_with('\\')) && text.contains("\\begin{document}")
}

fn is_json(text: &str) -> bool {
    let mut marks = text.chars().filter(|c| !c.is_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some('{'), Some('"')) | (Some('['), Some('{' | '[' | '"'))
    )
}

/// Notes often open with From and To, so without the extension a header of the transport is needed.
fn is_mail(text: &str, is_named_so: bool) -> bool {
    const TRANSPORT: &str =
        "mime-version received message-id return-path content-type delivered-to";
    let lines = text.trim_start().lines().take_while(|line| !line.is_empty()).take(500);
    let fields = lines.filter(|line| !line.starts_with([' ', '\t']) && !line.starts_with("From "));
    let names: Option<Vec<_>> = fields
        .map(|line| {
            Some(line.split_once(':')?.0.to_ascii_lowercase()).filter(|name| !name.contains(' '))
        })
        .take_while(|name| name.is_some() || !is_named_so)
        .collect();
    let has = |list| names.iter().flatten().any(|name| is_one_of(name, list));
    has("from subject") && (is_named_so || has(TRANSPORT))
}
