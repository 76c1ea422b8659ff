//! How questions and documents alike number their parts: "Section 4.2", "Appendix C", "Table 1-3".

use citelet_document::roman_value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// Runs to the next of its rank.
    Division,
    /// Runs to the next attachment, whatever is numbered within it.
    Attachment,
    /// A caption, with what it describes.
    Table,
    Figure,
}

/// The word before the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub name: &'static str,
    pub class: Class,
}

/// Each label's name, and then its other spellings. A translated question still meets the
/// document's own words, so those of a few languages are here.
const LABELS: [(Class, &str); 23] = [
    (Class::Division, "section § §§ sec sect subsection abschnitt sección"),
    (Class::Division, "clause subclause sub-clause"),
    (Class::Division, "article art artikel artículo articolo"),
    (Class::Division, "paragraph para ¶"),
    (Class::Division, "chapter ch chap kapitel chapitre capítulo capitolo"),
    (Class::Division, "part teil partie"),
    (Class::Division, "item"),
    (Class::Division, "note"),
    (Class::Division, "unit"),
    (Class::Division, "lesson"),
    (Class::Division, "module"),
    (Class::Division, "rule"),
    (Class::Attachment, "appendix appendices anhang apéndice"),
    (Class::Attachment, "annex annexes annexe annexure anexo anlage"),
    (Class::Attachment, "exhibit"),
    (Class::Attachment, "schedule"),
    (Class::Attachment, "attachment"),
    (Class::Attachment, "addendum"),
    (Class::Table, "table tab tabelle tableau tabla tabella"),
    (Class::Figure, "figure fig abbildung abb figura"),
    (Class::Figure, "chart"),
    (Class::Figure, "listing"),
    (Class::Figure, "algorithm"),
];

impl Label {
    /// Of a word in lower case, with no full stop.
    pub fn parse(word: &str) -> Option<Self> {
        let (class, spellings) =
            LABELS.iter().find(|(_, spellings)| spellings.split(' ').any(|own| own == word))?;
        Some(Self { name: spellings.split(' ').next()?, class: *class })
    }

    pub fn is_caption(self) -> bool {
        matches!(self.class, Class::Table | Class::Figure)
    }

    /// Whether people say one for the other, as "clause 4" for what a contract calls "Section 4".
    pub fn is_like(self, other: Self) -> bool {
        const KIN: [&[&str]; 3] = [
            &["section", "clause", "article", "paragraph", "chapter"],
            &["appendix", "annex"],
            &["figure", "chart"],
        ];
        KIN.iter().any(|kin| kin.contains(&self.name) && kin.contains(&other.name))
    }

    /// Whether a document may give only the number, as in "6 Maintenance".
    pub fn may_be_left_out(self) -> bool {
        self.is_clause() || ["section", "article", "chapter", "part", "note"].contains(&self.name)
    }

    /// Whether any numbered paragraph is one.
    pub fn is_clause(self) -> bool {
        ["clause", "paragraph"].contains(&self.name)
    }
}

/// One level of a number: `4`, `C`, or the `1A` of "Item 1A".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level {
    pub value: Option<u32>,
    pub letter: Option<char>,
}

/// "4.2" has two levels. "IV", "four" and "4" are equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number(pub Vec<Level>);

impl Number {
    pub fn plain(value: u32) -> Self {
        Self(vec![Level { value: Some(value), letter: None }])
    }

