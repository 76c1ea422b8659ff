//! Captions in WebVTT, SubRip and SubViewer, as a transcript of what was said.

use crate::{
    clean::{self, is_one_of},
    limits,
    runs::{Runs, Script, Style},
    writer::Writer,
    xml,
};

/// Cues are joined up to a sentence's end past this, or up to five times it if unpunctuated.
const PARAGRAPH_BYTES: usize = 300;
/// In seconds. Nothing is said in a shorter cue, which only moves the lines up.
const BRIEFEST: f64 = 0.1;
/// In seconds. After a longer pause, the same words are said again.
const LONGEST_GAP: f64 = 1.0;
/// No screen shows more lines.
const ROLLING_LINES: usize = 6;

#[derive(Default)]
struct Cue<'a> {
    /// Its start as the file spells it, without the fraction.
    label: &'a str,
    times: (f64, f64),
    place: (u32, u32),
    /// Each line's speaker, if it has one, and its text.
    lines: Vec<(&'a str, String)>,
}

fn seconds(time: &str) -> Option<f64> {
    let is_time =
        time.contains(':') && time.bytes().all(|c| c.is_ascii_digit() || b":,.".contains(&c));
    let mut parts = is_time.then(|| time.split(':'))?;
    parts.try_fold(0.0, |sum, part| Some(sum * 60.0 + part.replace(',', ".").parse::<f64>().ok()?))
}

fn timing(line: &str) -> Option<(&str, (f64, f64))> {
    let line = Some(line.trim()).filter(|line| line.starts_with(|c: char| c.is_ascii_digit()))?;
    let (start, end) = match line.split_once("-->") {
        Some((start, rest)) => (start.trim(), rest.split_whitespace().next()?),
        None => line.split_once(',').filter(|(start, _)| start.contains('.'))?,
    };
    Some((start.split([',', '.']).next()?, (seconds(start)?, seconds(end)?)))
}

pub fn is_captions(text: &str) -> bool {
    let has_text = || text.lines().nth(1).is_some_and(|line| timing(line).is_none());
    let is_timing = |(at, line): (usize, &str)| {
        timing(line).is_some() && (line.contains("-->") || (at == 0 && has_text()))
    };
    text.starts_with("WEBVTT") || text.lines().take(5).enumerate().any(is_timing)
}

fn cues<'a>(text: &'a str, out: &mut Writer) -> Vec<Cue<'a>> {
    let is_vtt = text.trim_start().starts_with("WEBVTT");
    let (mut cues, mut speaker) = (vec![Cue::default()], "");
    let (mut is_unshown, mut follows_gap) = (false, true);
    let mut lines = (1u32..).zip(text.split('\n')).peekable();
    while let Some((number, line)) = lines.next() {
        let starts_block = std::mem::replace(&mut follows_gap, line.is_empty());
        let first_word = line.split([' ', '\t']).next().unwrap_or_default();
        if starts_block && !line.is_empty() {
            is_unshown = is_vtt && is_one_of(first_word, "WEBVTT NOTE STYLE REGION");
        }
        let is_identifier = (line.trim().parse::<u32>().is_ok() || (is_vtt && starts_block))
            && lines.peek().is_some_and(|(_, next)| timing(next).is_some());
        if let Some((label, times)) = timing(line) {
            cues.push(Cue { label, times, place: (number, number), lines: Vec::new() });
            (is_unshown, speaker) = (false, "");
        } else if let Some(tag) = line.strip_prefix("Language:").filter(|_| is_unshown) {
            out.set_language(tag);
        } else if !is_unshown
            && !is_identifier
            && let Some(cue) = cues.last_mut()
        {
            let before = cue.lines.len();
            read_line(line, &mut speaker, &mut cue.lines);
            if cue.lines.len() > before {
                cue.place = (if cue.place.0 == 0 { number } else { cue.place.0 }, number);
            }
        }
    }
    cues.retain(|cue| !cue.lines.is_empty());
    cues
}

/// The inside of the tag that starts `text`. SubRip escapes nothing, so a `<` may be only a sign.
fn tag(text: &str) -> Option<&str> {
    let closer = if text.starts_with('<') { '>' } else { '}' };
    let end =
        text[1..].find(['<', '{', closer]).filter(|&end| text[1 + end..].starts_with(closer))?;
    let inner = &text[1..1 + end];
    let name = inner
        .trim_start_matches('/')
        .split([' ', '\t', '\u{a0}', '.', '/'])
        .next()?
        .to_ascii_lowercase();
    let is_known = match closer {
        '>' => {
            is_one_of(&name, "b i u s c v em strong font span lang ruby rt sup sub br")
                || seconds(inner).is_some()
        }
        _ => inner.starts_with('\\') || is_one_of(&name, "b i u"),
    };
    (is_known && inner.len() <= limits::LABEL_BYTES).then_some(inner)
}

