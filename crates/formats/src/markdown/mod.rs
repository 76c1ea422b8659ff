//! CommonMark with GitHub's extensions, and MDX.

mod blocks;
mod components;
mod front_matter;
mod inline;
mod jsx;
mod mdx;
mod mdx_lines;

use crate::{text::LineIndex, writer::Writer};
use blocks::Blocks;
use citelet_document::Result;
pub use inline::add_picture;
use pulldown_cmark::{Event, Options, Parser};
use std::{borrow::Cow, ops::Range};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM);

/// Site generators take components in files named `.md` too.
pub fn write(source: &str, out: &mut Writer) -> Result<()> {
    if mdx_lines::has_components(source) {
        return write_mdx(source, out);
    }
    let (body, lines) = (front_matter::read(source, out), LineIndex::new(source));
    write_body(&source[body..], &|range| lines.of(body + range.start..body + range.end), out)
}

pub fn write_mdx(source: &str, out: &mut Writer) -> Result<()> {
    let body = front_matter::read(source, out);
    let (markdown, origins) = mdx::as_markdown(source, body, out);
    let (own, original) = (LineIndex::new(&markdown), LineIndex::new(source));
    let lines_of = |range| {
        let (first, last) = own.of(range);
        original.of(origins[first as usize - 1]..origins[last as usize - 1] + 1)
    };
    write_body(&markdown, &lines_of, out)
}

fn write_body(
    source: &str,
    lines_of: &dyn Fn(Range<usize>) -> (u32, u32),
    out: &mut Writer,
) -> Result<()> {
    let source = with_prices_masked(source);
    let mut blocks = Blocks::new(&source, lines_of, out);
    for (event, range) in Parser::new_ext(&source, OPTIONS).into_offset_iter() {
        blocks.handle(event, range)?;
    }
    blocks.finish()
}

/// The parser sees a formula in `$5-$10` and `$HOME/$USER`, and would take the signs away.
fn with_prices_masked(source: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(source);
    if !source.contains('$') {
        return masked;
    }
    for (event, range) in Parser::new_ext(source, OPTIONS).into_offset_iter() {
        let (Event::InlineMath(formula) | Event::DisplayMath(formula)) = event else { continue };
        if !inline::is_formula(&formula, &source[range.end..]) {
            let text = source[range.clone()].replace('$', inline::DOLLAR);
            masked.to_mut().replace_range(range, &text);
        }
    }
    masked
}