    /// The `I` of an attachment is a letter, and that of anything else a numeral.
    pub fn parse(word: &str, class: Class) -> Option<Self> {
        /// More digits are a year or an amount.
        const DIGITS: usize = 3;
        if let Some(value) = spelt_number(&word.to_ascii_lowercase()) {
            return Some(Self::plain(value));
        }
        let mut levels = Vec::new();
        for part in word.split(['.', '-', '–']) {
            let letters = part.trim_matches(|c: char| c.is_ascii_digit());
            let digits = part.trim_matches(|c: char| c.is_ascii_alphabetic());
            let value = digits.parse().ok().filter(|_| digits.len() <= DIGITS);
            let letter = letters.chars().next().filter(|_| letters.len() == 1);
            let letter = letter.filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_uppercase());
            let is_letter = letter.is_some_and(|c| class == Class::Attachment || "CL".contains(c));
            match roman_value(part).filter(|_| !is_letter) {
                Some(value) => levels.push(Level { value: Some(value), letter: None }),
                None if value.is_none() != digits.is_empty() => return None,
                None if letter.is_none() != letters.is_empty() => return None,
                None if part.is_empty() || digits.len() + letters.len() != part.len() => {
                    return None;
                }
                // "S1" is the first of the supplement.
                None if value.is_some() && !part.starts_with(digits) => {
                    levels.extend([Level { value: None, letter }, Level { value, letter: None }]);
                }
                None => levels.push(Level { value, letter }),
            }
        }
        if levels.len() == 2 && levels[1] == (Level { value: Some(0), letter: None }) {
            levels.pop();
        }
        Some(Self(levels))
    }

    pub fn as_plain(&self) -> Option<u32> {
        match self.0[..] {
            [Level { value, letter: None }] => value,
            _ => None,
        }
    }

    pub fn is_part_of(&self, whole: &Self) -> bool {
        self.0.len() > whole.0.len() && self.0.starts_with(&whole.0)
    }

    /// Whether it comes next, as 4.3, 5 and 5.1 do after 4.2. A few may have been missed or deleted.
    pub fn follows(&self, earlier: &Self) -> bool {
        const STEP: u32 = 3;
        let is_near = |before: u32, after: u32| after > before && after - before <= STEP;
        let Some((own, other)) = self.0.iter().zip(&earlier.0).find(|(own, other)| own != other)
        else {
            return false;
        };
        match (other.value, own.value, other.letter.zip(own.letter)) {
            (Some(before), Some(after), _) => {
                is_near(before, after) || (before == after && own > other)
            }
            (None, None, Some((before, after))) => is_near(before.into(), after.into()),
            _ => false,
        }
    }

    /// This and those after it, up to `last`: 3 to 5, 4.1 to 4.3, A to C.
    pub fn up_to(&self, last: &Self) -> Option<Vec<Self>> {
        const MOST: usize = 20;
        let ((from, stem), (to, other_stem)) = (self.0.split_last()?, last.0.split_last()?);
        let levels: Vec<Level> = match (from.value.zip(to.value), from.letter.zip(to.letter)) {
            (Some((from, to)), _) => {
                (from..=to).map(|value| Level { value: Some(value), letter: None }).collect()
            }
            (_, letters) => {
                let (from, to) = letters?;
                (from..=to).map(|letter| Level { value: None, letter: Some(letter) }).collect()
            }
        };
        let whole = |level: Level| Self([stem, &[level]].concat());
        (stem == other_stem && (1..=MOST).contains(&levels.len()))
            .then(|| levels.into_iter().map(whole).collect())
    }
}

/// "six" or "twenty-one".
pub fn spelt_number(word: &str) -> Option<u32> {
    const UNITS: &str = "one two three four five six seven eight nine ten eleven twelve thirteen \
        fourteen fifteen sixteen seventeen eighteen nineteen";
    let (tens, unit) = word.split_once('-').unwrap_or((word, ""));
    match rank_in("ten twenty thirty forty fifty sixty seventy eighty ninety", tens) {
        Some(tens) if unit.is_empty() => Some(tens * 10),
        Some(tens) => Some(tens * 10 + rank_in(UNITS, unit).filter(|&unit| unit < 10)?),
        None => rank_in(UNITS, word),
    }
}

/// "second" or "2nd".
pub fn ordinal(word: &str) -> Option<u32> {
    const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth \
        eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth \
        nineteenth twentieth";
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending));
    rank_in(ORDINALS, word).or_else(|| digits?.parse().ok()).filter(|&rank| rank > 0)
}

fn rank_in(list: &str, word: &str) -> Option<u32> {
    (1..).zip(list.split(' ')).find(|(_, listed)| *listed == word).map(|(rank, _)| rank)
}
