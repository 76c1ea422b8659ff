use crate::{
    clean,
    html::{self, Scope},
    text::LineIndex,
    writer::Writer,
};
use citelet_document::{BlockKind, Result};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use std::ops::Range;

pub fn write(source: &str, out: &mut Writer) -> Result<()> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_GFM;
    let body = read_front_matter(source, out);
    let mut reader = Reader {
        out,
        lines: LineIndex::new(source),
        text: String::new(),
        range: None,
        styles: Vec::new(),
        lists: Vec::new(),
        cells: Vec::new(),
        is_wrapped: false,
    };
    for (event, range) in Parser::new_ext(&source[body..], options).into_offset_iter() {
        reader.handle(event, body + range.start..body + range.end)?;
    }
    reader.flush();
    Ok(())
}

/// Whether text of no stated format has headings and some other mark of Markdown.
pub fn is_markdown(text: &str) -> bool {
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

/// Takes what YAML or TOML front matter says, and returns where the body starts.
fn read_front_matter(source: &str, out: &mut Writer) -> usize {
    let Some(fence @ ("---" | "+++")) = source.lines().next().map(str::trim_end) else { return 0 };
    let mut lines = source.split_inclusive('\n');
    let mut end = lines.next().map_or(0, str::len);
    let mut fields = Vec::new();
    for line in lines {
        end += line.len();
        if line.trim_end() == fence {
            break;
        }
        fields.push(line);
    }
    fn field(line: &str) -> Option<(&str, &str)> {
        let (key, value) = line.split_once([':', '='])?;
        (!key.trim().contains(' ')).then(|| (key.trim(), value.trim().trim_matches(['"', '\''])))
    }
    let is_closed = source[..end].trim_end().ends_with(fence);
    if !is_closed || fields.first().and_then(|line| field(line)).is_none() {
        return 0;
    }
    let mut rest = String::new();
    for line in &fields {
        match field(line).filter(|_| !line.starts_with(' ')) {
            Some(("title", title)) => out.set_title(title),
            Some(("date", date)) => out.document.date = clean::iso_date(date),
            Some(("lang" | "language", tag)) => out.set_language(tag),
            _ => rest.push_str(line),
        }
    }
    // The names stay in the text too, where a search finds them.
    let is_authors = |line: &&str| matches!(field(line), Some(("author" | "authors", _)));
    if let Some(at) = fields.iter().position(|line| is_authors(line) && !line.starts_with(' ')) {
        let inline = field(fields[at]).map_or("", |(_, names)| names);
        let items = fields[at + 1..].iter().take_while(|line| line.starts_with([' ', '-']));
        let listed = items.filter_map(|item| {
            let text = item.trim_start_matches([' ', '-']);
            field(text).map_or(Some(text), |(key, name)| (key == "name").then_some(name))
        });
        let names = inline.split(|c| c == ',' && inline.starts_with('[')).chain(listed);
        out.set_authors(names.map(|name| name.trim().trim_matches(['[', ']', '"', '\''])));
    }
    out.place.lines = Some((2, fields.len() as u32 + 1));
    out.paragraph(&rest);
    end
}

struct Reader<'a> {
    out: &'a mut Writer,
    lines: LineIndex,
    /// The block so far, and where it stands in the source.
    text: String,
    range: Option<Range<usize>>,
    styles: Vec<(BlockKind, u8)>,
    /// The next number of each open list, if it is numbered.
    lists: Vec<Option<u64>>,
    cells: Vec<String>,
    /// Whether the source's line ended since the last text.
    is_wrapped: bool,
}

impl Reader<'_> {
    fn add(&mut self, text: &str, range: Range<usize>) {
        if std::mem::take(&mut self.is_wrapped) && clean::wrap_needs_space(&self.text, text) {
            self.text.push(' ');
        }
        self.text.push_str(text);
        self.range = Some(self.range.as_ref().map_or(range.start, |open| open.start)..range.end);
    }

    fn flush(&mut self) {
        // A list item's number waits for its text.
        let Some(range) = self.range.take() else { return };
        let (kind, level) = self.styles.last().copied().unwrap_or_default();
        self.out.place.lines = Some(self.lines.of(range));
        self.out.push(kind, level, &std::mem::take(&mut self.text));
    }

    fn open(&mut self, kind: BlockKind, level: usize) {
        self.flush();
        self.styles.push((kind, level.min(9) as u8));
    }

    fn handle(&mut self, event: Event, range: Range<usize>) -> Result<()> {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) => self.add(&text, range),
            Event::SoftBreak => self.is_wrapped = true,
            Event::HardBreak => self.text.push('\n'),
            Event::InlineHtml(tag) if tag.starts_with("<br") => self.text.push('\n'),
            Event::InlineHtml(tag) if is_placeholder(&tag) => self.add(&tag, range),
            Event::FootnoteReference(label) => self.add(&format!(" [^{label}]"), range),
            Event::TaskListMarker(done) => self.text.push_str(if done { "☑ " } else { "☐ " }),
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag, range)?,
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { level, .. } => self.open(BlockKind::Heading, level as usize),
            Tag::CodeBlock(_) => self.open(BlockKind::Code, 0),
            Tag::FootnoteDefinition(label) => {
                self.open(BlockKind::Note, 0);
                self.text = format!("[^{label}] ");
            }
            Tag::List(first) => {
                self.flush();
                self.lists.push(first);
            }
            Tag::Item => {
                self.open(BlockKind::ListItem, self.lists.len());
                if let Some(Some(next)) = self.lists.last_mut() {
                    self.text = format!("{next}. ");
                    *next += 1;
                }
            }
            Tag::Paragraph | Tag::HtmlBlock | Tag::Table(_) => self.flush(),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) -> Result<()> {
        match tag {
            TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::FootnoteDefinition | TagEnd::Item => {
                self.flush();
                self.text.clear();
                self.styles.pop();
            }
            TagEnd::Paragraph => self.flush(),
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::TableCell => {
                self.range = None;
                self.cells.push(std::mem::take(&mut self.text));
            }
            TagEnd::TableHead | TagEnd::TableRow => {
                let is_head = tag == TagEnd::TableHead;
                let kind = if is_head { BlockKind::TableHeader } else { BlockKind::TableRow };
                self.out.place.lines = Some(self.lines.of(range));
                self.out.push_cleaned(kind, 0, crate::table::join(self.cells.drain(..)));
            }
            TagEnd::HtmlBlock => {
                self.range = None;
                self.out.place.lines = Some(self.lines.of(range));
                let tree = html::parse(&std::mem::take(&mut self.text));
                html::write(&tree, Scope::Everything, self.out)?;
                self.out.place.anchor = None;
            }
            _ => {}
        }
        Ok(())
    }
}

/// Writers put `<name>` or `Vec<T>` in prose, and mean no markup by it.
fn is_placeholder(tag: &str) -> bool {
    const MARKUP: &str = "a abbr b big center cite code del details div em font i img input ins kbd li mark \
        ol p picture q s samp small source span strong sub summary sup tt u ul var wbr";
    let name = tag.trim_matches(['<', '>', '/', ' ']);
    !tag.contains(['=', '!', '/']) && !clean::is_one_of(name, MARKUP)
}
