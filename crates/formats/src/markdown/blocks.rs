//! Turns the parser's events into blocks.

use super::inline;
use crate::{
    latex,
    table::{Grid, Header},
    writer::Writer,
};
use citelet_document::{BlockKind, Result};
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use std::{mem::take, ops::Range};

/// Elements that change the meaning of all that is in them, even past an empty line.
const ENCLOSING: [&str; 4] = ["table", "del", "s", "strike"];

#[derive(Default)]
struct Table {
    grid: Grid,
    /// The lines of each finished row.
    rows: Vec<(u32, u32)>,
    column: u32,
}

/// HTML, with the Markdown that stands within it.
#[derive(Default)]
struct Raw {
    open_elements: usize,
    open_tags: usize,
}

pub struct Blocks<'a> {
    out: &'a mut Writer,
    source: &'a str,
    lines_of: &'a dyn Fn(Range<usize>) -> (u32, u32),
    /// The block so far, and where it stands in the source.
    events: Vec<Event<'a>>,
    range: Option<Range<usize>>,
    /// The number or label of a block whose text has not begun.
    marker: String,
    styles: Vec<(BlockKind, u8)>,
    /// The next number of each open list, if it is numbered.
    lists: Vec<Option<u64>>,
    table: Table,
    raw: Option<Raw>,
    is_formula: bool,
}

impl<'a> Blocks<'a> {
    pub fn new(
        source: &'a str,
        lines_of: &'a dyn Fn(Range<usize>) -> (u32, u32),
        out: &'a mut Writer,
    ) -> Self {
        let (events, range, marker, styles, lists, table, raw, is_formula) = Default::default();
        Self { out, source, lines_of, events, range, marker, styles, lists, table, raw, is_formula }
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush()
    }

    fn add(&mut self, event: Event<'a>, range: Range<usize>) {
        self.events.push(event);
        self.range = Some(self.range.as_ref().map_or(range.start, |open| open.start)..range.end);
    }

    fn flush(&mut self) -> Result<()> {
        let Some(range) = self.range.take() else { return Ok(()) };
        self.out.place.lines = Some((self.lines_of)(range.clone()));
        if self.raw.take().is_some() {
            self.out.paragraph(&take(&mut self.marker));
            let events = inline::simplified(self.events.drain(..), self.out);
            inline::write_as_html(events.into_iter(), self.out)?;
            self.out.place.anchor = None;
            return Ok(());
        }
        let (kind, level) = self.styles.last().copied().unwrap_or_default();
        let mut text = inline::text(self.events.drain(..), self.out)?;
        if kind == BlockKind::Heading {
            text.truncate(without_attributes(&text).len());
        }
        if take(&mut self.is_formula) {
            text = latex::formula(&self.source[range]);
        }
        self.out.push(kind, level, &(take(&mut self.marker) + &text));
        Ok(())
    }

    fn open(&mut self, kind: BlockKind, level: usize) -> Result<()> {
        self.flush().map(|()| self.styles.push((kind, level.min(9) as u8)))
    }

    pub fn handle(&mut self, event: Event<'a>, range: Range<usize>) -> Result<()> {
        match (&mut self.raw, event) {
            // The list item or quotation that holds the HTML ends before that does.
            (Some(Raw { open_tags: 0, .. }), Event::End(tag)) => {
                self.flush().and_then(|()| self.end(tag, range))
            }
            (Some(raw), event) => {
                match &event {
                    Event::Start(_) => raw.open_tags += 1,
                    Event::End(_) => raw.open_tags -= 1,
                    Event::Html(html) | Event::InlineHtml(html) => raw.count_elements(html),
                    _ => {}
                }
                let is_closed = raw.open_tags + raw.open_elements == 0;
                self.add(event, range);
                if is_closed { self.flush() } else { Ok(()) }
            }
            (None, Event::Start(tag)) => self.start(tag, range),
            (None, Event::End(tag)) => self.end(tag, range),
            (None, Event::Rule) => self.flush(),
            (None, event) => {
                self.add(event, range);
                Ok(())
            }
        }
    }

