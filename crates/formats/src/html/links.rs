//! Chooses the links whose addresses are worth their room. A letter's one link is an answer, and an
//! encyclopedia's hundreds are a heap.

use super::{
    looks::Flow,
    markup::{ancestors, attribute, has, names, opening_text},
    view::View,
};
use crate::{
    clean::is_one_of,
    detect::extension,
    tree::{Element, NodeId},
};
use percent_encoding::percent_decode_str;
use std::collections::{HashMap, HashSet};

/// With more links to other sites, a page keeps only those whose point is the address.
const FEW_LINKS: usize = 30;
/// With more, a paragraph's links are references.
const FEW_IN_PARAGRAPH: usize = 4;
const LONGEST_BYTES: usize = 2048;
/// A longer run of letters and digits identifies the reader. The ids of shared files are shorter.
const TOKEN_BYTES: usize = 64;
const DOCUMENTS: &str = "pdf doc docx xls xlsx ppt pptx odt ods odp rtf csv zip epub ics";
/// A short label with one of these words says that there is an address, and not what is there.
const POINTING: &str = "here link open download form apply register join click website url \
    hier herunterladen formular ici lien télécharger formulaire aquí enlace descargar formulario qui \
    aqui こちら 点击这里 这里 下载 여기 здесь ссылка";

/// The address to write after each link that gets one.
pub fn chosen(view: &View, links: &[Element]) -> HashMap<NodeId, String> {
    let base = own_address(view.root);
    let own_host = base.as_deref().map(host).or_else(|| host_of_menus(view, links));
    let (mut chosen, mut optional) = (HashMap::new(), Vec::new());
    for &link in links {
        let Some(address) = address(link, base.as_deref()) else { continue };
        let is_whole_cell = || {
            let mut holders = ancestors(link).take(3).map(|above| view.look(above));
            holders.any(|own| own.flow == Flow::Cell && own.size == view.look(link).size)
        };
        let is_elsewhere = Some(host(&address)) != own_host;
        if view.look(link).size == 0 && !is_whole_cell() {
            continue;
        }
        if is_the_point(link, &address) {
            chosen.insert(link.id, address);
        } else if is_elsewhere && !address.starts_with("file:") {
            optional.push((link, address));
        }
    }
    if optional.len() <= FEW_LINKS {
        let holder = |link: Element| link.parent().map(|parent| parent.id);
        let mut seen = HashSet::new();
        for (link, address) in &optional {
            let neighbours = optional.iter().filter(|(other, _)| holder(*other) == holder(*link));
            let is_in_table = ancestors(*link).take(3).any(|own| view.look(own).flow == Flow::Cell);
            if neighbours.count() <= FEW_IN_PARAGRAPH && (seen.insert(address) || is_in_table) {
                chosen.insert(link.id, address.clone());
            }
        }
    }
    chosen
}

fn is_the_point(link: Element, address: &str) -> bool {
    if address.starts_with("mailto:") || address.starts_with("tel:") || has(link, "download") {
        return true;
    }
    if ancestors(link).take(3).any(|above| above.name() == "cite") {
        return false;
    }
    if is_document(address) {
        return true;
    }
    let label = opening_text(link).to_lowercase();
    let words = || label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    // "Open source" and "Normal form" are topics.
    let is_name =
        |word: &str| is_one_of(word, "open form link join register") && words().count() > 1;
    let is_pointed_at = words().any(|word| is_one_of(word, "this the our"));
    words().count() <= 4
        && words().any(|word| is_one_of(word, POINTING) && (!is_name(word) || is_pointed_at))
        && !address.starts_with("file:")
}

fn is_document(address: &str) -> bool {
    is_one_of(&extension(address.split(['?', '#']).next().unwrap_or(address)), DOCUMENTS)
}

fn host(address: &str) -> &str {
    let rest = address.split_once("//").map_or("", |(_, rest)| rest);
    rest.split(['/', '?', '#']).next().unwrap_or(rest).trim_start_matches("www.")
}

