//! The text of one paragraph, heading or cell.

use crate::{
    clean::{self, is_one_of},
    html::{self, Scope},
    latex, pictures,
    runs::{Runs, Style, tick_box},
    writer::{Source, Writer},
};
use citelet_document::Result;
use mail_parser::decoders::base64::base64_decode;
use pulldown_cmark::{Event, Tag, TagEnd};
use std::collections::HashSet;

/// Stands for a `$` that starts no formula. It has the same length, so offsets hold.
pub const DOLLAR: &str = "\x1a";
const MARKUP: &str = "a abbr b big br center cite code del details div em font i img input ins kbd li mark \
    ol p picture q s samp small source span strike strong sub summary sup time tt u ul var wbr";

/// Whether what stands between two `$`, with `after` behind them, is meant as a formula.
pub fn is_formula(text: &str, after: &str) -> bool {
    let is_marked = text.contains(['\\', '^']);
    let runs_on = after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '{' || c == '(');
    // As in `5$/10$` or `US$,CA$`.
    let is_between_prices = text.starts_with(['/', ',', ')', '*', '~'])
        || text.ends_with(['/', '-', '–', '(', '[', '~']);
    let has_markup = ["](", "**", "~~", "`"].iter().any(|mark| text.contains(mark));
    let is_prose = text.contains(clean::is_unspaced);
    is_marked || !(runs_on || is_between_prices || has_markup || is_prose)
}

/// Hands a picture in base64 to OCR.
pub fn add_picture(encoded: &str, out: &mut Writer) {
    let Some(bytes) = base64_decode(encoded.as_bytes()) else { return };
    // A chart is large on the page and small as a file.
    let points =
        |at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as f32 * 0.75);
    let size = points(16).zip(points(20)).filter(|_| bytes.starts_with(b"\x89PNG"));
    out.picture(Source::Bytes(bytes), size);
}

fn tag_name(tag: &str) -> String {
    tag.trim_start_matches(['<', '/'])
        .split([' ', '\n', '/', '>'])
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase()
}

/// Turns into text all that is not a style, a link or HTML.
pub fn simplified<'a>(events: impl Iterator<Item = Event<'a>>, out: &mut Writer) -> Vec<Event<'a>> {
    let events: Vec<_> = events.collect();
    let closing = events.iter().filter_map(|event| match event {
        Event::InlineHtml(tag) if tag.starts_with("</") => Some(tag_name(tag)),
        _ => None,
    });
    let closed: HashSet<_> = closing.collect();
    // Writers put `<name>` or `Vec<T>` in prose, and mean no markup by it.
    let is_placeholder = |tag: &str| {
        !tag.contains(['=', '!', '/'])
            && !is_markup(&tag_name(tag))
            && !closed.contains(&tag_name(tag))
    };
    let (mut simple, mut images) = (Vec::<Event>::new(), Vec::new());
    for event in events {
        let text = match event {
            Event::Text(text) if text.contains(DOLLAR) => text.replace(DOLLAR, "$"),
            Event::Code(text) => text.replace(DOLLAR, "$"),
            Event::InlineMath(source) | Event::DisplayMath(source) => {
                let follows_digit = matches!(simple.last(), Some(Event::Text(text)) if text.ends_with(|c: char| c.is_ascii_digit()));
                let formula = latex::formula(&source);
                let is_apart = follows_digit && formula.starts_with(|c: char| c.is_ascii_digit());
                format!("{}{formula}", if is_apart { " " } else { "" })
            }
            Event::FootnoteReference(label) => format!(" [^{label}]"),
            Event::TaskListMarker(is_done) => format!("{} ", tick_box(is_done)),
            Event::InlineHtml(tag) if is_placeholder(&tag) => tag.into_string(),
            Event::Start(Tag::Image { dest_url, .. }) => {
                if let Some((_, data)) = dest_url
                    .strip_prefix("data:image/")
                    .and_then(|rest| rest.split_once(";base64,"))
                {
                    add_picture(data, out);
                }
                images.push(simple.len());
                continue;
            }
            Event::End(TagEnd::Image) => {
                let stated: String = simple
                    .drain(images.pop().unwrap_or_default()..)
                    .map(|event| match event {
                        Event::Text(text) => text.into_string(),
                        Event::SoftBreak => " ".into(),
                        _ => String::new(),
                    })
                    .collect();
                // A tick or a flag is often a picture, with the sign as its description.
                let sign = || {
                    Some(stated.clone())
                        .filter(|sign| !sign.is_ascii() && sign.chars().count() <= 2)
                };
                pictures::description(&stated)
                    .or_else(sign)
                    .map(|text| format!(" {text} "))
                    .unwrap_or_default()
            }
            _ => {
                simple.push(event);
                continue;
            }
        };
        simple.push(Event::Text(text.into()));
    }
    simple
}

fn is_markup(name: &str) -> bool {
    is_one_of(name, MARKUP)
        || is_one_of(name, "math mi mn mo mrow msup msub msubsup mfrac msqrt mroot mtext")
}

/// Writes the events as the web page that they make.
pub fn write_as_html<'a>(events: impl Iterator<Item = Event<'a>>, out: &mut Writer) -> Result<()> {
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, events);
    html::write(&html::parse(&page), Scope::Everything, out)
}

pub fn text<'a>(events: impl Iterator<Item = Event<'a>>, out: &mut Writer) -> Result<String> {
    let mut events = simplified(events, out);
    // An unclosed tag of another kind, such as `<iframe>`, would swallow the text after it.
    events.retain(|event| !matches!(event, Event::InlineHtml(tag) if !is_markup(&tag_name(tag))));
    if events.iter().any(|event| matches!(event, Event::InlineHtml(tag) if tag_name(tag) != "br")) {
        return out.line_of(|out| write_as_html(events.into_iter(), out));
    }
    let (mut runs, mut links, mut struck, mut is_wrapped) = (Runs::default(), Vec::new(), 0, false);
    for event in events {
        let style = Style { is_struck: struck > 0, ..Style::default() };
        match event {
            Event::Text(text) => {
                let is_unspaced = runs.last().is_some_and(clean::is_unspaced)
                    && text.starts_with(clean::is_unspaced);
                if std::mem::take(&mut is_wrapped) && !is_unspaced {
                    runs.push(" ", style);
                }
                runs.push(&text, style);
            }
            Event::SoftBreak => is_wrapped = true,
            Event::HardBreak | Event::InlineHtml(_) => runs.push("\n", style),
            Event::Start(Tag::Strikethrough) => struck += 1,
            Event::End(TagEnd::Strikethrough) => struck -= 1,
            Event::Start(Tag::Link { dest_url, .. }) => links.push((runs.start_link(), dest_url)),
            Event::End(TagEnd::Link) => {
                if let Some((start, address)) = links.pop() {
                    runs.end_link(start, &address.replace(DOLLAR, "$"));
                }
            }
            _ => {}
        }
    }
    Ok(runs.finish())
}
