//! The addresses that readers write after a link's label: `the form <https://example.org/ec-41>`.

use std::ops::Range;

/// The bytes of each address, with its brackets and the space before them.
pub fn addresses(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    (0..bytes.len()).filter(|&open| bytes[open] == b'<').filter_map(|open| {
        let rest = &bytes[open + 1..];
        let length = rest.iter().position(|&byte| matches!(byte, 0..=b' ' | b'<' | b'>'))?;
        let start = open - usize::from(bytes[..open].ends_with(b" "));
        (rest[length] == b'>' && is_address(&rest[..length])).then_some(start..open + length + 2)
    })
}

/// Not `<xsl:template>` or `<std::string>`.
fn is_address(text: &[u8]) -> bool {
    let letters = text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    match text.split_at(letters) {
        ([_, ..], [b':', b'/', b'/', _, ..]) => true,
        (scheme, [b':', _, ..]) => matches!(scheme, b"mailto" | b"tel"),
        _ => false,
    }
}

#[test]
fn finds_addresses_and_nothing_else_in_brackets() {
    let text = "<tel:+4412> Use the förm <https://example.org/ec-41?a=1>, or write <mailto:a@b.org>. \
        Vec<std::string> <xsl:if> a < b <https://cut off> <http://> <https://open";
    assert_eq!(
        Vec::from_iter(addresses(text).map(|range| &text[range])),
        ["<tel:+4412>", " <https://example.org/ec-41?a=1>", " <mailto:a@b.org>"]
    );
}
