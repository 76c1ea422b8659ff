//! Finds `[1]`, `[1, 3]` and their like in Markdown, outside code.

use crate::context::Source;
use std::ops::Range;

const MAX_MARKER_BYTES: usize = 120;
const MAX_RANGE: u32 = 20;
/// A number this large that names no source is a year or a quantity.
const UNLIKELY_ID: u32 = 1000;

/// One pair of brackets.
#[derive(Clone, Debug)]
pub struct Group {
    pub range: Range<usize>,
    pub ids: Vec<u32>,
}

pub struct Scan {
    pub groups: Vec<Group>,
    /// Code that stands on lines of its own.
    pub code_blocks: Vec<Range<usize>>,
}

pub fn scan(text: &str, sources: &[Source]) -> Scan {
    let mut scan = Scan { groups: Vec::new(), code_blocks: Vec::new() };
    let mut code = CodeBlocks { may_indent: true, ..CodeBlocks::default() };
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if code.holds(line) {
            scan.code_blocks.push(start..start + line.len());
        } else {
            scan_line(line, start, sources, &mut scan.groups);
        }
        start += line.len();
    }
    scan
}

/// The text with only those markers whose id passes.
pub fn retain_markers(text: &str, sources: &[Source], keep: impl Fn(u32) -> bool) -> String {
    let mut kept = String::new();
    let mut copied = 0;
    for Group { range, mut ids } in scan(text, sources).groups {
        kept.push_str(&text[copied..range.start]);
        ids.retain(|&id| keep(id));
        if ids.is_empty() {
            kept.truncate(kept.trim_end_matches(' ').len());
        }
        kept.extend(ids.iter().map(|id| format!("[{id}]")));
        copied = range.end;
    }
    kept + &text[copied..]
}

#[derive(Default)]
struct CodeBlocks {
    fence: Option<(char, usize)>,
    /// Indented code needs a blank line before it, and no list that the indent could belong to.
    may_indent: bool,
    in_list: bool,
}

impl CodeBlocks {
    fn holds(&mut self, line: &str) -> bool {
        let content = line.trim_start_matches([' ', '\t', '>']).trim_end();
        let run = |mark: char| content.chars().take_while(|&c| c == mark).count();
        if let Some((mark, length)) = self.fence {
            if run(mark) >= length && run(mark) == content.len() {
                self.fence = None;
            }
            return true;
        }
        let opens = |&mark: &char| run(mark) >= 3 && !content[run(mark)..].contains('`');
        if let Some(mark) = ['`', '~'].into_iter().find(opens) {
            self.fence = Some((mark, run(mark)));
            return true;
        }
        let is_indented = line.starts_with("    ") || line.starts_with('\t');
        if is_indented && self.may_indent && !self.in_list {
            return true;
        }
        self.may_indent = content.is_empty();
        if !content.is_empty() && !line.starts_with([' ', '\t']) {
            self.in_list = bullet_length(line) > 0;
        }
        false
    }
}

/// The length of a list item's indent and bullet or number; 0 for any other line.
pub fn bullet_length(line: &str) -> usize {
    let content = line.trim_start();
    let unnumbered = content.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match content.len() - unnumbered.len() {
        0 => content.strip_prefix(['-', '*', '+', '•']),
        1..=3 => unnumbered.strip_prefix(['.', ')']),
        _ => None,
    };
    rest.filter(|rest| rest.starts_with(' ')).map_or(0, |rest| line.len() - rest.len())
}

fn scan_line(line: &str, offset: usize, sources: &[Source], groups: &mut Vec<Group>) {
    let mut at = 0;
    while let Some(found) = line[at..].find(['`', '[', '【', '［']) {
        at += found;
        let rest = &line[at..];
        if rest.starts_with('`') {
            let ticks = &rest[..rest.len() - rest.trim_start_matches('`').len()];
            let code = rest[ticks.len()..].find(ticks).map_or(0, |length| length + ticks.len());
            at += ticks.len() + code;
            continue;
        }
        let opener = rest.chars().next().map_or(1, char::len_utf8);
        let Some((length, ids)) = parse(rest, opener) else {
            at += opener;
            continue;
        };
        let range = at..at + length;
        let is_possible =
            |&id: &u32| id < UNLIKELY_ID || sources.iter().any(|source| source.id == id);
        // A footnote's mark that was copied from a passage.
        let mark = &line[range.clone()];
        let is_footnote =
            mark.starts_with("[^") && sources.iter().any(|one| one.text.contains(mark));
        if ids.iter().all(is_possible) && !is_footnote && !is_index_or_link(line, &range, sources) {
            groups.push(Group { range: offset + range.start..offset + range.end, ids });
        }
        at = range.end;
    }
}

/// The length and ids of the marker that `text` starts with.
fn parse(text: &str, opener: usize) -> Option<(usize, Vec<u32>)> {
    let near = &text[..text.floor_char_boundary(MAX_MARKER_BYTES)];
    let (close, closer) = near.match_indices([']', '】', '］']).next()?;
    let inside = text[opener..close].split('†').next()?.to_lowercase();
    let mut ids = Vec::new();
    for part in inside.split([',', ';', '，', '、']) {
        let labels = ["^", "sources", "source", "id", ":", "="];
        let part = labels.iter().fold(part, |part, label| part.trim().trim_start_matches(label));
        let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
        let (first, last): (u32, u32) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
        if last < first || last - first > MAX_RANGE {
            return None;
        }
        for id in first..=last {
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
    }
    let is_interval = ids.len() > 1 && ids.contains(&0);
    (!is_interval).then_some((close + closer.len(), ids))
}

/// Models write "Paris[1]" too, so a bracket on a word is an index only with some other sign.
fn is_index_or_link(line: &str, range: &Range<usize>, sources: &[Source]) -> bool {
    let (before, after) = (&line[..range.start], &line[range.end..]);
    let is_part_of_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let name = &before[before.trim_end_matches(is_part_of_name).len()..];
    let indexed = &line[range.start - name.len()..range.end];
    let goes_on = after.starts_with(" = ")
        || after.strip_prefix('.').is_some_and(|member| member.starts_with(char::is_lowercase));
    after.starts_with("(http")
        || (!name.is_empty()
            && (goes_on
                || name.trim_matches('_').contains('_')
                || indexed.ends_with("[0]")
                || sources.iter().any(|source| source.text.contains(indexed))))
}
