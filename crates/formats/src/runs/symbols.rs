//! Fonts that show another sign than the letter that is stored: in Symbol, `m` is μ.

use std::borrow::Cow;

/// Symbol's signs from 0x20 to 0x7E, and from 0xA0 to 0xFE, by Adobe's encoding of it.
const SYMBOL_LOW: &str = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH: &str = " ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ 〉∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭";
/// For each picture font, the letters that stand for a sign with a meaning, and those signs.
const WINGDINGS: [&str; 2] = [
    "üûýþx¨opqrJKLCDF()*àßáâèçéêïðóØ«¡m¤lnu\u{81}\u{82}\u{83}\u{84}\u{85}\u{86}\u{87}\u{88}\u{89}\u{8a}\u{8c}\u{8d}\u{8e}\u{8f}\u{90}\u{91}\u{92}\u{93}\u{94}\u{95}",
    "✓✗☒☑☒☐☐☐☐☐☺😐☹👍👎☞☎✆✉→←↑↓→←↑↓⇦⇨⇔➢★○○◉●■◆①②③④⑤⑥⑦⑧⑨⑩❶❷❸❹❺❻❼❽❾❿",
];
const WINGDINGS_2: [&str; 2] = ["OPQRST£*\u{98}\u{99}jklmnopqrs", "✗✓☒☑☒☒☐☐●○①②③④⑤⑥⑦⑧⑨⑩"];
const WINGDINGS_3: [&str; 2] = ["pqrstufghi!\"#$", "▲▼△▽◀▶←→↑↓←→↑↓"];
const WEBDINGS: [&str; 2] = ["arc3456gn", "✓✗☐◀▶▲▼■●"];
const DINGBATS: [&str; 2] = ["345678lmnopqrstuH%+", "✓✔✕✖✗✘●○■☐☐☐☐▲▼◆★☎☞"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Font {
    /// One whose letters are what they seem.
    #[default]
    Text,
    Symbol,
    Wingdings,
    Wingdings2,
    Wingdings3,
    Webdings,
    Dingbats,
}

impl Font {
    pub fn named(name: &str) -> Self {
        const NAMES: [(&str, Font); 11] = [
            ("symbol", Font::Symbol),
            ("symbolmt", Font::Symbol),
            ("standardsymbolsps", Font::Symbol),
            ("wingdings", Font::Wingdings),
            ("wingdingsregular", Font::Wingdings),
            ("wingdings2", Font::Wingdings2),
            ("wingdings3", Font::Wingdings3),
            ("webdings", Font::Webdings),
            ("zapfdingbats", Font::Dingbats),
            ("itczapfdingbats", Font::Dingbats),
            ("monotypesorts", Font::Dingbats),
        ];
        let letters = name.bytes().filter(u8::is_ascii_alphanumeric);
        let letters = letters.map(|letter| letter.to_ascii_lowercase());
        let known = NAMES.iter().find(|(known, _)| letters.clone().eq(known.bytes()));
        known.map_or(Self::Text, |&(_, font)| font)
    }

    /// What a person sees of `text` in this font.
    pub fn shown(self, text: &str) -> Cow<'_, str> {
        if self == Self::Text { text.into() } else { text.chars().map(|c| self.sign(c)).collect() }
    }

    fn sign(self, stored: char) -> char {
        // Office stores these signs either as letters or in the private use area.
        let code = match u32::from(stored) {
            code @ (0x21..=0x9f | 0xa1..=0xff | 0xf020..=0xf0ff) => code as u8,
            _ => return stored,
        };
        let [letters, signs] = match self {
            Self::Text => return stored,
            // Whoever typed the micro sign meant it, though its place in the font holds another.
            Self::Symbol if stored == 'µ' => return stored,
            Self::Symbol => {
                let (signs, first) =
                    if code < 0xa0 { (SYMBOL_LOW, 0x20) } else { (SYMBOL_HIGH, 0xa0) };
                return signs.chars().nth(usize::from(code - first)).unwrap_or(' ');
            }
            _ if code == b' ' => return ' ',
            Self::Wingdings => WINGDINGS,
            Self::Wingdings2 => WINGDINGS_2,
            Self::Wingdings3 => WINGDINGS_3,
            Self::Webdings => WEBDINGS,
            Self::Dingbats => DINGBATS,
        };
        let mut known = letters.chars().zip(signs.chars());
        // The others are ornaments.
        known.find(|&(letter, _)| letter == char::from(code)).map_or('•', |(_, sign)| sign)
    }
}
