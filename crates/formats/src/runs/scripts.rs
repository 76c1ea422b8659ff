//! Raised and lowered text, which must not run into its base: 10⁶ is not 106.

use crate::clean::is_one_of;

const PLAIN: &str = "0123456789+-−–=()";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎";
/// Endings of ordinals, which people type and search unraised.
const ORDINALS: &str = "st nd rd th er ers re res ère ème èmes eme e es de ste";
/// With more words, it is small print and no index or power.
const MOST_WORDS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Script {
    #[default]
    Normal,
    Raised,
    Lowered,
}

impl Script {
    /// For text whose baseline is shifted upward by this share of its size. Less only lines it up.
    pub fn by_percent(shift: f32) -> Self {
        match shift {
            10.0.. => Self::Raised,
            ..=-5.0 => Self::Lowered,
            _ => Self::Normal,
        }
    }

    /// For Word's shift. Less than two and a half points is what converters add to line up text.
    pub fn by_half_points(upward: i32, text: &str) -> Self {
        if upward.unsigned_abs() < 5 { Self::Normal } else { Self::shifted(upward, text) }
    }

    /// For text that was moved up or down by hand, which makes a power or an index only of a short run.
    pub fn shifted(upward: i32, text: &str) -> Self {
        const LONGEST_BYTES: usize = 4;
        if text.trim().len() > LONGEST_BYTES {
            Self::Normal
        } else {
            Self::by_percent(upward.signum() as f32 * 100.0)
        }
    }
}

/// `text` raised or lowered: in Unicode's own digits and signs if it can be, else as `^x` or `_(max)`.
pub fn scripted(text: &str, script: Script) -> String {
    let (forms, sign) = match script {
        Script::Normal => return text.into(),
        Script::Raised => (RAISED, '^'),
        Script::Lowered => (LOWERED, '_'),
    };
    let form = |c: char| match PLAIN.chars().position(|plain| plain == c) {
        Some(index) => forms.chars().nth(index),
        // Marks of notes stand high as they are, and several are listed as ¹,².
        None => (forms.contains(c) || ", *†‡§¶®™©°′″".contains(c)).then_some(c),
    };
    match text.chars().map(form).collect() {
        Some(written) => written,
        None if text.chars().count() == 1 || is_in_brackets(text) => format!("{sign}{text}"),
        None => format!("{sign}({text})"),
    }
}

fn is_in_brackets(text: &str) -> bool {
    let inner = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    inner.is_some_and(|inner| !inner.contains(['(', ')']))
}

/// As [`scripted`], for a run of prose, where not all that is raised is a power or a note's mark.
pub fn between(before: &str, run: &str, after: &str, script: Script) -> String {
    let text = run.trim();
    let Some((left, right)) = run.split_once(text).filter(|_| !text.is_empty()) else {
        return run.into();
    };
    let is_raised = script == Script::Raised;
    let word = before.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let is_number = word.ends_with(|c: char| c.is_ascii_digit())
        || (!word.is_empty() && word.chars().all(|c| "IVX".contains(c)));
    let is_word = |word: &&str| word.chars().filter(|c| c.is_alphabetic()).count() > 1;
    let written = match text {
        "TM" if is_raised => "™".into(),
        "SM" if is_raised => "℠".into(),
        "o" if is_raised && (is_number || is_one_of(word, "N n")) => "º".into(),
        // Degrees, as typed by those who lack the sign.
        "o" if is_raised && after.starts_with(['C', 'F']) => "°".into(),
        _ if is_raised && is_number && is_one_of(&text.to_lowercase(), ORDINALS) => text.into(),
        _ if is_raised && word == "M" && is_one_of(text, "me mes lle lles e") => text.into(),
        _ if text.starts_with('[') && text.ends_with(']') => text.into(),
        _ if !text.contains(char::is_alphanumeric) && !text.contains(['+', '-', '−']) => {
            text.into()
        }
        _ if text.split_whitespace().filter(is_word).count() > MOST_WORDS => format!(" {text} "),
        _ => scripted(text, script),
    };
    // Otherwise `x^n` and a `y` after it would read as one exponent.
    let runs_on = right.is_empty() && after.starts_with(char::is_alphanumeric);
    match written.strip_prefix(['^', '_']) {
        Some(bare) if runs_on && !bare.ends_with(')') => format!("{left}{}({bare})", &written[..1]),
        _ => format!("{left}{written}{right}"),
    }
}