    fn start(&mut self, tag: Tag<'a>, range: Range<usize>) -> Result<()> {
        match tag {
            Tag::Heading { level, .. } => self.open(BlockKind::Heading, level as usize)?,
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) if &*language == "math" => {
                self.open(BlockKind::Paragraph, 0)?;
                self.is_formula = true;
            }
            Tag::CodeBlock(_) => self.open(BlockKind::Code, 0)?,
            Tag::FootnoteDefinition(label) => {
                self.open(BlockKind::Note, 0)?;
                self.marker = format!("[^{label}] ");
            }
            Tag::List(first) => self.flush().map(|()| self.lists.push(first))?,
            Tag::Item => {
                self.open(BlockKind::ListItem, self.lists.len())?;
                if let Some(Some(next)) = self.lists.last_mut() {
                    self.marker = format!("{next}. ");
                    *next += 1;
                }
            }
            Tag::BlockQuote(alert) => {
                self.flush()?;
                self.marker.extend(alert.map(|alert| format!("{alert:?}: ")));
            }
            Tag::HtmlBlock => {
                self.flush().map(|()| self.raw = Some(Raw { open_elements: 0, open_tags: 1 }))?
            }
            Tag::Paragraph => {
                self.flush()?;
                let text = self.source[range].trim();
                // Jupyter and MathJax typeset these without any `$`.
                self.is_formula = (text.starts_with("\\begin{") && text.ends_with('}'))
                    || (text.starts_with("\\[")
                        && text[2..].starts_with([' ', '\n'])
                        && text.find("\\]") == Some(text.len() - 2));
            }
            Tag::Table(_) => self.flush()?,
            Tag::TableHead | Tag::TableRow | Tag::TableCell => {}
            tag => self.add(Event::Start(tag), range),
        }
        Ok(())
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) -> Result<()> {
        match tag {
            TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::FootnoteDefinition | TagEnd::Item => {
                self.flush()?;
                self.marker.clear();
                self.is_formula = false;
                self.styles.pop();
            }
            TagEnd::Paragraph | TagEnd::BlockQuote(_) => self.flush()?,
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::TableCell => {
                self.range = None;
                let text = inline::text(self.events.drain(..), self.out)?;
                self.table.grid.set(self.table.rows.len() as u32, self.table.column, &text)?;
                self.table.column += 1;
            }
            TagEnd::TableHead | TagEnd::TableRow => {
                self.table.rows.push((self.lines_of)(range));
                self.table.column = 0;
            }
            TagEnd::Table => {
                let Table { grid, rows, .. } = take(&mut self.table);
                grid.write_placed(Header::Marked(1), self.out, |out, (first, last)| {
                    out.place.lines = Some((rows[first as usize].0, rows[last as usize].1));
                })?;
            }
            tag => self.add(Event::End(tag), range),
        }
        Ok(())
    }
}

/// A heading may end in `{#id}` or `{.class}`. The `{id}` of `GET /users/{id}` is its text.
fn without_attributes(heading: &str) -> &str {
    let split = heading.trim_end().strip_suffix('}').and_then(|rest| rest.rsplit_once('{'));
    let are_attributes =
        |inner: &str| inner.trim_start().starts_with(['#', '.', ':']) || inner == "-";
    split.filter(|(_, inner)| are_attributes(inner)).map_or(heading, |(text, _)| text)
}

impl Raw {
    fn count_elements(&mut self, html: &str) {
        for tag in html.split('<').skip(1) {
            let name = tag.split([' ', '>', '\n']).next().unwrap_or_default();
            if ENCLOSING
                .iter()
                .any(|known| known.eq_ignore_ascii_case(name.trim_start_matches('/')))
            {
                self.open_elements = self
                    .open_elements
                    .saturating_add_signed(if name.starts_with('/') { -1 } else { 1 });
            }
        }
    }
}
