//! Keeps reasoning apart from the answer where a server leaves `<think>` tags in the text.

use super::{Piece, Reply};

const OPENERS: [&str; 3] = ["<think>", "<thinking>", "<thought>"];
const CLOSERS: [&str; 3] = ["</think>", "</thinking>", "</thought>"];

/// Gathers a reply, and passes each piece on as soon as its kind is known.
pub struct Splitter<'a> {
    pub reply: Reply,
    listener: &'a dyn Fn(Piece),
    /// What may be the start of a tag.
    held: String,
    thinking: bool,
}

impl<'a> Splitter<'a> {
    pub fn new(listener: &'a dyn Fn(Piece)) -> Self {
        Self { reply: Reply::default(), listener, held: String::new(), thinking: false }
    }

    pub fn has_output(&self) -> bool {
        !(self.reply.text.is_empty() && self.reply.reasoning.is_empty())
    }

    pub fn size(&self) -> usize {
        self.reply.text.len() + self.reply.reasoning.len()
    }

    pub fn reasoning(&mut self, text: &str) {
        if !text.is_empty() {
            self.reply.reasoning.push_str(text);
            (self.listener)(Piece::Reasoning(text.into()));
        }
    }

    pub fn text(&mut self, text: &str) {
        let joined = std::mem::take(&mut self.held) + text;
        let mut rest = joined.as_str();
        while let Some(at) = rest.find('<') {
            self.pass(&rest[..at]);
            rest = &rest[at..];
            let mut tags = OPENERS.iter().chain(&CLOSERS);
            if let Some(tag) = tags.clone().find(|tag| rest.starts_with(*tag)) {
                self.tag(tag);
                rest = &rest[tag.len()..];
            } else if tags.any(|tag| tag.starts_with(rest)) {
                self.held = rest.into();
                return;
            } else {
                self.pass("<");
                rest = &rest[1..];
            }
        }
        self.pass(rest);
    }

    pub fn finish(mut self) -> Reply {
        let held = std::mem::take(&mut self.held);
        self.pass(&held);
        self.reply
    }

    fn tag(&mut self, tag: &str) {
        let answer = &self.reply.text;
        let in_code = answer.ends_with('`') || answer.matches("```").count() % 2 == 1;
        match (self.thinking, OPENERS.contains(&tag)) {
            (true, opens) => self.thinking = opens,
            (false, _) if in_code => self.pass(tag),
            (false, true) if answer.is_empty() => self.thinking = true,
            (false, false) if answer.is_empty() => {}
            // The chat template wrote the opening tag, so all so far was reasoning.
            (false, false) if self.reply.reasoning.is_empty() => {
                let thought = std::mem::take(&mut self.reply.text);
                (self.listener)(Piece::Retract);
                self.reasoning(&thought);
            }
            (false, _) => self.pass(tag),
        }
    }

    fn pass(&mut self, text: &str) {
        if self.thinking {
            return self.reasoning(text);
        }
        let text = if self.reply.text.is_empty() { text.trim_start() } else { text };
        if !text.is_empty() {
            self.reply.text.push_str(text);
            (self.listener)(Piece::Text(text.into()));
        }
    }
}