/// The site that most links around the content lead to.
fn host_of_menus<'a>(view: &View<'a>, in_content: &[Element]) -> Option<&'a str> {
    const LEAST_LINKS: usize = 3;
    let in_content: HashSet<_> = in_content.iter().map(|link| link.id).collect();
    let around = view.links.iter().filter(|link| !in_content.contains(&link.id));
    let mut hosts: Vec<_> = around.map(|&link| host(names(link, "href"))).collect();
    hosts.sort_unstable();
    let most = hosts.chunk_by(PartialEq::eq).max_by_key(|same| same.len())?;
    (most.len() >= LEAST_LINKS).then_some(most[0]).filter(|host| !host.is_empty())
}

/// Where the page says that it is.
fn own_address(root: Element) -> Option<String> {
    let head = root.child("html")?.child("head")?;
    let stated = |name, key, kind, holder| {
        let mut all = head.children_named(name).filter(|own| names(*own, key) == kind);
        all.find_map(|own| Some(names(own, holder)).filter(|address| address.starts_with("http")))
    };
    let found = stated("base", "", "", "href")
        .or_else(|| stated("link", "rel", "canonical", "href"))
        .or_else(|| stated("meta", "property", "og:url", "content"));
    found.map(String::from)
}

fn address(link: Element, base: Option<&str>) -> Option<String> {
    let target = attribute(link, "href")?.trim();
    if target.is_empty() || target.starts_with('#') || target.len() > LONGEST_BYTES {
        return None;
    }
    let has_scheme = target.split(['/', '?', '#']).next().is_some_and(|first| first.contains(':'));
    let whole = match base {
        _ if has_scheme => unwrapped(target),
        _ if target.starts_with("//") => format!("https:{target}"),
        Some(base) => resolved(base, target),
        None if is_document(target) => format!("file:{target}"),
        None => return None,
    };
    let address = without_trackers(&whole);
    let mut tokens = address.split(|c: char| !c.is_ascii_alphanumeric() && !"_=%".contains(c));
    let is_opaque = |token: &str| {
        token.len() > TOKEN_BYTES && token.contains(char::is_numeric) && !token.contains('%')
    };
    let is_followed = is_one_of(address.split(':').next()?, "http https ftp mailto tel file");
    (is_followed && !tokens.any(is_opaque)).then_some(address)
}

fn resolved(base: &str, target: &str) -> String {
    let base = base.split(['?', '#']).next().unwrap_or(base);
    let start = base.match_indices('/').nth(2).map_or(base.len(), |(at, _)| at);
    let mut path: Vec<_> = base[start..].split('/').skip(1).collect();
    path.pop();
    if target.starts_with('/') {
        path.clear();
    }
    for part in target.trim_start_matches('/').split('/') {
        match part {
            ".." => drop(path.pop()),
            "." => {}
            _ => path.push(part),
        }
    }
    format!("{}/{}", &base[..start], path.join("/"))
}

/// Google Docs and Outlook send each link through a page of their own.
fn unwrapped(address: &str) -> String {
    let is_wrapped = host(address).ends_with(".safelinks.protection.outlook.com")
        || (host(address) == "google.com" && address.contains("/url?"));
    let mut fields =
        address.split_once('?').unwrap_or_default().1.split('&').filter(|_| is_wrapped);
    match fields.find_map(|field| field.strip_prefix("q=").or_else(|| field.strip_prefix("url="))) {
        Some(inner) => percent_decode_str(inner).decode_utf8_lossy().into(),
        None => address.into(),
    }
}

fn without_trackers(address: &str) -> String {
    let Some((page, rest)) = address.split_once('?') else { return address.into() };
    let (query, part) = rest.split_at(rest.find('#').unwrap_or(rest.len()));
    let is_tracker = |field: &&str| {
        let name = field.split('=').next().unwrap_or(field);
        name.starts_with("utm_") || is_one_of(name, "fbclid gclid mc_cid mc_eid")
    };
    let kept: Vec<_> = query.split('&').filter(|field| !is_tracker(field)).collect();
    format!("{page}{}{}{part}", if kept.is_empty() { "" } else { "?" }, kept.join("&"))
}
