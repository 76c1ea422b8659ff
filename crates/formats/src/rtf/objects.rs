//! Pictures and embedded files, whose bytes a file spells in hexadecimal digits.

use super::items::Item;

const TWIPS_IN_A_POINT: f32 = 20.0;

#[derive(Default)]
pub struct Data {
    pub bytes: Vec<u8>,
    half: Option<u8>,
    /// The width and height of a picture, and the percentage by which each is scaled.
    size: [Option<i32>; 2],
    scale: [Option<i32>; 2],
}

pub enum Object {
    File(Item),
    /// One of Equation Editor or MathType, which are stored in a format of their own.
    OldEquation,
    /// It is only linked, or has nothing but the view of it that follows.
    View,
}

impl Data {
    pub fn add_digits(&mut self, digits: &[u8]) {
        for digit in digits.iter().filter_map(|&digit| char::from(digit).to_digit(16)) {
            match self.half.take() {
                Some(high) => self.bytes.push(high << 4 | digit as u8),
                None => self.half = Some(digit as u8),
            }
        }
    }

    pub fn apply(&mut self, word: &str, number: Option<i32>) {
        match word {
            "picwgoal" => self.size[0] = number,
            "pichgoal" => self.size[1] = number,
            "picscalex" => self.scale[0] = number,
            "picscaley" => self.scale[1] = number,
            _ => {}
        }
    }

    pub fn into_picture(self) -> Item {
        let points = |axis: usize| {
            let scale = self.scale[axis].unwrap_or(100) as f32 / 100.0;
            Some(self.size[axis].filter(|&twips| twips > 0)? as f32 * scale / TWIPS_IN_A_POINT)
        };
        Item::Picture { size: points(0).zip(points(1)), bytes: self.bytes }
    }

    pub fn into_object(self) -> Object {
        match embedded(&self.bytes) {
            Some((class, _)) if class.starts_with("Equation.") => Object::OldEquation,
            Some((class, bytes)) if class != "PBrush" && !bytes.is_empty() => {
                Object::File(Item::File { name: class, bytes: bytes.into() })
            }
            _ => Object::View,
        }
    }
}

/// The class and the data of an embedded object of OLE 1.
fn embedded(stream: &[u8]) -> Option<(String, &[u8])> {
    let mut rest = stream.get(4..)?.strip_prefix(&2_u32.to_le_bytes())?;
    let mut counted = || {
        let (length, after) = rest.split_first_chunk()?;
        let own;
        (own, rest) = after.split_at(after.len().min(u32::from_le_bytes(*length) as usize));
        Some(own)
    };
    let [class, _topic, _item, data] = [counted()?, counted()?, counted()?, counted()?];
    Some((String::from_utf8_lossy(class).trim_end_matches('\0').into(), data))
}
