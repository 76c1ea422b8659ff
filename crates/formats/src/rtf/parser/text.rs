use super::{Destination, Parser};

/// The character that a control word stands for.
pub fn symbol(word: &str) -> Option<&'static str> {
    Some(match word {
        "line" => "\n",
        "tab" | "~" | "emspace" | "enspace" | "qmspace" => " ",
        "_" => "-",
        "emdash" => "—",
        "endash" => "–",
        "bullet" => "•",
        "lquote" => "‘",
        "rquote" => "’",
        "ldblquote" => "“",
        "rdblquote" => "”",
        _ => return None,
    })
}

impl Parser {
    pub(super) fn add_bytes(&mut self, bytes: &[u8]) {
        let skipped = self.to_skip.min(bytes.len());
        self.to_skip -= skipped;
        match self.state.destination {
            Destination::Data => self.data.add_digits(bytes),
            _ => self.bytes.extend(&bytes[skipped..]),
        }
    }

    pub(super) fn decode(&mut self) {
        if !self.bytes.is_empty() {
            let bytes = std::mem::take(&mut self.bytes);
            let is_shown =
                matches!(self.state.destination, Destination::Story | Destination::Label);
            self.add(&self.definitions.decode(
                &bytes,
                self.state.formatting.characters.font,
                is_shown,
            ));
        }
    }

    pub(super) fn add_unit(&mut self, unit: u16) {
        self.to_skip = self.state.fallback_bytes;
        let units: Vec<u16> = self.high_surrogate.take().into_iter().chain([unit]).collect();
        if (0xd800..0xdc00).contains(&unit) {
            self.high_surrogate = Some(unit);
        } else {
            self.add(&String::from_utf16_lossy(&units));
        }
    }

    pub(super) fn is_shown(&self) -> bool {
        let characters = self.state.formatting.characters;
        !characters.is_deleted && !characters.is_hidden
    }

    pub(super) fn add(&mut self, text: &str) {
        let (is_shown, formatting) = (self.is_shown(), &self.state.formatting);
        let field = self.story.fields.last_mut();
        match self.state.destination {
            Destination::Story | Destination::Label | Destination::Math(_) if !is_shown => {}
            Destination::Story => {
                let is_on_paper = !self.has_backdrop && self.outer_stories.is_empty();
                self.story.runs.push(text, formatting.style(text, &self.definitions, is_on_paper));
            }
            Destination::Label => {
                let font = self.definitions.font(formatting.characters.font);
                self.story.label.get_or_insert_default().push_str(&font.shown(text));
            }
            Destination::Math(node) => self.math.iter_mut().for_each(|math| math.add(node, text)),
            Destination::Instruction => {
                field.into_iter().for_each(|field| field.instruction += text)
            }
            Destination::Entry => field
                .and_then(|field| field.entries.last_mut())
                .into_iter()
                .for_each(|entry| *entry += text),
            Destination::Title => self.parsed.title += text,
            Destination::Author => self.parsed.author += text,
            Destination::CommentAuthor => self.comment_author += text,
            Destination::PropertyName => self.property += text,
            Destination::Description => self.description += text,
            Destination::Fonts => self.definitions.name_font(formatting.characters.font, text),
            Destination::Styles => self.definitions.name_style(formatting.paragraph.style, text),
            Destination::Colours => self.definitions.end_colours(text),
            Destination::Data | Destination::Nowhere => {}
        }
    }
}
