//! A library may come from anyone, and its documents' addresses end up in links.

/// Whether following the address would run what it holds. As a browser does, this skips leading
/// spaces and control characters, and tabs and line breaks anywhere.
pub fn runs_code(url: &str) -> bool {
    let bytes = url.bytes().skip_while(|&byte| byte <= b' ');
    let bytes = bytes.filter(|byte| !b"\t\n\r".contains(byte));
    ["javascript:", "vbscript:", "data:"].iter().any(|scheme| {
        bytes.clone().take(scheme.len()).map(|byte| byte.to_ascii_lowercase()).eq(scheme.bytes())
    })
}
