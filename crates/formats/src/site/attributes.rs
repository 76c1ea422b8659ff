//! Pagefind's attributes, each of which also has a `data-citelet-` form.

use crate::{
    clean,
    tree::{Element, NodeId, Tree},
};
use std::collections::BTreeMap;

pub fn has_any(tree: &Tree) -> bool {
    let mut keys = tree.nodes.iter().flat_map(|node| &node.attributes).map(|(key, _)| key);
    keys.any(|key| own_name(key).is_some())
}

fn own_name(key: &str) -> Option<&str> {
    key.strip_prefix("data-pagefind-").or_else(|| key.strip_prefix("data-citelet-"))
}

fn setting<'a>(element: Element<'a>, name: &str) -> Option<&'a str> {
    element.attributes().find(|(key, _)| own_name(key) == Some(name)).map(|(_, value)| value.trim())
}

fn with_setting<'a>(tree: &'a Tree, name: &str) -> impl Iterator<Item = (Element<'a>, &'a str)> {
    tree.root().descendants().filter_map(move |element| Some((element, setting(element, name)?)))
}

/// Removes the elements whose `ignore` attribute has a value that `applies`.
pub fn remove_ignored(tree: &mut Tree, applies: impl Fn(&str) -> bool) {
    let ignored = with_setting(tree, "ignore").filter(|(_, scope)| applies(scope));
    for id in ignored.map(|(element, _)| element.id).collect::<Vec<NodeId>>() {
        // Emptied and not unlinked, since a block that is gone still parts the text around it.
        tree.nodes[id].children.clear();
        tree.nodes[id].attributes.clear();
    }
}

/// Puts the attributes that `index-attrs` names into the text.
pub fn add_indexed_attributes(tree: &mut Tree) {
    let texts = with_setting(tree, "index-attrs").filter_map(|(element, names)| {
        let values: Vec<_> =
            names.split(',').filter_map(|name| element.attribute(name.trim())).collect();
        Some((element.parent()?.id, format!(" {} ", values.join(" "))))
    });
    for (parent, text) in texts.collect::<Vec<_>>() {
        tree.append_text(parent, &text);
    }
}

/// The outermost elements that are marked as content.
pub fn bodies(tree: &Tree) -> Vec<Element<'_>> {
    let is_body = |element: Element| setting(element, "body").is_some();
    tree.root().walk(|element| !is_body(element)).filter(|&element| is_body(element)).collect()
}

pub fn filters(tree: &Tree) -> Vec<String> {
    let mut filters: Vec<_> =
        pairs(tree, "filter").map(|(key, value)| format!("{key}:{value}")).collect();
    filters.sort_unstable();
    filters.dedup();
    filters
}

pub fn meta(tree: &Tree) -> BTreeMap<String, String> {
    pairs(tree, "default-meta").chain(pairs(tree, "meta")).collect()
}

pub fn sort_keys(tree: &Tree) -> BTreeMap<String, String> {
    pairs(tree, "sort").collect()
}

/// The mean weight of each word that has another than 1, by the word in lower case. Without marked
/// `bodies`, all the page counts.
pub fn word_weights(tree: &Tree, bodies: &[Element]) -> BTreeMap<String, f32> {
    let mut sums = BTreeMap::<String, (f32, f32)>::new();
    let whole = [tree.root()].into_iter().filter(|_| bodies.is_empty());
    let mut pending = Vec::from_iter(whole.chain(bodies.iter().copied()).map(|root| (root, 1.0)));
    if with_setting(tree, "weight").next().is_none() {
        pending.clear();
    }
    while let Some((node, outer)) = pending.pop() {
        let own = setting(node, "weight").and_then(|value| value.parse::<f32>().ok());
        let weight = own.filter(|own| own.is_finite()).map_or(outer, |own| own.clamp(0.0, 10.0));
        for word in
            node.own_text().split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty())
        {
            let (sum, count) = sums.entry(word.to_lowercase()).or_default();
            (*sum, *count) = (*sum + weight, *count + 1.0);
        }
        let is_text =
            |child: &Element| !matches!(child.name(), "head" | "nav" | "script" | "style");
        pending.extend(node.children().filter(is_text).map(|child| (child, weight)));
    }
    let means = sums.into_iter().map(|(word, (sum, count))| (word, sum / count));
    means.filter(|(_, weight)| *weight != 1.0).collect()
}

/// Reads lists of `key` (the element's text), `key[attribute]` and a last `key:any value`.
fn pairs(tree: &Tree, name: &str) -> impl Iterator<Item = (String, String)> {
    let of_element = |(element, mut list): (Element, &str)| {
        let mut pairs = Vec::new();
        while !list.is_empty() {
            let (key, rest) = list.split_at(list.find([',', ':', '[']).unwrap_or(list.len()));
            let value;
            (value, list) = match rest.split_at_checked(1) {
                Some((":", value)) => (value.to_owned(), ""),
                Some(("[", rest)) => {
                    let (attribute, rest) = rest.split_once(']').unwrap_or((rest, ""));
                    (element.attribute(attribute.trim()).unwrap_or_default().to_owned(), rest)
                }
                _ => (element.text(), rest.get(1..).unwrap_or_default()),
            };
            pairs.push((clean::line(key), clean::line(&value)));
        }
        pairs
    };
    with_setting(tree, name)
        .flat_map(of_element)
        .filter(|(key, value)| !key.is_empty() && !value.is_empty())
}
