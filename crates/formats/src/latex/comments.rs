use super::scanner::{SILENT_BREAK, Scanner};

/// The source without its comments. Each line keeps its number.
pub fn removed(source: &str) -> String {
    let (mut kept, mut scanner) = (String::with_capacity(source.len()), Scanner::new(source));
    loop {
        kept.push_str(scanner.take_while(|c| c != '%' && c != '\\'));
        if scanner.rest.is_empty() {
            return kept;
        }
        if scanner.rest.starts_with('\\') {
            kept.push_str(scanner.command_with_verbatim().1);
            continue;
        }
        scanner.verbatim_until("\n");
        scanner.take_while(|c| c == ' ' || c == '\t');
        if scanner.rest.starts_with('\n') {
            kept.push_str("\\par ");
        }
        kept.push(SILENT_BREAK);
    }
}
