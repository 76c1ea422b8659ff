use super::{Destination, Parser, Part, text::symbol};
use crate::{
    rtf::{
        groups::{self, Group},
        items::RowShape,
    },
    table::Continues,
};
use std::mem::{replace, take};

/// As a form field's result, this says that it has its default.
const DEFAULT_RESULT: i32 = 25;

impl Parser {
    pub(super) fn control(&mut self, word: &str, number: Option<i32>) {
        let was_starred = replace(&mut self.after_star, word == "*");
        let element = word.strip_prefix('m').filter(|_| number.is_none());
        match (groups::started_by(word), self.state.destination, element.zip(self.math.as_mut())) {
            (Some(group), ..) => self.start(group),
            // One element to a group keeps the tree as shallow as the groups are.
            (_, Destination::Math(parent), Some((name, math))) => {
                if self
                    .outer
                    .last()
                    .is_some_and(|outer| outer.destination == self.state.destination)
                {
                    self.state.destination = Destination::Math(math.open(parent, name));
                }
            }
            _ if was_starred => self.skips_group = true,
            _ => self.apply(word, number),
        }
        self.state.is_nested_row |= word == "nesttableprops";
    }

    fn start(&mut self, group: Group) {
        match group {
            Group::Skipped => self.skips_group = true,
            Group::Transparent => {}
            Group::Part(part) => self.start_part(part),
            Group::Text(destination) => {
                self.state.destination = destination;
                match (destination, self.story.fields.last_mut()) {
                    (Destination::Entry, Some(field)) => field.entries.push(String::new()),
                    (Destination::PropertyName, _) => self.property.clear(),
                    (Destination::Label, _) => self.story.label = Some(String::new()),
                    _ => {}
                }
            }
        }
    }

    fn apply(&mut self, word: &str, number: Option<i32>) {
        let value = number.unwrap_or(0);
        let formatting = self.state.formatting;
        let is_in_story = self.state.destination == Destination::Story;
        let shape = &mut self.row_shapes[usize::from(self.state.is_nested_row)];
        match word {
            "ansicpg" => {
                self.definitions.code_page = value.try_into().ok().and_then(codepage::to_encoding)
            }
            "deff" => self.definitions.default_font = value,
            "fcharset" => self.definitions.set_charset(formatting.characters.font, value),
            "red" | "green" | "blue" => self.definitions.add_component(value),
            "uc" => self.state.fallback_bytes = value.clamp(0, 8) as usize,
            "u" => self.add_unit(value as u16),
            // The same text follows in Unicode.
            "upr" => self.skips_next_group = true,
            "shp" | "dobxpage" | "dobxcolumn" | "dobxmargin" | "viewbksp" => {
                self.has_backdrop |= number != Some(0)
            }
            "sv" => match self.property.trim() {
                "wzDescription" | "gtextUNICODE" => self.start_part(Part::Description),
                name => self.skips_group = name != "pib",
            },
            "object" => self.has_object = false,
            "result" => self.skips_group = self.has_object,
            "fldrslt" => {
                let start = self.story.runs.start_link();
                self.story
                    .fields
                    .last_mut()
                    .into_iter()
                    .for_each(|field| field.result = Some(start));
            }
            "ffres" | "ffdefres"
                if !self.has_choice && (word, value) != ("ffres", DEFAULT_RESULT) =>
            {
                self.has_choice = word == "ffres";
                let choice = value.try_into().unwrap_or(0);
                self.story.fields.last_mut().into_iter().for_each(|field| field.choice = choice);
            }
            "trowd" => *shape = RowShape::default(),
            "trhdr" => shape.is_header = true,
            "trleft" => shape.left = value,
            "clvmrg" => self.continues = Continues::Above,
            "clmrg" => self.continues = Continues::Left,
            "cellx" => shape.cells.push((value, take(&mut self.continues))),
            "row" | "nestrow" => self.story.end_row(shape, word == "nestrow"),
            "cell" | "nestcell" => {
                self.end_paragraph(if word == "cell" {
                    1
                } else {
                    formatting.paragraph.depth.max(2)
                });
                self.story.end_cell();
            }
            "par" | "sect" | "page" if !is_in_story => self.add(" "),
            "par" | "sect" | "page" if !formatting.characters.is_deleted => {
                self.end_paragraph(formatting.paragraph.depth)
            }
            _ if self.state.destination == Destination::Data => self.data.apply(word, number),
            _ => symbol(word).into_iter().for_each(|text| self.add(text)),
        }
        self.state.formatting.apply(word, number, &self.definitions);
    }
}
