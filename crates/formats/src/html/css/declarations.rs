//! The properties that bear on what a text says, and their values.

use super::syntax::{arguments, pieces, without_comments, words};
use crate::pictures;

/// A longer value is a picture's data, which only needs to be noticed.
const VALUE_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Property {
    Background,
    BackgroundImage,
    Bottom,
    Clip,
    Colour,
    Content,
    CounterIncrement,
    CounterReset,
    Decoration,
    Display,
    FlexDirection,
    Float,
    FontFamily,
    FontSize,
    Height,
    Indent,
    Left,
    ListStyle,
    /// Any of the properties by which an element fades or slides in.
    Motion,
    Opacity,
    Overflow,
    Position,
    SpaceLeft,
    SpaceRight,
    Top,
    VerticalAlign,
    Visibility,
    WhiteSpace,
}

impl Property {
    const COUNT: usize = Self::WhiteSpace as usize + 1;

    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "background" | "background-color" => Self::Background,
            "background-image" => Self::BackgroundImage,
            "bottom" => Self::Bottom,
            "clip" | "clip-path" => Self::Clip,
            "color" => Self::Colour,
            "content" => Self::Content,
            "counter-increment" => Self::CounterIncrement,
            "counter-reset" => Self::CounterReset,
            "text-decoration" | "text-decoration-line" => Self::Decoration,
            "display" => Self::Display,
            "flex-direction" | "flex-flow" => Self::FlexDirection,
            "float" => Self::Float,
            "font-family" => Self::FontFamily,
            "font-size" => Self::FontSize,
            "height" | "max-height" => Self::Height,
            "text-indent" => Self::Indent,
            "left" => Self::Left,
            "list-style" | "list-style-type" => Self::ListStyle,
            "animation" | "animation-name" | "transform" | "transition" => Self::Motion,
            "opacity" => Self::Opacity,
            "overflow" | "overflow-y" => Self::Overflow,
            "position" => Self::Position,
            "margin-left" | "padding-left" => Self::SpaceLeft,
            "margin-right" | "padding-right" => Self::SpaceRight,
            "top" => Self::Top,
            "vertical-align" => Self::VerticalAlign,
            "visibility" => Self::Visibility,
            "white-space" => Self::WhiteSpace,
            _ => return None,
        })
    }
}

pub struct Declaration {
    pub property: Property,
    pub value: String,
    is_important: bool,
}

/// Reads a rule's body or a `style` attribute.
pub fn parse(source: &str) -> Vec<Declaration> {
    let (mut all, mut name) = (Vec::new(), String::new());
    for piece in pieces(&without_comments(source), b";") {
        let Some((stated, value)) = piece.split_once(':') else { continue };
        stated.trim_end().clone_into(&mut name);
        name.make_ascii_lowercase();
        let mut add = |property, value: &str| {
            let marked = value.rsplit_once('!');
            let marked = marked.filter(|(_, mark)| mark.trim().eq_ignore_ascii_case("important"));
            let value = marked.map_or(value, |(value, _)| value).trim();
            let mut value = value[..value.floor_char_boundary(VALUE_BYTES)].to_owned();
            use Property::{Content, CounterIncrement, CounterReset};
            if !matches!(property, Content | CounterIncrement | CounterReset) {
                value.make_ascii_lowercase();
            }
            all.push(Declaration { property, value, is_important: marked.is_some() });
        };
        match Property::named(&name) {
            Some(property) => add(property, value),
            None if name == "font" => {
                let mut sizes = words(value).map(|word| (word, word.split('/').next()));
                let size = sizes.find_map(|(word, size)| Some((word, size?, points(size?)?)));
                if let Some((word, size, _)) = size {
                    add(Property::FontSize, size);
                    add(Property::FontFamily, value.split_once(word).unwrap_or_default().1);
                }
            }
            None => {}
        }
    }
    all
}

/// The values that win for one element.
#[derive(Default)]
pub struct Declared<'a> {
    values: [Option<&'a Declaration>; Property::COUNT],
}

impl<'a> Declared<'a> {
    /// Adds declarations that outrank those so far.
    pub fn add(&mut self, declarations: &'a [Declaration]) {
        for new in declarations {
            let slot = &mut self.values[new.property as usize];
            if slot.is_none_or(|old| new.is_important || !old.is_important) {
                *slot = Some(new);
            }
        }
    }

    /// Empty if the property is not declared.
    pub fn get(&self, property: Property) -> &'a str {
        self.values[property as usize].map_or("", |own| &own.value)
    }

    pub fn points(&self, property: Property) -> Option<f32> {
        points(&self.values[property as usize]?.value)
    }
}

/// A length in points, taking the font to have twelve.
pub fn points(length: &str) -> Option<f32> {
    let relative =
        |unit, points: f32| Some(length.strip_suffix(unit)?.parse::<f32>().ok()? * points);
    (length == "0")
        .then_some(0.0)
        .or_else(|| pictures::points(length))
        .or_else(|| relative("em", 12.0).or_else(|| relative("rem", 12.0)))
        .or_else(|| relative("%", 0.12))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Colour {
    Transparent,
    Solid([u8; 3]),
    /// A picture, a variable, or a colour that is not worth knowing by name.
    Unknown,
}

impl Colour {
    pub const WHITE: Self = Self::Solid([255; 3]);
    pub const BLACK: Self = Self::Solid([0; 3]);

    pub fn of(value: &str) -> Self {
        match value {
            "white" => Self::WHITE,
            "black" | "windowtext" => Self::BLACK,
            "transparent" | "none" => Self::Transparent,
            _ => Self::of_numbers(value).unwrap_or(Self::Unknown),
        }
    }

    fn of_numbers(value: &str) -> Option<Self> {
        if let Some(list) = arguments(value, "rgb").or_else(|| arguments(value, "rgba")) {
            let mut numbers = list.split([',', ' ', '/']).filter(|number| !number.is_empty());
            let mut next = || numbers.next()?.parse().ok();
            let solid = Self::Solid([next()?, next()?, next()?]);
            return match numbers.next().map_or(Ok(1.0), str::parse::<f32>) {
                Ok(1.0) => Some(solid),
                Ok(0.0) => Some(Self::Transparent),
                _ => None,
            };
        }
        let digits = value.trim_start_matches('#');
        let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        match digits.len() {
            3 => Some(Self::Solid([green, blue >> 4, blue & 15].map(|digit| digit * 17))),
            6 => Some(Self::Solid([red, green, blue])),
            _ => None,
        }
    }

    /// Whether text of this colour cannot be made out on that background.
    pub fn vanishes_on(self, background: Self) -> bool {
        const LEAST_DIFFERENCE: u8 = 8;
        match (self, background) {
            (Self::Solid(own), Self::Solid(other)) => {
                own.iter().zip(other).all(|(own, other)| own.abs_diff(other) < LEAST_DIFFERENCE)
            }
            (Self::Transparent, Self::Solid(_)) => true,
            _ => false,
        }
    }
}
