use super::{Destination, Parser, Part};
use crate::{
    pictures,
    rtf::{
        items::{Item, Role},
        math::Math,
        objects::{Data, Object},
    },
    runs::fields::Field,
};
use std::mem::{replace, take};

/// Notes and text boxes within each other. Deeper ones are read as part of the text around them.
const MOST_STORIES: usize = 8;

impl Parser {
    pub(super) fn start_part(&mut self, part: Part) {
        let is_too_deep = part.is_story() && self.outer_stories.len() >= MOST_STORIES;
        if is_too_deep || self.state.part.is_some() || self.outer.len() <= 1 {
            return;
        }
        // Word formats comments and the instructions of fields as hidden.
        if !self.is_shown() && !matches!(part, Part::Comment | Part::Field | Part::Margin) {
            return self.skips_group = true;
        }
        self.state.part = Some(part);
        self.state.destination = part.destination().unwrap_or(self.state.destination);
        match part {
            Part::Field => {
                self.story.fields.push(Field::default());
                self.has_choice = false;
            }
            Part::Math => self.math = Some(Math::new()),
            Part::Picture | Part::Object => self.data = Data::default(),
            Part::Description => {}
            _ => {
                self.outer_stories.push(take(&mut self.story));
                self.state.formatting.paragraph = Default::default();
                self.state.formatting.apply("plain", None, &self.definitions);
            }
        }
    }

    pub(super) fn end_part(&mut self, part: Part) {
        let is_in_story = self.state.destination == Destination::Story && self.is_shown();
        let story = &mut self.story;
        match part {
            Part::Field => {
                let field = story.fields.pop().filter(|_| is_in_story);
                field.into_iter().for_each(|field| field.end(&mut story.runs));
            }
            Part::Math => {
                self.math.take().into_iter().for_each(|math| story.runs.push_formula(&math.text()))
            }
            Part::Picture => story.floating.push(take(&mut self.data).into_picture()),
            Part::Object => {
                let object = take(&mut self.data).into_object();
                self.has_object = !matches!(object, Object::View);
                match object {
                    Object::File(file) => story.floating.push(file),
                    Object::OldEquation => {
                        story.runs.push_plain("[formula]");
                        self.parsed.unread_formulas += 1;
                    }
                    Object::View => {}
                }
            }
            Part::Description => {
                let text = pictures::description(&take(&mut self.description));
                story.floating.extend(text.map(|text| Item::Paragraph(Role::Plain, text)));
            }
            _ => self.end_story(part),
        }
    }

    fn end_story(&mut self, part: Part) {
        self.end_paragraph(0);
        let content =
            replace(&mut self.story, self.outer_stories.pop().unwrap_or_default()).finish();
        let story = &mut self.story;
        match part {
            Part::Note => {
                self.note_count += 1;
                story.runs.push_plain(&format!(" [^{}]", self.note_count));
                story.notes.push(Item::Note { number: self.note_count, content });
            }
            Part::Comment => {
                story.notes.push(Item::Comment { author: take(&mut self.comment_author), content })
            }
            Part::Margin => self.parsed.margins.push(content),
            _ => story.floating.extend(content),
        }
    }
}
