//! Ticks and crosses, which in a table of plans or a list of features are the answers.

use super::markup::{attribute, classes, names, opening_text, words_of};
use crate::{clean::is_one_of, tree::Element};

/// The words of an icon's name that give its set, shape, size or colour.
const FILLERS: &str = "fa fas far bi bx bxs glyphicon glyphicons icon icons ico ic lucide feather mdi \
    octicon ti tabler ion ios md dashicons ri ph pi la uk el heroicon heroicons hero material symbols \
    svg png gif webp jpg img image i o alt circle circled round rounded fill filled solid outline \
    outlined line bold thick sharp mark sign small sm large lg big mini px green red blue grey gray \
    black white dark light is feature status plan";
const SIGNS: [(&str, &str); 4] = [
    ("✓", "check checkmark checked tick ticked done ok yes true included available supported"),
    ("✗", "x xmark times cross close cancel remove ban no false excluded unavailable unsupported"),
    ("–", "minus dash"),
    ("☐", "unchecked"),
];

/// The sign that a name such as `fa-check-circle` or `red_cross.png` stands for.
fn sign_named(name: &str) -> Option<&'static str> {
    let is_filler = |word: &str| FILLERS.split(' ').any(|filler| filler.eq_ignore_ascii_case(word));
    let words: Vec<_> = words_of(name).filter(|word| !is_filler(word)).take(5).collect();
    match &*words.join(" ").to_ascii_lowercase() {
        // A size, as in `fa-2x`, a class that a program made up, or a spacer.
        "x" if name.contains(|c: char| c.is_ascii_digit())
            || name.len() == 1
            || name == "x.gif" =>
        {
            None
        }
        "check square" | "square check" | "check box" | "checkbox checked" => Some("☑"),
        "check box blank" | "checkbox blank" | "checkbox unchecked" => Some("☐"),
        "clear" if !name.contains('.') && name.contains("icon") => Some("✗"),
        "not included" | "not available" | "x square" | "square x" => Some("✗"),
        "" => None,
        word => SIGNS.iter().find(|(_, words)| is_one_of(word, words)).map(|&(sign, _)| sign),
    }
}

/// Whether its text is the name of a picture, which the font draws instead.
pub fn is_ligature(element: Element) -> bool {
    let is_font =
        |class: &str| class.starts_with("material-icons") || class.starts_with("material-symbols");
    matches!(element.name(), "mat-icon" | "md-icon") || classes(element).any(is_font)
}

/// The tick, cross or dash that an icon shows, going by its names and its drawing.
pub fn sign(icon: Element) -> Option<&'static str> {
    let file = |address: &'_ str| {
        let path = address.split('?').next().filter(|path| !path.starts_with("data:"))?;
        sign_named(path.rsplit(['/', '#']).next()?)
    };
    let parts = || icon.children().take(8);
    let named = ["data-icon", "data-lucide", "data-feather", "data-testid", "icon", "name"];
    let stated = named.into_iter().filter_map(|key| attribute(icon, key));
    classes(icon).chain(stated).find_map(sign_named).or_else(|| match icon.name() {
        "img" => file(names(icon, "src")),
        "svg" => parts().find_map(|part| match part.name() {
            "use" => file(part.attribute("href")?),
            "path" => drawn(names(part, "d")),
            _ => None,
        }),
        _ if is_ligature(icon) => sign_named(&format!("icon {}", opening_text(icon))),
        _ => None,
    })
}

/// What an icon is called for those who cannot see it.
pub fn label(icon: Element) -> Option<String> {
    let stated =
        ["alt", "aria-label", "title"].map(|key| attribute(icon, key).map(crate::clean::line));
    let title = icon.child("title").map(|title| crate::clean::line(&title.text()));
    stated.into_iter().chain([title]).flatten().find(|label| !label.is_empty())
}

/// Recognises a path of straight strokes: one that goes down and then further up, or two that cross.
fn drawn(path: &str) -> Option<&'static str> {
    match Vec::from_iter(strokes(path)?.iter().map(Vec::as_slice))[..] {
        [&[first, (x, y), last]] => {
            let (left, right) = if first.0 < last.0 { (first, last) } else { (last, first) };
            let is_tick =
                left.0 < x && x < right.0 && left.1 < y && y - right.1 > (y - left.1) * 1.3;
            is_tick.then_some("✓")
        }
        [&[a, b], &[c, d]] => {
            let slope = |from: Point, to: Point| (to.0 - from.0) * (to.1 - from.1);
            let offset = (a.0 + b.0 - c.0 - d.0).abs() + (a.1 + b.1 - c.1 - d.1).abs();
            (slope(a, b) * slope(c, d) < 0.0 && offset < 1.0).then_some("✗")
        }
        _ => None,
    }
}

type Point = (f32, f32);

/// The corners of each stroke of a short SVG path that only moves and draws lines.
fn strokes(path: &str) -> Option<Vec<Vec<Point>>> {
    let is_straight = |c: char| !c.is_alphabetic() || "MmLl".contains(c);
    if path.len() > 100 || !path.chars().all(is_straight) {
        return None;
    }
    let (mut strokes, mut pen) = (Vec::<Vec<Point>>::new(), (0.0, 0.0));
    let lists = path.split(char::is_alphabetic).skip(1);
    for (command, list) in path.matches(char::is_alphabetic).zip(lists) {
        let list = list.replace('-', " -").replace(',', " ");
        let numbers: Vec<f32> =
            list.split_whitespace().map(str::parse).collect::<Result<_, _>>().ok()?;
        if command.eq_ignore_ascii_case("m") {
            strokes.push(Vec::new());
        }
        for pair in numbers.chunks_exact(2) {
            let origin = if matches!(command, "m" | "l") { pen } else { (0.0, 0.0) };
            pen = (origin.0 + pair[0], origin.1 + pair[1]);
            strokes.last_mut()?.push(pen);
        }
    }
    Some(strokes)
}
