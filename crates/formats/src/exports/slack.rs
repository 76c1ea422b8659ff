//! Slack exports a folder for each channel, with a file of messages for each day. A thread becomes
//! one document, and so do the other messages of a channel's day.

use super::page;
use crate::{Entry, archive::Archive, clean, errors::damaged, xml};
use citelet_document::Result;
use quick_xml::escape::escape;
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};

const TITLE_BYTES: usize = 80;
/// Messages that only say what happened to the channel.
const EVENTS: &str = "channel_join channel_leave group_join group_leave channel_archive channel_unarchive \
    bot_add bot_remove pinned_item tombstone message_changed message_deleted";

struct Message {
    /// In UTC, as `2024-03-01 09:30`.
    time: String,
    author: String,
    text: String,
}

/// The folder of `channels.json`, with its slash, if this is such an export.
pub fn root(files: &[Entry]) -> Option<&str> {
    let root = files.iter().find_map(|file| file.path.strip_suffix("channels.json"))?;
    let has_users = files.iter().any(|file| file.path.strip_prefix(root) == Some("users.json"));
    (has_users && files.iter().any(|file| channel_and_day(root, file).is_some())).then_some(root)
}

fn channel_and_day<'a>(root: &str, file: &'a Entry) -> Option<(&'a str, String)> {
    let (channel, name) = file.path.strip_prefix(root)?.split_once('/')?;
    Some((channel, clean::iso_date(name).filter(|day| name == format!("{day}.json"))?))
}

fn list(archive: &Archive, path: &str) -> Result<Vec<Value>> {
    let text = archive.text(path)?;
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|cause| damaged(format!("its part {path} is no list of records: {cause}")))
}

fn text<'a>(value: &'a Value, paths: &[&str]) -> Option<&'a str> {
    paths.iter().find_map(|path| value.pointer(path)?.as_str().filter(|text| !text.is_empty()))
}

/// With names for the ids in mentions, and links as their labels and addresses.
fn plain(marked: &str, names: &HashMap<&str, &str>) -> String {
    let mut pieces = marked.split('<');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (inside, rest) = piece.split_once('>').unwrap_or(("", piece));
        let (target, label) = inside.split_once('|').unwrap_or((inside, ""));
        plain += &match target.split_at_checked(1) {
            Some((sign @ ("@" | "#"), id)) => format!(
                "{sign}{}",
                names.get(id).unwrap_or(if label.is_empty() { &id } else { &label })
            ),
            Some(("!", name)) if label.is_empty() => format!("@{name}"),
            Some(("!", _)) => label.to_owned(),
            _ if label.is_empty() || target.ends_with(label) => target.to_owned(),
            _ => format!("{label} &lt;{target}&gt;"),
        };
        plain += rest;
    }
    xml::unescaped(&plain)
}

fn message(value: &Value, names: &HashMap<&str, &str>) -> Option<Message> {
    if clean::is_one_of(text(value, &["/subtype"]).unwrap_or("none"), EVENTS) {
        return None;
    }
    let items = |name: &str| value[name].as_array().into_iter().flatten();
    let own = text(value, &["/text"]).map(|text| plain(text, names));
    let cards = items("attachments")
        .filter_map(|card| Some(plain(text(card, &["/text", "/fallback"])?, names)));
    let files = items("files")
        .filter_map(|file| Some(format!("File: {}", text(file, &["/title", "/name"])?)));
    let lines = Vec::from_iter(own.into_iter().chain(cards).chain(files));
    let seconds = text(value, &["/ts"])?.split('.').next()?.parse().ok()?;
    let time = jiff::Timestamp::from_second(seconds).ok()?.to_string().get(..16)?.replace('T', " ");
    let known = text(value, &["/user"]).and_then(|id| names.get(id).copied());
    let author = known
        .or(text(value, &["/user_profile/real_name", "/username", "/bot_profile/name", "/user"]));
    let author = author.unwrap_or("Unknown").to_owned();
    (!lines.is_empty()).then(|| Message { time, author, text: lines.join("\n") })
}

fn document(channel: &str, day: &str, thread: Option<&str>, messages: &[Message]) -> Entry {
    let opening = clean::line(&messages[0].text);
    let (path, title) = match thread {
        Some(id) => {
            let cut = opening.floor_char_boundary(TITLE_BYTES);
            let more = if cut < opening.len() { "…" } else { "" };
            (
                format!("{channel}/{day} thread {}.html", super::file_name(id)),
                format!("#{channel}: {}{more}", &opening[..cut]),
            )
        }
        None => (format!("{channel}/{day}.html"), format!("#{channel} on {day}")),
    };
    let paragraph = |Message { time, author, text }: &Message| {
        format!("<p>{} ({time}): {}</p>\n", escape(author), escape(text).replace('\n', "<br>"))
    };
    page(&path, &title, Some(day), &String::from_iter(messages.iter().map(paragraph)))
}

pub fn threads(archive: &Archive, root: &str, files: &[Entry]) -> Result<Vec<Entry>> {
    let named = [
        list(archive, &format!("{root}users.json"))?,
        list(archive, &format!("{root}channels.json"))?,
    ];
    let name = |one| {
        Some((text(one, &["/id"])?, text(one, &["/profile/real_name", "/real_name", "/name"])?))
    };
    let names: HashMap<_, _> = named.iter().flatten().filter_map(name).collect();
    let days = files.iter().filter_map(|file| Some((channel_and_day(root, file)?, file)));
    let (mut groups, mut first_days, mut unread) =
        (BTreeMap::<_, Vec<Message>>::new(), HashMap::new(), Vec::new());
    for ((channel, day), file) in BTreeMap::from_iter(days) {
        // A damaged day is passed on as a file, and fails alone.
        let Ok(values) = list(archive, &file.path) else {
            unread.push(file.clone());
            continue;
        };
        for value in values {
            let Some(message) = message(&value, &names) else { continue };
            let thread = text(&value, &["/thread_ts"]).map(String::from);
            let first_day = thread
                .clone()
                .map(|id| first_days.entry((channel, id)).or_insert(day.clone()).clone());
            groups
                .entry((channel, first_day.unwrap_or(day.clone()), thread))
                .or_default()
                .push(message);
        }
    }
    let made = groups
        .iter()
        .map(|((channel, day, thread), all)| document(channel, day, thread.as_deref(), all));
    let others = files.iter().filter(|file| !file.path.ends_with(".json")).cloned();
    Ok(made.chain(unread).chain(others).collect())
}
