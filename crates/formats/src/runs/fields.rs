//! Word's fields, which DOC, DOCX and RTF share: links, symbols and the controls of forms.

use super::{Font, LinkStart, Runs, links::field_address, tick_box};

#[derive(Default)]
pub struct Field {
    pub instruction: String,
    /// Where its result starts.
    pub result: Option<LinkStart>,
    /// The state of a tick box, or which of the `entries` is chosen.
    pub choice: usize,
    pub entries: Vec<String>,
}

impl Field {
    /// Adds what the field shows and its stored result does not say.
    pub fn end(self, runs: &mut Runs) {
        let mut words = self.instruction.split_whitespace();
        let has_result = self.result.is_some_and(|start| !runs.since(start).trim().is_empty());
        match words.next().unwrap_or_default() {
            "HYPERLINK" => {
                if let Some((start, address)) = self.result.zip(field_address(&self.instruction)) {
                    runs.end_link(start, &address);
                }
            }
            _ if has_result => {}
            "FORMCHECKBOX" => runs.push_plain(tick_box(self.choice == 1)),
            "FORMDROPDOWN" => runs.push_plain(self.entries.get(self.choice).map_or("", |own| own)),
            "SYMBOL" => {
                let code = words.next().and_then(|code| match code.strip_prefix("0x") {
                    Some(digits) => u32::from_str_radix(digits, 16).ok(),
                    None => code.parse().ok(),
                });
                let font = Font::named(self.instruction.split('"').nth(1).unwrap_or_default());
                runs.push_plain(&font.shown(&String::from_iter(code.and_then(char::from_u32))));
            }
            _ => {}
        }
    }
}
