//! A link's address, written after its label as `Open <https://example.org/form>`.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

const SCHEMES: [&str; 6] = ["https://", "http://", "ftp://", "mailto:", "tel:", "file:"];
/// What is longer is a tracker's or a signature's, and nobody would ask for it.
const LONGEST_BYTES: usize = 300;
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'<').add(b'>').add(b'|');

fn without_scheme(address: &str) -> Option<&str> {
    SCHEMES.iter().find_map(|scheme| {
        let (start, rest) = address.split_at_checked(scheme.len())?;
        start.eq_ignore_ascii_case(scheme).then_some(rest)
    })
}

/// What to add to `label`. Nothing if the label gives the address, or if that leads nowhere by itself.
pub fn address_after(label: &str, address: &str) -> Option<String> {
    let mut address = address.trim();
    if address.len() > LONGEST_BYTES || address.starts_with("mailto:") {
        address = address.split(['?', '#']).next()?;
    }
    let rest = without_scheme(address).filter(|_| address.len() <= LONGEST_BYTES)?;
    let essence = rest.trim_matches('/').trim_start_matches("www.").to_lowercase();
    let label = label.to_lowercase();
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    let is_given = label.contains(&essence)
        || label.contains(&*percent_decode_str(&essence).decode_utf8_lossy())
        || (address.starts_with("tel:") && digits(&label).ends_with(&digits(rest)));
    let is_wanted = !is_given && !label.trim().is_empty();
    let scheme = address[..address.len() - rest.len()].to_ascii_lowercase();
    // Only ASCII is escaped, so that an address in another script stays legible.
    let escape = |c: char| match c.is_ascii() || c.is_whitespace() {
        true => utf8_percent_encode(c.encode_utf8(&mut [0; 4]), ESCAPED).to_string(),
        false => c.to_string(),
    };
    is_wanted.then(|| format!(" <{scheme}{}>", rest.chars().map(escape).collect::<String>()))
}

/// The address of a link in an Office file, where one with no scheme leads to another file.
pub fn office_address(target: &str) -> String {
    let has_scheme = target.split_once(':').is_some_and(|(scheme, _)| scheme.len() > 1);
    match target {
        _ if has_scheme || target.is_empty() || target.starts_with('#') => target.into(),
        _ if target.starts_with("www.") => format!("http://{target}"),
        _ => format!("file:{target}"),
    }
}

/// The address in the instruction of a Word field such as `HYPERLINK "https://…" \l "part"`.
pub fn field_address(instruction: &str) -> Option<String> {
    let rest = instruction.trim_start().strip_prefix("HYPERLINK")?.trim_start();
    let target = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next()?,
        None => rest.split_whitespace().next().filter(|word| !word.starts_with('\\'))?,
    };
    let part = rest.split_once("\\l \"").and_then(|(_, part)| part.split('"').next());
    let address = office_address(&target.replace("\\\\", "\\"));
    Some(part.map_or(address.clone(), |part| format!("{address}#{part}")))
}

/// The text without its addresses, and those.
pub fn split_off(text: &str) -> (String, Vec<&str>) {
    let (mut kept, mut addresses, mut rest) = (String::new(), Vec::new(), text);
    while let Some(at) = rest.find(" <") {
        let inner = &rest[at + 2..];
        let end = inner.find(['>', '<', ' ']).filter(|&end| inner[end..].starts_with('>'));
        match end.filter(|&end| without_scheme(&inner[..end]).is_some()) {
            Some(end) => {
                kept.push_str(&rest[..at]);
                addresses.push(&rest[at + 1..at + end + 3]);
                rest = &inner[end + 1..];
            }
            None => {
                kept.push_str(&rest[..at + 2]);
                rest = inner;
            }
        }
    }
    (kept + rest, addresses)
}
