//! The text of one shape: its characters, and lists of the ranges that have a style or a link.

use super::text_styles::{Bullet, Characters, LEVELS, Master, Scheme, schemes};
use crate::{
    legacy::records::Record,
    office::slide_list_label,
    ole::bytes::{Bytes, Fields, units},
    runs::{Font, Runs, Script, Style, meaningful_bullet},
};
use std::collections::HashMap;

pub const HEADER: u16 = 3999;
const WIDE_TEXT: u16 = 4000;
const STYLES: u16 = 4001;
const NARROW_TEXT: u16 = 4008;
pub const NUMBERING: u16 = 4012;
const SLIDE_NUMBER: u16 = 4056;
const LINK_RANGE: u16 = 4063;
pub const ACTION: u16 = 4082;
const ACTION_HEADER: u16 = 4083;
const PARAGRAPH_END: u16 = 0x0d;
/// The names that PPTX gives the schemes of numbers, in the order in which PPT numbers them.
const SCHEMES: &str = "alphaLcPeriod alphaUcPeriod arabicParenR arabicPeriod romanLcParenBoth \
    romanLcParenR romanLcPeriod romanUcPeriod alphaLcParenBoth alphaLcParenR alphaUcParenBoth \
    alphaUcParenR arabicParenBoth arabicPlain romanUcParenBoth romanUcParenR ea1ChsPlain ea1ChsPeriod \
    circleNumDbPlain circleNumWdWhitePlain circleNumWdBlackPlain ea1ChtPlain ea1ChtPeriod arabic1Minus \
    arabic2Minus hebrew2Minus ea1JpnKorPlain ea1JpnKorPeriod arabicDbPlain arabicDbPeriod \
    thaiAlphaPeriod thaiAlphaParenR thaiAlphaParenBoth thaiNumPeriod thaiNumParenR thaiNumParenBoth \
    hindiAlphaPeriod hindiNumPeriod ea1JpnChsDbPeriod hindiNumParenR hindiAlpha1Period";

#[derive(Default)]
pub struct StoredText<'a> {
    /// Whether it is a title, a body or the like.
    kind: u32,
    units: Vec<u16>,
    styles: &'a [u8],
    numbering: &'a [u8],
    /// The id of the link whose range comes next.
    link: u32,
    /// By where they start: where they end, and their ids.
    links: HashMap<usize, (usize, u32)>,
    /// By position, the asterisks that stand for a date or the like, and whether for the slide's number.
    fields: HashMap<usize, bool>,
}

pub struct Paragraph {
    /// With its number.
    pub text: String,
    /// From 1, if it is an item of a list.
    pub depth: Option<u8>,
}

/// What the text of a slide refers to.
pub struct Context<'a> {
    pub master: Master,
    pub fonts: &'a HashMap<u16, Font>,
    pub links: &'a HashMap<u32, String>,
    pub slide: u32,
}

impl Context<'_> {
    fn font(&self, number: Option<u16>) -> Font {
        number.and_then(|number| self.fonts.get(&number)).copied().unwrap_or_default()
    }
}

/// The id of the link that a click follows.
pub fn link_of(action: Record) -> u32 {
    action.child(ACTION_HEADER).body.u32_at(4)
}

impl<'a> FromIterator<Record<'a>> for StoredText<'a> {
    fn from_iter<T: IntoIterator<Item = Record<'a>>>(records: T) -> Self {
        let mut text = Self::default();
        records.into_iter().for_each(|record| text.add(record));
        text
    }
}

/// Values, each with the position at which it ends.
struct Ranges<T>(Vec<(usize, T)>);

impl<T: Copy + Default> Ranges<T> {
    fn read(fields: &mut Fields, length: usize, mut read: impl FnMut(&mut Fields) -> T) -> Self {
        let (mut all, mut end) = (Vec::new(), 0usize);
        // They cover a last paragraph mark too, which the text leaves out.
        while end <= length && !fields.is_empty() {
            end = end.saturating_add(fields.u32() as usize);
            all.push((end, read(fields)));
        }
        Self(all)
    }

    fn at(&self, position: usize) -> T {
        let index = self.0.partition_point(|(end, _)| *end <= position);
        self.0.get(index).map(|(_, value)| *value).unwrap_or_default()
    }
}

