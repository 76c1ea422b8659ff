//! Cuts a reply's bytes into JSON values. One reader serves server-sent events, JSON lines and a
//! bare JSON body, since proxies send any of them under any content type.

use serde_json::{Value, json};

const MAX_FRAME_BYTES: usize = 4 << 20;

#[derive(Debug, PartialEq)]
pub enum Frame {
    Json(Value),
    /// OpenAI's `[DONE]`.
    Done,
    Malformed,
}

#[derive(Default)]
pub struct Frames {
    line: Vec<u8>,
    /// The lines so far of a value that spans several.
    partial: String,
    in_error_event: bool,
}

impl Frames {
    pub fn push(&mut self, bytes: &[u8]) -> Vec<Frame> {
        let mut frames = Vec::new();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n' || byte == b'\r') {
            self.line.extend_from_slice(piece);
            if self.line.len() + self.partial.len() > MAX_FRAME_BYTES {
                frames.push(Frame::Malformed);
                break;
            }
            if matches!(piece.last(), Some(b'\n' | b'\r')) {
                frames.extend(self.end_line());
            }
        }
        frames
    }

    /// A value that is cut off gives nothing: the missing end of the stream tells of that.
    pub fn finish(&mut self) -> Vec<Frame> {
        self.end_line().into_iter().filter(|frame| *frame != Frame::Malformed).collect()
    }

    fn end_line(&mut self) -> Option<Frame> {
        let bytes = std::mem::take(&mut self.line);
        let text = String::from_utf8_lossy(&bytes);
        let line = text.trim_start_matches('\u{feff}').trim();
        match line.split_once(':').map(|(field, value)| (field, value.trim_start())) {
            Some(("data", "[DONE]")) => Some(Frame::Done),
            Some(("data", value)) => self.add(value),
            Some(("event", name)) => {
                self.in_error_event = name == "error";
                None
            }
            Some(("error", value)) => {
                self.in_error_event = true;
                self.add(value)
            }
            _ if line.starts_with(['{', '[']) || line.starts_with('<') => self.add(line),
            Some(("" | "id" | "retry", _)) => None,
            _ if self.partial.is_empty() => None,
            _ => self.add(line),
        }
    }

    fn add(&mut self, text: &str) -> Option<Frame> {
        if text.is_empty() {
            return None;
        }
        self.partial.push_str(text);
        let parsed = serde_json::from_str::<Value>(&self.partial);
        if parsed.as_ref().is_err_and(serde_json::Error::is_eof) {
            return None;
        }
        let text = std::mem::take(&mut self.partial);
        Some(match (parsed, std::mem::take(&mut self.in_error_event)) {
            (Ok(value), false) => Frame::Json(value),
            (Err(_), false) => Frame::Malformed,
            (Ok(value), true) if !value["error"].is_null() => Frame::Json(value),
            (parsed, true) => Frame::Json(json!({ "error": parsed.unwrap_or(text.into()) })),
        })
    }
}
