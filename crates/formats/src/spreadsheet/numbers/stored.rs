//! The stored value, written after the shown one where that says less: `3 (=2.5)`.

/// A computed value is worth stating if the shown one is off by more than this share of it.
const MISLEADING: f64 = 0.05;
/// A number with more digits than this, and more than two decimals, was computed and not typed.
const TYPED_DIGITS: usize = 6;

pub fn with_stored(shown: &str, stored: &str) -> String {
    format!("{} (={})", shown.trim(), stored.trim())
}

/// To the 15 digits that spreadsheets keep, so that 0.1 + 0.2 reads 0.3.
pub fn significant(value: f64) -> String {
    let write = |value: f64| match value != 0.0 && !(1e-12..1e21).contains(&value.abs()) {
        true => format!("{value:e}"),
        false => (value + 0.0).to_string(),
    };
    let shortest = write(value);
    if shortest.len() <= 15 || value.fract() == 0.0 {
        return shortest;
    }
    write(format!("{value:.14e}").parse().unwrap_or(value))
}

fn is_nearly_whole(number: f64) -> bool {
    (number - number.round()).abs() <= number.abs() * 1e-14
}

/// The digits of `scaled`, if rounding it to so many decimals hides some that matter. It is `value`
/// as its format scales it, without a sign.
pub fn hidden_digits(value: f64, scaled: f64, decimals: i32) -> Option<String> {
    let steps = scaled * 10f64.powi(decimals);
    if is_nearly_whole(steps) {
        return None;
    }
    let magnitude = scaled.log10().floor() as i32;
    let to_digits = |count: i32| 10f64.powi(count - 1 - magnitude);
    // What is left of a subtraction that should have given zero is no value.
    if scaled < 1e-9 {
        None
    } else if is_nearly_whole(value * 100.0)
        || is_nearly_whole(scaled * to_digits(TYPED_DIGITS as i32))
    {
        Some(significant(scaled))
    } else {
        let is_misleading = (steps - steps.round()).abs() > steps * MISLEADING;
        is_misleading.then(|| significant((scaled * to_digits(3)).round() / to_digits(3)))
    }
}

/// For a file that stores each number's text too, in the notation of its language.
pub fn shown_with_stored(shown: String, value: f64) -> String {
    let shown = match () {
        () if value == 0.0 && shown.ends_with(['-', '–', '—']) => {
            return with_stored(&shown, "0");
        }
        () if shown.contains("E+") || shown.contains("E-") => {
            let is_whole = shown.replace(',', ".").parse() == Ok(value);
            return if is_whole { shown } else { with_stored(&shown, &significant(value)) };
        }
        // Only its colour shows that it is negative.
        () if value < 0.0
            && !shown.contains(['-', '−', '–', '(', '▼', '▲', '△', '↓'])
            && !shown.ends_with('R') =>
        {
            format!("-{shown}")
        }
        () => shown,
    };
    let stored = || {
        let start = shown.find(|c: char| c.is_ascii_digit())?;
        let length = shown[start..].rfind(|c: char| c.is_ascii_digit())? + 1;
        let (before, (number, after)) = (&shown[..start], shown[start..].split_at(length));
        if !number.chars().all(|c| c.is_ascii_digit() || ".,'’".contains(c) || c.is_whitespace())
        {
            return None;
        }
        let digits: f64 = number.replace(|c: char| !c.is_ascii_digit(), "").parse().ok()?;
        let last_mark =
            number.rfind(['.', ',']).map(|at| (&number[at..=at], (length - at - 1) as i32));
        let grouping = last_mark.map_or(".", |(mark, _)| if mark == "." { "," } else { "." });
        let scales: &[f64] = if shown.contains('%') { &[100.0] } else { &[1.0, 1e-3, 1e-6, 1e-9] };
        // The last mark is the decimal one or groups thousands, whichever gives the stored value.
        let mut readings = scales.iter().flat_map(|scale| {
            last_mark.into_iter().chain([(grouping, 0)]).map(move |own| (value.abs() * scale, own))
        });
        let (scaled, (mark, decimals)) = readings
            .find(|(scaled, own)| (scaled * 10f64.powi(own.1) - digits).abs() <= 0.500_001)?;
        let hidden = hidden_digits(value, scaled, decimals)?;
        Some(format!("{before}{}{after}", hidden.replace('.', mark)))
    };
    stored().map_or_else(|| shown.clone(), |stored| with_stored(&shown, &stored))
}