impl<'a> StoredText<'a> {
    pub fn add(&mut self, record: Record<'a>) {
        let body = record.body;
        match record.kind {
            HEADER => self.kind = body.u32_at(0),
            WIDE_TEXT => self.units = units(body).collect(),
            NARROW_TEXT => self.units = body.iter().map(|&byte| byte.into()).collect(),
            STYLES => self.styles = body,
            NUMBERING => self.numbering = body,
            ACTION => self.link = link_of(record),
            LINK_RANGE => self.links.extend([(body.size_at(0), (body.size_at(4), self.link))]),
            // Dates, headers and footers.
            SLIDE_NUMBER | 4087..=4090 | 4117 => {
                self.fields.extend([(body.size_at(0), record.kind == SLIDE_NUMBER)])
            }
            _ => {}
        }
    }

    pub fn is_title(&self) -> bool {
        matches!(self.kind, 0 | 6) && !self.units.is_empty()
    }

    /// As a slide's number is, which is furniture even if it is no placeholder.
    pub fn is_only_field(&self) -> bool {
        self.units.len() == 1 && self.fields.contains_key(&0)
    }

    pub fn paragraphs(&self, context: &Context) -> Vec<Paragraph> {
        let (mut fields, length) = (Fields(self.styles), self.units.len());
        let levels = Ranges::read(&mut fields, length, |own| (own.u16(), Bullet::read(own)));
        let (schemes, mut index) = (schemes(self.numbering), 0);
        let characters = Ranges::read(&mut fields, length, |own| {
            let own = Characters::read(own);
            index += (own.scheme + 16 - index % 16) % 16;
            Characters { scheme: if index < schemes.len() { index } else { own.scheme }, ..own }
        });
        let (mut all, mut next, mut counts) = (Vec::new(), 0, [None; LEVELS]);
        for own in self.units.split(|&unit| unit == PARAGRAPH_END) {
            let start = next;
            next += own.len() + 1;
            let text = self.styled(start, own, &characters, context);
            if text.trim().is_empty() {
                continue;
            }
            let (level, bullet) = levels.at(start);
            let level = usize::from(level).min(LEVELS - 1);
            let bullet = bullet.over(context.master.bullet(self.kind, level));
            let is_item = bullet.is_shown == Some(true) && !self.is_title();
            let scheme = schemes.get(characters.at(start).scheme).copied().flatten();
            let label =
                count(&mut counts, level, scheme.filter(|_| is_item)).unwrap_or_else(|| {
                    let sign = String::from_utf16_lossy(bullet.sign.filter(|_| is_item).as_slice());
                    meaningful_bullet(&sign, context.font(bullet.font))
                });
            let text = format!("{label} {}", text.trim());
            all.push(Paragraph { text, depth: is_item.then_some(level as u8 + 1) });
        }
        all
    }

    fn styled(
        &self,
        start: usize,
        own: &[u16],
        all: &Ranges<Characters>,
        context: &Context,
    ) -> String {
        let (mut runs, mut position, mut link) = (Runs::default(), start, None);
        for sign in char::decode_utf16(own.iter().copied()) {
            let sign = sign.unwrap_or(char::REPLACEMENT_CHARACTER);
            link = link.or_else(|| self.links.get(&position).map(|&own| (runs.start_link(), own)));
            let characters = all.at(position);
            let is_private = ('\u{f000}'..='\u{f0ff}').contains(&sign);
            let style = Style {
                is_struck: characters.is_struck,
                script: Script::by_percent(characters.shift.into()),
                font: context
                    .font(characters.symbol_font.filter(|_| is_private).or(characters.font)),
                ..Style::default()
            };
            match self.fields.get(&position).filter(|_| sign == '*') {
                Some(true) => runs.push_plain(&context.slide.to_string()),
                Some(false) => {}
                None if sign == '\x0b' => runs.push_plain("\n"),
                None => runs.push(sign.encode_utf8(&mut [0; 4]), style),
            }
            position += sign.len_utf16();
            let has_ended = link.take_if(|(_, (end, _))| position >= (*end).min(start + own.len()));
            if let Some((label, (_, id))) = has_ended {
                runs.end_link(label, context.links.get(&id).map_or("", |address| address));
            }
        }
        runs.finish()
    }
}

/// Counts a paragraph, and returns its number if it has one. `counts` has each level's open list.
fn count(
    counts: &mut [Option<(Scheme, u32)>; LEVELS],
    level: usize,
    scheme: Option<Scheme>,
) -> Option<String> {
    counts[level + 1..].fill(None);
    let (open, scheme) = (counts[level].take(), scheme?);
    let number = open.filter(|open| open.0 == scheme).map_or(scheme.1.into(), |open| open.1 + 1);
    counts[level] = Some((scheme, number));
    Some(slide_list_label(
        SCHEMES.split(' ').nth(scheme.0.into()).unwrap_or("arabicPeriod"),
        number,
    ))
}