fn read_line<'a>(mut rest: &'a str, speaker: &mut &'a str, lines: &mut Vec<(&'a str, String)>) {
    let (mut runs, mut style) = (Runs::default(), Style::default());
    let mut flush = |runs: Runs, speaker| {
        let text = clean::line(&runs.finish().replace("\\N", " ").replace("\\h", " "));
        lines.extend((!text.is_empty()).then_some((speaker, text)));
    };
    while let Some(at) = rest.find(['<', '{']) {
        let tag = tag(&rest[at..]);
        runs.push(&xml::unescaped(&rest[..at + usize::from(tag.is_none())]), style);
        rest = &rest[at + tag.map_or(1, |tag| tag.len() + 2)..];
        let Some(tag) = tag else { continue };
        match tag.split([' ', '\t', '\u{a0}', '.']).next().unwrap_or_default() {
            "v" => {
                flush(std::mem::take(&mut runs), *speaker);
                *speaker = tag.split_once(char::is_whitespace).map_or("", |(_, name)| name.trim());
            }
            name @ ("s" | "/s") => style.is_struck = name == "s",
            "sup" => style.script = Script::Raised,
            "sub" => style.script = Script::Lowered,
            "/sup" | "/sub" => style.script = Script::Normal,
            "rt" => runs.push_plain("("),
            "/rt" => runs.push_plain(")"),
            "br" | "br/" => runs.push_plain(" "),
            _ => {}
        }
    }
    runs.push(&xml::unescaped(rest), style);
    flush(runs, *speaker);
}

impl Cue<'_> {
    /// How many of its lines were on the screen already, and how many bytes of the one after them.
    fn shown_by(&self, earlier: &Self) -> (usize, usize) {
        let most = self.lines.len().min(earlier.lines.len()).min(ROLLING_LINES);
        let shown = (1..=most).rev().find_map(|count| {
            let (old, new) = (&earlier.lines[earlier.lines.len() - count..], &self.lines[..count]);
            let (last_old, last_new) = (&old[count - 1], &new[count - 1]);
            let added = last_new.1.strip_prefix(&last_old.1)?;
            let grows = added.starts_with(|c| c == ' ' || clean::is_unspaced(c));
            let is_same_speaker = last_old.0 == last_new.0 || last_new.0.is_empty();
            let is_same = old.iter().zip(new).take(count - 1).all(|(old, new)| old.1 == new.1);
            (is_same && is_same_speaker && (grows || added.is_empty())).then_some(if grows {
                (count - 1, last_old.1.len())
            } else {
                (count, 0)
            })
        });
        shown.unwrap_or_default()
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.lines == other.lines
    }

    fn rolls_from(&self, earlier: &Self) -> bool {
        self.times.0 - earlier.times.1 <= LONGEST_GAP
            && !self.is_same_as(earlier)
            && self.shown_by(earlier) != (0, 0)
    }
}

/// Live and automatic captions show each line again above the next. That is a habit of the whole
/// file: elsewhere, a line that comes twice was said twice.
fn drop_repeats(cues: &mut [Cue]) {
    let pairs = || cues.windows(2).filter(|pair| !pair[1].is_same_as(&pair[0]));
    let rolls = pairs().filter(|pair| pair[1].rolls_from(&pair[0])).count();
    let is_rolling = (rolls >= 2 && rolls * 3 >= pairs().count()) || (rolls, cues.len()) == (1, 2);
    for index in (1..cues.len()).rev() {
        let (earlier, cue) = (&cues[index - 1], &cues[index]);
        let is_brief =
            |cue: &Cue| cue.times.1 - cue.times.0 < BRIEFEST && cue.times.1 > cue.times.0;
        let is_repeat = match cue.is_same_as(earlier) {
            true => {
                is_brief(cue)
                    || cue.times.0 == earlier.times.0
                    || (is_rolling && cue.lines.len() > 1)
            }
            false if is_rolling => {
                cue.rolls_from(earlier) || cue.shown_by(earlier).0 > 0 && cue.lines.len() > 1
            }
            false => is_brief(earlier) || is_brief(cue),
        };
        let (lines, bytes) = if is_repeat { cue.shown_by(earlier) } else { continue };
        cues[index].lines.drain(..lines);
        if let Some((_, first)) = cues[index].lines.first_mut() {
            *first = first[bytes..].trim_start().into();
        }
    }
}

/// Cues are joined into paragraphs, each led by the time at which it starts and by its speaker.
pub fn write(text: &str, out: &mut Writer) {
    let mut cues = cues(text, out);
    drop_repeats(&mut cues);
    let (mut paragraph, mut start, mut speaking) = (String::new(), 0, "");
    for cue in &cues {
        for (index, (speaker, line)) in cue.lines.iter().enumerate() {
            let ends_sentence = paragraph.ends_with(['.', '?', '!', '。']);
            let is_full = paragraph.len() > PARAGRAPH_BYTES * if ends_sentence { 1 } else { 5 };
            if *speaker != speaking || (is_full && index == 0) {
                out.paragraph(&std::mem::take(&mut paragraph));
            }
            if paragraph.is_empty() {
                (start, speaking) = (cue.place.0, speaker);
                paragraph
                    .extend(["(", cue.label, ") "].into_iter().filter(|_| !cue.label.is_empty()));
                paragraph
                    .extend((!speaker.is_empty()).then(|| format!("{}:", xml::unescaped(speaker))));
            }
            paragraph
                .extend([if clean::wrap_needs_space(&paragraph, line) { " " } else { "" }, line]);
            out.place.lines = Some((start, cue.place.1));
        }
    }
    out.paragraph(&paragraph);
}
