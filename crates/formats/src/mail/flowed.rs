//! `format=flowed`, in which a space at a line's end marks a wrap (RFC 3676).

/// With `delsp=yes`, that space was added for the purpose, perhaps in the middle of a word.
pub fn unflowed(body: &str, is_space_added: bool) -> String {
    const SIGNATURE: &str = "-- ";
    // How deep the line before is quoted, if it goes on in this one.
    let (mut text, mut open) = (String::new(), None);
    for line in body.lines() {
        let own = line.trim_start_matches('>');
        let quotes = &line[..line.len() - own.len()];
        let own = own.strip_prefix(' ').unwrap_or(own);
        if open != Some(quotes.len()) || own == SIGNATURE {
            let after_quotes = if quotes.is_empty() { "" } else { " " };
            text.extend([if open.is_some() { "\n" } else { "" }, quotes, after_quotes]);
        }
        match own.strip_suffix(' ').filter(|_| own != SIGNATURE) {
            Some(bare) => text.push_str(if is_space_added { bare } else { own }),
            None => text.extend([own, "\n"]),
        }
        open = (own.ends_with(' ') && own != SIGNATURE).then_some(quotes.len());
    }
    text
}
