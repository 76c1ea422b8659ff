//! The terms that a text defines, as contracts and standards do.

const VERBS: [&str; 6] = [
    " means",
    " shall mean",
    " has the meaning",
    " shall have the meaning",
    " refers to",
    " is defined as",
];
const MAX_TERM_BYTES: usize = 50;

/// The "Net Sales" of `"Net Sales" means …`, with or without the quotation marks.
pub fn definitions(text: &str) -> impl Iterator<Item = &str> {
    VERBS.iter().flat_map(|verb| text.match_indices(verb)).filter_map(|(at, _)| {
        let before = text[..at].trim_end_matches([',', ':', ' ']);
        let term = match before.strip_suffix(['"', '”', '’', '\'']) {
            Some(inside) => inside.rsplit(['"', '“', '‘', '\'']).next()?,
            None => {
                let clause = before.rsplit(['\n', '.', ';', ':', ')']).next()?;
                let term = clause.trim_start_matches(|c: char| !c.is_alphabetic());
                let is_capitalised =
                    term.split(' ').all(|word| word.starts_with(char::is_uppercase));
                Some(term).filter(|term| {
                    is_capitalised
                        && super::terms(term, super::Language::ENGLISH).len()
                            == term.split(' ').count()
                })?
            }
        };
        (term.len() > 2 && term.len() <= MAX_TERM_BYTES).then_some(term)
    })
}

#[test]
fn terms_are_found_with_or_without_quotation_marks() {
    let text = "1.1 “Net Sales” means receipts. 1.2 Business Day means a weekday. This means little. Pay by any means.";
    assert_eq!(Vec::from_iter(definitions(text)), ["Net Sales", "Business Day"]);
}
