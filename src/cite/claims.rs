//! Cuts an answer into sentences, each with the markers that belong to it.

use super::markers::{Group, Scan, bullet_length};
use crate::text::sentences;
use std::ops::Range;

const MAX_CLAIM_BYTES: usize = 2000;

/// How a model says that the sources lack the answer, or speaks of itself.
const DISCLAIMERS: &[&str] = &[
    "i do not",
    "i don't",
    "i cannot",
    "i can't",
    "i could not",
    "i couldn't",
    "i am not",
    "i'm not",
    "i am unable",
    "i'm unable",
    "i'm sorry",
    "i am sorry",
    "i apologi",
    "no information",
    "not mention",
    "no mention",
    "not specified",
    "not specify",
    "not stated",
    "sources do not",
    "sources don't",
    "source does not",
    "documents do not",
    "document does not",
    "in the sources",
    "sources disagree",
    "sources differ",
    "let me know",
];

pub struct Claim {
    pub range: Range<usize>,
    pub line: Range<usize>,
    pub groups: Vec<Group>,
    /// A heading, a question, a lead-in or a disclaimer, which needs no source.
    pub is_aside: bool,
    /// Those that end in it, without their marks.
    pub quotations: Vec<Range<usize>>,
}

pub struct Prose {
    /// The answer with spaces in place of markers, bullets and code blocks, so offsets hold.
    pub text: String,
    pub claims: Vec<Claim>,
}

impl Prose {
    pub fn new(answer: &str, scan: &Scan) -> Self {
        let mut text = answer.to_owned();
        for range in scan.code_blocks.iter().chain(scan.groups.iter().map(|group| &group.range)) {
            let end = range.start + answer[range.clone()].trim_end().len();
            text.replace_range(range.start..end, &" ".repeat(end - range.start));
        }
        let mut claims = Vec::new();
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            let (from, end) = (start + bullet_length(line), start + line.len());
            let is_title = is_title(line, &text[end..]);
            let mut quoted = quotations(&text, start..end).into_iter().peekable();
            for sentence in sentences(&text[from..end])
                .into_iter()
                .flat_map(|it| in_pieces(&text[from..end], it))
            {
                let range = from + sentence.start..from + sentence.end;
                let ended = std::iter::from_fn(|| quoted.next_if(|one| one.end < range.end));
                let quotations = ended.filter(|one| one.end >= range.start).collect();
                if text[range.clone()].contains(char::is_alphanumeric) {
                    let is_aside = is_title || is_aside(&text[range.clone()]);
                    claims.push(Claim {
                        range,
                        line: start..end,
                        groups: Vec::new(),
                        is_aside,
                        quotations,
                    });
                }
            }
            start = end;
        }
        for group in &scan.groups {
            let at = group.range.start;
            let next = claims.partition_point(|claim| claim.range.start < at);
            let is_on_line =
                |index: usize| claims.get(index).is_some_and(|claim| claim.line.contains(&at));
            // A marker follows its claim, unless it opens a line.
            let opens_line = is_on_line(next) && (next == 0 || !is_on_line(next - 1));
            if let Some(claim) =
                claims.get_mut(if opens_line { next } else { next.saturating_sub(1) })
            {
                claim.groups.push(group.clone());
            }
        }
        Self { text, claims }
    }
}

/// A text without stops would be one claim, whose every number is compared with every other.
fn in_pieces(text: &str, sentence: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = sentence.start;
    std::iter::from_fn(move || {
        let rest = &text[start..sentence.end];
        let most = rest.floor_char_boundary(MAX_CLAIM_BYTES);
        let space = rest[..most].rfind(' ').filter(|_| most < rest.len());
        let piece = start..start + space.map_or(most, |at| at + 1);
        start = piece.end;
        (!piece.is_empty()).then_some(piece)
    })
}

/// Those of one line, without their marks.
fn quotations(text: &str, line: Range<usize>) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut open: Option<(usize, char)> = None;
    for (at, c) in text[line.clone()].char_indices() {
        let at = line.start + at;
        let is_inches = text[..at].ends_with(|c: char| c.is_ascii_digit());
        let closer = match (open, c) {
            (Some((start, closer)), _) => {
                if c == closer {
                    found.push(start..at);
                    open = None;
                }
                continue;
            }
            (None, '"') if !is_inches => '"',
            (None, '“') => '”',
            (None, '„') => '“',
            (None, '«') => '»',
            (None, '「') => '」',
            _ => continue,
        };
        open = Some((at + c.len_utf8(), closer));
    }
    found
}

fn is_title(line: &str, following: &str) -> bool {
    let next = following.lines().next().unwrap_or_default();
    let heads_table =
        next.contains('|') && next.contains('-') && !next.contains(char::is_alphanumeric);
    let line = line.trim();
    let is_bold = line.strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    line.starts_with('#') || heads_table || is_bold.is_some_and(|bold| !bold.contains(['*', '.']))
}

fn is_aside(sentence: &str) -> bool {
    let plain = format!(" {}", sentence.to_lowercase().replace('’', "'"));
    sentence.trim_end_matches('*').ends_with([':', '?', '：', '？'])
        || DISCLAIMERS.iter().any(|phrase| plain.contains(&format!(" {phrase}")))
}
