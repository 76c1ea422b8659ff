//! Small words that are written onto their neighbours: Korean's particles, and the prepositions,
//! articles and conjunctions of Hebrew and Arabic.

use super::{fold::fold, spelling::Alias};

/// By the noun's last sound: after a vowel, after a consonant, and after either. Longest first.
const PARTICLES: [&str; 3] = [
    "라는 로 는 가 를 와 랑",
    "이라는 입니다 으로 이랑 이나 이다 은 이 을 과",
    "에서 에게 한테 까지 부터 보다 처럼 마다 에 의 도 만",
];
/// These may follow another particle, as in 집에서는.
const LAST_PARTICLES: &str = "는은도만의";

const HEBREW: &str = "ה ו ב ל מ ש כ וה וב ול ומ וש וכ שה שב של שמ מה כש וכש כשה ושה ומה";
const ARABIC: &str = "ال و ب ل ف ك لل وال بال فال كال وب ول ولل وبال";
/// In bytes, of which each letter has two. Most words have a root of three letters.
const MIN_BASE_BYTES: usize = 6;

fn is_syllable(c: char) -> bool {
    matches!(c, '가'..='힣')
}

/// The Korean word that starts at `start`, if one does, and the length of its noun.
pub fn korean_word(text: &str, start: usize) -> Option<(&str, usize)> {
    let rest = &text[start..];
    if !rest.starts_with(is_syllable) || text[..start].ends_with(is_syllable) {
        return None;
    }
    let word = &rest[..rest.len() - rest.trim_start_matches(is_syllable).len()];
    let shorter = word.trim_end_matches(|c| super::spelling::has(LAST_PARTICLES, c));
    Some((word, without_particle(shorter).or(without_particle(word)).unwrap_or(word).len()))
}

fn without_particle(word: &str) -> Option<&str> {
    for (follows, list) in PARTICLES.iter().enumerate().rev() {
        for particle in list.split(' ') {
            let Some(noun) = word.strip_suffix(particle) else { continue };
            let Some(last) = noun.chars().next_back() else { continue };
            // After ㄹ, as in 길로, 로 stands as it does after a vowel.
            let consonant = (last as usize - '가' as usize) % 28;
            if follows == 2 || follows == consonant.min(1) || (consonant == 8 && particle == "로")
            {
                return Some(noun);
            }
        }
    }
    None
}

/// A noun of one syllable, which no pair of syllables can find before its particle.
pub fn korean_noun(text: &str, start: usize) -> Option<Alias> {
    let (word, noun) = korean_word(text, start)?;
    (noun == '가'.len_utf8()).then(|| Alias::new(fold(&word[..noun]), start..start + word.len()))
}

/// The word with each other prefix that it could have, or with none. A prefix cannot be told from
/// a word's own first letter, so this is left to the query, where only the library's words match.
pub fn with_other_prefixes(folded: &str) -> Vec<String> {
    let list = match folded.chars().next() {
        Some('א'..='ת') => HEBREW,
        Some('ء'..='ي') => ARABIC,
        _ => return Vec::new(),
    };
    let prefixes = || [""].into_iter().chain(list.split(' '));
    let mut words = Vec::new();
    for own in prefixes() {
        let is_word =
            |base: &&str| base.len() >= MIN_BASE_BYTES - if own.is_empty() { 2 } else { 0 };
        if let Some(base) = folded.strip_prefix(own).filter(is_word) {
            words.extend(prefixes().map(|other| [other, base].concat()));
        }
    }
    words
}

#[test]
fn a_particle_must_fit_the_sound_before_it() {
    let noun = |word| korean_word(word, 0).map(|(word, noun)| &word[..noun]).unwrap();
    let nouns =
        ["집에서는", "책을", "집으로", "길로", "학교가", "책은", "국가", "사과", "나이", "에서"];
    assert_eq!(
        nouns.map(noun),
        ["집", "책", "집", "길", "학교", "책", "국가", "사과", "나이", "에서"]
    );
}
