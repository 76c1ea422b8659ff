use crate::{clean, writer::Writer};

/// Takes what YAML or TOML front matter says, and returns where the body starts.
pub fn read(source: &str, out: &mut Writer) -> usize {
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
