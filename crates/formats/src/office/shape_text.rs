use crate::tree::Element;

/// The text of a shape, cell or label, a paragraph to a line.
pub fn text_of(element: Element) -> String {
    let mut text = String::new();
    for node in element.walk(|node| node.name() != "Fallback") {
        match node.name() {
            "t" => text.push_str(&node.text()),
            "br" | "p" => text.push('\n'),
            _ => {}
        }
    }
    text
}
